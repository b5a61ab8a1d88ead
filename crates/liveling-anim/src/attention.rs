//! The living face: where the eyes point, when they blink, and the noise that keeps it from
//! standing still.

use crate::{Spring, Tuning};
use glam::{Vec2, Vec3};

const QUICK: Tuning = Tuning { frequency: 7.0, damping: 0.9, response: 0.0 };
const SLOW: Tuning = Tuning { frequency: 1.6, damping: 0.75, response: 0.0 };
const BLINK_SECONDS: f32 = 0.24;
/// The furthest that a gaze turns sideways, and up or down, in radians.
const LIMIT: Vec2 = Vec2::new(1.1, 0.7);
/// A target further round than this is out of sight.
const BEHIND: f32 = 2.2;
/// Eyes that hold a target still dart over it, by up to so many radians sideways and up or down.
const DART: Vec2 = Vec2::new(0.045, 0.025);
/// A face further than this many metres from the camera rests.
const NOTICED: f32 = 40.0;
const WEYL: u32 = 0x9e37_79b9;

/// A term of a Weyl sequence through MurmurHash3's finaliser, from 0 to 1.
fn draw(index: u32) -> f32 {
    let mixed = (index ^ index >> 16).wrapping_mul(0x85eb_ca6b);
    let mixed = (mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35);
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// Value noise from −1 to 1, with a new draw at each whole `time`.
pub(super) fn wander(stream: u8, time: f64) -> f32 {
    let (knot, part) = ((time as u32).wrapping_add(u32::from(stream) << 24), time.fract() as f32);
    let [from, to] = [0, 1].map(|next| draw(knot.wrapping_add(next).wrapping_mul(WEYL)));
    2.0 * (from + (to - from) * part * part * (3.0 - 2.0 * part)) - 1.0
}

#[derive(Clone, Debug)]
pub(super) struct Attention {
    dice: u32,
    /// Negative during a blink.
    until_blink: f32,
    until_glance: f32,
    glance: Vec2,
    until_dart: f32,
    dart: Vec2,
    /// Whether a camera is near enough to see it.
    noticed: bool,
    quick: [Spring; 2],
    slow: [Spring; 2],
}

impl Attention {
    pub fn new(seed: u32) -> Self {
        let mut new = Self {
            dice: seed,
            until_blink: 0.0,
            until_glance: 0.0,
            glance: Vec2::ZERO,
            until_dart: 0.0,
            dart: Vec2::ZERO,
            noticed: true,
            quick: Default::default(),
            slow: Default::default(),
        };
        new.until_blink = new.roll(0.3, 5.0);
        new.until_glance = new.roll(0.3, 3.0);
        new
    }

    fn roll(&mut self, least: f32, most: f32) -> f32 {
        self.dice = self.dice.wrapping_add(WEYL);
        least + (most - least) * draw(self.dice)
    }

    pub fn watch_from(&mut self, metres: f32) {
        self.noticed = metres <= NOTICED;
    }

    pub fn is_noticed(&self) -> bool {
        self.noticed
    }

    /// `toward` runs from the eyes to their target, in the body's space. With none, they glance
    /// about, and less widely the more `effort` goes into walking.
    pub fn advance(&mut self, toward: Option<Vec3>, effort: f32, seconds: f32) {
        if !self.noticed {
            // Nobody is left with shut eyes.
            self.until_blink = self.until_blink.max(0.0);
            return;
        }
        self.until_blink -= seconds;
        if self.until_blink < -BLINK_SECONDS {
            let twice = self.roll(0.0, 1.0) < 0.15;
            self.until_blink = if twice { 0.08 } else { self.roll(1.8, 5.5) };
        }
        self.until_glance -= seconds;
        if self.until_glance < 0.0 {
            self.until_glance = self.roll(0.8, 3.2);
            self.glance = Vec2::new(self.roll(-0.7, 0.7), self.roll(-0.25, 0.1));
        }
        self.until_dart -= seconds;
        if self.until_dart < 0.0 {
            self.until_dart = self.roll(0.35, 1.4);
            self.dart = DART * Vec2::new(self.roll(-1.0, 1.0), self.roll(-1.0, 1.0));
        }
        let angles = toward.map(|Vec3 { x, y, z }| {
            Vec2::new(libm::atan2f(x, z), libm::atan2f(-y, libm::hypotf(x, z)))
        });
        let aim = angles
            .filter(|angles| angles.x.abs() < BEHIND)
            .map_or(self.glance * (1.0 - 0.7 * effort), |angles| angles.clamp(-LIMIT, LIMIT));
        for axis in 0..2 {
            self.quick[axis].advance(QUICK, aim[axis] + self.dart[axis], seconds);
            self.slow[axis].advance(SLOW, aim[axis], seconds);
        }
    }

    /// Lids drop fast, stay shut long enough for a frame to catch them, and rise slowly.
    pub fn blink(&self) -> f32 {
        let through = -self.until_blink / BLINK_SECONDS;
        (through / 0.25).min((1.0 - through) / 0.5).clamp(0.0, 1.0)
    }

    pub fn gaze(&self) -> Vec2 {
        self.quick.map(|spring| spring.value).into()
    }

    pub fn slow_gaze(&self) -> Vec2 {
        self.slow.map(|spring| spring.value).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blinks_come_unevenly_15_to_20_times_a_minute_and_each_shuts_the_lids() {
        for seed in 0..20 {
            let (mut attention, mut shut_at, mut was_shut) =
                (Attention::new(seed), Vec::new(), false);
            for frame in 0..10 * 60 * 30 {
                attention.advance(None, 0.0, 1.0 / 30.0);
                if attention.blink() == 1.0 && !was_shut {
                    shut_at.push(frame);
                }
                was_shut = attention.blink() == 1.0;
            }
            assert!((150..=200).contains(&shut_at.len()), "seed {seed}: {}", shut_at.len());
            let gaps: Vec<_> = shut_at.windows(2).map(|pair| pair[1] - pair[0]).collect();
            assert!(gaps.iter().any(|&gap| gap < 30) && gaps.iter().any(|&gap| gap > 150));
        }
    }

    #[test]
    fn eyes_that_hold_a_target_dart_over_it_while_the_head_keeps_still() {
        let mut attention = Attention::new(3);
        let mut furthest = 0.0f32;
        for _ in 0..300 {
            attention.advance(Some(Vec3::Z), 0.0, 1.0 / 30.0);
            furthest = furthest.max(attention.gaze().length());
            assert_eq!(attention.slow_gaze(), Vec2::ZERO);
        }
        assert!((0.02..0.06).contains(&furthest), "{furthest}");
    }
}
