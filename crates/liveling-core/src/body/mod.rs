//! Bodies as plain data, and the small jobs that move them.

mod attention;
mod blank;
mod catalogue;
mod clip;
mod colour;
mod control;
mod dangle;
mod design;
pub(crate) mod ease;
mod gait;
pub(crate) mod humanoid;
mod inertia;
mod limb;
mod look;
mod maker;
mod mesh;
mod morph;
mod player;
mod poser;
mod recital;
mod rig;
mod scenery;
mod spring;
mod sprite;

pub use crate::navigation::{Area, Gap, Outline, Run, Wall};
pub(crate) use blank::{Blank, Filler};
pub use catalogue::{Catalogue, Entry, Formula, Grid};
pub use clip::{Clip, Track};
pub use colour::Colour;
pub use control::{Control, Effect, Signal};
pub use dangle::Dangle;
pub use design::{Design, Param, ParamKind, Recipe, Setting};
pub use gait::{Gait, Leg};
pub use humanoid::{Gesture, Humanoid, Joint, Sole};
pub use look::{Cover, Daylight, Look, Paving, Surface};
pub use maker::{Body, BodyMaker};
pub use mesh::{Finish, Mesh, Skin, Vertex, mesh_hash};
pub use morph::{MAX_MORPHS, Morph, MorphControl, Shift};
pub use player::Pace;
pub use poser::{Effects, Poser, Stance};
pub use rig::{Bone, BoneId, MAX_BONES, Rig, Transform};
#[cfg(test)]
pub(crate) use scenery::Staging;
pub use scenery::{Barrier, GroundMap, Panel, Paved, Placement, Scenery, Site, Terrain};
pub use spring::{Spring, Tuning};
pub use sprite::{Drawing, Flipbook, Sprite};
