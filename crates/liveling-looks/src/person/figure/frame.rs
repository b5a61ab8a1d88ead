//! Where the joints and the landmarks lie, and how thick the body is at each, for one build.
//!
//! Proportions that the survey does not give are in metres for a stature of 1.75 m.

use super::Build;
use glam::{Quat, Vec3, vec3};
use liveling_anim::Joint;
use std::f32::consts::{FRAC_1_SQRT_2, TAU};

/// Down the left arm in the A-pose.
pub const ARM: Vec3 = vec3(FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0);
/// Out of the back of the left hand.
pub(crate) const ARM_TOP: Vec3 = vec3(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0);
/// Up the neck, which leans 15° forward.
pub const NECK: Vec3 = vec3(0.0, 0.965_926, 0.258_819);

/// The corrections that fitting makes. Each is 0 at first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trim {
    pub chest: f32,
    pub waist: f32,
    pub hip_breadth: f32,
    pub hip_depth: f32,
    pub thigh: f32,
    pub calf: f32,
    pub neck: f32,
    pub biceps: f32,
    pub hand: f32,
    pub foot: f32,
    pub crotch: f32,
    pub shoulder: f32,
}

/// A level slice of the trunk.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub y: f32,
    /// Half its breadth.
    pub side: f32,
    /// The z of its front.
    pub front: f32,
    /// The z of its back.
    pub back: f32,
}

/// The left side of a body. Thicknesses are radii.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub build: Build,
    /// Stature over 1.75 m.
    pub scale: f32,
    /// How far the upper back rounds forward with age.
    pub stoop: f32,
    pub crotch: f32,
    pub hips: Slice,
    pub waist: Slice,
    pub chest: Slice,
    pub armpit: Vec3,
    pub acromion: Vec3,
    /// The middle of the ring at which the head begins.
    pub collar: Vec3,
    pub neck: f32,
    pub shoulder: Vec3,
    pub elbow: Vec3,
    pub wrist: Vec3,
    pub biceps: f32,
    pub hand: f32,
    pub hip: Vec3,
    pub knee: Vec3,
    pub ankle: Vec3,
    pub thigh: f32,
    pub calf: f32,
    pub foot: f32,
}

impl Frame {
    pub fn new(build: &Build, trim: &Trim) -> Self {
        let asked = &build.measures;
        let scale = asked.stature / 1.75;
        let radius = |girth: f32, trim: f32| girth / TAU * (1.0 + trim);
        let stoop = 0.03 * scale * crate::sculpt::ramp(45.0, 90.0, build.age);
        let biceps = radius(asked.biceps_circumference, trim.biceps);

        let (broad, round) =
            (asked.shoulder_breadth / 2.0, radius(asked.chest_circumference, trim.chest));
        let side = (round * if build.male { 1.0 } else { 0.97 }).min(1.02 * broad);
        let depth = 2.5 * round - side;
        let shoulder = vec3(
            (broad - 0.019 * scale).max(side + 0.004 * scale),
            asked.shoulder_height - 0.018 * scale - 0.5 * biceps,
            -0.014 * scale + 0.5 * stoop,
        );
        let armpit = vec3(0.97 * side, 0.0, shoulder.z);
        let armpit = armpit.with_y(shoulder.y + (shoulder.x - armpit.x) - 1.5 * biceps);
        let armpit = armpit.with_y(armpit.y.min(shoulder.y - 0.058 * scale));
        let chest_y = armpit.y.min(shoulder.y - 0.07 * scale) - 0.045 * scale;
        // A deep chest stands out in front, and leaves the back straight.
        let back = -0.36 * depth - 0.032 * scale;
        let chest = Slice { y: chest_y, side, front: back + depth, back };
        let [hips, waist] = Self::hips_and_waist(build, trim);

        let acromion = vec3(broad, asked.shoulder_height + trim.shoulder, shoulder.z);
        let by_shoulders = asked.shoulder_height + 0.23 * (asked.stature - asked.shoulder_height);
        let by_head = asked.stature - 0.43 * asked.head_circumference;
        let collar = (0.3 * by_shoulders + 0.7 * by_head).max(acromion.y + 0.046 * scale);
        let elbow =
            shoulder + ARM * (asked.upper_arm_length - (asked.shoulder_height - shoulder.y));

        let rise = asked.waist_height - asked.crotch_height;
        let hip =
            vec3(0.25 * asked.hip_breadth, asked.crotch_height + 0.04 * scale + 0.17 * rise, 0.0);
        let ankle = vec3(hip.x + 0.04 * scale, 0.27 * asked.foot_length, -0.03 * scale);
        let knee = hip.lerp(ankle, (hip.y - asked.knee_height) / (hip.y - ankle.y));
        Self {
            build: *build,
            scale,
            stoop,
            crotch: asked.crotch_height + trim.crotch,
            hips,
            waist,
            chest,
            armpit,
            acromion,
            collar: vec3(0.0, collar, -0.004 * scale + stoop),
            neck: radius(asked.neck_circumference, trim.neck),
            shoulder,
            elbow,
            wrist: elbow + ARM * asked.forearm_length,
            biceps,
            hand: asked.hand_length * (1.0 + trim.hand),
            hip,
            knee: knee.with_z(-0.004 * scale),
            ankle,
            thigh: radius(asked.thigh_circumference, trim.thigh),
            calf: radius(asked.calf_circumference, trim.calf),
            foot: asked.foot_length * (1.0 + trim.foot),
        }
    }

