//! Foot IK for an artist's clips, which were made on level ground: lays each foot on the slope or the
//! stair under it, and holds it there while it is down.

use super::anatomy::Anatomy;
use super::pose::{HumanPose, Place};
use super::step::HIGHEST;
use crate::Stance;
use crate::ease::{closing, smooth};
use glam::{FloatExt, Quat, Vec2, Vec3, Vec3Swizzles};

/// A sole that is within so many statures of the clip's ground is down.
const DOWN: f32 = 0.02;
/// One that keeps less than this share of the body's speed is meant to be still.
const SLIPPING: f32 = 0.7;
/// The most statures by which a foot is held from where its clip has it.
const FURTHEST: f32 = 0.12;
/// Seconds of the body's way by which a foot in the air looks ahead for a stair.
const LOOK_AHEAD: f32 = 0.15;
/// In e-folds a second: how fast a foot goes to its ground when down and in the air, and the hips.
const RATES: [f32; 3] = [60.0, 22.0, 10.0];

/// What is added to one foot. All of it is in the world's space.
#[derive(Clone, Copy, Debug)]
struct PlantedFoot {
    shift: Vec2,
    /// Of its ground.
    height: f32,
    tilt: Quat,
    /// Its heel, ball and toe, as the clip last had them.
    sole: [Vec3; 3],
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Planting {
    feet: [Option<PlantedFoot>; 2],
    /// The height of the ground that the hips ride over.
    level: Option<f32>,
}

impl Planting {
    /// Only one who `strides` has feet that must be held.
    pub fn advance(
        &mut self,
        anatomy: &Anatomy,
        stance: &Stance,
        strides: bool,
        seconds: f32,
        pose: &mut HumanPose,
    ) {
        let share = pose.keyed[2];
        if share == 0.0 {
            return *self = Self::default();
        }
        let (root, facing) = (stance.root(), Quat::from_rotation_y(stance.heading));
        let (floor, stature) = (stance.position.y - stance.altitude, anatomy.stature);
        let (velocity, mut lowest) = (stance.velocity.xz(), f32::INFINITY);
        for (side, shape) in anatomy.feet.iter().enumerate() {
            let (stretch, toes) = (pose.stretch[side], pose.toe_bend(side));
            let ankle = Place { at: pose.feet[side].at + stretch, ..pose.feet[side] };
            let points = shape.points(&ankle, toes);
            let touch = (0..3).min_by(|&a, &b| points[a].y.total_cmp(&points[b].y)).unwrap_or(0);
            let (sole, at) =
                (points.map(|it| root.transform_point3(it)), root.transform_point3(ankle.at));
            let new = PlantedFoot { shift: Vec2::ZERO, height: floor, tilt: Quat::IDENTITY, sole };
            let foot = self.feet[side].get_or_insert(new);
            let slip = (sole[touch] - std::mem::replace(&mut foot.sole, sole)[touch]).xz();
            let is_still = slip.length() < SLIPPING * velocity.length() * seconds;
            let is_down = points[touch].y < DOWN * stature && (is_still || !strides);
            let rate = closing(RATES[usize::from(!is_down)], seconds);

            let under = at.xz() + if is_down && strides { foot.shift - slip } else { Vec2::ZERO };
            let print = shape.print(under, stance.heading, stance.terrain);
            let lifted = smooth(points[touch].y / (2.0 * DOWN * stature)) * f32::from(!is_down);
            foot.shift = foot
                .shift
                .lerp(print.ground() - at.xz(), if is_down && strides { 1.0 } else { rate });
            foot.shift = foot.shift.clamp_length_max(FURTHEST * stature);
            let ahead = (stance.terrain)(sole[2].xz() + velocity * LOOK_AHEAD) - print.place.at.y;
            let rise = if ahead < HIGHEST * stature { lifted * ahead.max(0.0) } else { 0.0 };
            let reach = HIGHEST * stature;
            let height = (print.place.at.y + rise).clamp(floor - reach, floor + reach);
            foot.height = foot.height.lerp(height, rate);
            foot.tilt = foot.tilt.slerp(print.place.turn * facing.inverse(), rate);
            lowest = lowest.min(foot.height);

            let (tilt, base) = (facing.inverse() * foot.tilt * facing, ankle.at.with_y(0.0));
            let shift = facing.inverse() * foot.shift.extend(foot.height - floor).xzy();
            let mut laid =
                Place { at: base + shift + tilt * (ankle.at - base), turn: tilt * ankle.turn };
            let ground = |at: Vec3| (stance.terrain)(root.transform_point3(at).xz()) - floor;
            let sunk = shape.depth(&laid, toes, ground) - (-points[touch].y).max(0.0);
            laid.at.y += if sunk < reach { sunk.max(0.0) } else { 0.0 };
            pose.feet[side] = ankle.toward(&laid, share);
            pose.feet[side].at -= stretch;
        }
        let level = self.level.map_or(lowest, |it| it.lerp(lowest, closing(RATES[2], seconds)));
        pose.hips.y += share * (*self.level.insert(level.min(lowest)) - floor);
    }
}
