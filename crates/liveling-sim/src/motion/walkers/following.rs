//! The first pass: the velocity that each walker would take if it were alone.

use super::route::{End, Route, RouteStatus, THERE};
use super::{footing, navmesh};
use crate::Simulation;
use crate::motion::advance::OVERRUN;
use crate::motion::steering::{self, capped, stopping_speed};
use crate::motion::{Aim, Goal, Intent, Limits, SteeringMemo};
use crate::world::{World, WorldMut};
use glam::Vec2;
use liveling_formula::{Occupant, Row, STEP};
use liveling_nav::{NavMesh, Planner, Sought, Spot};

/// Steps between two looks at whether the next corner is still in sight.
const CHECK_EVERY: u64 = 16;
/// To reach another walker is to come within this many metres of touching.
const ARM_LENGTH: f32 = 0.15;

/// How a row takes part in avoiding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Mode {
    /// It is no walker, or is being carried.
    #[default]
    Absent,
    /// It has nowhere to go, and others go round.
    Standing,
    /// It goes where its keys say, and others keep out of its way.
    Driven,
    Walking,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Desire {
    pub mode: Mode,
    /// Whether it is held up or is giving way, so that those ahead of it should make room.
    pub presses: bool,
    /// Whether it has come to rest at the end of a route, and so marks that goal as taken.
    pub settled: bool,
    pub squeezed: bool,
    pub spot: Option<Spot>,
    pub limits: Limits,
    pub patience: Patience,
    pub radius: f32,
    pub storey: f32,
    /// The lower has the right of way.
    pub rank: u32,
    pub velocity: Vec2,
    /// The way to face, or zero.
    pub look: Vec2,
    pub goal: Vec2,
    /// The metres in which it may have to stop.
    pub left: f32,
    /// The metres to the end of its route, by which its headway is judged.
    pub route_left: f32,
}

/// What the second pass needs of a walker's route.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patience {
    /// Its own, whoever it is giving way to.
    pub rank: u32,
    pub waited: u16,
    pub stalled: u8,
    pub yields: bool,
}

/// Where a `go` is bound.
struct Destination {
    sought: Sought,
    velocity: Vec2,
    reach: f32,
}

/// Leads one walker along its route for one step.
pub(crate) struct PathFollower<'a> {
    world: &'a World,
    mesh: &'a NavMesh,
    row: Row,
    spot: Option<Spot>,
    route: &'a mut Route,
    planner: &'a mut Planner,
    /// The metres left, once it has led somewhere in this step. A walker has one route.
    left: Option<f32>,
    /// The metres in which a `go` may come within reach, which can be fewer.
    gap: Option<f32>,
}

impl<'a> PathFollower<'a> {
    /// Nothing for a row that is no walker.
    #[inline]
    pub(super) fn new(
        world: &'a World,
        mesh: &'a NavMesh,
        row: Row,
        route: &'a mut Route,
        planner: &'a mut Planner,
    ) -> Option<Self> {
        let walks = world.rules.kinds.get(world.state.rows.kind[row].index())?.mover.routed;
        (walks && world.state.hands.holder[row].is_none()).then(|| Self {
            world,
            mesh,
            row,
            spot: footing::spot(world, row),
            route,
            planner,
            left: None,
            gap: None,
        })
    }

    /// The direction and the length of the route to a point that steering wants. Nothing if
    /// something else has the route.
    pub fn toward(&mut self, at: Vec2) -> Option<(Vec2, f32)> {
        let sought = Sought { at, height: footing::floor_hint(self.world, self.row), sure: false };
        self.left.is_none().then(|| self.lead(sought, 0.0).unwrap_or_default())
    }

    /// The direction to take and the metres left, unless it has stopped.
    #[inline]
    fn lead(&mut self, goal: Sought, reach: f32) -> Option<(Vec2, f32)> {
        let (world, route) = (self.world, &mut *self.route);
        self.left = Some(0.0);
        let Some(from) = self.spot else {
            route.progress = RouteStatus::OffMesh;
            return None;
        };
        route.aim(self.mesh, self.planner, from, goal);
        if is_within(world, self.row, goal, reach) {
            route.progress = RouteStatus::Arrived;
        }
        if matches!(route.progress, RouteStatus::Gathered | RouteStatus::Blocked)
            || is_within(world, self.row, goal, reach)
        {
            return None;
        }
        let check = (world.now().0 + u64::from(self.row.0)).is_multiple_of(CHECK_EVERY);
        let next = route.follow(self.mesh, self.planner, from, goal, check);
        let left = route.left(from.at);
        match route.end {
            End::Goal if left < THERE => route.progress = RouteStatus::Arrived,
            End::Shore if left < THERE => route.progress = RouteStatus::NoRoute,
            _ if route.progress != RouteStatus::Walking => route.set_out(),
            _ => {}
        }
        self.left = Some(left);
        (route.progress == RouteStatus::Walking)
            .then(|| ((next - from.at).normalize_or_zero(), left))
    }

