//! Two-bone inverse kinematics: for a soft limb that stretches, and for a hinged one that does not.

use glam::{Affine3A, Mat3, Quat, Vec3};

/// A limb that would fold to less than this share of its span at rest shrinks instead.
const TIGHTEST: f32 = 0.88;

/// The cosine of the angle between two sides of a triangle.
fn cosine([one, other]: [f32; 2], opposite: f32) -> f32 {
    ((one * one + other * other - opposite * opposite) / (2.0 * one * other).max(1e-12))
        .clamp(-1.0, 1.0)
}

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
    let down = upper * cosine([upper, span], lower);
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

/// The furthest that a hinge folds, in radians.
const FOLDED: f32 = 2.7;
/// The fastest that a limb is rolled about its own line to suit its goal, in radians a second.
const SWIVEL: f32 = 6.0;

/// Two bones that hang along −y, with a hinge about x between them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limb {
    /// The length of the first.
    pub upper: f32,
    /// From the hinge to the point that reaches, in the second's space.
    pub end: Vec3,
    /// The sign of the turn that folds it.
    pub fold: f32,
}

/// How much a limb may fall short of its goal, to move smoothly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slack {
    /// The share of its length over which it eases into being straight, and does not snap there.
    pub soft: f32,
    /// The fastest that it swings after its goal, in radians a second.
    pub aim: f32,
}

impl Limb {
    pub fn length(&self) -> f32 {
        self.upper + self.end.length()
    }

    /// From its root to its end, in the first bone's space, with the second at this turn.
    pub fn span(&self, lower: Quat) -> Vec3 {
        Vec3::NEG_Y * self.upper + lower * self.end
    }

    /// The second bone's turn, folded or opened so that the limb spans as near `distance` as it can.
    fn hinged(&self, lower: Quat, distance: f32, soft: f32) -> Quat {
        let end = lower * self.end;
        let (radius, folded) =
            (libm::hypotf(end.y, end.z), libm::atan2f(-end.z * self.fold, -end.y));
        // All else happens in the hinge's plane.
        let planar = |length: f32| (length * length - end.x * end.x).max(0.0).sqrt();
        let (longest, mut distance) = (self.upper + radius, planar(distance));
        let easy = (longest * (1.0 - soft)).max(planar(self.span(lower).length()));
        if distance > easy && easy < longest {
            distance =
                longest - (longest - easy) * libm::expf((easy - distance) / (longest - easy));
        }
        let wanted = libm::acosf(-cosine([self.upper, radius], distance)).min(FOLDED.max(folded));
        // One that is posed a little past straight stays so.
        Quat::from_rotation_x(self.fold * (wanted - folded.abs())) * lower
    }
}

/// The turn by which a limb was last taken from its pose to its goal.
///
/// A limb swings the shortest way from where it is posed, which keeps its hinge pointing as the
/// pose has it. That way is not defined straight behind, nor any way at the root itself, so the
/// turn is remembered and may only change so fast. Nothing can make it flip.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach(Quat);

impl Reach {
    /// Whether it leaves a limb as it is posed.
    pub fn is_slack(&self) -> bool {
        self.0.xyz().length_squared() < 1e-8
    }

    /// The two bones' turns that bring the end to `goal`, from their turns as `posed`. The goal and
    /// the first turn are in the space of the limb's parent, from its root.
    pub fn advance(
        &mut self,
        limb: &Limb,
        posed: [Quat; 2],
        goal: Vec3,
        slack: Slack,
        seconds: f32,
    ) -> [Quat; 2] {
        let lower = limb.hinged(posed[1], goal.length(), slack.soft);
        let from = (posed[0] * limb.span(lower)).normalize_or(Vec3::NEG_Y);
        let to = goal.normalize_or(self.0 * from);
        let wanted = arc(from, to);
        let change = wanted * self.0.inverse();
        // The sine of half an angle stands in for half the angle.
        self.0 = if 2.0 * change.xyz().length() <= SWIVEL.min(slack.aim) * seconds {
            wanted
        } else {
            let aimed =
                Quat::IDENTITY.rotate_towards(arc(self.0 * from, to), slack.aim * seconds) * self.0;
            let on_line = arc(wanted * from, aimed * from) * wanted;
            aimed.rotate_towards(on_line, SWIVEL * seconds).normalize()
        };
        [self.0 * posed[0], lower]
    }
}

/// The shortest turn from one unit vector to another. Unlike glam's, it is exact for small angles.
fn arc(from: Vec3, to: Vec3) -> Quat {
    let turn = from.cross(to).extend(1.0 + from.dot(to));
    Quat::from_vec4(
        turn.try_normalize()
            .filter(|_| turn.w > 1e-6)
            .unwrap_or_else(|| from.any_orthonormal_vector().extend(0.0)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use liveling_formula::Dice;

    const ARM: Limb = Limb { upper: 0.3, end: Vec3::new(0.01, -0.33, 0.0), fold: -1.0 };
    const SLACK: Slack = Slack { soft: 0.05, aim: 9.0 };

    fn posed() -> [Quat; 2] {
        [Quat::from_rotation_z(0.2), Quat::from_rotation_x(-0.6)]
    }

    #[test]
    fn a_goal_in_reach_is_met_and_one_beyond_is_pointed_at() {
        for seed in 0..200 {
            let goal =
                Vec3::from([0, 1, 2].map(|axis| Dice::new(seed).with(axis).unit() as f32 - 0.5))
                    * 1.2;
            let [upper, lower] = Reach::default().advance(&ARM, posed(), goal, SLACK, 10.0);
            let end = upper * ARM.span(lower);
            assert!(end.normalize().dot(goal.normalize()) > 0.9999, "{goal}");
            assert!(!(0.15..0.59).contains(&goal.length()) || end.distance(goal) < 1e-4, "{goal}");
            assert!(end.length() <= ARM.length() && lower.x < 0.0);
        }
    }

    #[test]
    fn the_joint_never_flips_when_a_goal_leaves_reach_or_crosses_the_line_of_the_limb() {
        let line = (posed()[0] * ARM.span(posed()[1])).normalize();
        let across = line.any_orthonormal_vector();
        // Out of reach; through the root; through the points straight ahead and straight behind.
        let ways = [(line * 0.8, line), (Vec3::ZERO, line), (Vec3::ZERO, across)];
        let ways =
            ways.into_iter().chain([0.6, 0.45, -0.45, -0.6].map(|along| (line * along, across)));
        for (through, way) in ways {
            for miss in [0.0, 1e-4, 0.01] {
                let (mut reach, mut before) = (Reach::default(), None);
                for frame in -60..=60 {
                    let goal = through + way * frame as f32 * 0.01 + line.cross(across) * miss;
                    let seconds = if before.is_some() { 1.0 / 30.0 } else { 10.0 };
                    let [upper, lower] = reach.advance(&ARM, posed(), goal, SLACK, seconds);
                    let elbow = upper * Vec3::NEG_Y * ARM.upper;
                    let moved =
                        before.replace(elbow).map_or(0.0, |before: Vec3| before.distance(elbow));
                    assert!(moved < 0.12, "{moved} at {goal}");
                    let aimed = (upper * ARM.span(lower)).normalize().dot(goal.normalize());
                    assert!(
                        aimed > 0.999 || (through == Vec3::ZERO && frame < 20),
                        "{aimed} at {goal}"
                    );
                }
            }
        }
    }
}
