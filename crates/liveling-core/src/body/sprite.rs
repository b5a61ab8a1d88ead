//! The picture that stands for a body in a flat world.

/// A picture whose middle is the body's position, and whose right is its front.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    /// Pixels in a row.
    pub columns: u32,
    /// Red, green, blue and cover, row by row from the top. The colour is added to what the cover
    /// leaves of the background, so a pixel with colour and no cover is pure light.
    pub pixels: Vec<[u8; 4]>,
    /// The length of a row, in the world.
    pub width: f32,
}

impl Sprite {
    /// The form that `viewer/src/flat/sprites.ts` reads, little-endian: `columns`, `u32`; `width`
    /// and the body's `radius`, `f32` × 2; and the pixels.
    pub(crate) fn to_bytes(&self, radius: f32) -> Vec<u8> {
        let head = [self.columns.to_le_bytes(), self.width.to_le_bytes(), radius.to_le_bytes()];
        [head.as_flattened(), self.pixels.as_flattened()].concat()
    }
}
