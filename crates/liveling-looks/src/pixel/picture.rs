//! An author's own pixel art: drawn in text, painted by a formula, or both.

use super::{At, Dot, Plate, area, bind, cells, dither};
use crate::{Generator, param};
use liveling_anim::Body;
use liveling_recipes::{Catalogue, Design, Grid, ParamKind, Recipe};

pub const GENERATOR: Generator = (
    Recipe {
        name: "pixels",
        params: &[param("picture", ParamKind::Entry(&PICTURES))],
        channels: &[],
    },
    make,
);

const PICTURES: Catalogue = Catalogue {
    name: "pictures",
    params: &[
        param("inks", ParamKind::List(&ParamKind::Colour)),
        param("covers", ParamKind::List(&ParamKind::Number(0.0, 1.0))),
        param("glowing", ParamKind::List(&ParamKind::Whole(1, 256))),
        param("outline", ParamKind::Colour),
        param("drawing", ParamKind::List(&ParamKind::Grid("123456789"))),
        param("paint", ParamKind::Formula(&["x", "y", "time", "dither"])),
        param("columns", ParamKind::Whole(1, 1024)),
        param("rows", ParamKind::Whole(1, 1024)),
        param("frames", ParamKind::Whole(1, 64)),
        param("rate", ParamKind::Number(0.0, 60.0)),
        param("once", ParamKind::Switch),
    ],
};

/// A picture has no more frames than fit in this many pixels.
const MOST_PIXELS: i32 = 1 << 20;
/// Room for an outline and a glow.
const MARGIN: i32 = 5;

fn make(design: &Design) -> Body {
    let Some(picture) = design.entry("picture") else { return Body::default() };
    let drawings: Vec<&Grid> = picture.grids("drawing").collect();
    let [columns, rows] = [("columns", 0), ("rows", 1)].map(|(key, axis)| {
        let drawn = drawings.iter().map(|grid| grid.size()[axis]).max();
        picture.number(key).map(|given| given as i32).or(drawn).unwrap_or(16)
    });
    let frames = picture.number("frames").map_or(drawings.len().clamp(1, 64) as i32, |n| n as i32);
    let frames = frames.min(MOST_PIXELS / (columns * rows));
    let inks = inks(picture);
    let dot = |[x, y]: At, ink: usize| {
        Some(([x - columns / 2, y - rows / 2], *inks.get(ink.checked_sub(1)?)?))
    };

    let draw = |frame: i32| {
        let mut dots = Vec::new();
        if let Some(paint) = picture.formula("paint") {
            let time = frame as f32 / frames as f32;
            let ink = |at: At| paint.at(&[at[0] as f32, at[1] as f32, time, dither(at)], 0);
            let all = area([0, 0], [columns - 1, rows - 1]);
            dots.extend(all.filter_map(|at| dot(at, ink(at) as usize)));
        }
        if let Some(grid) = drawings.get(frame as usize * drawings.len() / frames as usize) {
            dots.extend(cells(grid).filter_map(|(at, cell)| dot(at, usize::from(cell - b'0'))));
        }
        let reach = [columns, rows].map(|side| side / 2 + MARGIN);
        let mut plate = Plate::new(reach.map(|far| -far), reach);
        plate.stamp(&dots, picture.colour("outline").map(Dot::from));
        plate
    };
    let (rate, once) = (picture.number("rate").unwrap_or(8.0), picture.switch("once"));
    bind((0..frames).map(draw).collect(), rate, once == Some(true))
}

fn inks(picture: &Design) -> Vec<Dot> {
    let covers = picture.numbers("covers").chain(std::iter::repeat(1.0));
    let ink = |((colour, cover), number): (_, u16)| {
        let glows = picture.numbers("glowing").any(|glowing| glowing == f32::from(number));
        Dot { colour, cover, glows }
    };
    picture.colours("inks").zip(covers).zip(1..).map(ink).collect()
}