    /// The velocity that a `go` asks for, and the way to face.
    #[inline]
    fn go(&mut self, aim: Aim, intent: &Intent, limits: Limits) -> Option<(Vec2, Vec2)> {
        let Destination { sought, velocity, reach } =
            destination(self.world, self.row, aim, intent.reach)?;
        let (way, left) = self.lead(sought, reach)?;
        let apart = sought.at.distance(self.world.state.motion.position[self.row]);
        let inside = (reach / 2.0).min(limits.top_speed * OVERRUN);
        let gap = if apart > reach { left.min(apart - reach + inside) } else { left };
        let speed = intent.pace * limits.top_speed;
        let closing = stopping_speed(gap, speed, limits.top_force) + velocity.dot(way).max(0.0);
        self.gap = Some(gap);
        Some((way * closing.min(speed), way))
    }

    /// `force` is that of its neighbours. A mind whose `go` has come to an end is woken.
    #[inline]
    pub(super) fn desire(
        mut self,
        mut force: Vec2,
        memo: &mut SteeringMemo,
        wakes: &mut bool,
    ) -> Desire {
        let (world, row) = (self.world, self.row);
        let (motion, mover) = (&world.state.motion, &world.kind(row).mover);
        let (intent, limits) = (&motion.intent[row], motion.limits[row]);
        let (asked, look) = match intent.goal {
            Goal::Stand => (None, None),
            Goal::Along(way) => (Some(way * intent.pace * limits.top_speed), Some(way)),
            Goal::Face(aim) => {
                let toward = world.locate(aim).map(|(at, _)| at - motion.position[row]);
                (Some(Vec2::ZERO), toward.and_then(Vec2::try_normalize))
            }
            Goal::Reach(aim) => {
                let (velocity, way) = self.go(aim, intent, limits).unzip();
                *wakes = way.is_none();
                (velocity.or(Some(Vec2::ZERO)), way)
            }
        };
        if !mover.steering.is_empty() {
            force += steering::own_steering(world, row, limits, memo, Some(&mut self));
        }
        let heading = motion.bearing[row].heading;
        let (wanted, look) =
            mover.wanted((asked, look), force, limits, (heading, motion.velocity[row]));
        let mut velocity = capped(wanted, limits.top_speed);

        let route = self.route;
        let walking = self.left.is_some() && route.progress == RouteStatus::Walking;
        if self.left.is_none() && (velocity != Vec2::ZERO || route.progress == RouteStatus::Walking)
        {
            *route = Route::default();
        }
        if !walking {
            (route.stalled, route.yielding) = (0, None);
        }
        if let Some(yielding) = route.yielding {
            velocity = yielding.away * velocity.length().max(0.5 * intent.pace * limits.top_speed);
        }
        let mode = match intent.goal {
            _ if velocity == Vec2::ZERO && !walking => Mode::Standing,
            Goal::Along(_) => Mode::Driven,
            _ => Mode::Walking,
        };
        Desire {
            mode,
            presses: route.yielding.is_some() || route.stalled >= super::avoidance::STALL,
            settled: mode == Mode::Standing
                && matches!(
                    route.progress,
                    RouteStatus::Arrived | RouteStatus::Gathered | RouteStatus::NoRoute
                ),
            squeezed: route.squeezed,
            spot: self.spot,
            limits,
            patience: Patience {
                rank: route.rank(row),
                stalled: route.stalled,
                waited: route.waited,
                yields: route.yielding.is_some(),
            },
            radius: limits.radius,
            storey: footing::floor_hint(world, row),
            rank: route.yielding.map_or(route.rank(row), |yielding| yielding.rank),
            velocity,
            look: look.unwrap_or_default(),
            goal: route.goal,
            left: self.gap.or(self.left).filter(|_| walking).unwrap_or(velocity.length() / STEP),
            route_left: self.left.unwrap_or(0.0),
        }
    }
}

