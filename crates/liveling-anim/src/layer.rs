//! A clip as it plays on one body: by a weight, and under a mask.

use crate::humanoid::Landmarks;
use crate::{Body, Clip, Gesture, Joint};
use glam::Vec3;

/// The most layers that a body's pose has.
pub const MOST_LAYERS: usize = 8;

/// The joints that a layer moves, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mask(u32);

impl Mask {
    /// Every joint.
    pub const ALL: Self = Self(u32::MAX);

    /// Just these joints.
    pub fn of(joints: impl IntoIterator<Item = Joint>) -> Self {
        Self(joints.into_iter().fold(0, |bits, joint| bits | 1 << joint.index()))
    }

    /// Every joint from the first to the last.
    pub(crate) fn between(first: Joint, last: Joint) -> Self {
        Self((2 << last.index()) - (1 << first.index()))
    }

    /// Whether this joint is one of them.
    pub fn has(self, joint: Joint) -> bool {
        self.0 >> joint.index() & 1 == 1
    }
}

impl std::ops::BitOr for Mask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A clip that is playing on one body in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a> {
    /// What it plays.
    pub gesture: &'a Gesture,
    /// Tells this playing from any other of the same body's.
    pub serial: u64,
    /// Seconds of the clip since it began.
    pub elapsed: f32,
    /// Seconds of the clip since it was released, if it has been.
    pub released: Option<f32>,
    /// Seconds of the clip in one of the world's.
    pub speed: f32,
    /// Whether left and right are swapped.
    pub mirrored: bool,
    /// How much of it shows, from 0 to 1.
    pub weight: f32,
    /// The joints that it moves.
    pub mask: Mask,
    /// In the world's space.
    pub target: Option<Landmarks>,
    /// Likewise.
    pub viewer: Option<Vec3>,
}

impl<'a> Layer<'a> {
    /// A clip at its start, over the whole body.
    pub fn of(gesture: &'a Gesture) -> Self {
        Self {
            gesture,
            serial: 0,
            elapsed: 0.0,
            released: None,
            speed: 1.0,
            mirrored: false,
            weight: 1.0,
            mask: Mask::ALL,
            target: None,
            viewer: None,
        }
    }

    /// A weight that chases 0 never quite gets there.
    pub(crate) fn shows(&self) -> bool {
        self.weight > 1e-4
    }

    pub(crate) fn weight_of(&self, joint: Joint) -> f32 {
        if self.mask.has(joint) { self.weight } else { 0.0 }
    }

    /// The body's own clip that this stands for, if the body has it, and how far that has got. It is
    /// stretched to the time that the world gives it.
    pub fn own<'b>(&self, body: &'b Body) -> Option<(&'b Clip, f32)> {
        let name = self.gesture.own.as_ref()?;
        let clip = body.clips.iter().find(|clip| clip.name == *name)?;
        let share = self.elapsed / self.gesture.seconds().iter().sum::<f32>();
        Some((clip, clip.seconds * if self.gesture.loops() { share.fract() } else { share }))
    }
}
