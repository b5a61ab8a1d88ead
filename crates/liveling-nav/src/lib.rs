//! Where a walker can stand, and the cheapest way from one such place to another.
//!
//! These are jobs over plain data, which know nothing of a world. `bake` turns a `Site` into a
//! [`NavMesh`] in tiles, a [`NavQuery`] asks it about one walker, a `Planner` finds routes over it, and
//! `avoidance` keeps walkers apart.

pub mod avoidance;
mod bake;
mod buckets;
mod edges;
mod funnel;
mod ground;
mod joining;
mod links;
mod mesh;
mod nearest;
mod part_graph;
mod planner;
mod query;
mod reach;
mod remedy;
mod rooms;
mod search;
mod surface;
#[cfg(test)]
mod tests;
mod tile;
mod tile_grid;

pub use bake::{Door, Site, Surface, bake, check_size};
pub use buckets::{Bounds, Buckets, touch};
pub use ground::{Area, AreaShape, Block, Gap, Level, MOST_AREAS, Run, Wall};
pub use links::{Ledges, LinkKind, LinkPlan};
pub use mesh::{NavMesh, Spot};
pub use nearest::{Sought, Tolerance};
pub use planner::{Corner, Corners, Path, Planner};
pub use query::{Blocker, Gate, NavQuery};
pub use reach::Reach;

use glam::Vec2;

/// Who a mesh is baked for, and how finely. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How far the mesh keeps from walls and ledges.
    pub radius: f32,
    /// The least headroom.
    pub height: f32,
    /// The highest step.
    pub step: f32,
    /// The steepest slope, in radians.
    pub slope: f32,
    /// The width of a cell.
    pub cell_width: f32,
    /// The height of a cell.
    pub cell_height: f32,
    /// The cost of a metre outside every area.
    pub cost: f32,
}

impl Default for Settings {
    fn default() -> Self {
        let (cell_width, cell_height, slope) = (0.2, 0.1, 40_f32.to_radians());
        Self { radius: 0.3, height: 1.9, step: 0.4, slope, cell_width, cell_height, cost: 1.0 }
    }
}

impl Settings {
    /// Refuses an agent that does not suit the cells.
    pub fn check(&self) -> Result<(), String> {
        let Self { radius, height, step, slope, cell_width, cell_height, cost } = *self;
        let sizes = [height, slope, cell_width, cell_height, cost];
        let why = if !(sizes.iter().all(|it| it.is_normal() && *it > 0.0)
            && radius >= 0.0
            && step >= 0.0)
        {
            "the sizes of the agent and of a cell must be more than 0"
        } else if !(3.0..=250.0).contains(&(height / cell_height)) {
            "the agent's height must be 3 to 250 times that of a cell"
        } else if radius > 100.0 * cell_width {
            "the agent's radius may be at most 100 times the width of a cell"
        } else if step >= height {
            "the agent's step must be less than its height"
        } else {
            return Ok(());
        };
        Err(why.into())
    }
}

/// The point of a segment that is nearest to `point`.
fn nearest_on([from, to]: [Vec2; 2], point: Vec2) -> Vec2 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}
