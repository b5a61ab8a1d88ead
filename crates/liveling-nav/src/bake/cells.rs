//! The stages that work on cells: which can be stood on, and to which area each belongs.

use super::Site;
use crate::buckets::{Bounds, bounds_of};
use crate::{Outline, Settings};
use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};

/// Columns of cells: a square of 400 m, with the usual cells.
const MOST_COLUMNS: f32 = 4_200_000.0;
const LONGEST_SIDE: f32 = 4096.0;
const TALLEST: f32 = 30_000.0;
/// Cells that all the triangles pass through, each counted once for each triangle.
const MOST_WORK: f32 = 40e6;
/// A cell names its neighbour in the next column with six bits.
const MOST_STOREYS: usize = 60;

/// Refuses a site of this width, height and depth if it would take too many cells.
pub fn check_size(size: Vec3, settings: &Settings) -> Result<(), String> {
    let (columns, cell) = ((size.xz() / settings.cell_width).ceil(), settings.cell_width);
    if columns.element_product() > MOST_COLUMNS || columns.max_element() > LONGEST_SIDE {
        return Err(format!(
            "the ground is {:.0} m by {:.0} m, which is {} by {} cells of {cell} m, and a mesh has \
             at most {MOST_COLUMNS} cells and {LONGEST_SIDE} along a side: widen the cells, or see \
             that it is in metres",
            size.x, size.z, columns.x, columns.y
        ));
    }
    if size.y / settings.cell_height > TALLEST {
        return Err(format!(
            "the ground is {:.0} m tall, and a mesh has at most {TALLEST} cells of {} m in height",
            size.y, settings.cell_height
        ));
    }
    Ok(())
}

fn check_work(triangles: &[[Vec3; 3]], cell: f32) -> Result<(), String> {
    let covered = |triangle: &[Vec3; 3]| {
        let [a, b, c] = triangle.map(|corner| corner.xz() / cell);
        let [low, high] = bounds_of([a, b, c]);
        f64::from((b - a).perp_dot(c - a).abs() / 2.0 + (high - low).element_sum())
    };
    let fits = triangles.iter().map(covered).sum::<f64>() <= f64::from(MOST_WORK);
    fits.then_some(()).ok_or_else(|| {
        format!("its faces cover more than {MOST_WORK} cells in all: remove those that are hidden")
    })
}

/// The cells with room to stand in, at least the agent's radius from any wall or ledge.
pub(super) fn voxelise(site: &Site) -> Result<CompactHeightfield, String> {
    let Settings { radius, height, step, slope, cell_width, cell_height, .. } = site.settings;
    let [low, high] = site.level.bounds();
    check_size(high - low, &site.settings)?;
    check_work(site.level.triangles(), cell_width)?;
    // The nudges keep 0.4 / 0.1 at 4, however it was rounded.
    let headroom = (height / cell_height - 1e-3).ceil() as u16;
    let climb = (step / cell_height + 1e-3) as u16;
    let max = (high + Vec3::Y * cell_height).max(low + cell_width);
    let builder =
        HeightfieldBuilder { aabb: Aabb3d { min: low, max }, cell_size: cell_width, cell_height };
    let mut field = builder.build().map_err(|why| why.to_string())?;
    let steepest = libm::cosf(slope);
    for &[a, b, c] in site.level.triangles() {
        let gentle = (b - a).cross(c - a).normalize_or_zero().y > steepest;
        let area = if gentle { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        let corners = [a, b, c].map(Vec3A::from);
        field.rasterize_triangle(corners, area, climb).map_err(|why| why.to_string())?;
    }
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(headroom, climb);
    field.filter_walkable_low_height_spans(headroom);
    check_storeys(&field)?;
    let mut cells = field.into_compact(headroom, climb).map_err(|why| why.to_string())?;
    cells.erode_walkable_area((radius / cell_width - 1e-3).ceil() as u16);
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

/// Takes out what is off the ground or too near a block. Blocks are measured to exactly, where
/// triangles are rounded to cells twice over, so a doorway keeps more of its width.
pub(super) fn carve(cells: &mut CompactHeightfield, site: &Site) {
    let Settings { radius, height, cell_width, .. } = site.settings;
    let berth = radius + cell_width / 2.0;
    each_within(cells, site.level.bounds().map(Vec3::xz), |place, area| {
        if !(site.within)(place.xz()) {
            *area = AreaType::NOT_WALKABLE;
        }
    });
    for block in site.blocks {
        // A cell's floor is up to a cell above the true one. Nobody steps onto even a low block.
        let lowest = block.bottom - height + cells.cell_height + 1e-3;
        let heights = lowest..block.top.max(block.bottom + height / 2.0);
        let [low, high] = block.bounds();
        each_within(cells, [low - berth, high + berth], |place, area| {
            if heights.contains(&place.y) && block.nearest(place.xz()).distance(place.xz()) < berth
            {
                *area = AreaType::NOT_WALKABLE;
            }
        });
    }
}

/// Numbers the areas from 1.
pub(super) fn paint(cells: &mut CompactHeightfield, site: &Site) {
    for (area, number) in site.areas.iter().zip(1..) {
        // The cheapest route hugs an area's edge, so a good one is narrowed to keep both feet on it.
        let inset = match area.outline {
            _ if area.cost >= site.settings.cost => 0.0,
            Outline::Paths { width, .. } => site.settings.radius.min(width / 4.0),
            Outline::Polygon(_) => site.settings.radius / 2.0,
        };
        for &shift in site.shifts {
            each_within(cells, area.bounds().map(|corner| corner + shift), |place, painted| {
                if area.distance(place.xz() - shift) < -inset {
                    *painted = AreaType(number);
                }
            });
        }
    }
}
