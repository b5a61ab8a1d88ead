//! Simple shapes of light, for a flat world. Each is white, so that a `tint` gives it its colour.

use crate::{Generator, param};
use glam::Vec2;
use liveling_anim::{Body, Sprite};
use liveling_recipes::{Design, ParamKind, Recipe};

pub const GENERATOR: Generator = (
    Recipe {
        name: "glow",
        params: &[
            param("shape", ParamKind::Choice(&["dot", "dart", "diamond", "ring", "star"])),
            param("size", ParamKind::Length(0.01, 2000.0)),
        ],
        channels: &[],
    },
    make,
);

const COLUMNS: u32 = 128;
/// The picture is this many times as wide as the shape, to leave room for its halo.
const REACH: f32 = 2.6;
const USUAL_SIZE: f32 = 12.0;

fn make(design: &Design) -> Body {
    let shape = design.choice("shape").unwrap_or("dot");
    let size = design.number("size").unwrap_or(USUAL_SIZE);
    let pixel = 2.0 * REACH / COLUMNS as f32;
    let pixels = (0..COLUMNS * COLUMNS).map(|index| {
        let at = Vec2::new((index % COLUMNS) as f32, (index / COLUMNS) as f32);
        let at = (at + 0.5) * pixel - REACH;
        let outside = distance(shape, at.with_y(at.y.abs()));
        let solid = (0.5 - outside / pixel).clamp(0.0, 1.0);
        // The halo is gone before the picture's edge, which would otherwise show as a square.
        let window = (1.0 - at.length_squared() / (REACH * REACH)).max(0.0);
        let halo = 0.42 * window * window / (1.0 + 4.5 * outside.max(0.0));
        let light = (255.0 * (halo + (1.0 - halo) * solid)).round() as u8;
        [light, light, light, 0]
    });
    let sprite = Sprite {
        columns: COLUMNS,
        pixels: pixels.collect(),
        width: REACH * size,
        flipbook: None,
        drawing: None,
    };
    Body { sprite: Some(sprite), radius: size / 2.0, ..Body::default() }
}

/// How far a point with no negative y lies outside a shape that spans x from −1 to 1.
fn distance(shape: &str, at: Vec2) -> f32 {
    match shape {
        "dart" => outline(&[(1.0, 0.0), (-0.9, 0.72), (-0.42, 0.0)], at),
        "diamond" => outline(&[(1.0, 0.0), (0.1, 0.42), (-1.0, 0.0)], at),
        "ring" => (at.length() - 0.9).abs() - 0.07,
        "star" => {
            let at = Vec2::new(at.abs().max_element(), at.abs().min_element());
            outline(&[(1.0, 0.0), (0.3, 0.045), (0.12, 0.12), (0.0, 0.12)], at)
        }
        _ => at.length() - 1.0,
    }
}

/// The distance from half a polygon that is closed along the x axis, negative inside.
fn outline(corners: &[(f32, f32)], at: Vec2) -> f32 {
    let (mut nearest, mut inside) = (f32::MAX, false);
    for side in corners.windows(2) {
        let (from, to) = (Vec2::from(side[0]), Vec2::from(side[1]));
        let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        nearest = nearest.min(at.distance(from.lerp(to, along)));
        // A ray from the point along y crosses an odd number of sides if it starts inside.
        let spans = (from.x > at.x) != (to.x > at.x);
        inside ^= spans && at.y < from.y + (to.y - from.y) * (at.x - from.x) / (to.x - from.x);
    }
    if inside { -nearest } else { nearest }
}
