//! What an author says of a head, and what it is when they say nothing.

use super::Bearer;
use super::paint::{deepen, flush};
use crate::param;
use crate::person::hair::{BEARDS, STYLES};
use crate::sculpt::{ramp, rgb, roll};
use fastrand::Rng;
use liveling_formula::Colour;
use liveling_recipes::{Design, Param, ParamKind};

const SHARE: ParamKind = ParamKind::Number(0.0, 1.0);

/// The keys of a person's `face`.
pub const FACE: &[Param] = &[
    param("brow", SHARE),
    param("nose", SHARE),
    param("nose_width", SHARE),
    param("lips", SHARE),
    param("jaw", SHARE),
    param("eyes", SHARE),
    param("cheeks", SHARE),
];

/// The keys of a person's `look`.
pub const LOOK: &[Param] = &[
    param("skin", ParamKind::Colour),
    param("lips", ParamKind::Colour),
    param("brows", ParamKind::Colour),
    param("iris", ParamKind::Colour),
    param("hair", ParamKind::Choice(STYLES)),
    param("hair_colour", ParamKind::Colour),
    param("beard", ParamKind::Choice(BEARDS)),
    param("crop", SHARE),
];

/// The face's numbers run from −1 to 1, and are 0 for what is usual.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// 1 for a grown man, and 0 for a woman.
    pub male: f32,
    /// From 0 in middle life to 1.
    pub old: f32,
    /// From 0 for an adult to 1 for a small child.
    pub young: f32,
    pub fat: f32,
    pub brow: f32,
    pub nose: f32,
    pub nose_width: f32,
    pub lips: f32,
    pub jaw: f32,
    pub eyes: f32,
    pub cheeks: f32,
    /// How the eyes slant and the brows arch, which is left to chance.
    pub tilt: f32,
    pub skin: Colour,
    pub lip_colour: Colour,
    pub brows: Colour,
    pub iris: Colour,
    pub hair: Colour,
    pub style: &'static str,
    pub beard: &'static str,
    /// How far the scalp, and the jaw, take the hair's colour.
    pub crop: f32,
    pub stubble: f32,
    pub seed: u32,
}

impl Traits {
    pub fn new(design: &Design, bearer: Bearer) -> Self {
        let (face, look) = (design.table("face"), design.table("look"));
        let number = |name| 2.0 * face.and_then(|face| face.number(name)).unwrap_or(0.5) - 1.0;
        let colour = |name| look.and_then(|look| look.colour(name));
        let choice = |name| look.and_then(|look| look.choice(name));
        let Bearer { female, years, fat, skin } = bearer;
        let young = ramp(20.0, 5.0, years);
        let male = if female { 0.0 } else { 1.0 - 0.8 * young };
        let hair = colour("hair_colour")
            .unwrap_or(rgb(0x4a3222).mix(rgb(0xd8d4ce), ramp(45.0, 75.0, years)));
        let style = choice("hair").unwrap_or(if female { "bob" } else { "short" });
        let beard = choice("beard").unwrap_or_default();
        let seed = design.given_seed("stranger").unwrap_or(design.seed);
        let crop = look.and_then(|look| look.number("crop"));
        Self {
            male,
            old: ramp(35.0, 80.0, years),
            young,
            fat: fat.clamp(-1.0, 1.0),
            brow: number("brow"),
            nose: number("nose"),
            nose_width: number("nose_width"),
            lips: number("lips"),
            jaw: number("jaw"),
            eyes: number("eyes"),
            cheeks: number("cheeks"),
            tilt: roll(&mut Rng::with_seed(u64::from(seed) << 8), -0.7, 1.0),
            skin,
            lip_colour: colour("lips").unwrap_or(deepen(flush(skin, 0.72 - 0.3 * male), 0.15)),
            brows: colour("brows").unwrap_or(hair.mix(rgb(0x24160f), 0.36)),
            iris: colour("iris").unwrap_or(rgb(0x6b4426)),
            hair,
            style,
            beard,
            // Paint darkens less to the eye than its share would say.
            crop: libm::powf(
                match style {
                    "bald" => crop.unwrap_or(0.0),
                    "crop" => crop.unwrap_or(0.8),
                    _ => 0.0,
                },
                0.6,
            ),
            stubble: if matches!(beard, "stubble" | "full") { 0.28 } else { 0.0 },
            seed,
        }
    }

    /// Whether the hair hangs over the ears.
    pub fn hides_ears(&self) -> bool {
        matches!(self.style, "bob" | "long")
    }
}
