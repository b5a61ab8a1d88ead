//! Bodies that a host moves.
//!
//! They go through the step like any other, so that they steer, follow routes and give way. The
//! velocity that comes of it is then kept as their wish, and they stay where they were reported.

use super::advance::NextMotion;
use super::steering::capped;
use super::{Goal, LARGEST_LIMIT, Limits};
use crate::mind::{LANDED, reaction};
use crate::motion::walkers::footing;
use crate::motion::{self, solids};
use crate::space::nearby;
use crate::world::{State, World, WorldMut};
use glam::Vec2;
use liveling_formula::{Id, Occupant, Row, STEP, Tick};
use serde::{Deserialize, Serialize};

/// More than any change of velocity that can be asked for.
pub(super) const GRIP: f32 = 4.0 * LARGEST_LIMIT;

/// What the engine knows of a body beyond its place and velocity along the ground.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Hosted {
    /// The height of the host's ground under it. Without one it is on the engine's.
    floor: Option<f32>,
    pub altitude: f32,
    pub climb: f32,
    /// When it was last reported. Nothing before the first report, or while it is carried.
    reported: Option<Tick>,
    /// The velocity that it asked for in the last step.
    pub wanted: Vec2,
}

impl Hosted {
    pub fn is_sound(&self) -> bool {
        let Self { floor, altitude, climb, wanted, .. } = *self;
        [floor.unwrap_or(0.0), altitude, climb, wanted.x, wanted.y].iter().all(|n| n.abs() < 1e12)
    }
}

/// What a host says of a body.
pub struct BodyReport {
    pub at: Vec2,
    /// Of its feet, altitude included.
    pub height: Option<f32>,
    pub altitude: f32,
    /// Along the ground, and upward.
    pub velocity: Option<(Vec2, Option<f32>)>,
    pub heading: Option<Vec2>,
}

/// The height of the host's ground under a row, or under whoever carries it.
#[inline]
pub(crate) fn hosted_floor(world: &World, row: Row) -> Option<f32> {
    world.hosted(world.state.hands.holder[row].map_or(row, Id::row))?.floor
}

/// The most that a walker's velocity changes in a step. A host's bodies have their own inertia,
/// so they ask at once for all that they want.
#[inline]
pub(crate) fn grip(world: &World, row: Row, limits: Limits) -> f32 {
    if world.hosted(row).is_some() { GRIP } else { limits.top_force * STEP }
}

/// Takes in a report. It reads nothing from the grid, which may wait for the rest of them.
pub(crate) fn report(world: &mut WorldMut, row: Row, report: BodyReport) {
    let BodyReport { at, height, altitude, velocity, heading } = report;
    let (now, before) = (world.now(), *world.state.hosted.entry(row).or_default());
    if world.is_carried(row) {
        world.state.hosted.insert(row, Hosted::default());
        return;
    }
    let (was, floor) = (world.state.motion.position[row], height.map(|it| it - altitude));
    let (faced, at) = (world.heading(row), world.land.confine(at, 0.0));
    footing::set_down(world, row, at, floor);

    let motion = &mut world.state.motion;
    let moved = motion.position[row] - was;
    let (seen, seen_climb) = match before.reported.map(|then| now.since(then) as f32) {
        None => (Vec2::ZERO, 0.0),
        Some(0.0) => (motion.velocity[row], before.climb),
        Some(seconds) => (moved / seconds, (altitude - before.altitude) / seconds),
    };
    let (along, climb) = velocity.unwrap_or((seen, None));
    motion.velocity[row] = capped(along, LARGEST_LIMIT);
    heading.inspect(|&heading| motion.bearing[row].heading = heading);
    let climb = if altitude > 0.0 { climb.unwrap_or(seen_climb) } else { 0.0 };
    let hosted = Hosted { floor, altitude, climb, reported: Some(now), ..before };
    world.state.hosted.insert(row, hosted);

    nearby::invalidate(world, row);
    let shifted = moved != Vec2::ZERO || world.heading(row) != faced || floor != before.floor;
    if shifted {
        world.locomotion.forget_solids(row);
        solids::note_solid(world, row);
    }
    // The next report must find the new mesh, as it would in a restored world.
    if shifted
        && world.rules.navigation.as_ref().is_some_and(|it| world.is(row, it.fixed | it.doors))
    {
        nearby::rebuild(world);
    }
    let lands = before.altitude > 0.0 && altitude == 0.0;
    if lands && !world.rules.listeners[LANDED.index()].is_empty() {
        nearby::rebuild(world);
        reaction::notify(world, LANDED, &[world.id(row)], now);
    }
}

/// Makes the engine move a body again, from the nearest point where it can stand.
pub(crate) fn hand_back(world: &mut WorldMut, row: Row) {
    if world.state.hosted.remove(&row).is_some() && !world.is_carried(row) {
        motion::place(world, row, world.state.motion.position[row].into());
    }
}

/// Takes back the step that each of these bodies has just made.
pub(super) fn hold_back(state: &mut State, next: &mut NextMotion) {
    for (&row, hosted) in &mut state.hosted {
        hosted.wanted = next.velocity[row];
        next.position[row] = state.motion.position[row];
        next.velocity[row] = state.motion.velocity[row];
        // Any report may be the one in which it arrives.
        if matches!(state.motion.intent[row].goal, Goal::Reach(_)) {
            state.minds.wake[row] = state.minds.wake[row].min(state.now.next());
        }
    }
}
