//! Wishing, turning, speeding up and moving, in vector lanes.
//!
//! A set of lanes is a number with a bit for each. Walkers on a navmesh follow the same laws one at
//! a time, in `walkers/wanting.rs`.

use super::OVERRUN;
use super::lanes::{Column, LANES, Lanes2, Starts, Vectors, greater, lesser, load, members, store};
use crate::motion::precision::{self, FINE, LEAST, LONG};
use crate::motion::solids::{BERTH, LOOK_AHEAD, Obstacles};
use crate::motion::steering::BRAKING;
use crate::world::World;
use fearless_simd::Simd;
use fearless_simd::prelude::*;
use liveling_formula::STEP;

// What a mover wishes, as numbers that vector lanes can compare.
pub(super) const STAND: f32 = 0.0;
/// To stop, with nothing to face.
pub(super) const STOP: f32 = 1.0;
pub(super) const FACE: f32 = 2.0;
pub(super) const REACH: f32 = 3.0;
pub(super) const ALONG: f32 = 4.0;

#[repr(align(64))]
pub(super) struct Lanes {
    pub position: Vectors,
    pub velocity: Vectors,
    pub force: Vectors,
    pub top_speed: Column,
    pub top_force: Column,
    pub radius: Column,
    pub wish: Column,
    pub aim: Vectors,
    pub aim_velocity: Vectors,
    pub reach: Column,
    distance: Column,
    /// The way that it wants to face and to go, and how fast.
    pub way: Vectors,
    pub speed: Column,
    pub heading: Vectors,
    pub turning: Column,
    /// The cosine and the sine of the greatest turn.
    pub turn: Vectors,
    pub grip: Column,
    /// The nearest solid, whose radius has the mover's added. That is 0 if none is near.
    pub solid: Vectors,
    pub solid_radius: Column,
    /// Where the step takes it.
    pub end: Vectors,
}

impl Lanes {
    pub const EMPTY: Self = Self {
        position: Vectors::ZERO,
        velocity: Vectors::ZERO,
        force: Vectors::ZERO,
        top_speed: [0.0; LANES],
        top_force: [0.0; LANES],
        radius: [0.0; LANES],
        wish: [STAND; LANES],
        aim: Vectors::ZERO,
        aim_velocity: Vectors::ZERO,
        reach: [0.0; LANES],
        distance: [0.0; LANES],
        way: Vectors::ZERO,
        speed: [0.0; LANES],
        heading: Vectors::ZERO,
        turning: [0.0; LANES],
        turn: Vectors::ZERO,
        grip: [0.0; LANES],
        solid: Vectors::ZERO,
        solid_radius: [0.0; LANES],
        end: Vectors::ZERO,
    };

    pub fn obstacle(&self, lane: usize) -> Obstacles {
        Obstacles::at_most_one(self.solid.get(lane), self.solid_radius[lane])
    }

    pub fn go_round(&mut self, lane: usize, obstacles: &Obstacles) {
        if self.wish[lane] == REACH {
            let (from, way) = (self.position.get(lane), self.way.get(lane));
            self.way.set(lane, obstacles.detour(from, way, self.distance[lane]));
        }
    }

    /// Those that are moving, or are being pushed.
    #[inline(always)]
    pub fn stirring<S: Simd>(&self, simd: S, count: usize) -> u64 {
        let mut still = 0;
        for lane in Starts::of::<S>(count) {
            let rests =
                self.velocity.load(simd, lane).is_zero() & self.force.load(simd, lane).is_zero();
            still |= rests.to_bitmask() << lane;
        }
        !still
    }

