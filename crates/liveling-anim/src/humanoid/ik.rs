//! Bends a person's legs to their feet and arms to their aims, and keeps all of them above ground.

use super::Joint;
use super::anatomy::Anatomy;
use super::pose::{ARMS, HumanPose, LEGS};
use crate::Stance;
use crate::ease::smooth;
use crate::two_bone_ik::{Reach, Slack};
use glam::{Quat, Vec3, Vec3Swizzles};

/// The furthest that the trunk leans, in radians, to bring something within reach of a hand.
const LEAN: f32 = 0.7;
/// A leg gives nothing, so that a planted foot is exact.
const LEG: Slack = Slack { soft: 0.0, aim: 40.0 };
const ARM: Slack = Slack { soft: 0.05, aim: 9.0 };
/// The share of its length that a leg spans when it is folded tight.
const FOLDED: f32 = 0.28;
/// The hips begin to rise when a planted foot is within so many of those spans, along the ground.
const PASSING: f32 = 3.0;
/// A foot so many statures from where the gait has it is wholly a clip's to place.
const PLACED: f32 = 0.08;
/// The most of its length that a leg spans to such a foot, and the statures over which it eases into that.
const STRAIGHT: f32 = 0.995;
const STRAIGHTENING: f32 = 0.018;
/// An ankle is planted below the first of these heights, in statures, and free above the second.
const PLANTED: [f32; 2] = [0.14, 0.24];
/// A hand slows down within so many statures of the ground, as do the hips over a foot.
const CUSHION: f32 = 0.03;
/// Likewise a knee, from its middle.
const KNEELING: f32 = 0.055;
/// How thick the body is round some joints, in statures.
const GIRTHS: [(Joint, f32); 10] = [
    (Joint::Spine, 0.05),
    (Joint::Chest, 0.055),
    (Joint::Neck, 0.04),
    (Joint::Head, 0.05),
    (Joint::LeftUpperArm, 0.03),
    (Joint::RightUpperArm, 0.03),
    (Joint::LeftLowerArm, 0.02),
    (Joint::RightLowerArm, 0.02),
    (Joint::LeftLowerLeg, 0.03),
    (Joint::RightLowerLeg, 0.03),
];

/// Turns the thighs, shins and feet so that the feet are where the pose wants them.
pub(super) fn legs(
    anatomy: &Anatomy,
    reaches: &mut [Reach; 2],
    seconds: f32,
    pose: &mut HumanPose,
) {
    for (side, [thigh, shin, foot, _]) in LEGS.into_iter().enumerate() {
        let back = pose[Joint::Hips].inverse();
        let goal = back * (pose.feet[side].at - anatomy.hip(pose, side));
        let turns = [pose[thigh], pose[shin]];
        [pose[thigh], pose[shin]] =
            reaches[side].advance(&anatomy.leg(side), turns, goal, LEG, seconds);
        pose[foot] = (pose[thigh] * pose[shin]).inverse() * back * pose.feet[side].turn;
    }
}

/// Leans the trunk toward aims that are too far for the arms. Each comes with its weight.
pub(super) fn lean(anatomy: &Anatomy, aims: [Option<(Vec3, f32)>; 2], pose: &mut HumanPose) {
    let mut leant = Vec3::ZERO;
    let upright = *pose;
    // Each counts by its weight, so that a second hand's aim comes in gradually.
    let total: f32 = aims.iter().flatten().map(|aim| aim.1).sum();
    // A lean gains less than its lever says, so it is refined.
    for _ in 0..3 {
        let places = anatomy.places(pose);
        let pivot = places[Joint::Spine.index()].at;
        let mut more = Vec3::ZERO;
        for (side, (aim, weight)) in
            aims.iter().enumerate().filter_map(|(side, it)| Some((side, (*it)?)))
        {
            let [_, shoulder, _, hand] = ARMS[side];
            let shoulder = places[shoulder.index()].at;
            let short = aim.distance(shoulder) - 0.93 * anatomy.arm(side, pose[hand]).length();
            let axis = (shoulder - pivot).cross((aim - shoulder).normalize_or_zero());
            more += axis * (weight * short.max(0.0))
                / (axis.length_squared() + 0.003 * anatomy.stature * anatomy.stature);
        }
        if more == Vec3::ZERO {
            break;
        }
        leant = (leant + more / total).clamp_length_max(LEAN);
        bend_trunk(&upright, leant, pose);
    }
    let weight = aims.iter().flatten().map(|aim| aim.1).fold(0.0, f32::max);
    bend_trunk(&upright, leant * weight, pose);
}

