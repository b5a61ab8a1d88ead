//! Bones that lag behind the body and swing past it when it stops.

use crate::{BoneId, Spring, Tuning};
use glam::{Quat, Vec3};

/// How far a tip trails for each metre a second, as a share of the bone's length.
const DRAG: f32 = 0.2;
/// The share of a change in velocity that the tip resists.
const INERTIA: f32 = 0.5;

/// One loose bone. A chain is several, each the child of the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpringBone {
    /// The bone.
    pub bone: BoneId,
    /// Where its weight is, in its own space.
    pub tip: Vec3,
    /// How it swings.
    pub tuning: Tuning,
    /// The furthest it swings, in radians.
    pub limit: f32,
}

/// How far a [`SpringBone`]'s tip is from where a stiff bone would hold it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swing {
    anchor: Option<Vec3>,
    velocity: Vec3,
    offset: [Spring; 3],
}

impl Swing {
    /// Takes the world positions of the joint and of a stiff bone's tip, and gives the turn about
    /// the joint, in the world's space.
    pub fn advance(
        &mut self,
        spring_bone: &SpringBone,
        joint: Vec3,
        tip: Vec3,
        seconds: f32,
    ) -> Quat {
        let length = joint.distance(tip);
        if seconds > 0.0 {
            let velocity = self.anchor.replace(tip).map_or(Vec3::ZERO, |was| (tip - was) / seconds);
            for (axis, spring) in self.offset.iter_mut().enumerate() {
                spring.velocity -= INERTIA * (velocity[axis] - self.velocity[axis]);
                spring.advance(spring_bone.tuning, -DRAG * length * velocity[axis], seconds);
            }
            self.velocity = velocity;
        }
        let offset = Vec3::from(self.offset.map(|spring| spring.value));
        let turn = (tip - joint).cross(offset) / (length * length).max(1e-9);
        let angle = spring_bone.limit * libm::tanhf(turn.length() / spring_bone.limit);
        Quat::from_scaled_axis(turn.normalize_or_zero() * angle)
    }
}
