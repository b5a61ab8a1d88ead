//! A finished body: its mesh, its rig and all that moves them.

use crate::{BoneId, Control, Gait, Mesh, Rig, SpringBone};

/// All that it takes to draw and move one being or thing.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Its surface.
    pub mesh: Mesh,
    /// Its picture, which a flat world draws in place of a mesh.
    pub sprite: Option<super::Sprite>,
    /// Its bones.
    pub rig: Rig,
    /// Which numbers move which bones.
    pub controls: Vec<Control>,
    /// Which numbers weigh which of the mesh's morphs.
    pub morph_controls: Vec<super::MorphControl>,
    /// The morphs that its pose weighs.
    pub correctives: Vec<super::Corrective>,
    /// The weight that each of the first morphs has when nothing moves it. The rest have none.
    pub rest_weights: Vec<f32>,
    /// Its legs, if it has any.
    pub gait: Gait,
    /// Present if it is a person, who then needs no `gait`.
    pub humanoid: Option<super::Humanoid>,
    /// The motions that its artist gave it.
    pub clips: Vec<std::sync::Arc<super::Clip>>,
    /// The clips in which it stands and goes, the slowest first. With any, it needs no gait.
    pub paces: Vec<super::Pace>,
    /// The bones that lag behind the rest.
    pub spring_bones: Vec<SpringBone>,
    /// What those keep out of.
    pub colliders: Vec<super::Collider>,
    /// The room that it takes up, at rest.
    pub solids: Vec<super::Solid>,
    /// The bone on which a carried thing stands.
    pub socket: Option<BoneId>,
    /// The height from which it looks out.
    pub eye_height: f32,
    /// How far it reaches from its upright axis, at rest.
    pub radius: f32,
    /// How far it reaches above its origin, at rest.
    pub height: f32,
}

impl Body {
    /// Whether it is an artist's, and not a generated one that may wear an artist's parts.
    pub fn is_model(&self) -> bool {
        self.mesh.vertices.first().is_some_and(|vertex| vertex.finish == crate::Finish::Model)
    }
}
