//! Chooses a velocity that meets nobody, by optimal reciprocal collision avoidance (van den Berg,
//! Guy, Lin and Manocha, 2011).
//!
//! Each neighbour rules out half of the plane of velocities. Those limits are soft, and are eased
//! when no velocity meets them all. Walls and bodies about to touch set hard limits, which standing
//! still always meets, so no crowd is dense enough to press two walkers into one another.

use glam::Vec2;
use std::hint::select_unpredictable;

/// Soft limits are eased by this share of the top speed, and by twice as much at each next try.
const EASING: f32 = 0.04;

/// Allows each velocity that has at most `most` of speed in the direction `toward`.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The direction in which speed is limited.
    pub toward: Vec2,
    /// The greatest speed in that direction.
    pub most: f32,
}

/// Two walkers, as the first sees it.
pub struct Encounter {
    /// From the first to the second. It is longer than `clearance`.
    pub offset: Vec2,
    /// The walker's own velocity, and the other's.
    pub velocities: [Vec2; 2],
    /// The least distance between their middles.
    pub clearance: f32,
    /// How much of the avoiding is the first one's to do.
    pub share: f32,
    /// How many seconds ahead it looks.
    pub horizon: f32,
}

impl Encounter {
    /// The velocities that keep the two apart.
    #[inline]
    pub fn limit(&self) -> Limit {
        let Self { offset, clearance, horizon, .. } = *self;
        let closing = self.velocities[0] - self.velocities[1];
        // Closing velocities that collide in time form a cone, whose tip is cut off by a circle.
        let from_tip = closing - offset / horizon;
        let (ahead, squared) = (from_tip.dot(offset), from_tip.length_squared());
        // Both cases are worked out, which costs less than a branch that cannot be predicted.
        let is_at_tip = (ahead < 0.0) & (ahead * ahead > clearance * clearance * squared);
        let either = |at_tip: f32, on_side: f32| select_unpredictable(is_at_tip, at_tip, on_side);
        let apart = offset.length_squared();
        let root = either(squared, (apart - clearance * clearance).max(0.0)).sqrt();
        let tangent = root.copysign(offset.perp_dot(from_tip) + 0.0);
        let side = offset * clearance - offset.perp() * tangent;
        let toward = Vec2::new(either(from_tip.x, side.x), either(from_tip.y, side.y))
            / either(-root, apart);
        let room = either(root - clearance / horizon, -closing.dot(toward));
        Limit { toward, most: self.velocities[0].dot(toward) + self.share * room }
    }
}

/// The limits on one walker. It keeps its memory from one to the next.
#[derive(Default)]
pub struct Avoidance {
    /// Those that must hold, such as walls'.
    pub hard: Vec<Limit>,
    /// Those that give way if not all can hold.
    pub soft: Vec<Limit>,
}

impl Avoidance {
    /// Forgets every limit, and keeps the memory.
    pub fn clear(&mut self) {
        self.hard.clear();
        self.soft.clear();
    }

    /// Whether this velocity is within every limit.
    #[inline]
    pub fn allows(&self, velocity: Vec2) -> bool {
        let allows = |limit: &Limit| velocity.dot(limit.toward) <= limit.most;
        self.soft.iter().fold(true, |all, limit| all & allows(limit))
            && self.hard.iter().all(allows)
    }

    /// The velocity nearest to the one wanted that keeps to the limits, and to a top speed.
    pub fn choose(&mut self, wanted: Vec2, top_speed: f32) -> Vec2 {
        let (soft, mut easing) = (self.soft.len(), EASING * top_speed);
        self.soft.extend_from_slice(&self.hard);
        while easing > 0.0 && easing < 4.0 * top_speed {
            if let Some(velocity) = nearest_allowed(&self.soft, wanted, top_speed) {
                return velocity;
            }
            self.soft[..soft].iter_mut().for_each(|limit| limit.most += easing);
            easing *= 2.0;
        }
        self.safe(wanted, top_speed)
    }

    /// The share of a velocity that keeps within the hard limits.
    pub fn safe_share(&self, velocity: Vec2) -> f32 {
        let share = |limit: &Limit| (limit.most + 1e-3) / velocity.dot(limit.toward).max(1e-6);
        self.hard.iter().map(share).fold(1.0, f32::min)
    }

    /// The same, for the hard limits alone.
    #[inline]
    pub fn safe(&self, wanted: Vec2, top_speed: f32) -> Vec2 {
        nearest_allowed(&self.hard, wanted, top_speed).unwrap_or(Vec2::ZERO)
    }
}

/// A linear program, solved one limit at a time: if the best so far breaks the next limit, the new
/// best lies on that limit's line.
#[inline]
fn nearest_allowed(limits: &[Limit], wanted: Vec2, top_speed: f32) -> Option<Vec2> {
    let mut best = wanted;
    for (index, limit) in limits.iter().enumerate() {
        if best.dot(limit.toward) <= limit.most {
            continue;
        }
        let (foot, along) = (limit.toward * limit.most, limit.toward.perp());
        let half =
            Some(top_speed * top_speed - limit.most * limit.most).filter(|&it| it >= 0.0)?.sqrt();
        let (mut low, mut high) = (-half, half);
        for earlier in &limits[..index] {
            let (rate, room) = (along.dot(earlier.toward), earlier.most - foot.dot(earlier.toward));
            match rate {
                1e-5.. => high = high.min(room / rate),
                ..-1e-5 => low = low.max(room / rate),
                _ if room < -1e-5 => return None,
                _ => {}
            }
        }
        if low > high + 1e-5 {
            return None;
        }
        best = foot + along * wanted.dot(along).max(low).min(high);
    }
    Some(best)
}
