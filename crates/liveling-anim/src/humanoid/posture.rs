//! How the rest of a person is carried over the feet: the pelvis, the trunk and the arms.

use super::Joint;
use super::anatomy::Anatomy;
use super::footwork::Footwork;
use super::hands::{RELAXED, RUNNING};
use super::idle::Idle;
use super::pace::tempo;
use super::pose::{ARMS, HumanPose, LEGS, OUTWARD, Place};
use crate::ease::{closing, shortest, smooth, spent};
use crate::{Spring, Stance, Tuning};
use glam::{FloatExt, Quat, Vec2, Vec3};
use std::f32::consts::TAU;

/// The share of a leg's length that it spans when it stands easy, and when it is locked.
const EASY: f32 = 0.998;
const LOCKED: f32 = 0.9997;
/// How much further than usual a heel may rise to keep its leg in reach, in radians.
const TIPTOE: f32 = 0.5;

/// How far a shin leans over a flat foot, in radians.
const ANKLE_BENDS: f32 = 0.5;

/// Frames in which a body that comes into sight catches up with its last second.
const RUN_UP: f32 = 20.0;

/// A person's walk, run and standing about.
#[derive(Clone, Debug)]
pub(super) struct Posture {
    pub footwork: Footwork,
    /// The height of the ground that the pelvis rides over, less any crouch to reach it.
    level: Spring,
    /// The trunk's lean to the left and forward, from changes of velocity.
    lean: [Spring; 2],
    /// From 0 to 1: how fully it stands at ease, and how fully it swings with its steps.
    ease: Spring,
    swing: f32,
    velocity: Vec3,
    /// The clock as the upper body follows it, which does not jump when the feet set off.
    cycle: f32,
}

impl Posture {
    /// For a body that is seen for the first time. One that is moving has been doing so for a
    /// while, and is some `share` of the way through a stride.
    pub fn new(anatomy: &Anatomy, stance: &Stance, share: f32) -> Self {
        let velocity = stance.velocity.with_y(0.0);
        let frames = if velocity == Vec3::ZERO { 0 } else { (RUN_UP * (1.0 + share)) as u32 };
        let seconds = 1.0 / (RUN_UP * tempo(anatomy.stature));
        let earlier = |frames: u32| Stance {
            position: stance.position - velocity * seconds * frames as f32,
            ..*stance
        };
        let mut new = Self::standing(anatomy, &earlier(frames));
        for frame in (0..frames).rev() {
            new.advance(anatomy, &earlier(frame), Idle::default(), false, seconds);
        }
        new
    }

    fn standing(anatomy: &Anatomy, stance: &Stance) -> Self {
        let footwork = Footwork::new(anatomy, stance);
        let level = footwork.feet.map(|foot| foot.print.place.at.y);
        Self {
            level: Spring::at(level[0].midpoint(level[1])),
            lean: Default::default(),
            ease: Spring::at(1.0),
            swing: 0.0,
            velocity: stance.velocity,
            cycle: 0.0,
            footwork,
        }
    }

    /// `idle` says how it would stand. One that is `held` in some other pose does not shift about.
    pub fn advance(
        &mut self,
        anatomy: &Anatomy,
        stance: &Stance,
        idle: Idle,
        held: bool,
        seconds: f32,
    ) -> HumanPose {
        let tempo = tempo(anatomy.stature);
        let gentle =
            |frequency: f32| Tuning { frequency: frequency * tempo, damping: 1.0, response: 0.0 };
        if seconds > 0.0 {
            self.footwork.advance(anatomy, stance, seconds);
            let Footwork { stepping, facing, cadence, feet, .. } = self.footwork;
            let push = (stance.velocity - std::mem::replace(&mut self.velocity, stance.velocity))
                / seconds;
            let push = Quat::from_rotation_y(-facing.value) * push.clamp_length_max(8.0);
            self.lean[0].advance(gentle(1.4), 0.035 * push.x, seconds);
            self.lean[1].advance(gentle(1.4), 0.035 * push.z, seconds);
            self.ease.advance(
                gentle(if stepping { 2.0 } else { 0.6 }),
                (!stepping && !held).into(),
                seconds,
            );
            self.swing = self.swing.lerp(stepping.into(), closing(7.0 * tempo, seconds));
            self.swing = spent(self.swing);
            for spring in self.lean.iter_mut().chain([&mut self.ease, &mut self.level]) {
                (spring.value, spring.velocity) = (spent(spring.value), spent(spring.velocity));
            }
            self.cycle += if stepping { cadence * seconds } else { 0.0 };
            let behind = shortest(TAU * (feet[0].phase - self.cycle)) / TAU;
            self.cycle += behind * closing(14.0 * tempo, seconds).max(1.0 - 8.0 * self.swing);
            self.cycle = self.cycle.rem_euclid(1.0);
        }
        let idle = Idle { standing: idle.standing * self.ease.value, ..idle };
        let mut pose = HumanPose::default();
        self.trunk(anatomy, stance, idle, &mut pose);
        self.arms(anatomy, idle, &mut pose);
        self.lower(anatomy, stance, gentle(3.0), seconds, &mut pose);
        self.legs(stance, &mut pose);
        pose
    }

