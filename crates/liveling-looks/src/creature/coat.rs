//! Meshes the main solid and colours it: belly, markings, patches and cheeks.

use super::{CELL, CREASE, Creature, SIDES};
use crate::sculpt::{Shape, blush, direction, paint, ramp, roll, spread};
use glam::Vec3;
use liveling_anim::Mesh;

pub fn add(creature: &mut Creature) {
    let plan = creature.plan;
    let mut mesh = creature.clay.mesh(CELL, plan.fur);
    match plan.markings {
        "spots" => spots(creature, &mut mesh),
        "stripes" => stripes(creature, &mut mesh),
        "mask" => mask(creature, &mut mesh),
        _ => {}
    }
    if !plan.wool {
        belly(creature, &mut mesh);
    }
    for (shape, colour) in &creature.patches {
        paint(&mut mesh, *colour, |point| shape.distance(point));
    }
    cheeks(creature, &mut mesh);
    creature.armature.body.mesh.append(&creature.clay.finish(mesh, CREASE));
}

/// Negative on the torso and the head, and positive a little way along anything that grows there.
fn off_body(creature: &Creature, point: Vec3) -> f32 {
    creature.bare.distance(point) - if creature.plan.wool { 0.1 } else { 0.012 }
}

fn belly(creature: &Creature, mesh: &mut Mesh) {
    let Creature { plan, torso, .. } = *creature;
    let (rise, reach) = match (plan.legs > 2, plan.head) {
        (true, _) => (-0.95, 1.0),
        (false, Some(_)) => (-0.15, 0.66),
        (false, None) => (-0.85, 0.6),
    };
    let patch = Shape::ellipsoid(creature.on(torso, direction(0.0, rise)), torso.radii * reach);
    paint(mesh, plan.belly, |point| patch.distance(point).max(off_body(creature, point)));
}

fn spots(creature: &mut Creature, mesh: &mut Mesh) {
    const PLACES: u32 = 26;
    let torso = creature.torso;
    let mut spots = Vec::new();
    for toward in (0..PLACES).map(|index| spread(index, PLACES)) {
        let nudge = Vec3::from([(); 3].map(|()| roll(&mut creature.dice, -0.12, 0.12)));
        if toward.y > 0.15 && toward.z < 0.35 {
            let centre = creature.clay.surface(torso.centre, (toward + nudge) * torso.radii);
            spots.push(Shape::sphere(centre, roll(&mut creature.dice, 0.034, 0.056)));
        }
    }
    let nearest = |point| spots.iter().map(|spot| spot.distance(point)).fold(1.0, f32::min);
    paint(mesh, creature.plan.belly.mix(creature.plan.fur, 0.25), nearest);
}

/// Bands across the back, which narrow to points down the flanks.
fn stripes(creature: &Creature, mesh: &mut Mesh) {
    let torso = creature.torso;
    paint(mesh, creature.plan.trim, |point| {
        let local = (point - torso.centre) / torso.radii;
        let over = libm::atan2f(local.y, -local.z);
        let band = libm::cosf(over * 11.0) - 0.2 + 1.3 * local.x * local.x;
        let behind = (over - 1.75).max(-0.3 - over);
        let on_head = creature
            .plan
            .head
            .map_or(-1.0, |radius| radius * 1.1 - point.distance(creature.head.centre));
        (band * 0.03).max(behind * 0.3).max(on_head).max(off_body(creature, point))
    });
}

fn mask(creature: &Creature, mesh: &mut Mesh) {
    let (eyes, radius) = creature.eyes;
    let halves = [0, 1].map(|index| {
        let outer = eyes[index] + Vec3::new(SIDES[index] * 0.25, -0.1, -0.2) * radius;
        let bridge = creature.face(0.0, 0.16);
        [
            Shape::limb(
                [outer, creature.face(SIDES[index] * 1.4, -0.05)],
                [radius * 1.42, radius * 0.3],
            ),
            Shape::limb([bridge, outer], [radius * 0.55, radius * 1.35]),
        ]
    });
    let nearest =
        |point| halves.iter().flatten().map(|half| half.distance(point)).fold(1.0, f32::min);
    paint(mesh, creature.plan.trim, nearest);
}

fn cheeks(creature: &Creature, mesh: &mut Mesh) {
    let Creature { plan, head, .. } = *creature;
    let (yaw, rise) = if plan.stalks { (0.58, 0.14) } else { (0.74, -0.42) };
    let reach = head.radii.min_element().min(0.24) * 0.3;
    for side in SIDES {
        let cheek = creature.face(side * yaw, rise);
        blush(mesh, plan.accent, |point| {
            0.85 * ramp(reach, reach * 0.55, ((point - cheek) * Vec3::new(1.0, 1.35, 1.0)).length())
        });
    }
}
