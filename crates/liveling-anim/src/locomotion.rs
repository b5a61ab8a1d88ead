//! Moves a body by its artist's clips: picks the one that suits its speed, and plays it at the
//! rate that keeps its feet from skating.

use crate::{Body, Clip, Transform};
use std::sync::Arc;

/// Seconds over which one pace gives way to the next.
const FADE: f32 = 0.22;
/// Below this share of its slowest clip's speed, a body stands.
const STANDING: f32 = 0.12;
/// A speed must pass the border of two paces by this factor, so that it does not flicker there.
const MARGIN: f32 = 1.08;
/// Standing, walking and running.
const MOST_PACES: usize = 3;

/// A clip that loops on the spot.
#[derive(Clone, Debug)]
pub struct Pace {
    /// The motion.
    pub clip: Arc<Clip>,
    /// How fast the body goes when it plays as it was made, in metres a second. 0 for standing.
    pub speed: f32,
    /// The share of it at which the left foot lands, which keeps two paces in step.
    pub phase: f32,
}

#[derive(Clone, Debug)]
pub(super) struct LocomotionPlayer {
    /// Nothing until it has first moved.
    current: Option<usize>,
    shares: [f32; MOST_PACES],
    /// How far the standing clip has got, and how far the stride has, from 0 to 1.
    resting: f32,
    striding: f32,
    /// Room for one clip's pose.
    sampled: Vec<Transform>,
}

impl LocomotionPlayer {
    pub fn new(seed: u32) -> Self {
        let start = (seed.wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32;
        Self {
            current: None,
            shares: [0.0; MOST_PACES],
            resting: start,
            striding: start,
            sampled: Vec::new(),
        }
    }

    /// `paces` start with standing, and rise in speed.
    pub fn advance(&mut self, paces: &[Pace], speed: f32, seconds: f32) {
        let Some(standing) = paces.first() else { return };
        let is_due = |&pace: &usize| {
            let (below, own) = (paces[pace - 1].speed, paces[pace].speed);
            let border = if pace == 1 { own * STANDING } else { (below * own).sqrt() };
            speed > if self.current >= Some(pace) { border / MARGIN } else { border * MARGIN }
        };
        let wanted = (1..paces.len().min(MOST_PACES)).rfind(is_due).unwrap_or(0);
        let gain = if self.current.replace(wanted).is_none() { 1.0 } else { seconds / FADE };
        let others = 1.0 - self.shares[wanted];
        let kept = if others > gain { (others - gain) / others } else { 0.0 };
        self.shares = self.shares.map(|share| share * kept);
        self.shares[wanted] = 1.0 - others * kept;

        let going = paces.iter().zip(self.shares).skip(1);
        let (stride, share) = going.fold((0.0, 0.0), |sum, (pace, share)| {
            (sum.0 + share * pace.speed * pace.clip.seconds, sum.1 + share)
        });
        if stride > 0.0 {
            self.striding = (self.striding + speed * seconds * share / stride).fract();
        }
        self.resting = (self.resting + seconds / standing.clip.seconds.max(0.01)).fract();
    }

    /// Each clip that is playing, with its time and its share.
    fn playing<'a>(
        &self,
        paces: &'a [Pace],
    ) -> impl Iterator<Item = (&'a Clip, f32, f32)> + use<'a> {
        let Self { striding, resting, .. } = *self;
        let playing = paces.iter().zip(self.shares).filter(|it| it.1 > 0.0);
        playing.map(move |(pace, share)| {
            let through = if pace.speed > 0.0 { striding + pace.phase } else { resting };
            (&*pace.clip, through.fract() * pace.clip.seconds, share)
        })
    }

    /// Poses `locals`.
    pub fn pose(&mut self, body: &Body, locals: &mut [Transform]) {
        let mut total = 0.0;
        for (clip, time, share) in self.playing(&body.paces) {
            self.sampled.clear();
            self.sampled.extend(body.rig.bones.iter().map(|bone| bone.rest));
            clip.sample(time, &mut self.sampled);
            total += share;
            for (local, other) in locals.iter_mut().zip(&self.sampled) {
                local.translation = local.translation.lerp(other.translation, share / total);
                local.rotation = local.rotation.lerp(other.rotation, share / total);
                local.scale = local.scale.lerp(other.scale, share / total);
            }
        }
    }

    /// Adds the clips' morphs to `weights`.
    pub fn weigh(&self, body: &Body, weights: &mut [f32]) {
        let mut total = 0.0;
        for (clip, time, share) in self.playing(&body.paces) {
            total += share;
            clip.weigh(time, share / total, weights);
        }
    }
}
