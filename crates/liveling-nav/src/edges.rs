//! The edges of a polygon: as its tile keeps them, and as they lie on the ground.

use crate::mesh::NOWHERE;
use crate::tile_grid::TileFrame;
use glam::{U8Vec2, Vec2};

/// What a wall has in place of the offset to a polygon.
const WALL: i32 = i32::MIN;

/// It ends where the next edge of its polygon starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub start: Vec2,
    /// Outward, and of length 1.
    pub normal: Vec2,
    pub beyond: u32,
    /// Whether it leads on to the threshold of a door.
    pub is_gate: bool,
    /// Whether it is one of several pieces of a side, which lie in a line.
    pub split: bool,
}

impl Edge {
    /// How far a point is outside it.
    #[inline(always)]
    pub fn outside(&self, point: Vec2) -> f32 {
        (point - self.start).dot(self.normal)
    }
}

/// An [`Edge`] that counts its start from its tile's corner, and the polygon beyond from its tile's first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TileEdge {
    pub start: U8Vec2,
    pub normal: Vec2,
    pub beyond: i32,
    pub is_gate: bool,
    pub split: bool,
}

impl TileEdge {
    pub fn wall(start: U8Vec2, normal: Vec2) -> Self {
        Self { start, normal, beyond: WALL, is_gate: false, split: false }
    }
}

/// Those of one polygon.
#[derive(Clone, Copy)]
pub(crate) struct Edges<'a> {
    pub stored: &'a [TileEdge],
    pub frame: TileFrame,
    /// The number of its tile's first polygon.
    pub first: u32,
}

impl Edges<'_> {
    #[inline(always)]
    pub fn get(&self, at: usize) -> Edge {
        let TileEdge { start, normal, beyond, is_gate, split } = self.stored[at];
        let beyond = if beyond == WALL { NOWHERE } else { self.first.wrapping_add_signed(beyond) };
        Edge { start: self.frame.point(start.as_vec2()), normal, beyond, is_gate, split }
    }

    /// The two ends of one of them.
    #[inline(always)]
    pub fn ends(&self, at: usize) -> [Vec2; 2] {
        [self.get(at).start, self.get(if at + 1 < self.stored.len() { at + 1 } else { 0 }).start]
    }

    /// Each with its place among them.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (usize, Edge)> {
        (0..self.stored.len()).map(move |at| (at, self.get(at)))
    }
}
