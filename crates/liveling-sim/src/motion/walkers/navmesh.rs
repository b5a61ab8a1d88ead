//! Keeps the baked navmesh up to date with the fixed solids, and answers questions about it.

use super::footing::{self, Footing};
use super::route::Route;
use crate::Simulation;
use crate::space::{BakedNavmesh, hills, nearby};
use crate::world::{Refusal, World, WorldMut};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::{KindId, Row};
use liveling_nav::{Block, NavMesh};

/// A being looks from, and is looked at, this share of the agent's height above its floor.
const EYE: f32 = 0.8;

/// What a `solid` table says.
#[derive(Clone, Copy, Debug, Default)]
pub struct SolidShape {
    /// Across and along its facing. Without them it is round.
    pub size: Option<Vec2>,
    pub height: Option<f32>,
}

#[inline]
pub fn baked(world: &World) -> Option<&BakedNavmesh> {
    world.navmesh.as_deref()
}

pub(crate) fn mesh(world: &World) -> Option<&NavMesh> {
    baked(world).map(|baked| &baked.mesh)
}

/// Which round of placing a kind is in. The mesh is baked between the two.
pub(crate) fn round_of(world: &World, kind: KindId) -> usize {
    let early = |fixed: liveling_formula::KindSet| {
        fixed.contains(kind) || world.rules.kinds[kind.index()].thing
    };
    world.rules.navigation.as_ref().map_or(0, |it| usize::from(!early(it.fixed)))
}

/// Surveys before each round of placing, and refuses a world that can have no mesh.
pub(crate) fn prepare(world: &mut WorldMut, patch: u32) -> Result<(), Refusal> {
    if world.rules.level.is_some() && world.state.scale > 1 {
        return Err(Refusal("a world whose ground is a `level` has only the scale 1".into()));
    }
    if patch == 0 {
        refresh(world);
    }
    let failure = baked(world).and_then(|baked| baked.failure.as_ref());
    failure.map_or(Ok(()), |why| Err(Refusal(format!("cannot bake the navigation mesh: {why}"))))
}

/// Bakes the mesh if a fixed solid has changed, and puts everyone on it.
pub(crate) fn refresh(world: &mut WorldMut) {
    let Some(navigation) = world.rules.navigation.as_ref().filter(|_| !world.navmesh_is_fresh)
    else {
        return;
    };
    let solids: Vec<_> =
        world.rows_of(navigation.fixed).filter_map(|row| block(world, row)).collect();
    let baked = navigation.baked(world.rules, &world.land, hills::dice(world), &solids);
    world.navmesh_is_fresh = true;
    if world.navmesh.as_ref().is_some_and(|old| old.digest == baked.digest) {
        return;
    }
    let (rows, motion) = (world.state.len(), &mut world.state.motion);
    let same = std::mem::replace(&mut motion.navmesh, baked.digest) == baked.digest;
    motion.footing.resize(rows, Footing::default());
    world.locomotion.fit_routes();
    world.navmesh = Some(baked.clone());
    for row in (0..rows).map(Row::at) {
        // A snapshot may be damaged, or from a release that baked another mesh.
        let (motion, mesh) = (&mut world.readable.state.motion, &baked.mesh);
        let (footing, route) = (&mut motion.footing[row], &mut world.locomotion.routes[row]);
        if !(same && footing.is_sound(mesh, motion.position[row]) && route.is_sound(mesh)) {
            (*footing, *route) = (Footing::adrift(footing.height), Route::default());
            let free = world.is_occupied(row) && world.state.hands.holder[row].is_none();
            if free && world.kind(row).mover.routed {
                footing::stand(world, row, world.state.motion.position[row]);
                nearby::invalidate(world, row);
            }
        }
    }
}

/// The shape of a fixed solid that nobody is carrying, with its floor as its bottom.
pub(crate) fn block(world: &World, row: Row) -> Option<Block> {
    let navigation = world.rules.navigation.as_ref()?;
    let (SolidShape { size, height }, bottom) =
        (world.kind(row).mover.shape, footing::floor_hint(world, row));
    (world.is(row, navigation.fixed) && world.state.hands.holder[row].is_none()).then(|| Block {
        centre: world.state.motion.position[row],
        axis: size.map_or(Vec2::X, |_| world.heading(row).perp()),
        half: size.map_or(Vec2::splat(world.radius(row)), |size| size / 2.0),
        round: size.is_none(),
        bottom,
        top: bottom + height.unwrap_or(navigation.settings.height),
        opaque: world.is(row, world.rules.opaque),
    })
}

/// Whether the level, or anything fixed and opaque, lies between two rows at the height of eyes.
pub(crate) fn is_occluded(world: &World, row: Row, other: Row) -> bool {
    let Some(navigation) = &world.rules.navigation else { return false };
    let [from, to] = [row, other].map(|row| {
        let height = footing::floor_of(world, row) + EYE * navigation.settings.height;
        world.state.motion.position[row].extend(height).xzy()
    });
    let hides = |block: &Block| block.opaque && block.centre != to.xz();
    baked(world).is_some_and(|baked| baked.ray(from, to, hides).is_some())
        || world.rules.level.as_ref().is_some_and(|level| level.ray(from, to).is_some())
}

/// It changes whenever [`Self::mesh_lines`] do. Nothing without `[navigation]`.
pub fn digest(world: &World) -> Option<u64> {
    baked(world).map(|baked| baked.digest)
}

/// The edges of the mesh, lying on the ground.
pub fn lines(world: &World) -> Vec<[Vec3; 2]> {
    let lowered = |point: Vec3| point.with_y(hills::floor_height(world, point.xz(), point.y));
    mesh(world).into_iter().flat_map(NavMesh::lines).map(|(ends, _)| ends.map(lowered)).collect()
}

/// What is left of a row's route, lying on the ground. Empty if it is following none.
pub fn route_line(world: &Simulation, row: Row) -> Vec<Vec3> {
    let route = world.locomotion.routes.get(row.index()).filter(|it| it.is_under_way());
    let Some(((mesh, spot), route)) = mesh(world).zip(footing::spot(world, row)).zip(route) else {
        return Vec::new();
    };
    mesh.drape(spot, &route.corners, |at, near| hills::floor_height(world, at, near))
}
