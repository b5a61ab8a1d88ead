//! The neighbour grid: horizontal strips, each sorted by cell from left to right.
//!
//! It is built in two rounds that both run in parallel and stay within the cache. Each chunk of
//! rows first sorts its own beings by strip, into a bin. Each strip then collects its share of
//! every bin and sorts that by cell. Within a cell, beings are in row order.

use super::proximity::Proximity;
use crate::world::{LARGEST_CHUNK, chunk_size, in_parallel, passing, prefetch};
use glam::Vec2;
use liveling_formula::{KindId, KindSet, Row};
use smallvec::SmallVec;
use std::ops::{ControlFlow, Range};
use std::slice::from_ref;

const MOST_STRIPS: usize = 4096;

/// Equal parts of an axis. The first and the last also take what is beyond them.
#[derive(Clone, Copy, Default)]
struct Bands {
    start: f32,
    per_length: f32,
    last: f32,
}

impl Bands {
    fn new(start: f32, per_length: f32, count: usize) -> Self {
        Self { start, per_length, last: (count - 1) as f32 }
    }

    fn count(self) -> usize {
        self.last as usize + 1
    }

    #[inline(always)]
    fn of(self, along: f32) -> usize {
        // Adding this leaves the nearest whole number in the low bits, sooner than a cast would.
        const WHOLE: f32 = (1 << 23) as f32;
        let place = (along - self.start) * self.per_length - 0.5;
        let place = if place > 0.0 { place } else { 0.0 };
        let place = if place < self.last { place } else { self.last };
        ((place + WHOLE).to_bits() - WHOLE.to_bits()) as usize
    }
}

/// Kinds that are searched together, and so share a layer of the grid.
#[derive(Clone, Copy, Debug)]
pub struct LayerPlan {
    pub kinds: KindSet,
    /// Whether any of them moves by itself, so that the layer is rebuilt at each step.
    pub moves: bool,
    /// Whether it only speeds up searches with no range, and so is built only for many.
    pub is_optional: bool,
}

/// A row and its kind, in the space of one number.
#[derive(Clone, Copy, Default)]
pub struct Tag(u32);

impl Tag {
    pub fn row(self) -> Row {
        Row(self.0 & 0xff_ffff)
    }

    pub fn kind(self) -> KindId {
        KindId((self.0 >> 24) as u8)
    }
}

#[derive(Clone, Copy, Default)]
pub struct GridEntry {
    pub position: Vec2,
    pub velocity: Vec2,
    pub tag: Tag,
}

#[derive(Clone, Default)]
struct Bin {
    entries: Vec<GridEntry>,
    /// Where each strip's entries start, and where the last one's end.
    starts: Vec<u32>,
}

impl Bin {
    fn fill(&mut self, rows: Range<usize>, wanted: &[bool; 256], all: Occupants, bands: Bands) {
        // The rows of the chunk that are in the layer, each with its strip. They stay in the cache
        // by being on the stack.
        let mut members = SmallVec::<[(u16, u16); LARGEST_CHUNK]>::new();
        members.resize(rows.len(), (0, 0));
        let (kinds, positions, velocities) =
            (&all.kinds[rows.clone()], &all.positions[rows.clone()], &all.velocities[rows.clone()]);
        // The build for pages inlines little, so these loops use no adapters.
        let (members, mut count) = (&mut members[..], 0);
        for at in 0..kinds.len() {
            members[count].0 = at as u16;
            count += usize::from(wanted[kinds[at].index()]);
        }
        self.starts.clear();
        self.starts.resize(bands.count() + 1, 0);
        self.entries.resize(count, GridEntry::default());
        let (members, starts, entries) =
            (&mut members[..count], &mut self.starts[..], &mut self.entries[..]);
        for index in 0..count {
            let at = usize::from(members[index].0);
            prefetch::beyond(from_ref(&positions[at]), 256);
            prefetch::beyond(from_ref(&velocities[at]), 0);
            prefetch::beyond(from_ref(&entries[index]), 0);
            members[index].1 = bands.of(positions[at].y) as u16;
            starts[usize::from(members[index].1)] += 1;
        }
        accumulate(starts);
        while count > 0 {
            count -= 1;
            let (at, strip) = members[count];
            let (end, at) = (&mut starts[usize::from(strip)], usize::from(at));
            *end -= 1;
            let tag = Tag((rows.start + at) as u32 | u32::from(kinds[at].0) << 24);
            entries[*end as usize] =
                GridEntry { position: positions[at], velocity: velocities[at], tag };
        }
    }

    fn share(&self, strip: usize) -> &[GridEntry] {
        &self.entries[self.starts[strip] as usize..self.starts[strip + 1] as usize]
    }
}

#[derive(Clone, Default)]
pub struct Strip {
    pub entries: Vec<GridEntry>,
    /// Where each cell's entries start, and where the last one's end.
    starts: Vec<u32>,
    /// Where each entry went, in the order that they came from the bins.
    slots: Vec<u32>,
    /// Where each bin's share starts, in that order.
    arrivals: Vec<u32>,
    cells: Bands,
    /// Two to the power of this is how many cells share each of the `starts`.
    merged: u32,
}

