//! What stands fixed on the ground of a world with `[navigation]`: solids, doors and walls, filed by place.

use super::Land;
use super::hills::Terraces;
use crate::world::Rules;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::{Dice, Row};
use liveling_nav::{Block, Bounds, Buckets, Level, Settings, check_size, touch};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The most rows that may have changed before all the pieces are filed again.
const MOST_REVISED: usize = 32;
/// What a wall's pieces have for a row.
const NOBODY: Row = Row(u32::MAX);

/// What a block is.
#[derive(Clone, Copy, PartialEq)]
pub enum Fixture {
    Solid,
    Wall,
    Door,
    /// The outside of a solid that lets in those who use it.
    Furniture,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub block: Block,
    pub fixture: Fixture,
    /// Whose it is.
    pub row: Row,
    /// A hash of it as it was laid out, before it was stood on its floor.
    digest: u64,
}

impl Piece {
    /// The block has its floor as its bottom.
    pub fn new(block: Block, fixture: Fixture, row: Row) -> Self {
        let piece = Self { block, fixture, row, digest: 0 };
        Self { digest: piece.shape().with(row.0.into()).bits(), ..piece }
    }

    /// Whether the mesh goes on through it.
    pub fn is_gate(&self) -> bool {
        matches!(self.fixture, Fixture::Door | Fixture::Furniture)
    }

    /// A hash of all that a mesh takes from it.
    fn shape(&self) -> Dice {
        let Block { centre, axis, half, round, bottom, top, opaque } = self.block;
        let numbers = [centre, axis, half, Vec2::new(bottom, top)].map(|it| it.to_array());
        let key = if self.is_gate() { self.row } else { NOBODY };
        let numbers = numbers.into_iter().flatten().map(f32::to_bits);
        let all = numbers.chain([round.into(), opaque.into(), self.fixture as u32, key.0]);
        all.fold(Dice::new(0), |sum, it| sum.with(it.into()))
    }

    fn stood(mut self, floor: impl Fn(Vec2, f32) -> f32) -> Self {
        let Block { centre, bottom, top, .. } = self.block;
        self.block.bottom = floor(centre, bottom);
        self.block.top = self.block.bottom + top - bottom;
        self
    }
}

/// A hash of some pieces that does not depend on their order, so that one can be taken out of it.
pub(super) fn digest<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> u64 {
    pieces.into_iter().fold(0, |sum, piece| sum.wrapping_add(piece.digest))
}

/// All the ground that is changed by one list of pieces and not by the other, and so many metres round it.
pub(super) fn differences(lists: [&[Piece]; 2], skirt: f32) -> Vec<Bounds> {
    let mut changes = Vec::new();
    for (own, other) in [(lists[0], lists[1]), (lists[1], lists[0])] {
        let known: FxHashSet<_> = other.iter().map(|it| it.shape().bits()).collect();
        let new = own.iter().filter(|it| !known.contains(&it.shape().bits()));
        changes
            .extend(new.map(|it| it.block.bounds()).map(|[low, high]| [low - skirt, high + skirt]));
    }
    changes
}

/// A copy shares what is filed, so the change of a few pieces costs the same however many there are.
#[derive(Clone)]
pub struct Fixtures {
    filed: Arc<Filed>,
    /// The rows whose filed pieces no longer count.
    revised: Vec<Row>,
    /// What those have now, each with its bounds.
    recent: Vec<(Bounds, Piece)>,
    /// How many pieces are of walls or doors.
    partitions: usize,
    pub terraces: Arc<Terraces>,
    /// How far each patch lies from the first.
    pub(super) shifts: Arc<[Vec2]>,
}

struct Filed {
    /// In the order of their rows.
    pieces: Vec<Piece>,
    near: Buckets,
}

impl Filed {
    fn new(mut pieces: Vec<Piece>) -> Arc<Self> {
        pieces.shrink_to_fit();
        let near = Buckets::new(&pieces.iter().map(|it| it.block.bounds()).collect::<Vec<_>>());
        Arc::new(Self { pieces, near })
    }
}

/// Gives the height at a point of the floor that is nearest to another height.
fn floors(
    rules: &Rules,
    level: Option<&Level>,
    terraces: &Terraces,
) -> impl Fn(Vec2, f32) -> f32 + Copy {
    move |at, near| match level {
        Some(level) => level.floor(at, near).unwrap_or(near),
        None => terraces.height(at, &rules.walls),
    }
}

fn count_partitions(pieces: &[Piece]) -> usize {
    pieces.iter().filter(|it| matches!(it.fixture, Fixture::Wall | Fixture::Door)).count()
}

