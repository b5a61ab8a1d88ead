//! Where the eyes point and when they blink.

use super::{Spring, Tuning};
use glam::{Vec2, Vec3};

const QUICK: Tuning = Tuning { frequency: 7.0, damping: 0.9, response: 0.0 };
const SLOW: Tuning = Tuning { frequency: 1.6, damping: 0.75, response: 0.0 };
const BLINK_SECONDS: f32 = 0.24;
/// The furthest that a gaze turns sideways, and up or down, in radians.
const LIMIT: Vec2 = Vec2::new(1.1, 0.7);
/// A target further round than this is out of sight.
const BEHIND: f32 = 2.2;

#[derive(Clone, Debug)]
pub(super) struct Attention {
    dice: u32,
    /// Negative during a blink.
    until_blink: f32,
    until_glance: f32,
    glance: Vec2,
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
            quick: Default::default(),
            slow: Default::default(),
        };
        new.until_blink = new.roll(0.3, 5.0);
        new.until_glance = new.roll(0.3, 3.0);
        new
    }

    /// A Weyl sequence through MurmurHash3's finaliser.
    fn roll(&mut self, least: f32, most: f32) -> f32 {
        self.dice = self.dice.wrapping_add(0x9e37_79b9);
        let mixed = (self.dice ^ self.dice >> 16).wrapping_mul(0x85eb_ca6b);
        let mixed = (mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35);
        least + (most - least) * (mixed >> 8) as f32 / (1 << 24) as f32
    }

    /// `toward` runs from the eyes to their target, in the body's space. With none, they glance
    /// about, and less widely the more `effort` goes into walking.
    pub fn advance(&mut self, toward: Option<Vec3>, effort: f32, seconds: f32) {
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
        let angles = toward.map(|Vec3 { x, y, z }| {
            Vec2::new(libm::atan2f(x, z), libm::atan2f(-y, libm::hypotf(x, z)))
        });
        let aim = angles
            .filter(|angles| angles.x.abs() < BEHIND)
            .map_or(self.glance * (1.0 - 0.7 * effort), |angles| angles.clamp(-LIMIT, LIMIT));
        for axis in 0..2 {
            self.quick[axis].advance(QUICK, aim[axis], seconds);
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