/// Shares a turn, which is a rotation vector in the body's space, between the spine and the chest.
fn bend_trunk(upright: &HumanPose, by: Vec3, pose: &mut HumanPose) {
    let by = upright[Joint::Hips].inverse() * by;
    pose[Joint::Spine] = Quat::from_scaled_axis(by * 0.7) * upright[Joint::Spine];
    pose[Joint::Chest] = Quat::from_scaled_axis(by * 0.3) * upright[Joint::Chest];
}

/// Moves each palm that share of the way to its aim. An arm with none is let back to its pose.
pub(super) fn arms(
    anatomy: &Anatomy,
    reaches: &mut [Reach; 2],
    aims: [Option<(Vec3, f32)>; 2],
    seconds: f32,
    pose: &mut HumanPose,
) {
    let busy = [0, 1].map(|side| aims[side].is_some() || !reaches[side].is_slack());
    if busy == [false; 2] {
        return;
    }
    let places = anatomy.places(pose);
    for (side, [collar, upper, lower, hand]) in ARMS.into_iter().enumerate().filter(|it| busy[it.0])
    {
        let (arm, turns) = (anatomy.arm(side, pose[hand]), [pose[upper], pose[lower]]);
        let (shoulder, back) = (places[upper.index()].at, places[collar.index()].turn.inverse());
        let posed = turns[0] * arm.span(turns[1]);
        let goal =
            aims[side].map_or(posed, |(aim, weight)| posed.lerp(back * (aim - shoulder), weight));
        [pose[upper], pose[lower]] = reaches[side].advance(&arm, turns, goal, ARM, seconds);
    }
}

/// The height of the ground under a point, both in the body's space.
pub(super) fn ground<'a>(stance: &'a Stance) -> impl Fn(Vec3) -> f32 + 'a {
    let root = stance.root();
    move |at| (stance.terrain)(root.transform_point3(at).xz()) - stance.position.y
}

/// An aim, or the ground above it.
pub(super) fn above_ground(stance: &Stance, (at, weight): (Vec3, f32)) -> (Vec3, f32) {
    (at.with_y(at.y.max(ground(stance)(at))), weight)
}

/// Whether any of a pose could be in the ground. One that stands on the gait's legs and does not
/// stoop far cannot.
pub(super) fn is_low(pose: &HumanPose, walked: &HumanPose) -> bool {
    let trunk =
        pose[Joint::Hips] * pose[Joint::Spine] * pose[Joint::Chest] * pose[Joint::UpperChest];
    let same = |one: Vec3, other: Vec3| one.abs_diff_eq(other, 1e-4 * walked.hips.y.abs());
    let stands = [0, 1].map(|side| same(pose.feet[side].at, walked.feet[side].at));
    !same(pose.hips, walked.hips) || stands != [true; 2] || (trunk * Vec3::Y).y < 0.5
}

