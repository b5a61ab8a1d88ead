//! Which polygon and which floor each row stands on.

use super::navmesh;
use crate::motion::{self, hosted};
use crate::space::hills;
use crate::world::{World, WorldMut};
use glam::Vec2;
use liveling_formula::{Occupant, Row};
use liveling_nav::{NavMesh, Sought, Spot};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Footing {
    /// Only a walker has one.
    polygon: Option<u32>,
    /// Near enough to that of its floor to tell which. Nothing until it has been placed.
    pub height: Option<f32>,
}

impl Footing {
    #[inline]
    pub fn on(mesh: &NavMesh, spot: Spot) -> Self {
        Self { polygon: Some(spot.polygon), height: Some(mesh.height(spot)) }
    }

    pub fn adrift(height: Option<f32>) -> Self {
        Self { polygon: None, height: height.filter(|height| height.abs() < 1e6) }
    }

    pub fn is_sound(self, mesh: &NavMesh, at: Vec2) -> bool {
        self.height == Self::adrift(self.height).height
            && self.polygon.is_none_or(|polygon| mesh.holds(Spot { polygon, at }))
    }
}

#[inline]
fn footing(world: &World, row: Row) -> Footing {
    world.state.motion.footing.get(row.index()).copied().unwrap_or_default()
}

/// Where a walker is on the mesh.
#[inline]
pub(crate) fn spot(world: &World, row: Row) -> Option<Spot> {
    Some(Spot { polygon: footing(world, row).polygon?, at: world.state.motion.position[row] })
}

/// A height that tells which floor of a level a row is on. It is 0 without a level.
#[inline]
pub(crate) fn floor_hint(world: &World, row: Row) -> f32 {
    let row = world.state.hands.holder[row].map_or(row, |holder| holder.row());
    footing(world, row).height.or(world.kind(row).mover.floor).unwrap_or(0.0)
}

/// The height of the floor under a row.
pub fn floor_of(world: &World, row: Row) -> f32 {
    floor_beside(world, row, world.state.motion.position[row], floor_hint(world, row))
}

/// The height of a row's floor at a point close by. A host's ground is taken to be level there.
pub fn floor_beside(world: &World, row: Row, at: Vec2, near: f32) -> f32 {
    hosted::hosted_floor(world, row).unwrap_or_else(|| hills::floor_height(world, at, near))
}

/// The island that a row is on, or else the largest.
fn island(world: &World, mesh: &NavMesh, row: Option<Row>) -> u32 {
    let polygon = row.and_then(|row| footing(world, row).polygon);
    polygon.map_or(mesh.mainland(), |polygon| mesh.island(polygon))
}

/// Whether a row could walk to a point. True for all if there is no mesh.
pub(crate) fn can_reach(world: &World, row: Option<Row>, point: Vec2) -> bool {
    navmesh::mesh(world).is_none_or(|mesh| mesh.covers(point, island(world, mesh, row)))
}

/// Takes a row off the mesh, for as long as it is carried.
pub(crate) fn take_off_mesh(world: &mut WorldMut, row: Row) {
    if let Some(footing) = world.state.motion.footing.get_mut(row.index()) {
        *footing = Footing::adrift(footing.height);
    }
    world.locomotion.forget_route(row);
}

/// Makes a row's next placing on a level go to the floor that is nearest to a height.
pub(crate) fn choose_floor(world: &mut WorldMut, row: Row, height: f32) {
    if world.rules.level.is_some() {
        world.state.motion.set_footing(row, Footing::adrift(Some(height)));
    }
}

/// On a level, places a row anew on the floor that is nearest to a height.
pub(crate) fn move_to_floor(world: &mut WorldMut, row: Row, at: Vec2, height: f32) {
    if world.rules.level.is_some() {
        choose_floor(world, row, height);
        motion::place(world, row, at);
    }
}

/// Puts a row where its host says, or a walker as near as the mesh allows. It keeps its route.
pub(crate) fn set_down(world: &mut WorldMut, row: Row, at: Vec2, floor: Option<f32>) {
    let floor = floor.filter(|_| world.rules.level.is_some());
    let sought =
        Sought { at, height: floor.unwrap_or(floor_hint(world, row)), sure: floor.is_some() };
    let mesh = navmesh::mesh(world).filter(|_| world.kind(row).mover.routed);
    let found = mesh
        .and_then(|mesh| mesh.nearest(sought, None).map(|spot| (spot.at, Footing::on(mesh, spot))));
    let (at, footing) =
        found.unwrap_or((at, Footing::adrift(floor.or(footing(world, row).height))));
    let motion = &mut world.readable.state.motion;
    motion.position[row] = at;
    if world.rules.navigation.is_some() {
        motion.set_footing(row, footing);
        world.locomotion.fit_routes();
    }
}

/// Puts a walker on the nearest walkable point, and anything else at the very point.
pub(crate) fn stand(world: &mut WorldMut, row: Row, at: Vec2) {
    let (mover, was) = (&world.kind(row).mover, footing(world, row));
    // A height that was given for this placing is meant. One left from the last is a guess.
    let sure = was.polygon.is_none() && was.height.or(mover.floor).is_some();
    let sought = Sought { at, height: floor_hint(world, row), sure };
    let wanted =
        navmesh::mesh(world).filter(|_| mover.routed || world.rules.level.is_some() && !sure);
    let found = wanted.and_then(|mesh| {
        let own = mesh.approach(sought, island(world, mesh, Some(row))).filter(|it| it.1 && !sure);
        let spot = own.map(|it| it.0).or_else(|| mesh.nearest(sought, None))?;
        Some((spot.at, Footing::on(mesh, spot)))
    });
    let (at, footing) = match found {
        Some(found) if mover.routed => found,
        Some((_, footing)) => (at, Footing::adrift(footing.height)),
        None => (at, Footing::adrift(was.height.or(mover.floor))),
    };
    world.state.motion.position[row] = at;
    world.state.motion.set_footing(row, footing);
    world.locomotion.fit_routes();
    world.locomotion.forget_route(row);
}
