//! A grid over things that never move, each listed in every cell that its box touches.

use glam::Vec2;

/// The lowest and the highest corner.
pub type Bounds = [Vec2; 2];

/// Cells grow until they list each thing no more than this many times, on average.
const REPEATS: usize = 16;

/// A uniform grid that finds the boxes near a place.
#[derive(Debug, Default)]
pub struct Buckets {
    origin: Vec2,
    width: f32,
    last: [usize; 2],
    /// Where each cell's items start, and where the last one's end.
    starts: Vec<u32>,
    items: Vec<u32>,
}

pub(super) fn bounds_of(points: impl IntoIterator<Item = Vec2>) -> Bounds {
    let nothing = [Vec2::INFINITY, Vec2::NEG_INFINITY];
    points.into_iter().fold(nothing, |[low, high], point| [low.min(point), high.max(point)])
}

/// Whether two boxes have any point in common.
#[inline]
pub fn touch(one: Bounds, other: Bounds) -> bool {
    (one[0].cmple(other[1]) & one[1].cmpge(other[0])).all()
}

impl Buckets {
    /// Files each box under every cell that it touches.
    pub fn new(boxes: &[Bounds]) -> Self {
        if boxes.is_empty() {
            return Self::default();
        }
        let [origin, high] = bounds_of(boxes.iter().flatten().copied());
        let (size, count) = (high - origin, boxes.len() as f32);
        let width = (size.element_product() / count).sqrt().max(size.max_element() / count);
        let mut grid = Self { origin, width: width.max(1e-3), ..Self::default() };
        loop {
            grid.last = (size / grid.width).to_array().map(|cells| cells as usize);
            let listed = boxes.iter().map(|&bounds| grid.span(bounds));
            let listed = listed.map(|[low, high]| {
                ((low[0]..=high[0]).count() * (low[1]..=high[1]).count()) as u64
            });
            if listed.sum::<u64>() <= (REPEATS * boxes.len()) as u64 {
                break;
            }
            grid.width *= 2.0;
        }
        let mut starts = vec![0; (grid.last[0] + 1) * (grid.last[1] + 1) + 1];
        boxes.iter().for_each(|&bounds| grid.cells(bounds).for_each(|cell| starts[cell] += 1));
        let mut total = 0;
        for count in &mut starts {
            total += *count;
            *count = total;
        }
        // Filling each cell from its end leaves its start behind.
        let mut items = vec![0; total as usize];
        for (item, &bounds) in boxes.iter().enumerate().rev() {
            grid.cells(bounds).for_each(|cell| {
                starts[cell] -= 1;
                items[starts[cell] as usize] = item as u32;
            });
        }
        (grid.starts, grid.items) = (starts, items);
        grid
    }

    /// The first and the last cell that some bounds touch.
    #[inline]
    fn span(&self, bounds: Bounds) -> [[usize; 2]; 2] {
        bounds.map(|corner| {
            let place = (corner - self.origin) / self.width;
            [(place.x as usize).min(self.last[0]), (place.y as usize).min(self.last[1])]
        })
    }

    fn cells(&self, bounds: Bounds) -> impl Iterator<Item = usize> + use<> {
        let ([low, high], across) = (self.span(bounds), self.last[0] + 1);
        (low[1]..=high[1]).flat_map(move |row| (low[0]..=high[0]).map(move |x| row * across + x))
    }

    /// The side of a cell.
    pub fn width(&self) -> f32 {
        self.width
    }

    /// All that may touch these bounds. One thing may come several times.
    pub fn within(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let listed = |cell: usize| match self.starts.get(cell..cell + 2) {
            Some(&[start, end]) => &self.items[start as usize..end as usize],
            _ => &[],
        };
        self.cells(bounds).flat_map(listed).map(|&item| item as usize)
    }
}
