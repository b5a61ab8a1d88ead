//! Keeps the meshes up to date with the fixed solids, the doors and the walkers' sizes.

use super::footing;
use crate::Simulation;
use crate::motion::doors;
use crate::space::{BakedNavmesh, Fixture, Layout, Piece, Size, hills};
use crate::world::{Refusal, RefusalKind, World, WorldMut};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::{KindId, Row};
use liveling_nav::{Block, Bounds, NavMesh, Spot, check_size};
use std::sync::Arc;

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

/// Rows that no walker is outside.
pub(super) fn walker_rows(world: &World) -> std::ops::Range<usize> {
    world.span_of(world.rules.navigation.as_ref().map(|it| it.walkers).unwrap_or_default())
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
pub(crate) fn prepare(world: &mut WorldMut) -> Result<(), Refusal> {
    let (rules, scale) = (world.rules, world.state.scale);
    let Some(navigation) = &rules.navigation else { return Ok(()) };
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

/// If this row is a fixed solid or a door, notes that it may have come, gone, moved or changed shape.
pub(crate) fn note_change(world: &mut World, row: Row) {
    if world.rules.navigation.as_ref().is_some_and(|it| world.is(row, it.fixed | it.doors)) {
        world.changed_fixtures.iter_mut().for_each(|rows| rows.push(row));
    }
}

/// What a row adds to the layout.
fn pieces(world: &World, row: Row) -> impl Iterator<Item = Piece> {
    let (block, depth) = (block(world, row), world.kind(row).mover.shape.furniture);
    let core = block.and_then(|block| {
        let depth = depth.unwrap_or(0.0);
        (depth <= block.half.min_element()).then(|| Block { half: block.half - depth, ..block })
    });
    let (gate, fixture) = match depth {
        Some(_) => (block, Fixture::Furniture),
        None => (doors::leaf(world, row), Fixture::Door),
    };
    let both = [(core, Fixture::Solid), (gate, fixture)].into_iter();
    both.filter_map(move |(block, fixture)| Some(Piece::new(block?, fixture, row)))
}

/// The meshes as they are now, unless nothing can have changed.
fn rebaked(world: &mut WorldMut) -> Option<Arc<BakedNavmesh>> {
    let (rules, navigation) = (world.rules, world.rules.navigation.as_ref()?);
    let changed = world.changed_fixtures.replace(Vec::new());
    let changed = changed.zip(world.navmesh.as_ref());
    if changed.as_ref().is_some_and(|it| it.0.is_empty()) {
        return None;
    }
    // Among hills, one solid can change the floor of the next.
    let (mut rows, last) = match changed.filter(|_| rules.hills.is_none()) {
        Some((rows, last)) => (rows, Some(last)),
        None => (world.rows_of(navigation.fixed | navigation.doors).collect(), None),
    };
    rows.sort_unstable();
    rows.dedup();
    let present = rows.iter().filter(|&&row| world.is(row, navigation.fixed | navigation.doors));
    let pieces = present.flat_map(|&row| pieces(world, row)).collect();
    let layout = Layout { land: &world.land, hills: hills::dice(world), pieces };
    Some(match last {
        Some(last) => navigation.revised(rules, (&rows, &layout), last),
        None => navigation.baked(rules, &layout, world.navmesh.as_ref()),
    })
}

/// Bakes the tiles in which a fixed solid or a door has changed, and puts everyone there on them.
pub(crate) fn refresh(world: &mut WorldMut) {
    let Some((navigation, baked)) = world.rules.navigation.as_ref().zip(rebaked(world)) else {
        return;
    };
    debug_assert!(
        {
            let all = world.rows_of(navigation.fixed | navigation.doors);
            baked.is_of(&all.flat_map(|row| pieces(world, row)).collect::<Vec<_>>())
        },
        "a fixture has changed with no `note_change`"
    );
    let (digest, old) = (baked.digest, world.navmesh.replace(baked));
    if old.as_ref().is_some_and(|old| old.digest == digest) {
        return;
    }
    let rows = world.state.len();
    let is_restored = std::mem::replace(&mut world.state.motion.navmesh, digest) == digest;
    world.state.motion.footing.resize(rows, Default::default());
    world.locomotion.fit_routes();
    match old {
        Some(old) => walker_rows(world).for_each(|row| carry_over(world, Row::at(row), &old)),
        None => (0..rows).for_each(|row| put_on_first(world, Row::at(row), is_restored)),
    }
}

/// Takes a walker from the `old` meshes to the new, unless it and its route are on tiles that they share.
fn carry_over(world: &mut WorldMut, row: Row, old: &BakedNavmesh) {
    let Some(size) = walker_size(world, row) else { return };
    let is_kept = |mesh: &NavMesh, spot: Spot| {
        old.sized(size).is_some_and(|earlier| mesh.keeps(earlier, spot.polygon))
    };
    let corners = world.locomotion.routes[row].corners.iter().map(|it| it.spot);
    let standing = baked(world).and_then(|it| it.sized(size)).zip(footing::spot(world, row));
    if !standing.is_some_and(|(mesh, spot)| corners.chain([spot]).all(|it| is_kept(mesh, it))) {
        bake_for(world, size);
        footing::revisit(world, row, is_kept);
    }
}

/// Puts a row on a world's first meshes. If they are those of its snapshot, it stays as it was there.
fn put_on_first(world: &mut WorldMut, row: Row, is_restored: bool) {
    walker_size(world, row).inspect(|&size| bake_for(world, size));
    let route = &world.locomotion.routes[row];
    let is_idle = route.corners.is_empty() && route.crossing.is_none();
    if !(is_restored && is_idle && footing::is_adrift(world, row)) {
        // A snapshot may be damaged, or from a release that baked another mesh.
        footing::revisit(world, row, |mesh, spot| is_restored && mesh.holds(spot));
    }
}

fn walker_size(world: &World, row: Row) -> Option<Size> {
    world.is(row, world.rules.navigation.as_ref()?.walkers).then(|| size_of(world, row))?
}

/// The shape of a fixed solid that nobody is carrying, with its floor as its bottom.
pub(crate) fn block(world: &World, row: Row) -> Option<Block> {
    let navigation = world.rules.navigation.as_ref()?;
    let (SolidShape { size, height, .. }, bottom) =
        (world.kind(row).mover.shape, footing::floor_hint(world, row));
    (world.is(row, navigation.fixed) && !world.is_carried(row)).then(|| Block {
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
