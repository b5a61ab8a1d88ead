//! Where things are: the ground, who belongs to which patch, and the neighbour grid.

mod chart;
mod grid;
mod hills;
mod land;
mod nearby;
mod rosters;

pub(crate) use chart::{Chart, Navigation};
pub(crate) use grid::{Entry, Layer, LayerPlan};
pub(crate) use hills::Hills;
pub(crate) use land::{Ground, Land};
pub(crate) use rosters::Rosters;
