//! One step toward its intent for each of a batch of movers.
//!
//! Each quantity is a column with a lane for each mover. Wishing, turning and speeding up are done
//! in vector lanes, and no lane reads another, so their number changes nothing. Solids and the edge
//! of the ground are dealt with one mover at a time.

use super::lanes::{Lanes2, greater, lesser};
use super::precision::moved;
use super::solids::{self, Obstacles};
use super::steering::{BRAKING, capped};
use super::{Bearing, Goal, Limits, SteeringMemo, hosted};
use crate::world::World;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;
use liveling_formula::{Row, STEP};
use smallvec::SmallVec;
use std::hint::black_box;

/// Seconds at top speed by which a walker aims inside its reach, so that it arrives briskly.
pub(super) const OVERRUN: f32 = 0.1;
const LANES: usize = 64;

/// The next state of the rows from the `first` on. Until a row has moved, its velocity holds its
/// steering, as a share of its top force.
pub(super) struct Columns<'a> {
    pub first: usize,
    pub position: &'a mut [Vec2],
    pub velocity: &'a mut [Vec2],
    pub bearing: &'a mut [Bearing],
    pub memo: &'a mut [SteeringMemo],
    pub arrivals: &'a mut Vec<Row>,
}

/// Movers that wait to be moved together. All of them glide, or none does.
pub(super) struct Strides {
    glides: bool,
    rows: [Row; LANES],
    count: usize,
}

#[derive(Clone, Copy)]
struct Vectors([[f32; LANES]; 2]);

impl Vectors {
    const ZERO: Self = Self([[0.0; LANES]; 2]);

    #[inline(always)]
    fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.0[0][lane], self.0[1][lane])
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, lane: usize) -> Lanes2<S> {
        Lanes2 { x: load(simd, &self.0[0], lane), y: load(simd, &self.0[1], lane) }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, lane: usize, vectors: Lanes2<S>) {
        store::<S>(&mut self.0[0], lane, vectors.x);
        store::<S>(&mut self.0[1], lane, vectors.y);
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, to: Vec2) {
        (self.0[0][lane], self.0[1][lane]) = (to.x, to.y);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32; LANES], lane: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[lane..][..S::f32s::LEN])
}

#[inline(always)]
fn store<S: Simd>(column: &mut [f32; LANES], lane: usize, numbers: S::f32s) {
    numbers.store_slice(&mut column[lane..][..S::f32s::LEN]);
}

// What a mover wishes, as numbers that vector lanes can compare.
const STAND: f32 = 0.0;
/// To stop, with nothing to face.
const STOP: f32 = 1.0;
const FACE: f32 = 2.0;
const REACH: f32 = 3.0;
const ALONG: f32 = 4.0;

struct Lanes {
    wish: [f32; LANES],
    position: Vectors,
    velocity: Vectors,
    force: Vectors,
    heading: Vectors,
    turning: [f32; LANES],
    /// The cosine and the sine of the greatest turn.
    turn: Vectors,
    /// Where its aim is, and its velocity.
    aim: [Vectors; 2],
    distance: [f32; LANES],
    /// The way that it wants to face and to go, and how fast.
    way: Vectors,
    speed: [f32; LANES],
    reach: [f32; LANES],
    top_speed: [f32; LANES],
    top_force: [f32; LANES],
    grip: [f32; LANES],
}

impl Strides {
    pub fn new(glides: bool) -> Self {
        Self { glides, rows: [Row(0); LANES], count: 0 }
    }

    /// Adds a row if it `moves`, with no branch on that. Says whether the batch is full.
    #[inline]
    pub fn enlist(&mut self, row: Row, moves: bool) -> bool {
        self.rows[self.count % LANES] = row;
        self.count += usize::from(moves);
        self.count == LANES
    }