    /// Stops shifting about at once, as one does who has long been held in some other pose.
    pub fn hold_still(&mut self) {
        self.ease = Spring::default();
    }

    /// A wave with `beats` crests a cycle, of which one comes `after` the left heel strikes.
    fn wave(&self, beats: f32, after: f32) -> f32 {
        libm::cosf(TAU * beats * (self.cycle - after))
    }

    /// Turns the pelvis, spine and head, and moves the pelvis from side to side.
    fn trunk(&self, anatomy: &Anatomy, stance: &Stance, idle: Idle, pose: &mut HumanPose) {
        let Footwork { pace, facing, .. } = self.footwork;
        let (run, vigour) = (pace.run, pace.vigour.clamp(-0.6, 1.4));
        let behind = shortest(facing.value - stance.heading);
        // The pelvis turns with the leg that reaches forward, and the shoulders against it.
        let twist = -0.085 * vigour * self.wave(1.0, 0.0.lerp(-0.12, run));
        let drop = (0.02 * self.swing + 0.035 * vigour.abs()) * self.wave(1.0, 0.12)
            + 0.065 * idle.standing;
        let forward = 0.025 * vigour + 0.1 * run + self.lean[1].value;
        let bank = self.lean[0].value;

        let sway =
            (0.017 - 0.006 * vigour.abs()).lerp(0.004, run) * self.swing * self.wave(1.0, 0.3);
        let shift =
            Vec3::new(sway + 0.021 * idle.standing, 0.0, 0.012 * (1.0 - smooth(vigour.abs())));
        let turn = Quat::from_rotation_y(behind);
        pose.hips = turn * (anatomy.stands(Joint::Hips) + shift * anatomy.stature);
        pose[Joint::Hips] =
            turn * Joint::Hips.turn(Vec3::new(0.5 * forward, twist, 0.4 * bank - drop));

        let breath = idle.breath * (1.0 - 0.7 * self.swing);
        let lead = (-behind).clamp(-1.1, 1.1);
        let nod = 0.012 * vigour * self.wave(2.0, 0.08);
        for (joint, bend, turn, lean) in [
            (
                Joint::Spine,
                0.4 * forward + nod,
                0.15 * lead - 0.6 * twist,
                0.6 * bank + 0.75 * drop,
            ),
            (
                Joint::Chest,
                0.1 * forward - 0.008 * breath,
                0.2 * lead - (0.7 + run) * twist,
                0.5 * drop,
            ),
            (
                Joint::UpperChest,
                -0.014 * breath,
                0.15 * lead - (0.5 + 0.5 * run) * twist,
                0.1 * drop,
            ),
            (
                Joint::Neck,
                0.012 * breath - 0.3 * forward,
                0.25 * lead + (0.4 + run) * twist,
                -0.4 * bank - 0.2 * drop,
            ),
            (
                Joint::Head,
                0.01 * breath - 0.4 * forward - nod,
                0.25 * lead + (0.4 + 0.5 * run) * twist,
                -0.3 * bank - 0.1 * drop,
            ),
        ] {
            pose[joint] = joint.turn(Vec3::new(bend, turn, lean));
        }
    }

