//! One walker's route: when to search for it, which corner is next, and how it is getting on.

use glam::Vec2;
use liveling_formula::Row;
use liveling_nav::{Corners, NavMesh, Planner, Sought, Spot};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// A goal may drift this many metres, or this share of the way to it, before a new search.
const DRIFT: [f32; 2] = [0.5, 0.15];
/// This many metres from a corner, a walker starts to look for the one after.
const ROUNDING: f32 = 0.7;
/// This many metres from a corner, it is there.
pub(super) const THERE: f32 = 0.04;

/// Why a walker is moving, or is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RouteStatus {
    #[default]
    Idle,
    Walking,
    /// It is within reach of its goal, or on the walkable point nearest to it.
    Arrived,
    /// Others stand at its goal, and it has joined them.
    Gathered,
    /// Its goal is on another island, and it is as near as it can get.
    NoRoute,
    /// It has got no nearer for a long time.
    Blocked,
    OffMesh,
}

/// What the last corner is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum End {
    #[default]
    Goal,
    /// The nearest that it can get to a goal on another island.
    Shore,
    /// As far as the search got within its budget.
    Halfway,
}

/// Backing out of someone's way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Yielding {
    pub away: Vec2,
    /// That of whoever it gives way to, so that those behind it give way too.
    pub rank: u32,
    pub steps: u8,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Route {
    pub corners: Corners,
    pub end: End,
    pub progress: RouteStatus,
    /// The goal as it was last asked for.
    pub goal: Vec2,
    /// Where that was at the last search.
    searched: Vec2,
    /// Which eighth of the compass the goal lay in when it was set. Those bound one way share one, so
    /// that they pass a door together.
    pub stream: u8,
    /// The least that has been left to walk.
    pub best: f32,
    /// Counts up while that gets no less.
    pub waited: u16,
    /// For about how many steps others have held it up.
    pub stalled: u8,
    pub yielding: Option<Yielding>,
    /// Whether it overlapped another in the last step.
    pub squeezed: bool,
}

impl Route {
    pub fn is_under_way(&self) -> bool {
        self.progress == RouteStatus::Walking && !self.corners.is_empty()
    }

    /// A walker's own place in the right of way, where the lower goes first.
    pub fn rank(&self, row: Row) -> u32 {
        u32::from(self.stream) << 24 | row.0
    }

    pub fn is_sound(&self, mesh: &NavMesh) -> bool {
        self.corners.iter().all(|&corner| mesh.holds(corner))
            && [self.goal, self.searched].iter().all(|point| point.is_finite())
            && !self.best.is_nan()
            && self.yielding.is_none_or(|it| it.away.length() < 1.01)
    }

    /// The metres that are left.
    #[inline]
    pub fn left(&self, from: Vec2) -> f32 {
        let leg = |(from, sum): (Vec2, f32), to: &Spot| (to.at, sum + from.distance(to.at));
        self.corners.iter().rev().fold((from, 0.0), leg).1
    }

    /// Makes it lead to a goal. One that has moved only a little takes the last corner with it.
    #[inline]
    pub fn aim(&mut self, mesh: &NavMesh, planner: &mut Planner, from: Spot, goal: Sought) {
        if !self.corners.is_empty() && goal.at == self.goal {
            return;
        }
        let left = self.left(from.at);
        let allowed = DRIFT[0].max(DRIFT[1] * left);
        let drifted = goal.at.distance(self.searched) > allowed;
        self.goal = goal.at;
        match self.corners.first_mut() {
            Some(last) if !drifted && self.end == End::Goal => {
                *last = mesh.slide(*last, goal.at);
                self.rebase(from.at, left);
            }
            Some(_) if !drifted => {}
            _ => {
                self.search(mesh, planner, from, goal);
                self.set_out();
                self.stream = ((goal.at - from.at).to_angle() * 4.0 / PI + 4.5) as u8 % 8;
            }
        }
    }

    /// Keeps a change of the route's length, which was `left`, from counting as ground won or lost.
    fn rebase(&mut self, from: Vec2, left: f32) {
        self.best += self.left(from) - left;
    }

    pub fn set_out(&mut self) {
        (self.progress, self.best, self.waited) = (RouteStatus::Walking, f32::MAX, 0);
    }

    fn search(&mut self, mesh: &NavMesh, planner: &mut Planner, from: Spot, goal: Sought) {
        let (end, reachable) =
            mesh.approach(goal, mesh.island(from.polygon)).unwrap_or((from, false));
        self.searched = goal.at;
        self.end = match planner.plan(mesh, from, end, &mut self.corners) {
            true if reachable => End::Goal,
            true => End::Shore,
            false => End::Halfway,
        };
    }

    /// Drops the corners that it has rounded, and gives the next. With `check`, it searches again
    /// if it has been pushed out of sight of that one.
    #[inline]
    pub fn follow(
        &mut self,
        mesh: &NavMesh,
        planner: &mut Planner,
        from: Spot,
        goal: Sought,
        check: bool,
    ) -> Vec2 {
        while let [.., after, next] = self.corners[..] {
            let (offset, onward) = (from.at - next.at, after.at - next.at);
            let past = offset.dot(onward) > 0.0;
            let near = offset.length_squared() < ROUNDING * ROUNDING;
            let worth = |cost: f32| {
                let round = mesh.straight(from, next).zip(mesh.straight(next, after));
                round.map_or(near, |(first, second)| cost <= first + second)
            };
            let rounded = offset.length_squared() < THERE * THERE
                || (near || past && check) && mesh.straight(from, after).is_some_and(worth);
            if !rounded {
                break;
            }
            self.corners.pop();
        }
        let next = self.corners.last().copied().unwrap_or(from);
        let spent = self.end == End::Halfway
            && self.corners.len() == 1
            && next.at.distance(from.at) < ROUNDING;
        if check && (spent || mesh.straight(from, next).is_none()) {
            let (left, was_whole) = (self.left(from.at), self.end != End::Halfway);
            match self.corners.first().copied().filter(|_| was_whole) {
                // The goal is not sought again, since from another height it could be another floor.
                Some(end) if planner.plan(mesh, from, end, &mut self.corners) => {}
                _ => self.search(mesh, planner, from, goal),
            }
            if !was_whole {
                self.rebase(from.at, left);
            }
        }
        self.corners.last().map_or(from.at, |next| next.at)
    }
}
