//! Bakes a navigation mesh, by the method of Mikko Mononen's Recast, through the crate `rerecast`.

mod cells;
mod floors;
mod holes;
mod outlines;
mod regions;

pub use cells::check_size;
pub(super) use floors::Floors;

use crate::mesh::NavMesh;
use crate::{Area, Block, Level, Settings};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rerecast::{CompactHeightfield, PolygonNavmesh};

/// All that a mesh is baked from.
pub struct Site<'a> {
    /// The agent's size and the cells'.
    pub settings: Settings,
    /// The ground.
    pub level: &'a Level,
    /// Whether floors may lie above floors. Otherwise the mesh keeps no heights.
    pub storeys: bool,
    /// Whether a walker may stand at a point, as far as the edge of the ground goes.
    pub within: &'a dyn Fn(Vec2) -> bool,
    /// The obstacles that stand on it.
    pub blocks: &'a [Block],
    /// The parts of it that have a cost of their own.
    pub areas: &'a [Area],
    /// The areas are laid once at each of these offsets.
    pub shifts: &'a [Vec2],
}

/// An error names the cause, and the likely fix.
pub fn bake(site: &Site) -> Result<NavMesh, String> {
    site.settings.check()?;
    let mut cells = cells::voxelise(site)?;
    cells::carve(&mut cells, site);
    cells::paint(&mut cells, site);
    cells.build_distance_field();
    // A region that winds over itself has no outline, and only merging makes such regions.
    let polygons =
        polygons(&mut cells, regions::SMALLEST_REGION).or_else(|_| polygons(&mut cells, 0))?;
    let floors = site.storeys.then(|| Floors::of(&cells));
    let cost =
        |area: u8| site.areas.get(usize::from(area) - 1).map_or(site.settings.cost, |it| it.cost);
    let mut mesh = NavMesh::link(&polygons, cost, floors, site.settings);
    if site.storeys {
        mesh.close_islands(|point| is_entombed(site, point));
    }
    mesh.has_ground().then_some(mesh).ok_or_else(|| no_ground(site))
}

impl NavMesh {
    /// Bakes a level by itself.
    pub fn of_level(level: &Level, settings: Settings) -> Result<Self, String> {
        let (within, storeys) = (&|_| true, true);
        bake(&Site { settings, level, storeys, within, blocks: &[], areas: &[], shifts: &[] })
    }
}

fn polygons(cells: &mut CompactHeightfield, merge: u16) -> Result<PolygonNavmesh, String> {
    let polygons = regions::part(cells, merge).and_then(|()| outlines::polygons(cells));
    polygons.ok_or_else(|| {
        "the ground is too intricate to bake: simplify it, or widen the cells".into()
    })
}

/// Whether a point of a floor is inside a closed solid, where all that it sees are backs of faces.
fn is_entombed(site: &Site, point: Vec3) -> bool {
    let ([low, high], eye) = (site.level.bounds(), point + Vec3::Y * site.settings.height / 2.0);
    let around = (0..7).map(|turn| Vec2::from_angle(0.3 + 0.9 * turn as f32).extend(0.0).xzy());
    around.chain([Vec3::Y]).all(|way| {
        site.level.ray(eye, eye + way * low.distance(high)).is_some_and(|(_, behind)| behind)
    })
}

fn no_ground(site: &Site) -> String {
    let Settings { radius, height, slope, .. } = site.settings;
    let normals = site.level.triangles().iter().map(|&[a, b, c]| (b - a).cross(c - a));
    let facing = |way: Vec3| -> f32 {
        let flat = |normal: &Vec3| normal.dot(way) > libm::cosf(slope) * normal.length();
        normals.clone().filter(flat).map(Vec3::length).sum()
    };
    let cause = if facing(Vec3::Y) > 0.0 {
        format!("no floor is wide enough for a radius of {radius} m, with {height} m of headroom")
    } else if facing(Vec3::NEG_Y) > 0.0 {
        "every level face points down, so flip them".into()
    } else {
        format!("every face is steeper than {:.0}°, and y must be up", slope.to_degrees())
    };
    format!("there is no walkable ground: {cause}")
}
