//! Chooses where round its subject the camera stands: at the world's angle if it can, and in any case
//! where the head is in the picture and nothing is in the way.

use super::{Director, Operator, Orbit, Subject};
use glam::Vec3;
use liveling_anim::ease::shortest;
use liveling_anim::{Spring, Tuning};
use std::f32::consts::TAU;

/// Takes about three seconds to go round a subject, and half that to get out from behind something.
const ROUNDING: [Tuning; 2] = [
    Tuning { frequency: 0.25, damping: 1.0, response: 0.0 },
    Tuning { frequency: 0.5, damping: 1.0, response: 0.0 },
];
/// The head is kept within this share of the way from the picture's middle to its nearer edge.
const SAFE_AREA: f32 = 0.8;
/// Seconds between two choices.
const RETHINK: f32 = 0.25;
/// The seconds for which a head may be hidden before a cut: in a world with an `angle`, and in one without.
const PATIENCE: [f32; 2] = [0.15, 1.0];
/// The places that it tries round the subject.
const BEARINGS: u8 = 16;
/// Costs count in radians of going round. These are the radians by which it may rise, each with its cost.
const LIFTS: [(f32, f32); 4] = [(0.0, 0.0), (0.22, 1.4), (0.55, 3.2), (0.95, 6.0)];
/// Likewise the shares of the framing distance.
const NEARNESS: [(f32, f32); 2] = [(1.0, 0.0), (0.7, 1.8)];
/// The cost of straying one radian from the world's angle.
const STRAYING: f32 = 2.5;
/// A cut makes going round cheap, but one of fewer radians than this looks like a fault.
const LEAST_CUT: f32 = 0.5;

/// What a camera sees of its subject's head, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Outlook {
    Clear,
    /// Something is about to hide it, or fills the foreground.
    Tight,
    Blocked,
    /// The camera is in a body.
    Buried,
}

impl Outlook {
    fn cost(self) -> f32 {
        [0.0, 4.0, 16.0, 40.0][self as usize]
    }
}

/// The posed world, as it bears on filming one subject.
pub(crate) trait Sight {
    /// With its height counted as the orbit's is.
    fn head(&self, orbit: Orbit) -> Vec3;
    fn outlook(&self, orbit: Orbit) -> Outlook;
}

/// Where the camera is bound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Framing {
    /// From where it is.
    turn: f32,
    /// Radians above the world's pitch.
    pub lift: f32,
    /// A share of the framing distance.
    pub nearness: f32,
    /// Radians a second at which it is going round.
    rounding: f32,
    hurries: bool,
    /// Seconds since the last look, and since the last choice. Neither has been if it has just cut.
    since: Option<[f32; 2]>,
    /// Seconds for which the head has been hidden.
    hidden: f32,
}

impl Framing {
    pub const AFTER_CUT: Self = Self {
        turn: 0.0,
        lift: 0.0,
        nearness: 1.0,
        rounding: 0.0,
        hurries: false,
        since: None,
        hidden: 0.0,
    };
    pub const USUAL: Self = Self { since: Some([0.0, RETHINK]), ..Self::AFTER_CUT };

    /// Lets time pass, and gives the radians that the camera goes round in it.
    pub fn advance(&mut self, seconds: f32) -> f32 {
        self.since = self.since.map(|since| since.map(|it| it + seconds));
        let mut turned = Spring { velocity: self.rounding, ..Spring::default() };
        turned.advance(ROUNDING[usize::from(self.hurries)], self.turn, seconds);
        (self.turn, self.rounding) = (self.turn - turned.value, turned.velocity);
        turned.value
    }
}

