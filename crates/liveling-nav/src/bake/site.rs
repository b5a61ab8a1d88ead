//! All that a mesh is baked from, and the part of that which bears on one tile.

use super::cells;
use crate::buckets::{Bounds, Buckets, touch};
use crate::tile_grid::{TileFrame, TileGrid};
use crate::{Area, Block, Ledges, Level, LinkPlan, Settings};
use glam::{U8Vec2, Vec2, Vec3, Vec3Swizzles};

/// Hills are baked from squares of this many cells a side.
const HILL_CELLS: f32 = 4.0;

/// What is walked on.
#[derive(Clone, Copy)]
pub enum Surface<'a> {
    /// Triangles, which may have floors above floors.
    Level(&'a Level),
    /// One sheet over these bounds. Its mesh keeps no heights.
    Terrain {
        /// Its lowest and highest corner.
        bounds: [Vec3; 2],
        /// The height at an x and z, unless it is flat.
        height: Option<&'a (dyn Fn(Vec2) -> f32 + Sync)>,
    },
}

/// A door, or anything else that only some may enter. The mesh goes on through it, and marks its threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    /// Its leaf, when it is shut.
    pub leaf: Block,
    /// What a query calls it.
    pub key: u32,
    /// Whether it is a place to be at, and no way through. Routes then take as little of it as they can.
    pub is_furniture: bool,
}

/// All that a mesh is baked from.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// The agent's size and the cells'.
    pub settings: Settings,
    /// The ground.
    pub surface: Surface<'a>,
    /// Whether a walker may stand at a point, as far as the edge of the ground goes. It is convex.
    pub within: &'a (dyn Fn(Vec2) -> bool + Sync),
    /// The obstacles that stand on it.
    pub blocks: &'a [Block],
    /// Where two overlap, the later one counts.
    pub doors: &'a [Door],
    /// The parts of it that have a cost of their own.
    pub areas: &'a [Area],
    /// The areas are laid once at each of these offsets.
    pub shifts: &'a [Vec2],
    /// The width and the depth after which the ground repeats, if it does.
    pub period: Option<Vec2>,
    /// The links that are placed.
    pub links: &'a [LinkPlan],
    /// The links to find.
    pub ledges: Ledges,
}

impl<'a> Site<'a> {
    /// A level with nothing on it.
    pub fn of_level(level: &'a Level, settings: Settings) -> Self {
        let (surface, within, ledges) = (Surface::Level(level), &|_| true, Ledges::default());
        Self {
            settings,
            surface,
            within,
            blocks: &[],
            doors: &[],
            areas: &[],
            shifts: &[],
            period: None,
            links: &[],
            ledges,
        }
    }

    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        match self.surface {
            Surface::Level(level) => level.bounds(),
            Surface::Terrain { bounds, .. } => bounds,
        }
    }

    fn triangles(&self, near: Bounds) -> Vec<[Vec3; 3]> {
        let (bounds, height) = match self.surface {
            Surface::Level(level) => return level.within(near),
            Surface::Terrain { bounds, height } => (bounds.map(Vec3::xz), height),
        };
        let size = bounds[1] - bounds[0];
        let squares =
            height.map_or(Vec2::ONE, |_| (size / (HILL_CELLS * self.settings.cell_width)).ceil());
        let [low, high] = near.map(|corner| (corner - bounds[0]) / size * squares);
        let [low, high] = [low.floor() - 1.0, high.ceil() + 1.0]
            .map(|it| it.clamp(Vec2::ZERO, squares).as_uvec2());
        let row = |z: u32| -> Vec<_> {
            let at = |x: u32| bounds[0] + size * Vec2::new(x as f32, z as f32) / squares;
            (low.x..=high.x)
                .map(at)
                .map(|at| at.extend(height.map_or(0.0, |it| it(at))).xzy())
                .collect()
        };
        let rows: Vec<_> = (low.y..=high.y).map(row).collect();
        let quads = rows.windows(2).flat_map(|pair| pair[0].windows(2).zip(pair[1].windows(2)));
        quads
            .flat_map(|(far, near)| [[far[0], near[0], near[1]], [far[0], near[1], far[1]]])
            .collect()
    }
}

/// The blocks, doors and areas in a part of a site, filed by place.
pub(crate) struct Obstacles<'a> {
    site: &'a Site<'a>,
    /// Each one's place among all the blocks, then the doors, then each area at each shift.
    numbers: Vec<usize>,
    bounds: Vec<Bounds>,
    buckets: Buckets,
}

