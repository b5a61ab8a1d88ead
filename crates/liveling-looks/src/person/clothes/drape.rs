//! How a skirt falls on to a leg that lies level, and the slip that is seen inside it.
//!
//! Each thigh and shin has a corrective morph for lying face up, and one for face down. It brings the
//! cloth in front and behind in to the legs, and lets what is beside them sink.

use super::bell::{SHINS, Swing, THIGHS};
use super::dummy::{Dummy, DummyPoint};
use super::patch::shade;
use crate::person::PersonLayer;
use crate::person::figure::Slice;
use crate::sculpt::ramp;
use glam::{FloatExt, Vec3};
use liveling_anim::{Body, BoneId, Corrective, Finish, Mesh, Morph, Shift, Vertex};
use liveling_formula::Colour;

/// The room that is left between a skirt and a leg, besides its ease.
const ROOM: f32 = 0.008;
/// Cloth that is this far beside the legs has sunk as far as it will, which is this share of their depth.
const SINKING: (f32, f32) = (0.09, 0.85);
/// How far the slip is drawn in from the skin, so that it stays inside where the hip folds.
const DRAWN_IN: f32 = 0.014;
/// A thigh's front is taken to lean toward the knee, so that a skirt still lies on raised knees.
const THIGH_FRONT: Vec3 = Vec3::new(0.0, -0.34, 0.94);

/// Gives every layer the morphs, and the body what weighs them.
pub fn drape(
    dummy: &Dummy,
    swing: &Swing,
    layers: &mut [(PersonLayer, Vec<DummyPoint>)],
    skin: &mut PersonLayer,
    body: &mut Body,
) {
    let Some(skirt) = swing.skirt else { return };
    for (way, name) in [(1.0, "Up"), (-1.0, "Down")] {
        // All layers are moved alike, so none comes through another.
        let shift = |place: &DummyPoint| {
            let out = (place.at - Vec3::Z * dummy.frame.hips.front.midpoint(dummy.frame.hips.back))
                .with_y(0.0);
            // The bottom of a fold lies a little inside the flare.
            let at = place.at + out.normalize_or_zero() * 0.85 * skirt.flare_at(place);
            Vec3::Z * (fallen(at, legs_at(dummy, place.level), way) - at.z) * f32::from(place.hangs)
        };
        let whole: Vec<_> = layers
            .iter()
            .map(|(layer, places)| shifts(&layer.mesh, places.iter().map(shift)))
            .collect();
        for side in 0..2 {
            let [thigh, shin] = [THIGHS[side], SHINS[side]];
            let own = |joint: liveling_anim::Joint| BoneId(joint.index() as u16);
            for (joint, carrier) in [(thigh, swing.bones[side]), (shin, own(shin))] {
                let (name, bone) = (format!("skirt{name}_{}", joint.name()), own(joint));
                for ((layer, _), whole) in layers.iter_mut().zip(&whole) {
                    let share = |shift: &Shift| {
                        let skin = layer.mesh.vertices[shift.vertex as usize].skin;
                        let slots = skin.bones.into_iter().zip(skin.weights);
                        let carried = slots.filter(|it| [bone.0, carrier.0].contains(&it.0));
                        let share = carried.map(|it| f32::from(it.1) / 255.0).sum::<f32>();
                        let (position, normal) = (shift.position * share, shift.normal * share);
                        (share > 0.0).then_some(Shift { position, normal, ..*shift })
                    };
                    let shifts = whole.iter().filter_map(share).collect();
                    layer.mesh.morphs.push(Morph { name: name.clone(), shifts });
                }
                let is_lap = joint == thigh && way > 0.0;
                let (side, range) =
                    if is_lap { (THIGH_FRONT, [0.45, 0.85]) } else { (Vec3::Z * way, [0.6, 0.95]) };
                // The skin comes first in a person's mesh, so it sets the morphs' numbers.
                body.correctives.push(Corrective {
                    morph: skin.mesh.morphs.len(),
                    bone,
                    side,
                    range,
                });
                skin.mesh.morphs.push(Morph { name, shifts: Vec::new() });
            }
        }
    }
}

fn legs_at(dummy: &Dummy, level: f32) -> Slice {
    let below = dummy.legs.partition_point(|it| it.y > level).clamp(1, dummy.legs.len() - 1);
    let [upper, lower] = [dummy.legs[below - 1], dummy.legs[below]];
    let mix = |of: fn(Slice) -> f32| {
        of(upper).lerp(of(lower), f32::inverse_lerp(upper.y, lower.y, level).clamp(0.0, 1.0))
    };
    Slice { y: level, side: mix(|it| it.side), front: mix(|it| it.front), back: mix(|it| it.back) }
}

/// The z of a point of cloth once it has fallen, when +z times `way` is up.
fn fallen(at: Vec3, legs: Slice, way: f32) -> f32 {
    let (front, back) = (legs.front + ROOM, legs.back - ROOM);
    // A little of its depth is kept, so that what lay flat stays in order.
    let pressed = at.z.clamp(back, front).lerp(at.z, 0.1);
    let beside = ramp(legs.side, legs.side + SINKING.0, at.x.abs());
    pressed.lerp(if way > 0.0 { back } else { front }, SINKING.1 * beside)
}

/// What moves each vertex of a mesh so, and turns its normal to match.
fn shifts(mesh: &Mesh, moves: impl Iterator<Item = Vec3>) -> Vec<Shift> {
    let moves: Vec<_> = moves.collect();
    let mut normals = vec![[Vec3::ZERO; 2]; moves.len()];
    for corners in mesh.triangles.iter().map(|it| it.map(|corner| corner as usize)) {
        for (after, share) in [(0, 0.0), (1, 1.0)] {
            let [a, b, c] = corners.map(|it| mesh.vertices[it].position + moves[it] * share);
            corners.iter().for_each(|&it| normals[it][after] += (b - a).cross(c - a));
        }
    }
    let shift = |(vertex, (position, [before, after])): (u32, (Vec3, [Vec3; 2]))| {
        let normal = after.normalize_or_zero() - before.normalize_or_zero();
        Shift { vertex, position, normal }
    };
    (0..)
        .zip(moves.into_iter().zip(normals))
        .map(shift)
        .filter(|it| it.position != Vec3::ZERO)
        .collect()
}

/// Those of a layer's triangles that a skirt has just hidden round the hips and legs, as its lining.
pub fn slip(dummy: &Dummy, inner: &PersonLayer, were_hidden: &[bool], colour: Colour) -> Mesh {
    let (top, vertices) = (dummy.girdle + 0.04, &inner.mesh.vertices);
    let is_low =
        |corners: &[u32; 3]| corners.iter().any(|&it| vertices[it as usize].position.y < top);
    let hidden = inner.hidden.iter().zip(were_hidden).map(|(&is, &was)| is && !was);
    let triangles = inner.mesh.triangles.iter().zip(hidden).filter(|it| it.1 && is_low(it.0));
    let mut mesh = Mesh { morphs: Vec::new(), ..inner.mesh.keeping(triangles.map(|it| *it.0)) };
    let bottom = mesh.vertices.iter().map(|it| it.position.y).fold(top, f32::min);
    for Vertex { position, normal, colour: own, finish, .. } in &mut mesh.vertices {
        let within =
            ramp(top, top - 0.06, position.y) * ramp(bottom + 0.04, bottom + 0.12, position.y);
        *position -= *normal * DRAWN_IN * within;
        (*own, *finish) = (shade(colour, 0.25), Finish::Cloth);
    }
    mesh
}
