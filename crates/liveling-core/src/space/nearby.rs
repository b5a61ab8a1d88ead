//! Keeps the grid up to date, and answers who and what is near a point.

use super::grid::Occupants;
use crate::formula::Scope;
use crate::world::{KindId, KindSet, Row, World};
use glam::Vec2;
use std::ops::ControlFlow::{self, Break, Continue};

impl World {
    /// Rebuilds each layer of the grid whose occupants have changed.
    pub(crate) fn sense(&mut self) {
        self.survey();
        let bounds = self.land.bounds();
        for index in 0..self.layers.len() {
            if self.layers[index].fresh {
                continue;
            }
            let kinds = self.rules.layers[index].kinds;
            let count: u32 = kinds.iter().map(|kind| self.headcount[kind.index()]).sum();
            let spacing = ((bounds[1] - bounds[0]).element_product() / count.max(1) as f32).sqrt();
            let height = spacing.max(self.steering_reach(kinds));
            let motion = &self.state.motion;
            let (positions, velocities) = (&motion.position[..], &motion.velocity[..]);
            let all = Occupants { kinds: &self.state.rows.kind, positions, velocities };
            self.layers[index].build(kinds, all, bounds, height);
            if kinds.overlaps(self.rules.solids) {
                let solids = self.rows_of(self.rules.solids);
                self.widest_solid = solids.map(|row| self.radius(row)).fold(0.0, f32::max);
            }
        }
    }

    /// Notes that one of this kind has come, gone or been moved.
    pub(crate) fn disturb(&mut self, kind: KindId) {
        if let Some(layer) = self.rules.kinds[kind.index()].layer {
            self.layers[layer].fresh = false;
        }
    }

    /// Visits those of these kinds within a range of `centre`, where they were when the step
    /// began. With no range, visits those of the patch.
    pub(crate) fn around(
        &self,
        patch: u32,
        kinds: KindSet,
        centre: Vec2,
        within: Option<f32>,
        mut visit: impl FnMut(Row, Vec2) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let layer = kinds.iter().next().and_then(|kind| self.rules.kinds[kind.index()].layer);
        // A report or a story may search kinds that share no layer.
        let layer = layer.filter(|&layer| kinds.without(self.rules.layers[layer].kinds).is_empty());
        // There is no grid while the first cast is being placed.
        match within.zip(layer.map(|layer| &self.layers[layer]).filter(|layer| layer.is_built())) {
            Some((radius, layer)) => layer.near(centre, radius, |entry| {
                let row = entry.tag.row();
                let present = kinds.contains(entry.tag.kind()) && self.is(row, kinds);
                if present { visit(row, entry.position) } else { Continue(()) }
            }),
            None => self.rosters.among(patch, kinds).try_for_each(|row| {
                let at = self.state.motion.position[row];
                let near =
                    within.is_none_or(|radius| at.distance_squared(centre) <= radius * radius);
                if near { visit(row, at) } else { Continue(()) }
            }),
        }
    }

    /// Visits the centre and radius of each solid, other than `asker`, whose edge may be within `reach`.
    pub(crate) fn solids_near(
        &self,
        (patch, asker): (u32, Option<Row>),
        point: Vec2,
        reach: f32,
        mut visit: impl FnMut(Vec2, f32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.around(
            patch,
            self.rules.solids,
            point,
            Some(reach + self.widest_solid),
            |row, centre| {
                if Some(row) == asker { Continue(()) } else { visit(centre, self.radius(row)) }
            },
        )
    }
}

impl Scope<'_> {
    /// Whether the asker could stand here: on the ground, in no solid, and within its reach.
    pub(crate) fn is_open(&self, point: Vec2) -> bool {
        let asker = self.me.map(|me| me.row());
        let flies = asker.is_some_and(|row| self.world.kind(row).mover.hover.is_some());
        if !flies && !self.world.can_reach(asker, point) {
            return false;
        }
        // The mesh knows the true shape of a box, where a radius does not.
        if asker.is_some_and(|row| self.world.kind(row).mover.routed)
            && self.world.chart().is_some()
        {
            return true;
        }
        let margin = asker.map_or(0.0, |row| self.world.radius(row));
        let clear = |centre: Vec2, radius| {
            if centre.distance(point) < radius + margin { Break(()) } else { Continue(()) }
        };
        self.world.land.confine(point, margin) == point
            && self.world.solids_near((self.patch, asker), point, margin, clear).is_continue()
    }
}