    /// Moves those that it has, and is empty again.
    pub fn take(&mut self, world: &World, level: Level, next: &mut Columns) {
        let (rows, motion) = (&self.rows[..std::mem::take(&mut self.count)], &world.state.motion);
        if rows.is_empty() {
            return;
        }
        let (mut lanes, mut hindered) =
            (Lanes::EMPTY, SmallVec::<[(usize, Obstacles); LANES]>::new());
        for (lane, &row) in rows.iter().enumerate() {
            lanes.load(lane % LANES, world, row, next.velocity[row.index() - next.first]);
            // The loop below branches on this, and would wait for each in turn.
            black_box(next.memo[row.index() - next.first].clear_until);
        }
        for (lane, &row) in rows.iter().enumerate() {
            let memo = &mut next.memo[row.index() - next.first];
            let obstacles = solids::obstacles(world, row, motion.limits[row], memo);
            if !obstacles.is_empty() {
                hindered.push((lane, obstacles));
            }
        }
        dispatch!(level, simd => lanes.approach(simd, rows.len()));
        for &(lane, ref obstacles) in hindered.iter().filter(|it| lanes.wish[it.0] == REACH) {
            let (from, way) = (lanes.position.get(lane), lanes.way.get(lane));
            lanes.way.set(lane, obstacles.detour(from, way, lanes.distance[lane]));
        }
        dispatch!(level, simd => lanes.accelerate(simd, rows.len(), self.glides));
        let mut hindered = hindered.iter().peekable();
        for (lane, &row) in rows.iter().enumerate() {
            let (lane, at) = (lane % LANES, row.index() - next.first);
            let (from, mut velocity) = (lanes.position.get(lane), lanes.velocity.get(lane));
            let Limits { top_speed, radius, .. } = motion.limits[row];
            let free = moved(from, velocity, top_speed, world.now());
            let mut to = world.land.confine(free, radius);
            if let Some((_, obstacles)) = hindered.next_if(|it| it.0 == lane) {
                let on_ground = |at: &Vec2| *at == to || world.land.confine(*at, radius) == *at;
                to = obstacles.push_out(to).filter(on_ground).unwrap_or(from);
            }
            if to != free && !self.glides {
                velocity = capped((to - from) * (1.0 / STEP), top_speed);
            }
            (next.position[at], next.velocity[at]) = (to, velocity);
            next.bearing[at] =
                Bearing { heading: lanes.heading.get(lane), turning: lanes.turning[lane] };
            let is_there = lanes.aim[0].get(lane).distance_squared(to)
                <= lanes.reach[lane] * lanes.reach[lane];
            if is_there & matches!(motion.intent[row].goal, Goal::Reach(_)) {
                next.arrivals.push(row);
            }
        }
    }
}

impl Lanes {
    const EMPTY: Self = Self {
        wish: [STAND; LANES],
        position: Vectors::ZERO,
        velocity: Vectors::ZERO,
        force: Vectors::ZERO,
        heading: Vectors::ZERO,
        turning: [0.0; LANES],
        turn: Vectors::ZERO,
        aim: [Vectors::ZERO; 2],
        distance: [0.0; LANES],
        way: Vectors::ZERO,
        speed: [0.0; LANES],
        reach: [0.0; LANES],
        top_speed: [0.0; LANES],
        top_force: [0.0; LANES],
        grip: [0.0; LANES],
    };

    #[inline(always)]
    fn load(&mut self, lane: usize, world: &World, row: Row, force: Vec2) {
        let motion = &world.state.motion;
        let (intent, limits, bearing) =
            (&motion.intent[row], motion.limits[row], motion.bearing[row]);
        self.position.set(lane, motion.position[row]);
        self.velocity.set(lane, motion.velocity[row]);
        self.force.set(lane, force);
        self.heading.set(lane, bearing.heading);
        self.turn.set(lane, world.kind(row).mover.turn);
        (self.turning[lane], self.grip[lane]) = (bearing.turning, hosted::grip(world, row, limits));
        (self.speed[lane], self.reach[lane]) = (intent.pace * limits.top_speed, intent.reach);
        (self.top_speed[lane], self.top_force[lane]) = (limits.top_speed, limits.top_force);
        let (wish, aim) = match intent.goal {
            Goal::Stand => return,
            Goal::Along(way) => {
                self.wish[lane] = ALONG;
                return self.way.set(lane, way);
            }
            Goal::Face(aim) => (FACE, aim),
            Goal::Reach(aim) => (REACH, aim),
        };
        match world.locate(aim) {
            Some((at, velocity)) => {
                self.wish[lane] = wish;
                self.aim[0].set(lane, at);
                self.aim[1].set(lane, velocity);
            }
            // A `go` whose aim has gone ends as one does that has arrived.
            None => (self.wish[lane], self.reach[lane]) = (STOP, f32::INFINITY),
        }
    }

