//! Inventories: items that go with a being or a thing, out of sight.
//!
//! What a visitor carries while away has itself as its holder, so that it stays out of reach.

use crate::motion::walkers::footing;
use crate::motion::{self, hands, solids};
use crate::space::nearby;
use crate::world::{ChunkBuffers, World, WorldMut};
use glam::Vec2;
use liveling_formula::{Occupant, Row};

/// Oldest first.
pub fn items(world: &World, row: Row) -> &[Row] {
    world.state.hands.packs.get(&row).map_or(&[], Vec::as_slice)
}

#[inline]
pub fn is_stowed(world: &World, item: Row) -> bool {
    let hands = &world.state.hands;
    hands.holder[item].is_some_and(|holder| hands.holding[holder.row()] != Some(world.id(item)))
}

/// Whether an item fits. One that holds anything itself does not.
pub(crate) fn has_room(world: &World, owner: Row, item: Row) -> bool {
    let is_bare = world.state.hands.holding[item].is_none() && items(world, item).is_empty();
    is_bare
        && owner != item
        && !is_stowed(world, owner)
        && items(world, owner).len() < world.kind(owner).inventory
}

/// Moves an item into an inventory, from wherever it is. Nothing changes if it does not fit.
pub(crate) fn stow(world: &mut WorldMut, owner: Row, item: Row) -> bool {
    if items(world, owner).contains(&item) {
        return true;
    } else if !has_room(world, owner, item) {
        return false;
    }
    hands::release(world, item);
    world.state.hands.holder[item] = Some(world.id(owner));
    world.state.hands.packs.entry(owner).or_default().push(item);
    footing::take_off_mesh(world, item);
    let at = world.state.motion.position[owner];
    bring(world, item, at);
    solids::note_solid(world, item);
    true
}

/// Sets a stowed item down where it is.
pub(crate) fn take_out(world: &mut WorldMut, item: Row) {
    let (at, hands) = (footing::point(world, item), &mut world.state.hands);
    let Some(holder) = hands.holder[item].take() else { return };
    let owner = match holder.row() {
        row if row == item => hands.packs.iter().find(|it| it.1.contains(&item)).map(|it| *it.0),
        row => Some(row),
    };
    if let Some((owner, pack)) = owner.and_then(|row| Some((row, hands.packs.get_mut(&row)?))) {
        pack.retain(|&other| other != item);
        if pack.is_empty() {
            hands.packs.remove(&owner);
        }
    }
    motion::place(world, item, at);
}

/// Leaves all that a row has on the ground.
pub(crate) fn spill(world: &mut WorldMut, row: Row) {
    while let Some(&item) = items(world, row).first() {
        take_out(world, item);
    }
}

/// Does `leave`, which takes a visitor out of the world, and keeps their items for them.
pub(crate) fn keep_through(world: &mut WorldMut, row: Row, leave: impl FnOnce(&mut WorldMut)) {
    let pack = world.state.hands.packs.remove(&row);
    for &item in pack.iter().flatten() {
        world.state.hands.holder[item] = Some(world.id(item));
    }
    leave(world);
    let pack: Vec<_> = pack.into_iter().flatten().filter(|&it| is_stowed(world, it)).collect();
    world.state.hands.packs.extend((!pack.is_empty()).then_some((row, pack)));
}

/// For a visitor who has come back.
pub(crate) fn hand_back(world: &mut World, row: Row) {
    for item in items(world, row).to_vec() {
        world.state.hands.holder[item] = Some(world.id(row));
    }
}

fn bring(world: &mut World, item: Row, to: Vec2) {
    let motion = &mut world.state.motion;
    (motion.position[item], motion.velocity[item]) = (to, Vec2::ZERO);
    nearby::invalidate(world, item);
}

/// Moves each item with its owner. `strays` is room for those that have been left behind.
pub(super) fn carry(world: &mut World, strays: &mut ChunkBuffers<(Row, Vec2)>) {
    let (packs, position) = (&world.state.hands.packs, &world.state.motion.position);
    if packs.is_empty() {
        return;
    }
    strays.gather(world.state.len(), |rows, found| {
        for (&owner, pack) in packs.range(Row::at(rows.start)..Row::at(rows.end)) {
            let behind = pack.iter().filter(|&&item| position[item] != position[owner]);
            found.extend(behind.map(|&item| (item, position[owner])));
        }
    });
    strays.iter().for_each(|&(item, to)| bring(world, item, to));
}
