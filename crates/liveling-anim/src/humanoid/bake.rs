//! Records a person's gait or a gesture as a plain clip, for export.

use super::{Gesture, Joint, Solver};
use crate::animator::{Animator, AnimatorInput};
use crate::{Body, Clip, Layer, Stance, Surroundings, Track, Transform};
use glam::{Affine3A, Quat, Vec3};

/// Keys in a cycle of two steps, and in a round of standing about.
const KEYS: [u32; 2] = [48, 120];
/// Cycles that a gait runs for before it is recorded.
const SETTLING: u32 = 6;
/// Keys in a second of a gesture.
const RATE: f32 = 30.0;

/// A person who goes straight ahead over level ground.
struct Recorder<'a> {
    body: &'a Body,
    animator: Animator,
    locals: Vec<Transform>,
    speed: f32,
    idles: bool,
    time: f64,
    tracks: Vec<Track>,
    /// For each of its correctives.
    morphs: Vec<(usize, Vec<(f32, f32)>)>,
}

impl<'a> Recorder<'a> {
    fn new(body: &'a Body, speed: f32, seed: u32) -> Option<Self> {
        let humanoid = body.humanoid.as_ref().filter(|_| speed.is_finite())?;
        let track = |bone| Track { bone, translation: vec![], rotation: vec![], scale: vec![] };
        let joints = Joint::all().take(super::pose::JOINTS);
        let fingers = (0..10).flat_map(|it| humanoid.finger(body, it / 5, it % 5));
        let mut recorder = Self {
            body,
            animator: Animator::new(body, seed)?,
            locals: body.rig.bones.iter().map(|bone| bone.rest).collect(),
            speed,
            idles: false,
            time: 0.0,
            tracks: joints
                .filter_map(|joint| humanoid.bone(joint))
                .chain(fingers)
                .map(track)
                .collect(),
            morphs: body.correctives.iter().map(|it| (it.morph, Vec::new())).collect(),
        };
        recorder.advance(None, 0.0);
        Some(recorder)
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
        let input = AnimatorInput {
            body: self.body,
            stance: &stance,
            layers: &[layer],
            surroundings: Surroundings::default(),
            reaches: true,
            // Breath would keep anything else from ending as it began.
            time: self.idles.then_some(self.time),
            seconds,
        };
        self.animator.advance(input, &mut self.locals);
    }

    fn period(&self) -> f32 {
        self.animator.solver.as_ref().map_or(1.0, Solver::period)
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
        let mut bones = vec![Affine3A::IDENTITY; self.locals.len()];
        self.body.rig.chain(&self.locals, &mut bones);
        bones
            .iter_mut()
            .zip(self.body.rig.bind_pose())
            .for_each(|(bone, rest)| *bone *= rest.inverse());
        for ((_, keys), corrective) in self.morphs.iter_mut().zip(&self.body.correctives) {
            keys.push((time, corrective.weight(&bones)));
        }
    }

    fn finish(mut self, name: &str, seconds: f32) -> Clip {
        for track in &mut self.tracks {
            let rest = self.body.rig.bones[track.bone.index()].rest.translation;
            if track.translation.iter().all(|key| key.1 == rest) {
                track.translation.clear();
            }
        }
        Clip { name: name.into(), seconds, tracks: self.tracks, morphs: self.morphs }
    }
}

impl Clip {
    /// One round of a person's gait at a speed in metres a second, on the spot. At 0 it is the
    /// idle. Its last key is its first, so it loops. Nothing if the body is not a humanoid.
    pub fn of_gait(body: &Body, name: &str, speed: f32, seed: u32) -> Option<Self> {
        let mut recorder = Recorder::new(body, speed, seed)?;
        recorder.idles = speed == 0.0;
        let keys = KEYS[usize::from(recorder.idles)];
        recorder.advance(None, 1e-3);
        for _ in 0..keys * if recorder.idles { 1 } else { SETTLING } {
            recorder.advance(None, recorder.period() / keys as f32);
        }
        let (seconds, first) = (recorder.period(), recorder.locals.clone());
        for key in 0..keys {
            recorder.record(seconds * key as f32 / keys as f32);
            recorder.advance(None, seconds / keys as f32);
        }
        recorder.locals = first;
        recorder.record(seconds);
        Some(recorder.finish(name, seconds))
    }

    /// A gesture from standing to standing, with one round of any loop. Whatever it would do to a
    /// target is left out. Nothing if the body is not a humanoid.
    pub fn of_gesture(body: &Body, gesture: &Gesture) -> Option<Self> {
        let mut recorder = Recorder::new(body, 0.0, 0)?;
        let [opening, round, ending] = gesture.seconds();
        let (release, end) = (opening + round, opening + round + ending);
        recorder.advance(None, 2.0);
        recorder.record(0.0);
        let (mut time, mut key) = (0.0, 0.0);
        while time <= end || !recorder.animator.is_settled() {
            key += 1.0;
            time = key / RATE;
            let released = (time > release).then_some(time - release);
            let layer = Layer { elapsed: time, released, ..Layer::of(gesture) };
            recorder.advance((time <= end).then_some(layer), 1.0 / RATE);
            recorder.record(time);
        }
        Some(recorder.finish(&gesture.name, time))
    }
}
