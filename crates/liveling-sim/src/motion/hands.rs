//! Carrying. Each being holds at most one thing, and what is held holds nothing.

use crate::motion::walkers::footing;
use crate::motion::{self, inventory, solids};
use crate::space::{nearby, occlusion};
use crate::world::{Trimmed, World, WorldMut, prefetch};
use glam::Vec2;
use liveling_formula::{Id, Occupant, Point, Row};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hands {
    pub holding: Trimmed<Option<Id>>,
    pub holder: Vec<Option<Id>>,
    /// Each holder and what it holds.
    pub loads: BTreeSet<(Row, Row)>,
    /// The inventories that are not empty. Their items have a `holder` too.
    pub packs: BTreeMap<Row, Vec<Row>>,
}

impl Hands {
    pub fn clear(&mut self, row: Row) {
        self.holding.clear(row);
        row.clear(&mut self.holder, None);
    }
}

impl World {
    /// Whether a row is in a hand or an inventory.
    #[inline]
    pub(crate) fn is_carried(&self, row: Row) -> bool {
        self.state.hands.holder[row].is_some()
    }
}

/// Whether `row` now holds `load`. The first to ask gets it.
pub(crate) fn pick_up(world: &mut WorldMut, row: Row, load: Row) -> bool {
    let (id, load_id) = (world.id(row), world.id(load));
    if world.state.hands.holding[row].is_none() && inventory::items(world, row).contains(&load) {
        inventory::take_out(world, load);
    }
    let hands = &mut world.state.hands;
    let free = |row: Row| hands.holding[row].is_none() && hands.holder[row].is_none();
    if row != load && free(row) && free(load) {
        (hands.holding[row], hands.holder[load]) = (Some(load_id), Some(id));
        hands.loads.insert((row, load));
        footing::take_off_mesh(world, load);
        solids::note_solid(world, load);
    }
    world.state.hands.holding[row] == Some(load_id)
}

/// Sets down whatever it holds: at a point, or else just in front unless a wall is there.
pub(crate) fn put_down(world: &mut WorldMut, row: Row, at: Option<Point>) {
    let hands = &mut world.state.hands;
    let Some(load) = hands.holding[row].map(Id::row) else { return };
    hands.loads.remove(&(row, load));
    (hands.holding[row], hands.holder[load]) = (None, None);
    let (own, floor) = (footing::point(world, row), footing::floor_hint(world, row));
    let ahead = own.at + world.heading(row) * (world.radius(row) + world.radius(load));
    let is_open = || occlusion::can_be_pushed(world, (own.at, floor), (ahead, floor));
    let at = at.unwrap_or_else(|| if is_open() { ahead.into() } else { own });
    motion::place(world, load, at.or_height(own.height));
}

/// Takes a thing from whoever has it, in a hand or in an inventory.
pub(crate) fn release(world: &mut WorldMut, load: Row) {
    match world.state.hands.holder[load] {
        Some(_) if inventory::is_stowed(world, load) => inventory::take_out(world, load),
        Some(holder) => put_down(world, holder.row(), None),
        None => {}
    }
}

/// Moves each load with its holder.
pub(crate) fn carry(world: &mut World) {
    let loads = std::mem::take(&mut world.state.hands.loads);
    let mut coming = loads.iter().skip(12);
    for &(row, load) in &loads {
        if let Some(&(row, load)) = coming.next() {
            prefetch::fetch(&world.state.motion.position[row]);
            prefetch::whereabouts(world, load);
        }
        let motion = &mut world.state.motion;
        (motion.position[load], motion.velocity[load]) = (motion.position[row], Vec2::ZERO);
        nearby::invalidate(world, load);
    }
    world.state.hands.loads = loads;
}
