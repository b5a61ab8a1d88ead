//! Keeps the grid up to date, and answers who and what is near a point.

use super::grid::{Layer, LayerPlan, Occupants};
use super::proximity::{BEYOND, Ranges};
use crate::eval::Scope;
use crate::mind::reaction;
use crate::motion::flocking;
use crate::motion::walkers::{footing, navmesh};
use crate::world::{World, WorldMut, chunk_size};
use glam::Vec2;
use liveling_formula::{Dice, KindSet, Occupant, Point, Row};
use smallvec::SmallVec;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::Arc;

/// Up to so many in a patch, it is quickest to look at them all.
pub(crate) const FEW: usize = 64;
/// A range is short if it is under this share of the mean spacing, so that most have nobody in it.
const SHORT: f32 = 0.25;

/// When a search with a range may use the grid. If not, it goes through the asker's patch.
/// Each is stricter than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GridUse {
    /// In a step, where everyone is taken to be where they were when it began.
    Always,
    /// After an input, so that a run of them needs only one rebuild.
    IfFresh,
    /// In an input that is not worth a rebuild. Its outcome must not depend on when the last was.
    Never,
}

/// Leaves the grid to be rebuilt when it is next needed.
pub(crate) fn defer(world: &mut WorldMut, grid_use: GridUse) {
    navmesh::refresh(world);
    world.grid_use = grid_use;
}

/// Rebuilds each layer of the grid whose occupants have changed.
pub(crate) fn rebuild(world: &mut WorldMut) {
    defer(world, GridUse::Always);
    let world = &mut *world.readable;
    let (bounds, chunk) = (world.land.bounds(), chunk_size(world.state.len()));
    let is_recut = std::mem::replace(&mut world.chunk, chunk) != chunk;
    for index in 0..world.layers.len() {
        if std::mem::replace(&mut world.fresh_layers[index], true) && !is_recut {
            continue;
        }
        let LayerPlan { kinds, is_optional, .. } = world.rules.layers[index];
        let count: u32 = kinds.iter().map(|kind| world.headcount[kind.index()]).sum();
        if is_optional && count as usize <= FEW * world.land.patches as usize {
            // Searches then go through the patch.
            Arc::make_mut(&mut world.layers)[index] = Layer::default();
            continue;
        }
        let spacing = ((bounds[1] - bounds[0]).element_product() / count.max(1) as f32).sqrt();
        let reach = flocking::steering_reach(world, kinds);
        let if_short = |range: f32| if range < SHORT * spacing { range } else { 0.0 };
        let watching = reaction::ranges(&world.rules, kinds).map(if_short).fold(0.0, f32::max);
        let (motion, Range { start, end }) = (&world.state.motion, world.span_of(kinds));
        let (positions, velocities) = (&motion.position[..], &motion.velocity[..]);
        let all =
            Occupants { kinds: &world.state.rows.kind, positions, velocities, span: (start, end) };
        let layer = &mut Arc::make_mut(&mut world.layers)[index];
        layer.build(kinds, all, bounds, spacing.max(reach * BEYOND));
        let mut proximity = std::mem::take(&mut layer.proximity);
        proximity.find(layer, positions.len(), Ranges { steering: if_short(reach), watching });
        layer.proximity = proximity;
        if kinds.overlaps(world.rules.solids) {
            let solids = world.rows_of(world.rules.solids);
            world.widest_solid = solids.map(|row| world.radius(row)).fold(0.0, f32::max);
        }
    }
}

/// Notes that the occupant of this row has come, is going or has been moved.
pub(crate) fn invalidate(world: &mut World, row: Row) {
    if let Some(layer) = world.kind(row).layer {
        world.fresh_layers[layer] = false;
    }
}

/// The layer that has all of these kinds, if it may be searched.
#[inline]
fn layer_of(world: &World, kinds: KindSet, grid_use: GridUse) -> Option<&Layer> {
    let index = world.rules.kinds[kinds.iter().next()?.index()].layer?;
    let layer = &world.layers[index];
    let may = match grid_use {
        GridUse::Always => true,
        GridUse::IfFresh => world.fresh_layers[index],
        GridUse::Never => false,
    };
    // A report or a story may search kinds that share no layer, and there is no grid while the first
    // cast is being placed.
    (may && layer.is_built() && kinds.without(world.rules.layers[index].kinds).is_empty())
        .then_some(layer)
}

/// A bit for each row, which is set if one of these kinds may have another within a range. Nothing
/// if that is not known.
pub(crate) fn accompanied(world: &World, kinds: KindSet, range: f32) -> Option<&[u64]> {
    layer_of(world, kinds, world.grid_use.max(GridUse::IfFresh))?.proximity.rows(range)
}

/// Shows `is_enough` the patch's members of these kinds in ever wider rings, each with its squared
/// radius and in the order of kinds and rows. False if that never was enough, or if going through
/// them all is no slower: the caller then does that.
pub(crate) fn outward(
    world: &World,
    (patch, kinds): (u32, KindSet),
    centre: Vec2,
    is_enough: &mut dyn FnMut(&[Row], f32) -> bool,
) -> bool {
    let Some(layer) = layer_of(world, kinds, world.grid_use.max(GridUse::IfFresh)) else {
        return false;
    };
    let (count, size) = (world.kind_index.count(patch, kinds), world.land.patch_size());
    let (mut radius, mut done) = ((size.element_product() / count as f32).sqrt(), -1.0);
    let (rows, mut ring) = (&world.state.rows, SmallVec::<[Row; FEW]>::new());
    while count > FEW && radius < size.length() {
        ring.clear();
        let _ = layer.near(centre, radius, |entry| {
            let (row, is_new) = (entry.tag.row(), entry.position.distance_squared(centre) > done);
            if is_new && kinds.contains(entry.tag.kind()) && rows.patch[row] == patch {
                ring.push(row);
            }
            Continue(())
        });
        ring.sort_unstable_by_key(|&row| (rows.kind[row].0, row));
        (done, radius) = (radius * radius, 2.0 * radius);
        if is_enough(&ring, done) {
            return true;
        }
    }
    false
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
    match within.and_then(|radius| Some((radius, layer_of(world, kinds, world.grid_use)?))) {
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
/// One that is carried is no obstacle.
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
            let is_obstacle = Some(row) != asker && !world.is_carried(row);
            if is_obstacle { visit(centre, world.radius(row)) } else { Continue(()) }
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