    fn hips_and_waist(build: &Build, trim: &Trim) -> [Slice; 2] {
        let asked = &build.measures;
        let depth = 0.228 * asked.buttock_circumference * (1.0 + trim.hip_depth);
        let hips = Slice {
            y: asked.crotch_height + 0.3 * (asked.waist_height - asked.crotch_height),
            side: asked.hip_breadth / 2.0 * (1.0 + trim.hip_breadth),
            front: (0.48 + 0.025 * build.belly) * depth,
            back: -(0.52 - 0.025 * build.belly) * depth,
        };
        // A waist that outgrows the hips does so mostly in front.
        let round = asked.waist_circumference / TAU * (1.0 + trim.waist);
        let side = (round * (1.12 - 0.08 * build.belly)).min(0.6 * round + 0.53 * hips.side);
        let depth = 2.0 * (1.92 * round - side) - 0.025 * build.belly;
        let back = 0.34 * hips.back - 0.23 * depth + 0.004;
        [hips, Slice { y: asked.waist_height, side, front: back + depth, back }]
    }

    /// A point of the left foot, in lengths of the foot: out from its midline, up, and from its heel.
    pub fn on_foot(&self, at: Vec3) -> Vec3 {
        self.ankle.with_y(0.0) + (at - 0.24 * Vec3::Z) * self.foot
    }

    /// Where a joint lies. The head moves those of the face to suit itself.
    pub fn joint(&self, joint: Joint) -> Vec3 {
        let spine = |y: f32, z: f32| vec3(0.0, y, z * self.scale);
        let ribs = |share: f32| self.waist.y + share * (self.shoulder.y - self.waist.y);
        match joint {
            Joint::Hips => spine(self.hip.y + 0.3 * (self.waist.y - self.hip.y), -0.01),
            Joint::Spine => spine(self.waist.y, -0.01),
            Joint::Chest => spine(ribs(0.33), -0.015),
            Joint::UpperChest => spine(ribs(0.68), -0.025),
            Joint::Neck => self.collar - NECK * 0.04 * self.scale - Vec3::Z * 0.01 * self.scale,
            Joint::Head | Joint::Jaw | Joint::LeftEye | Joint::RightEye => {
                self.collar + Vec3::Y * 0.075 * self.scale
            }
            Joint::LeftShoulder => {
                vec3(0.025, self.shoulder.y + 0.025 * self.scale, self.shoulder.z)
            }
            Joint::LeftUpperArm => self.shoulder,
            Joint::LeftLowerArm => self.elbow,
            Joint::LeftHand => self.wrist,
            Joint::LeftUpperLeg => self.hip,
            Joint::LeftLowerLeg => self.knee,
            Joint::LeftFoot => self.ankle,
            Joint::LeftToes => self.on_foot(vec3(0.0, 0.06, 0.73)),
            right => self.joint(right.mirrored()) * vec3(-1.0, 1.0, 1.0),
        }
    }

    /// The middle of the tape round the biceps.
    pub fn biceps_at(&self) -> Vec3 {
        self.shoulder.lerp(self.elbow, 0.56)
    }

    /// The middle of the tape round the neck.
    pub fn neck_at(&self) -> Vec3 {
        self.collar - NECK * 0.001
    }
}

/// `ARM`, curled toward the palm by an angle and spread toward the thumb by another.
pub(crate) fn finger_way(curl: f32, spread: f32) -> Vec3 {
    Quat::from_rotation_z(-curl) * (ARM + Vec3::Z * spread).normalize()
}
