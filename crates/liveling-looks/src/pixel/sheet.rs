//! Lays frames of sprites out in a grid, and writes that as a PNG.

use liveling_anim::Sprite;
use liveling_formula::Colour;

/// Frames of sprites in cells of one size, each in the middle of its cell.
pub struct Sheet<'a> {
    /// Each sprite, and which of its frames to show, row by row. There must be at least one.
    pub cells: Vec<(&'a Sprite, u32)>,
    /// Cells in a row.
    pub columns: u32,
    /// With none, it is transparent.
    pub background: Option<Colour>,
    /// The side of the square that each pixel becomes.
    pub scale: u32,
}

impl Sheet<'_> {
    /// The width and height of a cell, before it is scaled.
    pub fn cell(&self) -> [u32; 2] {
        let sizes = self.cells.iter().map(|(sprite, _)| [sprite.columns, sprite.rows()]);
        sizes.fold([1, 1], |most, size| [most[0].max(size[0]), most[1].max(size[1])])
    }

    /// The bytes of its file.
    pub fn to_png(&self) -> Vec<u8> {
        let (cell, scale) = (self.cell(), self.scale);
        let width = cell[0] * self.columns * scale;
        let height = cell[1] * (self.cells.len() as u32).div_ceil(self.columns) * scale;
        let mut pixels = Vec::new();
        for y in 0..height {
            pixels.extend((0..width).map(|x| self.shown(self.pixel(cell, x / scale, y / scale))));
        }
        liveling_assets::encode_png(width, &pixels)
    }

    fn pixel(&self, [width, height]: [u32; 2], x: u32, y: u32) -> Option<[u8; 4]> {
        let &(sprite, frame) = self.cells.get((y / height * self.columns + x / width) as usize)?;
        let within = |place: u32, room: u32, size: u32| {
            (place % room).checked_sub((room - size) / 2).filter(|&place| place < size)
        };
        let (column, row) = (within(x, width, sprite.columns)?, within(y, height, sprite.rows())?);
        Some(sprite.pixels[((frame * sprite.rows() + row) * sprite.columns + column) as usize])
    }

    /// A sprite's colours are multiplied by their cover, and a PNG's are not.
    fn shown(&self, pixel: Option<[u8; 4]>) -> [u8; 4] {
        let pixel = pixel.unwrap_or_default().map(u32::from);
        let part = |index: usize| match self.background {
            Some(Colour(under)) => pixel[index] + u32::from(under[index]) * (255 - pixel[3]) / 255,
            None => (pixel[index] * 255).checked_div(pixel[3]).unwrap_or(0),
        };
        let cover = if self.background.is_some() { 255 } else { pixel[3] };
        [part(0), part(1), part(2), cover].map(|part| part.min(255) as u8)
    }
}
