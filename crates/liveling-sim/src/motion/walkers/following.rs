//! The first pass: the velocity that each walker would take if it were alone.

use super::access::{self, Destination};
use super::crossing::Crossing;
use super::route::{End, Planning, Route, RouteStatus, THERE};
use super::{footing, navmesh};
use crate::Simulation;
use crate::motion::steering::{self, capped, stopping_speed};
use crate::motion::stride::OVERRUN;
use crate::motion::{Aim, Goal, Intent, Limits, Movement, SteeringMemo};
use crate::space::nearby;
use crate::world::{World, WorldMut};
use glam::{Vec2, Vec3Swizzles};
use liveling_formula::{KindId, Point, Row, STEP};
use liveling_nav::{Corner, NavMesh, NavQuery, Planner, Spot};
use std::ops::ControlFlow::{Break, Continue};
use std::slice::from_mut;

/// Steps between two looks at whether the next corner is still in sight.
const CHECK_EVERY: u64 = 16;
/// The metres along their routes by which walkers tell who is going their way, and who is in front.
const LOOK_AHEAD: f32 = 2.0;
/// Steps between two chances to take a link.
const TURNS: u64 = 7;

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
    /// Whether a `go` or its steering has a goal for it.
    pub is_led: bool,
    /// Whether it is on its way there.
    pub is_bound: bool,
    pub squeezed: bool,
    pub spot: Option<Spot>,
    /// Which of the meshes that is on.
    pub mesh: u16,
    pub limits: Limits,
    pub patience: Patience,
    pub radius: f32,
    pub storey: f32,
    /// The lower has the right of way.
    pub rank: u32,
    pub velocity: Vec2,
    /// The way to face, or zero.
    pub look: Vec2,
    /// Where its route ends.
    pub goal: Vec2,
    /// From it to a point some way along its route. It is zero if it is bound nowhere.
    pub ahead: Vec2,
    /// The metres in which it may have to stop.
    pub left: f32,
    /// The metres to the end of its route, by which its headway is judged.
    pub route_left: f32,
}

impl Desire {
    /// The mesh and the polygon that it was on.
    #[inline(always)]
    pub fn polygon<'a>(&self, world: &'a World) -> Option<(&'a NavMesh, u32)> {
        Some((navmesh::baked(world)?.mesh(self.mesh.into())?, self.spot?.polygon))
    }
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

