//! Moves everyone by one step.
//!
//! Each chunk of rows reads the old positions and writes its own part of the new ones.

use super::crowd::StripForces;
use super::precision::moved;
use super::solids::Obstacles;
use super::steering::{capped, stopping_speed};
use super::walkers::{Columns, Walking};
use super::{Aim, Bearing, Goal, Intent, Limits, Memo, Mover};
use crate::formula::Value;
use crate::world::{CHUNK, Harvest, KindSet, Row, STEP, Tick, World};
use fearless_simd::Level;
use glam::Vec2;
use rayon::prelude::*;
use std::mem::{swap, take};

/// Seconds at top speed by which a walker aims inside its reach, so that it arrives briskly.
pub(super) const OVERRUN: f32 = 0.1;

/// Room for the stages that steer and move.
pub(crate) struct Moving {
    /// The instruction set to use.
    pub level: Level,
    pub(super) uniforms: Vec<Value>,
    /// By layer, then by strip.
    pub(super) forces: Vec<Vec<StripForces>>,
    pub(super) walking: Walking,
    limits: Harvest<(Row, Limits)>,
    position: Vec<Vec2>,
    velocity: Vec<Vec2>,
    bearing: Vec<Bearing>,
}

impl Default for Moving {
    fn default() -> Self {
        Self {
            level: Level::new(),
            uniforms: Vec::new(),
            forces: Vec::new(),
            walking: Walking::default(),
            limits: Harvest::default(),
            position: Vec::new(),
            velocity: Vec::new(),
            bearing: Vec::new(),
        }
    }
}

/// One chunk's part of each column that this stage writes.
type Chunk<'a> =
    (&'a mut [Vec2], &'a mut [Vec2], &'a mut [Bearing], &'a mut [Memo], &'a mut [Tick]);

impl World {
    pub(crate) fn advance(&mut self) {
        self.revise_varying_limits();
        let rows = self.state.len();
        let (mut position, mut velocity) =
            (take(&mut self.moving.position), take(&mut self.moving.velocity));
        let mut bearing = take(&mut self.moving.bearing);
        // No formula reads these two, so they can leave the world and be changed in place.
        let (mut memo, mut wake) =
            (take(&mut self.locomotion.memo), take(&mut self.state.minds.wake));
        position.resize(rows, Vec2::ZERO);
        velocity.resize(rows, Vec2::ZERO);
        bearing.resize(rows, Bearing::default());

        if rows <= CHUNK {
            self.advance_chunk(
                0,
                (&mut position, &mut velocity, &mut bearing, &mut memo, &mut wake),
            );
        } else {
            let columns = (
                position.par_chunks_mut(CHUNK),
                velocity.par_chunks_mut(CHUNK),
                bearing.par_chunks_mut(CHUNK),
                memo.par_chunks_mut(CHUNK),
                wake.par_chunks_mut(CHUNK),
            );
            columns
                .into_par_iter()
                .enumerate()
                .for_each(|(at, chunk)| self.advance_chunk(at, chunk));
        }
        self.walk(Columns {
            position: &mut position,
            velocity: &mut velocity,
            bearing: &mut bearing,
            memo: &mut memo,
            wake: &mut wake,
        });
        self.hold_back(&mut position, &mut velocity, &mut wake);

        let motion = &mut self.state.motion;
        swap(&mut motion.position, &mut position);
        swap(&mut motion.velocity, &mut velocity);
        swap(&mut motion.bearing, &mut bearing);
        (self.locomotion.memo, self.state.minds.wake) = (memo, wake);
        (self.moving.position, self.moving.velocity, self.moving.bearing) =
            (position, velocity, bearing);

        self.carry();
        for (layer, plan) in self.layers.iter_mut().zip(&self.rules.layers) {
            layer.fresh &= !plan.moves;
            if plan.moves && plan.kinds.overlaps(self.rules.solids) {
                self.state.motion.solids_changed = self.state.now;
                self.moving.walking.fresh = false;
            }
        }
    }

    fn revise_varying_limits(&mut self) {
        let varying = self.rules.kinds_where(|kind| kind.mover.limits_vary);
        if varying == KindSet::EMPTY {
            return;
        }
        let mut revised = take(&mut self.moving.limits);
        revised.gather(self.state.len(), |rows, found| {
            let rows = rows.map(Row::at).filter(|&row| self.is(row, varying));
            found.extend(rows.map(|row| (row, self.limits(row))));
        });
        for &(row, limits) in revised.iter() {
            let old = std::mem::replace(&mut self.state.motion.limits[row], limits);
            if limits.top_speed > old.top_speed || limits.radius > old.radius {
                self.locomotion.memo[row].clear_until = Tick(0);
                self.note_solid(row);
            }
            self.moving.walking.fresh &= limits.radius == old.radius;
        }
        self.moving.limits = revised;
    }

    fn advance_chunk(&self, chunk: usize, (position, velocity, bearing, memo, wake): Chunk) {
        let (old, first) = (&self.state.motion, chunk * CHUNK);
        let rows = first..first + position.len();
        position.copy_from_slice(&old.position[rows.clone()]);
        bearing.copy_from_slice(&old.bearing[rows.clone()]);
        // Until each row's turn comes, its new velocity holds the force of its neighbours.
        velocity.fill(Vec2::ZERO);
        for (layer, forces) in
            self.layers.iter().zip(&self.moving.forces).filter(|pair| !pair.1.is_empty())
        {
            layer.deal(
                chunk,
                |strip| &forces[strip].results,
                |row, force| velocity[row.index() - first] = force,
            );
        }

        for (at, kind) in self.state.rows.kind[rows].iter().enumerate() {
            let (row, mut force) = (Row::at(first + at), take(&mut velocity[at]));
            let mover = self.rules.kinds.get(kind.index()).map(|kind| &kind.mover);
            let Some(mover) = mover.filter(|mover| mover.moves) else { continue };
            if mover.routed {
                velocity[at] = force;
                continue;
            }
            let limits = old.limits[row];
            if !mover.steering.is_empty() {
                force += self.own_steering(row, limits, &mut memo[at], None);
            }
            let unhindered = mover.hover.is_some() || self.rules.solids.is_empty();
            if mover.glides && !mover.heeds && unhindered {
                let speed = old.velocity[row] + capped(force, 1.0) * (limits.top_force * STEP);
                velocity[at] = capped(speed, limits.top_speed);
                let free = moved(position[at], velocity[at], limits.top_speed, self.now());
                position[at] = self.land.confine(free, limits.radius);
                continue;
            }
            let intent = &old.intent[row];
            let at_rest = intent.goal == Goal::Stand
                && force == Vec2::ZERO
                && old.velocity[row] == Vec2::ZERO;
            if at_rest {
                bearing[at].turning = 0.0;
                continue;
            }
            let obstacles = self.obstacles(row, limits, &mut memo[at]);
            let stride = Stride { world: self, row, mover, limits, intent, obstacles };
            (position[at], velocity[at]) = stride.take(force, &mut bearing[at]);
            if let Goal::Reach(aim) = intent.goal
                && self.locate(aim).is_none_or(|(goal, _)| {
                    goal.distance_squared(position[at]) <= intent.reach * intent.reach
                })
            {
                wake[at] = self.now().next();
            }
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
            let grip = self.world.grip(self.row, self.limits);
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