    /// Finds the straight way to each aim, and the speed from which it can stop there. Gives those
    /// whose solid may be in that way.
    #[inline(always)]
    pub fn approach<S: Simd>(&mut self, simd: S, count: usize) -> u64 {
        let (zero, mut obstructed) = (S::f32s::splat(simd, 0.0), 0);
        for lane in Starts::of::<S>(count) {
            let (wish, reach) = (load(simd, &self.wish, lane), load(simd, &self.reach, lane));
            let (from, top_speed) =
                (self.position.load(simd, lane), load(simd, &self.top_speed, lane));
            let offset = self.aim.load(simd, lane) - from;
            let distance = offset.dot(offset).sqrt();
            let direction = Lanes2::<S> { x: offset.x / distance, y: offset.y / distance };
            let inside = lesser::<S>(reach / 2.0, top_speed * OVERRUN);
            let gap = greater::<S>(distance - reach + inside, zero);

            // As `stopping_speed` has it.
            let (speed, brakes) =
                (load(simd, &self.speed, lane), load(simd, &self.top_force, lane) * BRAKING);
            let (in_step, room) = (brakes * STEP, brakes * 2.0 * gap);
            let slowed = room / (in_step + (in_step * in_step + room).sqrt());
            let stopping = room.simd_ge(speed * (speed + in_step * 2.0)).select(speed, slowed);
            let closing =
                stopping + greater::<S>(self.aim_velocity.load(simd, lane).dot(direction), zero);

            let has_aim = wish.simd_eq(FACE) | wish.simd_eq(REACH);
            let is_on_it = has_aim & distance.simd_le(1e-9);
            self.way.store(lane, direction.or(has_aim, self.way.load(simd, lane)));
            store::<S>(&mut self.speed, lane, has_aim.select(lesser::<S>(closing, speed), speed));
            store::<S>(&mut self.wish, lane, is_on_it.select(zero + STOP, wish));
            store::<S>(&mut self.distance, lane, distance);

            let (toward, radius) =
                (self.solid.load(simd, lane) - from, load(simd, &self.solid_radius, lane));
            let near = radius + top_speed * LOOK_AHEAD;
            let radius = toward.dot(toward).simd_le(near * near).select(radius, zero);
            store::<S>(&mut self.solid_radius, lane, radius);
            let (ahead, berth, beyond) = (direction.dot(toward), radius * BERTH, offset - toward);
            let is_between = ahead.simd_gt(0.0) & (ahead - berth).simd_lt(distance);
            let is_met = is_between & direction.perp_dot(toward).abs().simd_lt(berth);
            let is_outside = beyond.dot(beyond).simd_gt(radius * radius * 0.98);
            obstructed |= (wish.simd_eq(REACH) & is_met & is_outside).to_bitmask() << lane;
        }
        obstructed
    }

    /// Turns those that walk and those that glide, and speeds them up or slows them down.
    #[inline(always)]
    pub fn accelerate<S: Simd>(&mut self, simd: S, count: usize, walks: u64, glides: u64) {
        let zero = S::f32s::splat(simd, 0.0);
        let (still, one) = (Lanes2::<S> { x: zero, y: zero }, zero + 1.0);
        for lane in Starts::of::<S>(count) {
            let (wish, top_speed) =
                (load(simd, &self.wish, lane), load(simd, &self.top_speed, lane));
            let (way, was) = (self.way.load(simd, lane), self.velocity.load(simd, lane));
            let (force, from) = (self.force.load(simd, lane), self.heading.load(simd, lane));
            let wanted = (way * load(simd, &self.speed, lane)).or(wish.simd_ge(REACH), still);
            let (walks, glides) = (members(simd, walks, lane), members(simd, glides, lane));
            let (mut change, mut heading, mut turning) = (still, from, zero);
            if walks.any_true() {
                // Being jostled does not turn a walker round, but being driven along does.
                let (drift, looks) = (force.capped(one) * top_speed, wish.simd_ge(FACE));
                let is_driven = drift.dot(drift).simd_gt(top_speed * 0.1 * top_speed);
                let toward = way.or(looks, drift.normalised(simd).or(is_driven, from));
                let most = self.turn.load(simd, lane);
                let turn = Lanes2::<S> { y: most.y.copysign(from.perp_dot(toward)), ..most };
                heading =
                    toward.or(from.dot(toward).simd_ge(most.x), turn.rotate(from).normalised(simd));
                turning = walks.select(heading.perp_dot(from) * (1.0 / STEP), zero);
                // It turns before it runs.
                let readiness = looks.select(greater::<S>(heading.dot(way), zero), one);
                change = (wanted * readiness + drift - was).capped(load(simd, &self.grip, lane));
            }
            if glides.any_true() {
                let in_step = load(simd, &self.top_force, lane) * STEP;
                let asked = (wanted - was).capped(in_step).or(wish.simd_gt(STAND), still);
                let inverse = one / was.dot(was).sqrt();
                let is_moving = inverse.simd_gt(0.0) & inverse.simd_lt(f32::INFINITY);
                heading = (was * inverse).or(is_moving, from).or(glides, heading);
                change = (force * in_step + asked).capped(in_step).or(glides, change);
            }
            self.heading.store(lane, heading);
            store::<S>(&mut self.turning, lane, turning);
            self.velocity.store(lane, (was + change).capped(top_speed).or(walks | glides, was));
        }
    }

