//! Turns intents and steering into movement.

pub(crate) mod advance;
pub mod doors;
pub(crate) mod flocking;
mod flocking_kernel;
pub(crate) mod hands;
pub(crate) mod hosted;
pub mod inventory;
mod precision;
pub(crate) mod solids;
mod status;
pub(crate) mod steering;
mod stride;
pub mod walkers;

pub use flocking::{Flock, FlockingRule, Pass, Term};
pub(crate) use hands::Hands;
pub(crate) use hosted::{BodyReport, Hosted};
pub(crate) use precision::resolution;
pub use status::Movement;
pub use steering::{Behaviour, Sample, Steer, Uniform};
pub use walkers::SolidShape;

use crate::motion::walkers::{footing, navmesh};
use crate::space::nearby;
use crate::world::{Blank, Trimmed, World, WorldMut};
use glam::Vec2;
use liveling_formula::{Expr, Id, Occupant, Point, Row, Tick, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use walkers::{Footing, Route};

/// Bounds speeds, forces and sizes, so that their squares stay finite.
pub(crate) const LARGEST_LIMIT: f32 = 1e6;

/// How a kind moves.
pub struct Mover {
    pub top_speed: Expr,
    pub top_force: Expr,
    pub radius: Expr,
    /// Whether those three can change without a dial being turned.
    pub limits_vary: bool,
    /// How far it reaches ahead and behind, if it is not round.
    pub length: Option<[Expr; 2]>,
    /// Its speed at birth.
    pub start_speed: Expr,
    /// The share of its top speed at which it walks.
    pub walk: f32,
    /// The cosine and sine of the most that it turns in a step.
    pub turn: Vec2,
    /// Whether it coasts, where a walker would come to rest.
    pub glides: bool,
    /// Its height above the ground. What hovers passes over solids.
    pub hover: Option<Expr>,
    /// Whether steps or a visitor ever give it an intent.
    pub heeds: bool,
    /// Whether it ever moves by itself.
    pub moves: bool,
    /// Whether it keeps to a navigation mesh.
    pub routed: bool,
    /// On a level, it starts on the floor that is nearest to this height.
    pub floor: Option<f32>,
    pub shape: SolidShape,
    /// The headroom that it needs, if not the agent's.
    pub height: Option<f32>,
    /// The steering that needs no neighbours. The rest is in its [`Flock`].
    pub steering: Vec<Behaviour>,
}

/// A place, or someone wherever they go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    Point(Value),
    Being(Id),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    #[default]
    Stand,
    Face(Aim),
    /// Get within the intent's reach of it.
    Reach(Aim),
    /// Keep going in this direction.
    Along(Vec2),
}

/// All that a mind, or a visitor's keys, can ask of a body's movement.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Intent {
    pub goal: Goal,
    /// A share of the top speed.
    pub pace: f32,
    pub reach: f32,
    pub gaze: Option<Aim>,
}

impl Blank for Intent {
    fn is_blank(&self) -> bool {
        let is_unset = (self.pace.to_bits() | self.reach.to_bits()) == 0;
        is_unset && matches!(self, Self { goal: Goal::Stand, gaze: None, .. })
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Limits {
    pub top_speed: f32,
    /// The greatest acceleration.
    pub top_force: f32,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bearing {
    pub heading: Vec2,
    /// In radians a second, positive to the left.
    pub turning: f32,
}

/// What a mover keeps from step to step that no formula can read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SteeringMemo {
    /// Its place on the wander circle, relative to its heading.
    pub wander: Vec2,
    /// The centre of the solid that was nearest when it last looked, and that solid's radius with
    /// its own. The radius is 0 if there was none.
    pub beside: (Vec2, f32),
    /// The centre and the radius of a circle in which it is near no other solid.
    pub clearing: (Vec2, f32),
}

impl SteeringMemo {
    /// Has it search for solids again in its next step.
    fn forget_solids(&mut self) {
        self.clearing.1 = 0.0;
    }
}

impl Default for SteeringMemo {
    fn default() -> Self {
        Self { wander: Vec2::X, beside: (Vec2::ZERO, 0.0), clearing: (Vec2::ZERO, 0.0) }
    }
}

impl Blank for SteeringMemo {
    fn is_blank(&self) -> bool {
        let Self { wander, beside, clearing } = *self;
        let is_unset = |(at, size): (Vec2, f32)| [at.x, at.y, size].map(f32::to_bits) == [0; 3];
        wander.x == 1.0 && wander.y.to_bits() == 0 && is_unset(beside) && is_unset(clearing)
    }
}

/// A ballistic arc, which needs no work while it lasts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Jump {
    pub began: Tick,
    pub speed: f32,
    pub seconds: f32,
}

impl Blank for Jump {
    fn is_blank(&self) -> bool {
        self.began.is_blank() && (self.speed.to_bits() | self.seconds.to_bits()) == 0
    }
}

impl Jump {
    /// How much of the flight has passed, while it lasts.
    fn share(self, now: Tick) -> Option<f32> {
        let elapsed = now.since(self.began) as f32;
        (elapsed < self.seconds).then(|| elapsed / self.seconds)
    }

