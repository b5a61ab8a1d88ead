//! When a person's feet step, and where to. One clock times both, and a foot that is down only
//! rocks on its print. All of it is in the world's space.

use super::Joint;
use super::anatomy::Anatomy;
use super::foot::Print;
use super::pace::{Pace, tempo};
use super::pose::{OUTWARD, Place};
use super::step::{HIGHEST, Step};
use crate::ease::{closing, shortest, smooth, spent, through};
use crate::{Spring, Stance, Tuning};
use glam::{FloatExt, Quat, Vec2, Vec3, Vec3Swizzles};
use liveling_formula::direction_at;

/// Below this speed, in statures a second, a body is standing.
const STILL: f32 = 0.04;
/// A standing foot is left where it is within so many statures and radians of its place.
const NEAR_ENOUGH: (f32, f32) = (0.045, 0.4);
/// How far feet point outward when standing, in radians.
const TOE_OUT: f32 = 0.12;
/// The furthest that the pelvis turns from between the feet, in radians.
const TWIST: f32 = 0.8;
/// In statures: how far to its side of the other a foot passes, and from how far off it starts to go round.
const PASSING: (f32, f32) = (0.065, 0.26);
/// How many times faster than its pace the clock may run, to save a foot from being left behind.
const HURRY: f32 = 1.7;
/// The share of its last pitch that a heel has risen to, at tenths of the time that it is down.
const HEEL_RISE: [[f32; 11]; 2] = [
    [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.01, 0.05, 0.17, 0.48, 1.0],
    [0.0, 0.0, 0.0, 0.0, 0.0, 0.06, 0.2, 0.4, 0.63, 0.87, 1.1],
];
/// What is left of the pitch of a heel strike, over the first fifth of that time.
const STRIKE: [f32; 6] = [1.0, 0.72, 0.34, 0.12, 0.02, 0.0];

/// One foot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tread {
    /// Where it is down, or last was.
    pub print: Print,
    pub step: Option<Step>,
    pub ankle: Place,
    /// Toes down, in radians.
    pub pitch: f32,
    pub toes: f32,
    /// The share of the cycle since it last landed, or would have.
    pub phase: f32,
    /// Where it was meant to land, which the edge of a step may have moved it from.
    sought: Vec2,
    /// The pitch that it landed with.
    struck: f32,
    /// Whether it has taken, or is taking, its closing step.
    closed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Footwork {
    pub feet: [Tread; 2],
    pub pace: Pace,
    /// Whether the clock runs.
    pub stepping: bool,
    /// The way that the pelvis faces, which follows the body's heading as the feet allow.
    pub facing: Spring,
    /// The velocity to the pelvis's left and forward, smoothed.
    pub travel: Vec2,
    /// Cycles a second, with any hurry.
    pub cadence: f32,
    /// The ground's rise over its run along the way, smoothed.
    pub grade: f32,
    heading: f32,
    turning: f32,
    running: bool,
    run: f32,
}

/// From a frame that faces `heading`, with x to its left, to the ground's.
fn turned(local: Vec2, heading: f32) -> Vec2 {
    direction_at(-heading).rotate(local)
}

/// The shift that takes a foot in the air round the other leg, from whose ankle it is at an `offset`.
fn passing(anatomy: &Anatomy, side: usize, offset: Vec3, facing: f32, progress: f32) -> Vec3 {
    let Vec2 { x: left, y: ahead } = turned(offset.xz(), -facing) / anatomy.stature;
    let short = (PASSING.0 - left * OUTWARD[side]).clamp(0.0, 2.0 * PASSING.0);
    let share =
        smooth(1.4 - 1.4 * ahead.abs() / PASSING.1) * smooth(progress.min(1.0 - progress) / 0.3);
    turned(Vec2::X * OUTWARD[side] * short * share * anatomy.stature, facing).extend(0.0).xzy()
}

impl Footwork {
    /// Feet side by side, about to keep up with whatever velocity the body has.
    pub fn new(anatomy: &Anatomy, stance: &Stance) -> Self {
        let (heading, travel) = (stance.heading, turned(stance.velocity.xz(), -stance.heading));
        let running = Pace::runs(anatomy.stature, travel.length(), false);
        let pace = Pace::new(anatomy.stature, travel, 0.0, running.into());
        let (facing, cadence, run) = (Spring::at(heading), pace.cadence, pace.run);
        let mut new =
            Self { pace, facing, travel, cadence, heading, running, run, ..Self::default() };
        for side in 0..2 {
            let at = stance.position.xz() + new.home(anatomy, side, heading);
            let print = anatomy.feet[side].print(at, heading + new.toe_out(side), stance.terrain);
            new.feet[side] = Tread { print, sought: at, closed: true, ..Tread::default() };
            new.feet[side].rock(anatomy, side, 0.0);
        }
        new
    }

