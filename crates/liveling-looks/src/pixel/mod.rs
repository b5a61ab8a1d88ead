//! Pixel art: dots stamped onto plates, and plates bound into a flipbook.

pub mod coral;
pub mod picture;
mod plate;
pub mod sheet;
pub mod weed;

pub use plate::{At, Dot, Plate, SIDES, bind};

use liveling_formula::Colour;
use liveling_recipes::Grid;

pub const WHITE: Colour = Colour([255; 3]);

/// The cells of a drawing that are not empty, each with its column and row.
pub fn cells(grid: &Grid) -> impl Iterator<Item = (At, u8)> {
    let [columns, rows] = grid.size();
    let all = area([0, 0], [columns - 1, rows - 1]).map(|[x, y]| ([x, y], grid.cell(x, y)));
    all.filter(|&(_, cell)| cell != Grid::EMPTY)
}

/// Every place from one corner to the other, row by row.
pub fn area(least: At, most: At) -> impl Iterator<Item = At> {
    (least[1]..=most[1]).flat_map(move |y| (least[0]..=most[0]).map(move |x| [x, y]))
}

/// Bayer's threshold for a place, evenly spread between 0 and 1.
pub fn dither([x, y]: At) -> f32 {
    const ORDER: [u8; 16] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];
    (f32::from(ORDER[((y & 3) * 4 + (x & 3)) as usize]) + 0.5) / 16.0
}

/// A colour in the light, which is warm.
pub fn lit(colour: Colour) -> Colour {
    colour.mix(Colour([255, 253, 235]), 0.42)
}

/// A colour in the shade, which is violet.
pub fn shaded(colour: Colour) -> Colour {
    colour.shift([0.0, 0.0, -0.1]).mix(Colour([70, 30, 130]), 0.16)
}

/// The outline that suits a colour.
pub(crate) fn inked(colour: Colour) -> Colour {
    colour.shift([0.0, 0.1, 0.17 - colour.hsl()[2]]).mix(Colour([22, 12, 52]), 0.62)
}
