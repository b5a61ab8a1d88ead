//! One foot's way through the air, from one print to the next.
//!
//! A walk's curves come from the mean joint angles of 42 adults (Fukuchi, Fukuchi and Duarte 2018),
//! carried through a leg of usual proportions. Each is given at eighths of the swing.

use super::foot::{Foot, Print};
use super::pace::Pace;
use super::pose::Place;
use crate::Terrain;
use crate::ease::{shortest, smooth, through};
use glam::{FloatExt, Quat, Vec2, Vec3, Vec3Swizzles};

/// The most that a foot is lifted over, in statures.
pub(super) const HIGHEST: f32 = 0.3;

/// A swing's shape: in a small step, a walk and a run.
type Curves = [[f32; 9]; 3];

/// The share of the way that the ankle has come.
const TRAVEL: Curves = [
    [0.0, 0.035, 0.15, 0.315, 0.5, 0.685, 0.85, 0.965, 1.0],
    [0.0, 0.077, 0.19, 0.32, 0.472, 0.645, 0.818, 0.948, 1.0],
    [0.0, 0.055, 0.16, 0.305, 0.475, 0.655, 0.825, 0.945, 1.0],
];
/// The ankle's rise, in statures, over what is left of its heel's.
const LIFT: Curves = [
    [0.0, 0.007, 0.017, 0.023, 0.023, 0.019, 0.012, 0.005, 0.0],
    [0.0, 0.033, 0.051, 0.048, 0.03, 0.012, 0.004, 0.002, 0.0],
    [0.0, 0.055, 0.115, 0.138, 0.12, 0.08, 0.042, 0.017, 0.0],
];
/// What is left of the height to which the heel had raised the ankle.
const RAISED: [f32; 9] = [1.0, 0.93, 0.75, 0.52, 0.3, 0.13, 0.03, 0.0, 0.0];
/// What is left of the pitch with which the foot left, against that with which it will land.
const TRAILING: [f32; 9] = [1.0, 1.0, 0.93, 0.79, 0.59, 0.37, 0.16, 0.03, 0.0];
/// More pitch than that, in radians, as the foot hangs from a folded knee.
const HANGING: Curves = [
    [0.0, 0.08, 0.17, 0.2, 0.16, 0.09, 0.02, -0.01, 0.0],
    [0.0, 0.14, 0.13, 0.08, 0.04, 0.01, 0.0, 0.0, 0.0],
    [0.0, 0.35, 0.6, 0.62, 0.45, 0.2, 0.02, -0.03, 0.0],
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// From 0 to 1.
    pub progress: f32,
    pub goal: Print,
    /// The point that the goal was sought at, which an edge may have moved it from.
    pub sought: Vec2,
    /// The print that it left, and the pitch that it left with.
    from: Print,
    pitch: f32,
    /// A print that glides from the one to the other, and the share of the way that it has come.
    pub glide: Print,
    come: f32,
    /// How much higher it must go to clear what lies between.
    hurdles: [f32; 9],
}

impl Step {
    pub fn new(from: Print, pitch: f32) -> Self {
        let sought = from.ground();
        Self {
            progress: 0.0,
            goal: from,
            sought,
            from,
            pitch,
            glide: from,
            come: 0.0,
            hurdles: [0.0; 9],
        }
    }

    /// Heads for a new place. The nearer it is to landing, the less it heeds.
    pub fn aim(&mut self, foot: &Foot, stature: f32, at: Vec2, heading: f32, terrain: Terrain) {
        let heed = ((0.92 - self.progress) * 3.5).clamp(0.0, 1.0);
        let (shift, twist) =
            ((at - self.sought) * heed, shortest(heading - self.goal.heading) * heed);
        if shift.length() < 0.01 * foot.length() && twist.abs() < 0.01 {
            return;
        }
        self.sought += shift;
        self.goal = foot.print(self.sought, shortest(self.goal.heading + twist), terrain);
        self.hurdles = self.survey(foot, stature, terrain);
    }

    /// How much higher than the line between its prints the ground is, at eighths of the way. Each
    /// counts its neighbours too, so that the foot rises early and comes down late.
    fn survey(&self, foot: &Foot, stature: f32, terrain: Terrain) -> [f32; 9] {
        let (from, to) = (self.from.place, self.goal.place);
        let above = |at: Vec3| terrain(at.xz()) - at.y;
        let [start, end] = [from.turn, to.turn].map(|turn| turn * Vec3::Y);
        let strays =
            [start.dot(to.at - from.at), end.dot(to.at - from.at), above(from.at.midpoint(to.at))];
        if strays.iter().all(|it| it.abs() < 0.01 * stature) {
            return [0.0; 9];
        }
        let needs: [f32; 9] = std::array::from_fn(|eighth| {
            let there = from.toward(&to, eighth as f32 / 8.0);
            let [heel, toe] =
                [-0.15, 0.8].map(|along| above(there.point(Vec3::Z * along * foot.length())));
            // A wall beside the way is not for stepping over.
            Some(heel.max(toe).max(0.0)).filter(|it| *it < HIGHEST * stature).unwrap_or(0.0)
        });
        std::array::from_fn(|at| match at {
            0 | 8 => 0.0,
            _ => needs[at].max(0.9 * needs[at - 1].max(needs[at + 1])),
        })
    }

    /// Covers `share` of what is left. It gives the ankle and its pitch, which ends at `strike`.
    pub fn advance(
        &mut self,
        foot: &Foot,
        stature: f32,
        pace: &Pace,
        strike: f32,
        share: f32,
    ) -> (Place, f32) {
        self.progress += (1.0 - self.progress) * share;
        let progress = self.progress;
        let (walk, run) = (smooth(pace.vigour / 0.8), pace.run);
        let shaped = |curves: &Curves, [walking, running]: [f32; 2]| {
            let [small, easy, fast] = curves.each_ref().map(|curve| through(curve, progress));
            small.lerp(easy * walking, walk).lerp(fast * running, run)
        };
        let come = shaped(&TRAVEL, [1.0; 2]).clamp(self.come, 1.0);
        let part = if come < 1.0 { (come - self.come) / (1.0 - self.come) } else { 1.0 };
        let Print { place, heading } = self.glide;
        self.glide = Print {
            place: place.toward(&self.goal.place, part),
            heading: heading + shortest(self.goal.heading - heading) * part,
        };
        self.come = come;

        let size =
            [pace.vigour.clamp(0.0, 1.0).lerp(1.0, 0.3), (pace.vigour - 0.72).clamp(0.3, 1.3)];
        let (left, landing) = (foot.rocked(self.pitch), foot.rocked(strike));
        let height = landing.y.lerp(left.y, through(&RAISED, progress));
        let hurdle = through(&self.hurdles, come).max(0.0);
        let lift = shaped(&LIFT, size) * stature + hurdle;
        let pitch = strike.lerp(self.pitch, through(&TRAILING, progress)) + shaped(&HANGING, size);
        let at = self.glide.place.point(left.lerp(landing, come).with_y(height)) + Vec3::Y * lift;
        (Place { at, turn: self.glide.place.turn * Quat::from_rotation_x(pitch) }, pitch)
    }

    /// The rise over the run, from its last print to its next.
    pub fn grade(&self, stature: f32) -> f32 {
        let way = self.goal.place.at - self.from.place.at;
        way.y / way.xz().length().max(0.2 * stature)
    }

    /// The height of the ground that it is between, moving evenly with time.
    pub fn level(&self) -> f32 {
        self.from.place.at.y.lerp(self.goal.place.at.y, self.progress)
    }
}