impl<'a> Obstacles<'a> {
    pub fn of(site: &'a Site<'a>, part: Bounds) -> Self {
        let blocks = site.blocks.iter().chain(site.doors.iter().map(|door| &door.leaf));
        let areas = site.areas.iter().map(Area::bounds);
        let areas =
            areas.flat_map(|area| site.shifts.iter().map(move |&by| area.map(|it| it + by)));
        let all = blocks.map(Block::bounds).chain(areas).enumerate();
        let (numbers, bounds): (_, Vec<_>) = all.filter(|it| touch(it.1, part)).unzip();
        Self { site, numbers, buckets: Buckets::new(&bounds), bounds }
    }

    /// The numbers of those whose bounds touch these, in order.
    fn within(&self, bounds: Bounds) -> Vec<usize> {
        let near = self.buckets.within(bounds).filter(|&it| touch(self.bounds[it], bounds));
        let mut near: Vec<_> = near.map(|it| self.numbers[it]).collect();
        near.sort_unstable();
        near.dedup();
        near
    }

    /// Whether a line meets a block or a door.
    pub fn stop(&self, from: Vec3, to: Vec3) -> bool {
        let Site { blocks, doors, .. } = self.site;
        let near = self.within([from.xz().min(to.xz()), from.xz().max(to.xz())]).into_iter();
        near.filter_map(|it| blocks.get(it).or_else(|| Some(&doors.get(it - blocks.len())?.leaf)))
            .any(|block| block.ray(from, to).is_some())
    }
}

/// What lies in one tile, or in the margin round it.
pub(super) struct TileSite<'a> {
    pub whole: &'a Site<'a>,
    pub frame: TileFrame,
    /// Without the margin.
    pub cells: U8Vec2,
    /// In cells.
    pub margin: u16,
    /// With the margin.
    pub bounds: Bounds,
    pub triangles: Vec<[Vec3; 3]>,
    pub blocks: Vec<&'a Block>,
    pub doors: Vec<&'a Door>,
    pub areas: Vec<(&'a Area, Vec2)>,
}

impl<'a> TileSite<'a> {
    pub fn new(whole: &'a Site<'a>, obstacles: &Obstacles, grid: TileGrid, tile: u32) -> Self {
        let margin = cells::margin(&whole.settings);
        let (frame, bounds) = (grid.frame(tile), grid.bounds(tile, margin));
        let (triangles, blocks, doors, areas) = (whole.triangles(bounds), vec![], vec![], vec![]);
        let mut site = Self {
            whole,
            frame,
            cells: grid.cells,
            margin,
            bounds,
            triangles,
            blocks,
            doors,
            areas,
        };
        for number in obstacles.within(bounds) {
            let door = number.wrapping_sub(whole.blocks.len());
            match (whole.blocks.get(number), whole.doors.get(door)) {
                (Some(block), _) => site.blocks.push(block),
                (_, Some(door)) => site.doors.push(door),
                _ => {
                    let (area, shifts) = (door - whole.doors.len(), whole.shifts);
                    let (area, shift) =
                        (&whole.areas[area / shifts.len()], shifts[area % shifts.len()]);
                    // Most of what lies within the bounds of some streets is far from any of them.
                    let middle = bounds[0].midpoint(bounds[1]);
                    if area.distance(middle - shift) < middle.distance(bounds[0]) {
                        site.areas.push((area, shift));
                    }
                }
            }
        }
        site
    }

    pub fn level(&self) -> Option<&'a Level> {
        if let Surface::Level(level) = self.whole.surface { Some(level) } else { None }
    }

    pub fn is_gentle(&self, [a, b, c]: [Vec3; 3]) -> bool {
        (b - a).cross(c - a).normalize_or_zero().y > libm::cosf(self.whole.settings.slope)
    }

    /// Whether the floor at this height, so many cells into the tile, is inside a closed solid.
    pub fn is_buried(&self, cells: Vec2, floor: f32) -> bool {
        let point = self.frame.point(cells).extend(floor + self.whole.settings.height / 2.0).xzy();
        self.level().is_some_and(|it| it.encloses(point))
    }

    pub fn too_intricate(&self) -> String {
        let Vec2 { x, y: z } = self.bounds[0].midpoint(self.bounds[1]);
        format!(
            "the ground round x = {x:.0} m, z = {z:.0} m has too many pieces for one tile: simplify \
             it, or lower `cell.width` (`--cell`), which makes the tiles smaller"
        )
    }
}