    pub fn height(self, now: Tick) -> f32 {
        self.share(now).map_or(0.0, |share| self.speed * self.seconds * share * (1.0 - share))
    }

    pub fn climb(self, now: Tick) -> f32 {
        self.share(now).map_or(0.0, |share| self.speed * (1.0 - 2.0 * share))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Motion {
    pub position: Vec<Vec2>,
    pub velocity: Vec<Vec2>,
    pub bearing: Vec<Bearing>,
    pub limits: Vec<Limits>,
    pub intent: Trimmed<Intent>,
    pub jump: Trimmed<Jump>,
    pub status: Vec<Movement>,
    /// How far each door that is not shut has swung.
    pub(crate) swings: BTreeMap<Row, f32>,
    /// For how many more steps everyone must look for solids afresh, because one has changed.
    pub solids_unsettled: u8,
    /// Where each row stands on the navmesh. Empty without `[navigation]`.
    footing: Vec<Footing>,
    /// The digest of the navmesh whose polygons the footings and routes name.
    navmesh: u64,
}

impl Motion {
    pub fn clear(&mut self, row: Row) {
        row.clear(&mut self.position, Vec2::ZERO);
        row.clear(&mut self.velocity, Vec2::ZERO);
        row.clear(&mut self.bearing, Bearing::default());
        row.clear(&mut self.limits, Limits::default());
        self.intent.clear(row);
        self.jump.clear(row);
        row.clear(&mut self.status, Movement::Idle);
        self.swings.remove(&row);
        self.footing.get_mut(row.index()).map(std::mem::take);
    }

    fn set_footing(&mut self, row: Row, footing: Footing) {
        self.footing.resize(self.position.len(), Footing::default());
        self.footing[row] = footing;
    }
}

/// The part of the state that no formula reads. It is kept apart, so that the stage that moves
/// everyone can change it in place while it reads all the rest.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Locomotion {
    pub memo: Trimmed<SteeringMemo>,
    /// Empty without `[navigation]`.
    routes: Trimmed<Route>,
}

impl Locomotion {
    /// For so many rows, none of which has moved yet.
    pub fn new(rows: usize) -> Self {
        let mut new = Self::default();
        new.memo.resize(rows);
        new
    }

    pub fn clear(&mut self, row: Row) {
        self.memo.clear(row);
        self.forget_route(row);
    }

    fn forget_solids(&mut self, row: Row) {
        self.memo.kept_mut(row).into_iter().for_each(SteeringMemo::forget_solids);
    }

    /// Nothing until routes have been fitted to this row.
    fn route_mut(&mut self, row: Row) -> Option<&mut Route> {
        (row.index() < self.routes.len()).then(|| &mut self.routes[row])
    }

    fn forget_route(&mut self, row: Row) {
        self.routes.kept_mut(row).map(std::mem::take);
    }

    fn fit_routes(&mut self) {
        self.routes.resize(self.memo.len());
    }
}

impl World {
    #[inline]
    pub fn radius(&self, row: Row) -> f32 {
        self.state.motion.limits[row].radius
    }

    #[inline]
    pub fn heading(&self, row: Row) -> Vec2 {
        let (motion, glides) = (&self.state.motion, self.kind(row).mover.glides);
        facing(glides, motion.velocity[row], motion.bearing[row].heading)
    }

