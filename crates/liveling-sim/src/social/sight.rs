//! What a being can see.

use crate::motion::walkers::footing;
use crate::space::{nearby, occlusion};
use crate::world::World;
use liveling_formula::Row;
use std::ops::ControlFlow::{Break, Continue};

/// What a kind can notice and keep.
#[derive(Default)]
pub struct Capacities {
    /// The most bonds that one holds.
    pub bonds: usize,
    pub memories: usize,
    /// Without this it sees all round, and as far as there is no wall or floor.
    pub sight: Option<Sight>,
}

pub struct Sight {
    pub range: f32,
    /// The cosine of half of its field of view.
    pub edge: f32,
}

/// Whether `other` is in range, in the field of view, and behind nothing opaque.
pub(crate) fn sees(world: &World, row: Row, other: Row) -> bool {
    let said = world.state.hidden.get(&world.id(other)).map(|from| !from.contains(&world.id(row)));
    let Some(sight) = &world.kind(row).capacities.sight else {
        return said.unwrap_or_else(|| !occlusion::is_muffled(world, row, other));
    };
    let (patch, position) = (world.state.rows.patch[row], &world.state.motion.position);
    let (from, line) = (position[row], position[other] - position[row]);
    let distance = line.length();
    let [own, its] = [row, other].map(|row| footing::rough_point(world, row, position[row]));
    if its.distance(own) > sight.range || world.heading(row).dot(line) < sight.edge * distance {
        return false;
    }
    if let Some(is_seen) = said {
        return is_seen;
    }
    if occlusion::is_hidden(world, row, other) {
        return false;
    }
    // The baked navmesh has the true shapes of those that are fixed.
    let fixed = world.rules.navigation.as_ref().map(|it| it.fixed).unwrap_or_default();
    let opaque = world.rules.opaque.without(fixed);
    let within = Some(distance / 2.0 + world.widest_solid);
    let hidden = nearby::near(world, patch, opaque, from + line / 2.0, within, |solid, centre| {
        let along = ((centre - from).dot(line) / (distance * distance).max(1e-12)).clamp(0.0, 1.0);
        let blocks = (from + line * along).distance(centre) < world.radius(solid);
        let blocks = blocks && footing::rough_point(world, solid, centre).above(own).abs() < 2.0;
        let is_between = solid != row && solid != other && !world.is_carried(solid);
        if blocks && is_between { Break(()) } else { Continue(()) }
    });
    hidden.is_continue()
}
