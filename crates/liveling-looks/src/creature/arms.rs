//! Stubby arms, or arms that end in claws. The `claws` channel raises either.

use super::plan::CLAWS;
use super::{CREASE, Creature, SIDES};
use crate::sculpt::{Clay, Shape, direction, paint, pointing};
use glam::Vec3;
use liveling_anim::Effect::{Shift, Swell, Turn};
use liveling_anim::Signal::{Constant, Stride, Wave};

pub fn add(creature: &mut Creature) {
    for side in SIDES {
        if creature.plan.claws {
            claw(creature, side);
        } else if creature.plan.arms {
            stub(creature, side);
        }
    }
}

/// It is made held out, so that it does not melt into the flank, and then lowered.
fn stub(creature: &mut Creature, side: f32) {
    let rise = if creature.plan.head.is_some() { 0.25 } else { -0.2 };
    let outward = direction(side * 1.3, -0.2);
    let shoulder = creature.on(creature.torso, direction(side * 1.3, rise)) - outward * 0.015;
    let hand = shoulder + outward * 0.105;
    let arm = creature.armature.joint("arm", creature.torso.bone, shoulder);
    creature.clay.add(Shape::limb([shoulder, hand], [0.046, 0.043]), 0.025, arm);
    if creature.plan.legs > 0 {
        creature.patches.push((Shape::sphere(hand + outward * 0.03, 0.066), creature.plan.trim));
    }
    let raise = [(Constant, -0.45), (CLAWS, 1.5), (Wave { frequency: 0.55, phase: 0.2 }, 0.1)];
    creature.armature.control(arm, Turn(Vec3::Z * side), [-0.7, 0.9], &raise);
    let swing = [(Stride { beats: 1, phase: 0.25 }, 0.6)];
    creature.armature.control(arm, Turn(Vec3::Y), [-1.0, 1.0], &swing);
    creature.loosen(arm, hand, 3.5, 0.4);
}

fn claw(creature: &mut Creature, side: f32) {
    let Creature { plan, torso, .. } = *creature;
    let shoulder = creature.on(torso, direction(side * 0.95, -0.15));
    let wrist = shoulder + Vec3::new(side * 0.07, -0.02, 0.075);
    let frame = pointing(wrist, Vec3::new(side * 0.3, 0.9, 0.4));
    let at = |x: f32, y: f32| frame.transform_point3(Vec3::new(side * x, y, 0.0));
    let arm = creature.armature.joint("arm", torso.bone, shoulder);
    let hand = creature.armature.joint("claw", arm, wrist);
    let thumb = creature.armature.joint("pincer", hand, at(-0.035, 0.1));
    creature.clay.add(Shape::limb([shoulder, wrist], [0.042, 0.038]), 0.035, arm);

    // The two fingers are separate solids, or they would web together.
    let fingers = [
        (hand, [at(0.012, 0.075), at(0.1, 0.19), at(0.02, 0.265)], [0.084, 0.026]),
        (thumb, [at(-0.035, 0.09), at(-0.12, 0.14), at(-0.085, 0.22)], [0.052, 0.022]),
    ];
    for (bone, path, [thick, thin]) in fingers {
        let mut finger = Clay::default();
        finger.add_strand(path, &[thick, thick * 0.85, thin], 0.01, &[bone]);
        let mut mesh = finger.mesh(0.017, plan.fur);
        paint(&mut mesh, plan.belly, |point| point.distance(path[2]) - thick * 0.5 - 0.022);
        creature.armature.body.mesh.append(&finger.finish(mesh, CREASE));
    }

    let idle = Wave { frequency: 0.31, phase: side * 0.2 };
    let armature = &mut creature.armature;
    armature.control(arm, Shift(Vec3::new(side * 0.3, 0.7, 0.0)), [0.0, 0.13], &[(CLAWS, 0.11)]);
    let lift = Vec3::new(-0.28, 0.0, side * 0.96);
    armature.control(arm, Turn(lift), [-0.3, 1.1], &[(CLAWS, 1.0), (idle, 0.06)]);
    armature.control(hand, Turn(-lift), [-0.2, 1.1], &[(CLAWS, 1.0)]);
    armature.control(hand, Swell, [0.0, 0.25], &[(CLAWS, 0.22)]);
    let hinge = frame.transform_vector3(Vec3::Z * side);
    armature.control(thumb, Turn(hinge), [-0.25, 0.6], &[(CLAWS, 0.6), (idle, 0.12)]);
    creature.loosen(hand, at(0.0, 0.2), 4.0, 0.25);
}
