//! Refuses a site that would take too long to bake, before any of it is baked.

use super::{Site, Surface};
use crate::Settings;
use crate::buckets::bounds_of;
use glam::{Vec3, Vec3Swizzles};

/// Columns of cells: a square of 2.2 km, with the usual cells.
const MOST_COLUMNS: f32 = 121e6;
const LONGEST_SIDE: f32 = 100_000.0;
const TALLEST: f32 = 30_000.0;
/// Cells that all the triangles pass through, each counted once for each triangle.
const MOST_WORK: f32 = 500e6;

/// Refuses a site of this width, height and depth if it would take too many cells.
pub fn check_size(size: Vec3, settings: &Settings) -> Result<(), String> {
    let (columns, cell) = ((size.xz() / settings.cell_width).ceil(), settings.cell_width);
    let excess =
        (columns.element_product() / MOST_COLUMNS).sqrt().max(columns.max_element() / LONGEST_SIDE);
    if excess > 1.0 {
        return Err(format!(
            "the ground is {:.0} m by {:.0} m, which is {} by {} cells of {cell} m, and a mesh has \
             at most {MOST_COLUMNS} cells and {LONGEST_SIDE} along a side: raise `cell.width` \
             (`--cell`) to {:.2} m, or see that it is in metres",
            size.x,
            size.z,
            columns.x,
            columns.y,
            cell * excess + 0.01
        ));
    }
    if size.y / settings.cell_height > TALLEST {
        return Err(format!(
            "the ground is {:.0} m tall, and a mesh has at most {TALLEST} cells of {} m in height: \
             raise `cell.height` (`--cell`), or see that it is in metres",
            size.y, settings.cell_height
        ));
    }
    Ok(())
}

pub(super) fn check(site: &Site) -> Result<(), String> {
    let [low, high] = site.bounds();
    check_size(high - low, &site.settings)?;
    let Surface::Level(level) = site.surface else { return Ok(()) };
    let covered = |triangle: &[Vec3; 3]| {
        let [a, b, c] = triangle.map(|corner| corner.xz() / site.settings.cell_width);
        let [low, high] = bounds_of([a, b, c]);
        f64::from((b - a).perp_dot(c - a).abs() / 2.0 + (high - low).element_sum())
    };
    let fits = level.triangles().iter().map(covered).sum::<f64>() <= f64::from(MOST_WORK);
    fits.then_some(()).ok_or_else(|| {
        format!("its faces cover more than {MOST_WORK} cells in all: remove those that are hidden")
    })
}
