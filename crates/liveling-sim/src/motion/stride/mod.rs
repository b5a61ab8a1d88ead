//! One step for everyone who keeps to no navmesh, a block of rows at a time.
//!
//! A block is copied into columns with a lane for each row, and the [`laws`] of motion are applied to
//! all of its lanes alike. They single out the few who meet a solid or the edge of the ground, and
//! those are dealt with one by one. No lane reads another, so their number changes nothing.

mod lanes;
mod laws;

use super::solids::{self, Obstacles};
use super::steering::{self, capped};
use super::{Aim, Bearing, Goal, SteeringMemo, hosted};
use crate::world::{Kind, World, ones, prefetch};
use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;
use lanes::LANES;
use laws::{ALONG, FACE, Lanes, REACH, STAND, STOP};
use liveling_formula::{Row, STEP};
use smallvec::SmallVec;

/// Seconds at top speed by which a walker aims inside its reach, so that it arrives briskly.
pub(super) const OVERRUN: f32 = 0.1;

/// The next state of the rows from the `first` on. Until a row has moved, its velocity holds the
/// force of its neighbours, as a share of its top force.
pub(super) struct Columns<'a> {
    pub first: usize,
    pub position: &'a mut [Vec2],
    pub velocity: &'a mut [Vec2],
    pub bearing: &'a mut [Bearing],
    /// Empty if this stage moves nobody.
    pub memo: &'a mut [SteeringMemo],
    pub arrivals: &'a mut Vec<Row>,
}

/// How each kind is moved.
pub(super) struct Manners {
    /// One that never moves has none.
    flags: [u8; 256],
    turns: [Vec2; 256],
}

/// It is left to the stage for those on a navmesh.
const ROUTED: u8 = 1;
/// It goes by its steering alone.
const COASTS: u8 = 2;
const WALKS: u8 = 4;
const GLIDES: u8 = 8;
/// It has steering that needs no neighbours.
const STEERS: u8 = 16;

impl Manners {
    pub fn of(world: &World) -> Self {
        let mut all = Self { flags: [0; 256], turns: [Vec2::X; 256] };
        for (index, Kind { mover, .. }) in world.rules.kinds.iter().enumerate() {
            all.turns[index] = mover.turn;
            let unhindered = mover.hover.is_some() || world.rules.solids.is_empty();
            let steers = if mover.steering.is_empty() { 0 } else { STEERS };
            all.flags[index] = match mover.glides {
                _ if !mover.moves => 0,
                _ if mover.routed => ROUTED,
                true if unhindered && !mover.heeds => COASTS | steers,
                true => GLIDES | steers,
                false => WALKS | steers,
            };
        }
        all
    }

    /// Whether this stage moves any kind.
    pub fn moves_any(&self) -> bool {
        self.flags.iter().any(|flags| flags & !ROUTED != 0)
    }
}

/// A bit for each lane that has a flag.
#[inline(always)]
fn having(flags: &[u8; LANES], flag: u8) -> u64 {
    let mut bits = 0;
    for (index, eight) in flags.as_chunks::<8>().0.iter().enumerate() {
        let lowest = (u64::from_le_bytes(*eight) >> flag.trailing_zeros()) & 0x0101_0101_0101_0101;
        // The product has the lowest bit of each byte in its top byte.
        bits |= (lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index);
    }
    bits
}

/// Moves the rows of one chunk.
pub(super) fn take_all(world: &World, level: Level, manners: &Manners, next: Columns) {
    let (lanes, searched) = (Lanes::EMPTY, SmallVec::new());
    let mut block = Block { world, next, start: 0, count: 0, lanes, searched };
    while block.start < block.next.position.len() {
        block.count = LANES.min(block.next.position.len() - block.start);
        dispatch!(level, simd => block.take(simd, manners));
        block.start += LANES;
    }
}

struct Block<'a> {
    world: &'a World,
    next: Columns<'a>,
    /// The place in the chunk of its first row.
    start: usize,
    count: usize,
    /// A lane keeps what an earlier block left in it until that is needed, and so written.
    lanes: Lanes,
    /// The lanes that have searched for solids in this step, each with all that are near.
    searched: SmallVec<[(usize, Obstacles); LANES]>,
}

