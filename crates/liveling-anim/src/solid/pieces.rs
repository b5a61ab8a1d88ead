//! Boxes round the pieces of a thing. A piece that its box fits badly is halved, as in an OBB tree
//! (Gottschalk, Lin and Manocha 1996).

use super::{Part, Solid};
use crate::{BoneId, Finish, Mesh};
use glam::{Mat3, Quat, Vec3};
use std::collections::BTreeMap;

/// Of one thing only so many are kept, the largest.
const MOST_SOLIDS: usize = 96;
/// Of a mesh with more triangles than this, only so many are looked at.
const MOST_TRIANGLES: usize = 40_000;
/// How often a piece may be halved, which it is if that leaves less than this share of the volume.
const HALVINGS: (u32, f32) = (5, 0.75);
/// What is narrower than so many metres, as a rope is, is in nobody's way.
const SLIGHT: f32 = 0.025;
/// A piece with less than this share of its box's area is mostly air.
const FILLED: f32 = 0.45;
/// What the wind moves by more than this is leaves.
const LEAFY: f32 = 0.2;

type Triangle = [Vec3; 3];

fn area(&[a, b, c]: &Triangle) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

fn volume(solid: &Solid) -> f32 {
    (solid.half + SLIGHT / 4.0).element_product()
}

fn box_area(solid: &Solid) -> f32 {
    8.0 * solid.half.dot(Vec3::new(solid.half.y, solid.half.z, solid.half.x))
}

pub(super) fn fitted(mesh: &Mesh, has_bones: bool) -> Vec<Solid> {
    let mut solids = Vec::new();
    for corners in connected(mesh).into_values() {
        let vertices = || corners.iter().flatten().map(|&corner| &mesh.vertices[corner as usize]);
        let is_water = vertices().all(|it| it.finish == Finish::Water);
        let is_leafy =
            vertices().map(|it| it.sway).sum::<f32>() > LEAFY * 3.0 * corners.len() as f32;
        let bone = vertices().next().filter(|_| has_bones).map(|it| BoneId(it.skin.bones[0]));
        let positions = |corners: &[u32; 3]| corners.map(|it| mesh.vertices[it as usize].position);
        let (mut triangles, first): (Vec<_>, _) =
            (corners.iter().map(positions).collect(), solids.len());
        split(&mut triangles, HALVINGS.0, &mut solids);
        for solid in &mut solids[first..] {
            (solid.bone, solid.part) =
                (bone, if is_leafy || is_water { Part::Loose } else { solid.part });
        }
    }
    solids.retain(|it| {
        2.0 * (it.half.element_sum() - it.half.max_element() - it.half.min_element()) > SLIGHT
    });
    solids.sort_by(|one, other| box_area(other).total_cmp(&box_area(one)));
    solids.truncate(MOST_SOLIDS);
    solids
}

/// The triangles, in sets that share corners.
fn connected(mesh: &Mesh) -> BTreeMap<u32, Vec<[u32; 3]>> {
    let every = mesh.triangles.len().div_ceil(MOST_TRIANGLES).max(1);
    let (mut first_at, mut leaders) = (BTreeMap::new(), Vec::with_capacity(mesh.vertices.len()));
    for (vertex, index) in mesh.vertices.iter().zip(0..) {
        leaders.push(
            *first_at
                .entry((vertex.position * 4096.0).to_array().map(|it| it as i32))
                .or_insert(index),
        );
    }
    let find = |leaders: &mut [u32], mut member: u32| {
        while leaders[member as usize] != member {
            leaders[member as usize] = leaders[leaders[member as usize] as usize];
            member = leaders[member as usize];
        }
        member
    };
    for corners in &mesh.triangles {
        let found = corners.map(|corner| find(&mut leaders, corner));
        found.iter().for_each(|&it| leaders[it as usize] = found[0]);
    }
    let mut sets = BTreeMap::<_, Vec<_>>::new();
    for &corners in mesh.triangles.iter().step_by(every) {
        sets.entry(find(&mut leaders, corners[0])).or_default().push(corners);
    }
    sets
}

/// The least of the boxes along the body's axes, and along each side of the largest triangle.
fn tightest(triangles: &[Triangle]) -> Option<Solid> {
    let &[a, b, c] = triangles.iter().max_by(|one, other| area(one).total_cmp(&area(other)))?;
    let along = |side: Vec3| {
        let (side, normal) = (side.try_normalize()?, (b - a).cross(c - a).try_normalize()?);
        Some(Quat::from_mat3(&Mat3::from_cols(side, normal, side.cross(normal))).normalize())
    };
    let turns =
        [Quat::IDENTITY].into_iter().chain([b - a, c - b, a - c].into_iter().filter_map(along));
    let boxes = turns.filter_map(|turn| Solid::around(triangles.iter().flatten().copied(), turn));
    boxes.min_by(|one, other| volume(one).total_cmp(&volume(other)))
}

fn split(triangles: &mut [Triangle], halvings: u32, solids: &mut Vec<Solid>) {
    let Some(whole) = tightest(triangles) else { return };
    let is_filled = triangles.iter().map(area).sum::<f32>() > FILLED * box_area(&whole);
    if halvings > 0 && whole.half.max_element() > 4.0 * SLIGHT {
        let axis = whole.turn * Vec3::AXES[whole.half.max_position()];
        let place = |it: &Triangle| (it.iter().sum::<Vec3>() / 3.0 - whole.centre).dot(axis);
        triangles.sort_by(|one, other| place(one).total_cmp(&place(other)));
        let (near, far) = triangles.split_at_mut(triangles.partition_point(|it| place(it) < 0.0));
        let halves = tightest(near).zip(tightest(far)).map(|it| volume(&it.0) + volume(&it.1));
        if halves.is_some_and(|halves| halves < HALVINGS.1 * volume(&whole) || !is_filled) {
            return [near, far].into_iter().for_each(|half| split(half, halvings - 1, solids));
        }
    }
    solids.push(Solid { part: if is_filled { Part::Firm } else { Part::Loose }, ..whole });
}
