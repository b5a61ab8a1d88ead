//! A finished body, and the trait through which a host supplies the generators.

use super::{BoneId, Control, Dangle, Design, Gait, Look, Mesh, Recipe, Rig, Scenery, Site};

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
    /// Its legs, if it has any.
    pub gait: Gait,
    /// Present if it is a person, who then needs no `gait`.
    pub humanoid: Option<super::Humanoid>,
    /// The motions that its artist gave it.
    pub clips: Vec<std::sync::Arc<super::Clip>>,
    /// The clips in which it stands and goes, the slowest first. With any, it needs no gait.
    pub paces: Vec<super::Pace>,
    /// The bones that lag behind the rest.
    pub dangles: Vec<Dangle>,
    /// The bone on which a carried thing stands.
    pub socket: Option<BoneId>,
    /// The height from which it looks out.
    pub eye_height: f32,
    /// How far it reaches from its upright axis, at rest.
    pub radius: f32,
    /// How far it reaches above its origin, at rest.
    pub height: f32,
}

/// A set of generators.
pub trait BodyMaker: Send + Sync {
    /// What authors may ask for.
    fn recipes(&self) -> &'static [Recipe];

    /// Builds a design that follows one of the recipes. The same design gives the same body.
    fn make(&self, design: &Design) -> Body;

    /// Builds the ground and scatters its cover.
    fn scenery(&self, look: &Look, site: &Site) -> Scenery;
}
