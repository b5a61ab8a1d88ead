//! An author's own picture file as a body in a flat world.

use crate::{Generator, param};
use liveling_anim::{Body, Flipbook, Sprite};
use liveling_recipes::{Design, ParamKind, Recipe};

pub const GENERATOR: Generator = (
    Recipe {
        name: "image",
        params: &[
            param("file", ParamKind::Image),
            param("width", ParamKind::Length(0.01, 4000.0)),
            param("frames", ParamKind::Whole(1, 64)),
            param("rate", ParamKind::Number(0.0, 60.0)),
        ],
        channels: &[],
    },
    make,
);

fn make(design: &Design) -> Body {
    let Some(image) = design.image("file") else { return Body::default() };
    let sprite = match design.number("frames") {
        Some(frames) => flipbook(image, frames as u32, design.number("rate").unwrap_or(8.0)),
        None => Sprite { width: design.number("width").unwrap_or(image.width), ..image.clone() },
    };
    Body { radius: sprite.width / 2.0, sprite: Some(sprite), ..Body::default() }
}

/// Cuts a strip into frames of equal width.
fn flipbook(strip: &Sprite, frames: u32, rate: f32) -> Sprite {
    let frames = frames.min(strip.columns);
    let columns = strip.columns / frames;
    let frame = |index: u32| {
        let rows = strip.pixels.chunks(strip.columns as usize);
        rows.flat_map(move |row| &row[(index * columns) as usize..][..columns as usize])
    };
    let anchor = [columns, strip.rows()].map(|side| side as i32 / 2);
    let book = Flipbook { frames: frames as u8, rate, once: false, anchor, glow: Vec::new() };
    let pixels = (0..frames).flat_map(frame).copied().collect();
    Sprite {
        columns,
        pixels,
        width: columns as f32,
        flipbook: Some(book),
        drawing: strip.drawing.clone(),
    }
}