#[inline]
fn destination(world: &World, row: Row, aim: Aim, mut reach: f32) -> Option<Destination> {
    let (at, velocity) = world.locate(aim)?;
    let mut sought = Sought { at, height: footing::floor_hint(world, row), sure: false };
    if let Aim::Being(id) = aim {
        let other = id.row();
        (sought.height, sought.sure) = (footing::floor_hint(world, other), true);
        if let Some(block) = navmesh::block(world, other) {
            // Its radius is in the reach already, and gives way to its true shape.
            (sought.at, reach) =
                (block.nearest(world.state.motion.position[row]), reach - world.radius(other));
        } else if world.kind(other).mover.routed && other != row {
            reach = reach.max(world.radius(row) + world.radius(other) + ARM_LENGTH);
        }
    }
    Some(Destination { sought, velocity, reach })
}

/// Whether a row is within reach of a point, and not on a floor above or below it.
#[inline]
fn is_within(world: &World, row: Row, goal: Sought, reach: f32) -> bool {
    let apart = goal.at.distance_squared(world.state.motion.position[row]);
    let headroom = || world.rules.navigation.as_ref().map_or(0.0, |it| it.settings.height);
    apart <= reach * reach
        && (goal.height - footing::floor_hint(world, row)).abs() < headroom().max(apart.sqrt())
}

/// Starts a walker's `go`. One who has gathered at this goal already stays where it is.
pub(crate) fn set_out(world: &mut WorldMut, row: Row) {
    let Intent { goal: Goal::Reach(aim), reach, .. } = world.state.motion.intent[row] else {
        return;
    };
    let goal = destination(world, row, aim, reach).map(|it| it.sought.at);
    if let Some(route) = world.locomotion.routes.get_mut(row.index())
        && !(route.progress == RouteStatus::Gathered && goal == Some(route.goal))
    {
        route.set_out();
    }
}

/// Whether a walker's `go` has succeeded, or nothing while it lasts.
pub(crate) fn outcome(world: &mut WorldMut, row: Row, aim: Aim, reach: f32) -> Option<bool> {
    let Some(to) = destination(world, row, aim, reach) else { return Some(false) };
    let within = is_within(world, row, to.sought, to.reach);
    let route = world.locomotion.routes.get_mut(row.index())?;
    if within {
        route.corners.clear();
        (route.progress, route.goal) = (RouteStatus::Arrived, to.sought.at);
    }
    match route.progress {
        RouteStatus::Idle | RouteStatus::Walking => None,
        RouteStatus::Arrived | RouteStatus::Gathered => Some(true),
        RouteStatus::NoRoute | RouteStatus::Blocked | RouteStatus::OffMesh => Some(false),
    }
}

/// What a walker's route has to say about why it is moving, or is not.
pub(crate) fn describe_route(world: &Simulation, row: Row) -> Option<String> {
    let route =
        world.locomotion.routes.get(row.index()).filter(|_| world.kind(row).mover.routed)?;
    let goal = world.describe(route.goal.into(), &liveling_formula::Type::POINT);
    let left = route.left(world.state.motion.position[row]);
    let left = world.describe(left.into(), &liveling_formula::Type::LENGTH);
    Some(match route.progress {
        _ if footing::spot(world, row).is_none() => {
            let why = navmesh::baked(world).and_then(|baked| baked.failure.as_deref());
            format!("off the mesh: {}", why.unwrap_or("it has no walkable point"))
        }
        RouteStatus::Idle | RouteStatus::OffMesh => return None,
        RouteStatus::Walking if route.yielding.is_some() => "giving way to another".into(),
        RouteStatus::Walking if route.stalled >= super::avoidance::STALL => {
            "held up by others".into()
        }
        RouteStatus::Walking if route.end == End::Shore => {
            format!("it has no route to {goal}, and is {left} from as near as it can get")
        }
        RouteStatus::Walking => format!("{left} by its route"),
        RouteStatus::Arrived => format!("it has arrived at {goal}"),
        RouteStatus::Gathered => format!("it has arrived among the others at {goal}"),
        RouteStatus::NoRoute => format!("it has no route to {goal}, and is as near as it can get"),
        RouteStatus::Blocked => format!("its way to {goal} is blocked"),
    })
}
