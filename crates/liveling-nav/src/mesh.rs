//! The baked mesh: a grid of tiles, the links between their polygons, and what is joined to what.

use crate::Settings;
use crate::buckets::{Bounds, touch};
use crate::edges::Edges;
use crate::joining::JoinedTile;
use crate::links::Link;
use crate::rooms::Rooms;
use crate::tile::{BakedTile, PLACE_BITS, Polygon};
use crate::tile_grid::{TileGrid, Tiles};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What lies beyond an edge that is a wall, and the number of anything that is not there.
pub(crate) const NOWHERE: u32 = u32::MAX;

/// A point and the polygon that it is on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// The polygon that it is in. Its number lasts until its own tile is baked again.
    pub polygon: u32,
    /// Its x and z.
    pub at: Vec2,
}

/// Everywhere that the middle of a walker of one size can be. Meshes share the tiles that they have in common.
#[derive(Clone, Debug, Default)]
pub struct NavMesh {
    pub(crate) settings: Settings,
    pub(crate) grid: TileGrid,
    pub(crate) tiles: Tiles,
    /// In the order of the polygons that they start on.
    pub(crate) links: Vec<Link>,
    pub(crate) rooms: Arc<Rooms>,
    /// The cells that the largest island can lose before its rooms must be worked out again.
    pub(crate) lead: f32,
    /// The least cost of a metre.
    pub(crate) cheapest: f32,
}

/// A polygon's tile, and its place in that.
#[inline]
pub(crate) fn split(polygon: u32) -> (usize, usize) {
    ((polygon >> PLACE_BITS) as usize, (polygon & ((1 << PLACE_BITS) - 1)) as usize)
}

impl NavMesh {
    /// Who it was baked for.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    #[inline]
    pub(crate) fn baked(&self, tile: usize) -> &Arc<BakedTile> {
        &self.tiles[tile].joined.baked
    }

    #[inline]
    pub(crate) fn polygon(&self, polygon: u32) -> &Polygon {
        let (tile, place) = split(polygon);
        &self.baked(tile).polygons[place]
    }

    /// The mean of a polygon's corners.
    #[inline]
    pub(crate) fn middle(&self, polygon: u32) -> Vec2 {
        self.grid.frame_of(&self.tiles[split(polygon).0]).point(self.polygon(polygon).middle.xz())
    }

    /// Of a metre in a polygon.
    #[inline]
    pub(crate) fn cost(&self, polygon: u32) -> f32 {
        let (tile, place) = split(polygon);
        self.tiles[tile].joined.faces[place].cost
    }

    #[inline(always)]
    pub(crate) fn edges_of(&self, polygon: u32) -> Edges<'_> {
        let (tile, place) = split(polygon);
        let (tile, first) = (&self.tiles[tile], polygon - place as u32);
        Edges { stored: tile.joined.edges_of(place), frame: self.grid.frame_of(tile), first }
    }

    pub(crate) fn polygons_of(&self, tile: u32) -> impl Iterator<Item = (u32, &Polygon)> {
        (tile << PLACE_BITS..).zip(&self.baked(tile as usize).polygons)
    }

    /// Those whose bounds touch these.
    pub(crate) fn polygons_within(&self, bounds: Bounds) -> impl Iterator<Item = u32> {
        self.grid.within(bounds).flat_map(move |tile| {
            let frame = self.grid.frame_of(&self.tiles[tile as usize]);
            let placed = move |it: &Polygon| it.bounds.map(|corner| frame.point(corner.as_vec2()));
            self.polygons_of(tile).filter(move |it| touch(placed(it.1), bounds)).map(|it| it.0)
        })
    }

    #[inline]
    pub(crate) fn contains(&self, polygon: u32, at: Vec2) -> bool {
        self.edges_of(polygon).iter().all(|(_, edge)| edge.outside(at) <= 0.0)
    }

    /// The address of one of the four things that a step within a polygon reads, for bringing it into
    /// the cache. Each is found by reading the one before.
    #[inline(always)]
    pub fn address<const NTH: usize>(&self, polygon: u32) -> Option<*const u8> {
        let (tile, place) = split(polygon);
        let tile = self.tiles.get(tile)?;
        Some(match NTH {
            0 => std::ptr::from_ref(tile).cast(),
            1 => Arc::as_ptr(&tile.joined).cast(),
            2 => std::ptr::from_ref(tile.joined.faces.get(place)?).cast(),
            _ if place < tile.joined.faces.len() => tile.joined.edges_of(place).as_ptr().cast(),
            _ => return None,
        })
    }

    /// Whether a spot's polygon is there, and has its point.
    pub fn holds(&self, Spot { polygon, at }: Spot) -> bool {
        let (tile, place) = split(polygon);
        self.tiles.get(tile).is_some_and(|tile| place < tile.joined.faces.len())
            && self.edges_of(polygon).iter().all(|(_, edge)| edge.outside(at) < 0.1)
    }

    /// Whether a polygon of the mesh that this was baked again from is still the same here.
    pub fn keeps(&self, earlier: &Self, polygon: u32) -> bool {
        let [now, then] = [self, earlier].map(|mesh| mesh.tiles.get(split(polygon).0));
        now.zip(then).is_some_and(|(now, then)| {
            std::ptr::eq(now, then) || Arc::ptr_eq(&now.joined.baked, &then.joined.baked)
        })
    }

    /// The key of the door whose threshold a spot is on.
    pub fn door_at(&self, spot: Spot) -> Option<u32> {
        Some(self.polygon(spot.polygon).door).filter(|&door| door != NOWHERE)
    }

    /// The height of a spot, to within a cell or so. It is 0 on a mesh without storeys.
    #[inline]
    pub fn height(&self, spot: Spot) -> f32 {
        let (tile, place) = split(spot.polygon);
        let (JoinedTile { faces, baked, .. }, tile) =
            (&*self.tiles[tile].joined, &self.tiles[tile]);
        let sloping =
            || baked.height(&baked.polygons[place], self.grid.frame_of(tile).cells(spot.at));
        faces[place].height.unwrap_or_else(sloping)
    }

    /// A spot with its height.
    pub fn place(&self, spot: Spot) -> Vec3 {
        Vec3::new(spot.at.x, self.height(spot), spot.at.y)
    }

    /// Each edge within some bounds once, in pieces of at most a metre that follow the floor, and
    /// whether it is a wall. Each link is a line too.
    pub fn lines(&self, bounds: Bounds) -> Vec<([Vec3; 2], bool)> {
        let mut lines = Vec::new();
        for polygon in self.polygons_within(bounds).filter(|&it| self.is_open(it)) {
            let edges = self.edges_of(polygon);
            for (at, edge) in edges.iter().filter(|it| it.1.beyond > polygon) {
                let ends = edges.ends(at);
                let pieces = ends[0].distance(ends[1]).ceil();
                let at = |piece: u32| ends[0].lerp(ends[1], piece as f32 / pieces);
                let piece =
                    |piece| [piece, piece + 1].map(|it| self.place(Spot { polygon, at: at(it) }));
                lines.extend((0..pieces as u32).map(|it| (piece(it), edge.beyond == NOWHERE)));
            }
            lines.extend(
                self.links_from(polygon).map(|it| (it.ends.map(|end| self.place(end)), false)),
            );
        }
        lines
    }
}