/// Leads one walker along its route for one step.
pub(crate) struct PathFollower<'a> {
    world: &'a World,
    mesh: &'a NavMesh,
    /// Its place among the meshes.
    place: usize,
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
    /// Nothing for a row that is no walker. `last` has the kind, radius and mesh of the one before.
    #[inline]
    pub(super) fn new(
        world: &'a World,
        row: Row,
        route: &'a mut Route,
        planner: &'a mut Planner,
        last: &mut Option<((KindId, f32), usize)>,
    ) -> Option<Self> {
        let kind = world.state.rows.kind[row];
        let walks = world.rules.kinds.get(kind.index())?.mover.routed;
        (walks && !world.is_carried(row)).then_some(())?;
        let baked = navmesh::baked(world)?;
        let build = (kind, world.radius(row));
        let place = match *last {
            Some((same, place)) if same == build => place,
            _ => last.insert((build, baked.place_of(navmesh::size_of(world, row)?)?)).1,
        };
        let (mesh, spot) = (baked.mesh(place)?, footing::spot(world, row));
        Some(Self { world, mesh, place, row, spot, route, planner, left: None, gap: None })
    }

    /// The direction and the length of the route to a point that steering wants. Nothing if
    /// something else has the route.
    pub fn toward(&mut self, point: Point) -> Option<(Vec2, f32)> {
        let goal = Destination::at(self.world, self.row, point, 0.0);
        self.left.is_none().then(|| self.lead(&goal).unwrap_or_default())
    }

    /// The direction to take and the metres left, unless it has stopped.
    #[inline]
    fn lead(&mut self, goal: &Destination) -> Option<(Vec2, f32)> {
        let (world, row, route) = (self.world, self.row, &mut *self.route);
        self.left = Some(0.0);
        let Some(from) = self.spot else {
            route.progress = RouteStatus::OffMesh;
            return None;
        };
        let blockers = std::mem::take(&mut route.blockers);
        let query = NavQuery {
            mesh: self.mesh,
            passes: &|gate| access::passes(world, row, gate),
            blockers: &blockers,
        };
        let planning = &mut Planning { world, query, planner: self.planner };
        route.aim(planning, from, goal);
        let is_there = goal.is_reached_by(world, row);
        let has_stopped = matches!(route.progress, RouteStatus::Gathered | RouteStatus::Blocked);
        let is_over = is_there || has_stopped;
        let check = (world.now().0 + u64::from(row.0)).is_multiple_of(CHECK_EVERY);
        let next = (!is_over).then(|| route.follow(planning, from, goal, check));
        if check && route.progress == RouteStatus::Gathered && route.end != End::Goal {
            route.review(planning, from, goal);
            if route.end == End::Goal {
                route.set_out();
            }
        }
        route.blockers = blockers;
        let left = route.left(from.at);
        match route.end {
            _ if is_there => route.progress = RouteStatus::Arrived,
            _ if is_over => {}
            End::Goal if left < THERE && route.corners.len() == 1 => {
                route.progress = RouteStatus::Arrived
            }
            End::Shore if left < THERE && route.corners.len() == 1 => {
                route.progress = RouteStatus::NoRoute
            }
            _ if route.progress != RouteStatus::Walking => route.set_out(),
            _ => {}
        }
        let way = (next? - from.at).normalize_or_zero();
        self.left = Some(left);
        if let Some(end) = route.link_ahead(from.at) {
            self.take_link(from, end);
            return Some((Vec2::ZERO, left));
        }
        (route.progress == RouteStatus::Walking).then_some((way, left))
    }

    /// Sets out across a link, unless someone is on it.
    fn take_link(&mut self, from: Spot, Corner { spot: landing, by }: Corner) {
        let world = self.world;
        let ends = [from, landing].map(|spot| {
            let near = self.mesh.height(spot);
            let exact = world.level.as_ref().and_then(|level| level.floor(spot.at, near));
            spot.at.extend(exact.unwrap_or(near)).xzy()
        });
        let walkers = world.rules.navigation.as_ref().map(|it| it.walkers).unwrap_or_default();
        let (middle, range) = (
            from.at.midpoint(landing.at),
            from.at.distance(landing.at) / 2.0 + world.radius(self.row) + 1.0,
        );
        let heights = ends[0].y.min(ends[1].y) - 1.0..ends[0].y.max(ends[1].y) + range + 1.0;
        let is_free = nearby::near(
            world,
            world.state.rows.patch[self.row],
            walkers,
            middle,
            Some(range),
            |other, _| {
                let is_on_it = footing::is_aloft(world, other)
                    && heights.contains(&footing::floor_hint(world, other));
                if is_on_it { Break(()) } else { Continue(()) }
            },
        );
        // Those who wait take turns, so that two do not start at once.
        let is_its_turn = (world.now().0 + u64::from(self.row.0)).is_multiple_of(TURNS);
        self.route.waited = 0;
        if let Some(kind) = by.filter(|_| is_free.is_continue() && is_its_turn) {
            self.route.crossing =
                Some(Box::new(Crossing::new(kind, ends, landing, world.rules.gravity)));
            let left = self.route.corners.len() - 2;
            self.route.corners.truncate(left);
        }
    }

    /// The velocity that a `go` asks for, and the way to face.
    #[inline]
    fn go(&mut self, aim: Aim, intent: &Intent, limits: Limits) -> Option<(Vec2, Vec2)> {
        let goal = Destination::of(self.world, self.row, aim, intent.reach)?;
        let (Destination { sought, velocity, reach }, (way, left)) = (goal, self.lead(&goal)?);
        let apart = sought.at.distance(self.world.state.motion.position[self.row]);
        let inside = (reach / 2.0).min(limits.top_speed * OVERRUN);
        // Behind a wall or under a floor, it is no nearer for being close.
        let is_last_leg = self.route.corners.len() <= 2;
        let gap =
            if apart > reach && is_last_leg { left.min(apart - reach + inside) } else { left };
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
            _ if self.route.crossing.is_some() => {
                let storey = footing::floor_hint(world, row);
                return Desire {
                    mode: Mode::Driven,
                    radius: limits.radius,
                    storey,
                    ..Desire::default()
                };
            }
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
            let own = (from_mut(memo), from_mut(&mut force));
            steering::add_own_steering::<1>(world, (row, 1), own, Some(&mut self));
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
            route.stalled = 0;
        }
        if let Some(yielding) = route.yielding {
            let pace = if walking { intent.pace } else { 2.0 * mover.walk };
            velocity = yielding.away * velocity.length().max(0.5 * pace * limits.top_speed);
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
            is_led: self.left.is_some(),
            is_bound: walking,
            squeezed: route.squeezed,
            spot: self.spot,
            mesh: self.place as u16,
            limits,
            patience: Patience {
                rank: route.rank(row),
                stalled: route.stalled,
                waited: route.waited,
                yields: route.yielding.is_some(),
            },
            radius: limits.radius,
            storey: footing::floor_hint(world, row),
            rank: route
                .yielding
                .map_or(if walking { route.rank(row) } else { u32::MAX }, |it| it.rank),
            velocity,
            look: look.unwrap_or_default(),
            goal: route
                .corners
                .first()
                .filter(|_| route.end != End::Halfway)
                .map_or(route.goal, |end| end.spot.at),
            ahead: if walking {
                route.point_ahead(motion.position[row], LOOK_AHEAD) - motion.position[row]
            } else {
                Vec2::ZERO
            },
            left: self.gap.or(self.left).filter(|_| walking).unwrap_or(velocity.length() / STEP),
            route_left: self.left.unwrap_or(0.0),
        }
    }
}

