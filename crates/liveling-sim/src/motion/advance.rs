//! Moves everyone by one step.
//!
//! Each chunk of rows reads the old positions and writes its own part of the new ones.

use super::flocking::Forces;
use super::precision::moved;
use super::solids::Obstacles;
use super::steering::{capped, stopping_speed};
use super::walkers::Footing;
use super::{Aim, Bearing, Goal, Intent, Limits, Locomotion, Movement, Mover, SteeringMemo};
use crate::motion::{self, hands, hosted, solids, steering};
use crate::world::{CHUNK, ChunkBuffers, World, WorldMut};
use glam::Vec2;
use liveling_formula::{KindSet, Row, STEP, Tick};
use rayon::prelude::*;
use std::mem::{swap, take};

/// Seconds at top speed by which a walker aims inside its reach, so that it arrives briskly.
pub(super) const OVERRUN: f32 = 0.1;

/// Where everyone will be after this step.
#[derive(Default)]
pub struct NextMotion {
    pub(super) position: Vec<Vec2>,
    /// Between the two stages that move, a walker's holds the force of its neighbours.
    pub(super) velocity: Vec<Vec2>,
    pub(super) bearing: Vec<Bearing>,
    /// Empty unless anyone walks on a navmesh.
    pub(super) footing: Vec<Footing>,
    /// For each chunk, those whose `go` has come to an end.
    pub(super) arrivals: Vec<Vec<Row>>,
    /// For each chunk, the walkers on a navmesh whose status has changed.
    pub(super) statuses: Vec<Vec<(Row, Movement)>>,
}

/// Room for the limits of those whose limits vary.
#[derive(Default)]
pub struct NewLimits(ChunkBuffers<(Row, Limits)>);

