//! Finds a route: search, pull taut, cut corners, and stand off from walls.

use crate::Level;
use crate::funnel::Funnel;
use crate::mesh::{NavMesh, Spot};
use crate::nearest::{Sought, Tolerance};
use crate::search::{Passage, Search};
use crate::{LinkKind, NavQuery};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The most points that a walker's search visits. Past that it sets off, and searches again later.
const BUDGET: usize = 50_000;
/// A corner stands this many metres off the wall that it rounds.
const STAND_OFF: f32 = 0.06;
/// A short cut skips at most this many corners.
const LONGEST_CUT: usize = 6;
/// A goal that is more metres than this from any walkable ground is not reached.
const FURTHEST_SNAP: f32 = 3.0;

/// A point at which a route turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    /// Where it is.
    pub spot: Spot,
    /// The link that leads to it from the corner before, unless that way is walked.
    pub by: Option<LinkKind>,
}

/// The corners that are still ahead, with the next one last.
pub type Corners = SmallVec<[Corner; 1]>;

/// Room to plan in.
#[derive(Default)]
pub struct Planner {
    search: Search,
    funnel: Funnel,
    /// Each corner, with the cost of the leg that leads to it.
    line: Vec<(Spot, f32)>,
}

impl Planner {
    /// Fills in the corners of a route to a goal that is in reach. Gives whether it gets there.
    pub fn plan(&mut self, mesh: NavQuery, from: Spot, goal: Spot, corners: &mut Corners) -> bool {
        self.plan_within(BUDGET, mesh, (from, goal), corners)
    }

    fn plan_within(
        &mut self,
        budget: usize,
        mesh: NavQuery,
        (from, goal): (Spot, Spot),
        corners: &mut Corners,
    ) -> bool {
        corners.clear();
        let least = from.at.distance(goal.at) * mesh.cheapest;
        if mesh.straight(from, goal).is_some_and(|cost| cost <= least * 1.001) {
            corners.push(Corner { spot: goal, by: None });
            return true;
        }
        let end = self.search.run(mesh, from, goal, budget);
        let (mut start, mut rest) = (from, &self.search.corridor[..]);
        loop {
            let link = rest.iter().enumerate().find_map(|(index, passage)| match passage {
                Passage::Link(link) => Some((index, link)),
                Passage::Portal { .. } => None,
            });
            let (count, stop) =
                link.map_or((rest.len(), end), |(index, link)| (index, link.ends[0]));
            self.line.clear();
            self.line.push((start, 0.0));
            self.line.extend(self.funnel.pull(&mesh, start, &rest[..count], stop));
            cut_corners(mesh, &mut self.line);
            stand_off(mesh, &mut self.line);
            corners.extend(self.line[1..].iter().map(|&(spot, _)| Corner { spot, by: None }));
            let Some((_, link)) = link else { break };
            corners.push(Corner { spot: link.ends[1], by: Some(link.kind) });
            (start, rest) = (link.ends[1], &rest[count + 1..]);
        }
        corners.reverse();
        corners.shrink_to_fit();
        end == goal
    }
}

/// The points of a search are metres apart, so a corridor may bend where a straight line would cost no more.
fn cut_corners(mesh: NavQuery, line: &mut Vec<(Spot, f32)>) {
    let mut from = 0;
    while from + 2 < line.len() {
        // The funnel's costs are used, since a leg along a border may be measured on its wrong side.
        let (mut round, mut cut) = (line[from + 1].1, None);
        for to in from + 2..line.len().min(from + 2 + LONGEST_CUT) {
            round += line[to].1;
            let cost = mesh.straight(line[from].0, line[to].0).filter(|&it| it <= round * 1.0001);
            cut = cost.map(|cost| (to, cost)).or(cut);
        }
        match cut {
            Some((to, cost)) => {
                line[to].1 = cost;
                line.drain(from + 1..to);
            }
            None => from += 1,
        }
    }
}

