//! Where things are: the ground, who belongs to which patch, and the neighbour grid.

mod baked;
mod fixtures;
mod grid;
pub mod hills;
mod kind_index;
mod land;
mod navigation;
pub(crate) mod nearby;
pub(crate) mod occlusion;
mod proximity;

pub(crate) use baked::BakedNavmesh;
pub use baked::Layout;
pub(crate) use fixtures::{Fixture, Piece};
pub use grid::LayerPlan;
pub(crate) use grid::{GridEntry, Layer, Strip};
pub use hills::Hills;
pub(crate) use kind_index::KindIndex;
pub use land::{Ground, Land};
pub use navigation::{Navigation, Size};
pub(crate) use proximity::BEYOND;
