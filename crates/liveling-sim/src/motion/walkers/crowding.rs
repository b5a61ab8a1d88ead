//! How much a crowd slows a walker, which avoidance alone gets wrong: it lets a throng that is all
//! bound one way run at full speed, shoulder to shoulder.
//!
//! The speed at a density follows Weidmann (1993). The gap to whoever is ahead follows the
//! collision-free speed model of Tordeux, Chraibi and Seyfried (2016), and sets the flow at a door.

use glam::Vec2;
use std::f32::consts::PI;
use std::hint::select_unpredictable;

/// The radius of the people who were measured, in metres. Other sizes take room in proportion.
const PERSON: f32 = 0.2;
/// Weidmann's constants, in people to a square metre: the curve's shape, and where all stand still.
const GAMMA: f32 = 1.913;
const JAM: f32 = 5.4;
/// Below this density nobody slows.
const FREE: f32 = 0.35;
/// The density is that of the half disc ahead, out to so many of the walker's radii.
const SURROUNDINGS: f32 = 9.0;
/// It leaves so many seconds to whoever it follows.
const HEADWAY: f32 = 0.55;
/// The share of its speed that it keeps however tight things are, so that a throng never freezes.
const CREEP: f32 = 0.1;

/// What one walker has ahead of it.
pub(super) struct Crowding {
    way: Vec2,
    radius: f32,
    range_squared: f32,
    /// The squared radii of those ahead, each weighted by its nearness.
    taken: f32,
    /// To the nearest whom it follows.
    gap: f32,
}

impl Crowding {
    /// `notice` is how far it looks at all.
    #[inline]
    pub fn new(way: Vec2, radius: f32, notice: f32) -> Self {
        let range = notice.min(SURROUNDINGS * radius);
        Self {
            way,
            radius,
            range_squared: range * range,
            taken: 0.5 * radius * radius,
            gap: f32::INFINITY,
        }
    }

    /// Takes in a neighbour, if this one `follows` it. The others are left to avoidance.
    #[inline]
    pub fn add(&mut self, offset: Vec2, radius: f32, follows: bool) {
        let squared = offset.length_squared();
        let counts = follows & (squared < self.range_squared);
        let (least, bodies) = (radius.min(self.radius), radius + self.radius);
        self.taken +=
            select_unpredictable(counts, 1.0 - squared / self.range_squared, 0.0) * least * least;
        if counts & (offset.dot(self.way) > 0.0) & (self.way.perp_dot(offset).abs() < bodies) {
            self.gap = self.gap.min(squared.sqrt() - bodies);
        }
    }

    /// What is left of the speed that it wants.
    #[inline]
    pub fn speed(&self, wanted: f32) -> f32 {
        let density = self.taken / (PERSON * PERSON * PI / 4.0 * self.range_squared);
        let share = if density > FREE {
            1.0 - libm::expf(-GAMMA * (1.0 / density - 1.0 / JAM))
        } else {
            1.0
        };
        (wanted * share).min(self.gap / HEADWAY).max(CREEP * wanted)
    }
}
