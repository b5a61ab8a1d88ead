//! A broad phase for short ranges: who in a layer of the grid has anyone close by.
//!
//! Where beings are far apart beside the range at which they heed one another, most have nobody to
//! heed. One pass in vector lanes finds the rest, and only they need a search. It never leaves out
//! one who has a neighbour, so no result depends on it.

use super::grid::{GridEntry, Layer, Strip};
use crate::world::{Ones, in_parallel, ones};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};
use liveling_formula::Row;
use smallvec::SmallVec;
use std::mem::take;

/// It looks this many ranges away, so that rounding never decides who counts.
pub(crate) const BEYOND: f32 = 1.01;
/// Beings among more than so many are taken to be close, so that a heap costs no more than its size.
const THRONG: usize = 256;

/// What it is to look for. A range of 0 is not looked for.
#[derive(Clone, Copy, Default)]
pub struct Ranges {
    /// Of steering, which goes by strip.
    pub steering: f32,
    /// Of conditions, which go by row.
    pub watching: f32,
}

#[derive(Clone, Default)]
pub struct Proximity {
    ranges: Ranges,
    /// The layer's strips, with only those who may have another within the range of steering.
    strips: Vec<Strip>,
    /// By strip, those who may have another within the range of watching.
    watchers: Vec<Vec<Row>>,
    /// The same, as a bit for each row.
    rows: Vec<u64>,
}

impl Proximity {
    /// Looks at a layer, among so many `rows`. The ranges must be less than its strips are tall.
    pub fn find(&mut self, layer: &Layer, rows: usize, ranges: Ranges) {
        self.ranges = ranges;
        if ranges.steering.max(ranges.watching) == 0.0 {
            return;
        }
        self.strips.resize_with(layer.strips.len(), Strip::default);
        self.watchers.resize_with(layer.strips.len(), Vec::new);
        in_parallel(
            self.strips.iter_mut().zip(&mut self.watchers),
            rows,
            |at, (strip, watchers)| {
                // Neighbouring lists share a cache line, which two threads would pass to and fro.
                let mut found = (take(&mut strip.entries), take(watchers));
                layer.strips.get(at + 2).inspect(|later| later.prefetch());
                dispatch!(Level::new(), simd => scan(simd, layer, at, ranges, &mut found));
                (strip.entries, *watchers) = found;
                strip.index_like(&layer.strips[at]);
            },
        );
        self.rows.clear();
        self.rows.resize(rows.div_ceil(64), 0);
        for row in self.watchers.iter().flatten() {
            self.rows[row.index() / 64] |= 1 << (row.index() % 64);
        }
    }

    /// Strips that have all who have another within a range, if it has looked so far.
    pub fn strips(&self, range: f32) -> Option<&[Strip]> {
        (range <= self.ranges.steering && range > 0.0).then_some(&self.strips)
    }

    /// The same, as a bit for each row.
    pub fn rows(&self, range: f32) -> Option<&[u64]> {
        (range <= self.ranges.watching && range > 0.0).then_some(&self.rows)
    }
}

