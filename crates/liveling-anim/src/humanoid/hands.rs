//! Fingers and wrists: how a hand curls, closes round what it holds, and lies on what it touches.

use super::Joint;
use super::anatomy::Anatomy;
use super::finger::{Finger, THICKNESS, Turns};
use super::pose::{ARMS, HumanPose, OUTWARD, Places};
use crate::ease::{closing, rotation, smooth, spent};
use crate::{Body, Grip, Transform};
use glam::{FloatExt, Vec3};

/// How far the thumb and each finger is curled, from 0 when it is straight to 1 in a fist.
pub type Curls = [f32; 5];

/// The shapes that a clip can give a hand.
pub const HAND_SHAPES: [(&str, Curls); 6] = [
    ("relaxed", RELAXED),
    ("flat", [0.1, -0.1, -0.12, -0.12, -0.14]),
    ("cupped", [0.3, 0.1, 0.1, 0.1, 0.1]),
    ("grip", [0.8, 0.75, 0.78, 0.8, 0.82]),
    ("fist", [1.0; 5]),
    ("point", [1.0, -0.12, 1.0, 1.0, 1.0]),
];
pub(super) const RELAXED: Curls = [0.4, 0.16, 0.22, 0.27, 0.32];
pub(super) const RUNNING: Curls = [0.8, 0.68, 0.76, 0.8, 0.84];
const LYING: Curls = [0.1, -0.02, -0.03, -0.03, -0.04];

/// The furthest that a wrist turns to lay its palm on something, in radians.
const WRIST: f32 = 1.2;
/// In e-folds a second.
const CLOSING: f32 = 12.0;
const TURNING: f32 = 8.0;

/// How fully the layers have sent a hand to a spot, and how fully that is one on a surface.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reaching {
    pub aim: f32,
    pub touch: f32,
}

/// One hand's fingers, as they were last shaped.
#[derive(Clone, Debug)]
struct Hand {
    fingers: [Finger; 5],
    /// The curls, and how fully it held something.
    shaped_for: (Curls, f32),
    rotations: [Turns; 5],
    extremes: Extremes,
}

/// The points of a hand's fingers that meet things first, in the hand's space.
pub(super) type Extremes = [Vec3; 5];

#[derive(Clone, Debug)]
pub(super) struct Hands {
    hands: [Hand; 2],
    /// The turn of each wrist from its pose, as a rotation vector in the hand's space, and its goal.
    wrists: [[Vec3; 2]; 2],
    /// How fully each lies on something, and its goal.
    lying: [[f32; 2]; 2],
    /// How fully the right one holds something, its last grip, and how its fingers lie round that.
    holding: f32,
    grip: Option<Grip>,
    wrap: [Turns; 5],
}

impl Hand {
    fn shape(&mut self, curls: Curls, holding: f32, wrap: &[Turns; 5]) {
        let (last, held) = self.shaped_for;
        if held == holding && last.iter().zip(curls).all(|(was, is)| (was - is).abs() < 0.004) {
            return;
        }
        let ends: [_; 5] = std::array::from_fn(|index| {
            let (finger, mut turns) =
                (&self.fingers[index], self.fingers[index].curled(curls[index]));
            if holding > 0.0 {
                turns = [0, 1, 2].map(|joint| turns[joint].lerp(wrap[index][joint], holding));
            }
            self.rotations[index] = finger.rotations(turns);
            finger.ends(turns)
        });
        (self.shaped_for, self.extremes) =
            ((curls, holding), [ends[0][2], ends[1][2], ends[1][0], ends[4][2], ends[4][0]]);
    }
}

impl Hands {
    pub fn new(body: &Body, anatomy: &Anatomy) -> Self {
        let bind = body.rig.bind_pose();
        let hand = |side| Hand {
            fingers: std::array::from_fn(|finger| {
                Finger::new((body, &bind), anatomy, side, finger)
            }),
            shaped_for: ([f32::NAN; 5], 0.0),
            rotations: Default::default(),
            extremes: Default::default(),
        };
        let (wrists, lying, wrap) = Default::default();
        Self { hands: [0, 1].map(hand), wrists, lying, holding: 0.0, grip: None, wrap }
    }

    pub fn extremes(&self) -> [Extremes; 2] {
        self.hands.each_ref().map(|hand| hand.extremes)
    }

