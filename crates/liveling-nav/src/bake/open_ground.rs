//! A tile of unbroken, gentle ground with nothing on it is one square, and needs no cells. Most of a
//! large level is such tiles.

use super::site::TileSite;
use super::{Cover, Floors};
use crate::buckets::{bounds_of, touch};
use crate::mesh::NOWHERE;
use crate::tile::{BakedTile, Beyond, TileBuilder};
use glam::{U8Vec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

/// Nothing if the tile is not open ground.
pub(super) fn tile(site: &TileSite) -> Option<BakedTile> {
    let [low, high] = site.bounds;
    let rim = [low, high, low.with_x(high.x), high.with_x(low.x)];
    let is_bare = site.blocks.is_empty() && site.doors.is_empty() && site.areas.is_empty();
    if !(is_bare && rim.into_iter().all(site.whole.within)) {
        return None;
    }
    let lowest = sheet(site)?;
    // Nothing faces up but the sheet, so it is the floor that is nearest to any height.
    let floors = site.level().map(|level| {
        Floors::sampled(site.cells, |at| {
            level.floor(site.frame.point(at), lowest).unwrap_or(lowest)
        })
    });
    let middle = floors.as_ref().and_then(|it| it.height(0, site.cells.as_vec2() / 2.0));
    let corners = [[0, 0], [0, 1], [1, 1], [1, 0]].map(|it| U8Vec2::from(it) * site.cells);
    let sides = [0, 1, 2, 3].map(|side| (corners[usize::from(side)], Beyond::Tile(side)));
    let mut tile = TileBuilder::default();
    let cover = Cover { cost: site.whole.settings.cost, door: NOWHERE };
    tile.add(&sides, middle.unwrap_or(0.0), cover, 0);
    Some(tile.finish(floors, |_, _| false))
}

/// The least height of the gentle triangles, if they cover the tile just once, with no seam, and
/// all else lies under them and faces down.
fn sheet(site: &TileSite) -> Option<f32> {
    let (gentle, rest): (Vec<_>, Vec<_>) =
        site.triangles.iter().partition(|&&it| site.is_gentle(it));
    let lowest = gentle.iter().copied().flatten().map(|corner: &Vec3| corner.y).reduce(f32::min)?;
    let is_under =
        |&&[a, b, c]: &&[Vec3; 3]| a.y.max(b.y).max(c.y) <= lowest && (b - a).cross(c - a).y <= 0.0;
    if !rest.iter().all(is_under) {
        return None;
    }
    let sides = || gentle.iter().flat_map(|&&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let key = |ends: [Vec3; 2]| ends.map(|end| (end + 0.0).to_array().map(f32::to_bits));
    let known: FxHashSet<_> = sides().map(key).collect();
    let is_closed = |[from, to]: [Vec3; 2]| {
        known.contains(&key([to, from])) || !crosses(site, from.xz(), to.xz())
    };
    // With no open edge in the tile there are as many layers everywhere as at one point, which is
    // chosen to be on no likely edge.
    let probe = site.bounds[0] + (site.bounds[1] - site.bounds[0]) * Vec2::new(0.4137, 0.5821);
    let covers = |&&&[a, b, c]: &&&[Vec3; 3]| {
        [[a, b], [b, c], [c, a]]
            .iter()
            .all(|[from, to]| (probe - from.xz()).perp_dot((*to - *from).xz()) >= 0.0)
    };
    (sides().all(is_closed) && gentle.iter().filter(covers).count() == 1).then_some(lowest)
}

fn crosses(site: &TileSite, from: Vec2, to: Vec2) -> bool {
    let [low, high] = site.bounds;
    let (normal, half) = ((to - from).perp(), (high - low) / 2.0);
    touch(bounds_of([from, to]), site.bounds)
        && (low + half - from).dot(normal).abs() <= half.dot(normal.abs())
}
