//! Keeps the grid up to date, and answers who and what is near a point.

use super::grid::Occupants;
use crate::eval::Scope;
use crate::motion::flocking;
use crate::motion::walkers::{footing, navmesh};
use crate::world::{World, WorldMut};
use glam::Vec2;
use liveling_formula::{Dice, KindSet, Occupant, Point, Row};
use std::ops::ControlFlow::{self, Break, Continue};

/// Rebuilds each layer of the grid whose occupants have changed.
pub(crate) fn rebuild(world: &mut WorldMut) {
    navmesh::refresh(world);
    let world = &mut *world.readable;
    let bounds = world.land.bounds();
    for index in 0..world.layers.len() {
        if world.layers[index].fresh {
            continue;
        }
        let kinds = world.rules.layers[index].kinds;
        let count: u32 = kinds.iter().map(|kind| world.headcount[kind.index()]).sum();
        let spacing = ((bounds[1] - bounds[0]).element_product() / count.max(1) as f32).sqrt();
        let height = spacing.max(flocking::steering_reach(world, kinds));
        let motion = &world.state.motion;
        let (positions, velocities) = (&motion.position[..], &motion.velocity[..]);
        let all = Occupants { kinds: &world.state.rows.kind, positions, velocities };
        world.layers[index].build(kinds, all, bounds, height);
        if kinds.overlaps(world.rules.solids) {
            let solids = world.rows_of(world.rules.solids);
            world.widest_solid = solids.map(|row| world.radius(row)).fold(0.0, f32::max);
        }
    }
}

/// Notes that the occupant of this row has come, is going or has been moved.
pub(crate) fn invalidate(world: &mut World, row: Row) {
    if let Some(layer) = world.kind(row).layer {
        world.layers[layer].fresh = false;
    }
}

/// Visits those of these kinds within a range of `centre`, where they were when the step
/// began. With no range, visits those of the patch.
pub(crate) fn near(
    world: &World,
    patch: u32,
    kinds: KindSet,
    centre: Vec2,
    within: Option<f32>,
    mut visit: impl FnMut(Row, Vec2) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let layer = kinds.iter().next().and_then(|kind| world.rules.kinds[kind.index()].layer);
    // A report or a story may search kinds that share no layer.
    let layer = layer.filter(|&layer| kinds.without(world.rules.layers[layer].kinds).is_empty());
    // There is no grid while the first cast is being placed.
    match within.zip(layer.map(|layer| &world.layers[layer]).filter(|layer| layer.is_built())) {
        Some((radius, layer)) => layer.near(centre, radius, |entry| {
            let row = entry.tag.row();
            let present = kinds.contains(entry.tag.kind()) && world.is(row, kinds);
            if present { visit(row, entry.position) } else { Continue(()) }
        }),
        None => world.kind_index.among(patch, kinds).try_for_each(|row| {
            let at = world.state.motion.position[row];
            let near = within.is_none_or(|radius| at.distance_squared(centre) <= radius * radius);
            if near { visit(row, at) } else { Continue(()) }
        }),
    }
}

/// As [`near`], round a row, with the squared distance of each. On a level that counts height.
#[inline]
pub(crate) fn around(
    world: &World,
    row: Row,
    kinds: KindSet,
    within: Option<f32>,
    mut visit: impl FnMut(Row, f32),
) {
    let centre = footing::rough_point(world, row, world.state.motion.position[row]);
    let _ = near(world, world.state.rows.patch[row], kinds, centre.at, within, |other, at| {
        let apart = footing::rough_point(world, other, at).distance_squared(centre);
        if other != row && (centre.height.is_none() || within.is_none_or(|it| apart <= it * it)) {
            visit(other, apart);
        }
        Continue(())
    });
}

/// Visits the centre and radius of each solid, other than `asker`, whose edge may be within `reach`.
pub(crate) fn solids_near(
    world: &World,
    (patch, asker): (u32, Option<Row>),
    point: Vec2,
    reach: f32,
    mut visit: impl FnMut(Vec2, f32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    near(
        world,
        patch,
        world.rules.solids,
        point,
        Some(reach + world.widest_solid),
        |row, centre| {
            if Some(row) == asker { Continue(()) } else { visit(centre, world.radius(row)) }
        },
    )
}

impl Scope<'_> {
    /// The point, on its floor, if the asker could stand there: on the ground, in no solid, and within
    /// its reach. `dice` choose among floors.
    pub(crate) fn open_spot(&self, point: Point, dice: Dice) -> Option<Point> {
        let asker = self.me.map(|me| me.row());
        let flies = asker.is_some_and(|row| self.world.kind(row).mover.hover.is_some());
        let point = if flies { point } else { self.walkable(point, dice)? };
        // The mesh knows the true shape of a box, where a radius does not.
        if asker.is_some_and(|row| self.world.kind(row).mover.routed)
            && navmesh::baked(self.world).is_some()
        {
            return Some(point);
        }
        let margin = asker.map_or(0.0, |row| self.world.radius(row));
        let clear = |centre: Vec2, radius| {
            if centre.distance(point.at) < radius + margin { Break(()) } else { Continue(()) }
        };
        (self.world.land.confine(point.at, margin) == point.at
            && solids_near(self.world, (self.patch, asker), point.at, margin, clear).is_continue())
        .then_some(point)
    }
}
