//! Tails: a chain of bones along a curve, each of which lags behind the last.

use super::Creature;
use super::plan::TAIL;
use crate::sculpt::{Shape, curve, direction};
use glam::Vec3;
use liveling_core::body::Effect::Turn;
use liveling_core::body::Signal::Wave;

pub fn add(creature: &mut Creature) {
    let Creature { plan, torso, .. } = *creature;
    let girth = torso.radii.min_element();
    // Where it leaves the torso, the curve's other two points as (up, back), and radii along it.
    let (rise, bends, radii): (f32, _, &[f32]) = match plan.tail {
        "puff" => (0.1, [(0.01, 0.03), (0.03, 0.06)], &[0.05, 0.075, 0.08]),
        "brush" => {
            (-0.4, [(-0.02, 0.24), (0.26, 0.3)], &[0.04, 0.06, 0.09, 0.108, 0.1, 0.07, 0.03])
        }
        "whip" => {
            (-0.3, [(-0.04, 0.26), (0.24, 0.28)], &[0.04, 0.03, 0.027, 0.026, 0.026, 0.03, 0.06])
        }
        "trail" => (
            -1.0,
            [(-0.2, 0.14), (0.02, 0.36)],
            &[girth * 0.62, girth * 0.5, 0.09, 0.066, 0.05, 0.037, 0.026],
        ),
        _ => return,
    };
    let outward = direction(std::f32::consts::PI, rise);
    let sunk = if plan.tail == "trail" { girth * 0.45 } else { 0.0 };
    let base = creature.clay.surface(torso.centre, outward * torso.radii) - outward * sunk;
    let [pull, tip] = bends.map(|(up, back)| base + Vec3::new(0.0, up, -back));
    let point = |index: usize| curve([base, pull, tip], index as f32 / (radii.len() - 1) as f32);

    let mut bone = torso.bone;
    for piece in 0..radii.len() - 1 {
        if piece % 2 == 0 {
            bone = creature.armature.joint("tail", bone, point(piece));
            let drift = Wave { frequency: 0.5, phase: -0.08 * piece as f32 };
            creature.armature.control(
                bone,
                Turn(Vec3::Y),
                [-0.6, 0.6],
                &[(TAIL, 0.5), (drift, 0.13)],
            );
            creature.loosen(bone, point(piece + 2), 2.6, 0.35);
        }
        let shape = Shape::limb([point(piece), point(piece + 1)], [radii[piece], radii[piece + 1]]);
        creature.clay.add(shape, if piece == 0 { 0.03 + sunk * 0.6 } else { 0.006 }, bone);
    }
    match plan.tail {
        "brush" => creature.patches.push((Shape::sphere(tip, 0.15), plan.belly)),
        "whip" => creature.patches.push((Shape::sphere(tip, 0.085), plan.trim)),
        "trail" => creature.patches.push((Shape::sphere(tip, 0.12), plan.trim)),
        _ => {}
    }
}