impl Director {
    /// Looks at the posed world, and says whether that has made it cut.
    pub fn reframe(&mut self, subject: &Subject, sight: &impl Sight) -> bool {
        if self.framed_by_viewer || self.operator == Operator::Visitor {
            return false;
        }
        let has_angle = self.direction.angle.is_some();
        if has_angle || self.glide.is_none() {
            self.keep_in_picture(sight);
        }
        let (outlook, since) = (sight.outlook(self.orbit()), self.framing.since);
        let [unlooked, unchosen] = since.unwrap_or([0.0, RETHINK]);
        let is_hidden = outlook >= Outlook::Blocked && (has_angle || self.glide.is_none());
        self.framing.hidden = if is_hidden { self.framing.hidden + unlooked } else { 0.0 };
        let is_stuck =
            outlook == Outlook::Buried || self.framing.hidden > PATIENCE[usize::from(!has_angle)];
        let jumps = is_stuck || since.is_none();
        self.framing.since = Some([0.0, unchosen]);
        if !jumps && (unchosen < RETHINK || self.calm) {
            return false;
        }
        let (best, there) = self.choose(subject, sight, jumps);
        self.framing = Framing { hurries: outlook > Outlook::Clear, since: Some([0.0; 2]), ..best };
        // There is no use in a cut to a view that is no better.
        let cuts = jumps && (since.is_none() || there < outlook);
        if cuts {
            let Orbit { yaw, pitch, distance, .. } = self.placed(subject, &best);
            (self.yaw, self.pitch, self.distance) = (yaw, Spring::at(pitch), Spring::at(distance));
            (self.framing.turn, self.framing.rounding) = (0.0, 0.0);
            self.cuts = self.cuts.wrapping_add(is_stuck.into());
            self.keep_in_picture(sight);
        }
        self.framing.hidden *= f32::from(!jumps);
        cuts
    }

    /// The camera's pitch once it has risen as it is bound to.
    pub(super) fn lifted(&self, framing: &Framing) -> f32 {
        (self.direction.pitch + framing.lift).min(self.direction.pitch.max(1.4))
    }

    fn placed(&self, subject: &Subject, framing: &Framing) -> Orbit {
        let (yaw, distance) =
            ((self.yaw + framing.turn).rem_euclid(TAU), subject.distance * framing.nearness);
        Orbit { yaw, pitch: self.lifted(framing), distance, ..self.orbit() }
    }

    /// The framing that costs least, and what is seen from there.
    fn choose(&self, subject: &Subject, sight: &impl Sight, jumps: bool) -> (Framing, Outlook) {
        let is_directed = self.operator == Operator::Director;
        let angle = self.direction.angle.filter(|_| is_directed && (subject.stands || jumps));
        let wanted =
            angle.map(|angle| [angle, -angle].map(|it| shortest(subject.front + it - self.yaw)));
        let round = (0..BEARINGS).map(|it| shortest(TAU * f32::from(it) / f32::from(BEARINGS)));
        let mut tries = Vec::new();
        for turn in wanted.into_iter().flatten().chain([self.framing.turn]).chain(round) {
            let stray =
                wanted.into_iter().flatten().map(|it| shortest(turn - it).abs()).reduce(f32::min);
            let is_jerk = self.framing.since.is_some() && turn.abs() < LEAST_CUT;
            let going =
                if jumps { 0.2 * turn.abs() + 2.0 * f32::from(is_jerk) } else { turn.abs() };
            for ((lift, rising), (nearness, nearing)) in
                LIFTS.into_iter().flat_map(|lift| NEARNESS.map(|it| (lift, it)))
            {
                let cost = going + STRAYING * stray.unwrap_or(0.0) + rising + nearing;
                tries.push((cost, Framing { turn, lift, nearness, ..self.framing }));
            }
        }
        tries.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut best = (f32::INFINITY, self.framing, Outlook::Buried);
        for (cost, framing) in tries {
            if cost >= best.0 {
                break;
            }
            let outlook = sight.outlook(self.placed(subject, &framing));
            // A camera with no angle to keep is steadier if it minds only what hides the head.
            let minds = self.direction.angle.is_some() || outlook != Outlook::Tight;
            let cost = cost + outlook.cost() * f32::from(minds);
            best = if cost < best.0 { (cost, framing, outlook) } else { best };
        }
        (best.1, best.2)
    }

    fn keep_in_picture(&mut self, sight: &impl Sight) {
        let (orbit, back) = (self.orbit(), self.orbit().back());
        let offset = sight.head(orbit) - Vec3::from(orbit.target);
        let room = SAFE_AREA
            * libm::tanf(self.direction.field_of_view / 2.0)
            * (orbit.distance - offset.dot(back));
        let aside = offset.reject_from_normalized(back);
        let over = aside - aside.clamp_length_max(room.max(0.0));
        self.target.iter_mut().zip(over.to_array()).for_each(|(axis, by)| axis.value += by);
    }
}
