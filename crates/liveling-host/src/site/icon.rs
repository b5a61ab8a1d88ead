//! A site's icon as an app: the figure of the viewer's `icon.svg`, in the world's colours.

use liveling_formula::Colour;
use liveling_view::Palette;

/// In pixels: those that browsers ask for.
pub const SIDES: [u32; 2] = [192, 512];
/// The picture's width, where the figure's is 26. A launcher may cut off a tenth all round.
const SPAN: f32 = 44.0;
/// Samples along each side of a pixel.
const SAMPLES: u32 = 3;
const WHITE: [u8; 3] = [0xff; 3];
const PUPIL: [u8; 3] = [0x3a, 0x2c, 0x33];

pub fn name(side: u32) -> String {
    format!("icon-{side}.png")
}

/// The colour at a point, with the origin in the middle and y downward.
fn shade(x: f32, y: f32, paper: [u8; 3], coat: [u8; 3]) -> [u8; 3] {
    let within = |x: f32, y: f32, wide: f32, tall: f32| {
        (x / wide) * (x / wide) + (y / tall) * (y / tall) < 1.0
    };
    let from_eye = x - 5.0_f32.copysign(x);
    if within(from_eye - 1.0, y, 2.2, 2.2) {
        PUPIL
    } else if within(from_eye, y + 0.5, 4.0, 4.0) {
        WHITE
    } else if within(x, y - 3.5, 13.0, if y < 3.5 { 16.0 } else { 9.0 }) {
        coat
    } else {
        paper
    }
}

/// As a PNG.
pub fn draw(side: u32, palette: &Palette) -> Vec<u8> {
    let [paper, coat] =
        [&palette.paper, &palette.accent].map(|text| Colour::parse(text).map_or(WHITE, |it| it.0));
    let place = |sample: u32| ((sample as f32 + 0.5) / (side * SAMPLES) as f32 - 0.5) * SPAN;
    let mut pixels = Vec::new();
    for (row, column) in (0..side * side).map(|pixel| (pixel / side, pixel % side)) {
        let mut sum = [0; 3];
        for sample in 0..SAMPLES * SAMPLES {
            let (x, y) = (column * SAMPLES + sample % SAMPLES, row * SAMPLES + sample / SAMPLES);
            let colour = shade(place(x), place(y), paper, coat);
            sum = [0, 1, 2].map(|part| sum[part] + u32::from(colour[part]));
        }
        pixels.push(sum.map(|part| (part / (SAMPLES * SAMPLES)) as u8));
    }
    liveling_assets::encode_png(side, &pixels)
}
