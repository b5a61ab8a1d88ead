//! A second-order system, y + k₁y′ + k₂y″ = x + k₃x′, in t3ssel8r's parameters.
//!
//! Each advance uses the closed-form solution, so it is stable for any time step.

use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// How a [`Spring`] moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// The natural frequency f, in hertz.
    pub frequency: f32,
    /// The damping ζ: below 1 it overshoots.
    pub damping: f32,
    /// The initial response r: above 1 it overshoots at once, and below 0 it winds up first.
    pub response: f32,
}

/// A value that follows a moving target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spring {
    /// The output y.
    pub value: f32,
    /// Its rate of change. An impulse adds to this.
    pub velocity: f32,
    /// The input x at the last advance.
    pub target: f32,
}

impl Spring {
    /// At rest on `value`.
    pub fn at(value: f32) -> Self {
        Self { value, velocity: 0.0, target: value }
    }

    /// Moves the target, then lets `seconds` pass.
    pub fn advance(&mut self, tuning: Tuning, target: f32, seconds: f32) {
        let omega = TAU * tuning.frequency.clamp(1e-3, 1e3);
        let damping = tuning.damping.clamp(0.0, 100.0);
        // Across a jump in x, the term k₃x′ changes the velocity by k₃/k₂ times the jump.
        self.velocity += tuning.response * damping * omega * (target - self.target);
        self.target = target;

        let decay = damping * omega;
        let (even, odd) = envelope(omega, damping, seconds);
        let offset = self.value - target;
        self.value = target + offset * even + (self.velocity + decay * offset) * odd;
        self.velocity =
            self.velocity * even - (decay * self.velocity + omega * omega * offset) * odd;
    }
}

/// The two decaying solutions after `seconds`: cosine-like, and sine-like over its own frequency.
fn envelope(omega: f32, damping: f32, seconds: f32) -> (f32, f32) {
    let decay = damping * omega;
    let ringing = omega * (damping * damping - 1.0).abs().sqrt();
    if ringing * seconds < 1e-2 {
        let fade = libm::expf(-decay * seconds);
        (fade, fade * seconds)
    } else if damping < 1.0 {
        let fade = libm::expf(-decay * seconds);
        let (sin, cos) = libm::sincosf(ringing * seconds);
        (fade * cos, fade * sin / ringing)
    } else {
        let slow = libm::expf(-omega * omega / (decay + ringing) * seconds);
        let fast = libm::expf(-(decay + ringing) * seconds);
        ((slow + fast) / 2.0, (slow - fast) / (2.0 * ringing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    #[test]
    fn it_stays_bounded_and_settles_whatever_the_frame_lasts() {
        for frequency in [0.5, 3.0, 50.0] {
            for damping in [0.2, 1.0, 4.0] {
                for frames in [&[5.0][..], &[0.0, 1.0 / 30.0], &[1.0 / 30.0], &[0.0, 5.0, 1e-4]] {
                    let tuning = Tuning { frequency, damping, response: 0.5 };
                    let mut spring = Spring::at(0.0);
                    for &seconds in frames.iter().cycle().take(3000) {
                        spring.advance(tuning, 1.0, seconds);
                        assert!(spring.value.abs() < 2.0, "{tuning:?} {frames:?}: {spring:?}");
                    }
                    assert!((spring.value - 1.0).abs() < 1e-3, "{tuning:?} {frames:?}: {spring:?}");
                }
            }
        }
    }

    #[test]
    fn it_solves_the_stated_equation() {
        for (f, zeta, r) in [(2.0, 0.4, 2.0), (1.0, 1.0, 0.0), (1.5, 2.0, -1.0)] {
            let omega = 2.0 * PI * f;
            let (k1, k2, k3) = (zeta / (PI * f), 1.0 / (omega * omega), r * zeta / omega);
            let tuning = Tuning { frequency: f as f32, damping: zeta as f32, response: r as f32 };
            let (mut y, mut dy, mut spring, dt) = (0.0, 0.0, Spring::at(0.0), 1e-3);
            for frame in 0..2000 {
                for tick in 0..100 {
                    let t = (f64::from(frame) + f64::from(tick) / 100.0) * dt;
                    let (x, dx) = (libm::sin(3.0 * t), 3.0 * libm::cos(3.0 * t));
                    dy += dt / 100.0 * (x + k3 * dx - y - k1 * dy) / k2;
                    y += dt / 100.0 * dy;
                }
                let x = libm::sin(3.0 * (f64::from(frame) + 0.5) * dt);
                spring.advance(tuning, x as f32, dt as f32);
                assert!((f64::from(spring.value) - y).abs() < 2e-3, "{tuning:?} at {frame}");
            }
        }
    }
}
