//! How a person of some stature moves at some speed: the figures of one cycle, which is two steps.

use crate::ease::smooth;
use glam::{FloatExt, Vec2};

const GRAVITY: f32 = 9.81;
/// The stature for which figures in metres and seconds are given here.
const USUAL: f32 = 1.7;
/// Adults break into a run at about this speed in m/s, and drop back to a walk at this one.
const RUNS: [f32; 2] = [2.1, 1.95];
/// Below this Froude number, steps get shorter and no slower.
const DAWDLE: f32 = 0.09;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// Cycles a second.
    pub cadence: f32,
    /// The share of a cycle that a foot is down for.
    pub duty: f32,
    /// A foot lands so many seconds of travel ahead of its place.
    pub lead: f32,
    /// The way covered forward in a cycle, over that of an easy walk.
    pub vigour: f32,
    /// From 0 for a walk to 1 for a run.
    pub run: f32,
}

/// Like a pendulum's, a body's times grow with the root of its size.
pub(super) fn tempo(stature: f32) -> f32 {
    (USUAL / stature).sqrt()
}

impl Pace {
    /// Whether a speed calls for a run, in one who is or is not running already.
    pub fn runs(stature: f32, speed: f32, running: bool) -> bool {
        speed > RUNS[usize::from(running)] * (stature / stature.clamp(1.5, 2.0)).sqrt()
    }

    /// `travel` is the velocity to the left and forward, and `grade` the ground's rise over its run.
    pub fn new(stature: f32, travel: Vec2, grade: f32, run: f32) -> Self {
        let (speed, tempo) = (travel.length(), tempo(stature));
        let natural = (GRAVITY * stature).sqrt();
        let froude = (speed / natural).max(DAWDLE);
        // The stride of measured adults.
        let stride = 1.374 * stature * libm::powf(froude, 0.517);
        let walking =
            (froude * natural / stride).max(0.95 * tempo * (1.0 - speed / natural / 0.12));
        // A run's cadence depends on size less than a pendulum's does, among adults.
        let adult = self::tempo(stature.clamp(1.5, 2.0));
        let faster = speed * tempo - 2.0;
        let running = (163.0 + 7.0 * faster) / 120.0 * tempo * (1.3 - 0.3 * adult);
        // Steps to the side or backward cannot be long, so they are quick.
        let awkward = (travel.x.abs() / 0.25).max(-travel.y / 0.6) / stature;
        // Nor can those on stairs.
        let steep = 1.0 + 1.7 * (grade.abs() - 0.3).clamp(0.0, 0.3) * (1.0 - run);
        let cadence = (walking.lerp(running, run) * steep).max(awkward.min(2.0 * tempo));

        let stride = (speed / cadence).max(1e-3 * stature);
        let walking = (0.618 - 0.22 * (froude - 0.306)).clamp(0.565, 0.66);
        let running = (0.4 - 0.045 * faster).clamp(0.25, 0.42).min(0.46 * stature / stride);
        let duty = walking.lerp(running, run);
        // Going forward, a foot lands nearer than it leaves, since its rising heel lengthens the leg.
        let forward = smooth(travel.y / speed.max(1e-6));
        let ahead = (0.24 * stride).min(0.115 * stature + 0.09 * stride).lerp(0.11 * stature, run);
        let lead = (duty / 2.0).lerp((ahead / stride).min(duty / 2.0), forward) / cadence;
        let vigour = (travel.y / cadence / (0.745 * stature)).clamp(-0.6, 2.0);
        Self { cadence, duty, lead, vigour, run }
    }
}
