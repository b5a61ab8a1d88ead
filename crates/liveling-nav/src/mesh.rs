//! The baked mesh: a grid of tiles, the links between their polygons, and what is joined to what.

use crate::Settings;
use crate::buckets::{Bounds, touch};
use crate::joining::{Edge, Tile, with_ends};
use crate::links::Link;
use crate::rooms::Rooms;
use crate::tile::{CELLS, PLACE_BITS, Polygon, SIDES};
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};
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

/// Where the tiles lie. They are numbered row by row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TileGrid {
    origin: Vec2,
    cell: f32,
    size: IVec2,
}

impl TileGrid {
    pub fn over([origin, high]: Bounds, cell: f32) -> Self {
        let size = ((high - origin) / (cell * f32::from(CELLS))).ceil().as_ivec2();
        Self { origin, cell, size: size.max(IVec2::ONE) }
    }

    pub fn count(self) -> u32 {
        self.size.element_product() as u32
    }

    fn place(self, tile: u32) -> IVec2 {
        IVec2::new(tile as i32 % self.size.x, tile as i32 / self.size.x)
    }

    /// The corner of a cell of a tile. Two tiles get the very same point for a corner that they share.
    pub fn corner(self, tile: u32, cell: IVec2) -> Vec2 {
        self.origin + (self.place(tile) * i32::from(CELLS) + cell).as_vec2() * self.cell
    }

    /// A tile's bounds, with so many cells all round.
    pub fn bounds(self, tile: u32, margin: u16) -> Bounds {
        [-i32::from(margin), i32::from(CELLS + margin)]
            .map(|it| self.corner(tile, IVec2::splat(it)))
    }

    pub fn neighbours(self, tile: u32) -> [Option<u32>; 4] {
        SIDES.map(|side| {
            let at = self.place(tile) + IVec2::from(side);
            (at.cmpge(IVec2::ZERO) & at.cmplt(self.size))
                .all()
                .then(|| (at.y * self.size.x + at.x) as u32)
        })
    }

    /// The tiles that these bounds touch.
    pub fn within(self, bounds: Bounds) -> impl Iterator<Item = u32> {
        let [low, high] = bounds
            .map(|it| ((it - self.origin) / (self.cell * f32::from(CELLS))).floor().as_ivec2());
        let (low, high) = (low.max(IVec2::ZERO), high.min(self.size - 1));
        (low.y..=high.y)
            .flat_map(move |z| (low.x..=high.x).map(move |x| (z * self.size.x + x) as u32))
    }
}

/// Tiles in pages, so that a copy of a mesh takes one step for each page and not for each tile.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tiles(Vec<Arc<[Tile]>>);

impl Tiles {
    const PAGE: usize = 32;

    pub fn blank(count: usize) -> Self {
        let page = |count| Arc::from(vec![Tile::default(); count]);
        let mut pages = vec![page(Self::PAGE); count / Self::PAGE];
        pages.push(page(count % Self::PAGE));
        Self(pages)
    }

    pub fn get(&self, tile: usize) -> Option<&Tile> {
        self.0.get(tile / Self::PAGE)?.get(tile % Self::PAGE)
    }
}

impl Index<usize> for Tiles {
    type Output = Tile;

    #[inline]
    fn index(&self, tile: usize) -> &Tile {
        &self.0[tile / Self::PAGE][tile % Self::PAGE]
    }
}

impl IndexMut<usize> for Tiles {
    fn index_mut(&mut self, tile: usize) -> &mut Tile {
        &mut Arc::make_mut(&mut self.0[tile / Self::PAGE])[tile % Self::PAGE]
    }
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
    /// The square metres that the largest island can lose before its rooms must be worked out again.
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
    pub(crate) fn polygon(&self, polygon: u32) -> &Polygon {
        let (tile, place) = split(polygon);
        &self.tiles[tile].baked.polygons[place]
    }

    /// Of a metre in a polygon.
    #[inline]
    pub(crate) fn cost(&self, polygon: u32) -> f32 {
        let (tile, place) = split(polygon);
        self.tiles[tile].faces[place].cost
    }

    #[inline]
    pub(crate) fn edges_of(&self, polygon: u32) -> &[Edge] {
        let (tile, place) = split(polygon);
        self.tiles[tile].edges_of(place)
    }

    pub(crate) fn polygons_of(&self, tile: u32) -> impl Iterator<Item = (u32, &Polygon)> {
        (tile << PLACE_BITS..).zip(&self.tiles[tile as usize].baked.polygons)
    }

    /// Those whose bounds touch these.
    pub(crate) fn polygons_within(&self, bounds: Bounds) -> impl Iterator<Item = u32> {
        let all = self.grid.within(bounds).flat_map(|tile| self.polygons_of(tile));
        all.filter(move |(_, it)| touch(it.bounds, bounds)).map(|it| it.0)
    }

    #[inline]
    pub(crate) fn contains(&self, polygon: u32, at: Vec2) -> bool {
        self.edges_of(polygon).iter().all(|edge| edge.outside(at) <= 0.0)
    }

    /// The first of three things that a step within a polygon reads, for bringing them into the
    /// cache. Each is found by reading the one before.
    #[inline]
    pub fn tile(&self, polygon: u32) -> &impl Sized {
        &self.tiles[split(polygon).0]
    }

    /// The second.
    #[inline]
    pub fn face(&self, polygon: u32) -> &impl Sized {
        let (tile, place) = split(polygon);
        &self.tiles[tile].faces[place]
    }

    /// The third.
    #[inline]
    pub fn edges(&self, polygon: u32) -> &[impl Sized] {
        self.edges_of(polygon)
    }

    /// Whether a spot's polygon is there, and has its point.
    pub fn holds(&self, Spot { polygon, at }: Spot) -> bool {
        let (tile, place) = split(polygon);
        self.tiles.get(tile).is_some_and(|tile| place < tile.baked.polygons.len())
            && self.edges_of(polygon).iter().all(|edge| edge.outside(at) < 0.1)
    }

    /// Whether a polygon of the mesh that this was baked again from is still the same here.
    pub fn keeps(&self, earlier: &Self, polygon: u32) -> bool {
        let [now, then] = [self, earlier].map(|mesh| mesh.tiles.get(split(polygon).0));
        now.zip(then).is_some_and(|(now, then)| {
            std::ptr::eq(now, then) || Arc::ptr_eq(&now.baked, &then.baked)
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
        let Tile { faces, baked, .. } = &self.tiles[tile];
        faces[place].height.unwrap_or_else(|| baked.height(&baked.polygons[place], spot.at))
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
            for (edge, ends) in with_ends(self.edges_of(polygon)).filter(|it| it.0.beyond > polygon)
            {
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
