//! Walls and fences: lines of points with a height, a thickness and gaps.

use super::{Block, distance_to_line, distance_to_polygon, segments};
use crate::buckets::bounds_of;
use crate::nearest_on;
use glam::Vec2;

/// A wall follows the ground in level pieces, each at most this many metres long.
const LONGEST_PIECE: f32 = 2.0;
/// A gap is cut from each stretch of wall that passes within this many metres of it.
const GAP_REACH: f32 = 0.5;

/// One of a world's `[walls]`. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// Its key in the world's files.
    pub name: String,
    /// Along its middle, in x and z. There are at least two.
    pub points: Vec<Vec2>,
    /// Whether it goes on from the last point to the first.
    pub closed: bool,
    /// Above the ground.
    pub height: f32,
    /// From face to face.
    pub thickness: f32,
    /// Its doorways.
    pub gaps: Vec<Gap>,
    /// Whether it blocks sight.
    pub opaque: bool,
    /// Whether the ground within it is level.
    pub levelled: bool,
    /// The height of the top of its roof, which stops rays.
    pub roof: Option<f32>,
    /// On a level, it stands on the floor that is nearest to this height.
    pub floor: f32,
}

/// An opening in a [`Wall`], from the ground up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// Its middle.
    pub at: Vec2,
    /// Along the wall.
    pub width: f32,
    /// Without one it is open to the top.
    pub height: Option<f32>,
}

/// A straight stretch of a [`Wall`]: a whole one, or the lintel over a gap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    /// One end of its middle line.
    pub from: Vec2,
    /// The other end.
    pub to: Vec2,
    /// Above the ground.
    pub bottom: f32,
    /// Above the ground.
    pub top: f32,
}

impl Wall {
    /// Its straight stretches, with the gaps cut out.
    pub fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::new();
        for [from, to] in segments(&self.points, self.closed) {
            let (way, length) = (to - from).normalize_and_length();
            let touches = |gap: &&Gap| nearest_on([from, to], gap.at).distance(gap.at) <= GAP_REACH;
            let cut = |gap: &Gap| {
                let middle = (gap.at - from).dot(way);
                (middle - gap.width / 2.0, middle + gap.width / 2.0, gap.height)
            };
            let mut cuts: Vec<_> = self.gaps.iter().filter(touches).map(cut).collect();
            cuts.sort_by(|one, other| one.0.total_cmp(&other.0));
            let (mut built, top) = (0.0, self.height);
            let mut build = |end: f32, bottom: f32| {
                let end = end.clamp(built, length);
                if end > built + 1e-3 && bottom < top {
                    runs.push(Run { from: from + way * built, to: from + way * end, bottom, top });
                }
                built = end;
            };
            for (start, end, height) in cuts {
                build(start, 0.0);
                build(end, height.unwrap_or(top));
            }
            build(length, 0.0);
        }
        runs
    }

    /// How far a point is from all that it encloses: negative inside.
    pub fn distance(&self, at: Vec2) -> f32 {
        let middle = match self.closed {
            true => distance_to_polygon(&self.points, at),
            false => distance_to_line(&self.points, false, at),
        };
        middle - self.thickness / 2.0
    }

    /// Its lowest and highest corner.
    pub fn bounds(&self) -> [Vec2; 2] {
        let [low, high] = bounds_of(self.points.iter().copied());
        [low - self.thickness / 2.0, high + self.thickness / 2.0]
    }

    /// Whether a gap here would be cut from it.
    pub fn passes(&self, at: Vec2) -> bool {
        distance_to_line(&self.points, self.closed, at) <= GAP_REACH
    }

    /// In metres, gaps included.
    pub fn length(&self) -> f32 {
        segments(&self.points, self.closed).map(|[from, to]| from.distance(to)).sum()
    }

    /// Its pieces and its roof, moved by `shift` and stood on the ground.
    pub fn blocks(&self, shift: Vec2, ground: impl Fn(Vec2) -> f32) -> Vec<Block> {
        let (mut blocks, opaque, half) = (Vec::new(), self.opaque, self.thickness / 2.0);
        for Run { from, to, bottom, top } in self.runs() {
            // Where two runs meet at an angle, each goes on to the other's far face.
            let corner = |end: Vec2| self.points.iter().any(|point| point.distance(end) < 1e-3);
            let axis = (to - from).normalize_or(Vec2::X);
            let past = |end| if corner(end) { axis * half } else { Vec2::ZERO };
            let (from, to) = (from - past(from) + shift, to + past(to) + shift);
            let pieces = (from.distance(to) / LONGEST_PIECE).ceil();
            let half = Vec2::new(from.distance(to) / pieces / 2.0, half);
            for piece in 0..pieces as u32 {
                let centre = from.lerp(to, (piece as f32 + 0.5) / pieces);
                let base = ground(centre);
                let (bottom, top) = (base + bottom, base + top);
                blocks.push(Block { centre, axis, half, round: false, bottom, top, opaque });
            }
        }
        if let Some(roof) = self.roof {
            let axis = (self.points[1] - self.points[0]).normalize_or(Vec2::X);
            let turned = |point: &Vec2| Vec2::new(point.dot(axis), point.dot(axis.perp()));
            let [low, high] = bounds_of(self.points.iter().map(turned));
            let (centre, half) =
                (axis.rotate(low.midpoint(high)) + shift, (high - low) / 2.0 + half);
            let (bottom, top) = (ground(centre) + self.height, ground(centre) + roof);
            blocks.push(Block { centre, axis, half, round: false, bottom, top, opaque });
        }
        blocks
    }
}