    /// Finds the straight way to each aim, and the speed from which it can stop there.
    #[inline(always)]
    fn approach<S: Simd>(&mut self, simd: S, count: usize) {
        let zero = S::f32s::splat(simd, 0.0);
        for lane in (0..count).step_by(S::f32s::LEN) {
            let (wish, reach) = (load(simd, &self.wish, lane), load(simd, &self.reach, lane));
            let offset = self.aim[0].load(simd, lane) - self.position.load(simd, lane);
            let distance = offset.dot(offset).sqrt();
            let direction = Lanes2::<S> { x: offset.x / distance, y: offset.y / distance };
            let inside = lesser::<S>(reach / 2.0, load(simd, &self.top_speed, lane) * OVERRUN);
            let gap = greater::<S>(distance - reach + inside, zero);

            // As `stopping_speed` has it.
            let (speed, brakes) =
                (load(simd, &self.speed, lane), load(simd, &self.top_force, lane) * BRAKING);
            let (in_step, room) = (brakes * STEP, brakes * 2.0 * gap);
            let slowed = room / (in_step + (in_step * in_step + room).sqrt());
            let stopping = room.simd_ge(speed * (speed + in_step * 2.0)).select(speed, slowed);
            let closing =
                stopping + greater::<S>(self.aim[1].load(simd, lane).dot(direction), zero);

            let has_aim = wish.simd_eq(FACE) | wish.simd_eq(REACH);
            let is_on_it = has_aim & distance.simd_le(1e-9);
            self.way.store(lane, direction.or(has_aim, self.way.load(simd, lane)));
            store::<S>(&mut self.speed, lane, has_aim.select(lesser::<S>(closing, speed), speed));
            store::<S>(&mut self.wish, lane, is_on_it.select(zero + STOP, wish));
            store::<S>(&mut self.distance, lane, distance);
        }
    }

    /// Turns, and speeds up or slows down.
    #[inline(always)]
    fn accelerate<S: Simd>(&mut self, simd: S, count: usize, glides: bool) {
        let zero = S::f32s::splat(simd, 0.0);
        let (still, one) = (Lanes2::<S> { x: zero, y: zero }, zero + 1.0);
        for lane in (0..count).step_by(S::f32s::LEN) {
            let (wish, top_speed) =
                (load(simd, &self.wish, lane), load(simd, &self.top_speed, lane));
            let (way, was) = (self.way.load(simd, lane), self.velocity.load(simd, lane));
            let (force, from) = (self.force.load(simd, lane), self.heading.load(simd, lane));
            let wanted = (way * load(simd, &self.speed, lane)).or(wish.simd_ge(REACH), still);
            let change = if glides {
                let in_step = load(simd, &self.top_force, lane) * STEP;
                let asked = (wanted - was).capped(in_step).or(wish.simd_gt(STAND), still);
                let inverse = one / was.dot(was).sqrt();
                let is_moving = inverse.simd_gt(0.0) & inverse.simd_lt(f32::INFINITY);
                self.heading.store(lane, (was * inverse).or(is_moving, from));
                (force * in_step + asked).capped(in_step)
            } else {
                // Being jostled does not turn a walker round, but being driven along does.
                let (drift, looks) = (force.capped(one) * top_speed, wish.simd_ge(FACE));
                let is_driven = drift.dot(drift).simd_gt(top_speed * 0.1 * top_speed);
                let toward = way.or(looks, drift.normalised(simd).or(is_driven, from));
                let most = self.turn.load(simd, lane);
                let turn = Lanes2::<S> { y: most.y.copysign(from.perp_dot(toward)), ..most };
                let heading =
                    toward.or(from.dot(toward).simd_ge(most.x), turn.rotate(from).normalised(simd));
                self.heading.store(lane, heading);
                store::<S>(&mut self.turning, lane, heading.perp_dot(from) * (1.0 / STEP));
                // It turns before it runs.
                let readiness = looks.select(greater::<S>(heading.dot(way), zero), one);
                (wanted * readiness + drift - was).capped(load(simd, &self.grip, lane))
            };
            self.velocity.store(lane, (was + change).capped(top_speed));
        }
    }
}
