//! Rigs, meshes, clips, gait, springs, IK and blending, as jobs over plain data. It knows no world.

mod attention;
mod body;
mod clip;
mod clip_player;
mod control;
pub mod ease;
mod gait;
pub mod humanoid;
mod inertialization;
mod locomotion;
mod mesh;
mod model;
mod morph;
mod poser;
mod rig;
mod spring;
mod spring_bone;
mod sprite;
mod two_bone_ik;

pub use body::Body;
pub use clip::{Clip, Track};
pub use control::{Control, Effect, Signal};
pub use gait::{Gait, Leg};
pub use humanoid::{Gesture, Humanoid, Joint, Sole};
pub use locomotion::Pace;
pub use mesh::{Finish, Mesh, Skin, Vertex, mesh_hash};
pub use model::{ModelFile, ModelInstance, ModelNode};
pub use morph::{MAX_MORPHS, Morph, MorphControl, Shift};
pub use poser::{Effects, Poser, Stance, Terrain};
pub use rig::{Bone, BoneId, MAX_BONES, Rig, Transform};
pub use spring::{Spring, Tuning};
pub use spring_bone::{Collider, SpringBone};
pub use sprite::{Drawing, Flipbook, Sprite};
