//! Bodies as plain data, and the small jobs that move them.

mod attention;
mod blank;
mod catalogue;
mod clip;
mod colour;
mod control;
mod dangle;
mod design;
mod gait;
mod humanoid;
mod limb;
mod maker;
mod mesh;
mod morph;
mod poser;
mod rig;
mod scenery;
mod spring;
mod sprite;

pub(crate) use blank::{Blank, Filler};
pub use catalogue::{Catalogue, Entry, Formula, Grid};
pub use clip::{Clip, Track};
pub use colour::Colour;
pub use control::{Control, Effect, Signal};
pub use dangle::Dangle;
pub use design::{Design, Param, ParamKind, Recipe, Setting};
pub use gait::{Gait, Leg};
pub use humanoid::{Humanoid, Joint, Sole};
pub use maker::{Body, BodyMaker};
pub use mesh::{Finish, Mesh, Skin, Vertex, mesh_hash};
pub use morph::{MAX_MORPHS, Morph, MorphControl, Shift};
pub use poser::{Poser, Stance};
pub use rig::{Bone, BoneId, MAX_BONES, Rig, Transform};
pub use scenery::{Cover, Look, Placement, Scenery, Site, Terrain};
pub use spring::{Spring, Tuning};
pub use sprite::{Flipbook, Sprite};
