//! The nose and the mouth.

use super::eyes::INK;
use super::plan::FROWN;
use super::{Creature, SIDES};
use crate::sculpt::{Coat, Shape, ball, curve, place, tube};
use glam::{Affine3A, Vec2, Vec3};
use liveling_anim::{Effect, Finish, Mesh, Signal};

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
            let smile = [(-1.0, 0.0), (0.0, -1.1), (1.0, 0.0)];
            let frown = [(-0.8, -0.4), (0.0, 0.5), (0.8, -0.4)];
            mouth(creature, spot, half, [&[smile], &[frown]]);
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

/// A quadratic curve on the face, as points leftward and upward.
type Thread = [(f32, f32); 3];

/// A smile and a frown. One shrinks away to nothing as the other grows.
fn mouth(creature: &mut Creature, origin: Vec3, scale: f32, shapes: [&[Thread]; 2]) {
    const QUICKNESS: f32 = 7.0;
    let swellings = [("smile", 0.35, -1.0), ("frown", -0.65, 1.0)];
    for (threads, (name, at_rest, by_frown)) in shapes.into_iter().zip(swellings) {
        let bone = creature.armature.joint(name, creature.head.bone, project(creature, origin));
        let terms = [(Signal::Constant, QUICKNESS * at_rest), (FROWN, QUICKNESS * by_frown)];
        creature.armature.control(bone, Effect::Swell, [-4.5, 0.0], &terms);
        for thread in threads {
            let mesh = stitch(creature, origin, thread.map(|point| Vec2::from(point) * scale));
            creature.armature.body.mesh.append(&place(mesh, Affine3A::IDENTITY, Some(bone)));
        }
    }
}

/// A dark thread along a curve on the face.
fn stitch(creature: &Creature, origin: Vec3, path: [Vec2; 3]) -> Mesh {
    const POINTS: usize = 9;
    let path = path.map(|offset| origin + offset.extend(0.0));
    let points: [Vec3; POINTS + 1] = std::array::from_fn(|index| {
        project(creature, curve(path, index.min(POINTS - 1) as f32 / (POINTS - 1) as f32))
    });
    tube(POINTS as u32, 6, Coat(INK, Finish::Flat), |share| {
        let along = share * (POINTS - 1) as f32;
        (points[along as usize].lerp(points[along as usize + 1], along.fract()), 0.0065)
    })
}

/// A button with a two-lobed mouth under it.
fn nose(creature: &mut Creature, over: Vec3, scale: f32) {
    let spot = project(creature, over);
    let coat = Coat(creature.plan.trim.mix(INK, 0.6), Finish::Glossy);
    let button = ball(Vec3::new(0.15, 0.1, 0.1) * scale, 12, coat);
    sew(creature, place(button, Affine3A::from_translation(spot), None));
    let smile = SIDES.map(|side| [(0.0, -0.08), (side * 0.05, -0.34), (side * 0.22, -0.2)]);
    let frown = SIDES.map(|side| [(0.0, -0.08), (0.0, -0.2), (side * 0.16, -0.3)]);
    mouth(creature, spot, scale, [&smile, &frown]);
}

fn beak(creature: &mut Creature, spot: Vec3, scale: f32) {
    for (up, length) in [(0.06, 0.42), (-0.1, 0.3)] {
        let half =
            ball(Vec3::new(0.27, 0.12, length) * scale, 14, Coat::matte(creature.plan.accent));
        sew(creature, place(half, Affine3A::from_translation(spot + Vec3::Y * up * scale), None));
    }
}
