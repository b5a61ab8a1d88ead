//! Bakes a navigation mesh tile by tile, by the method of Mikko Mononen's Recast, through the crate
//! `rerecast`. A tile follows from what lies near it alone, so a mesh that is baked again in part
//! is the same as one that is baked whole.

mod cells;
mod floors;
mod holes;
mod limits;
mod open_ground;
mod outlines;
mod regions;
mod site;

pub(crate) use cells::Cover;
pub(crate) use floors::Floors;
pub use limits::check_size;
pub(crate) use site::Obstacles;
pub use site::{Door, Site, Surface};

use crate::buckets::{Bounds, bounds_of};
use crate::joining::JoinedTile;
use crate::mesh::NavMesh;
use crate::tile::{BakedTile, Beyond, PLACE_BITS, TileBuilder};
use crate::tile_grid::{TileGrid, Tiles};
use crate::{Ledges, Level, Settings, remedy};
use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rerecast::{PolygonNavmesh, RegionId};
use rustc_hash::FxHashMap;
use site::TileSite;
use std::sync::{Arc, Mutex, PoisonError};

/// An error names the cause, and the likely fix.
pub fn bake(site: &Site) -> Result<NavMesh, String> {
    let mesh = NavMesh::whole(site)?;
    if mesh.is_empty() { Err(remedy::no_ground(site)) } else { Ok(mesh) }
}

impl NavMesh {
    /// Bakes a level by itself.
    pub fn of_level(level: &Level, settings: Settings) -> Result<Self, String> {
        bake(&Site::of_level(level, settings))
    }

    /// Bakes every tile. The mesh may be empty.
    pub fn whole(site: &Site) -> Result<Self, String> {
        site.settings.check()?;
        limits::check(site)?;
        let grid =
            TileGrid::over(site.bounds().map(Vec3::xz), site.settings.cell_width, site.period);
        let cheapest = site.areas.iter().map(|area| area.cost).fold(site.settings.cost, f32::min);
        let tiles = Tiles::blank(grid);
        let mesh = Self { settings: site.settings, grid, tiles, cheapest, ..Self::default() };
        mesh.with_tiles(site, (0..grid.count()).collect())
    }

    /// The mesh of a site that differs from this one's only within these bounds. The site needs only
    /// those of its blocks and doors that touch [`Self::bearing_on`] them.
    pub fn rebaked(&self, site: &Site, changes: &[Bounds]) -> Result<Self, String> {
        self.with_tiles(site, self.tiles_near(changes))
    }

    /// All the ground that is looked at in baking these changes.
    pub fn bearing_on(&self, changes: &[Bounds], ledges: Ledges) -> Bounds {
        self.surroundings(&self.tiles_near(changes), ledges)
    }

