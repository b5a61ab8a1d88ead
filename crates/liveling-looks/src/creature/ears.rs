//! Ears: padded leaves with a lining, which perk up and lag behind.

use super::plan::EARS;
use super::{CREASE, Creature, SIDES};
use crate::sculpt::{Clay, Shape, direction, paint, pointing};
use glam::{Affine3A, Vec3};
use liveling_anim::Effect::Turn;

pub fn add(creature: &mut Creature) {
    let Creature { plan, head, .. } = *creature;
    // How high on the head it grows, how far it tips outward, its radii, and its taper.
    let (rise, tip_out, radii, taper) = match plan.ears {
        "round" => (0.8, 0.65, Vec3::new(0.088, 0.088, 0.042), 0.0),
        "pointed" => (0.85, 0.5, Vec3::new(0.088, 0.15, 0.048), 0.36),
        "long" => (1.1, 0.2, Vec3::new(0.062, 0.21, 0.038), -0.15),
        "droopy" => (0.5, 2.5, Vec3::new(0.066, 0.145, 0.036), -0.3),
        _ => return,
    };
    let radii = (radii * plan.ear_size).max(Vec3::splat(0.034));
    let hangs = plan.ears == "droopy";
    for side in SIDES {
        let base = creature.on(head, direction(side * if hangs { 1.35 } else { 1.6 }, rise));
        let along = Vec3::new(side * libm::sinf(tip_out), libm::cosf(tip_out), 0.0);
        let (start, flare) = if hangs { (0.85, Vec3::X * side * 0.03) } else { (0.5, Vec3::ZERO) };
        // An ear that hangs shows its face to the side as well as to the front.
        let twist = Affine3A::from_rotation_y(if hangs { side * -0.6 } else { 0.0 });
        let frame = pointing(base + flare + along * radii.y * start, along) * twist;
        let tip = frame.transform_point3(Vec3::Y * radii.y);
        let bone = creature.armature.joint("ear", head.bone, base);
        let leaf = Shape::egg(frame, radii, taper);
        let front = frame * Affine3A::from_translation(Vec3::new(0.0, radii.y * 0.1, radii.z));
        let lining = Shape::egg(front, radii * Vec3::new(0.58, 0.64, 0.95), taper);
        if hangs {
            // It lies against the cheek, and would melt into it.
            let mut ear = Clay::default();
            ear.add(leaf, 0.01, bone);
            let mut mesh = ear.mesh(0.017, plan.trim);
            paint(&mut mesh, plan.accent, |point| lining.distance(point));
            creature.armature.body.mesh.append(&ear.finish(mesh, CREASE));
        } else {
            let lump = creature.clay.add(leaf, 0.035, bone);
            if plan.wool {
                lump.tint(plan.face());
            }
            if plan.ears != "round" {
                creature.patches.push((Shape::sphere(tip, radii.y * 0.5), plan.trim));
            }
            creature.patches.push((lining, plan.accent));
        }
        let (perk, range) = if hangs { (1.1, [-0.3, 1.2]) } else { (0.45, [-0.7, tip_out * 0.8]) };
        creature.armature.control(bone, Turn(Vec3::Z * side), range, &[(EARS, perk)]);
        creature.loosen(bone, tip, if hangs { 2.0 } else { 3.0 }, if hangs { 0.75 } else { 0.5 });
    }
}
