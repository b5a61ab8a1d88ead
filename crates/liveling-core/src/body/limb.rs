//! Two-bone inverse kinematics for a limb that stretches when it cannot reach.

use glam::{Affine3A, Mat3, Quat, Vec3};

/// A limb that would fold to less than this share of its span at rest shrinks instead.
const TIGHTEST: f32 = 0.88;

/// Takes the three joints at rest, and gives the transforms that carry the two segments from there
/// to run from `root` to `end`.
pub(super) fn reach(rest: [Vec3; 3], root: Vec3, end: Vec3) -> [Affine3A; 2] {
    let rest_span = rest[0].distance(rest[2]);
    let rest_along = (rest[2] - rest[0]) / rest_span;
    let along = (end - root).normalize_or(rest_along);
    let span = root.distance(end).max(1e-4);
    let (upper, lower) = (rest[0].distance(rest[1]), rest[1].distance(rest[2]));
    let give = (span / (upper + lower)).max(1.0) * (span / (rest_span * TIGHTEST)).min(1.0);
    let (upper, lower) = (upper * give, lower * give);

    let bend = (rest[1] - rest[0]).reject_from_normalized(rest_along).normalize_or(Vec3::Z);
    let swing = Quat::from_rotation_arc(rest_along, along);
    let down = (upper * upper - lower * lower + span * span) / (2.0 * span);
    let out = (upper * upper - down * down).max(0.0).sqrt();
    let middle = root + along * down + swing * bend * out;
    [carry([rest[0], rest[1]], [root, middle]), carry([rest[1], rest[2]], [middle, end])]
}

/// Lays one segment on another, changing its length and not its girth.
fn carry(from: [Vec3; 2], to: [Vec3; 2]) -> Affine3A {
    let (axis, length) = (from[1] - from[0]).normalize_and_length();
    let longer = axis * (to[0].distance(to[1]) / length - 1.0);
    let stretch =
        Mat3::IDENTITY + Mat3::from_cols(longer * axis.x, longer * axis.y, longer * axis.z);
    let turn = Quat::from_rotation_arc(axis, (to[1] - to[0]).normalize_or(axis));
    let linear = Mat3::from_quat(turn) * stretch;
    Affine3A::from_mat3_translation(linear, to[0] - linear * from[0])
}
