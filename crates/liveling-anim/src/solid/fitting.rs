//! Fits solids to a body: slices to a person, one to each bone of a creature, and boxes to a thing.

use super::{Part, Solid, pieces};
use crate::humanoid::{ARMS, JOINTS, LEGS};
use crate::{Body, BoneId, Humanoid, Joint, Mesh, Vertex};
use glam::{Quat, Vec3};

/// The slices of a trunk, and the statures by which the lowest reaches under the hip joints.
const TRUNK: (usize, f32) = (5, 0.03);
/// The radius of its corners, as a share of half its depth.
const TRUNK_ROUNDNESS: f32 = 0.82;
/// A part of a creature that is thinner than this share of its height is left out.
const SLIGHT: f32 = 0.03;

impl Solid {
    /// Those of a body with this mesh, in the body's space at rest.
    pub fn fitted(body: &Body, mesh: &Mesh) -> Vec<Self> {
        let bends = || mesh.vertices.iter().any(|vertex| vertex.skin.weights[0] < u8::MAX);
        match &body.humanoid {
            Some(humanoid) => person(body, humanoid, mesh),
            None if !body.rig.bones.is_empty() && bends() => creature(body, mesh),
            None => pieces::fitted(mesh, !body.rig.bones.is_empty()),
        }
    }

    /// The box along the axes of `turn` that holds some points, with square corners.
    pub(super) fn around(points: impl Iterator<Item = Vec3>, turn: Quat) -> Option<Self> {
        let local = points.map(|point| [turn.conjugate() * point; 2]);
        let [least, most] =
            local.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])?;
        Some(Self::new(turn * least.midpoint(most), turn, (most - least) / 2.0, 0.0))
    }

    /// The same with round corners, on a bone. Along y it is made as long as it must be for that.
    fn rounded(self, radius: f32, bone: Option<BoneId>, part: Part) -> Self {
        let half = (self.half - radius).max(Vec3::ZERO);
        Self { bone, part, ..Self::new(self.centre, self.turn, half, radius) }
    }
}

fn main_bone(vertex: &Vertex) -> usize {
    let slot = (0..4).max_by_key(|&slot| vertex.skin.weights[slot]).unwrap_or(0);
    vertex.skin.bones[slot].into()
}

fn creature(body: &Body, mesh: &Mesh) -> Vec<Solid> {
    let mut points = vec![Vec::new(); body.rig.bones.len()];
    for vertex in &mesh.vertices {
        points.get_mut(main_bone(vertex)).into_iter().for_each(|it| it.push(vertex.position));
    }
    let solid = |(index, (points, bone)): (usize, (Vec<Vec3>, &crate::Bone))| {
        let solid = Solid::around(points.into_iter(), Quat::IDENTITY)?;
        let part = if bone.name.to_lowercase().contains("head") { Part::Head } else { Part::Firm };
        Some(solid.rounded(solid.half.min_element(), Some(BoneId(index as u16)), part))
    };
    let solids = points.into_iter().zip(&body.rig.bones).enumerate().filter_map(solid);
    solids.filter(|solid| solid.radius > SLIGHT * body.height).collect()
}

/// Cuts the points between two ends into so many slices, each with a section like a running track.
fn slices(
    points: &[Vec3],
    [from, to]: [Vec3; 2],
    count: usize,
    roundness: f32,
) -> impl Iterator<Item = Solid> {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    let place =
        move |point: Vec3| (point - from).dot(to - from) / from.distance_squared(to) * count as f32;
    (0..count).filter_map(move |slice| {
        let within = points.iter().copied().filter(|&it| place(it).floor() == slice as f32);
        let solid = Solid::around(within, turn)?;
        let radius = roundness * solid.half.x.min(solid.half.z);
        // Its ends bulge into the slices beside it, which leaves no waist between them.
        let half = solid.half.with_y(radius + (solid.half.y - 0.5 * radius).max(0.0));
        Some(Solid { half, ..solid }.rounded(radius, None, Part::Firm))
    })
}

fn person(body: &Body, humanoid: &Humanoid, mesh: &Mesh) -> Vec<Solid> {
    let (bind, owners) = (body.rig.bind_pose(), humanoid.owners(&body.rig));
    let at =
        |joint: Joint| humanoid.bone(joint).map(|bone| Vec3::from(bind[bone.index()].translation));
    let mut points: [Vec<Vec3>; JOINTS] = Default::default();
    for vertex in &mesh.vertices {
        let joint = match owners.get(main_bone(vertex)).copied().unwrap_or(Joint::Hips) {
            Joint::LeftToes => Joint::LeftFoot,
            Joint::RightToes => Joint::RightFoot,
            joint if joint < Joint::Neck || ARMS.iter().any(|arm| arm[0] == joint) => Joint::Hips,
            joint => joint,
        };
        points[joint.index()].push(vertex.position);
    }

    let [hip, shoulder] = [LEGS[0][0], ARMS[0][1]].map(|it| at(it).unwrap_or_default().y * Vec3::Y);
    let ends =
        [hip - Vec3::Y * TRUNK.1 * humanoid.stature, shoulder - Vec3::Y * 0.01 * humanoid.stature];
    let carried = |solid: Solid| {
        let is_below = |joint: &Joint| at(*joint).is_some_and(|it| it.y < solid.centre.y);
        let joint = Joint::all().take(Joint::Neck.index()).filter(is_below).last();
        Solid { bone: humanoid.bone(joint.unwrap_or(Joint::Hips)), ..solid }
    };
    let mut solids: Vec<_> =
        slices(&points[0], ends, TRUNK.0, TRUNK_ROUNDNESS).map(carried).collect();

    let arms =
        ARMS.iter().flat_map(|&[_, upper, lower, hand]| [(upper, lower, 2), (lower, hand, 2)]);
    let legs = LEGS.iter().flat_map(|&[thigh, shin, foot, _]| [(thigh, shin, 3), (shin, foot, 2)]);
    for (joint, next, count) in arms.chain(legs) {
        let (ends, bone) =
            ([joint, next].map(|it| at(it).unwrap_or_default()), humanoid.bone(joint));
        let part = if joint < Joint::LeftUpperLeg { Part::Arm } else { Part::Firm };
        solids.extend(slices(&points[joint.index()], ends, count, 1.0).map(|it| Solid {
            bone,
            part,
            ..it
        }));
    }
    let hands =
        ARMS.map(|arm| (arm[3], at(arm[3]).zip(at(arm[2])).map(|it| it.0 - it.1), Part::Hand));
    let feet = LEGS.map(|leg| (leg[2], None, Part::Firm));
    let head = [(Joint::Neck, None, Part::Firm), (Joint::Head, None, Part::Head)];
    for (joint, along, part) in hands.into_iter().chain(feet).chain(head) {
        let turn = Quat::from_rotation_arc(
            Vec3::Y,
            along.and_then(Vec3::try_normalize).unwrap_or(Vec3::Y),
        );
        let solid = Solid::around(points[joint.index()].iter().copied(), turn);
        solids
            .extend(solid.map(|it| it.rounded(it.half.min_element(), humanoid.bone(joint), part)));
    }
    solids
}
