//! The picture that stands for a body in a flat world.

use liveling_formula::Colour;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A picture whose right is the body's front. Unless it is a [`Flipbook`], its middle is the body's
/// position, and it turns with the body.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    /// Pixels in a row.
    pub columns: u32,
    /// Red, green, blue and cover, row by row from the top. The colour is added to what the cover
    /// leaves of the background, so a pixel with colour and no cover is pure light.
    pub pixels: Vec<[u8; 4]>,
    /// The length of a row, in the world.
    pub width: f32,
    /// If it is pixel art, how that moves.
    pub flipbook: Option<Flipbook>,
    /// If it has this, it has no pixels, and the viewer makes them.
    pub drawing: Option<Drawing>,
}

/// An SVG file. Any frames lie side by side in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// The drawing.
    pub svg: Arc<str>,
    /// How many rows of frames it holds.
    pub rows: u32,
    /// The one that it names most often.
    pub colour: Colour,
}

/// Pixel art, which stays upright and is mirrored to face left. Its frames lie one under another.
#[derive(Clone, Debug, PartialEq)]
pub struct Flipbook {
    /// How many frames it has.
    pub frames: u8,
    /// Frames in a second.
    pub rate: f32,
    /// Whether it stops at its last frame.
    pub once: bool,
    /// The column and row of the pixel whose top left corner is the body's position.
    pub anchor: [i32; 2],
    /// For each pixel, the light of its own that shows in the dark. Empty if none has any.
    pub glow: Vec<[u8; 3]>,
}

impl Flipbook {
    /// The frame that shows after it has played for so many seconds.
    pub fn frame(&self, seconds: f64) -> u8 {
        let (turned, frames) = ((seconds * f64::from(self.rate)) as u64, u64::from(self.frames));
        (if self.once { turned.min(frames - 1) } else { turned % frames }) as u8
    }
}

impl Sprite {
    /// How many frames it has.
    pub fn frames(&self) -> u32 {
        self.flipbook.as_ref().map_or(1, |book| book.frames.into())
    }

    /// Rows in one frame.
    pub fn rows(&self) -> u32 {
        let filled = self.pixels.len() as u32 / self.columns / self.frames();
        self.drawing.as_ref().map_or(filled, |drawing| drawing.rows)
    }

    /// The colour that there is most of, by its brightness, so that an outline counts for little.
    pub fn colour(&self) -> Colour {
        if let Some(drawing) = &self.drawing {
            return drawing.colour;
        }
        let mut amounts = BTreeMap::<[u8; 3], u64>::new();
        for &[red, green, blue, _] in &self.pixels[..(self.columns * self.rows()) as usize] {
            let brightness = u64::from(red.max(green).max(blue));
            *amounts.entry([red, green, blue]).or_default() += brightness.pow(4);
        }
        Colour(amounts.into_iter().max_by_key(|&(_, amount)| amount).unwrap_or_default().0)
    }

    /// The form that `viewer/src/render/2d/sprite-texture.ts` reads, little-endian: columns and rows, `u32` × 2;
    /// `width` and the body's `radius`, `f32` × 2; a flipbook's frames, or else 0, `u32`; its
    /// anchor, `i32` × 2; 1 for a drawing, or else 0, `u32`; and then its SVG, or the pixels and
    /// any glow, with four bytes for each pixel.
    pub fn to_bytes(&self, radius: f32) -> Vec<u8> {
        let book = self.flipbook.as_ref();
        let (frames, anchor) = book.map_or((0, [0; 2]), |book| (book.frames.into(), book.anchor));
        let glow = book.iter().flat_map(|book| &book.glow).map(|&[r, g, b]| [r, g, b, 0]);
        let words = ([self.columns, self.rows()].map(u32::to_le_bytes).into_iter())
            .chain([self.width, radius].map(f32::to_le_bytes))
            .chain(
                [frames, anchor[0], anchor[1], self.drawing.is_some().into()].map(i32::to_le_bytes),
            );
        let words: Vec<_> = words.chain(self.pixels.iter().copied()).chain(glow).collect();
        let mut bytes = words.into_flattened();
        bytes.extend(self.drawing.iter().flat_map(|drawing| drawing.svg.bytes()));
        bytes
    }
}
