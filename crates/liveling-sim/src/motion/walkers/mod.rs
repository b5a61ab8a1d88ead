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

use super::advance::NextMotion;
use super::steering::capped;
use super::{Bearing, Locomotion};
use crate::space::{GridEntry, Layer, Navigation};
use crate::world::{ScratchPool, Trimmed, World, alongside, chunk_size, in_parallel, prefetch};
use avoidance::AvoidedStep;
use following::{Desire, Mode};
use glam::{Vec2, Vec3Swizzles};
use liveling_formula::{Row, STEP};
use liveling_nav::Planner;
use liveling_nav::avoidance::Avoidance;

/// Room for the two passes.
#[derive(Default)]
pub struct Walking {
    first: FirstPass,
    spines: Trimmed<spine::Spine>,
    scratch: ScratchPool<StripScratch>,
    /// Strip after strip, each in the order that the grid deals them.
    steps: Vec<Option<AvoidedStep>>,
    /// Where each strip's start.
    starts: Vec<usize>,
}

#[derive(Default)]
struct FirstPass {
    desires: Trimmed<Desire>,
    planners: ScratchPool<Planner>,
    chunks: Vec<ChunkSummary>,
}

/// What the first pass found in one chunk.
#[derive(Default)]
struct ChunkSummary {
    /// The greatest radius of its walkers.
    widest: f32,
    arrivals: Vec<Row>,
}

/// Room to work on one strip of the grid.
#[derive(Default)]
struct StripScratch {
    avoidance: Avoidance,
    neighbours: Vec<GridEntry>,
    sorted: Vec<Option<AvoidedStep>>,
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
    let (layer, Walking { first, spines, .. }, mut longest) =
        (&world.layers[layer], &mut *walking, 0.0);
    alongside(
        world.span_of(navigation.walkers).len(),
        || follow_routes(world, locomotion, first, &next.velocity),
        || longest = spine::gather(world, spines),
    );
    let mut widest = 0.0;
    for chunk in &mut first.chunks {
        widest = chunk.widest.max(widest);
        next.arrivals.iter_mut().take(1).for_each(|all| all.append(&mut chunk.arrivals));
    }
    avoid_others(world, (navigation, layer), widest + 2.0 * longest, walking);
    take_steps(world, (navigation, layer), walking, &mut locomotion.routes, next);
}

fn follow_routes(
    world: &World,
    Locomotion { memo, routes }: &mut Locomotion,
    FirstPass { desires, planners, chunks }: &mut FirstPass,
    forces: &[Vec2],
) {
    let rows = navmesh::walker_rows(world);
    let size = chunk_size(rows.len());
    routes.resize(world.state.len());
    chunks.resize_with(rows.len().div_ceil(size), ChunkSummary::default);
    let (desires, routes) = (desires.run_mut(rows.clone()), routes.run_mut(rows.clone()));
    let own = desires.chunks_mut(size).zip(routes.chunks_mut(size));
    let rest = memo.run_mut(rows.clone()).chunks_mut(size).zip(chunks);
    in_parallel(own.zip(rest), rows.len(), |chunk, ((desires, routes), (memo, summary))| {
        planners.with(|planner| {
            let (mut widest, mut last) = (0.0, None);
            for at in 0..desires.len() {
                let (row, mut ends) = (Row::at(rows.start + chunk * size + at), false);
                if prefetch::is_needed(world) {
                    prefetch_routes(world, &routes[at..], &desires[at..]);
                }
                let follower = PathFollower::new(world, row, &mut routes[at], planner, &mut last);
                desires[at] = follower.map_or_else(Desire::default, |it| {
                    it.desire(forces[row.index()], &mut memo[at], &mut ends)
                });
                if ends {
                    summary.arrivals.push(row);
                }
                widest = desires[at].radius.max(widest);
            }
            summary.widest = widest;
        });
    });
}

/// Brings into the cache what later walkers will read, given the routes and last desires from this one's on.
#[inline]
fn prefetch_routes(world: &World, routes: &[Route], desires: &[Desire]) {
    routes.get(8).inspect(|route| route.prefetch());
    prefetch::beyond(&desires[..1], 20);
    prefetch::beyond(&routes[..1], 16);
    prefetch::polygons(|turns| desires.get(turns).filter(|it| it.is_bound)?.polygon(world));
}

/// `widest` is how far any walker's body reaches from its position.
fn avoid_others(
    world: &World,
    (navigation, layer): (&Navigation, &Layer),
    widest: f32,
    Walking { first, spines, scratch, steps, starts }: &mut Walking,
) {
    let crowd = avoidance::Crowd::new(world, navigation, layer, (&first.desires, spines), widest);
    let counts = || layer.strips.iter().map(|strip| strip.entries.len());
    starts.clear();
    starts.extend(counts().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))));
    steps.resize(counts().sum(), None);
    let mut rest = &mut steps[..];
    let shares = counts().map(|count| rest.split_off_mut(..count).unwrap_or_default());
    // In the grid's order, neighbours' desires are still in the cache from the walker before.
    in_parallel(shares, world.state.len(), |at, steps| {
        scratch.with(|StripScratch { avoidance, neighbours, sorted }| {
            sorted.clear();
            let entries = &layer.strips[at].entries;
            for (turn, entry) in entries.iter().enumerate() {
                if prefetch::is_needed(world) {
                    crowd.prefetch(&entries[turn..]);
                }
                sorted.push(crowd.step(entry, avoidance, neighbours));
            }
            steps.iter_mut().zip(layer.strips[at].unsort(sorted)).for_each(|(to, it)| *to = it);
        });
    });
}

/// Writes the step that each has chosen, and brings its route up to date.
fn take_steps(
    world: &World,
    (navigation, layer): (&Navigation, &Layer),
    Walking { first: FirstPass { desires, .. }, steps, starts, .. }: &Walking,
    routes: &mut Trimmed<Route>,
    NextMotion { position, velocity, bearing, footing, first_footing, statuses, .. }: &mut NextMotion,
) {
    // The grid deals by whole chunks.
    let (size, walkers, was) =
        (world.chunk, navmesh::walker_rows(world), &world.state.motion.footing);
    let rows =
        walkers.start / size * size..walkers.end.next_multiple_of(size).min(world.state.len());
    *first_footing = rows.start;
    footing.resize(rows.len(), Footing::default());
    statuses.resize_with(rows.len().div_ceil(size), Vec::new);
    let own = footing.chunks_mut(size).zip(routes.run_mut(rows.clone()).chunks_mut(size));
    let motion =
        position[rows.clone()].chunks_mut(size).zip(velocity[rows.clone()].chunks_mut(size));
    let rest = motion.zip(bearing[rows.clone()].chunks_mut(size));
    in_parallel(own.zip(statuses).zip(rest), world.state.len(), |chunk, (own, rest)| {
        let (((footing, routes), statuses), ((position, velocity), bearing)) = (own, rest);
        let first = rows.start + chunk * size;
        for (at, velocity) in velocity.iter_mut().enumerate() {
            let row = Row::at(first + at);
            footing[at] = was.get(row.index()).copied().unwrap_or_default();
            if world.is(row, navigation.walkers) {
                *velocity = Vec2::ZERO;
                // The steps come in the grid's order, and these are quicker to fetch in their own.
                if prefetch::is_needed(world) {
                    prefetch::fetch(&routes[at]);
                    prefetch::fetch(&desires[row]);
                }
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
        layer.deal(first / size, |strip| &steps[starts[strip]..], take);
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
