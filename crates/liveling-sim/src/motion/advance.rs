//! Moves everyone by one step.
//!
//! Each chunk of rows reads the old positions and writes its own part of the new ones.

use super::flocking::Forces;
use super::stride::{self, Columns, Manners};
use super::walkers::{Footing, navmesh};
use super::{Bearing, Limits, Locomotion, Movement, SteeringMemo};
use crate::motion::{self, hands, hosted, inventory, solids};
use crate::world::{ChunkBuffers, World, WorldMut, in_parallel};
use glam::Vec2;
use liveling_formula::{KindSet, Row};
use std::mem::swap;

/// Where everyone will be after this step.
#[derive(Default)]
pub struct NextMotion {
    pub(super) position: Vec<Vec2>,
    /// Between the two stages that move, a walker's holds the force of its neighbours.
    pub(super) velocity: Vec<Vec2>,
    pub(super) bearing: Vec<Bearing>,
    /// Of a run of rows that has all who walk on a navmesh.
    pub(super) footing: Vec<Footing>,
    /// The row that the run starts at.
    pub(super) first_footing: usize,
    /// For each chunk, those whose `go` has come to an end.
    pub(super) arrivals: Vec<Vec<Row>>,
    /// For each chunk, the walkers on a navmesh whose status has changed.
    pub(super) statuses: Vec<Vec<(Row, Movement)>>,
    strays: ChunkBuffers<(Row, Vec2)>,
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
    let (size, manners) = (world.chunk, Manners::of(world));
    arrivals.resize_with(rows.div_ceil(size), Vec::new);
    let motion = position.chunks_mut(size).zip(velocity.chunks_mut(size));
    let memo = if manners.moves_any() { memo.run_mut(0..rows) } else { &mut [] };
    let memo = memo.chunks_mut(size).chain(std::iter::repeat_with(Default::default));
    let rest = bearing.chunks_mut(size).zip(memo).zip(arrivals);
    in_parallel(
        motion.zip(rest),
        rows,
        |chunk, ((position, velocity), ((bearing, memo), arrivals))| {
            let first = chunk * size;
            forces.deal(world, chunk, velocity);
            if world.state.motion.solids_unsettled > 0 {
                memo.iter_mut().for_each(SteeringMemo::forget_solids);
            }
            let next = Columns { first, position, velocity, bearing, memo, arrivals };
            stride::take_all(world, forces.level, &manners, next);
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
    motion.solids_unsettled = motion.solids_unsettled.saturating_sub(1);
    swap(&mut motion.position, &mut next.position);
    swap(&mut motion.velocity, &mut next.velocity);
    swap(&mut motion.bearing, &mut next.bearing);
    if world.rules.navigation.is_some() {
        motion.footing.resize(motion.position.len(), Footing::default());
        motion.footing[next.first_footing..][..next.footing.len()].copy_from_slice(&next.footing);
    }

    hands::carry(world);
    inventory::carry(world, &mut next.strays);
    if let Some(navigation) = &world.rules.navigation {
        // One that cannot walk may still have turned.
        let turners = world.rules.kinds_where(|kind| kind.mover.moves)
            & (navigation.fixed | navigation.doors);
        if !turners.is_empty() {
            let rows: Vec<_> = world.rows_of(turners).collect();
            rows.into_iter().for_each(|row| navmesh::note_change(world, row));
        }
    }
    for (is_fresh, plan) in world.fresh_layers.iter_mut().zip(&world.rules.layers) {
        *is_fresh &= !plan.moves;
        if plan.moves && plan.kinds.overlaps(world.rules.solids) {
            world.state.motion.solids_unsettled = 1;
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
            world.locomotion.forget_solids(row);
            solids::note_solid(world, row);
        }
        if limits.radius != old.radius {
            navmesh::note_change(world, row);
        }
    }
}