    /// Each arm swings against the leg on its side, clear of the hips.
    fn arms(&self, anatomy: &Anatomy, idle: Idle, pose: &mut HumanPose) {
        let Footwork { pace, .. } = self.footwork;
        let (run, vigour, stature) = (pace.run, pace.vigour.min(1.6), anatomy.stature);
        let (shoulder, hip) =
            (anatomy.stands(Joint::LeftUpperArm), anatomy.stands(Joint::LeftUpperLeg));
        let clear = (anatomy.flesh.flank + 0.032 * stature - shoulder.x)
            / (shoulder.y - hip.y).max(0.1 * stature);
        let clear = clear.clamp(0.09, 0.7);
        let (swing, forearm) =
            (self.wave(1.0, 0.02.lerp(-0.1, run)), self.wave(1.0, 0.07.lerp(-0.08, run)));
        for (side, [collar, upper, lower, hand]) in ARMS.into_iter().enumerate() {
            let [swing, forearm] = [swing, forearm].map(|wave| -wave * OUTWARD[side] * vigour);
            // The hip that stands out pushes its arm out too.
            let pushed = idle.standing * OUTWARD[side];
            let walking =
                Vec3::new(-0.05 - 0.04 * vigour + 0.25 * swing, -0.2, clear + 0.035 * pushed);
            let running = Vec3::new(-0.3 + 0.4 * swing, -0.12 - 0.17 * swing, clear + 0.12);
            let elbow = (0.22 + 0.14 * vigour.abs() + 0.17 * forearm + 0.03 * pushed)
                .lerp(1.5 + 0.17 * forearm, run);
            pose[collar] = collar.turn(Vec3::new(0.04 * swing, 0.0, 0.012 * idle.breath - 0.02));
            pose[upper] = upper.turn(walking.lerp(running, run));
            pose[lower] = lower.turn(Vec3::new(elbow, -0.1, 0.0));
            pose.fingers[side] = std::array::from_fn(|it| RELAXED[it].lerp(RUNNING[it], run));
            pose[hand] = hand.turn(Vec3::new(0.1 + 0.1 * run, 0.0, 0.06 * forearm));
        }
    }

    /// How far the pelvis is below standing straight. A walk vaults over each leg and is lowest
    /// between them, by as much as its reach takes; a run is lowest on each leg.
    fn dip(&self, anatomy: &Anatomy, cycle: f32) -> f32 {
        let wave = |after: f32| libm::cosf(2.0 * TAU * (cycle - after));
        // Its crests are broader than its troughs.
        let vault = (0.5 + 0.5 * wave(0.022)) * (0.82 + 0.18 * wave(0.022));
        let Footwork { pace, travel, .. } = self.footwork;
        let (leg, foot) = (anatomy.leg_length(), &anatomy.feet[0]);
        let ankle = foot.rocked(self.footwork.strike());
        let ahead = (travel.length() * pace.lead + ankle.z - 0.004 * anatomy.stature * pace.vigour)
            .min(0.6 * leg);
        let reach = leg + foot.height()
            - ankle.y
            - ((leg * LOCKED) * (leg * LOCKED) - ahead * ahead).sqrt();
        // The hip over the standing leg is higher than the middle of the pelvis.
        let easy = leg * (1.0 - EASY) + 0.0023 * anatomy.stature * pace.vigour.abs().min(1.0);
        let walking = easy + (reach + 0.005 * leg * pace.vigour.abs() - easy).max(0.0) * vault;
        let running = anatomy.stature * (0.0245 + 0.018 * wave(0.45 * pace.duty));
        walking.lerp(running, pace.run)
    }

