//! The heights of a tile's floors, which tell one storey from another.

use super::regions::places;
use glam::{FloatExt, IVec2, U8Vec2, Vec2};
use rerecast::{CompactHeightfield, RegionId};
use std::hash::{Hash, Hasher};

/// A polygon's straight edges stray at most this many cells from the cells of its region.
pub(super) const STRAY: u16 = super::outlines::SEAM_ERROR as u16 + 1;
/// Open ground is sampled at the corners of so many squares each way.
const SQUARES: usize = 4;

/// Points are in cells from the tile's corner, and heights in metres.
#[derive(Debug, PartialEq)]
pub enum Floors {
    Columns(Box<Columns>),
    /// Each region with its height, where all of them are level.
    Level(Box<[(u16, f32)]>),
    /// One floor over the whole tile, with the size of a square.
    Sampled(Box<(Vec2, [[f32; SQUARES + 1]; SQUARES + 1])>),
}

/// The height of each region in each column of cells. Columns that are alike share their floors.
#[derive(Debug, PartialEq)]
pub struct Columns {
    size: U8Vec2,
    bottom: f32,
    cell_height: f32,
    /// Where each column's floors start.
    starts: Box<[u16]>,
    /// Each one's region, and its height in cells. A column's last is followed by [`END`].
    floors: Box<[(u16, u16)]>,
}

const END: (u16, u16) = (RegionId::NONE.bits(), 0);

impl Floors {
    pub(super) fn of(size: U8Vec2, cells: &CompactHeightfield) -> Self {
        let (mut starts, mut floors, margin) = (Vec::new(), Vec::new(), cells.border_size);
        for (x, z) in places([0..size.x.into(), 0..size.y.into()]) {
            let spans = cells.spans[cells.cell_at(x + margin, z + margin).index_range()].iter();
            let (spans, new) = (spans.filter(|span| span.region != RegionId::NONE), floors.len());
            floors.extend(spans.map(|span| (span.region.bits(), span.y)).chain([END]));
            // It is most likely to be like the one to its west or to its north.
            let beside = [1, size.x.into()].map(|back| starts.len().wrapping_sub(back));
            let mut beside = beside.into_iter().filter_map(|at| starts.get(at).copied());
            let same = beside.find(|&it| floors[usize::from(it)..].starts_with(&floors[new..]));
            floors.truncate(same.map_or(floors.len(), |_| new));
            starts.push(same.unwrap_or(new as u16));
        }
        let (bottom, cell_height) = (cells.aabb.min.y, cells.cell_height);
        let mut distinct: Vec<_> = floors.iter().copied().filter(|&it| it != END).collect();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.is_sorted_by(|one, next| one.0 < next.0) {
            let height = |&(region, cells)| (region, bottom + f32::from(cells) * cell_height);
            return Self::Level(distinct.iter().map(height).collect());
        }
        Self::Columns(Box::new(Columns {
            size,
            bottom,
            cell_height,
            starts: starts.into(),
            floors: floors[..].into(),
        }))
    }

    pub(super) fn sampled(size: U8Vec2, height: impl Fn(Vec2) -> f32) -> Self {
        let square = size.as_vec2() / SQUARES as f32;
        let row = |z| std::array::from_fn(|x| height(Vec2::new(x as f32, z as f32) * square));
        Self::Sampled(Box::new((square, std::array::from_fn(row))))
    }

    /// The height of a region, if it is known to be the same all over.
    pub fn level(&self, region: u16) -> Option<f32> {
        match self {
            Self::Level(heights) => heights.iter().find(|it| it.0 == region).map(|it| it.1),
            Self::Sampled(sampled) => Some(sampled.1[0][0])
                .filter(|first| sampled.1.as_flattened().iter().all(|it| it == first)),
            Self::Columns(_) => None,
        }
    }

    /// The height of a region at a point, or at one close by.
    pub fn height(&self, region: u16, at: Vec2) -> Option<f32> {
        let Columns { size, bottom, cell_height, starts, floors } = match self {
            Self::Columns(columns) => &**columns,
            Self::Level(_) => return self.level(region),
            Self::Sampled(sampled) => {
                let (square, heights) = &**sampled;
                let place = (at / *square).clamp(Vec2::ZERO, Vec2::splat(0.9999 * SQUARES as f32));
                let (x, z, within) = (place.x as usize, place.y as usize, place.fract());
                let [far, near] =
                    [z, z + 1].map(|z| heights[z][x].lerp(heights[z][x + 1], within.x));
                return Some(far.lerp(near, within.y));
            }
        };
        let size = size.as_ivec2();
        let [x, z] = at.as_ivec2().clamp(IVec2::ZERO, size - 1).to_array();
        let in_column = |(x, z): (i32, i32)| {
            let column = ((0..size.x).contains(&x) && (0..size.y).contains(&z))
                .then(|| (z * size.x + x) as usize)?;
            let mut floors = floors[starts[column].into()..].iter().take_while(|&&it| it != END);
            floors.find(|floor| floor.0 == region).map(|floor| floor.1)
        };
        let square = |reach: i32| {
            (-reach..=reach)
                .flat_map(move |down| (-reach..=reach).map(move |by| (x + by, z + down)))
        };
        let around = || (1..=i32::from(STRAY)).flat_map(square).find_map(in_column);
        let cells = in_column((x, z)).or_else(around)?;
        Some(bottom + f32::from(cells) * cell_height)
    }
}

impl Hash for Floors {
    fn hash<H: Hasher>(&self, digest: &mut H) {
        let add = |height: &f32| height.to_bits().hash(digest);
        match self {
            Self::Columns(columns) => (&columns.starts, &columns.floors).hash(digest),
            Self::Level(heights) => heights.iter().map(|it| &it.1).for_each(add),
            Self::Sampled(sampled) => sampled.1.as_flattened().iter().for_each(add),
        }
    }
}
