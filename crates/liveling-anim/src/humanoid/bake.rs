//! Records a person's gait or a gesture as a plain clip, for export.

use super::animator::{AnimatorInput, HumanoidAnimator};
use super::layer::Layer;
use super::{Gesture, Joint};
use crate::{Body, Clip, Stance, Track, Transform};
use glam::{Quat, Vec3};

/// Keys in a cycle of two steps, and in a round of standing about.
const KEYS: [u32; 2] = [48, 120];
/// Cycles that a gait runs for before it is recorded.
const SETTLING: u32 = 6;
/// Keys in a second of a gesture.
const RATE: f32 = 30.0;

/// A person who goes straight ahead over level ground.
struct Recorder<'a> {
    body: &'a Body,
    animator: HumanoidAnimator,
    locals: Vec<Transform>,
    speed: f32,
    idles: bool,
    time: f64,
    tracks: Vec<Track>,
}

impl<'a> Recorder<'a> {
    fn new(body: &'a Body, speed: f32, seed: u32) -> Option<Self> {
        let humanoid = body.humanoid.as_ref().filter(|_| speed.is_finite())?;
        let track = |bone| Track { bone, translation: vec![], rotation: vec![], scale: vec![] };
        let joints = Joint::all().take(super::pose::JOINTS);
        let mut studio = Self {
            body,
            animator: HumanoidAnimator::new(body, humanoid, seed),
            locals: body.rig.bones.iter().map(|bone| bone.rest).collect(),
            speed,
            idles: false,
            time: 0.0,
            tracks: joints.filter_map(|joint| humanoid.bone(joint)).map(track).collect(),
        };
        studio.advance(None, 0.0);
        Some(studio)
    }

    fn advance(&mut self, layer: Option<Layer>, seconds: f32) {
        self.time += f64::from(seconds);
        let stance = Stance {
            position: Vec3::Z * self.speed * self.time as f32,
            heading: 0.0,
            velocity: Vec3::Z * self.speed,
            altitude: 0.0,
            gaze: None,
            channels: &[],
            terrain: &|_| 0.0,
        };
        let direction = AnimatorInput {
            body: self.body,
            stance: &stance,
            layers: &[layer],
            reaches: true,
            seconds,
        };
        // Breath would keep anything else from ending as it began.
        let time = self.idles.then_some(self.time);
        self.animator.advance(direction, time, false, &mut self.locals);
    }

    fn record(&mut self, time: f32) {
        for track in &mut self.tracks {
            let Transform { translation, rotation, .. } = self.locals[track.bone.index()];
            let before = track.rotation.last().map_or(Quat::IDENTITY, |key| key.1);
            track
                .rotation
                .push((time, if before.dot(rotation) < 0.0 { -rotation } else { rotation }));
            track.translation.push((time, translation));
        }
    }

    fn finish(mut self, name: &str, seconds: f32) -> Clip {
        for track in &mut self.tracks {
            let rest = self.body.rig.bones[track.bone.index()].rest.translation;
            if track.translation.iter().all(|key| key.1 == rest) {
                track.translation.clear();
            }
        }
        Clip { name: name.into(), seconds, tracks: self.tracks, ..Clip::default() }
    }
}

impl Clip {
    /// One round of a person's gait at a speed in metres a second, on the spot. At 0 it is the
    /// idle. Its last key is its first, so it loops. Nothing if the body is not a humanoid.
    pub fn of_gait(body: &Body, name: &str, speed: f32, seed: u32) -> Option<Self> {
        let mut studio = Recorder::new(body, speed, seed)?;
        studio.idles = speed == 0.0;
        let keys = KEYS[usize::from(studio.idles)];
        studio.advance(None, 1e-3);
        for _ in 0..keys * if studio.idles { 1 } else { SETTLING } {
            studio.advance(None, studio.animator.period() / keys as f32);
        }
        let (seconds, first) = (studio.animator.period(), studio.locals.clone());
        for key in 0..keys {
            studio.record(seconds * key as f32 / keys as f32);
            studio.advance(None, seconds / keys as f32);
        }
        studio.locals = first;
        studio.record(seconds);
        Some(studio.finish(name, seconds))
    }

    /// A gesture from standing to standing, with one round of any loop. Whatever it would do to a
    /// target is left out. Nothing if the body is not a humanoid.
    pub fn of_gesture(body: &Body, gesture: &Gesture) -> Option<Self> {
        let mut studio = Recorder::new(body, 0.0, 0)?;
        let [opening, round, ending] = gesture.seconds();
        let (release, end) = (opening + round, opening + round + ending);
        studio.advance(None, 2.0);
        studio.record(0.0);
        let (mut time, mut key) = (0.0, 0.0);
        while time <= end || !studio.animator.is_settled() {
            key += 1.0;
            time = key / RATE;
            let released = (time > release).then_some(time - release);
            let layer = Layer { elapsed: time, released, ..Layer::of(gesture) };
            studio.advance((time <= end).then_some(layer), 1.0 / RATE);
            studio.record(time);
        }
        Some(studio.finish(&gesture.name, time))
    }
}
