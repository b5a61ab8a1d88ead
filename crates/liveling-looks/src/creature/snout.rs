//! The nose and the mouth.

use super::eyes::INK;
use super::{Creature, SIDES};
use crate::sculpt::{Coat, Shape, ball, curve, place, tube};
use glam::{Affine3A, Vec2, Vec3};
use liveling_core::body::{Finish, Mesh};

pub fn add(creature: &mut Creature) {
    let Creature { plan, head, .. } = *creature;
    let scale = head.radii.min_element().min(0.24);
    let spot = creature.face(0.0, if plan.stalks { 0.2 } else { -0.22 });
    match plan.snout {
        "beak" => beak(creature, spot, scale),
        "button" => nose(creature, spot + Vec3::Y * scale * 0.08, scale),
        "muzzle" => {
            let centre = spot - Vec3::new(0.0, 0.12, 0.2) * scale;
            let muzzle = Shape::ellipsoid(centre, Vec3::new(0.48, 0.32, 0.36) * scale);
            creature.clay.add(muzzle, 0.04, head.bone).tint(plan.belly);
            nose(creature, centre + Vec3::Y * scale * 0.15, scale);
        }
        _ => {
            let half = scale * if plan.stalks { 0.36 } else { 0.15 };
            let smile = [Vec2::new(-half, 0.0), Vec2::new(0.0, -half * 1.1), Vec2::new(half, 0.0)];
            stitch(creature, spot, smile);
        }
    }
}

/// The point of the face that is seen over `point` from straight ahead.
fn project(creature: &Creature, point: Vec3) -> Vec3 {
    creature.clay.surface(point.with_z(creature.head.centre.z), Vec3::Z)
}

/// Adds a part that moves with the skin under it.
fn sew(creature: &mut Creature, mut part: Mesh) {
    part.vertices.iter_mut().for_each(|vertex| vertex.skin = creature.clay.skin(vertex.position));
    creature.armature.body.mesh.append(&part);
}

/// A dark thread along a curve on the face.
fn stitch(creature: &mut Creature, origin: Vec3, path: [Vec2; 3]) {
    const POINTS: usize = 9;
    let path = path.map(|offset| origin + offset.extend(0.0));
    let points: [Vec3; POINTS + 1] = std::array::from_fn(|index| {
        project(creature, curve(path, index.min(POINTS - 1) as f32 / (POINTS - 1) as f32))
    });
    let thread = tube(POINTS as u32, 6, Coat(INK, Finish::Flat), |share| {
        let along = share * (POINTS - 1) as f32;
        (points[along as usize].lerp(points[along as usize + 1], along.fract()), 0.0065)
    });
    sew(creature, thread);
}

/// A button with a two-lobed smile under it.
fn nose(creature: &mut Creature, over: Vec3, scale: f32) {
    let spot = project(creature, over);
    let coat = Coat(creature.plan.trim.mix(INK, 0.6), Finish::Glossy);
    let button = ball(Vec3::new(0.15, 0.1, 0.1) * scale, 12, coat);
    sew(creature, place(button, Affine3A::from_translation(spot), None));
    for side in SIDES {
        let lobe = [(0.0, -0.08), (0.05, -0.34), (0.22, -0.2)];
        stitch(creature, spot, lobe.map(|(out, up)| Vec2::new(side * out, up) * scale));
    }
}

fn beak(creature: &mut Creature, spot: Vec3, scale: f32) {
    for (up, length) in [(0.06, 0.42), (-0.1, 0.3)] {
        let half =
            ball(Vec3::new(0.27, 0.12, length) * scale, 14, Coat::matte(creature.plan.accent));
        sew(creature, place(half, Affine3A::from_translation(spot + Vec3::Y * up * scale), None));
    }
}