impl Block<'_> {
    #[inline(always)]
    fn row(&self, lane: usize) -> Row {
        Row::at(self.next.first + self.start + lane)
    }

    // What is inlined here is compiled for each instruction set.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, manners: &Manners) {
        let (world, first, count) = (self.world, self.row(0).index(), self.count.min(LANES));
        let (kinds, mut flags) = (&world.state.rows.kind[first..][..count], [0; LANES]);
        for lane in 0..count {
            flags[lane] = manners.flags[kinds[lane].index()];
        }
        let (coasts, glides) = (having(&flags, COASTS), having(&flags, GLIDES));
        let heeds = glides | having(&flags, WALKS);
        self.next.bearing[self.start..][..count]
            .copy_from_slice(&world.state.motion.bearing[first..][..count]);
        if coasts | heeds == 0 {
            return self.stay(&flags);
        }

        // The next block is asked for a column at a time, between the jobs of this one.
        let (motion, own) = (&world.state.motion, self.start..self.start + count);
        let rows = first..first + count;
        prefetch::beyond(&motion.position[rows.clone()], LANES);
        prefetch::beyond(&motion.velocity[rows.clone()], LANES);
        prefetch::beyond(&world.state.rows.generation[rows.clone()], LANES);
        prefetch::beyond(&world.state.rows.patch[rows.clone()], LANES);
        self.steer(having(&flags, STEERS));
        prefetch::beyond(&motion.limits[rows.clone()], LANES);
        prefetch::beyond(&motion.bearing[rows.clone()], LANES);
        self.load(count);
        prefetch::beyond(&self.next.memo[own.clone()], LANES);
        let (mut strides, mut bound) = (0, 0);
        if heeds != 0 {
            let intends = self.intending(heeds);
            let intents = motion.intent.kept(rows);
            let intents = intents.split_at(intents.len() / 2);
            prefetch::beyond(intents.0, LANES);
            strides = intends | heeds & self.lanes.stirring(simd, count);
            bound = self.load_wishes(intends);
            prefetch::beyond(intents.1, LANES);
            self.load_striders(manners, strides);
            let obstructed = self.lanes.approach(simd, count);
            self.go_round(obstructed & strides);
            self.lanes.accelerate(simd, count, strides & !glides, strides & glides);
        }
        prefetch::beyond(&self.next.position[own.clone()], LANES);
        prefetch::beyond(&self.next.bearing[own], LANES);
        if coasts != 0 {
            self.lanes.coast(simd, count, coasts);
        }
        let stopped =
            self.lanes.travel(simd, count, world, strides | coasts, having(&flags, ROUTED));
        self.hold_back(stopped, strides, strides & !glides);
        self.store(count, heeds, strides);
        if bound != 0 {
            for lane in ones(bound & self.lanes.arriving(simd, count)) {
                self.next.arrivals.push(self.row(lane));
            }
        }
    }

    /// For a block in which this stage moves nobody.
    fn stay(&mut self, flags: &[u8; LANES]) {
        let (was, at) = (&self.world.state.motion.position[self.row(0).index()..], self.start);
        self.next.position[at..][..self.count].copy_from_slice(&was[..self.count]);
        for (force, flags) in self.next.velocity[at..][..self.count].iter_mut().zip(flags) {
            *force = if *flags == ROUTED { *force } else { Vec2::ZERO };
        }
    }

    /// Adds their own steering to the forces of these lanes, a kind at a time.
    #[inline(always)]
    fn steer(&mut self, mut lanes: u64) {
        let (kinds, first) = (&self.world.state.rows.kind, self.row(0));
        while lanes != 0 {
            let kind = kinds[self.row(lanes.trailing_zeros() as usize)];
            let alike = ones(lanes).filter(|&lane| kinds[self.row(lane)] == kind);
            let alike = alike.fold(0, |all, lane| all | 1 << lane);
            let (memos, forces) =
                (&mut self.next.memo[self.start..], &mut self.next.velocity[self.start..]);
            steering::add_own_steering::<LANES>(self.world, (first, alike), (memos, forces), None);
            lanes &= !alike;
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "the build for pages would call each adapter")]
    fn load(&mut self, count: usize) {
        let (motion, first) = (&self.world.state.motion, self.row(0).index());
        let lanes = &mut self.lanes;
        lanes.position.fill(&motion.position[first..][..count]);
        lanes.velocity.fill(&motion.velocity[first..][..count]);
        lanes.force.fill(&self.next.velocity[self.start..][..count]);
        let limits = &motion.limits[first..][..count];
        for lane in 0..count {
            lanes.top_speed[lane] = limits[lane].top_speed;
            lanes.top_force[lane] = limits[lane].top_force;
            lanes.radius[lane] = limits[lane].radius;
        }
        self.searched.clear();
    }

    /// Those of these lanes that have a goal. It takes no branch on that, which could not be predicted.
    #[inline(always)]
    fn intending(&self, lanes: u64) -> u64 {
        let (intents, mut found) = (&self.world.state.motion.intent, 0);
        for lane in ones(lanes) {
            found |= u64::from(!matches!(intents[self.row(lane)].goal, Goal::Stand)) << lane;
        }
        found
    }

    /// Gives the lanes whose goal is to get somewhere.
    #[inline(always)]
    fn load_wishes(&mut self, intends: u64) -> u64 {
        let (intents, first) = (&self.world.state.motion.intent, self.row(0).index());
        let (lanes, mut bound, mut to_beings) = (&mut self.lanes, 0, 0);
        lanes.wish = [STAND; LANES];
        for lane in ones(intends) {
            let intent = &intents[Row::at(first + lane)];
            (lanes.speed[lane], lanes.reach[lane]) =
                (intent.pace * lanes.top_speed[lane], intent.reach);
            let is_bound = matches!(intent.goal, Goal::Reach(_));
            bound |= u64::from(is_bound) << lane;
            lanes.wish[lane] = match intent.goal {
                Goal::Stand => continue,
                Goal::Along(way) => {
                    lanes.way.set(lane, way);
                    ALONG
                }
                Goal::Face(aim) | Goal::Reach(aim) => {
                    to_beings |= u64::from(matches!(aim, Aim::Being(_))) << lane;
                    if is_bound { REACH } else { FACE }
                }
            };
        }
        // One sort of aim at a time, since the next one's could not be predicted.
        for lane in ones(to_beings) {
            self.load_aim(lane);
        }
        for lane in ones(intends & !to_beings) {
            self.load_aim(lane);
        }
        bound
    }

    #[inline(always)]
    fn load_aim(&mut self, lane: usize) {
        let goal = self.world.state.motion.intent[self.row(lane)].goal;
        let (Goal::Face(aim) | Goal::Reach(aim)) = goal else { return };
        match self.world.locate(aim) {
            Some((at, velocity)) => {
                self.lanes.aim.set(lane, at);
                self.lanes.aim_velocity.set(lane, velocity);
            }
            // A `go` whose aim has gone ends as one does that has arrived.
            None => (self.lanes.wish[lane], self.lanes.reach[lane]) = (STOP, f32::INFINITY),
        }
    }

    #[inline(always)]
    fn load_striders(&mut self, manners: &Manners, strides: u64) {
        let (world, first, count) = (self.world, self.row(0), self.count.min(LANES));
        let (lanes, kinds) = (&mut self.lanes, &world.state.rows.kind[first.index()..][..count]);
        let memos = &mut self.next.memo[self.start..][..count];
        let (bearings, mut strays) = (&self.next.bearing[self.start..][..count], 0);
        for lane in 0..count {
            lanes.grip[lane] = lanes.top_force[lane] * STEP;
        }
        for (row, _) in world.state.hosted.range(first..Row::at(first.index() + count)) {
            lanes.grip[row.index() - first.index()] = hosted::GRIP;
        }
        for lane in ones(strides) {
            let SteeringMemo { beside, clearing: (middle, room), .. } = memos[lane];
            lanes.heading.set(lane, bearings[lane].heading);
            lanes.turn.set(lane, manners.turns[kinds[lane].index()]);
            lanes.solid.set(lane, beside.0);
            lanes.solid_radius[lane] = beside.1;
            let apart = lanes.position.get(lane).distance_squared(middle);
            strays |= u64::from(apart >= room * room) << lane;
        }
        for lane in ones(if world.rules.solids.is_empty() { 0 } else { strays }) {
            let row = Row::at(first.index() + lane);
            lanes.solid_radius[lane] = 0.0;
            self.searched.push((lane, solids::search_for_obstacles(world, row, &mut memos[lane])));
        }
    }

    /// Turns the way of each lane that is bound past a solid. These have their memo's in the way.
    fn go_round(&mut self, obstructed: u64) {
        for lane in ones(obstructed) {
            self.lanes.go_round(lane, &self.lanes.obstacle(lane));
        }
        for (lane, obstacles) in &self.searched {
            self.lanes.go_round(*lane, obstacles);
        }
    }

    /// Keeps these lanes, and those that have searched, on the ground and out of solids.
    fn hold_back(&mut self, stopped: u64, strides: u64, walks: u64) {
        let (land, lanes) = (&self.world.land, &mut self.lanes);
        let mut searched = self.searched.iter().peekable();
        for lane in ones(self.searched.iter().fold(stopped, |all, it| all | 1 << it.0)) {
            let (from, free, radius) =
                (lanes.position.get(lane), lanes.end.get(lane), lanes.radius[lane]);
            let mut to = land.confine(free, radius);
            if strides >> lane & 1 == 1 {
                let (own, beside) = (searched.next_if(|it| it.0 == lane), lanes.obstacle(lane));
                let on_ground = |at: &Vec2| *at == to || land.confine(*at, radius) == *at;
                to = own.map_or(&beside, |it| &it.1).push_out(to).filter(on_ground).unwrap_or(from);
            }
            lanes.end.set(lane, to);
            if to != free && walks >> lane & 1 == 1 {
                lanes.velocity.set(lane, capped((to - from) * (1.0 / STEP), lanes.top_speed[lane]));
            }
        }
    }

    #[inline(always)]
    fn store(&mut self, count: usize, heeds: u64, strides: u64) {
        self.lanes.end.pour(&mut self.next.position[self.start..][..count]);
        self.lanes.velocity.pour(&mut self.next.velocity[self.start..][..count]);
        let bearings = &mut self.next.bearing[self.start..];
        for lane in ones(heeds & !strides) {
            bearings[lane].turning = 0.0;
        }
        for lane in ones(strides) {
            let (heading, turning) = (self.lanes.heading.get(lane), self.lanes.turning[lane]);
            bearings[lane] = Bearing { heading, turning };
        }
    }
}
