//! The stages that work on a tile's cells: which can be stood on, and what covers each.

use super::site::{Door, TileSite};
use crate::buckets::Bounds;
use crate::mesh::NOWHERE;
use crate::{AreaShape, Block, Settings};
use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};

/// A cell names its neighbour in the next column with six bits.
const MOST_STOREYS: usize = 60;

/// What a cell's area stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Cover {
    pub cost: f32,
    pub door: u32,
}

/// The cells that a walker keeps from walls and ledges.
fn erosion(settings: &Settings) -> u16 {
    (settings.radius / settings.cell_width - 1e-3).ceil() as u16
}

/// The cells round a tile that bear on it.
pub(super) fn margin(settings: &Settings) -> u16 {
    erosion(settings) + 2
}

/// The cells with room to stand in, at least the agent's radius from any wall or ledge.
pub(super) fn voxelise(site: &TileSite) -> Result<CompactHeightfield, String> {
    let Settings { height, step, cell_width, cell_height, .. } = site.whole.settings;
    let [low, high] = site.whole.bounds();
    // The nudges keep 0.4 / 0.1 at 4, however it was rounded.
    let headroom = (height / cell_height - 1e-3).ceil() as u16;
    let climb = (step / cell_height + 1e-3) as u16;
    // The corners are taken from the tile's own, so that far from the origin they are as fine.
    let size = (site.cells.as_vec2() + f32::from(2 * site.margin)) * cell_width;
    let origin = site.bounds[0].extend(low.y).xzy();
    let aabb = Aabb3d { min: Vec3::ZERO, max: size.extend(high.y - low.y + cell_height).xzy() };
    let builder = HeightfieldBuilder { aabb, cell_size: cell_width, cell_height };
    let mut field = builder.build().map_err(|why| why.to_string())?;
    for &triangle in &site.triangles {
        let area = if site.is_gentle(triangle) {
            AreaType::DEFAULT_WALKABLE
        } else {
            AreaType::NOT_WALKABLE
        };
        let corners = triangle.map(|corner| Vec3A::from(corner - origin));
        field.rasterize_triangle(corners, area, climb).map_err(|why| why.to_string())?;
    }
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(headroom, climb);
    field.filter_walkable_low_height_spans(headroom);
    check_storeys(&field)?;
    let mut cells = field.into_compact(headroom, climb).map_err(|why| why.to_string())?;
    cells.erode_walkable_area(erosion(&site.whole.settings));
    (cells.aabb.min, cells.aabb.max) = (origin, origin + cells.aabb.max);
    Ok(cells)
}

fn check_storeys(field: &Heightfield) -> Result<(), String> {
    let storeys = |lowest: &Option<_>| {
        let keys = std::iter::successors(*lowest, |&key| field.span(key).next);
        keys.filter(|&key| field.span(key).area.is_walkable()).count()
    };
    let fits = field.spans.iter().all(|column| storeys(column) <= MOST_STOREYS);
    fits.then_some(())
        .ok_or_else(|| format!("a level has at most {MOST_STOREYS} floors above one another"))
}

/// Visits the place and the area of each walkable cell within some bounds.
fn each_within(
    cells: &mut CompactHeightfield,
    bounds: Bounds,
    mut visit: impl FnMut(Vec3, &mut AreaType),
) {
    let (origin, width) = (cells.aabb.min, cells.cell_size);
    let [low, high] = bounds.map(|corner| (corner - origin.xz()) / width);
    for z in low.y as u16..((high.y + 1.0) as u16).min(cells.height) {
        for x in low.x as u16..((high.x + 1.0) as u16).min(cells.width) {
            let at = origin.xz() + (Vec2::new(x.into(), z.into()) + 0.5) * width;
            for index in cells.cell_at(x, z).index_range() {
                let height = origin.y + f32::from(cells.spans[index].y) * cells.cell_height;
                if cells.areas[index].is_walkable() {
                    visit(Vec3::new(at.x, height, at.y), &mut cells.areas[index]);
                }
            }
        }
    }
}

