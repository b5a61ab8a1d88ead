//! Moves everyone by one step.
//!
//! Each chunk of rows reads the old positions and writes its own part of the new ones.

use super::flocking::Forces;
use super::precision::moved;
use super::steering::capped;
use super::stride::{Columns, Strides};
use super::walkers::Footing;
use super::{Bearing, Goal, Limits, Locomotion, Movement, Mover};
use crate::motion::{self, hands, hosted, solids, steering};
use crate::world::{ChunkBuffers, Kind, World, WorldMut, in_parallel, prefetch};
use glam::Vec2;
use liveling_formula::{KindSet, Row, STEP, Tick};
use std::hint::select_unpredictable;
use std::mem::swap;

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
    let size = world.chunk;
    arrivals.resize_with(rows.div_ceil(size), Vec::new);
    let motion = position.chunks_mut(size).zip(velocity.chunks_mut(size));
    let rest = bearing.chunks_mut(size).zip(memo.chunks_mut(size)).zip(arrivals);
    in_parallel(
        motion.zip(rest),
        rows,
        |chunk, ((position, velocity), ((bearing, memo), arrivals))| {
            let next = Columns { first: chunk * size, position, velocity, bearing, memo, arrivals };
            advance_chunk(world, forces, chunk, next);
        },
    );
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

fn advance_chunk(world: &World, forces: &Forces, chunk: usize, mut next: Columns) {
    let (old, first) = (&world.state.motion, next.first);
    let Columns { position, velocity, bearing, memo, .. } = &mut next;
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

    // Rows that take the same branches are moved together.
    let (kinds, gaits) = (&world.state.rows.kind[..], gaits(world));
    let any_steers = gaits[..world.rules.kinds.len()].iter().any(|gait| gait.1);
    let steered = if any_steers { rows.clone() } else { 0..0 };
    prefetch::select(
        steered,
        |row| gaits[kinds[row].index()].1,
        |batch| {
            for &row in batch {
                let (at, limits) = (row.index() - first, old.limits[row]);
                velocity[at] += steering::own_steering(world, row, limits, &mut memo[at], None);
            }
        },
    );
    let mut strides = [Strides::new(false), Strides::new(true)];
    for row in rows {
        let (at, force) = (row - first, next.velocity[row - first]);
        match gaits[kinds[row].index()].0 {
            Gait::Still => next.velocity[at] = Vec2::ZERO,
            Gait::Routed => {}
            Gait::Coasting => {
                let limits = old.limits[row];
                let speed = old.velocity[row] + capped(force, 1.0) * (limits.top_force * STEP);
                next.velocity[at] = capped(speed, limits.top_speed);
                let free =
                    moved(next.position[at], next.velocity[at], limits.top_speed, world.now());
                next.position[at] = world.land.confine(free, limits.radius);
            }
            Gait::Striding { glides } => {
                let is_still = (force == Vec2::ZERO) & (old.velocity[row] == Vec2::ZERO);
                let rests = is_still & matches!(old.intent[row].goal, Goal::Stand);
                next.velocity[at] = select_unpredictable(rests, Vec2::ZERO, force);
                next.bearing[at].turning =
                    select_unpredictable(rests, 0.0, next.bearing[at].turning);
                let batch = &mut strides[usize::from(glides)];
                if batch.enlist(Row::at(row), !rests) {
                    batch.take(world, forces.level, &mut next);
                }
            }
        }
    }
    strides.iter_mut().for_each(|batch| batch.take(world, forces.level, &mut next));
}

/// How a kind is moved.
#[derive(Clone, Copy)]
enum Gait {
    Still,
    /// By the stage for those on a navmesh.
    Routed,
    /// By its steering alone.
    Coasting,
    Striding {
        glides: bool,
    },
}

/// By kind, with whether this stage works out steering of its own for it.
fn gaits(world: &World) -> [(Gait, bool); 256] {
    let mut gaits = [(Gait::Still, false); 256];
    for (gait, Kind { mover, .. }) in gaits.iter_mut().zip(&world.rules.kinds) {
        let unhindered = mover.hover.is_some() || world.rules.solids.is_empty();
        let steers = !mover.steering.is_empty();
        *gait = match mover {
            Mover { moves: false, .. } => (Gait::Still, false),
            Mover { routed: true, .. } => (Gait::Routed, false),
            Mover { glides: true, heeds: false, .. } if unhindered => (Gait::Coasting, steers),
            &Mover { glides, .. } => (Gait::Striding { glides }, steers),
        };
    }
    gaits
}
