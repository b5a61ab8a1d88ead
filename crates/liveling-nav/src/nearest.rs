//! Finds the walkable point that is nearest to any other, on the right floor.

use crate::mesh::{NavMesh, Spot};
use crate::nearest_on;
use crate::query::NavQuery;
use glam::Vec2;
use smallvec::SmallVec;

/// A metre of height counts as this many along the ground, so that a point keeps to its floor.
const STEEPNESS: f32 = 2.0;
/// The most that a guessed height counts for, in metres: enough to step out of a wall, where the
/// floor above is also in reach.
const GUESS: f32 = 1.2;
/// In metres. It is past the far side of any mesh.
const ANY_DISTANCE: f32 = 1e6;

/// A point that may be off the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sought {
    /// Its x and z.
    pub at: Vec2,
    /// Its y.
    pub height: f32,
    /// Whether the height is known. If not, it only chooses among the floors at the point.
    pub sure: bool,
}

/// Where a walker counts as having got to a goal.
#[derive(Clone, Copy)]
pub struct Tolerance<'a> {
    /// Anywhere this many metres from it, on its own floor.
    pub within: f32,
    /// The walkable point that is nearest to it, if that is no more metres away than this.
    pub beside: f32,
    /// Either needs this to hold, which says that nothing is between.
    pub is_clear: &'a dyn Fn(Spot) -> bool,
}

impl NavMesh {
    /// The point of a polygon that is nearest to `at`.
    fn clamp(&self, polygon: u32, at: Vec2) -> Spot {
        let edges = self.edges_of(polygon);
        let outside = edges.iter().filter(|it| it.1.outside(at) > 0.0);
        let nearest = (outside.map(|(place, _)| nearest_on(edges.ends(place), at)))
            .min_by(|one, other| one.distance_squared(at).total_cmp(&other.distance_squared(at)));
        Spot { polygon, at: nearest.unwrap_or(at) }
    }

    fn remoteness(&self, spot: Spot, sought: Sought) -> f32 {
        let rise = ((self.height(spot) - sought.height).abs() - self.settings.step).max(0.0);
        let rise = if sought.sure { STEEPNESS * rise } else { rise.min(GUESS) + 1e-3 * rise };
        Vec2::new(spot.at.distance(sought.at), rise).length()
    }

    /// The nearest spot.
    pub fn nearest(&self, sought: Sought) -> Option<Spot> {
        self.nearest_where(sought, ANY_DISTANCE, |_| true, |_| true)
    }

    /// The nearest spot that passes both tests, and is at most `furthest` away as seen from above.
    /// The test of a spot may be slow, since it is tried on the nearest first.
    pub fn nearest_where(
        &self,
        sought: Sought,
        furthest: f32,
        polygon_fits: impl Fn(u32) -> bool,
        spot_fits: impl Fn(Spot) -> bool,
    ) -> Option<Spot> {
        self.nearest_of_all(sought, furthest, |it| self.is_open(it) && polygon_fits(it), spot_fits)
    }

    /// The same, among the islands that are left out too.
    pub(crate) fn nearest_of_all(
        &self,
        sought: Sought,
        furthest: f32,
        polygon_fits: impl Fn(u32) -> bool,
        spot_fits: impl Fn(Spot) -> bool,
    ) -> Option<Spot> {
        let (furthest, mut tried, mut reach) = (furthest.min(ANY_DISTANCE), -1.0, 0.1_f32);
        while tried < furthest {
            reach = reach.min(furthest);
            let near = self.polygons_within([sought.at - reach, sought.at + reach]);
            let spots = near.filter(|&it| polygon_fits(it)).map(|it| self.clamp(it, sought.at));
            let spots = spots.filter(|spot| spot.at.distance(sought.at) <= furthest);
            // Until the last round, one that is further than the reach may have a rival outside it.
            let is_due = |it: &(f32, Spot)| it.0 > tried && (it.0 <= reach || reach == furthest);
            let mut ranked: SmallVec<[_; 16]> =
                spots.map(|spot| (self.remoteness(spot, sought), spot)).filter(is_due).collect();
            ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
            if let Some(&(_, spot)) = ranked.iter().find(|it| spot_fits(it.1)) {
                return Some(spot);
            }
            (tried, reach) = (reach, reach * 5.0);
        }
        None
    }

    /// The spot on each floor that has this point.
    pub fn floors_at(&self, at: Vec2) -> impl Iterator<Item = Spot> {
        let under = self.polygons_within([at, at]);
        let under = under.filter(move |&it| self.is_open(it) && self.contains(it, at));
        under.map(move |polygon| Spot { polygon, at })
    }
}

impl NavQuery<'_> {
    /// The spot at which a walker who starts on this polygon has got to a goal, if there is a way there.
    pub fn arrival(self, from: u32, goal: Sought, tolerance: Tolerance) -> Option<Spot> {
        let (Tolerance { within, beside, is_clear }, reach) = (tolerance, self.reach(from));
        let furthest = within.max(beside);
        let best = self.nearest_where(goal, furthest, |_| true, is_clear)?;
        if reach.includes(best.polygon) {
            return Some(best);
        }
        let apart = |spot: Spot| match goal.sure {
            true => self.remoteness(spot, goal),
            false => spot.at.distance(goal.at),
        };
        // What is inside a wall is as much on one side of it as on the other.
        let enough = within.max(apart(best) + self.settings.radius);
        let fits = |spot| apart(spot) <= enough && is_clear(spot);
        self.nearest_where(goal, furthest.min(enough), |it| reach.includes(it), fits)
    }

    /// As near to a goal as a walker can get.
    pub fn closest_approach(self, from: Spot, goal: Sought) -> Spot {
        let reach = self.reach(from.polygon);
        self.nearest_where(goal, ANY_DISTANCE, |it| reach.includes(it), |_| true).unwrap_or(from)
    }
}