    /// Lets its force alone speed up each of these.
    #[inline(always)]
    pub fn coast<S: Simd>(&mut self, simd: S, count: usize, coasts: u64) {
        for lane in Starts::of::<S>(count) {
            let (was, in_step) =
                (self.velocity.load(simd, lane), load(simd, &self.top_force, lane) * STEP);
            let change = self.force.load(simd, lane).capped(S::f32s::splat(simd, 1.0)) * in_step;
            let velocity = (was + change).capped(load(simd, &self.top_speed, lane));
            self.velocity.store(lane, velocity.or(members(simd, coasts, lane), was));
        }
    }

    /// Takes the step of each that `moves`, as [`precision::moved`] does. The rest come to a stand,
    /// but the `routed` keep their force as their velocity. Gives those that may have left the
    /// ground or met their solid.
    #[inline(always)]
    pub fn travel<S: Simd>(
        &mut self,
        simd: S,
        count: usize,
        world: &World,
        moves: u64,
        routed: u64,
    ) -> u64 {
        let (zero, mut stopped) = (S::f32s::splat(simd, 0.0), 0);
        let (middle, core, rim) = world.land.outline();
        let (middle, core) = (Lanes2::splat(simd, middle), Lanes2::splat(simd, core));
        for lane in Starts::of::<S>(count) {
            let (from, velocity) = (self.position.load(simd, lane), self.velocity.load(simd, lane));
            let (mut step, moves) = (velocity * (zero + STEP), members(simd, moves, lane));
            let coarsest = from.longest_part() * f32::EPSILON;
            let is_fine = step.longest_part().simd_ge(coarsest * LONG)
                | (load(simd, &self.top_speed, lane) * STEP).simd_ge(coarsest * FINE);
            if (moves & !is_fine).any_true() {
                let share = precision::dither(world.now());
                let x = dithered(simd, from.x, step.x, share);
                step = step.or(is_fine, Lanes2 { x, y: dithered(simd, from.y, step.y, share) });
            }
            let (end, still) = (from + step, Lanes2::<S> { x: zero, y: zero });
            self.end.store(lane, end.or(moves, from));
            let kept = self.force.load(simd, lane).or(members(simd, routed, lane), still);
            self.velocity.store(lane, velocity.or(moves, kept));

            // As `Land::confine` has it.
            let margin = load(simd, &self.radius, lane);
            let (inset, rim) =
                (greater::<S>(margin - rim, zero), greater::<S>(-margin + rim, zero));
            let core = (core - Lanes2 { x: inset, y: inset }).greater(still);
            let beyond = end - end.greater(middle - core).lesser(middle + core);
            let (toward, radius) =
                (self.solid.load(simd, lane) - end, load(simd, &self.solid_radius, lane));
            let is_stopped =
                beyond.dot(beyond).simd_gt(rim * rim) | toward.dot(toward).simd_lt(radius * radius);
            stopped |= (moves & is_stopped).to_bitmask() << lane;
        }
        stopped
    }

    /// Those whose step ends within reach of their aim.
    #[inline(always)]
    pub fn arriving<S: Simd>(&self, simd: S, count: usize) -> u64 {
        let mut there = 0;
        for lane in Starts::of::<S>(count) {
            let (left, reach) = (
                self.aim.load(simd, lane) - self.end.load(simd, lane),
                load(simd, &self.reach, lane),
            );
            there |= left.dot(left).simd_le(reach * reach).to_bitmask() << lane;
        }
        there
    }
}

/// One part of a step, rounded to what that part of a position can tell.
#[inline(always)]
fn dithered<S: Simd>(simd: S, from: S::f32s, step: S::f32s, share: f32) -> S::f32s {
    let power: S::f32s = (from.bitcast::<S::i32s>() & 0x7f80_0000).bitcast();
    let least = greater::<S>(power * f32::EPSILON, S::f32s::splat(simd, LEAST));
    (step / least + share).floor() * least
}