    /// Sets the pelvis as high as its pace would have it and its legs allow.
    fn lower(
        &mut self,
        anatomy: &Anatomy,
        stance: &Stance,
        tuning: Tuning,
        seconds: f32,
        pose: &mut HumanPose,
    ) {
        let (root, leg, dip) = (stance.root(), anatomy.leg_length(), self.dip(anatomy, self.cycle));
        pose.hips.y += stance.altitude.max(0.0) - dip - stance.position.y;
        // In the world's space, if the level were 0.
        let hips = [0, 1].map(|side| root.transform_point3(anatomy.hip(pose, side)));
        let Footwork { feet, pace, grade, travel, .. } = self.footwork;
        let level = feet.map(|foot| foot.step.map_or(foot.print.place.at.y, |step| step.level()));
        let (ground, climb) = (level[0].midpoint(level[1]), grade * travel.length());
        let (mut wish, mut most) = (ground, f32::INFINITY);
        for (side, (foot, shape)) in feet.iter().zip(&anatomy.feet).enumerate() {
            let allowed = allows(leg, hips[side], foot.ankle.at);
            if let Some(step) = foot.step {
                // It sinks in good time for a foot that will land low or far.
                let way =
                    stance.velocity.with_y(climb.min(0.0)) * self.footwork.until_landing(side);
                let landing = step.goal.place.point(shape.rocked(self.footwork.strike()));
                let needed = allows(leg, hips[side] + way, landing) + self.dip(anatomy, 0.0) - dip;
                wish = wish.min(ground.lerp(needed, smooth(step.progress / 0.7)));
                most = most.min(allowed + leg * 0.5 * (1.0 - step.progress));
            } else {
                let raised = foot.print.place.point(shape.rocked(self.tiptoe(side)));
                let needed = allowed.max(allows(leg, hips[side], raised));
                (wish, most) = (wish.min(needed - 0.001 * leg), most.min(needed));
            }
        }
        // Aiming ahead by the spring's lag keeps it from falling behind on a slope.
        wish += climb * if climb < 0.0 { 2.0 } else { 0.6 - pace.run } / (TAU * tuning.frequency);
        self.level.advance(tuning, wish, seconds);
        self.keep_below(most);
        for (side, hip) in hips.into_iter().enumerate() {
            if feet[side].step.is_none() && !stance.airborne() {
                self.raise_heel(anatomy, side, hip + Vec3::Y * self.level.value);
                self.keep_below(allows(leg, hip, self.footwork.feet[side].ankle.at));
            }
        }
        // A foot in the air that is out of reach goes straight up, where nothing is in its way.
        for (foot, hip) in self.footwork.feet.iter_mut().zip(hips).filter(|it| it.0.step.is_some())
        {
            foot.ankle.at.y += (self.level.value - allows(leg, hip, foot.ankle.at)).max(0.0);
        }
        pose.hips.y += self.level.value;
    }

    fn keep_below(&mut self, most: f32) {
        if self.level.value > most {
            (self.level.value, self.level.velocity) = (most, self.level.velocity.min(0.0));
        }
    }

    /// The most that a foot that is down may be pitched.
    fn tiptoe(&self, side: usize) -> f32 {
        let (foot, pace) = (&self.footwork.feet[side], &self.footwork.pace);
        (foot.pitch + TIPTOE * self.swing * smooth(foot.phase / pace.duty * 3.0 - 1.4)).min(1.2)
    }

    /// Raises a heel for a leg that could not reach otherwise, or an ankle that could not bend so far.
    fn raise_heel(&mut self, anatomy: &Anatomy, side: usize, hip: Vec3) {
        let (leg, shape, most) = (anatomy.leg_length(), &anatomy.feet[side], self.tiptoe(side));
        let foot = &mut self.footwork.feet[side];
        let hip = foot.print.place.turn.inverse() * (hip - foot.print.place.at);
        let mut pitch = shape.pitch_to_reach(hip, leg * EASY.midpoint(LOCKED), [foot.pitch, most]);
        if pitch >= 0.0 && most > pitch {
            let above = hip - Vec3::Y * shape.height();
            let shin =
                libm::atan2f(above.z, above.y) + libm::acosf((above.length() / leg).min(1.0));
            pitch = (0.8 * (shin - ANKLE_BENDS)).clamp(pitch, most);
        }
        if pitch != foot.pitch {
            foot.rock(anatomy, side, pitch);
        }
    }

    /// Brings the feet into the body's space, and points each knee over its toes.
    fn legs(&self, stance: &Stance, pose: &mut HumanPose) {
        let back = Quat::from_rotation_y(-stance.heading);
        for (side, [thigh, shin, _, toes]) in LEGS.into_iter().enumerate() {
            let foot = &self.footwork.feet[side];
            let Place { at, turn } = foot.ankle;
            pose.feet[side] = Place { at: back * (at - stance.position), turn: back * turn };
            let heading = foot.step.map_or(foot.print, |step| step.glide).heading;
            let twist = libm::sinf(heading - self.footwork.facing.value);
            pose[thigh] = Quat::from_rotation_y(0.8 * twist) * Quat::from_rotation_x(-0.3);
            pose[shin] = Quat::from_rotation_x(0.6);
            pose[toes] = Quat::from_rotation_x(-foot.toes);
        }
    }
}

/// How far a hip can be raised and still reach an ankle with a leg of this length.
fn allows(leg: f32, hip: Vec3, ankle: Vec3) -> f32 {
    let across = Vec2::new(ankle.x - hip.x, ankle.z - hip.z).length().min(0.9 * leg);
    ankle.y + ((leg * LOCKED) * (leg * LOCKED) - across * across).sqrt() - hip.y
}
