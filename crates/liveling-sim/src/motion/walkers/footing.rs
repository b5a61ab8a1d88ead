//! Which polygon and which floor each row stands on.

use super::navmesh;
use super::route::Route;
use crate::motion::hosted;
use crate::space::{hills, nearby, occlusion};
use crate::world::{World, WorldMut};
use glam::Vec2;
use liveling_formula::{Occupant, Point, Row};
use liveling_nav::{NavMesh, Sought, Spot};
use serde::{Deserialize, Serialize};

/// The most metres by which a solid that comes pushes a walker.
const FURTHEST_PUSH: f32 = 100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footing {
    /// Only a walker has one.
    polygon: Option<u32>,
    /// Near enough to that of its floor to tell which. Nothing until it has been placed.
    pub height: Option<f32>,
    /// Whether it is crossing a link. Its height is then exact.
    aloft: bool,
}

impl Footing {
    #[inline]
    pub fn on(mesh: &NavMesh, spot: Spot) -> Self {
        Self { polygon: Some(spot.polygon), height: Some(mesh.height(spot)), aloft: false }
    }

    pub fn aloft(height: f32) -> Self {
        Self { polygon: None, height: Some(height), aloft: true }
    }

    pub fn adrift(height: Option<f32>) -> Self {
        Self { polygon: None, height: height.filter(|height| height.abs() < 1e6), aloft: false }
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
    let carrier = world.state.hands.holder[row].map_or(row, |holder| holder.row());
    match hosted::hosted_floor(world, row) {
        Some(floor) => floor,
        None if is_aloft(world, carrier) && world.level.is_some() => floor_hint(world, row),
        None if is_aloft(world, carrier) => {
            hills::ground_height(world, at) + floor_hint(world, row)
        }
        None => hills::floor_height(world, at, near),
    }
}

/// The spot from which a walker's next route would start. Nothing until it has been placed.
pub(crate) fn start(world: &World, mesh: &NavMesh, row: Row) -> Option<Spot> {
    spot(world, row).or_else(|| {
        let at = world.state.motion.position[row];
        mesh.nearest(Sought { at, height: footing(world, row).height?, sure: true })
    })
}

/// Whether it is soundly off the mesh, as a thing is.
pub(crate) fn is_adrift(world: &World, row: Row) -> bool {
    footing(world, row) == Footing::adrift(footing(world, row).height)
}

/// The `floor` of a row's kind, until it has been placed.
pub(crate) fn floor_to_be(world: &World, row: Row) -> Option<f32> {
    world.kind(row).mover.floor.filter(|_| footing(world, row).height.is_none())
}

/// Whether it is on a ladder, or in the air on a drop or a jump.
#[inline]
pub(crate) fn is_aloft(world: &World, row: Row) -> bool {
    footing(world, row).aloft
}

/// Where a row is, with the height of its floor if there is a level.
#[inline]
pub fn point(world: &World, row: Row) -> Point {
    Point {
        at: world.state.motion.position[row],
        height: world.level.as_ref().map(|_| floor_of(world, row)),
    }
}

/// The same at a place that the grid gives. Its height is found quickly, and is only near.
#[inline]
pub(crate) fn rough_point(world: &World, row: Row, at: Vec2) -> Point {
    Point { at, height: world.level.as_ref().map(|_| floor_hint(world, row)) }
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
    if world.level.is_some() {
        world.state.motion.set_footing(row, Footing::adrift(Some(height)));
    }
}

/// Puts a row where its host says, or a walker as near as the mesh allows. It keeps its route.
pub(crate) fn set_down(world: &mut WorldMut, row: Row, at: Vec2, floor: Option<f32>) {
    let floor = floor.filter(|_| world.level.is_some());
    let sought =
        Sought { at, height: floor.unwrap_or(floor_hint(world, row)), sure: floor.is_some() };
    let mesh = navmesh::mesh_of(world, row).filter(|_| world.kind(row).mover.routed);
    let found =
        mesh.and_then(|mesh| mesh.nearest(sought).map(|spot| (spot.at, Footing::on(mesh, spot))));
    let (at, footing) =
        found.unwrap_or((at, Footing::adrift(floor.or(footing(world, row).height))));
    let motion = &mut world.readable.state.motion;
    motion.position[row] = at;
    if world.rules.navigation.is_some() {
        motion.set_footing(row, footing);
        world.locomotion.fit_routes();
        world.locomotion.routes.kept_mut(row).into_iter().for_each(|route| route.crossing = None);
    }
}

/// Puts a walker on the nearest walkable point, and anything else at the very point.
pub(crate) fn stand(world: &mut WorldMut, row: Row, Point { at, height }: Point) {
    height.inspect(|&height| choose_floor(world, row, height));
    let (mover, was) = (&world.kind(row).mover, footing(world, row));
    // A height that was given for this placing is meant. One left from the last is a guess.
    let sure =
        was.polygon.is_none() && was.height.or(mover.floor).is_some() && world.level.is_some();
    let sought = Sought { at, height: floor_hint(world, row), sure };
    let wanted =
        navmesh::mesh_of(world, row).filter(|_| mover.routed || world.level.is_some() && !sure);
    let found = wanted.and_then(|mesh| {
        let any = mesh.nearest(sought)?;
        // Inside a wall, it comes out on the side that it was on, or else on the largest island.
        let reach = was.polygon.map(|polygon| mesh.query().reach(polygon));
        let is_home =
            |it| reach.as_ref().map_or_else(|| mesh.is_mainland(it), |reach| reach.includes(it));
        let furthest = any.at.distance(at) + mesh.settings().radius;
        let home = (!sure && !is_home(any.polygon))
            .then(|| mesh.nearest_where(sought, furthest, is_home, |_| true));
        let spot = home.flatten().unwrap_or(any);
        Some((spot.at, Footing::on(mesh, spot)))
    });
    let on_floor = |near: Option<f32>| {
        Footing::adrift(
            near.map(|near| hills::floor_height(world, at, near)).filter(|_| world.level.is_some()),
        )
    };
    let (at, footing) = match found {
        Some(found) if mover.routed => found,
        Some((_, footing)) => (at, on_floor(footing.height)),
        None => (at, on_floor(was.height.or(mover.floor))),
    };
    world.state.motion.position[row] = at;
    world.state.motion.set_footing(row, footing);
    world.locomotion.fit_routes();
    world.locomotion.forget_route(row);
}

/// Puts a row back on a mesh that has changed. `is_kept` says whether a spot of the old one is still good.
pub(crate) fn revisit(world: &mut WorldMut, row: Row, is_kept: impl Fn(&NavMesh, Spot) -> bool) {
    let (was, at) = (footing(world, row), world.state.motion.position[row]);
    let walks = world.is_occupied(row) && world.kind(row).mover.routed && !world.is_carried(row);
    let Some(mesh) = walks.then(|| navmesh::mesh_of(world.readable, row)).flatten() else {
        return take_off_mesh(world, row);
    };
    let route = &mut world.locomotion.routes[row];
    if !route.is_sound() {
        *route = Route::default();
    }
    if !route.corners.iter().all(|corner| is_kept(mesh, corner.spot)) {
        route.corners.clear();
    }
    if let Some(crossing) = route.crossing.as_mut().filter(|_| was.aloft) {
        let sought = Sought { at: crossing.landing.at, height: crossing.ends[1].y, sure: true };
        let landing =
            Some(crossing.landing).filter(|&it| is_kept(mesh, it)).or_else(|| mesh.nearest(sought));
        if let Some(landing) = landing {
            return crossing.landing = landing;
        }
    }
    route.crossing = None;
    let is_sound = was.height == Footing::adrift(was.height).height && !was.aloft;
    if is_sound && was.polygon.is_some_and(|polygon| is_kept(mesh, Spot { polygon, at })) {
        return;
    }
    // It is pushed out of whatever has come, and through nothing else. If there is no such way
    // out, it stays off the mesh until the next change.
    let from = (
        at,
        Footing::adrift(was.height).height.or(world.readable.kind(row).mover.floor).unwrap_or(0.0),
    );
    let can_get_to = |spot: Spot| {
        let height = mesh.height(spot);
        (height - from.1).abs() < mesh.settings().height + spot.at.distance(at) / 2.0
            && occlusion::can_be_pushed(world.readable, from, (spot.at, height))
    };
    let sought = Sought { at, height: from.1, sure: true };
    let found = mesh.nearest_where(sought, FURTHEST_PUSH, |_| true, can_get_to);
    let (at, footing) = found
        .map_or((at, Footing::adrift(Some(from.1))), |spot| (spot.at, Footing::on(mesh, spot)));
    route.corners.retain(|_| found.is_some());
    (world.state.motion.position[row], world.state.motion.footing[row]) = (at, footing);
    nearby::invalidate(world, row);
}
