//! One walker's route: when to search for it, which corner is next, and how it is getting on.

use super::access::Destination;
use super::crossing::Crossing;
use crate::motion::Movement;
use crate::world::{Blank, World, prefetch};
use glam::Vec2;
use liveling_formula::Row;
use liveling_formula::angle_of;
use liveling_nav::{Blocker, Corner, Corners, NavQuery, Planner, Spot};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// A goal may drift this many metres, or this share of the way to it, before a new search.
const DRIFT: [f32; 2] = [0.5, 0.15];
/// This many metres from a corner, a walker starts to look for the one after.
const ROUNDING: f32 = 0.7;
/// This many metres from a corner, it is there.
pub(super) const THERE: f32 = 0.04;

/// A goal whose height changes by this many metres is sought again.
const OTHER_FLOOR: f32 = 1.0;
/// This many metres from the start of a link, a walker may take it.
const AT_LINK: f32 = 0.3;

/// What a route is planned with.
pub struct Planning<'a> {
    pub world: &'a World,
    pub query: NavQuery<'a>,
    pub planner: &'a mut Planner,
}

/// How a route is going. [`Movement`] is the part of this that is public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RouteStatus {
    #[default]
    Idle,
    Walking,
    /// It is within reach of its goal, or on the walkable point nearest to it.
    Arrived,
    /// Others stand where its route ends, and it has joined them.
    Gathered,
    /// It has no way to its goal, and it is as near as it can get.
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
    /// The nearest that it can get to a goal that it has no way to.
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
    /// The goal's height then, if it was known.
    searched_height: Option<f32>,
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
    /// Those who have stood in its way, and whom it goes round if it can.
    pub blockers: Vec<Blocker>,
    /// The link that it is on. It gets to the other end whatever its mind does meanwhile.
    pub crossing: Option<Box<Crossing>>,
}

impl Blank for Route {
    fn is_blank(&self) -> bool {
        let numbers = [self.goal.x, self.goal.y, self.searched.x, self.searched.y, self.best];
        numbers.map(f32::to_bits) == [0; 5]
            && (self.corners.len(), self.blockers.len()) == (0, 0)
            && (self.end, self.progress) == Default::default()
            && (self.stream, self.waited, self.stalled, self.squeezed) == (0, 0, 0, false)
            && matches!(self, Self { searched_height: None, yielding: None, crossing: None, .. })
    }
}

impl Route {
    #[inline]
    pub fn prefetch(&self) {
        self.corners.last().inspect(|next| prefetch::fetch(*next));
    }

    pub fn is_under_way(&self) -> bool {
        self.progress == RouteStatus::Walking && !self.corners.is_empty()
    }

    /// A walker's own place in the right of way, where the lower goes first.
    pub fn rank(&self, row: Row) -> u32 {
        u32::from(self.stream) << 24 | row.0
    }

    pub fn is_sound(&self) -> bool {
        [self.goal, self.searched].iter().all(|point| point.is_finite())
            && !self.best.is_nan()
            && self.yielding.is_none_or(|it| it.away.length() < 1.01)
            && self.crossing.as_ref().is_none_or(|crossing| crossing.is_sound())
    }

    #[inline]
    pub fn movement(&self) -> Movement {
        match self.progress {
            RouteStatus::Idle => Movement::Idle,
            RouteStatus::Walking
                if self.yielding.is_some() || self.stalled >= super::avoidance::STALL =>
            {
                Movement::Waiting
            }
            RouteStatus::Walking => Movement::Moving,
            RouteStatus::Gathered if self.end != End::Goal => Movement::NoRoute,
            RouteStatus::Arrived | RouteStatus::Gathered => Movement::Arrived,
            RouteStatus::NoRoute => Movement::NoRoute,
            RouteStatus::Blocked => Movement::Blocked,
            RouteStatus::OffMesh => Movement::OffMesh,
        }
    }

    /// The metres that are left.
    #[inline]
    pub fn left(&self, from: Vec2) -> f32 {
        let leg =
            |(from, sum): (Vec2, f32), to: &Corner| (to.spot.at, sum + from.distance(to.spot.at));
        self.corners.iter().rev().fold((from, 0.0), leg).1
    }

    /// The point that lies so many metres along it, or straight on past its end.
    #[inline]
    pub fn point_ahead(&self, mut from: Vec2, mut metres: f32) -> Vec2 {
        let mut way = Vec2::ZERO;
        for corner in self.corners.iter().rev() {
            let (along, length) = (corner.spot.at - from).normalize_and_length();
            way = if length > 0.0 { along } else { way };
            if length >= metres {
                break;
            }
            (from, metres) = (corner.spot.at, metres - length);
        }
        from + way * metres
    }

