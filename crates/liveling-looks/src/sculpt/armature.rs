//! Assembles a [`Body`] bone by bone.

use super::place;
use glam::{Affine3A, Vec3};
use liveling_anim::{Body, Bone, BoneId, Control, Effect, Mesh, Signal, Transform};

/// A body under construction. It starts with one bone, [`Armature::ROOT`].
#[derive(Debug)]
pub struct Armature {
    pub body: Body,
    bind: Vec<Affine3A>,
}

impl Armature {
    /// The bone at the origin.
    pub const ROOT: BoneId = BoneId(0);

    pub fn new() -> Self {
        let mut body = Body::default();
        let rest = Transform::at(Vec3::ZERO);
        body.rig.bones.push(Bone { name: "root".into(), parent: None, rest });
        Self { body, bind: vec![Affine3A::IDENTITY] }
    }

    /// Adds a bone at a point in the body's space, with its parent's axes.
    pub fn joint(&mut self, name: &str, parent: BoneId, at: Vec3) -> BoneId {
        let local = self.bind[parent.index()].inverse().transform_point3(at);
        self.bone(name, parent, Transform::at(local))
    }

    /// Adds a bone in its parent's space. A name that is taken gets a number.
    pub fn bone(&mut self, name: &str, parent: BoneId, rest: Transform) -> BoneId {
        let bones = &mut self.body.rig.bones;
        let taken = bones.iter().filter(|bone| bone.name.split('.').next() == Some(name)).count();
        let name = if taken == 0 { name.into() } else { format!("{name}.{taken}") };
        bones.push(Bone { name, parent: Some(parent), rest });
        self.bind.push(self.bind[parent.index()] * rest.matrix());
        BoneId(bones.len() as u16 - 1)
    }

    /// Where a bone starts, in the body's space.
    pub fn origin(&self, bone: BoneId) -> Vec3 {
        self.bind[bone.index()].translation.into()
    }

    /// Adds a rigid part that was made in a bone's own space.
    pub fn attach(&mut self, bone: BoneId, part: Mesh) {
        self.body.mesh.append(&place(part, self.bind[bone.index()], Some(bone)));
    }

    pub fn control(
        &mut self,
        bone: BoneId,
        effect: Effect,
        range: [f32; 2],
        terms: &[(Signal, f32)],
    ) {
        self.body.controls.push(Control { bone, effect, terms: terms.to_vec(), range });
    }

    /// The finished body, `size` times as large as it was made.
    pub fn finish(self, size: f32) -> Body {
        let mut body = self.body;
        body.mesh.vertices.iter_mut().for_each(|vertex| vertex.position *= size);
        body.rig.bones.iter_mut().for_each(|bone| bone.rest.translation *= size);
        body.spring_bones.iter_mut().for_each(|spring_bone| spring_bone.tip *= size);
        for control in &mut body.controls {
            if let Effect::Shift(offset) = &mut control.effect {
                *offset *= size;
            }
        }
        body.eye_height *= size;
        body.gait.stride *= size;
        body.gait.lift *= size;
        // Like a pendulum, a longer leg swings more slowly.
        body.gait.cadence = body.gait.cadence.map(|cadence| cadence / size.sqrt());
        body
    }
}
