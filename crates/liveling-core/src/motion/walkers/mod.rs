//! Movement in a world with `[navigation]`: over the mesh, along routes and among other walkers.
//!
//! It takes two passes. In the first each walker follows its route and says what it wishes. In the
//! second it reads the wishes of those around it, and takes a step that meets none of them.

mod footing;
mod passing;
mod route;
mod survey;
mod wish;

pub(super) use footing::Footing;
pub(super) use route::Route;
pub(crate) use survey::Bulk;
pub(super) use wish::Guide;

use super::{Bearing, Memo};
use crate::navigation::{Planner, avoidance::Avoidance};
use crate::space::Chart;
use crate::world::{CHUNK, Row, Tick, World, in_parallel};
use glam::Vec2;
use passing::Passage;
use rayon::prelude::*;
use std::mem::{swap, take};
use std::sync::Arc;
use wish::Wish;

/// The chart, and room for the two passes.
#[derive(Default)]
pub(super) struct Walking {
    chart: Option<Arc<Chart>>,
    /// Whether no fixed solid has changed since the chart was made.
    pub fresh: bool,
    wishes: Vec<Wish>,
    footing: Vec<Footing>,
    rooms: Vec<Room>,
    lanes: Vec<Lane>,
}

/// One chunk's room to work in.
#[derive(Default)]
struct Room {
    planner: Planner,
    /// The greatest radius of its walkers.
    widest: f32,
}

/// The same for one strip of the grid.
#[derive(Default)]
struct Lane {
    avoidance: Avoidance,
    sorted: Vec<Option<Passage>>,
    passages: Vec<Option<Passage>>,
}

/// The columns that a step writes. Each velocity starts as the force of the row's neighbours.
pub(super) struct Columns<'a> {
    pub position: &'a mut [Vec2],
    pub velocity: &'a mut [Vec2],
    pub bearing: &'a mut [Bearing],
    pub memo: &'a mut [Memo],
    pub wake: &'a mut [Tick],
}

impl World {
    /// Moves every walker by one step.
    pub(super) fn walk(&mut self, columns: Columns) {
        let Some(chart) = self.moving.walking.chart.clone() else { return };
        let rules = self.rules.clone();
        let layer = rules.kinds.iter().find(|kind| kind.mover.routed).and_then(|kind| kind.layer);
        let Some((navigation, layer)) = rules.navigation.as_ref().zip(layer) else { return };
        let (Columns { position, velocity, bearing, memo, wake }, rows) =
            (columns, self.state.len());
        let (ways, walking) = (&mut self.locomotion, &mut self.moving.walking);
        ways.routes.resize_with(rows, Route::default);
        // No formula reads a route, so they can leave the world and be changed in place.
        let (mut routes, mut rooms) = (take(&mut ways.routes), take(&mut walking.rooms));
        let (mut wishes, mut footing) = (take(&mut walking.wishes), take(&mut walking.footing));
        let mut lanes = take(&mut walking.lanes);
        wishes.resize(rows, Wish::default());
        footing.clone_from(&self.state.motion.footing);
        footing.resize(rows, Footing::default());
        rooms.resize_with(rows.div_ceil(CHUNK), Room::default);

        let own = (wishes.par_chunks_mut(CHUNK), routes.par_chunks_mut(CHUNK), &mut rooms);
        let rest =
            (memo.par_chunks_mut(CHUNK), wake.par_chunks_mut(CHUNK), velocity.par_chunks(CHUNK));
        own.into_par_iter().zip(rest).enumerate().for_each(|(chunk, (own, rest))| {
            let ((wishes, routes, room), (memo, wake, forces)) = (own, rest);
            room.widest = 0.0;
            for (at, wish) in wishes.iter_mut().enumerate() {
                let row = Row::at(chunk * CHUNK + at);
                let guide = Guide::new(self, &chart.mesh, row, &mut routes[at], &mut room.planner);
                *wish = guide.map_or_else(Wish::default, |it| {
                    it.wish(forces[at], &mut memo[at], &mut wake[at])
                });
                room.widest = room.widest.max(wish.radius);
            }
        });

        let widest = rooms.iter().map(|room| room.widest).fold(0.0, f32::max);
        let crowd = passing::Crowd::new(
            self,
            (navigation, &chart.mesh),
            &self.layers[layer],
            &wishes,
            widest,
        );
        // In the grid's order, neighbours' wishes are still in the cache from the walker before.
        let layer = &self.layers[layer];
        lanes.resize_with(layer.strips.len(), Lane::default);
        in_parallel(&mut lanes, rows, |at, Lane { avoidance, sorted, passages }| {
            sorted.clear();
            sorted.extend(layer.strips[at].entries.iter().map(|it| crowd.step(it, avoidance)));
            layer.strips[at].unsort(sorted, passages);
        });

        let own = (footing.par_chunks_mut(CHUNK), routes.par_chunks_mut(CHUNK));
        let rest = (
            position.par_chunks_mut(CHUNK),
            velocity.par_chunks_mut(CHUNK),
            bearing.par_chunks_mut(CHUNK),
        );
        own.into_par_iter().zip(rest).enumerate().for_each(|(chunk, (own, rest))| {
            let ((footing, routes), (position, velocity, bearing)) = (own, rest);
            let first = chunk * CHUNK;
            for (at, velocity) in velocity.iter_mut().enumerate() {
                if self.is(Row::at(first + at), navigation.walkers) {
                    *velocity = Vec2::ZERO;
                }
            }
            let take = |row: Row, passage: Option<Passage>| {
                let (Some(passage), at) = (passage, row.index() - first) else { return };
                (position[at], velocity[at]) = (passage.to.at, passage.velocity);
                if self.hosted(row).is_none() {
                    footing[at] = Footing::on(&chart.mesh, passage.to);
                }
                let was = self.state.motion.velocity[row];
                self.kind(row).mover.face(&mut bearing[at], passage.look, was);
                let is_moving = was != Vec2::ZERO || bearing[at].turning != 0.0;
                passing::take_stock(&mut routes[at], &wishes[row], &passage, is_moving);
            };
            layer.deal(chunk, |strip| &lanes[strip].passages, take);
        });

        let (ways, walking) = (&mut self.locomotion, &mut self.moving.walking);
        walking.lanes = lanes;
        swap(&mut self.state.motion.footing, &mut footing);
        (ways.routes, walking.rooms, walking.wishes, walking.footing) =
            (routes, rooms, wishes, footing);
    }
}
