//! Where the tiles of a mesh lie, and the table that holds them.

use crate::buckets::Bounds;
use crate::joining::JoinedTile;
use crate::tile::SIDES;
use glam::{IVec2, U8Vec2, Vec2};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// The cells along a tile's side, as a rule. Smaller tiles are baked again sooner, and make more polygons.
const CELLS: u8 = 32;

/// Tiles are numbered row by row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TileGrid {
    origin: Vec2,
    cell: f32,
    /// Of each tile.
    pub cells: U8Vec2,
    size: IVec2,
}

/// Turns one tile's cells into metres, and back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileFrame {
    origin: Vec2,
    cell: f32,
    /// The cells from the grid's corner to the tile's.
    corner: Vec2,
}

impl TileFrame {
    /// Two tiles get the very same point for a corner that they share.
    #[inline(always)]
    pub fn point(self, cells: Vec2) -> Vec2 {
        self.origin + (self.corner + cells) * self.cell
    }

    #[inline]
    pub fn cells(self, point: Vec2) -> Vec2 {
        (point - self.point(Vec2::ZERO)) / self.cell
    }
}

impl TileGrid {
    /// If the ground repeats after a `period`, so do the tiles where they can, and are then stored once.
    pub fn over([origin, high]: Bounds, cell: f32, period: Option<Vec2>) -> Self {
        let cells = period.and_then(|it| dividing(it / cell)).unwrap_or(U8Vec2::splat(CELLS));
        let size = ((high - origin) / (cell * cells.as_vec2())).ceil().as_ivec2();
        Self { origin, cell, cells, size: size.max(IVec2::ONE) }
    }

    /// Of each tile, in metres.
    pub fn tile_size(self) -> Vec2 {
        self.cell * self.cells.as_vec2()
    }

    pub fn count(self) -> u32 {
        self.size.element_product() as u32
    }

    fn place(self, tile: u32) -> IVec2 {
        IVec2::new(tile as i32 % self.size.x, tile as i32 / self.size.x)
    }

    pub fn frame(self, tile: u32) -> TileFrame {
        let corner = (self.place(tile) * self.cells.as_ivec2()).as_vec2();
        TileFrame { origin: self.origin, cell: self.cell, corner }
    }

    /// The same, with no division.
    #[inline(always)]
    pub fn frame_of(self, tile: &Tile) -> TileFrame {
        TileFrame { origin: self.origin, cell: self.cell, corner: tile.corner }
    }

    /// A tile's bounds, with so many cells all round.
    pub fn bounds(self, tile: u32, margin: u16) -> Bounds {
        let margin = Vec2::splat(margin.into());
        [-margin, self.cells.as_vec2() + margin].map(|it| self.frame(tile).point(it))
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
        let [low, high] =
            bounds.map(|it| ((it - self.origin) / self.tile_size()).floor().as_ivec2());
        let (low, high) = (low.max(IVec2::ZERO), high.min(self.size - 1));
        (low.y..=high.y)
            .flat_map(move |z| (low.x..=high.x).map(move |x| (z * self.size.x + x) as u32))
    }
}

/// The largest size of tile that goes evenly into so many cells, and is no larger than the usual one.
fn dividing(period: Vec2) -> Option<U8Vec2> {
    let sides = |cells: f32| {
        let fits = move |&side: &u8| (cells.round() as u32).is_multiple_of(side.into());
        (CELLS / 2..=2 * CELLS).filter(fits).filter(move |_| (cells - cells.round()).abs() < 1e-3)
    };
    let area = |size: &U8Vec2| size.as_uvec2().element_product();
    let sizes = sides(period.x).flat_map(|x| sides(period.y).map(move |z| U8Vec2::new(x, z)));
    sizes.filter(|it| area(it) <= area(&U8Vec2::splat(CELLS))).max_by_key(area)
}

/// One place of the grid, with polygons that other places may have too.
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    /// The cells from the grid's corner to its own.
    corner: Vec2,
    pub joined: Arc<JoinedTile>,
}

/// Tiles in pages, so that a copy of a mesh takes one step for each page and not for each tile.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tiles(Vec<Arc<[Tile]>>);

impl Tiles {
    const PAGE: usize = 64;

    pub fn blank(grid: TileGrid) -> Self {
        let empty = Arc::default();
        let tile = |number| Tile { corner: grid.frame(number).corner, joined: Arc::clone(&empty) };
        let page = |first: u32| (first..grid.count()).take(Self::PAGE).map(tile).collect();
        Self((0..grid.count()).step_by(Self::PAGE).map(page).collect())
    }

    #[inline(always)]
    pub fn get(&self, tile: usize) -> Option<&Tile> {
        self.0.get(tile / Self::PAGE)?.get(tile % Self::PAGE)
    }
}

impl Index<usize> for Tiles {
    type Output = Tile;

    #[inline(always)]
    fn index(&self, tile: usize) -> &Tile {
        &self.0[tile / Self::PAGE][tile % Self::PAGE]
    }
}

impl IndexMut<usize> for Tiles {
    fn index_mut(&mut self, tile: usize) -> &mut Tile {
        &mut Arc::make_mut(&mut self.0[tile / Self::PAGE])[tile % Self::PAGE]
    }
}
