//! What a mesh is baked from: a level's triangles, solids, walls and areas.

mod area;
mod block;
mod level;
mod wall;

pub use area::{Area, AreaShape, MOST_AREAS};
pub use block::Block;
pub use level::Level;
pub use wall::{Gap, Run, Wall};

use crate::nearest_on;
use glam::Vec2;

/// The segments of a line of points.
fn segments(points: &[Vec2], closed: bool) -> impl Iterator<Item = [Vec2; 2]> {
    let closing = points.last().zip(points.first()).filter(|_| closed);
    let open = points.windows(2).map(|pair| [pair[0], pair[1]]);
    open.chain(closing.map(|(&last, &first)| [last, first]))
}

fn distance_to_line(points: &[Vec2], closed: bool, at: Vec2) -> f32 {
    let apart = |segment| nearest_on(segment, at).distance_squared(at);
    segments(points, closed).map(apart).fold(f32::INFINITY, f32::min).sqrt()
}

/// Negative inside.
fn distance_to_polygon(corners: &[Vec2], at: Vec2) -> f32 {
    let passes_right = |[from, to]: &[Vec2; 2]| {
        (from.y > at.y) != (to.y > at.y)
            && at.x < from.x + (to.x - from.x) * (at.y - from.y) / (to.y - from.y)
    };
    let inside = segments(corners, true).filter(passes_right).count() % 2 == 1;
    distance_to_line(corners, true, at) * if inside { -1.0 } else { 1.0 }
}
