//! Named parts of the ground, on which a metre has a cost of its own.

use super::{distance_to_line, distance_to_polygon, segments};
use crate::buckets::bounds_of;
use glam::Vec2;

/// A cell has one byte for its area, and two of its values are taken.
pub const MOST_AREAS: usize = 250;

/// An area lies on what is within this many metres of its floor's height.
const FLOOR_TOLERANCE: f32 = 1.2;

/// One of a world's `[areas]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// Its key in the world's files.
    pub name: String,
    /// Where it lies, in x and z.
    pub outline: AreaShape,
    /// Of a metre.
    pub cost: f32,
    /// On a level, the height of the one floor that it lies on. Without this it is on every floor.
    pub floor: Option<f32>,
}

/// The shape of an [`Area`].
#[derive(Clone, Debug, PartialEq)]
pub enum AreaShape {
    /// All that is within half of the width of any of the lines.
    Paths {
        /// Each has at least two points.
        lines: Vec<Vec<Vec2>>,
        /// In metres.
        width: f32,
    },
    /// All that is inside at least three corners.
    Polygon(Vec<Vec2>),
}

impl Area {
    /// Whether it lies on the floor at a height.
    pub fn is_on(&self, height: f32) -> bool {
        self.floor.is_none_or(|floor| (floor - height).abs() < FLOOR_TOLERANCE)
    }

    /// How far a point is from its edge: negative inside.
    pub fn distance(&self, at: Vec2) -> f32 {
        match &self.outline {
            AreaShape::Paths { lines, width } => {
                let apart = lines.iter().map(|line| distance_to_line(line, false, at));
                apart.fold(f32::INFINITY, f32::min) - width / 2.0
            }
            AreaShape::Polygon(corners) => distance_to_polygon(corners, at),
        }
    }

    /// Its lowest and highest corner.
    pub fn bounds(&self) -> [Vec2; 2] {
        match &self.outline {
            AreaShape::Paths { lines, width } => {
                let [low, high] = bounds_of(lines.iter().flatten().copied());
                [low - width / 2.0, high + width / 2.0]
            }
            AreaShape::Polygon(corners) => bounds_of(corners.iter().copied()),
        }
    }

    /// A point that is likely to be in it, from two draws between 0 and 1.
    pub fn spot(&self, draws: Vec2) -> Vec2 {
        let [low, high] = self.bounds();
        if let AreaShape::Paths { lines, width } = &self.outline {
            let legs = || lines.iter().flat_map(|line| segments(line, false));
            let mut left = draws.x * legs().map(|[from, to]| from.distance(to)).sum::<f32>();
            for [from, to] in legs() {
                let (way, length) = (to - from).normalize_and_length();
                if left < length {
                    return from + way * left + way.perp() * width * (draws.y - 0.5);
                }
                left -= length;
            }
        }
        low + (high - low) * draws
    }
}
