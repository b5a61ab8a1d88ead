//! Bones that lag behind the body and swing past it when it stops.

use crate::{BoneId, Spring, Tuning};
use glam::{Affine3A, Quat, Vec3};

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
    /// A steady force in the world's space, such as gravity, against a stiffness of 1.
    pub pull: Vec3,
    /// The body's colliders that its tip keeps out of, a bit for each.
    pub avoids: u128,
    /// Of its tip, in the body's space.
    pub radius: f32,
}

/// A capsule on a bone. It is a sphere if its ends are one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    /// The bone.
    pub bone: BoneId,
    /// In that bone's own space.
    pub ends: [Vec3; 2],
    /// In the body's space.
    pub radius: f32,
}

impl SpringBone {
    /// One that is held up by its stiffness, and meets nothing.
    pub fn new(bone: BoneId, tip: Vec3, tuning: Tuning, limit: f32) -> Self {
        Self { bone, tip, tuning, limit, pull: Vec3::ZERO, avoids: 0, radius: 0.0 }
    }

    /// The turn about the joint that takes the tip out of the colliders. All is in the body's space.
    pub(super) fn dodge(
        &self,
        [joint, tip]: [Vec3; 2],
        colliders: &[Collider],
        posed: &[Affine3A],
    ) -> Quat {
        let mut clear = tip;
        for (collider, _) in
            colliders.iter().zip(0..u128::BITS).filter(|it| self.avoids >> it.1 & 1 == 1)
        {
            let [from, to] =
                collider.ends.map(|end| posed[collider.bone.index()].transform_point3(end));
            let share = (clear - from).dot(to - from) / from.distance_squared(to).max(1e-12);
            let (nearest, room) =
                (from.lerp(to, share.clamp(0.0, 1.0)), collider.radius + self.radius);
            if nearest.distance(clear) < room {
                clear = nearest + (clear - nearest).normalize_or_zero() * room;
            }
        }
        arc(tip - joint, clear - joint)
    }
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    let ends = from.try_normalize().zip(to.try_normalize()).filter(|_| from != to);
    ends.map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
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
            * arc(tip - joint, tip - joint + spring_bone.pull * length)
    }
}
