//! The height of each region in each column of cells, which tells one storey from another.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rerecast::{CompactHeightfield, RegionId};

/// A polygon's straight edges stray at most this many cells from the cells of its region.
const STRAY: i32 = super::outlines::SEAM_ERROR as i32 + 1;

#[derive(Debug)]
pub struct Floors {
    origin: Vec3,
    cell: Vec2,
    size: [i32; 2],
    /// Where each column's floors start, and where the last one's end.
    starts: Vec<u32>,
    /// Each one's region, and its height in cells.
    floors: Vec<(u16, u16)>,
}

impl Floors {
    pub(super) fn of(cells: &CompactHeightfield) -> Self {
        let (mut starts, mut floors) = (vec![0], Vec::new());
        for column in &cells.cells {
            let spans = cells.spans[column.index_range()].iter();
            let spans = spans.filter(|span| span.region != RegionId::NONE);
            floors.extend(spans.map(|span| (span.region.bits(), span.y)));
            starts.push(floors.len() as u32);
        }
        let cell = Vec2::new(cells.cell_size, cells.cell_height);
        let size = [cells.width.into(), cells.height.into()];
        Self { origin: cells.aabb.min, cell, size, starts, floors }
    }

    /// The height of a region's cell at a point, or of one close by.
    pub fn height(&self, region: u16, at: Vec2) -> Option<f32> {
        let [x, z] = ((at - self.origin.xz()) / self.cell.x).to_array().map(|it| it as i32);
        let in_column = |(x, z): (i32, i32)| {
            let inside = (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&z);
            let column = inside.then(|| (z * self.size[0] + x) as usize)?;
            let floors =
                &self.floors[self.starts[column] as usize..self.starts[column + 1] as usize];
            floors.iter().find(|floor| floor.0 == region).map(|floor| floor.1)
        };
        let square = |reach: i32| {
            (-reach..=reach)
                .flat_map(move |down| (-reach..=reach).map(move |by| (x + by, z + down)))
        };
        let cells = (0..=STRAY).flat_map(square).find_map(in_column)?;
        Some(self.origin.y + f32::from(cells) * self.cell.y)
    }
}