/// One chunk's part of each column that this stage writes.
type Chunk<'a> =
    (&'a mut [Vec2], &'a mut [Vec2], &'a mut [Bearing], &'a mut [SteeringMemo], &'a mut Vec<Row>);

/// Moves all but those who walk on a navmesh.
pub(crate) fn integrate(
    world: &World,
    forces: &Forces,
    Locomotion { memo, .. }: &mut Locomotion,
    NextMotion { position, velocity, bearing, arrivals, .. }: &mut NextMotion,
) {
    let rows = world.state.len();
    position.resize(rows, Vec2::ZERO);
    velocity.resize(rows, Vec2::ZERO);
    bearing.resize(rows, Bearing::default());
    arrivals.resize_with(rows.div_ceil(CHUNK).max(1), Vec::new);
    if rows <= CHUNK {
        return advance_chunk(
            world,
            forces,
            0,
            (position, velocity, bearing, memo, &mut arrivals[0]),
        );
    }
    let columns = (
        position.par_chunks_mut(CHUNK),
        velocity.par_chunks_mut(CHUNK),
        bearing.par_chunks_mut(CHUNK),
        memo.par_chunks_mut(CHUNK),
        arrivals,
    );
    let chunks = columns.into_par_iter().enumerate();
    chunks.for_each(|(at, chunk)| advance_chunk(world, forces, at, chunk));
}

/// Makes the new positions the world's own, and wakes the minds of those who have arrived.
pub(crate) fn commit(world: &mut World, next: &mut NextMotion) {
    for row in next.arrivals.iter_mut().flat_map(|rows| rows.drain(..)) {
        world.state.minds.wake[row] = world.state.now.next();
    }
    for (row, status) in next.statuses.iter_mut().flat_map(|changes| changes.drain(..)) {
        world.state.motion.status[row] = status;
    }
    hosted::hold_back(&mut world.state, next);
    let motion = &mut world.state.motion;
    swap(&mut motion.position, &mut next.position);
    swap(&mut motion.velocity, &mut next.velocity);
    swap(&mut motion.bearing, &mut next.bearing);
    if !next.footing.is_empty() {
        swap(&mut motion.footing, &mut next.footing);
        next.footing.clear();
    }

    hands::carry(world);
    if let Some(navigation) = &world.rules.navigation {
        // One that cannot walk may still have turned.
        let mut fixtures = (navigation.fixed | navigation.doors).iter();
        world.navmesh_is_fresh &= !fixtures.any(|kind| world.rules.kinds[kind.index()].mover.moves);
    }
    for (layer, plan) in world.layers.iter_mut().zip(&world.rules.layers) {
        layer.fresh &= !plan.moves;
        if plan.moves && plan.kinds.overlaps(world.rules.solids) {
            world.state.motion.solids_changed = world.state.now;
        }
    }
}

/// Works out afresh the speeds, forces and radii that can change.
pub(crate) fn update_varying_limits(world: &mut WorldMut, NewLimits(revised): &mut NewLimits) {
    let varying = world.rules.kinds_where(|kind| kind.mover.limits_vary);
    if varying == KindSet::EMPTY {
        return;
    }
    revised.gather(world.state.len(), |rows, found| {
        let rows = rows.map(Row::at).filter(|&row| world.is(row, varying));
        found.extend(rows.map(|row| (row, motion::limits(world, row))));
    });
    for &(row, limits) in revised.iter() {
        let old = world.state.motion.limits[row];
        motion::set_limits(world, row, limits);
        if limits.top_speed > old.top_speed || limits.radius > old.radius {
            world.locomotion.memo[row].clear_until = Tick(0);
            solids::note_solid(world, row);
        }
        world.navmesh_is_fresh &= limits.radius == old.radius || !world.is(row, world.rules.solids);
    }
}

fn advance_chunk(
    world: &World,
    forces: &Forces,
    chunk: usize,
    (position, velocity, bearing, memo, arrivals): Chunk,
) {
    let (old, first) = (&world.state.motion, chunk * CHUNK);
    let rows = first..first + position.len();
    position.copy_from_slice(&old.position[rows.clone()]);
    bearing.copy_from_slice(&old.bearing[rows.clone()]);
    // Until each row's turn comes, its new velocity holds the force of its neighbours.
    velocity.fill(Vec2::ZERO);
    for (layer, forces) in world.layers.iter().zip(&forces.layers).filter(|pair| !pair.1.is_empty())
    {
        layer.deal(
            chunk,
            |strip| &forces[strip].results,
            |row, force| velocity[row.index() - first] = force,
        );
    }

    for (at, kind) in world.state.rows.kind[rows].iter().enumerate() {
        let (row, mut force) = (Row::at(first + at), take(&mut velocity[at]));
        let mover = world.rules.kinds.get(kind.index()).map(|kind| &kind.mover);
        let Some(mover) = mover.filter(|mover| mover.moves) else { continue };
        if mover.routed {
            velocity[at] = force;
            continue;
        }
        let limits = old.limits[row];
        if !mover.steering.is_empty() {
            force += steering::own_steering(world, row, limits, &mut memo[at], None);
        }
        let unhindered = mover.hover.is_some() || world.rules.solids.is_empty();
        if mover.glides && !mover.heeds && unhindered {
            let speed = old.velocity[row] + capped(force, 1.0) * (limits.top_force * STEP);
            velocity[at] = capped(speed, limits.top_speed);
            let free = moved(position[at], velocity[at], limits.top_speed, world.now());
            position[at] = world.land.confine(free, limits.radius);
            continue;
        }
        let intent = &old.intent[row];
        let at_rest =
            intent.goal == Goal::Stand && force == Vec2::ZERO && old.velocity[row] == Vec2::ZERO;
        if at_rest {
            bearing[at].turning = 0.0;
            continue;
        }
        let obstacles = solids::obstacles(world, row, limits, &mut memo[at]);
        let stride = Stride { world, row, mover, limits, intent, obstacles };
        (position[at], velocity[at]) = stride.take(force, &mut bearing[at]);
        if let Goal::Reach(aim) = intent.goal
            && world.locate(aim).is_none_or(|(goal, _)| {
                goal.distance_squared(position[at]) <= intent.reach * intent.reach
            })
        {
            arrivals.push(row);
        }
    }
}

/// One step of one mover.
struct Stride<'a> {
    world: &'a World,
    row: Row,
    mover: &'a Mover,
    limits: Limits,
    intent: &'a Intent,
    obstacles: Obstacles,
}