impl Fixtures {
    /// The pieces are in the order of their rows.
    pub(super) fn new(
        (rules, settings): (&Rules, &Settings),
        (land, hills): (&Land, Dice),
        pieces: &[Piece],
    ) -> Self {
        let [low, high] = land.bounds();
        // A land that is too large has no mesh, and gets none of its walls either.
        let fits = check_size((high - low).extend(0.0).xzy(), settings).is_ok();
        let shifts: Vec<_> =
            (0..if fits { land.patches } else { 0 }).map(|patch| land.shift(patch)).collect();
        let levelled = pieces.iter().filter(|it| it.fixture != Fixture::Door).map(|it| it.block);
        let terraces =
            rules.hills.map(|it| Terraces::new(it, hills, levelled, &rules.walls, &shifts));
        let (terraces, level) = (terraces.unwrap_or_default(), land.level(rules));
        let floor = floors(rules, level.as_ref(), &terraces);
        let mut pieces: Vec<_> = pieces.iter().map(|piece| piece.stood(floor)).collect();
        for (wall, &shift) in
            rules.walls.iter().flat_map(|it| shifts.iter().map(move |by| (it, by)))
        {
            let blocks = wall.blocks(shift, |at| floor(at, wall.floor)).into_iter();
            pieces.extend(blocks.map(|block| Piece::new(block, Fixture::Wall, NOBODY)));
        }
        Self {
            partitions: count_partitions(&pieces),
            filed: Filed::new(pieces),
            revised: Vec::new(),
            recent: Vec::new(),
            terraces: terraces.into(),
            shifts: shifts.into(),
        }
    }

    /// Gives these rows other pieces, on ground with no hills. Returns those that they had, and the new.
    pub(super) fn replace(
        &mut self,
        (rules, land): (&Rules, &Land),
        rows: &[Row],
        pieces: &[Piece],
    ) -> [Vec<Piece>; 2] {
        let is_replaced = |piece: &Piece| rows.binary_search(&piece.row).is_ok();
        let mut old: Vec<_> = self.recent.iter().map(|it| it.1).filter(is_replaced).collect();
        self.recent.retain(|it| !is_replaced(&it.1));
        let (filed, earlier) = (&self.filed.pieces, self.revised.len());
        for &row in rows {
            if !self.revised[..earlier].contains(&row) {
                let own = &filed[filed.partition_point(|it| it.row < row)..];
                old.extend(own.iter().take_while(|it| it.row == row));
                self.revised.push(row);
            }
        }
        let level = land.level(rules);
        let floor = floors(rules, level.as_ref(), &self.terraces);
        let new: Vec<_> = pieces.iter().map(|piece| piece.stood(floor)).collect();
        self.recent.extend(new.iter().map(|&piece| (piece.block.bounds(), piece)));
        self.partitions = self.partitions + count_partitions(&new) - count_partitions(&old);
        if self.revised.len() > MOST_REVISED {
            (self.filed, self.revised, self.recent) = (Filed::new(self.all()), vec![], vec![]);
        }
        [old, new]
    }

    /// In the order of their rows.
    pub fn all(&self) -> Vec<Piece> {
        let revised: FxHashSet<_> = self.revised.iter().collect();
        let kept = self.filed.pieces.iter().filter(|it| !revised.contains(&it.row));
        let mut all = Vec::with_capacity(self.filed.pieces.len() + self.recent.len());
        all.extend(kept.chain(self.recent.iter().map(|it| &it.1)));
        all.sort_by_key(|it: &Piece| it.row);
        all
    }

    /// Those that touch these bounds, once each and in the order of their rows.
    pub(super) fn touching(&self, bounds: Bounds) -> Vec<Piece> {
        let mut seen = FxHashSet::default();
        let near = self.within(bounds).filter(|it| touch(it.block.bounds(), bounds));
        let mut near: Vec<_> = near.filter(|it| seen.insert(it.digest)).copied().collect();
        near.sort_by_key(|it: &Piece| it.row);
        near
    }

    /// Whether there is any wall or door.
    #[inline]
    pub(crate) fn has_walls(&self) -> bool {
        self.partitions > 0
    }

    /// Those that may touch these bounds. One may come several times.
    pub(crate) fn within(&self, bounds: Bounds) -> impl Iterator<Item = &Piece> {
        let filed = self.filed.near.within(bounds).map(|index| &self.filed.pieces[index]);
        // Blocks that abut leave no crack between them, so a line meets one just outside its bounds.
        let bounds = [bounds[0] - 1e-2, bounds[1] + 1e-2];
        let recent = self.recent.iter().filter(move |it| touch(it.0, bounds)).map(|it| &it.1);
        filed.filter(|it| !self.revised.contains(&it.row)).chain(recent)
    }

    /// The share of the way at which a line enters each wall that it meets.
    pub fn walls_on(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = f32> {
        let near = self.within([from.xz().min(to.xz()), from.xz().max(to.xz())]);
        near.filter(|it| it.fixture == Fixture::Wall).filter_map(move |it| it.block.ray(from, to))
    }

    /// Whether a line enters any that passes a test.
    pub(crate) fn stop(&self, from: Vec3, to: Vec3, counts: impl Fn(&Piece) -> bool) -> bool {
        let mut near = self.within([from.xz().min(to.xz()), from.xz().max(to.xz())]);
        near.any(|piece| piece.block.ray(from, to).is_some() && counts(piece))
    }
}
