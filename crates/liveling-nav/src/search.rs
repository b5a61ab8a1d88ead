//! A* over points along the edges between polygons, and over links, with a budget counted in points.

use crate::links::Link;
use crate::mesh::{NOWHERE, Spot};
use crate::query::NavQuery;
use glam::Vec2;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Points stand this many metres apart, or further along an edge that would have too many.
const SPACING: f32 = 2.0;
const MOST_SPANS: f32 = 24.0;
/// What it costs to pass a blocker, in metres of ground.
const BLOCKED: f32 = 200.0;
/// The most points that are visited for a way round blockers. Where there is none, all the ground
/// within [`BLOCKED`] would be searched.
const DETOUR_BUDGET: usize = 3000;

/// Room for so many points is always kept.
const ROOM: usize = 2048;

/// How a route gets from one polygon to the next.
#[derive(Clone, Copy)]
pub(super) enum Passage {
    /// Through an edge of the first, whose ends are on the left and on the right of whoever passes.
    Portal {
        ends: [Vec2; 2],
        polygons: [u32; 2],
        at: Vec2,
    },
    Link(Link),
}

impl Passage {
    fn exit(self) -> Spot {
        match self {
            Self::Portal { polygons, at, .. } => Spot { polygon: polygons[1], at },
            Self::Link(link) => link.ends[1],
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    passage: Passage,
    cost: f32,
    before: u32,
}

/// Room to search in. What it held before has no bearing on a result.
#[derive(Default)]
pub(super) struct Search {
    nodes: Vec<Node>,
    /// The node of a point on the edge between two polygons, or of a link from a polygon.
    known: FxHashMap<[u32; 3], u32>,
    /// Each node under its estimate. The bits of positive floats sort as the floats do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// What to pass, in order.
    pub corridor: Vec<Passage>,
}

impl Search {
    /// Fills the corridor, and gives the spot where it ends. That is the goal, unless the budget ran
    /// out: then it is the point that came nearest. The budget holds only once that is half as far
    /// away as the start, so that searching again from there always gets further.
    pub fn run(&mut self, query: NavQuery, from: Spot, goal: Spot, budget: usize) -> Spot {
        // A table that one long search has grown would scatter the next ones' points outside the cache.
        if self.nodes.capacity() > ROOM.max(4 * self.nodes.len()) {
            *self = Self::default();
        }
        self.nodes.clear();
        self.known.clear();
        self.open.clear();
        self.expand(query, from, (NOWHERE, 0.0), goal);
        let whole = query.place(from).distance(query.place(goal));
        let direct =
            if from.polygon == goal.polygon { leg(query, from, goal.at) } else { f32::INFINITY };
        let (mut best, mut nearest, mut spent) = ((direct, NOWHERE), (whole, NOWHERE, from), 0);
        while let Some(Reverse((estimate, index))) = self.open.pop() {
            let Node { passage, cost, .. } = self.nodes[index as usize];
            let (spot, estimate) = (passage.exit(), f32::from_bits(estimate));
            if estimate >= best.0 || spent >= budget && nearest.0 < whole / 2.0 {
                break;
            }
            if spent >= DETOUR_BUDGET && !query.blockers.is_empty() {
                if best.0.is_finite() {
                    break;
                }
                return self.run(NavQuery { blockers: &[], ..query }, from, goal, budget);
            }
            let left = spot.at.distance(goal.at);
            if estimate > cost + left * query.cheapest {
                continue;
            }
            spent += 1;
            if spot.polygon == goal.polygon && cost + leg(query, spot, goal.at) < best.0 {
                best = (cost + leg(query, spot, goal.at), index);
            }
            if left < nearest.0 {
                let left = query.place(spot).distance(query.place(goal));
                nearest = if left < nearest.0 { (left, index, spot) } else { nearest };
            }
            self.expand(query, spot, (index, cost), goal);
        }
        let (mut index, end) =
            if best.0.is_finite() { (best.1, goal) } else { (nearest.1, nearest.2) };
        self.corridor.clear();
        while let Some(node) = self.nodes.get(index as usize) {
            self.corridor.push(node.passage);
            index = node.before;
        }
        self.corridor.reverse();
        end
    }

    /// How many it has come to.
    #[cfg(test)]
    pub fn points(&self) -> usize {
        self.nodes.len()
    }

    /// Offers each way out of the spot's polygon a route from it. The spot is at the node `before`.
    fn expand(&mut self, query: NavQuery, spot: Spot, (before, so_far): (u32, f32), goal: Spot) {
        let came_from = match self.nodes.get(before as usize).map(|node| node.passage) {
            Some(Passage::Portal { polygons, .. }) => polygons[0],
            _ => NOWHERE,
        };
        let mut offer = |key, passage: Passage, cost: f32| {
            let (node, fresh) = (Node { passage, cost, before }, self.nodes.len() as u32);
            let index = *self.known.entry(key).or_insert(fresh);
            match self.nodes.get_mut(index as usize) {
                Some(known) if known.cost <= cost => return,
                Some(known) => *known = node,
                None => self.nodes.push(node),
            }
            let estimate = cost + passage.exit().at.distance(goal.at) * query.cheapest;
            self.open.push(Reverse((estimate.to_bits(), index)));
        };
        let (price, edges) = (query.cost(spot.polygon), query.edges_of(spot.polygon));
        for (place, edge) in edges.iter() {
            let polygons = [spot.polygon, query.beyond(&edge)];
            // Going back out by the same edge pays only where this side of it is the cheaper.
            let turns_back = || polygons[1] == came_from && query.cost(came_from) <= price;
            if polygons[1] == NOWHERE || turns_back() {
                continue;
            }
            let ends = edges.ends(place);
            for (at, number) in points(ends, polygons[0] < polygons[1]).zip(0..) {
                let key = [polygons[0].min(polygons[1]), polygons[0].max(polygons[1]), number];
                let passage = Passage::Portal { ends, polygons, at };
                offer(key, passage, so_far + leg(query, spot, at));
            }
        }
        for (link, number) in query.links_from(spot.polygon).zip(0..) {
            if query.is_open(link.ends[1].polygon) && (query.passes)(link.gate) {
                let cost = so_far + leg(query, spot, link.ends[0].at) + link.cost;
                offer([spot.polygon, NOWHERE, number], Passage::Link(*link), cost);
            }
        }
    }
}

/// The cost of going straight to another point of a spot's polygon.
#[inline]
fn leg(query: NavQuery, from: Spot, to: Vec2) -> f32 {
    let detour = if query.is_blocked(from.polygon, [from.at, to]) { BLOCKED } else { 0.0 };
    (from.at.distance(to) + detour) * query.cost(from.polygon)
}

/// The points of an edge, which are the same and in the same order from either side.
fn points(ends: [Vec2; 2], is_first_side: bool) -> impl Iterator<Item = Vec2> {
    let [from, to] = if is_first_side { ends } else { [ends[1], ends[0]] };
    let (along, length) = (to - from).normalize_and_length();
    let spans = (length / SPACING).ceil().min(MOST_SPANS);
    // No two are on one corner, or a search could go round it for nothing.
    let inset = along * length.min(1.0) * 0.02;
    (0..=spans as u32).map(move |index| (from + inset).lerp(to - inset, index as f32 / spans))
}
