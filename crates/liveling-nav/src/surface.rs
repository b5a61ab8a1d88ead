//! Short journeys over the mesh: a straight line, a step along a wall, and the walls near by.

use crate::NavQuery;
use crate::edges::{Edge, Edges};
use crate::mesh::{NOWHERE, Spot};
use crate::nearest_on;
use glam::Vec2;
use smallvec::{SmallVec, smallvec};

/// A line may stray this many metres into a wall, so that it can run along one or touch a corner.
const GRAZE: f32 = 2e-3;
/// The most polygons that one step looks at.
const MOST_NEAR: usize = 32;
/// The most that one line crosses.
const MOST_CROSSED: usize = 10_000;

/// Of the pieces of the side that an edge is in, the one at a point. A line may graze a wall's end.
#[inline]
fn piece_at(edges: Edges, edge: Edge, at: Vec2) -> Edge {
    if !edge.split {
        return edge;
    }
    let pieces = edges.iter().filter(|it| it.1.normal == edge.normal);
    let apart = |&(place, it): &(usize, Edge)| {
        nearest_on(edges.ends(place), at).distance(at)
            + if it.beyond == NOWHERE { GRAZE } else { 0.0 }
    };
    pieces.min_by(|one, other| apart(one).total_cmp(&apart(other))).map_or(edge, |it| it.1)
}

impl NavQuery<'_> {
    /// The cost of going straight from one spot to another, unless a wall, a storey, a shut door or a
    /// blocker is between.
    pub fn straight(&self, from: Spot, to: Spot) -> Option<f32> {
        if self.is_blocked(from.polygon, [from.at, to.at]) {
            return None;
        }
        let (mut polygon, mut done, mut cost) = (from.polygon, 0.0, 0.0);
        let length = from.at.distance(to.at);
        // From a corner itself, there is no telling which way round it the line sets off.
        let inward = self.middle(polygon) - from.at;
        let origin = from.at + inward.normalize_or_zero() * (GRAZE / 2.0);
        for _ in 0..MOST_CROSSED {
            let (edges, mut exit) = (self.edges_of(polygon), (1.0, None));
            for place in 0..if polygon == to.polygon { 0 } else { edges.stored.len() } {
                let edge = edges.get(place);
                let slack = if edge.beyond == NOWHERE && !edge.split { GRAZE } else { 0.0 };
                let (start, end) = (edge.outside(origin) - slack, edge.outside(to.at) - slack);
                let share = start / (start - end);
                if end > GRAZE - slack && end > start && share < exit.0 {
                    exit = (share, Some(place));
                }
            }
            cost += (exit.0 - done).max(0.0) * length * self.cost(polygon);
            done = exit.0.max(done);
            let Some(place) = exit.1 else {
                let rise = self.height(Spot { polygon, at: to.at }) - self.height(to);
                return (rise.abs() < self.settings.height).then_some(cost);
            };
            polygon = self.beyond(&piece_at(edges, edges.get(place), origin.lerp(to.at, done)));
            if polygon == NOWHERE {
                break;
            }
        }
        None
    }

    /// Visits each edge that comes within `reach` of a point and can be got to from `polygon`,
    /// with its polygon, the one beyond and its nearest point.
    fn edges_near(
        &self,
        polygon: u32,
        at: Vec2,
        reach: f32,
        mut visit: impl FnMut([u32; 2], (&Edge, [Vec2; 2]), Vec2),
    ) {
        let (mut found, mut next): (SmallVec<[u32; MOST_NEAR]>, _) = (smallvec![polygon], 0);
        while let Some(&polygon) = found.get(next) {
            let edges = self.edges_of(polygon);
            for (place, ref edge) in edges.iter().filter(|it| it.1.outside(at) >= -reach) {
                let ends = edges.ends(place);
                let nearest = nearest_on(ends, at);
                if nearest.distance_squared(at) <= reach * reach {
                    let beyond = self.beyond(edge);
                    visit([polygon, beyond], (edge, ends), nearest);
                    if beyond != NOWHERE && found.len() < MOST_NEAR && !found.contains(&beyond) {
                        found.push(beyond);
                    }
                }
            }
            next += 1;
        }
    }

    /// Where a step toward a point ends: at it, or along the wall that is in the way.
    #[inline]
    pub fn slide(&self, from: Spot, to: Vec2) -> Spot {
        if self.contains(from.polygon, to) {
            Spot { at: to, ..from }
        } else {
            self.slide_out(from, to)
        }
    }

    fn slide_out(&self, mut from: Spot, to: Vec2) -> Spot {
        // A long step is taken in parts, so that it cannot go round a thin wall or up a stair.
        let parts = (from.at.distance(to) / self.settings.radius.max(0.2)).ceil().clamp(1.0, 64.0);
        for left in (1..=parts as u32).rev() {
            let to = if left == 1 { to } else { from.at.lerp(to, 1.0 / left as f32) };
            let mut best = (from.at.distance_squared(to), from);
            let reach = best.0.sqrt() / 2.0 + GRAZE;
            if self.contains(from.polygon, to) {
                best = (0.0, Spot { at: to, ..from });
            }
            self.edges_near(
                from.polygon,
                from.at.midpoint(to),
                reach,
                |[polygon, beyond], (_, ends), _| {
                    let inside = beyond != NOWHERE && self.contains(beyond, to);
                    let spot = match inside {
                        true => Spot { polygon: beyond, at: to },
                        false => Spot { polygon, at: nearest_on(ends, to) },
                    };
                    if spot.at.distance_squared(to) < best.0 {
                        best = (spot.at.distance_squared(to), spot);
                    }
                },
            );
            from = best.1;
        }
        from
    }

    /// Visits each wall within `reach`, with the direction in which it lies and its distance.
    pub fn walls_near(&self, spot: Spot, reach: f32, mut visit: impl FnMut(Vec2, f32)) {
        self.edges_near(spot.polygon, spot.at, reach, |[_, beyond], (edge, _), nearest| {
            if beyond == NOWHERE && edge.outside(spot.at) <= GRAZE {
                let (toward, distance) = (nearest - spot.at).normalize_and_length();
                visit(if distance > GRAZE { toward } else { edge.normal }, distance);
            }
        });
    }
}
