//! Legs in pairs from front to back, under the body or sprawled out beside it.

use super::{Creature, Mass, SIDES};
use crate::sculpt::{Shape, direction};
use glam::Vec3;
use liveling_anim::{BoneId, Leg};
use std::f32::consts::{FRAC_PI_2, PI};

pub fn add(creature: &mut Creature) {
    let plan = creature.plan;
    let rows = plan.legs.div_ceil(2);
    for index in 0..plan.legs {
        let (row, column) = (index / 2, index % 2);
        // An odd leg stands in the middle, at the back.
        let side = if index + 1 == plan.legs && column == 0 { 0.0 } else { SIDES[column as usize] };
        let forward = if rows > 1 { 1.0 - 2.0 * row as f32 / (rows - 1) as f32 } else { 0.0 };
        let build = if plan.sprawl { sprawled } else { upright };
        let bones = build(creature, side, forward);
        // Diagonal neighbours step together: a walk on two legs, a trot on four, tripods on six.
        let phase = 0.5 * ((row + column) % 2) as f32 + 0.04 * row as f32;
        creature.armature.body.gait.legs.push(Leg { bones, phase });
    }
    let gait = &mut creature.armature.body.gait;
    gait.stride = if plan.sprawl { 0.17 } else { 0.12 + plan.clearance };
    gait.lift = 0.03 + plan.clearance * 0.4;
    gait.cadence = [2.2, if plan.sprawl { 5.5 } else { 4.6 }];
}

fn bones(creature: &mut Creature, [hip, knee, ankle]: [Vec3; 3]) -> [BoneId; 3] {
    let thigh = creature.armature.joint("thigh", creature.torso.bone, hip);
    let shin = creature.armature.joint("shin", thigh, knee);
    [thigh, shin, creature.armature.joint("foot", shin, ankle)]
}

/// A short, soft post on a rounded foot.
fn upright(creature: &mut Creature, side: f32, forward: f32) -> [BoneId; 3] {
    let Creature { plan, torso: Mass { centre, radii, .. }, .. } = *creature;
    let girth = (radii.x * 0.24).clamp(0.045, 0.075);
    let apart = (radii.x * 0.48).max(girth + 0.045);
    let under = Vec3::new(side * apart, 0.0, forward * radii.z * 0.5);
    let hip = creature.bare.surface(centre + under, Vec3::NEG_Y) + Vec3::Y * 0.04;
    let ankle = under.with_y(0.055);
    let knee = hip.midpoint(ankle) + Vec3::Z * 0.008;
    let bones = bones(creature, [hip, knee, ankle]);
    let toes = if plan.legs > 2 { 0.008 } else { 0.036 };
    let sole = Vec3::new(girth * 1.15, 0.045, girth * 1.15 + toes);
    let foot = Shape::ellipsoid(under + Vec3::new(0.0, 0.043, toes), sole);
    let lumps = [
        (Shape::limb([hip, knee], [girth * 1.15, girth]), 0.05),
        (Shape::limb([knee, ankle], [girth, girth * 0.85]), 0.01),
        (foot, 0.02),
    ];
    for ((shape, blend), bone) in lumps.into_iter().zip(bones) {
        let lump = creature.clay.add(shape, blend, bone);
        if plan.wool {
            lump.tint(plan.face());
        }
    }
    creature
        .patches
        .push((Shape::ellipsoid(under + Vec3::Z * toes, sole.with_y(0.055) + 0.035), plan.trim));
    bones
}

/// Out to a high knee, and down to a point.
fn sprawled(creature: &mut Creature, side: f32, forward: f32) -> [BoneId; 3] {
    let Creature { plan, torso, .. } = *creature;
    let back = if plan.claws { 0.3 } else { 0.0 };
    let yaw = if side == 0.0 { PI } else { side * (FRAC_PI_2 + back - 0.62 * forward) };
    let outward = direction(yaw, 0.0);
    let hip = creature.on(torso, direction(yaw, -0.45)) - outward * 0.02;
    let knee = hip + outward * 0.095 + Vec3::Y * 0.002;
    let ankle = (knee + outward * 0.06).with_y(0.033);
    let bones = bones(creature, [hip, knee, ankle]);
    creature.clay.add(Shape::limb([hip, knee], [0.044, 0.047]), 0.03, bones[0]);
    creature.clay.add(Shape::limb([knee, ankle], [0.047, 0.034]), 0.004, bones[1]);
    creature
        .patches
        .push((Shape::sphere(ankle + outward * 0.01 - Vec3::Y * 0.02, 0.062), plan.trim));
    bones
}