    /// Height above the ground.
    pub fn altitude(&self, row: Row) -> f32 {
        let own = |row: Row| {
            if let Some(hosted) = self.hosted(row) {
                return hosted.altitude;
            }
            let hover = self.kind(row).mover.hover.as_ref();
            let hover = hover.map_or(Value::ZERO, |hover| self.scope(row).eval(hover));
            hover.single().clamp(0.0, LARGEST_LIMIT)
                + self.state.motion.jump[row].height(self.now())
        };
        let holder = self.state.hands.holder[row].map(Id::row);
        holder.map_or_else(|| own(row), |holder| own(holder) + self.radius(holder))
    }

    /// Upward speed, in a jump.
    pub(crate) fn climb(&self, row: Row) -> f32 {
        self.hosted(row)
            .map_or_else(|| self.state.motion.jump[row].climb(self.now()), |it| it.climb)
    }

    /// Where an aim is now, and its velocity. Nothing if it has gone.
    #[inline(always)]
    pub fn locate(&self, aim: Aim) -> Option<(Vec2, Vec2)> {
        let motion = &self.state.motion;
        match aim {
            Aim::Point(point) => Some((point.vector()?, Vec2::ZERO)),
            Aim::Being(id) => self.row(id).map(|row| (motion.position[row], motion.velocity[row])),
        }
    }
}

/// What glides faces the way that it is going.
#[inline(always)]
fn facing(glides: bool, velocity: Vec2, heading: Vec2) -> Vec2 {
    if glides { velocity.normalize_or(heading) } else { heading }
}

fn limits(world: &World, row: Row) -> Limits {
    let (scope, mover) = (world.scope(row), &world.kind(row).mover);
    let limit = |formula| scope.eval(formula).single().clamp(0.0, LARGEST_LIMIT);
    let top_force = limit(&mover.top_force).max(1.0 / LARGEST_LIMIT);
    Limits { top_speed: limit(&mover.top_speed), top_force, radius: limit(&mover.radius) }
}

pub(crate) fn update_limits(world: &mut WorldMut, row: Row) {
    set_limits(world, row, limits(world, row));
    world.locomotion.forget_solids(row);
    solids::note_solid(world, row);
}

/// A walker whose size has changed goes on to the mesh for its new one.
fn set_limits(world: &mut WorldMut, row: Row, limits: Limits) {
    let was = navmesh::size_of(world, row);
    world.state.motion.limits[row] = limits;
    if let Some(size) = navmesh::size_of(world, row).filter(|_| world.kind(row).mover.routed) {
        navmesh::bake_for(world, size);
        if was != Some(size)
            && (footing::spot(world, row).is_some() || footing::is_aloft(world, row))
        {
            footing::revisit(world, row, |_, _| false);
        }
    }
}

/// Puts a row at the nearest point where it can stand, with no journey. If the point has no height,
/// it keeps to its own floor.
pub(crate) fn place(world: &mut WorldMut, row: Row, point: Point) {
    let at = solids::open_point(world, row, point.at);
    match world.rules.navigation {
        Some(_) => footing::stand(world, row, Point { at, ..point }),
        None => world.state.motion.position[row] = at,
    }
    nearby::invalidate(world, row);
    solids::note_solid(world, row);
}

/// Gives a newborn its heading, at random if none is given, and its speed.
pub(crate) fn set_initial_velocity(world: &mut WorldMut, row: Row, heading: Option<Vec2>) {
    let heading = heading.unwrap_or_else(|| world.own_dice(row).with(1).direction());
    let speed = world.scope(row).eval(&world.kind(row).mover.start_speed).single();
    let motion = &mut world.state.motion;
    motion.bearing[row].heading = heading;
    motion.velocity[row] = heading * speed.clamp(0.0, motion.limits[row].top_speed);
}

/// Leaves the ground, unless already in the air. Gives the moment of landing, unless the host
/// moves it: that jump is only asked for, and has no arc.
pub(crate) fn jump(world: &mut WorldMut, row: Row, height: f32) -> Option<Tick> {
    let (now, gravity, hosted) = (world.now(), world.rules.gravity, world.hosted(row).copied());
    let jump = &mut world.state.motion.jump[row];
    let airborne = hosted.map_or(jump.share(now).is_some(), |hosted| hosted.altitude > 0.0);
    (height > 0.0 && !airborne).then_some(())?;
    let speed = (2.0 * gravity * height.min(LARGEST_LIMIT)).sqrt();
    let seconds = if hosted.is_some() { 0.0 } else { 2.0 * speed / gravity };
    *jump = Jump { began: now, speed, seconds };
    hosted.is_none().then(|| now.after(seconds.into()))
}