fn stand_off(mesh: NavQuery, line: &mut [(Spot, f32)]) {
    for at in 1..line.len() - 1 {
        let [before, corner, after] = [at - 1, at, at + 1].map(|at| line[at].0);
        let away = |other: Spot| (corner.at - other.at).normalize_or_zero();
        let outward = (away(before) + away(after)).normalize_or_zero();
        let moved = mesh.slide(corner, corner.at + outward * STAND_OFF);
        if mesh.straight(before, moved).and(mesh.straight(moved, after)).is_some() {
            line[at].0 = moved;
        }
    }
}

/// A route between two points of a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Whether it ends at the goal, or beside it if that is in a wall. If not, it ends as near as it can.
    pub reached: bool,
    /// From the walkable point nearest to the start. They include each bend, and each change of slope.
    pub points: Vec<Vec3>,
}

impl Path {
    /// Its length as seen from above, in metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|leg| leg[0].xz().distance(leg[1].xz())).sum()
    }
}

impl NavMesh {
    /// The cheapest route between two points of the level that this was baked from.
    pub fn path(&self, level: &Level, from: Vec3, to: Vec3) -> Path {
        let sought = |point: Vec3| Sought { at: point.xz(), height: point.y, sure: true };
        let Some(start) = self.nearest(sought(from)) else {
            return Path { reached: false, points: Vec::new() };
        };
        let tolerance = Tolerance { within: 0.0, beside: FURTHEST_SNAP, is_clear: &|_| true };
        let arrival = self.query().arrival(start.polygon, sought(to), tolerance);
        let goal = arrival.unwrap_or_else(|| self.query().closest_approach(start, sought(to)));
        let mut corners = Corners::new();
        let whole =
            Planner::default().plan_within(usize::MAX, self.query(), (start, goal), &mut corners);
        let floor = |at: Vec2, near: f32| {
            level
                .floor(at, near)
                .filter(|it| (it - near).abs() < self.settings.height / 2.0)
                .unwrap_or(near)
        };
        let reached = whole && arrival.is_some() && self.place(goal).distance(to) <= FURTHEST_SNAP;
        Path { reached, points: self.drape(start, &corners, floor) }
    }

    /// A route as a line that lies on the floor. `floor` gives the true height near the mesh's.
    pub fn drape(
        &self,
        mut from: Spot,
        corners: &[Corner],
        floor: impl Fn(Vec2, f32) -> f32,
    ) -> Vec<Vec3> {
        let lifted =
            |spot: Spot| Vec3::new(spot.at.x, floor(spot.at, self.height(spot)), spot.at.y);
        let mut points = vec![lifted(from)];
        for &Corner { spot: corner, by } in corners.iter().rev() {
            let walked = if by.is_some() { 0.0 } else { from.at.distance(corner.at) };
            let (start, pieces) = (from.at, (2.0 * walked).ceil());
            let mut leg = vec![lifted(from)];
            for piece in 1..pieces as u32 {
                from = self.query().slide(from, start.lerp(corner.at, piece as f32 / pieces));
                leg.push(lifted(from));
            }
            leg.push(lifted(corner));
            keep_slopes(&leg, self.settings.cell_height, &mut points);
            from = corner;
        }
        points
    }
}

/// Adds the last of some evenly spaced points, and those before it that a line would miss.
fn keep_slopes(leg: &[Vec3], error: f32, kept: &mut Vec<Vec3>) {
    let last = leg.len() - 1;
    let stray = |at: usize| (leg[0].lerp(leg[last], at as f32 / last as f32).y - leg[at].y).abs();
    match (1..last).max_by(|&one, &other| stray(one).total_cmp(&stray(other))) {
        Some(worst) if stray(worst) > error => {
            keep_slopes(&leg[..=worst], error, kept);
            keep_slopes(&leg[worst..], error, kept);
        }
        _ => kept.push(leg[last]),
    }
}
