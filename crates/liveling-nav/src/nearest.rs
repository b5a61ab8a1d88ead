//! Finds the walkable point that is nearest to any other, on the right floor.

use crate::mesh::{NOWHERE, NavMesh, Spot};
use crate::nearest_on;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// A metre of height counts as this many along the ground, so that a point keeps to its floor.
const STEEPNESS: f32 = 2.0;
/// The most that a guessed height counts for, in metres: enough to step out of a wall, where the
/// floor above is also in reach.
const GUESS: f32 = 1.2;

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

impl NavMesh {
    /// The point of a polygon that is nearest to `at`.
    fn clamp(&self, polygon: u32, at: Vec2) -> Spot {
        let outside = self.edges_of(polygon).iter().filter(|edge| edge.outside(at) > 0.0);
        let nearest = (outside.map(|edge| nearest_on(edge.ends, at)))
            .min_by(|one, other| one.distance_squared(at).total_cmp(&other.distance_squared(at)));
        Spot { polygon, at: nearest.unwrap_or(at) }
    }

    fn remoteness(&self, spot: Spot, sought: Sought) -> f32 {
        let rise = ((self.height(spot) - sought.height).abs() - self.settings.step).max(0.0);
        let rise = if sought.sure { STEEPNESS * rise } else { rise.min(GUESS) + 1e-3 * rise };
        Vec2::new(spot.at.distance(sought.at), rise).length()
    }

    /// The nearest spot of one island, or of any.
    pub fn nearest(&self, sought: Sought, island: Option<u32>) -> Option<Spot> {
        let wanted = |polygon: &u32| {
            let own = self.island(*polygon);
            own != NOWHERE && island.is_none_or(|island| island == own)
        };
        let (mut best, mut reach) = (None, 1.0);
        // The last reach is past the far side of any mesh.
        while reach < 1e6 {
            let near = self.buckets.within([sought.at - reach, sought.at + reach]);
            let spots = near.map(|it| it as u32).filter(wanted).map(|it| self.clamp(it, sought.at));
            let ranked = spots.map(|spot| (self.remoteness(spot, sought), spot));
            best = ranked.min_by(|one, other| one.0.total_cmp(&other.0));
            reach = match best {
                Some((remoteness, _)) if remoteness <= reach => break,
                Some((remoteness, _)) => remoteness,
                None => reach * 8.0,
            };
        }
        best.map(|(_, spot)| spot)
    }

    /// The nearest spot of an island, and whether that is as good as any. If it is not, the point
    /// belongs to another island.
    pub fn approach(&self, sought: Sought, island: u32) -> Option<(Spot, bool)> {
        let any = self.nearest(sought, None)?;
        if self.island(any.polygon) == island {
            return Some((any, true));
        }
        let own = self.nearest(sought, Some(island))?;
        let [to_own, to_any] = [own, any].map(|spot| match sought.sure {
            true => self.remoteness(spot, sought),
            false => spot.at.distance(sought.at),
        });
        // What is inside a wall is as much on one side of it as on the other.
        Some((own, to_own <= to_any + self.settings.radius))
    }

    /// The number of the island whose floor has this point, to within `slack` along the ground.
    pub fn island_at(&self, point: Vec3, slack: f32) -> Option<u32> {
        let at = point.xz();
        let near = self.buckets.within([at - slack, at + slack]).map(|polygon| polygon as u32);
        let mut under =
            near.filter(|&it| self.edges_of(it).iter().all(|edge| edge.outside(at) <= slack));
        let rise = |polygon| (self.height(Spot { polygon, at }) - point.y).abs();
        let polygon = under.find(|&polygon| rise(polygon) < self.settings.height / 2.0)?;
        Some(self.island(polygon)).filter(|&island| island != NOWHERE)
    }

    /// Whether any floor of an island has this point.
    pub fn covers(&self, at: Vec2, island: u32) -> bool {
        let mut near = self.buckets.within([at, at]).map(|polygon| polygon as u32);
        near.any(|polygon| self.island(polygon) == island && self.contains(polygon, at))
    }
}