/// Lists those of a strip who may have another within each range.
#[inline(always)]
fn scan<S: Simd>(
    simd: S,
    layer: &Layer,
    strip: usize,
    Ranges { steering, watching }: Ranges,
    (steerers, watchers): &mut (Vec<GridEntry>, Vec<Row>),
) {
    steerers.clear();
    watchers.clear();
    let (own, range) = (&layer.strips[strip], steering.max(watching) * BEYOND);
    let [above, below] = [strip.wrapping_sub(1), strip + 1].map(|at| layer.strips.get(at));
    let mut batches = own.entries.chunks(S::f32s::LEN);
    // A few batches are made ready together, so that none has to wait for its own.
    let mut ready = SmallVec::<[_; 8]>::new();
    while batches.len() > 0 {
        ready.clear();
        for batch in batches.by_ref().take(8) {
            // Spare lanes repeat the first.
            let mut x = S::f32s::splat(simd, batch[0].position.x);
            let mut y = S::f32s::splat(simd, batch[0].position.y);
            for (lane, entry) in batch.iter().enumerate() {
                (x.as_mut_slice()[lane], y.as_mut_slice()[lane]) = entry.position.into();
            }
            let (left, right) = (x.reduce_min() - range, x.reduce_max() + range);
            let above = above.map_or(&[][..], |it| it.between(left, right));
            let below = below.map_or(&[][..], |it| it.between(left, right));
            ready.push((batch, [x, y], [own.between(left, right), above, below]));
        }
        for &(batch, at, [beside, above, below]) in &ready {
            // The squared distance of each from its nearest.
            let mut next = S::f32s::splat(simd, 0.0);
            if beside.len() + above.len() + below.len() <= THRONG {
                // The least is each one's from itself.
                let mut least = S::f32s::splat(simd, f32::INFINITY);
                next = least;
                for other in beside {
                    let squared = squared_distances::<S>(at, other);
                    (least, next) = (least.min(squared), next.min(least.max(squared)));
                }
                for others in [above, below] {
                    for other in others {
                        next = next.min(squared_distances::<S>(at, other));
                    }
                }
            }
            for lane in within::<S>(next, steering).among((1 << batch.len()) - 1) {
                steerers.push(batch[lane]);
            }
            for lane in within::<S>(next, watching).among((1 << batch.len()) - 1) {
                watchers.push(batch[lane].tag.row());
            }
        }
    }
}

/// The lanes whose squared distance is within a range.
#[inline(always)]
fn within<S: Simd>(squared: S::f32s, range: f32) -> Ones {
    ones(squared.simd_lt(range * range * (BEYOND * BEYOND)).to_bitmask())
}

#[inline(always)]
fn squared_distances<S: Simd>([x, y]: [S::f32s; 2], other: &GridEntry) -> S::f32s {
    let (dx, dy) = (x - other.position.x, y - other.position.y);
    dx * dx + dy * dy
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::grid::Occupants;
    use glam::Vec2;
    use liveling_formula::{Dice, KindId, KindSet};

    #[test]
    fn it_finds_all_who_have_a_neighbour_and_few_others() {
        // Among these are a heap, pairs on one point, and some outside the bounds.
        for (seed, count, heap) in [(1, 0, 0), (2, 1, 0), (3, 40, 2), (4, 900, 0), (5, 1500, 400)] {
            let draw = |row: usize, part| Dice::new(seed).with(row as u64).with(part).unit() as f32;
            let point = |row| Vec2::new(draw(row, 0), draw(row, 1)) * 220.0 - 110.0;
            let positions: Vec<_> = (0..count).map(|row| point(row.max(heap))).collect();
            let (kinds, velocities) = (&vec![KindId(0); count], &positions);
            let all = Occupants { kinds, positions: &positions, velocities, span: (0, count) };
            let (mut layer, mut proximity) = (Layer::default(), Proximity::default());
            let bounds = [Vec2::splat(-100.0), Vec2::splat(100.0)];
            layer.build(KindSet::of(KindId(0)), all, bounds, 6.0);
            proximity.find(&layer, count, Ranges { steering: 0.8, watching: 1.5 });
            assert!(proximity.strips(0.9).is_none() && proximity.rows(1.6).is_none());

            let is_within = |row: usize, range: f32| {
                positions.iter().filter(|it| it.distance(positions[row]) <= range).count() > 1
            };
            let strips = proximity.strips(0.8).unwrap();
            let listed = strips.iter().flat_map(|it| it.between(-200.0, 200.0));
            let (listed, mut extra) = (Vec::from_iter(listed.map(|it| it.tag.row().index())), 0);
            for row in 0..count {
                let is_marked = proximity.rows(1.5).unwrap()[row / 64] >> (row % 64) & 1 == 1;
                for (is_found, range) in [(listed.contains(&row), 0.8), (is_marked, 1.5)] {
                    assert!(is_found || !is_within(row, range), "seed {seed}");
                    extra += usize::from(is_found && !is_within(row, range * 1.02));
                }
            }
            assert!(extra <= heap / 4, "seed {seed}: {extra}");
        }
    }
}
