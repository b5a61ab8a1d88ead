//! Writes a picture as a PNG file.

/// The pixels are red, green and blue, with alpha if they have a fourth part, row by row from the top.
pub fn encode_png<const PARTS: usize>(width: u32, pixels: &[[u8; PARTS]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
    encoder.set_color(if PARTS == 4 { png::ColorType::Rgba } else { png::ColorType::Rgb });
    let written =
        encoder.write_header().and_then(|mut it| it.write_image_data(pixels.as_flattened()));
    written.expect("the pixels fill the picture, and memory takes any write");
    bytes
}
