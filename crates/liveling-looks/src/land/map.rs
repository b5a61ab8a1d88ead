//! Maps how far each square of the ground is from the areas and from anything solid.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use liveling_recipes::{GroundMap, Site};

/// A square is this many metres wide, unless that would take more than [`MOST_TEXELS`] a side.
const TEXEL: f32 = 0.2;
const MOST_TEXELS: f32 = 768.0;
/// The distances that a byte spans, as [`GroundMap`] states them.
const FROM_AREA: [f32; 2] = [-1.0, 1.0];
const FROM_BARRIER: [f32; 2] = [-0.25, 2.0];

fn byte(distance: f32, [least, most]: [f32; 2]) -> u8 {
    (255.0 * (distance - least) / (most - least)).round() as u8
}

/// Of the ground within `reach` of the site's middle. Barriers are left off unless they are wanted.
pub(super) fn survey(site: &Site, reach: Vec2, with_barriers: bool) -> GroundMap {
    let barriers = if with_barriers { site.barriers } else { &[] };
    let is_blank = barriers.is_empty() && site.areas.is_empty();
    let most = Vec2::splat(if is_blank { 1.0 } else { MOST_TEXELS });
    let size = (2.0 * reach / TEXEL).ceil().min(most).as_uvec2();
    let (origin, step) = (site.centre - reach, 2.0 * reach / size.as_vec2());
    let within = |[low, high]: [Vec2; 2], margin: f32| {
        let [first, last] =
            [low - margin, high + margin].map(|at| ((at - origin) / step).as_uvec2());
        let last = last.min(size - 1);
        let squares =
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)));
        squares
            .map(move |it| ((it.y * size.x + it.x) as usize, origin + (it.as_vec2() + 0.5) * step))
    };

    let mut texels = vec![[u8::MAX, 0, u8::MAX, u8::MAX]; size.element_product() as usize];
    for (area, index) in site.areas.iter().zip(0..=u8::MAX) {
        for (texel, at) in within(area.bounds, FROM_AREA[1]) {
            let (distance, [nearest, which, ..]) = ((area.distance)(at), &mut texels[texel]);
            if distance < 0.0 || byte(distance, FROM_AREA) < *nearest {
                *which = index;
            }
            *nearest = byte(distance, FROM_AREA).min(*nearest);
        }
    }
    for barrier in barriers {
        let (centre, radius) =
            (Vec3::from(barrier.centre).xz(), Vec3::from(barrier.half).xz().length());
        for (texel, at) in within([centre; 2], radius + FROM_BARRIER[1]) {
            texels[texel][2] = byte(barrier.distance(at), FROM_BARRIER).min(texels[texel][2]);
        }
    }
    GroundMap { size, texels }
}
