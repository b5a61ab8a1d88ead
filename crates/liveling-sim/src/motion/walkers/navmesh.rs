//! Keeps the meshes up to date with the fixed solids, the doors and the walkers' sizes.

use super::footing;
use crate::Simulation;
use crate::motion::doors;
use crate::space::{BakedNavmesh, Layout, Size, hills};
use crate::world::{Refusal, RefusalKind, World, WorldMut};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::{KindId, Row};
use liveling_nav::{Block, Bounds, Door, NavMesh, check_size};

/// What a `solid` table says.
#[derive(Clone, Copy, Debug, Default)]
pub struct SolidShape {
    /// Across and along its facing. Without them it is round.
    pub size: Option<Vec2>,
    pub height: Option<f32>,
    /// The metres by which it lets in those whose activity has it as its target.
    pub furniture: Option<f32>,
}

#[inline]
pub fn baked(world: &World) -> Option<&BakedNavmesh> {
    world.navmesh.as_deref()
}

/// The size of a row's mesh. Whoever is no walker has the usual one.
#[inline]
pub(crate) fn size_of(world: &World, row: Row) -> Option<Size> {
    let (navigation, mover) = (world.rules.navigation.as_ref()?, &world.kind(row).mover);
    Some(if mover.routed {
        navigation.size_of(mover, world.radius(row))
    } else {
        navigation.usual_size()
    })
}

#[inline]
pub(crate) fn mesh_of(world: &World, row: Row) -> Option<&NavMesh> {
    baked(world)?.sized(size_of(world, row)?)
}

/// Which round of placing a kind is in. The mesh is baked between the two.
pub(crate) fn round_of(world: &World, kind: KindId) -> usize {
    let Some(navigation) = &world.rules.navigation else { return 0 };
    usize::from(
        !((navigation.fixed | navigation.doors).contains(kind)
            || world.rules.kinds[kind.index()].thing),
    )
}

/// Bakes before each round of placing, and refuses a world that can have no mesh.
pub(crate) fn prepare(world: &mut WorldMut, patch: u32) -> Result<(), Refusal> {
    let (rules, scale) = (world.rules, world.state.scale);
    let Some(navigation) = rules.navigation.as_ref().filter(|_| patch == 0) else { return Ok(()) };
    if rules.level.is_some() && !rules.level_repeats && scale > 1 {
        return Err(Refusal::new(
            RefusalKind::Invalid,
            "a world whose ground is a `level` has only the scale 1",
        ));
    }
    let [low, high] = world.land.bounds();
    if let Err(why) = check_size((high - low).extend(0.0).xzy(), &navigation.settings) {
        return Err(Refusal::new(
            RefusalKind::Invalid,
            format!(
                "the scale {scale} is too large for its navmesh, so lower it. At that scale {why}"
            ),
        ));
    }
    refresh(world);
    // A kind that only steps will make has its mesh baked now, and not in the middle of the run.
    for mover in rules.kinds.iter().map(|kind| &kind.mover).filter(|mover| mover.routed) {
        mover
            .radius
            .known()
            .inspect(|radius| bake_for(world, navigation.size_of(mover, radius.single())));
    }
    let failure = baked(world).and_then(|baked| baked.failure.as_ref());
    failure.map_or(Ok(()), |why| {
        Err(Refusal::new(RefusalKind::Invalid, format!("cannot bake the navigation mesh: {why}")))
    })
}

/// Sees that there is a mesh of this size.
pub(crate) fn bake_for(world: &mut WorldMut, size: Size) {
    if let (Some(navigation), Some(baked)) = (&world.rules.navigation, baked(world))
        && baked.sized(size).is_none()
    {
        world.navmesh = Some(navigation.with_size(world.rules, &world.land, baked, size));
    }
}

/// Bakes the tiles in which a fixed solid or a door has changed, and puts everyone there on them.
pub(crate) fn refresh(world: &mut WorldMut) {
    let Some(navigation) = world.rules.navigation.as_ref().filter(|_| !world.navmesh_is_fresh)
    else {
        return;
    };
    let furniture = |row: Row| world.kind(row).mover.shape.furniture;
    let door = |row: Row| {
        let (key, is_furniture) = (row.0, furniture(row).is_some());
        let leaf = if is_furniture { block(world, row) } else { doors::leaf(world, row) }?;
        Some(Door { leaf, key, is_furniture })
    };
    let core = |row: Row| {
        let (block, depth) = (block(world, row)?, furniture(row).unwrap_or(0.0));
        (depth <= block.half.min_element()).then(|| Block { half: block.half - depth, ..block })
    };
    let layout = Layout {
        land: &world.land,
        hills: hills::dice(world),
        solids: world.rows_of(navigation.fixed).filter_map(core).collect(),
        doors: world.rows_of(navigation.doors | navigation.fixed).filter_map(door).collect(),
    };
    let baked = navigation.baked(world.rules, &layout, world.navmesh.as_ref());
    world.navmesh_is_fresh = true;
    let (digest, old) = (baked.digest, world.navmesh.replace(baked));
    if old.as_ref().is_some_and(|old| old.digest == digest) {
        return;
    }
    let rows = world.state.len();
    let is_restored = std::mem::replace(&mut world.state.motion.navmesh, digest) == digest;
    world.state.motion.footing.resize(rows, Default::default());
    world.locomotion.fit_routes();
    for row in (0..rows).map(Row::at) {
        if old.is_some() && !world.is(row, navigation.walkers) {
            continue;
        }
        let size = world.is(row, navigation.walkers).then(|| size_of(world, row)).flatten();
        size.inspect(|&size| bake_for(world, size));
        let earlier = old.as_ref().zip(size).and_then(|(old, size)| old.sized(size));
        let is_idle = world.locomotion.routes[row].corners.is_empty()
            && world.locomotion.routes[row].crossing.is_none();
        if old.is_none() && is_restored && is_idle && footing::is_adrift(world, row) {
            continue;
        }
        footing::revisit(world, row, |mesh, spot| match earlier {
            Some(earlier) => mesh.keeps(earlier, spot.polygon),
            // A snapshot may be damaged, or from a release that baked another mesh.
            None => is_restored && mesh.holds(spot),
        });
    }
}

/// The shape of a fixed solid that nobody is carrying, with its floor as its bottom.
pub(crate) fn block(world: &World, row: Row) -> Option<Block> {
    let navigation = world.rules.navigation.as_ref()?;
    let (SolidShape { size, height, .. }, bottom) =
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

/// It changes whenever [`lines`] do. Nothing without `[navigation]`.
pub fn digest(world: &World) -> Option<u64> {
    baked(world).map(|baked| baked.digest)
}

/// The edges and links of the usual mesh within some bounds, lying on the ground.
pub fn lines(world: &World, bounds: Bounds) -> Vec<[Vec3; 2]> {
    let lowered = |point: Vec3| point.with_y(hills::floor_height(world, point.xz(), point.y));
    let lines = baked(world).into_iter().flat_map(|baked| baked.usual().lines(bounds));
    lines.map(|(ends, _)| ends.map(lowered)).collect()
}

/// What is left of a row's route, lying on the ground. Empty if it is following none.
pub fn route_line(world: &Simulation, row: Row) -> Vec<Vec3> {
    let route = Some(&world.locomotion.routes[row]).filter(|it| it.is_under_way());
    let Some(((mesh, spot), route)) = mesh_of(world, row).zip(footing::spot(world, row)).zip(route)
    else {
        return Vec::new();
    };
    mesh.drape(spot, &route.corners, |at, near| hills::floor_height(world, at, near))
}