    fn tiles_near(&self, changes: &[Bounds]) -> Vec<u32> {
        let margin = f32::from(cells::margin(&self.settings)) * self.settings.cell_width;
        let near = |&[low, high]: &Bounds| self.grid.within([low - margin, high + margin]);
        let mut tiles: Vec<_> = changes.iter().flat_map(near).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    fn surroundings(&self, tiles: &[u32], ledges: Ledges) -> Bounds {
        let margin = cells::margin(&self.settings);
        // Ledges are sought again in each tile that is within reach of these, and as far beyond it.
        let beyond = 2.0 * self.ledge_reach(ledges) + self.grid.tile_size();
        let [low, high] = bounds_of(tiles.iter().flat_map(|&tile| self.grid.bounds(tile, margin)));
        [low - beyond, high + beyond]
    }

    /// A copy in which these tiles, which are in order, are baked and joined to their neighbours.
    fn with_tiles(&self, site: &Site, changed: Vec<u32>) -> Result<Self, String> {
        let (grid, obstacles) =
            (self.grid, Obstacles::of(site, self.surroundings(&changed, site.ledges)));
        let alike = Interner::default();
        let baked = each_tile(&changed, 1, |&tile| {
            let baked = bake_tile(&TileSite::new(site, &obstacles, grid, tile))?;
            Ok(alike.share(baked.digest(), baked))
        });
        let baked = baked.into_iter().collect::<Result<Vec<_>, String>>()?;

        let baked = |tile: u32| match changed.binary_search(&tile) {
            Ok(index) => &baked[index],
            Err(_) => self.baked(tile as usize),
        };
        let mut touched: Vec<_> =
            changed.iter().flat_map(|&it| grid.neighbours(it)).flatten().collect();
        touched.extend(&changed);
        touched.sort_unstable();
        touched.dedup();
        let (rise, alike) = (site.settings.height / 2.0, Interner::default());
        let joined = each_tile(&touched, 256, |&tile| {
            let beside = |other: u32| (other as i32 - tile as i32, &**baked(other));
            let neighbours = grid.neighbours(tile).map(|other| other.map(beside));
            let joined = JoinedTile::new(baked(tile), neighbours, grid.cells, rise);
            alike.share(joined.digest(), joined)
        });
        let mut mesh = self.clone();
        for (&tile, joined) in touched.iter().zip(joined) {
            mesh.tiles[tile as usize].joined = joined;
        }
        mesh.relink(site, &obstacles, &changed);
        mesh.find_rooms(self, &changed, &touched);
        Ok(mesh)
    }
}

/// Keeps one copy of tiles that are alike, as open ground is, or the same house in two streets.
#[derive(Default)]
struct Interner<T>(Mutex<FxHashMap<u64, Arc<T>>>);

impl<T: PartialEq> Interner<T> {
    /// The first that came with this digest, if that is equal, or else this one.
    fn share(&self, digest: u64, tile: T) -> Arc<T> {
        let tile = Arc::new(tile);
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let first = known.entry(digest).or_insert_with(|| Arc::clone(&tile));
        if *first == tile { Arc::clone(first) } else { tile }
    }
}

/// On many threads, each of which takes at least so many. A page has one, and no code for more.
fn each_tile<T: Send>(
    tiles: &[u32],
    least: usize,
    work: impl Fn(&u32) -> T + Sync + Send,
) -> Vec<T> {
    if cfg!(target_family = "wasm") {
        tiles.iter().map(work).collect()
    } else {
        tiles.par_iter().with_min_len(least).map(work).collect()
    }
}

fn bake_tile(site: &TileSite) -> Result<BakedTile, String> {
    if site.triangles.is_empty() {
        return Ok(BakedTile::default());
    }
    if let Some(tile) = open_ground::tile(site) {
        return Ok(tile);
    }
    let mut cells = cells::voxelise(site)?;
    cells::carve(&mut cells, site);
    let covers = cells::paint(&mut cells, site)?;
    cells.build_distance_field();
    let found = regions::METHODS.into_iter().find_map(|method| {
        regions::part(&mut cells, site.margin, method)?;
        outlines::polygons(&cells).filter(|mesh| mesh.polygon_count() < 1 << PLACE_BITS)
    });
    let mesh = found.ok_or_else(|| site.too_intricate())?;
    let floors = site.level().map(|_| Floors::of(site.cells, &cells));
    Ok(polygons(site, &mesh, &covers).finish(floors, |at, floor| site.is_buried(at, floor)))
}

fn polygons(site: &TileSite, mesh: &PolygonNavmesh, covers: &[Cover]) -> TileBuilder {
    let neighbours = mesh.polygon_neighbors.chunks(mesh.max_vertices_per_polygon.into());
    let mut tile = TileBuilder::default();
    for (index, (corners, neighbours)) in mesh.polygons().zip(neighbours).enumerate() {
        let cells: Vec<_> = corners.map(|it| mesh.vertices[usize::from(it)]).collect();
        let side = |side: usize| {
            let [from, to] = [side, side + 1].map(|it| cells[it % cells.len()].xz().as_u8vec2());
            let borders = [(0, 0), (1, site.cells.y), (0, site.cells.x), (1, 0)];
            let border = borders.iter().position(|&(axis, at)| from[axis] == at && to[axis] == at);
            let beyond = match border {
                _ if neighbours[side] < RegionId::BORDER_REGION.bits() => {
                    Beyond::Polygon(neighbours[side])
                }
                Some(border) => Beyond::Tile(border as u8),
                None => Beyond::Wall,
            };
            (from, beyond)
        };
        let sides: Vec<_> = (0..cells.len()).map(side).collect();
        let mean = cells.iter().map(|cell| f32::from(cell.y)).sum::<f32>() / cells.len() as f32;
        let height = mesh.aabb.min.y + mean * mesh.cell_height;
        let cover = covers[usize::from(mesh.areas[index].0)];
        tile.add(&sides, height, cover, mesh.regions[index].bits());
    }
    tile
}
