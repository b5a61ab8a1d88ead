//! What a walker on a navmesh makes of its intent and its steering, and how it turns.
//!
//! Those who keep to no mesh follow the same laws in vector lanes, in `stride/laws.rs`.

use crate::motion::steering::capped;
use crate::motion::{Bearing, Limits, Mover};
use glam::Vec2;
use liveling_formula::STEP;

impl Mover {
    /// The velocity that it wants and the way to face, from those that its intent asks for and
    /// from the force of its steering.
    #[inline]
    pub(super) fn wanted(
        &self,
        (asked, look): (Option<Vec2>, Option<Vec2>),
        force: Vec2,
        Limits { top_speed, top_force, .. }: Limits,
        (heading, was): (Vec2, Vec2),
    ) -> (Vec2, Option<Vec2>) {
        if self.glides {
            return (was + glide(asked, force, was, top_force * STEP), None);
        }
        let (drift, driven) = drift(force, top_speed);
        (asked.unwrap_or_default() * readiness(heading, look) + drift, look.or(driven))
    }

    /// Turns for one step toward a direction. A glider faces the way that it was going.
    #[inline]
    pub(super) fn face(&self, bearing: &mut Bearing, toward: Option<Vec2>, was: Vec2) {
        if self.glides {
            bearing.heading = was.normalize_or(bearing.heading);
            return;
        }
        *bearing = turned(bearing.heading, toward.unwrap_or(bearing.heading), self.turn);
    }
}

/// `most` is the cosine and the sine of the greatest turn.
#[inline]
fn turned(from: Vec2, toward: Vec2, most: Vec2) -> Bearing {
    let heading = if from.dot(toward) >= most.x {
        toward
    } else {
        Vec2::new(most.x, most.y.copysign(from.perp_dot(toward))).rotate(from).normalize()
    };
    Bearing { heading, turning: heading.perp_dot(from) * (1.0 / STEP) }
}

/// A glider's change of velocity, of which it has `in_step` to spend.
#[inline]
fn glide(asked: Option<Vec2>, force: Vec2, was: Vec2, in_step: f32) -> Vec2 {
    capped(
        force * in_step + asked.map_or(Vec2::ZERO, |asked| capped(asked - was, in_step)),
        in_step,
    )
}

/// The velocity that steering gives a walker, and its direction if that is enough to face.
#[inline]
fn drift(force: Vec2, top_speed: f32) -> (Vec2, Option<Vec2>) {
    let drift = capped(force, 1.0) * top_speed;
    // Being jostled does not turn a walker round, but being driven along does.
    (drift, (drift.length_squared() > 0.1 * top_speed * top_speed).then(|| drift.normalize()))
}

/// The share of its pace that a walker takes, since it turns before it runs.
#[inline]
fn readiness(heading: Vec2, look: Option<Vec2>) -> f32 {
    look.map_or(1.0, |look| heading.dot(look).max(0.0))
}