    /// Makes it lead to a goal. One that has moved only a little takes the last corner with it.
    #[inline]
    pub fn aim(&mut self, planning: &mut Planning, from: Spot, goal: &Destination) {
        let (at, height) = (goal.sought.at, goal.sought.sure.then_some(goal.sought.height));
        let same_floor = height
            .zip(self.searched_height)
            .map_or(height == self.searched_height, |(now, then)| (now - then).abs() < OTHER_FLOOR);
        if !self.corners.is_empty() && at == self.goal && same_floor {
            return;
        }
        let left = self.left(from.at);
        let drifted = !same_floor || at.distance(self.searched) > DRIFT[0].max(DRIFT[1] * left);
        let is_resumed =
            self.corners.is_empty() && at == self.goal && self.progress == RouteStatus::Walking;
        self.goal = at;
        match self.corners.first_mut() {
            Some(last) if !drifted && self.end == End::Goal && last.by.is_none() => {
                last.spot = planning.query.slide(last.spot, at);
                self.rebase(from.at, left);
            }
            Some(_) if !drifted => {}
            _ => {
                self.search(planning, from, goal);
                let waited = if is_resumed { self.waited } else { 0 };
                self.set_out();
                self.waited = waited;
                self.stream = (angle_of(at - from.at) * 4.0 / PI + 4.5) as u8 % 8;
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

    fn search(
        &mut self,
        Planning { world, query, planner }: &mut Planning,
        from: Spot,
        goal: &Destination,
    ) {
        let arrival = goal.arrival(world, *query, from);
        let end = arrival.unwrap_or_else(|| query.closest_approach(from, goal.sought));
        (self.searched, self.searched_height) =
            (goal.sought.at, goal.sought.sure.then_some(goal.sought.height));
        self.end = match planner.plan(*query, from, end, &mut self.corners) {
            true if arrival.is_some() => End::Goal,
            true => End::Shore,
            false => End::Halfway,
        };
    }

    /// The corner at the far end of the link that it has come to, if it has.
    #[inline]
    pub fn link_ahead(&self, at: Vec2) -> Option<Corner> {
        let [.., after, next] = self.corners[..] else { return None };
        // In a throng it may get no nearer.
        let near = if self.stalled >= super::avoidance::STALL { 3.0 * AT_LINK } else { AT_LINK };
        (after.by.is_some() && next.spot.at.distance(at) < near).then_some(after)
    }

    /// Drops the corners that it has rounded, and gives the next. With `check`, it searches again
    /// if it has been pushed out of sight of that one, or if a way has opened or shut.
    #[inline]
    pub fn follow(
        &mut self,
        planning: &mut Planning,
        from: Spot,
        goal: &Destination,
        check: bool,
    ) -> Vec2 {
        let mesh = planning.query;
        while let [.., Corner { spot: after, by: None }, Corner { spot: next, .. }] =
            self.corners[..]
        {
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
        if check {
            self.review(planning, from, goal);
        }
        self.corners.last().map_or(from.at, |next| next.spot.at)
    }

    pub fn review(&mut self, planning: &mut Planning, from: Spot, goal: &Destination) {
        let (mesh, next) = (planning.query, self.corners.last().map_or(from, |next| next.spot));
        let is_stale = match self.end {
            End::Goal => false,
            End::Shore => goal.arrival(planning.world, mesh, from).is_some(),
            End::Halfway => self.corners.len() == 1 && next.at.distance(from.at) < ROUNDING,
        };
        if !is_stale && mesh.straight(from, next).is_some() {
            return;
        }
        let left = self.left(from.at);
        // The goal is not sought again, since from another height it could be another floor.
        let end = self
            .corners
            .first()
            .map(|end| end.spot)
            .filter(|_| self.end != End::Halfway && !is_stale);
        let end = end.filter(|end| mesh.reach(from.polygon).includes(end.polygon));
        if !end.is_some_and(|end| planning.planner.plan(mesh, from, end, &mut self.corners)) {
            self.search(planning, from, goal);
        }
        // Being jostled round a corner and back is no headway, but a whole new way is.
        if (self.left(from.at) - left).abs() > ROUNDING * 3.0 {
            self.rebase(from.at, left);
        }
    }
}