impl Strip {
    /// The entries of every cell that `left..=right` touches.
    #[inline(always)]
    pub fn between(&self, left: f32, right: f32) -> &[GridEntry] {
        let (first, last) = (self.starts[self.cell(left)], self.starts[self.cell(right) + 1]);
        &self.entries[first as usize..last as usize]
    }

    #[inline(always)]
    fn cell(&self, x: f32) -> usize {
        self.cells.of(x) >> self.merged
    }

    /// Makes it ready for searches, when its entries are a few of another's, in the same order.
    pub fn index_like(&mut self, whole: &Self) {
        (self.cells, self.merged) = (whole.cells, 2);
        self.starts.clear();
        self.starts.resize((self.cells.count() >> self.merged) + 2, 0);
        for at in 0..self.entries.len() {
            let cell = self.cell(self.entries[at].position.x);
            self.starts[cell + 1] += 1;
        }
        accumulate(&mut self.starts);
    }

    /// Brings what searches read into the cache.
    #[inline]
    pub fn prefetch(&self) {
        prefetch::all(&self.starts);
        prefetch::all(&self.entries);
    }

    fn collect(&mut self, strip: usize, bins: &[Bin], [left, right]: [f32; 2]) {
        self.arrivals.clear();
        let (mut shares, mut count) = (SmallVec::<[_; 128]>::new(), 0);
        for share in bins.iter().map(|bin| bin.share(strip)) {
            self.arrivals.push(count as u32);
            if !share.is_empty() {
                prefetch::all(share);
                shares.push((count, share));
                count += share.len();
            }
        }
        prefetch::all(&self.slots);
        self.prefetch();
        // About one entry to a cell.
        let cells = Bands::new(left, count.max(1) as f32 / (right - left), count.max(1));
        self.cells = cells;
        self.starts.clear();
        self.starts.resize(cells.count() + 1, 0);
        self.slots.resize(count, 0);
        self.entries.resize(count, GridEntry::default());
        let (starts, slots, entries) =
            (&mut self.starts[..], &mut self.slots[..], &mut self.entries[..]);
        for &(arrival, share) in &shares {
            let slots = &mut slots[arrival..][..share.len()];
            for at in 0..share.len() {
                let cell = cells.of(share[at].position.x);
                slots[at] = cell as u32;
                starts[cell] += 1;
            }
        }
        accumulate(starts);
        // Filling each cell from its end leaves its start behind.
        for &(arrival, share) in shares.iter().rev() {
            let (slots, mut at) = (&mut slots[arrival..][..share.len()], share.len());
            while at > 0 {
                at -= 1;
                let end = &mut starts[slots[at] as usize];
                *end -= 1;
                (slots[at], entries[*end as usize]) = (*end, share[at]);
            }
        }
    }

    /// One result for each entry, in the order that [`Layer::deal`] reads.
    pub fn unsort<T: Copy>(&self, sorted: &[T]) -> impl Iterator<Item = T> {
        self.slots.iter().map(|&slot| sorted[slot as usize])
    }
}

/// Turns counts into the end of each one's run.
fn accumulate(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}

/// The columns that a layer is built from.
#[derive(Clone, Copy)]
pub struct Occupants<'a> {
    pub kinds: &'a [KindId],
    pub positions: &'a [Vec2],
    pub velocities: &'a [Vec2],
    /// The first row that may be in it, and the one after the last.
    pub span: (usize, usize),
}

#[derive(Clone, Default)]
pub struct Layer {
    pub strips: Vec<Strip>,
    pub proximity: Proximity,
    /// One for each chunk of rows, from the `first_chunk` on.
    bins: Vec<Bin>,
    first_chunk: usize,
    bands: Bands,
}

impl Layer {
    /// Sorts everyone of these kinds into strips `height` tall.
    pub fn build(&mut self, kinds: KindSet, all: Occupants, [low, high]: [Vec2; 2], height: f32) {
        let height = height.max((high.y - low.y) / MOST_STRIPS as f32);
        let count = (((high.y - low.y) / height).ceil() as usize).clamp(1, MOST_STRIPS);
        let bands = Bands::new(low.y, 1.0 / height, count);
        let wanted = kinds.table();
        let ((start, end), size) = (all.span, chunk_size(all.kinds.len()));
        let work = end - start;

        self.first_chunk = start / size;
        self.bins.resize_with(end.div_ceil(size) - self.first_chunk, Bin::default);
        in_parallel(&mut self.bins, work, |at, bin| {
            let first = (start / size + at) * size;
            bin.fill(first.max(start)..end.min(first + size), &wanted, all, bands);
        });

        self.strips.resize_with(count, Strip::default);
        let bins = &self.bins;
        in_parallel(&mut self.strips, work, |at, strip| strip.collect(at, bins, [low.x, high.x]));
        self.bands = bands;
    }

    pub fn is_built(&self) -> bool {
        !self.strips.is_empty()
    }

    /// The strips that `top..=bottom` touches.
    pub fn touching(&self, top: f32, bottom: f32) -> Range<usize> {
        self.bands.of(top)..self.bands.of(bottom) + 1
    }