impl Stride<'_> {
    /// The new position and velocity. `force` is the steering, as a share of the top force.
    fn take(&self, force: Vec2, bearing: &mut Bearing) -> (Vec2, Vec2) {
        let Limits { top_speed, top_force, radius } = self.limits;
        let motion = &self.world.state.motion;
        let (from, was) = (motion.position[self.row], motion.velocity[self.row]);
        let (wish, look) = self.wish(from);

        let change = if self.mover.glides {
            self.mover.face(bearing, None, was);
            glide(wish, force, was, top_force * STEP)
        } else {
            let (drift, driven) = drift(force, top_speed);
            self.mover.face(bearing, look.or(driven), was);
            let ready = readiness(bearing.heading, look);
            let grip = hosted::grip(self.world, self.row, self.limits);
            capped(wish.unwrap_or_default() * ready + drift - was, grip)
        };
        let velocity = capped(was + change, top_speed);

        let free = moved(from, velocity, top_speed, self.world.now());
        let mut to = self.world.land.confine(free, radius);
        if !self.obstacles.is_empty() {
            let on_ground = |at: &Vec2| *at == to || self.world.land.confine(*at, radius) == *at;
            to = self.obstacles.push_out(to).filter(on_ground).unwrap_or(from);
        }
        if to == free || self.mover.glides {
            (to, velocity)
        } else {
            (to, capped((to - from) * (1.0 / STEP), top_speed))
        }
    }

    /// The velocity that the intent asks for, and the way to face.
    fn wish(&self, from: Vec2) -> (Option<Vec2>, Option<Vec2>) {
        let speed = self.intent.pace * self.limits.top_speed;
        let toward = |aim: Aim| {
            let (goal, velocity) = self.world.locate(aim)?;
            let distance = goal.distance(from);
            (distance > 1e-9).then(|| ((goal - from) / distance, distance, velocity))
        };
        match self.intent.goal {
            Goal::Stand => (None, None),
            Goal::Along(direction) => (Some(direction * speed), Some(direction)),
            Goal::Face(aim) => (Some(Vec2::ZERO), toward(aim).map(|(direction, ..)| direction)),
            Goal::Reach(aim) => {
                let Some((direction, distance, its_velocity)) = toward(aim) else {
                    return (Some(Vec2::ZERO), None);
                };
                let reach = self.intent.reach;
                let gap = distance - reach + (reach / 2.0).min(self.limits.top_speed * OVERRUN);
                let closing = stopping_speed(gap, speed, self.limits.top_force)
                    + its_velocity.dot(direction).max(0.0);
                let way = self.obstacles.detour(from, direction, distance);
                (Some(way * closing.min(speed)), Some(way))
            }
        }
    }
}

impl Mover {
    /// The velocity that it wants and the way to face, from those that its intent asks for and
    /// from the force of its steering.
    #[inline]
    pub(super) fn wanted(
        &self,
        (asked, look): (Option<Vec2>, Option<Vec2>),
        force: Vec2,
        Limits { top_speed, top_force, .. }: Limits,
        (heading, was): (Vec2, Vec2),
    ) -> (Vec2, Option<Vec2>) {
        if self.glides {
            return (was + glide(asked, force, was, top_force * STEP), None);
        }
        let (drift, driven) = drift(force, top_speed);
        (asked.unwrap_or_default() * readiness(heading, look) + drift, look.or(driven))
    }

    /// Turns for one step toward a direction. A glider faces the way that it was going.
    #[inline]
    pub(super) fn face(&self, bearing: &mut Bearing, toward: Option<Vec2>, was: Vec2) {
        if self.glides {
            bearing.heading = was.normalize_or(bearing.heading);
            return;
        }
        let (from, most) = (bearing.heading, self.turn);
        let toward = toward.unwrap_or(from);
        bearing.heading = if from.dot(toward) >= most.x {
            toward
        } else {
            Vec2::new(most.x, most.y.copysign(from.perp_dot(toward))).rotate(from).normalize()
        };
        bearing.turning = bearing.heading.perp_dot(from) * (1.0 / STEP);
    }
}

/// A glider's change of velocity, of which it has `in_step` to spend.
#[inline]
fn glide(asked: Option<Vec2>, force: Vec2, was: Vec2, in_step: f32) -> Vec2 {
    capped(
        force * in_step + asked.map_or(Vec2::ZERO, |asked| capped(asked - was, in_step)),
        in_step,
    )
}

/// The velocity that steering gives a walker, and its direction if that is enough to face.
#[inline]
fn drift(force: Vec2, top_speed: f32) -> (Vec2, Option<Vec2>) {
    let drift = capped(force, 1.0) * top_speed;
    // Being jostled does not turn a walker round, but being driven along does.
    (drift, (drift.length_squared() > 0.1 * top_speed * top_speed).then(|| drift.normalize()))
}

/// The share of its pace that a walker takes, since it turns before it runs.
#[inline]
fn readiness(heading: Vec2, look: Option<Vec2>) -> f32 {
    look.map_or(1.0, |look| heading.dot(look).max(0.0))
}
