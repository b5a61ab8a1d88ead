//! Decodes a picture that a flat world draws as a sprite.

use liveling_anim::Sprite;
use std::io::Cursor;

/// The most pixels along a side.
pub(super) const LARGEST: usize = 4096;

/// A decoded picture.
pub struct Texture {
    width: usize,
    height: usize,
    /// Bytes to a pixel: grey or RGB, each with or without alpha.
    depth: usize,
    bytes: Vec<u8>,
}

impl Texture {
    /// Reads a PNG.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let texture = match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::png(bytes),
            [0xff, 0xd8, ..] => {
                return Err("it is a JPEG under another name: save it as PNG".into());
            }
            _ => return Err("it is not a PNG".into()),
        };
        let whole = |it: &Self| (1..=it.bytes.len()).contains(&(it.width * it.height * it.depth));
        texture.filter(whole).ok_or(format!("it is damaged, or over {LARGEST} pixels across"))
    }

    fn png(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        (reader.info().width.max(reader.info().height) as usize <= LARGEST).then_some(())?;
        let mut bytes = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut bytes).ok()?;
        let [width, height] = [frame.width, frame.height].map(|side| side as usize);
        Some(Self { width, height, depth: frame.color_type.samples(), bytes })
    }

    /// As a sprite in which each pixel is one of the world's.
    pub fn to_sprite(&self) -> Sprite {
        let pixel = |parts: &[u8]| {
            let cover = if self.depth.is_multiple_of(2) { parts[self.depth - 1] } else { 255 };
            let colour =
                if self.depth < 3 { [parts[0]; 3] } else { [parts[0], parts[1], parts[2]] };
            let covered = |part| (u16::from(part) * u16::from(cover)).div_ceil(255) as u8;
            let [red, green, blue] = colour.map(covered);
            [red, green, blue, cover]
        };
        let pixels =
            self.bytes.chunks_exact(self.depth).take(self.width * self.height).map(pixel).collect();
        Sprite {
            columns: self.width as u32,
            pixels,
            width: self.width as f32,
            flipbook: None,
            drawing: None,
        }
    }
}
