//! A walker's way across a link: up a ladder, off a ledge or over a gap.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use liveling_formula::STEP;
use liveling_nav::{LinkKind, Spot};
use serde::{Deserialize, Serialize};

/// In metres a second: on a ladder, and along the ground in a drop or a jump.
const CLIMBING: f32 = 0.9;
const LEAPING: f32 = 2.5;
/// The share of a drop that is spent in walking to the edge.
const TO_THE_EDGE: f32 = 0.45;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Crossing {
    kind: LinkKind,
    pub ends: [Vec3; 2],
    pub landing: Spot,
    seconds: f32,
    elapsed: f32,
}

impl Crossing {
    pub fn new(kind: LinkKind, ends: [Vec3; 2], landing: Spot, gravity: f32) -> Self {
        let (across, rise) = (ends[0].xz().distance(ends[1].xz()), (ends[1].y - ends[0].y).abs());
        let falling = (2.0 * rise / gravity).sqrt();
        let seconds = match kind {
            LinkKind::Ladder => (across + rise) / CLIMBING,
            LinkKind::Drop => (across / LEAPING).max(falling / (1.0 - TO_THE_EDGE)),
            LinkKind::Jump => (across / LEAPING).max(falling),
        };
        Self { kind, ends, landing, seconds: seconds.max(STEP), elapsed: 0.0 }
    }

    pub fn is_sound(&self) -> bool {
        self.ends.iter().all(|end| end.abs().max_element() < 1e6)
            && self.seconds >= STEP
            && self.elapsed.is_finite()
    }

    pub fn words(&self) -> &'static str {
        match self.kind {
            LinkKind::Ladder => "on a ladder",
            LinkKind::Drop => "dropping down",
            LinkKind::Jump => "jumping across",
        }
    }

    /// It faces a ladder whichever way it goes.
    pub fn facing(&self) -> Option<Vec2> {
        let descends = self.kind == LinkKind::Ladder && self.ends[1].y < self.ends[0].y;
        ((self.ends[1] - self.ends[0]).xz() * if descends { -1.0 } else { 1.0 }).try_normalize()
    }

    /// Where it is after one more step. Nothing once it has landed.
    pub fn advance(&mut self) -> Option<Vec3> {
        self.elapsed += STEP;
        let ([from, to], share) =
            (self.ends, Some(self.elapsed / self.seconds).filter(|&it| it < 1.0)?);
        let straight = from.lerp(to, share);
        Some(match self.kind {
            LinkKind::Ladder => {
                let top = if from.y < to.y { from.with_y(to.y) } else { to.with_y(from.y) };
                let (first, second) = (from.distance(top), top.distance(to));
                let done = share * (first + second);
                if done < first {
                    from.move_towards(top, done)
                } else {
                    top.move_towards(to, done - first)
                }
            }
            LinkKind::Drop => {
                let fallen = ((share - TO_THE_EDGE) / (1.0 - TO_THE_EDGE)).max(0.0);
                straight.with_y(from.y.lerp(to.y, fallen * fallen))
            }
            LinkKind::Jump => straight + Vec3::Y * from.distance(to) * share * (1.0 - share),
        })
    }
}