    /// A foot's place, from the body's. Feet keep nearer one line the faster they go forward, and
    /// further apart going sideways, so that they never cross.
    fn home(&self, anatomy: &Anatomy, side: usize, heading: f32) -> Vec2 {
        let narrow = 1.15.lerp(0.72, smooth(self.pace.vigour)).lerp(0.55, self.pace.run);
        let sideways = (self.travel.x.abs() / self.pace.cadence * 0.2).min(0.055 * anatomy.stature);
        let width = anatomy.stands(Joint::LeftUpperLeg).x * narrow + sideways;
        turned(Vec2::new(width * OUTWARD[side], 0.0), heading)
    }

    fn toe_out(&self, side: usize) -> f32 {
        TOE_OUT * OUTWARD[side] * (1.0 - 0.4 * smooth(self.pace.vigour))
    }

    /// The pitch with which a foot lands: on its heel, or going backward on its toes.
    pub fn strike(&self) -> f32 {
        -0.36.lerp(0.1, self.pace.run) * self.pace.vigour.min(1.15)
    }

    /// Seconds until a foot lands.
    pub fn until_landing(&self, side: usize) -> f32 {
        (1.0 - self.feet[side].phase) / self.cadence
    }

    pub fn advance(&mut self, anatomy: &Anatomy, stance: &Stance, seconds: f32) {
        self.follow(anatomy, stance, seconds);
        if stance.airborne() {
            return self.hang(anatomy, stance, seconds);
        }
        let moving = stance.velocity.xz().length() > STILL * anatomy.stature;
        let astray = [0, 1].map(|side| moving || self.astray(anatomy, stance, side) >= 1.0);
        for (foot, astray) in self.feet.iter_mut().zip(astray) {
            foot.closed &= !astray;
        }
        let restless = self.feet.iter().any(|foot| !foot.closed || foot.step.is_some());
        if restless && !self.stepping {
            self.set_off(stance);
        }
        self.stepping = restless;

        let spare = [0, 1].map(|side| self.spare(anatomy, stance, side));
        let needed = |side: usize| {
            (self.pace.duty - self.feet[side].phase) / (spare[side] + seconds).max(1e-3)
        };
        let usual = self.pace.cadence;
        self.cadence = needed(0).max(needed(1)).clamp(usual, usual * HURRY);
        let turns = if restless { (self.cadence * seconds).min(0.25) } else { 0.0 };
        for (side, spare) in spare.into_iter().enumerate() {
            let Tread { print, phase, .. } = self.feet[side];
            let twisted = shortest(print.heading - self.facing.value).abs() > 2.0 * TWIST;
            let stranded = (spare < -0.02 || twisted) && phase > 0.1;
            self.tread(anatomy, stance, side, turns, stranded);
            let foot = &mut self.feet[side];
            foot.closed |= !moving && foot.step.is_some_and(|step| step.progress < 0.45);
        }
    }

    /// Follows the body's speed and heading.
    fn follow(&mut self, anatomy: &Anatomy, stance: &Stance, seconds: f32) {
        let (tempo, velocity) = (tempo(anatomy.stature), stance.velocity.xz());
        let turned_by =
            shortest(stance.heading - std::mem::replace(&mut self.heading, stance.heading));
        let quick = closing(9.0 * tempo, seconds);
        self.turning = spent(self.turning.lerp((turned_by / seconds).clamp(-2.5, 2.5), quick));

        // One who is carried sideways at any speed turns the hips that way.
        let Vec2 { x: left, y: ahead } = turned(velocity, -stance.heading) * tempo;
        let aside = libm::atan2f(left * left.abs(), 1.0 + ahead.abs()) * smooth(1.0 + 2.0 * ahead);
        let [one, other] =
            self.feet.map(|foot| foot.step.map_or(foot.print, |it| it.glide).heading);
        let between = one + shortest(other - one) / 2.0;
        let twist = TWIST * (1.0 + 0.6 * smooth(velocity.length() / anatomy.stature));
        let wish = between + shortest(stance.heading + aside - between).clamp(-twist, twist);
        self.facing.value = wish + spent(shortest(self.facing.value - wish));
        self.facing.velocity = spent(self.facing.velocity);
        self.facing.advance(
            Tuning { frequency: 3.2 * tempo, damping: 1.0, response: 0.0 },
            wish,
            seconds,
        );

        self.travel = self.travel.lerp(turned(velocity, -self.facing.value), quick).map(spent);
        let grade = self.feet.iter().find_map(|foot| Some(foot.step?.grade(anatomy.stature)));
        self.grade = self.grade.lerp(grade.unwrap_or(self.grade), quick);
        self.running = Pace::runs(anatomy.stature, velocity.length(), self.running);
        let change = 3.5 * tempo * seconds;
        self.run = (self.run + if self.running { change } else { -change }).clamp(0.0, 1.0);
        self.pace = Pace::new(anatomy.stature, self.travel, self.grade, smooth(self.run));
    }