/// Gives an area to the cells on which a walker would touch a block. Blocks are measured to exactly,
/// where triangles are rounded to cells twice over, so a doorway keeps more of its width.
fn mark(cells: &mut CompactHeightfield, block: &Block, settings: &Settings, with: AreaType) {
    let Settings { radius, height, cell_width, cell_height, .. } = *settings;
    let berth = radius + cell_width / 2.0 - 1e-3;
    // A cell's floor is up to a cell above the true one. Nobody steps onto even a low block.
    let heights =
        block.bottom - height + cell_height + 1e-3..block.top.max(block.bottom + height / 2.0);
    let [low, high] = block.bounds();
    each_within(cells, [low - berth, high + berth], |place, area| {
        if heights.contains(&place.y) && block.nearest(place.xz()).distance(place.xz()) < berth {
            *area = with;
        }
    });
}

/// Takes out what is off the ground or too near a block.
pub(super) fn carve(cells: &mut CompactHeightfield, site: &TileSite) {
    each_within(cells, site.bounds, |place, area| {
        if !(site.whole.within)(place.xz()) {
            *area = AreaType::NOT_WALKABLE;
        }
    });
    for block in &site.blocks {
        mark(cells, block, &site.whole.settings, AreaType::NOT_WALKABLE);
    }
}

/// A metre within furniture costs as much as so many outside it.
const FURNITURE: f32 = 20.0;

/// Marks the areas and the thresholds of the doors. Gives what each number of an area stands for.
pub(super) fn paint(cells: &mut CompactHeightfield, site: &TileSite) -> Result<Vec<Cover>, String> {
    let settings = &site.whole.settings;
    // The number 0 is for what cannot be walked on.
    let mut covers = vec![Cover { cost: settings.cost, door: NOWHERE }; 2];
    each_within(cells, site.bounds, |_, area| *area = AreaType(1));
    let mut number = |cover: Cover| {
        let known = covers[1..].iter().position(|&it| it == cover).map(|it| it + 1);
        covers.extend(known.is_none().then_some(cover));
        u8::try_from(known.unwrap_or(covers.len() - 1))
            .map(AreaType)
            .map_err(|_| site.too_intricate())
    };
    for &(area, shift) in &site.areas {
        // The cheapest route hugs an area's edge, so a good one is narrowed to keep both feet on it.
        let inset = match area.outline {
            _ if area.cost >= settings.cost => 0.0,
            AreaShape::Paths { width, .. } => settings.radius.min(width / 4.0),
            AreaShape::Polygon(_) => settings.radius / 2.0,
        };
        let number = number(Cover { cost: area.cost, door: NOWHERE })?;
        // A cell is on the same side of the edge as one that is nearer to it than to the edge.
        let (mut measured, mut outside) = (Vec2::ZERO, 0.0_f32);
        each_within(cells, area.bounds().map(|corner| corner + shift), |place, painted| {
            let at = place.xz() - shift;
            if at.distance(measured) >= outside.abs() - 0.02 {
                (measured, outside) = (at, area.distance(at) + inset);
            }
            if area.is_on(place.y) && outside < 0.0 {
                *painted = number;
            }
        });
    }
    for (at, door) in site.doors.iter().enumerate() {
        // A door costs as little as any ground, so that a path through one is not broken by it.
        let cost = site.areas.iter().map(|(area, _)| area.cost).fold(settings.cost, f32::min);
        let cost = if door.is_furniture { FURNITURE * settings.cost } else { cost };
        // A cell has one door, so where several share a gap each shows on both sides of the next.
        let later = site.doors[at + 1..].iter().filter(|it| share_a_gap(door, it, settings));
        let half = door.leaf.half + Vec2::Y * 1.5 * settings.cell_width * later.count() as f32;
        let number = number(Cover { cost, door: door.key })?;
        mark(cells, &Block { half, ..door.leaf }, settings, number);
    }
    Ok(covers)
}

fn share_a_gap(one: &Door, other: &Door, settings: &Settings) -> bool {
    let is_furniture = one.is_furniture || other.is_furniture;
    let (one, other) = (&one.leaf, &other.leaf);
    let is_level = one.bottom < other.top && other.bottom < one.top;
    let apart = other.nearest(one.centre).distance(one.centre);
    !is_furniture && is_level && apart < 2.0 * settings.cell_width
}