/// Starts a walker's `go`. One who has gathered at this goal already stays where it is.
pub(crate) fn set_out(world: &mut WorldMut, row: Row) {
    let Intent { goal: Goal::Reach(aim), reach, .. } = world.state.motion.intent[row] else {
        return;
    };
    world.state.motion.status[row] = Movement::Moving;
    if world.locomotion.routes.is_empty() {
        return;
    }
    let goal = Destination::of(world, row, aim, reach).map(|it| it.sought.at);
    if let Some(route) = world.locomotion.route_mut(row)
        && !(route.progress == RouteStatus::Gathered
            && route.end == End::Goal
            && goal == Some(route.goal))
    {
        if route.end != End::Goal || route.progress != RouteStatus::Walking {
            route.corners.clear();
        }
        route.blockers.clear();
        route.set_out();
    }
}

/// Forgets that a row was stuck, as it turns to something else.
pub(crate) fn start_afresh(world: &mut WorldMut, row: Row) {
    if world.state.motion.status[row].is_stuck() {
        world.state.motion.status[row] = Movement::Idle;
        world
            .locomotion
            .routes
            .kept_mut(row)
            .into_iter()
            .for_each(|it| it.progress = RouteStatus::Idle);
    }
}

/// How a walker's `go` is getting on. Nothing if its aim has gone.
pub(crate) fn outcome(world: &mut WorldMut, row: Row, aim: Aim, reach: f32) -> Option<Movement> {
    let to = Destination::of(world, row, aim, reach)?;
    let is_there = to.is_reached_by(world, row);
    let Some(route) = world.locomotion.route_mut(row) else {
        return Some(Movement::Moving);
    };
    if is_there {
        route.corners.clear();
        (route.progress, route.goal) = (RouteStatus::Arrived, to.sought.at);
    }
    Some(route.movement())
}

/// What a walker's route has to say about why it is moving, or is not.
pub(crate) fn describe_route(world: &Simulation, row: Row) -> Option<String> {
    let route = Some(&world.locomotion.routes[row]).filter(|_| world.kind(row).mover.routed)?;
    let goal = world.describe(route.goal.into(), &liveling_formula::Type::POINT);
    let left = route.left(world.state.motion.position[row]);
    let left = world.describe(left.into(), &liveling_formula::Type::LENGTH);
    Some(match route.progress {
        _ if let Some(crossing) = &route.crossing => crossing.words().into(),
        _ if footing::spot(world, row).is_none() => {
            let why = navmesh::baked(world).and_then(|baked| baked.failure.as_deref());
            format!(
                "off the mesh: {}",
                why.unwrap_or("it has no walkable point for its size, or none that it can step to")
            )
        }
        _ if route.yielding.is_some() && !route.movement().is_stuck() => {
            "giving way to another".into()
        }
        RouteStatus::Idle | RouteStatus::OffMesh => return None,
        RouteStatus::Walking if route.stalled >= super::avoidance::STALL => {
            "held up by others".into()
        }
        RouteStatus::Walking if route.end == End::Shore => {
            format!("it has no route to {goal}, and is {left} from as near as it can get")
        }
        RouteStatus::Walking => format!("{left} by its route"),
        RouteStatus::Arrived => format!("it has arrived at {goal}"),
        RouteStatus::Gathered if route.end == End::Goal => {
            format!("it has arrived among the others at {goal}")
        }
        RouteStatus::NoRoute | RouteStatus::Gathered => {
            format!("it has no route to {goal}, and is as near as it can get")
        }
        RouteStatus::Blocked => format!("its way to {goal} is blocked"),
    })
}
