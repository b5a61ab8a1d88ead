//! Where things are: the ground, who belongs to which patch, and the neighbour grid.

mod baked;
mod grid;
pub mod hills;
mod kind_index;
mod land;
pub(crate) mod nearby;

pub(crate) use baked::BakedNavmesh;
pub use baked::Navigation;
pub use grid::LayerPlan;
pub(crate) use grid::{Entry, Layer};
pub use hills::Hills;
pub(crate) use kind_index::KindIndex;
pub use land::{Ground, Land};
