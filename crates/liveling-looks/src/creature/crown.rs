//! What grows on top of the head: a crest, and antennae.

use super::plan::EARS;
use super::{Creature, SIDES};
use crate::sculpt::{Coat, Shape, ball, curve, direction, place, tube};
use glam::{Affine3A, Vec3};
use liveling_anim::Effect::Turn;
use liveling_anim::Finish;
use liveling_anim::Signal::Wave;

pub fn add(creature: &mut Creature) {
    match creature.plan.crest {
        "tuft" => tuft(creature),
        "curl" => curl(creature),
        "horns" => SIDES.into_iter().for_each(|side| horn(creature, side)),
        _ => {}
    }
    if creature.plan.antennae {
        SIDES.into_iter().for_each(|side| antenna(creature, side));
    }
}

fn tuft(creature: &mut Creature) {
    let head = creature.head;
    let puffs = [
        (0.0, 1.12, 0.36),
        (1.1, 1.06, 0.3),
        (-1.1, 1.06, 0.3),
        (2.3, 1.2, 0.36),
        (-2.3, 1.2, 0.36),
    ];
    for (yaw, rise, share) in puffs {
        let centre = creature.on(head, direction(yaw, rise));
        creature.clay.add(
            Shape::sphere(centre, head.radii.y.min(0.2) * share * 1.15),
            0.016,
            head.bone,
        );
    }
}

/// The head drawn up to a point and bent over, like whipped cream.
fn curl(creature: &mut Creature) {
    let head = creature.head;
    let girth = head.radii.min_element();
    let base = creature.on(head, Vec3::Y) - Vec3::Y * girth * 0.3;
    let path = [base, base + Vec3::new(-0.05, 0.28, 0.02), base + Vec3::new(0.1, 0.23, -0.05)];
    let bone = creature.armature.joint("crest", head.bone, curve(path, 0.25));
    let drift = [(Wave { frequency: 0.55, phase: 0.6 }, 0.12)];
    creature.armature.control(bone, Turn(Vec3::Z), [-1.0, 1.0], &drift);
    creature.loosen(bone, path[2], 2.4, 0.45);
    let radii = [girth * 0.48, 0.055, 0.05, 0.034];
    creature.clay.add_strand(path, &radii, 0.08, &[head.bone, bone, bone, bone]);
}

fn horn(creature: &mut Creature, side: f32) {
    let base = creature.on(creature.head, direction(side * 0.9, 1.1));
    let path = [
        base - Vec3::Y * 0.03,
        base + Vec3::new(side * 0.06, 0.05, 0.01),
        base + Vec3::new(side * 0.04, 0.13, 0.0),
    ];
    let coat = Coat::matte(creature.plan.accent);
    let horn = tube(7, 10, coat, |share| (curve(path, share), 0.045 - 0.033 * share * share));
    creature.armature.body.mesh.append(&place(horn, Affine3A::IDENTITY, Some(creature.head.bone)));
}

fn antenna(creature: &mut Creature, side: f32) {
    let Creature { plan, head, .. } = *creature;
    let base = creature.on(head, direction(side * 1.1, 0.85));
    let tip = Vec3::new(side * 0.13, 0.17, 0.03);
    let path = [Vec3::Y * -0.02, Vec3::new(side * 0.02, 0.14, 0.0), tip];
    let bone = creature.armature.joint("antenna", head.bone, base);
    let stem =
        tube(7, 6, Coat::matte(plan.trim), |share| (curve(path, share), 0.013 - 0.004 * share));
    let bobble = ball(Vec3::splat(0.042), 14, Coat(plan.accent, Finish::Glossy));
    creature.armature.attach(bone, stem);
    creature.armature.attach(bone, place(bobble, Affine3A::from_translation(tip), None));
    creature.armature.control(bone, Turn(Vec3::Z * side), [-0.7, 0.45], &[(EARS, 0.5)]);
    creature.loosen(bone, base + tip, 2.4, 0.7);
}
