//! The state of a world and its step: minds, scenes, bonds, motion, stories and snapshots.
//!
//! Start reading at [`Simulation::step`]. There is no I/O here, no clock and no global.

#![expect(missing_docs, reason = "it is internal, so an item whose name says it all has none")]

pub mod eval;
pub mod extension;
pub mod mind;
pub mod motion;
mod simulation;
pub mod social;
pub mod space;
pub mod story;
pub mod world;

pub use simulation::Simulation;
