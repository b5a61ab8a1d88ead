//! The mapping from numbers to bones. A body lists its own, so nothing here knows any anatomy.

use crate::attention::wander;
use crate::{BoneId, Transform};
use glam::{Quat, Vec2, Vec3};
use std::f32::consts::TAU;

/// A number that changes from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// Always 1.
    Constant,
    /// The recipe's channel of this index.
    Channel(usize),
    /// 0 with open eyes, and 1 at the bottom of a blink.
    Blink,
    /// How far speech has opened the mouth, from 0 to 1.
    Mouth,
    /// The angle to what is being looked at, leftward.
    GazeYaw,
    /// The same, downward.
    GazePitch,
    /// [`Self::GazeYaw`] as something heavier than an eye follows it.
    SlowYaw,
    /// [`Self::GazePitch`] as something heavier than an eye follows it.
    SlowPitch,
    /// A sine of time.
    Wave {
        /// In hertz.
        frequency: f32,
        /// In turns.
        phase: f32,
    },
    /// A smooth wander between −1 and 1 that never repeats.
    Noise {
        /// About how many times it turns in a second.
        frequency: f32,
        /// Those of different streams wander apart.
        stream: u8,
    },
    /// A sine of the gait's cycle, which dies away at a standstill.
    Stride {
        /// How many times it repeats in a cycle.
        beats: u8,
        /// In turns.
        phase: f32,
    },
}

/// What a [`Control`]'s value does to its bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// Turns it by that many radians about this unit axis of its own.
    Turn(Vec3),
    /// Moves it by that multiple of this offset.
    Shift(Vec3),
    /// Flattens it along y by that many e-folds, and widens it to keep its volume.
    Squash,
    /// Enlarges it by that many e-folds.
    Swell,
}

/// A weighted sum of signals, acting on one bone.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// The bone.
    pub bone: BoneId,
    /// What happens to it.
    pub effect: Effect,
    /// Each signal with its weight.
    pub terms: Vec<(Signal, f32)>,
    /// The least and the most that the sum may be.
    pub range: [f32; 2],
}

/// The value of every [`Signal`] in one frame.
pub(super) struct Signals<'a> {
    pub channels: &'a [f32],
    pub blink: f32,
    pub mouth: f32,
    pub gaze: Vec2,
    pub slow_gaze: Vec2,
    pub time: f64,
    pub cycle: f32,
    pub effort: f32,
}

impl Signals<'_> {
    pub fn sum(&self, terms: &[(Signal, f32)]) -> f32 {
        // Nearly all of a face's terms are channels, which are worth a branch of their own.
        let read = |signal| match signal {
            Signal::Channel(index) => self.channel(index),
            other => self.read(other),
        };
        terms.iter().map(|&(signal, by)| read(signal) * by).sum()
    }

    fn channel(&self, index: usize) -> f32 {
        self.channels.get(index).copied().unwrap_or(0.0)
    }

    #[inline(never)]
    fn read(&self, signal: Signal) -> f32 {
        match signal {
            Signal::Constant => 1.0,
            Signal::Channel(index) => self.channel(index),
            Signal::Blink => self.blink,
            Signal::Mouth => self.mouth,
            Signal::GazeYaw => self.gaze.x,
            Signal::GazePitch => self.gaze.y,
            Signal::SlowYaw => self.slow_gaze.x,
            Signal::SlowPitch => self.slow_gaze.y,
            Signal::Wave { frequency, phase } => {
                libm::sinf(TAU * ((self.time * f64::from(frequency)).fract() as f32 + phase))
            }
            Signal::Noise { frequency, stream } => wander(stream, self.time * f64::from(frequency)),
            Signal::Stride { beats, phase } => {
                self.effort * libm::sinf(TAU * (self.cycle * f32::from(beats) + phase))
            }
        }
    }
}

impl Control {
    pub(super) fn apply(&self, signals: &Signals, bone: &mut Transform) {
        let value = signals.sum(&self.terms).max(self.range[0]).min(self.range[1]);
        match self.effect {
            Effect::Turn(axis) => bone.rotation *= Quat::from_axis_angle(axis, value),
            Effect::Shift(offset) => bone.translation += offset * value,
            Effect::Squash => {
                let wider = libm::expf(value / 2.0);
                bone.scale *= Vec3::new(wider, 1.0 / (wider * wider), wider);
            }
            Effect::Swell => bone.scale *= libm::expf(value),
        }
    }
}
