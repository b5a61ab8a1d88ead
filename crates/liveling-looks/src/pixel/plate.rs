//! One frame of pixel art while it is drawn, and how frames become a sprite.

use super::area;
use liveling_anim::{Body, Flipbook, Sprite};
use liveling_formula::Colour;

/// Pixels to the right of the body's position, and below it.
pub type At = [i32; 2];

/// The ways to the four neighbours of a pixel.
pub const SIDES: [At; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
/// How strong a glow is at each distance from its source, in pixels.
const HALO: [f32; 5] = [1.0, 0.42, 0.24, 0.13, 0.06];

/// One pixel's worth of paint.
#[derive(Clone, Copy)]
pub struct Dot {
    pub colour: Colour,
    /// From 0 to 1.
    pub cover: f32,
    /// Whether it keeps its colour in the dark, and lights what is round it.
    pub glows: bool,
}

impl From<Colour> for Dot {
    fn from(colour: Colour) -> Self {
        Self { colour, cover: 1.0, glows: false }
    }
}

#[derive(Clone, Copy, Default)]
struct Pixel {
    /// Premultiplied by its cover.
    paint: [u8; 4],
    glow: [u8; 3],
}

/// What is drawn outside its corners is lost.
#[derive(Clone)]
pub struct Plate {
    least: At,
    most: At,
    pixels: Vec<Pixel>,
}

impl Plate {
    pub fn new(least: At, most: At) -> Self {
        let count = (most[0] - least[0] + 1) * (most[1] - least[1] + 1);
        Self { least, most, pixels: vec![Pixel::default(); count as usize] }
    }

    fn index(&self, [x, y]: At) -> Option<usize> {
        let ([left, top], [right, bottom]) = (self.least, self.most);
        let inside = (left..=right).contains(&x) && (top..=bottom).contains(&y);
        inside.then(|| ((y - top) * (right - left + 1) + x - left) as usize)
    }

    fn placed(&self) -> impl Iterator<Item = (At, Pixel)> {
        area(self.least, self.most).zip(self.pixels.iter().copied())
    }

    /// Paints over one pixel.
    pub fn put(&mut self, at: At, Dot { colour, cover, glows }: Dot) {
        let Some(index) = self.index(at) else { return };
        let Pixel { paint, glow } = &mut self.pixels[index];
        let over = |old: &mut u8, new: u8| {
            *old = (f32::from(*old) * (1.0 - cover) + f32::from(new) * cover + 0.5) as u8;
        };
        over(&mut paint[3], 255);
        for (part, new) in colour.0.into_iter().enumerate() {
            over(&mut paint[part], new);
            over(&mut glow[part], if glows { new } else { 0 });
        }
    }

    /// Paints a part, over a line that runs round it if it has an `outline`.
    pub fn stamp(&mut self, dots: &[(At, Dot)], outline: Option<Dot>) {
        if let Some(line) = outline {
            for &([x, y], _) in dots {
                SIDES.into_iter().for_each(|[across, down]| self.put([x + across, y + down], line));
            }
        }
        dots.iter().for_each(|&(at, dot)| self.put(at, dot));
    }

    /// All that has been painted, to be changed and stamped again.
    pub fn dots(&self) -> Vec<(At, Dot)> {
        let dot = |(at, Pixel { paint: [red, green, blue, cover], glow })| {
            let cover = f32::from(cover);
            let colour = Colour::from_unit([red, green, blue].map(|part| f32::from(part) / cover));
            (at, Dot { colour, cover: cover / 255.0, glows: glow != [0; 3] })
        };
        self.placed().filter(|(_, pixel)| pixel.paint[3] > 0).map(dot).collect()
    }

    fn spread_glow(&mut self) {
        let sources: Vec<_> = self.placed().filter(|(_, pixel)| pixel.glow != [0; 3]).collect();
        let reach = HALO.len() as i32 - 1;
        for ([x, y], source) in sources {
            for [across, down] in area([-reach; 2], [reach; 2]) {
                let far = ((across * across + down * down) as f32).sqrt().round() as usize;
                let Some((index, strength)) = self.index([x + across, y + down]).zip(HALO.get(far))
                else {
                    continue;
                };
                // Paint that is already there would be washed out by the whole of it.
                let pixel = &mut self.pixels[index];
                let strength = if pixel.paint[3] == 255 { strength * 0.5 } else { *strength };
                for (part, light) in pixel.glow.iter_mut().zip(source.glow) {
                    *part = (*part).max((f32::from(light) * strength) as u8);
                }
            }
        }
    }
}

/// Makes a body of plates that have the same corners, cropped to what any of them shows. It plays
/// at `rate` frames a second.
pub fn bind(mut plates: Vec<Plate>, rate: f32, once: bool) -> Body {
    plates.iter_mut().for_each(Plate::spread_glow);
    let shows = |(_, pixel): &(At, Pixel)| pixel.paint[3] > 0 || pixel.glow != [0; 3];
    let shown = plates.iter().flat_map(Plate::placed).filter(shows).map(|(at, _)| (at, at));
    let grow = |(least, most): (At, At), ([x, y], _): (At, At)| {
        ([least[0].min(x), least[1].min(y)], [most[0].max(x), most[1].max(y)])
    };
    let Some((least, most)) = shown.reduce(grow) else { return Body::default() };
    let cropped = plates
        .iter()
        .flat_map(|plate| area(least, most).filter_map(|at| Some(plate.pixels[plate.index(at)?])));
    let (pixels, mut glow): (Vec<_>, Vec<_>) = cropped.map(|it| (it.paint, it.glow)).unzip();
    if glow.iter().all(|light| *light == [0; 3]) {
        glow.clear();
    }
    let [columns, rows] = [0, 1].map(|axis| (most[axis] - least[axis] + 1) as u32);
    let (frames, anchor) = (plates.len() as u8, least.map(|edge| -edge));
    let flipbook = Some(Flipbook { frames, rate, once, anchor, glow });
    let sprite = Some(Sprite { columns, pixels, width: columns as f32, flipbook, drawing: None });
    Body { sprite, radius: columns.min(rows) as f32 / 2.0, ..Body::default() }
}
