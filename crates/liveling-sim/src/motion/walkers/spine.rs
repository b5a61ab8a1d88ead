//! The length of a walker. Seen from above it is a capsule: all within its radius of a line.

use crate::motion::LARGEST_LIMIT;
use crate::world::{Trimmed, World};
use glam::Vec2;
use liveling_formula::Row;

/// The front and the back end of that line, from the walker's position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spine(pub [Vec2; 2]);

impl Spine {
    /// By its kind's `length`, or by what the clip that it plays takes up. Nothing if it is round.
    #[inline]
    pub fn of(world: &World, row: Row) -> Option<Self> {
        let clip = world.performing[row].map(|gesture| &world.rules.clips[usize::from(gesture)]);
        let (length, width) = clip.map_or(([0.0; 2], 0.0), |clip| (clip.length, clip.width));
        let own = Self::lengths(world, row).unwrap_or_default();
        let length = [own[0].max(length[0]), own[1].max(length[1])];
        if width > length[0] + length[1] {
            return Self::new(world, row, [width / 2.0; 2]).map(|it| Self(it.0.map(Vec2::perp)));
        }
        Self::new(world, row, length)
    }

    /// By its kind's alone.
    pub fn of_body(world: &World, row: Row) -> Option<Self> {
        Self::new(world, row, Self::lengths(world, row)?)
    }

    fn lengths(world: &World, row: Row) -> Option<[f32; 2]> {
        let ends = world.kind(row).mover.length.as_ref()?.each_ref();
        Some(ends.map(|end| world.scope(row).eval(end).single().clamp(0.0, LARGEST_LIMIT)))
    }

    fn new(world: &World, row: Row, lengths: [f32; 2]) -> Option<Self> {
        let beyond = |length: f32| (length - world.radius(row)).max(0.0);
        let (ahead, behind) = (beyond(lengths[0]), beyond(lengths[1]));
        let heading = (ahead + behind > 0.0).then(|| world.heading(row))?;
        Some(Self([heading * ahead, heading * -behind]))
    }

    /// How far it reaches from the walker's position.
    pub fn reach(self) -> f32 {
        self.0[0].length().max(self.0[1].length())
    }

    /// The shortest way from it to another, whose walker is at an `offset`. Where the two cross, that
    /// is from the end that is least far past the other.
    pub fn gap_to(self, other: Self, offset: Vec2) -> Vec2 {
        let ([a, b], [c, d]) = (self.0, other.0.map(|end| end + offset));
        let to_line = |point: Vec2, from: Vec2, to: Vec2| {
            let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
            from.lerp(to, share.clamp(0.0, 1.0)) - point
        };
        let ways = [to_line(a, c, d), to_line(b, c, d), -to_line(c, a, b), -to_line(d, a, b)];
        let nearer = |one: Vec2, other: Vec2| {
            if other.length_squared() < one.length_squared() { other } else { one }
        };
        let way = ways.into_iter().fold(ways[0], nearer);
        let straddles =
            |[a, b, c, d]: [Vec2; 4]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        if straddles([a, b, c, d]) && straddles([c, d, a, b]) { way * -1e-3 } else { way }
    }
}

/// Fills `spines` by row, or leaves it empty if everyone is round. Gives the greatest reach.
pub(super) fn gather(world: &World, spines: &mut Trimmed<Spine>) -> f32 {
    let long = world.rules.kinds_where(|kind| kind.mover.routed && kind.mover.length.is_some());
    let (walkers, mut longest) = (super::navmesh::walker_rows(world), 0.0);
    spines.resize(0);
    if long.is_empty() && world.performing.kept(walkers.clone()).is_empty() {
        return longest;
    }
    let may_be_long = |&row: &Row| world.performing[row].is_some() || world.is(row, long);
    for row in walkers.clone().map(Row::at).filter(may_be_long) {
        if let Some(spine) = Spine::of(world, row) {
            if spines.is_empty() {
                spines.run_mut(walkers.clone());
            }
            (spines[row], longest) = (spine, spine.reach().max(longest));
        }
    }
    longest
}
