//! What lies between two places: for sight, for hearing, for reaching across, and for being pushed.
//!
//! Without `[navigation]` there are no walls or floors, and nothing does.

use super::{Fixture, Piece, hills};
use crate::motion::doors;
use crate::motion::walkers::{footing, navmesh};
use crate::world::World;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::Row;
use liveling_nav::Block;

/// A being looks from, and is looked at, this share of the agent's height above its floor.
const EYE: f32 = 0.8;
/// It reaches from this share of that height.
const WAIST: f32 = 0.5;
/// What lies on a floor is reached this many metres above it.
const LOW: f32 = 0.1;
/// A reach stops this many metres short, so that what hangs on a wall is not behind it.
const TOUCH: f32 = 0.05;

fn stop(world: &World, from: Vec3, to: Vec3, counts: impl Fn(&Piece) -> bool) -> bool {
    navmesh::baked(world).is_some_and(|baked| baked.fixtures.stop(from, to, counts))
        || world.level.as_ref().is_some_and(|level| level.ray(from, to).is_some())
}

#[inline]
fn has_walls(world: &World) -> bool {
    navmesh::baked(world).is_some_and(|it| it.fixtures.has_walls() || world.level.is_some())
}

fn agent_height(world: &World) -> f32 {
    world.rules.navigation.as_ref().map_or(0.0, |navigation| navigation.settings.height)
}

/// The point of its floor that a row stands on.
pub(crate) fn feet(world: &World, row: Row) -> Vec3 {
    world.state.motion.position[row].extend(footing::floor_of(world, row)).xzy()
}

/// Whether it is a wall, or a door that is shut.
fn is_partition(world: &World, piece: &Piece) -> bool {
    match piece.fixture {
        Fixture::Solid | Fixture::Furniture => false,
        Fixture::Wall => true,
        Fixture::Door => !doors::is_ajar(world, piece.row),
    }
}

/// Whether it is anything but a door that is open.
fn is_in_the_way(world: &World, piece: &Piece) -> bool {
    piece.fixture != Fixture::Door || is_partition(world, piece)
}

fn contains(block: &Block, point: Vec3) -> bool {
    block.nearest(point.xz()).distance(point.xz()) < 1e-3
        && point.y < block.top
        && point.y > block.bottom - 0.5
}

/// Whether the level, or anything fixed and opaque, lies between two rows at the height of eyes.
pub(crate) fn is_hidden(world: &World, row: Row, other: Row) -> bool {
    if world.rules.navigation.is_none() {
        return false;
    }
    let [from, to] = [row, other].map(|row| feet(world, row) + Vec3::Y * EYE * agent_height(world));
    stop(world, from, to, |it| {
        it.block.opaque && it.block.centre != to.xz() && is_in_the_way(world, it)
    })
}

/// The same, but for solids, which sound goes round.
#[inline]
pub(crate) fn is_muffled(world: &World, row: Row, other: Row) -> bool {
    has_walls(world) && {
        let [from, to] =
            [row, other].map(|row| feet(world, row) + Vec3::Y * EYE * agent_height(world));
        stop(world, from, to, |it| {
            it.block.opaque && it.block.centre != to.xz() && is_partition(world, it)
        })
    }
}

/// Whether no wall, floor or shut door is between two points, each on the floor nearest to its
/// height. Solids can be reached over, and so can whatever the second point is inside.
#[inline]
pub(crate) fn is_way_clear(world: &World, from: (Vec2, f32), to: (Vec2, f32)) -> bool {
    !has_walls(world) || {
        let [from, to] =
            [from, to].map(|(at, near)| at.extend(hills::floor_height(world, at, near)).xzy());
        is_reached(world, from, to)
    }
}

fn is_reached(world: &World, from: Vec3, to: Vec3) -> bool {
    let (waist, short) =
        (Vec3::Y * WAIST * agent_height(world), to.move_towards(from.with_y(to.y), TOUCH));
    let counts = |it: &Piece| is_partition(world, it) && !contains(&it.block, to);
    [waist, Vec3::Y * LOW].into_iter().any(|up| !stop(world, from + waist, short + up, counts))
        || world.level.as_ref().is_some_and(|level| level.encloses(to + waist))
}

/// Whether nothing is between two rows.
#[inline]
pub(crate) fn is_clear_between(world: &World, row: Row, other: Row) -> bool {
    !has_walls(world) || is_reached(world, feet(world, row), feet(world, other))
}

/// Whether a point is inside a solid or a wall.
pub(crate) fn is_in_block(world: &World, at: Vec2, near: f32) -> bool {
    let Some(baked) = navmesh::baked(world) else { return false };
    let point = || at.extend(hills::floor_height(world, at, near)).xzy();
    baked.fixtures.within([at, at]).any(|it| contains(&it.block, point()))
}

/// Whether a body could be pushed from one point of a floor to another, through nothing but the
/// solids that it is in.
pub(crate) fn can_be_pushed(world: &World, from: (Vec2, f32), to: (Vec2, f32)) -> bool {
    let (Some(navigation), Some(baked)) = (&world.rules.navigation, navmesh::baked(world)) else {
        return true;
    };
    let [from, to] =
        [from, to].map(|(at, near)| at.extend(hills::floor_height(world, at, near)).xzy());
    let [ankle, knee] = [0.05, navigation.settings.step + 0.05].map(|it| Vec3::Y * it);
    let blocks = |up: Vec3| baked.fixtures.stop(from + up, to + up, |it| is_in_the_way(world, it));
    !blocks(ankle)
        && !blocks(knee)
        && world.level.as_ref().is_none_or(|it| it.ray(from + knee, to + knee).is_none())
}