    /// How far a foot that is down is from its place under a standing body. Under 1 is near enough.
    fn astray(&self, anatomy: &Anatomy, stance: &Stance, side: usize) -> f32 {
        let foot = &self.feet[side];
        if foot.step.is_some() {
            return 0.0;
        }
        let stray = foot.sought - stance.position.xz() - self.home(anatomy, side, stance.heading);
        let twist = shortest(foot.print.heading - self.toe_out(side) - stance.heading).abs();
        (stray.length() / (NEAR_ENOUGH.0 * anatomy.stature)).max(twist / NEAR_ENOUGH.1)
    }

    /// Sets the clock so that the foot on the side that the body goes or turns to leaves first.
    fn set_off(&mut self, stance: &Stance) {
        let [left, right] = self.feet.map(|foot| foot.print);
        let facing = self.facing.value;
        let off = turned(stance.position.xz() - left.ground().midpoint(right.ground()), -facing);
        let leftward = turned(stance.velocity.xz(), -facing).x
            + off.x * 4.0
            + shortest(stance.heading - facing);
        let first = usize::from(leftward < 0.02);
        self.feet[first].phase = self.pace.duty;
        self.feet[1 - first].phase = (self.pace.duty + 0.5).fract();
        self.feet.iter_mut().for_each(|foot| (foot.closed, foot.struck) = (false, 0.0));
    }

    /// Seconds until a foot that is down is left further behind than its leg can reach.
    fn spare(&self, anatomy: &Anatomy, stance: &Stance, side: usize) -> f32 {
        let foot = &self.feet[side];
        let velocity = stance.velocity.xz();
        let Some(way) = velocity.try_normalize().filter(|_| foot.step.is_none()) else {
            return f32::INFINITY;
        };
        let home = stance.position.xz() + self.home(anatomy, side, self.facing.value);
        let forward = smooth(1.6 * way.dot(turned(Vec2::Y, foot.print.heading)));
        let usual = velocity.length() * (self.pace.duty / self.pace.cadence - self.pace.lead);
        let leg = anatomy.leg_length();
        let reach = (0.45 * leg).lerp((1.04 * usual).clamp(0.7 * leg, 0.9 * leg), forward);
        let stray = home - foot.print.ground();
        let across = way.perp_dot(stray);
        ((reach * reach - across * across).max(0.0).sqrt() - stray.dot(way)) / velocity.length()
    }

    /// Moves one foot on by `turns` of the clock.
    fn tread(
        &mut self,
        anatomy: &Anatomy,
        stance: &Stance,
        side: usize,
        turns: f32,
        stranded: bool,
    ) {
        let (pace, strike) = (self.pace, self.strike());
        let foot = &mut self.feet[side];
        let mut since = foot.phase;
        foot.phase += turns;
        let due = foot.phase >= pace.duty && foot.phase < 0.85 && !foot.closed;
        if foot.step.is_none() && (due || stranded) {
            // It left between two frames, unless it is out of turn.
            if due && since < pace.duty {
                since = pace.duty;
                foot.pitch = foot.pitch.max(foot.rolled(&pace, since));
            }
            foot.step = Some(Step::new(foot.print, foot.pitch));
        }
        if let Some(mut step) = foot.step {
            let (at, heading) = self.landing(anatomy, stance, side);
            let (other, facing) = (self.feet[1 - side].ankle.at, self.facing.value);
            let (foot, shape) = (&mut self.feet[side], &anatomy.feet[side]);
            step.aim(shape, anatomy.stature, at, heading, stance.terrain);
            if foot.phase < 1.0 {
                let share = (foot.phase - since) / (1.0 - since);
                (foot.ankle, foot.pitch) =
                    step.advance(shape, anatomy.stature, &pace, strike, share);
                foot.ankle.at +=
                    passing(anatomy, side, foot.ankle.at - other, facing, step.progress);
                foot.toes = shape.toes(foot.pitch) * (1.0 - smooth(step.progress / 0.6));
                // It skims the ground only as it leaves and lands.
                let room = 0.008
                    * anatomy.stature
                    * (8.0 * step.progress * (1.0 - step.progress)).min(1.0);
                let depth = shape.depth(&foot.ankle, foot.toes, |at| (stance.terrain)(at.xz()));
                foot.ankle.at.y += (depth + room).clamp(0.0, HIGHEST * anatomy.stature);
                foot.step = Some(step);
                return;
            }
            (foot.print, foot.sought, foot.step) = (step.goal, step.sought, None);
            (foot.struck, foot.pitch) = (strike, strike);
        }
        let foot = &mut self.feet[side];
        if foot.phase >= 1.0 {
            foot.phase -= 1.0;
        }
        // One that has closed stays flat while the other catches up.
        let rolled =
            foot.rolled(&if foot.closed { Pace { vigour: 0.0, ..pace } } else { pace }, foot.phase);
        foot.rock(anatomy, side, rolled);
    }

