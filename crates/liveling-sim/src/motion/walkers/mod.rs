//! Movement in a world with `[navigation]`: over the mesh, along routes and among other walkers.
//!
//! It takes two passes. In the first each walker follows its route and says what it desires. In the
//! second it reads the desires of those around it, and takes a step that meets none of them.

pub(crate) mod access;
mod avoidance;
mod crossing;
mod crowding;
pub(crate) mod following;
pub mod footing;
pub(crate) mod line;
pub mod navmesh;
mod progress;
mod route;
mod spine;

pub(super) use following::PathFollower;
pub(super) use footing::Footing;
pub use navmesh::SolidShape;
pub(super) use route::Route;

use super::Bearing;
use super::Locomotion;
use super::advance::NextMotion;
use super::steering::capped;
use crate::space::Entry;
use crate::world::{CHUNK, World, in_parallel};
use avoidance::AvoidedStep;
use following::{Desire, Mode};
use glam::{Vec2, Vec3Swizzles};
use liveling_formula::{Row, STEP};
use liveling_nav::Planner;
use liveling_nav::avoidance::Avoidance;
use rayon::prelude::*;

/// Room for the two passes.
#[derive(Default)]
pub struct Walking {
    desires: Vec<Desire>,
    spines: Vec<spine::Spine>,
    chunks: Vec<ChunkScratch>,
    strips: Vec<StripScratch>,
}

/// One chunk's room to work in.
#[derive(Default)]
struct ChunkScratch {
    planner: Planner,
    /// The greatest radius of its walkers.
    widest: f32,
}

/// The same for one strip of the grid.
#[derive(Default)]
struct StripScratch {
    avoidance: Avoidance,
    neighbours: Vec<Entry>,
    sorted: Vec<Option<AvoidedStep>>,
    steps: Vec<Option<AvoidedStep>>,
}

/// Moves every walker by one step.
pub(crate) fn walk(
    world: &World,
    Locomotion { memo, routes }: &mut Locomotion,
    Walking { desires, spines, chunks, strips }: &mut Walking,
    NextMotion { position, velocity, bearing, footing, arrivals, statuses }: &mut NextMotion,
) {
    let (rules, rows) = (&world.rules, world.state.len());
    let layer = rules.kinds.iter().find(|kind| kind.mover.routed).and_then(|kind| kind.layer);
    let Some((navigation, layer)) = rules.navigation.as_ref().zip(layer) else { return };
    routes.resize_with(rows, Route::default);
    desires.resize(rows, Desire::default());
    footing.clone_from(&world.state.motion.footing);
    footing.resize(rows, Footing::default());
    chunks.resize_with(rows.div_ceil(CHUNK), ChunkScratch::default);

    let own = (desires.par_chunks_mut(CHUNK), routes.par_chunks_mut(CHUNK), &mut *chunks);
    let rest = (memo.par_chunks_mut(CHUNK), arrivals, velocity.par_chunks(CHUNK));
    own.into_par_iter().zip(rest).enumerate().for_each(|(chunk, (own, rest))| {
        let ((desires, routes, scratch), (memo, arrivals, forces)) = (own, rest);
        scratch.widest = 0.0;
        for (at, desire) in desires.iter_mut().enumerate() {
            let row = Row::at(chunk * CHUNK + at);
            let follower = PathFollower::new(world, row, &mut routes[at], &mut scratch.planner);
            let mut ends = false;
            *desire = follower
                .map_or_else(Desire::default, |it| it.desire(forces[at], &mut memo[at], &mut ends));
            arrivals.extend(ends.then_some(row));
            scratch.widest = scratch.widest.max(desire.radius);
        }
    });

    let widest = chunks.iter().map(|scratch| scratch.widest).fold(0.0, f32::max);
    let widest = widest + 2.0 * spine::gather(world, spines);
    let crowd =
        avoidance::Crowd::new(world, navigation, &world.layers[layer], (desires, spines), widest);
    // In the grid's order, neighbours' desires are still in the cache from the walker before.
    let layer = &world.layers[layer];
    strips.resize_with(layer.strips.len(), StripScratch::default);
    in_parallel(strips, rows, |at, StripScratch { avoidance, neighbours, sorted, steps }| {
        sorted.clear();
        sorted.extend(
            layer.strips[at].entries.iter().map(|it| crowd.step(it, avoidance, neighbours)),
        );
        layer.strips[at].unsort(sorted, steps);
    });

    statuses.resize_with(chunks.len(), Vec::new);
    let own = (footing.par_chunks_mut(CHUNK), routes.par_chunks_mut(CHUNK), statuses);
    let rest = (
        position.par_chunks_mut(CHUNK),
        velocity.par_chunks_mut(CHUNK),
        bearing.par_chunks_mut(CHUNK),
    );
    own.into_par_iter().zip(rest).enumerate().for_each(|(chunk, (own, rest))| {
        let ((footing, routes, statuses), (position, velocity, bearing)) = (own, rest);
        let first = chunk * CHUNK;
        for (at, velocity) in velocity.iter_mut().enumerate() {
            if world.is(Row::at(first + at), navigation.walkers) {
                *velocity = Vec2::ZERO;
            }
        }
        let take = |row: Row, step: Option<AvoidedStep>| {
            let (Some(step), at) = (step, row.index() - first) else { return };
            (position[at], velocity[at]) = (step.to.at, step.velocity);
            if world.hosted(row).is_none() {
                footing[at] = step.footing;
            }
            let was = world.state.motion.velocity[row];
            world.kind(row).mover.face(&mut bearing[at], step.look, was);
            let is_moving = was != Vec2::ZERO || bearing[at].turning != 0.0;
            progress::update_progress(&mut routes[at], &desires[row], &step, is_moving);
        };
        layer.deal(chunk, |strip| &strips[strip].steps, take);
        for (at, route) in routes.iter_mut().enumerate() {
            let row = Row::at(first + at);
            if desires[row].mode == Mode::Absent {
                continue;
            }
            if route.crossing.is_some() {
                let was = world.state.motion.position[row];
                (position[at], footing[at]) = cross(world, row, route, &mut bearing[at]);
                velocity[at] =
                    capped((position[at] - was) / STEP, world.state.motion.limits[row].top_speed);
            }
            if route.movement() != world.state.motion.status[row] {
                statuses.push((row, route.movement()));
            }
        }
    });
}

/// Where one step across a link takes a walker.
fn cross(world: &World, row: Row, route: &mut Route, bearing: &mut Bearing) -> (Vec2, Footing) {
    let (Some(crossing), Some(mesh)) = (&mut route.crossing, navmesh::mesh_of(world, row)) else {
        return (world.state.motion.position[row], Footing::default());
    };
    *bearing = world.state.motion.bearing[row];
    world.kind(row).mover.face(bearing, crossing.facing(), Vec2::ZERO);
    if let Some(point) = crossing.advance() {
        return (point.xz(), Footing::aloft(point.y));
    }
    let landing = crossing.landing;
    (route.crossing, route.best, route.stalled) = (None, f32::MAX, 0);
    (landing.at, Footing::on(mesh, landing))
}