    /// Visits everyone within `radius`, at the positions that the layer was built from.
    pub fn near(
        &self,
        centre: Vec2,
        radius: f32,
        mut visit: impl FnMut(&GridEntry) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for strip in &self.strips[self.touching(centre.y - radius, centre.y + radius)] {
            let entries = strip.between(centre.x - radius, centre.x + radius);
            // Patches take their turns from west to east, so what lies that way is searched next.
            prefetch::lines::<_, 1>(&strip.starts, strip.cell(centre.x - radius) + 24);
            prefetch::lines::<_, 2>(entries, 8);
            for entries in entries.chunks(64) {
                let is_near =
                    |it: &GridEntry| it.position.distance_squared(centre) <= radius * radius;
                passing(entries, is_near).try_for_each(|at| visit(&entries[at]))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// How many a search would have to look at.
    #[inline]
    pub fn count_around(&self, centre: Vec2, radius: f32) -> usize {
        let strips = &self.strips[self.touching(centre.y - radius, centre.y + radius)];
        strips.iter().map(|strip| strip.between(centre.x - radius, centre.x + radius).len()).sum()
    }

    /// Of all whom a search would have to look at, every `stride`th from the `first`.
    pub fn sample(
        &self,
        centre: Vec2,
        radius: f32,
        (first, stride): (usize, usize),
    ) -> impl Iterator<Item = &GridEntry> {
        let strips = &self.strips[self.touching(centre.y - radius, centre.y + radius)];
        strips.iter().flat_map(move |strip| {
            strip.between(centre.x - radius, centre.x + radius).iter().skip(first).step_by(stride)
        })
    }

    /// Everyone whom [`near`](Self::near) visits, but for one row. Nothing if it would have to look
    /// at more than the `most`.
    #[inline]
    pub fn gather<'a>(
        &self,
        centre: Vec2,
        radius: f32,
        (but, mut most): (Row, usize),
        room: &'a mut Vec<GridEntry>,
    ) -> Option<&'a [GridEntry]> {
        let mut count = 0;
        for strip in &self.strips[self.touching(centre.y - radius, centre.y + radius)] {
            let entries = strip.between(centre.x - radius, centre.x + radius);
            most = most.checked_sub(entries.len())?;
            if room.len() < count + entries.len() {
                room.resize(count + entries.len(), GridEntry::default());
            }
            for entry in entries {
                room[count] = *entry;
                let is_near = entry.position.distance_squared(centre) <= radius * radius;
                count += usize::from(is_near & (entry.tag.row() != but));
            }
        }
        Some(&room[..count])
    }

    /// Hands each occupant in a chunk of rows its result. `results` gives what [`Strip::unsort`]
    /// made for a strip.
    pub fn deal<'a, T: Copy + 'a>(
        &self,
        chunk: usize,
        results: impl Fn(usize) -> &'a [T],
        mut receive: impl FnMut(Row, T),
    ) {
        let place = chunk.wrapping_sub(self.first_chunk);
        let Some(bin) = self.bins.get(place).filter(|bin| !bin.entries.is_empty()) else { return };
        for (at, strip) in self.strips.iter().enumerate() {
            let share = bin.share(at);
            if !share.is_empty() {
                prefetch::beyond(share, share.len());
                let results = &results(at)[strip.arrivals[place] as usize..];
                prefetch::all(&results[..share.len()]);
                share
                    .iter()
                    .zip(results)
                    .for_each(|(entry, &result)| receive(entry.tag.row(), result));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use liveling_formula::Dice;

    #[test]
    fn it_finds_exactly_those_that_a_search_of_everyone_finds() {
        for (seed, count, height) in [(1, 0, 5.0), (2, 1, 500.0), (3, 300, 0.001), (4, 20_000, 3.0)]
        {
            let draw =
                |index: usize, part| Dice::new(seed).with(index as u64).with(part).unit() as f32;
            // Some lie outside the bounds.
            let point = |index| Vec2::new(draw(index, 0), draw(index, 1)) * 120.0 - 60.0;
            let positions: Vec<_> = (0..count).map(point).collect();
            let kinds: Vec<_> = (0..count).map(|index| KindId((index % 3) as u8)).collect();
            let wanted = KindSet::of(KindId(0)) | KindSet::of(KindId(2));
            let (velocities, span) = (&positions, (0, count));
            let all = Occupants { kinds: &kinds, positions: &positions, velocities, span };
            let mut layer = Layer::default();
            layer.build(wanted, all, [Vec2::splat(-50.0), Vec2::splat(50.0)], height);

            for probe in count..count + 50 {
                let (centre, radius) = (point(probe), draw(probe, 2) * 30.0);
                let mut found = Vec::new();
                let _ = layer.near(centre, radius, |entry| {
                    found.push(entry.tag.row().index());
                    ControlFlow::Continue(())
                });
                found.sort_unstable();
                let near =
                    |&row: &usize| positions[row].distance_squared(centre) <= radius * radius;
                let expected: Vec<_> = (0..count).filter(|row| row % 3 != 1).filter(near).collect();
                assert_eq!(found, expected);
            }
        }
    }
}
