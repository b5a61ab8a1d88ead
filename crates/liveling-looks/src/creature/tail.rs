//! Tails: a chain of bones along a curve, each of which lags behind the last.

use super::Creature;
use super::plan::TAIL;
use crate::sculpt::{Shape, curve, direction};
use glam::Vec3;
use liveling_anim::Effect::Turn;
use liveling_anim::Signal::Wave;

pub fn add(creature: &mut Creature) {
    let Creature { plan, torso, .. } = *creature;
    let girth = torso.radii.min_element();
    // Where it leaves the torso, the curve's other two points as (up, back), and radii along it.
    let (rise, bends, radii): (f32, _, &[f32]) = match plan.tail {
        "puff" => (0.1, [(0.01, 0.03), (0.03, 0.06)], &[0.05, 0.08]),
        "brush" => (-0.35, [(-0.03, 0.2), (0.3, 0.27)], &[0.04, 0.07, 0.19, 0.12, 0.035]),
        "whip" => (-0.3, [(-0.04, 0.26), (0.24, 0.28)], &[0.04, 0.025, 0.025, 0.025, 0.025, 0.058]),
        "trail" => (-0.9, [(-0.24, 0.2), (0.06, 0.4)], &[girth * 0.66, 0.08, 0.05, 0.034]),
        _ => return,
    };
    let outward = direction(std::f32::consts::PI, rise);
    let sunk = if plan.tail == "trail" { girth * 0.45 } else { 0.0 };
    let base = creature.clay.surface(torso.centre, outward * torso.radii) - outward * sunk;
    let [pull, tip] = bends.map(|(up, back)| base + Vec3::new(0.0, up, -back));
    let path = [base, pull, tip];

    let mut bones = vec![torso.bone; if plan.tail == "puff" { 1 } else { 3 }];
    let point = |joint: usize, of: usize| curve(path, joint as f32 / of as f32);
    for joint in 0..bones.len() {
        let parent = bones[joint.saturating_sub(1)];
        let bone = creature.armature.joint("tail", parent, point(joint, bones.len()));
        let drift = Wave { frequency: 0.5, phase: -0.16 * joint as f32 };
        creature.armature.control(bone, Turn(Vec3::Y), [-0.5, 0.5], &[(TAIL, 0.4), (drift, 0.11)]);
        creature.loosen(bone, point(joint + 1, bones.len()), 2.6, 0.28);
        bones[joint] = bone;
    }
    creature.clay.add_strand(path, radii, 0.03 + sunk * 0.6, &bones);
    match plan.tail {
        "brush" => creature.patches.push((Shape::sphere(tip, 0.15), plan.belly)),
        "whip" => creature.patches.push((Shape::sphere(tip, 0.085), plan.trim)),
        "trail" => creature.patches.push((Shape::sphere(tip, 0.13), plan.belly)),
        _ => {}
    }
}