    /// The middle of what the right hand closes round, in the hand's space, and its radius.
    pub fn held(&self, anatomy: &Anatomy, grip: Grip) -> (Vec3, f32) {
        let toward_fingers = Vec3::NEG_Y * 0.012 * anatomy.stature;
        (anatomy.palm(1) + toward_fingers + Vec3::X * grip.radius, grip.radius)
    }

    /// Turns the wrists and sets the curls, for what the hands hold and last touched.
    pub fn adjust(
        &mut self,
        anatomy: &Anatomy,
        load: Option<Grip>,
        seconds: f32,
        pose: &mut HumanPose,
    ) {
        let [closed, turned] = [CLOSING, TURNING].map(|rate| closing(rate, seconds));
        self.holding = spent(self.holding.lerp(load.is_some().into(), closed));
        if let Some(grip) = load.filter(|_| load != self.grip) {
            let (middle, radius) = self.held(anatomy, grip);
            let across = if grip.handle.is_some() { Vec3::new(1.0, 1.0, 0.0) } else { Vec3::ONE };
            let gap =
                |at: Vec3| ((at - middle) * across).length() - radius - THICKNESS * anatomy.stature;
            self.wrap = self.hands[1].fingers.each_ref().map(|finger| finger.wrapped(gap));
            (self.grip, self.hands[1].shaped_for.1) = (load, f32::NAN);
        }
        for (side, [.., elbow, hand]) in ARMS.into_iter().enumerate() {
            let ([wrist, goal], [lying, wanted]) = (&mut self.wrists[side], &mut self.lying[side]);
            (*wrist, *lying) =
                (wrist.lerp(*goal, turned).map(spent), spent(lying.lerp(*wanted, turned)));
            if *wrist != Vec3::ZERO {
                // Half of a twist is the forearm's.
                let (whole, twist) =
                    (pose[hand] * rotation(*wrist), rotation(Vec3::Y * wrist.y / 2.0));
                (pose[elbow], pose[hand]) = (pose[elbow] * twist, twist.inverse() * whole);
            }
            for (curl, flat) in pose.fingers[side].iter_mut().zip(LYING) {
                *curl = curl.lerp(flat, *lying);
            }
            self.hands[side].shape(pose.fingers[side], self.holding * side as f32, &self.wrap);
        }
        pose.keyed[1] *= 1.0 - self.holding;
    }

    /// Sets the wrists' goals. `touched` is the normal of what each lies on, with how fully it does.
    pub fn feel(&mut self, touched: [Option<(Vec3, f32)>; 2], places: &Places, load: Option<Grip>) {
        for (side, touched) in touched.into_iter().enumerate() {
            let posed = places[ARMS[side][3].index()].turn * rotation(-self.wrists[side][0]);
            let palm = Vec3::NEG_X * OUTWARD[side];
            let laid = |(normal, share): (Vec3, f32)| {
                let into = posed.inverse() * -normal;
                // A hand that has its back to a surface is not turned right over.
                let angle =
                    palm.angle_between(into).min(WRIST) * smooth(2.0 * (1.0 + palm.dot(into)));
                palm.cross(into).normalize_or_zero() * angle * share
            };
            self.wrists[side][1] = touched.map_or(Vec3::ZERO, laid);
            self.lying[side][1] = touched.map_or(0.0, |it| it.1);
        }
        if load.is_some_and(|grip| grip.handle.is_some()) {
            let hand = places[Joint::RightHand.index()].turn * rotation(-self.wrists[1][0]);
            // The hand rolls until its thumb is up, as far as the forearm is level.
            let up = hand.inverse() * Vec3::Y;
            let roll = libm::atan2f(up.x, up.z.abs()) * smooth(2.0 * (1.0 - up.y.abs()));
            self.wrists[1][1] = Vec3::Y * roll;
        }
    }

    /// Sets the fingers' bones, as far as they are not an artist's to move.
    pub fn curl(&self, pose: &HumanPose, locals: &mut [Transform]) {
        for (hand, keyed) in self.hands.iter().zip(pose.keyed) {
            for (finger, rotations) in hand.fingers.iter().zip(&hand.rotations) {
                finger.write(rotations, keyed, locals);
            }
        }
    }
}