    /// Where a foot in the air should land, and facing which way.
    fn landing(&self, anatomy: &Anatomy, stance: &Stance, side: usize) -> (Vec2, f32) {
        let (left, other) = (self.until_landing(side).max(0.0), &self.feet[1 - side]);
        let other = other.step.map_or(other.print, |step| step.goal);
        let ahead = left + self.pace.lead;
        let brisk = smooth(self.travel.length() / (0.5 * anatomy.stature));
        let wish = (self.heading + shortest(self.facing.value - self.heading) * 0.5 * brisk)
            + self.turning * ahead * 0.6 * brisk;
        // A foot turns well out from the other, but hardly in.
        let opens = shortest(wish - other.heading + self.toe_out(1 - side)) * OUTWARD[side];
        let opens = opens.clamp(-0.45 - 0.6 * brisk, 1.35) * OUTWARD[side];
        let heading = other.heading - self.toe_out(1 - side) + opens;

        let velocity = turned(stance.velocity.xz(), self.turning * ahead * 0.4);
        let most = Vec2::new(0.2, 0.47) * anatomy.leg_length();
        let lead = turned(turned(velocity * self.pace.lead, -heading).clamp(-most, most), heading);
        let at = stance.position.xz() + velocity * left + lead + self.home(anatomy, side, heading);
        let beside = turned(at - other.ground(), -heading);
        let room = 0.07
            * anatomy.stature
            * (1.0 - smooth(beside.y.abs() / (0.2 * anatomy.stature) - 0.5) * 2.0);
        let short = (room - beside.x * OUTWARD[side]).clamp(0.0, 0.1 * anatomy.stature);
        (at + turned(Vec2::X * short * OUTWARD[side], heading), heading + self.toe_out(side))
    }

    /// In a jump the feet draw in under the body, and are left ready to come down there.
    fn hang(&mut self, anatomy: &Anatomy, stance: &Stance, seconds: f32) {
        let drawn = closing(12.0 * tempo(anatomy.stature), seconds);
        let height = stance.altitude / anatomy.stature;
        for side in 0..2 {
            let home = stance.position.xz() + self.home(anatomy, side, stance.heading);
            let foot = &mut self.feet[side];
            let was = foot.step.take().map_or(foot.print, |step| step.glide);
            let at = (was.ground() + stance.velocity.xz() * seconds).lerp(home, drawn);
            let heading = was.heading + shortest(stance.heading - was.heading) * drawn;
            foot.print = anatomy.feet[side].print(at, heading, stance.terrain);
            (foot.sought, foot.struck, foot.closed) = (at, 0.0, true);
            foot.rock(anatomy, side, (height * 4.0).min(0.6));
            foot.ankle.at += Vec3::Y * stance.altitude;
        }
        self.stepping = false;
    }
}

impl Tread {
    /// The pitch of a foot that is down, at a phase of the cycle.
    fn rolled(&self, pace: &Pace, phase: f32) -> f32 {
        let down = phase / pace.duty;
        let [walking, running] = HEEL_RISE.each_ref().map(|curve| through(curve, down).max(0.0));
        let push = pace.vigour.clamp(0.0, 1.0).lerp(smooth(pace.vigour), 0.5)
            + 0.2 * (pace.vigour - 1.0).clamp(0.0, 0.3);
        self.struck * through(&STRIKE, down * 5.0).max(0.0) + push * walking.lerp(running, pace.run)
    }

    /// Pitches a foot that is down.
    pub fn rock(&mut self, anatomy: &Anatomy, side: usize, pitch: f32) {
        let (foot, print) = (&anatomy.feet[side], &self.print.place);
        let turn = print.turn * Quat::from_rotation_x(pitch);
        self.ankle = Place { at: print.point(foot.rocked(pitch)), turn };
        (self.pitch, self.toes) = (pitch, foot.toes(pitch));
    }
}
