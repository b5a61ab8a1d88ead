//! Moves a body by its artist's clips: picks the one that suits its speed, and plays it at the
//! rate that keeps its feet from skating.

use crate::Clip;
use std::sync::Arc;

/// Below this share of its slowest clip's speed, a body stands.
const STANDING: f32 = 0.12;
/// A speed must pass the border of two paces by this factor, so that it does not flicker there.
const MARGIN: f32 = 1.08;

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

/// Which of a body's paces plays, and how far it has got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PaceClock {
    current: usize,
    /// How far the standing clip has got, and how far the stride has, from 0 to 1.
    resting: f32,
    striding: f32,
}

impl PaceClock {
    /// Seconds over which one pace gives way to the next.
    pub const TRANSITION: f32 = 0.22;

    pub fn new(seed: u32) -> Self {
        let start = (seed.wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32;
        Self { current: 0, resting: start, striding: start }
    }

    /// Says whether the pace has changed. `paces` start with standing, and rise in speed.
    pub fn choose(&mut self, paces: &[Pace], speed: f32) -> bool {
        let is_due = |&pace: &usize| {
            let (below, own) = (paces[pace - 1].speed, paces[pace].speed);
            let border = if pace == 1 { own * STANDING } else { (below * own).sqrt() };
            speed > if self.current >= pace { border / MARGIN } else { border * MARGIN }
        };
        let wanted = (1..paces.len()).rfind(is_due).unwrap_or(0);
        std::mem::replace(&mut self.current, wanted) != wanted
    }

    /// The same so many seconds later, or earlier.
    pub fn after(mut self, paces: &[Pace], speed: f32, seconds: f32) -> Self {
        let Pace { clip, speed: own, .. } = &paces[self.current];
        let (share, rate) = match self.is_going() {
            true => (&mut self.striding, speed / own),
            false => (&mut self.resting, 1.0),
        };
        *share = (*share + rate * seconds / clip.seconds.max(0.01)).rem_euclid(1.0);
        self
    }

    pub fn is_going(&self) -> bool {
        self.current > 0
    }

    /// The clip that is playing, and its time.
    pub fn playing<'a>(&self, paces: &'a [Pace]) -> (&'a Clip, f32) {
        let Pace { clip, phase, .. } = &paces[self.current];
        let through = if self.is_going() { self.striding + phase } else { self.resting };
        (clip, through.fract() * clip.seconds)
    }
}
