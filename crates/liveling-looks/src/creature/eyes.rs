//! Eyes. Each is a unit sphere with two lids, inside a socket bone that sizes and flattens all
//! three, so they turn without leaving the face.

use super::plan::{EARS, EYES};
use super::{Creature, SIDES, torso};
use crate::sculpt::{Coat, Shape, ball, direction, lathe, paint, place, pointing, rgb};
use glam::{Affine3A, Quat, Vec2, Vec3};
use liveling_anim::Effect::{Swell, Turn};
use liveling_anim::Signal::{Blink, GazePitch, GazeYaw, SlowPitch, SlowYaw};
use liveling_anim::{BoneId, Finish, Mesh, Transform};
use liveling_formula::Colour;
use std::f32::consts::{FRAC_PI_2, PI};

pub const INK: Colour = rgb(0x33242e);
const WHITE: Colour = rgb(0xfffdf7);
/// How far below level the lids meet, in radians.
const SHUT: f32 = 0.35;

pub fn add(creature: &mut Creature) {
    let Creature { plan, head, .. } = *creature;
    let radius = (head.radii.x.min(head.radii.y * 1.3) * 0.29).min(0.085) * plan.eye_size;
    for (index, side) in SIDES.into_iter().enumerate() {
        let apart = side * (radius * 1.1 + head.radii.x * 0.15) * plan.eye_spacing;
        let yaw = libm::asinf((apart / head.radii.x).clamp(-0.8, 0.8));
        let (parent, centre, facing, depth) = if plan.stalks {
            let (bone, top) = stalk(creature, yaw, radius);
            (bone, top, direction(side * 0.1, 0.1), 0.95)
        } else {
            let spot = creature.face(yaw, 0.1);
            let normal = creature.bare.normal(spot);
            (head.bone, spot - normal * radius * 0.13, normal, 0.42)
        };
        let turned = libm::atan2f(facing.x, facing.z);
        let socket = Transform {
            translation: centre - creature.armature.origin(parent),
            rotation: Quat::from_rotation_y(turned) * Quat::from_rotation_x(-libm::asinf(facing.y)),
            scale: Vec3::new(1.0, 1.14, depth) * radius,
        };
        let socket = creature.armature.bone("eye", parent, socket);
        creature.armature.control(socket, Swell, [0.0, 0.14], &[(EYES, 0.16)]);
        eyeball(creature, socket, turned);
        lids(creature, socket, side);
        creature.eyes.0[index] = centre;
        creature.armature.body.eye_height = centre.y;
    }
    creature.eyes.1 = radius;
}

/// Gives the stalk's bone, and the middle of the eye on top of it.
fn stalk(creature: &mut Creature, yaw: f32, radius: f32) -> (BoneId, Vec3) {
    let base = creature.on(creature.head, direction(yaw * 1.35, 0.8));
    let top = base + Vec3::new(yaw * 0.04, 0.05 + radius, 0.015);
    let bone = creature.armature.joint("stalk", creature.head.bone, base);
    creature.clay.add(Shape::limb([base, top - Vec3::Y * radius * 0.6], [0.036, 0.03]), 0.04, bone);
    creature.armature.control(bone, Turn(Vec3::Z * yaw.signum()), [-0.5, 0.1], &[(EARS, 0.3)]);
    creature.loosen(bone, top, 3.6, 0.3);
    (bone, top)
}

/// The part of a sphere about y between two angles from its top, on a profile that starts low.
fn arc(radius: f32, [from, to]: [f32; 2], steps: u32) -> impl Iterator<Item = Vec2> {
    let angle = move |step| from + (to - from) * step as f32 / steps as f32;
    (0..=steps).map(move |step| Vec2::from(libm::sincosf(angle(step))) * radius)
}

fn eyeball(creature: &mut Creature, socket: BoneId, turned: f32) {
    let plan = creature.plan;
    let profile: Vec<Vec2> = arc(1.0, [PI, 1.6], 3).chain(arc(1.0, [1.3, 0.0], 5)).collect();
    let mut globe = lathe(&profile, 20, Coat(WHITE, Finish::Flat));
    let iris = if plan.stalks { 0.68 } else { 0.5 };
    paint(&mut globe, plan.trim.mix(INK, 0.5), |point| iris - point.y);
    paint(&mut globe, INK, |point| iris + 0.17 - point.y);
    // Eyes that sit round the side of a head still look ahead.
    let ahead = Quat::from_rotation_y(-turned * 0.45);
    let bone = creature.armature.bone(
        "eyeball",
        socket,
        Transform { rotation: ahead, ..Transform::at(Vec3::ZERO) },
    );
    creature.armature.attach(bone, place(globe, pointing(Vec3::ZERO, Vec3::Z), None));
    let neck = torso::neck(&plan);
    let (yaw, pitch) =
        ([(GazeYaw, 0.7), (SlowYaw, -0.7 * neck)], [(GazePitch, 0.7), (SlowPitch, -0.7 * neck)]);
    creature.armature.control(bone, Turn(Vec3::Y), [-0.5, 0.5], &yaw);
    creature.armature.control(bone, Turn(Vec3::X), [-0.35, 0.35], &pitch);

    for (toward, size) in
        [(direction(-0.3, 0.34 - 0.5 * plan.lids), 0.23), (direction(0.26, -0.32), 0.1)]
    {
        let glint = ball(Vec3::new(size, 0.04, size), 10, Coat(WHITE, Finish::Flat));
        creature.armature.attach(socket, place(glint, pointing(toward, toward), None));
    }
}

/// A dome over the +y half of the eye, with a dark rim that is `lash` radians wide.
fn lid(colour: Colour, radius: f32, lash: f32) -> Mesh {
    let profile: Vec<Vec2> =
        [Vec2::ZERO].into_iter().chain(arc(radius, [FRAC_PI_2, 0.0], 6)).collect();
    let mut dome = lathe(&profile, 20, Coat::plain(colour));
    dome.vertices
        .iter_mut()
        .for_each(|vertex| vertex.normal = vertex.position.normalize_or(Vec3::NEG_Y));
    paint(&mut dome, INK, |point| (point.y - lash).max(0.1 - point.z - lash * 2.0));
    dome
}

fn lids(creature: &mut Creature, socket: BoneId, side: f32) {
    let plan = creature.plan;
    let colour = if plan.markings == "mask" && !plan.stalks { plan.trim } else { plan.face() };
    let wide = if plan.stalks { -1.2 } else { -1.3 };
    let upper = wide + (SHUT - wide) * plan.lids;
    // The angle of each lid's edge below level at rest and at its widest, and how it is made.
    let lids = [
        (upper, wide, lid(colour, 1.07, 0.16)),
        (1.35, 1.45, place(lid(colour, 1.04, 0.0), Affine3A::from_rotation_z(PI), None)),
    ];
    for (rest, widest, mesh) in lids {
        // Lids that slope down to the outside look gentle, and the other way cross.
        let slope = Quat::from_rotation_z(-side * if plan.stalks { 0.1 } else { 0.27 });
        let turned = Transform {
            rotation: slope * Quat::from_rotation_x(rest),
            ..Transform::at(Vec3::ZERO)
        };
        let bone = creature.armature.bone("lid", socket, turned);
        creature.armature.attach(bone, mesh);
        let (close, open) = (SHUT - rest, widest - rest);
        let terms = [(Blink, close * 1.3), (EYES, -close)];
        creature.armature.control(bone, Turn(Vec3::X), [close.min(open), close.max(open)], &terms);
    }
}