/// Raises whatever of the feet and the trunk a pose has put into the ground. Feet that are still
/// where the gait has them, in `walked`, are its business.
pub(super) fn raise(
    anatomy: &Anatomy,
    stance: &Stance,
    reaches: &[Reach; 2],
    walked: &HumanPose,
    seconds: f32,
    pose: &mut HumanPose,
) {
    let ground = ground(stance);
    for side in 0..2 {
        let moved = pose.feet[side].at.distance(walked.feet[side].at) / anatomy.stature;
        if moved > 1e-4 {
            // A knee that comes quite straight does so with a snap, so the foot falls a little short.
            let (up, span) = (anatomy.hip(pose, side) - pose.feet[side].at).normalize_and_length();
            let over = span - STRAIGHT * anatomy.leg(side).length();
            let short = cushioned(over, STRAIGHTENING * anatomy.stature);
            pose.feet[side].at += up * short * smooth(moved / PLACED);
            let bend = pose.toe_bend(side);
            pose.feet[side].at.y +=
                anatomy.feet[side].depth(&pose.feet[side], bend, &ground).max(0.0);
        }
    }
    // Hips go over a foot, and not through it.
    let (folded, band) = (FOLDED * anatomy.leg_length(), CUSHION * anatomy.stature);
    for side in 0..2 {
        let over = anatomy.hip(pose, side) - pose.feet[side].at;
        let near = 1.0 - smooth(over.xz().length() / (PASSING * folded));
        let height = (pose.feet[side].at.y - ground(pose.feet[side].at)) / anatomy.stature;
        let planted = smooth((height - PLANTED[1]) / (PLANTED[0] - PLANTED[1]));
        pose.hips.y += near * planted * cushioned(folded - over.y, band);
    }
    // Raising the hips raises a knee by less, so it takes a few rounds.
    for round in 0..4 {
        let mut solved = *pose;
        legs(anatomy, &mut reaches.clone(), seconds, &mut solved);
        let places = anatomy.places(&solved);
        let crown = places[Joint::Head.index()].point(Vec3::Y * 0.05 * anatomy.stature);
        let seat = LEGS.map(|leg| (places[leg[0].index()].at, anatomy.flesh.seat));
        let joints =
            GIRTHS.map(|(joint, girth)| (places[joint.index()].at, girth * anatomy.stature));
        let points = joints.into_iter().chain(seat).chain([(crown, 0.05 * anatomy.stature)]);
        // Ground that is far above the body's own is a wall or a table.
        let low = points.filter(|(at, _)| at.y < 0.25 * anatomy.stature);
        let mut depth = low.map(|(at, girth)| ground(at) + girth - at.y).fold(0.0, f32::max);
        let knees = LEGS.map(|leg| places[leg[1].index()].at).into_iter().filter(|_| round == 0);
        for at in knees.filter(|at| at.y < 0.25 * anatomy.stature) {
            depth = depth.max(cushioned(ground(at) - at.y, KNEELING * anatomy.stature));
        }
        if depth < 1e-4 * anatomy.stature {
            break;
        }
        pose.hips.y += depth;
    }
}

/// For each hand that a pose has put into the ground, the aim that takes it out.
pub(super) fn surfacing(
    anatomy: &Anatomy,
    stance: &Stance,
    pose: &HumanPose,
) -> [Option<(Vec3, f32)>; 2] {
    let (ground, places) = (ground(stance), anatomy.places(pose));
    [0, 1].map(|side| {
        let (hand, palm) = (places[ARMS[side][3].index()], anatomy.palm(side));
        let ends = [hand.at, hand.point(Vec3::NEG_Y * 0.1 * anatomy.stature)];
        let low = ends.into_iter().filter(|at| at.y < 0.25 * anatomy.stature);
        let depth = low.map(|at| ground(at) + 0.004 * anatomy.stature - at.y).reduce(f32::max)?;
        // It begins to give way early, since the elbow of a straight arm would start with a jerk.
        let band = CUSHION * anatomy.stature;
        (depth > -band).then(|| (hand.point(palm) + Vec3::Y * cushioned(depth, band), 1.0))
    })
}

/// How far to raise what lies at a `depth`. Within a `band` either side of 0, that sets in gradually.
fn cushioned(depth: f32, band: f32) -> f32 {
    if depth > band { depth } else { (depth + band).max(0.0) * (depth + band) / (4.0 * band) }
}
