//! A fish's own colours, and what each letter of a drawing stands for.

use crate::param;
use crate::pixel::{At, Dot, WHITE, cells, inked, lit, shaded};
use liveling_formula::Colour;
use liveling_recipes::{Catalogue, Design, Grid, ParamKind};
use std::f32::consts::TAU;

pub(crate) const PALETTES: Catalogue = Catalogue {
    name: "fish_palettes",
    params: &[
        param("primary", ParamKind::Colour),
        param("secondary", ParamKind::Colour),
        param("accent", ParamKind::Colour),
    ],
};

/// Primary, secondary and accent; their shades; light; outline; white; and a part's own inks.
pub(crate) const LETTERS: &str = "psaPSAlow123456789";

const USUAL: [(&str, Colour); 3] = [
    ("primary", Colour([255, 140, 50])),
    ("secondary", Colour([255, 214, 120])),
    ("accent", WHITE),
];
/// A pattern shows at 1× only if its brightness differs this much from the skin's.
const LEAST_CONTRAST: f32 = 0.24;
/// On a darker skin the outline and a pupil would be lost.
const DARKEST_SKIN: f32 = 0.3;

pub struct Inks {
    pub primary: Colour,
    pub secondary: Colour,
    pub accent: Colour,
    pub outline: Colour,
    dullness: f32,
}

fn brightness(colour: Colour) -> f32 {
    let [red, green, blue] = colour.unit();
    0.3 * red + 0.59 * green + 0.11 * blue
}

/// Changes the lightness a step at a time, until the colour is good enough or can go no further.
fn nudge(colour: Colour, step: f32, good: impl Fn(f32) -> bool) -> Colour {
    let tries = (0..40).map(|steps| colour.shift([0.0, 0.0, steps as f32 * step]));
    tries.into_iter().find(|&tried| good(brightness(tried))).unwrap_or(colour)
}

impl Inks {
    /// Blends two palettes in RGB, and then shifts hue and saturation.
    pub fn new(design: &Design) -> Self {
        let number = |key| design.number(key).unwrap_or(0.0);
        let [primary, secondary, accent] = USUAL.map(|(key, usual)| {
            let of = |palette| design.entry(palette).and_then(|palette| palette.colour(key));
            let first = of("palette").unwrap_or(usual);
            let blended = first.mix(of("second_palette").unwrap_or(first), number("blend"));
            blended.shift([number("hue") / TAU, number("saturation"), 0.0])
        });
        let primary = nudge(primary, 0.02, |own| own >= DARKEST_SKIN);
        let skin = brightness(primary);
        let lighter = skin < 0.45 || brightness(accent) > skin && skin < 0.72;
        let step = if lighter { 0.02 } else { -0.02 };
        let accent = nudge(accent, step, |own| (own - skin).abs() >= LEAST_CONTRAST);
        Self { primary, secondary, accent, outline: inked(primary), dullness: number("dullness") }
    }

    /// A colour as it shows on this fish, which may be neglected.
    pub fn faded(&self, colour: Colour) -> Colour {
        let grey = Colour::from_unit([0.1 + 0.68 * brightness(colour); 3]);
        colour.mix(grey, 0.8 * self.dullness)
    }

    /// What a cell of one of `part`'s drawings is painted with.
    pub fn of(&self, cell: u8, part: &Design) -> Option<Dot> {
        let colour = match cell.to_ascii_lowercase() {
            b'p' => self.primary,
            b's' => self.secondary,
            b'a' => self.accent,
            b'l' => lit(self.secondary),
            b'o' => return Some(self.outline.into()),
            b'w' => WHITE,
            digit => part.colours("inks").nth(usize::from(digit.checked_sub(b'1')?))?,
        };
        let colour = self.faded(if cell.is_ascii_uppercase() { shaded(colour) } else { colour });
        let number = f32::from(cell) - f32::from(b'0');
        Some(Dot { glows: part.numbers("glowing").any(|ink| ink == number), ..colour.into() })
    }

    /// A drawing with its middle at a place.
    pub fn drawing(&self, grid: &Grid, part: &Design, middle: At) -> Vec<(At, Dot)> {
        let [left, top] = [0, 1].map(|axis| middle[axis] - grid.size()[axis] / 2);
        let dot = |([x, y], cell): (At, u8)| Some(([left + x, top + y], self.of(cell, part)?));
        cells(grid).filter_map(dot).collect()
    }
}
