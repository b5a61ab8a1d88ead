//! The heights of a tile's floors, which tell one storey from another.

use crate::buckets::Bounds;
use crate::tile::CELLS;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use rerecast::{CompactHeightfield, RegionId};

/// A polygon's straight edges stray at most this many cells from the cells of its region.
pub(super) const STRAY: u16 = super::outlines::SEAM_ERROR as u16 + 1;
/// Open ground is sampled at the corners of so many squares each way.
const SQUARES: usize = 4;

#[derive(Debug)]
pub enum Floors {
    /// The height of each region in each column of cells.
    Columns {
        origin: Vec3,
        cell: Vec2,
        /// Where each column's floors start, and where the last one's end.
        starts: Vec<u16>,
        /// Each one's region, and its height in cells.
        floors: Vec<(u16, u16)>,
    },
    /// Each region with its height, where all of them are level.
    Level(Vec<(u16, f32)>),
    /// One floor over the whole tile.
    Sampled { bounds: Bounds, heights: [[f32; SQUARES + 1]; SQUARES + 1] },
}

impl Floors {
    pub(super) fn of(cells: &CompactHeightfield) -> Self {
        let (mut starts, mut floors, margin) = (vec![0], Vec::new(), cells.border_size);
        for (x, z) in (0..CELLS).flat_map(|z| (0..CELLS).map(move |x| (x, z))) {
            let spans = cells.spans[cells.cell_at(x + margin, z + margin).index_range()].iter();
            let spans = spans.filter(|span| span.region != RegionId::NONE);
            floors.extend(spans.map(|span| (span.region.bits(), span.y)));
            starts.push(floors.len() as u16);
        }
        let cell = Vec2::new(cells.cell_size, cells.cell_height);
        let origin = cells.aabb.min + Vec3::new(1.0, 0.0, 1.0) * f32::from(margin) * cell.x;
        let mut distinct = floors.clone();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.is_sorted_by(|one, next| one.0 < next.0) {
            let height = |&(region, cells)| (region, origin.y + f32::from(cells) * cell.y);
            return Self::Level(distinct.iter().map(height).collect());
        }
        floors.shrink_to_fit();
        starts.shrink_to_fit();
        Self::Columns { origin, cell, starts, floors }
    }

    pub(super) fn sampled(bounds: Bounds, height: impl Fn(Vec2) -> f32) -> Self {
        let at = |x, z| {
            bounds[0] + (bounds[1] - bounds[0]) * Vec2::new(x as f32, z as f32) / SQUARES as f32
        };
        Self::Sampled {
            bounds,
            heights: std::array::from_fn(|z| std::array::from_fn(|x| height(at(x, z)))),
        }
    }

    /// The height of a region, if it is known to be the same all over.
    pub fn level(&self, region: u16) -> Option<f32> {
        match self {
            Self::Level(heights) => heights.iter().find(|it| it.0 == region).map(|it| it.1),
            Self::Sampled { heights, .. } => Some(heights[0][0])
                .filter(|first| heights.as_flattened().iter().all(|it| it == first)),
            Self::Columns { .. } => None,
        }
    }

    /// The height of a region at a point, or at one close by.
    pub fn height(&self, region: u16, at: Vec2) -> Option<f32> {
        let (origin, cell, starts, floors) = match self {
            Self::Columns { origin, cell, starts, floors } => (origin, cell, starts, floors),
            Self::Level(_) => return self.level(region),
            Self::Sampled { bounds: [low, high], heights } => {
                let share = ((at - *low) / (*high - *low)).clamp(Vec2::ZERO, Vec2::splat(0.9999));
                let place = share * SQUARES as f32;
                let (x, z, within) = (place.x as usize, place.y as usize, place.fract());
                let [far, near] =
                    [z, z + 1].map(|z| heights[z][x].lerp(heights[z][x + 1], within.x));
                return Some(far.lerp(near, within.y));
            }
        };
        let side = i32::from(CELLS);
        let [x, z] =
            ((at - origin.xz()) / cell.x).to_array().map(|it| (it as i32).clamp(0, side - 1));
        let in_column = |(x, z): (i32, i32)| {
            let column = ((0..side).contains(&x) && (0..side).contains(&z))
                .then(|| (z * side + x) as usize)?;
            let floors = &floors[usize::from(starts[column])..usize::from(starts[column + 1])];
            floors.iter().find(|floor| floor.0 == region).map(|floor| floor.1)
        };
        let square = |reach: i32| {
            (-reach..=reach)
                .flat_map(move |down| (-reach..=reach).map(move |by| (x + by, z + down)))
        };
        let around = || (1..=i32::from(STRAY)).flat_map(square).find_map(in_column);
        let cells = in_column((x, z)).or_else(around)?;
        Some(origin.y + f32::from(cells) * cell.y)
    }
}
