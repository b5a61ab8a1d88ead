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
mod wanting;

pub(super) use following::PathFollower;
pub(super) use footing::Footing;
pub use navmesh::SolidShape;
pub(super) use route::Route;

use super::Bearing;
use super::Locomotion;
use super::advance::NextMotion;
use super::steering::capped;
use crate::space::{GridEntry, Layer, Navigation};
use crate::world::{World, in_parallel, prefetch};
use avoidance::AvoidedStep;
use following::{Desire, Mode};
use glam::{Vec2, Vec3Swizzles};
use liveling_formula::{Row, STEP};
use liveling_nav::Planner;
use liveling_nav::avoidance::Avoidance;

/// Room for the two passes.
#[derive(Default)]
pub struct Walking {
    desires: Vec<Desire>,
    spines: Vec<spine::Spine>,
    chunks: Vec<ChunkScratch>,
    chunk_size: usize,
    strips: Vec<StripScratch>,
}

/// One chunk's room to work in.
#[derive(Default)]
struct ChunkScratch {
    planner: Planner,
    /// The greatest radius of its walkers.
    widest: f32,
    /// Whether any of its desires is that of a walker.
    has_walkers: bool,
}

/// The same for one strip of the grid.
#[derive(Default)]
struct StripScratch {
    avoidance: Avoidance,
    neighbours: Vec<GridEntry>,
    sorted: Vec<Option<AvoidedStep>>,
    steps: Vec<Option<AvoidedStep>>,
}

/// Moves every walker by one step.
pub(crate) fn walk(
    world: &World,
    locomotion: &mut Locomotion,
    walking: &mut Walking,
    next: &mut NextMotion,
) {
    let layer = world.rules.kinds.iter().find(|kind| kind.mover.routed).and_then(|kind| kind.layer);
    let Some((navigation, layer)) = world.rules.navigation.as_ref().zip(layer) else { return };
    let layer = &world.layers[layer];
    follow_routes(world, navigation, locomotion, walking, next);
    avoid_others(world, navigation, layer, walking);
    take_steps(world, (navigation, layer), walking, &mut locomotion.routes, next);
}

fn follow_routes(
    world: &World,
    navigation: &Navigation,
    Locomotion { memo, routes }: &mut Locomotion,
    Walking { desires, chunks, chunk_size, .. }: &mut Walking,
    NextMotion { velocity, arrivals, .. }: &mut NextMotion,
) {
    let (rows, size) = (world.state.len(), world.chunk);
    routes.resize_with(rows, Route::default);
    desires.resize(rows, Desire::default());
    chunks.resize_with(rows.div_ceil(size), ChunkScratch::default);
    if std::mem::replace(chunk_size, size) != size {
        desires.fill(Desire::default());
    }
    let walks = navigation.walkers.table();

    let own = desires.chunks_mut(size).zip(routes.chunks_mut(size)).zip(chunks);
    let rest = memo.chunks_mut(size).zip(arrivals).zip(velocity.chunks(size));
    in_parallel(own.zip(rest), rows, |chunk, (own, rest)| {
        let (((desires, routes), scratch), ((memo, arrivals), forces)) = (own, rest);
        let kinds = &world.state.rows.kind[chunk * size..][..desires.len()];
        let has_walkers = kinds.iter().any(|kind| walks[kind.index()]);
        scratch.widest = 0.0;
        if !std::mem::replace(&mut scratch.has_walkers, has_walkers) && !has_walkers {
            return;
        }
        for (at, desire) in desires.iter_mut().enumerate() {
            let row = Row::at(chunk * size + at);
            routes.get(at + 8).inspect(|route| route.prefetch());
            let follower = PathFollower::new(world, row, &mut routes[at], &mut scratch.planner);
            let mut ends = false;
            *desire = follower
                .map_or_else(Desire::default, |it| it.desire(forces[at], &mut memo[at], &mut ends));
            arrivals.extend(ends.then_some(row));
            scratch.widest = scratch.widest.max(desire.radius);
        }
    });
}

fn avoid_others(
    world: &World,
    navigation: &Navigation,
    layer: &Layer,
    Walking { desires, spines, chunks, strips, .. }: &mut Walking,
) {
    let widest = chunks.iter().map(|scratch| scratch.widest).fold(0.0, f32::max);
    let widest = widest + 2.0 * spine::gather(world, spines);
    let crowd = avoidance::Crowd::new(world, navigation, layer, (desires, spines), widest);
    // In the grid's order, neighbours' desires are still in the cache from the walker before.
    strips.resize_with(layer.strips.len(), StripScratch::default);
    in_parallel(
        strips,
        world.state.len(),
        |at, StripScratch { avoidance, neighbours, sorted, steps }| {
            sorted.clear();
            let entries = &layer.strips[at].entries;
            for (turn, entry) in entries.iter().enumerate() {
                if prefetch::is_needed(world) {
                    crowd.prefetch(&entries[turn..]);
                }
                sorted.push(crowd.step(entry, avoidance, neighbours));
            }
            layer.strips[at].unsort(sorted, steps);
        },
    );
}

/// Writes the step that each has chosen, and brings its route up to date.
fn take_steps(
    world: &World,
    (navigation, layer): (&Navigation, &Layer),
    Walking { desires, chunks, strips, .. }: &Walking,
    routes: &mut [Route],
    NextMotion { position, velocity, bearing, footing, statuses, .. }: &mut NextMotion,
) {
    let size = world.chunk;
    footing.clone_from(&world.state.motion.footing);
    footing.resize(world.state.len(), Footing::default());
    statuses.resize_with(chunks.len(), Vec::new);
    let own = footing.chunks_mut(size).zip(routes.chunks_mut(size)).zip(statuses);
    let rest =
        position.chunks_mut(size).zip(velocity.chunks_mut(size)).zip(bearing.chunks_mut(size));
    in_parallel(own.zip(rest), world.state.len(), |chunk, (own, rest)| {
        let (((footing, routes), statuses), ((position, velocity), bearing)) = (own, rest);
        let first = chunk * size;
        if !chunks[chunk].has_walkers {
            return;
        }
        for (at, velocity) in velocity.iter_mut().enumerate() {
            if world.is(Row::at(first + at), navigation.walkers) {
                *velocity = Vec2::ZERO;
            }
        }
        // The steps come in the grid's order, and these are quicker to fetch in their own.
        if prefetch::is_needed(world) {
            let own = routes.iter().zip(&desires[first..]);
            for (route, desire) in own.filter(|it| it.1.mode != Mode::Absent) {
                prefetch::fetch(route);
                prefetch::fetch(desire);
            }
        }
        let take = |row: Row, step: Option<AvoidedStep>| {
            let (Some(step), at) = (step, row.index() - first) else { return };
            (position[at], velocity[at]) = (step.to.at, step.velocity);
            if let Some(new) = step.footing.filter(|_| world.hosted(row).is_none()) {
                footing[at] = new;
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
