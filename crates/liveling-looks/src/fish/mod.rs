//! A fish in pixel art, put together from catalogues: shape, pattern, fins, eyes, mouth, effect and
//! palette. Every part faces right.

mod effect;
mod fins;
mod inks;
mod trunk;

use crate::pixel::{At, Dot, Plate, WHITE, bind};
use crate::{Generator, param};
use inks::{Inks, LETTERS};
use liveling_anim::Body;
use liveling_recipes::{Catalogue, Design, Grid, Param, ParamKind, Recipe};
use trunk::{Mark, Trunk};

pub const GENERATOR: Generator = (
    Recipe {
        name: "fish",
        params: &[
            param("shape", ParamKind::Entry(&trunk::SHAPES)),
            param("pattern", ParamKind::Entry(&trunk::PATTERNS)),
            param("fins", ParamKind::Entry(&fins::FINS)),
            param("eyes", ParamKind::Entry(&EYES)),
            param("mouth", ParamKind::Entry(&MOUTHS)),
            param("effect", ParamKind::Entry(&effect::EFFECTS)),
            param("palette", ParamKind::Entry(&inks::PALETTES)),
            param("second_palette", ParamKind::Entry(&inks::PALETTES)),
            param("blend", ParamKind::Number(0.0, 1.0)),
            param("hue", ParamKind::Number(-7.0, 7.0)),
            param("saturation", ParamKind::Number(-1.0, 1.0)),
            param("seed", ParamKind::Seed),
            param("stretch", ParamKind::Number(0.5, 1.5)),
            param("growth", ParamKind::Number(0.0, 1.0)),
            param("dullness", ParamKind::Number(0.0, 1.0)),
            param("asleep", ParamKind::Switch),
        ],
        channels: &[],
    },
    make,
);

/// The frames of a part, which share the loop evenly.
const DRAWINGS: ParamKind = ParamKind::List(&ParamKind::Grid(LETTERS));
/// The colours of a part's cells `1` to `9`.
const OWN_INKS: Param = param("inks", ParamKind::List(&ParamKind::Colour));
const EYES: Catalogue = Catalogue {
    name: "fish_eyes",
    params: &[param("drawing", DRAWINGS), param("shut", DRAWINGS), OWN_INKS],
};
const MOUTHS: Catalogue =
    Catalogue { name: "fish_mouths", params: &[param("drawing", DRAWINGS), OWN_INKS] };

const FRAMES: u8 = 16;
const FRAMES_A_SECOND: f32 = 10.0;
/// Room round the trunk for fins and effects, in pixels.
const MARGIN: i32 = 30;
/// How large a newly hatched one is.
const FRY: f32 = 0.6;
/// A closed lid, from the middle of the eye.
const LID: [At; 5] = [[-2, 0], [-1, 1], [0, 1], [1, 1], [2, 0]];

/// What every part needs to know of the fish.
struct Fish<'a> {
    design: &'a Design,
    trunk: Trunk,
    inks: Inks,
    seed: u32,
    /// Its size beside a grown one's.
    scale: f32,
}

fn make(design: &Design) -> Body {
    let scale = FRY + (1.0 - FRY) * design.number("growth").unwrap_or(1.0);
    let stretch = design.number("stretch").unwrap_or(1.0);
    let trunk = design.entry("shape").and_then(|shape| Trunk::new(shape, [scale * stretch, scale]));
    let Some(trunk) = trunk else { return Body::default() };
    let seed = design.given_seed("seed").unwrap_or(design.seed);
    let fish = Fish { design, trunk, inks: Inks::new(design), seed, scale };
    let still = (!fish.shimmers()).then(|| fish.skin(0.0));
    let times = (0..FRAMES).map(|frame| f32::from(frame) / f32::from(FRAMES));
    let plates =
        times.map(|time| fish.draw(still.clone().unwrap_or_else(|| fish.skin(time)), time));
    let radius = fish.trunk.reach[0].max(fish.trunk.reach[1]) as f32 + 2.0;
    Body { radius, ..bind(plates.collect(), FRAMES_A_SECOND, false) }
}

/// The one of a part's drawings that shows at `time`, which runs from 0 to 1 in each loop.
fn drawing_at<'a>(part: &'a Design, key: &str, time: f32) -> Option<&'a Grid> {
    part.grids(key).nth((time.rem_euclid(1.0) * part.list(key).len() as f32) as usize)
}

impl Fish<'_> {
    fn plate(&self) -> Plate {
        let reach = self.trunk.reach.map(|far| far + MARGIN);
        Plate::new(reach.map(|far| -far), reach)
    }

    fn draw(&self, skin: Vec<(At, Dot)>, time: f32) -> Plate {
        let (mut plate, outline) = (self.plate(), Some(self.inks.outline.into()));
        let mut stamp = |mut dots: Vec<(At, Dot)>, outline| {
            dots.iter_mut().for_each(|(at, _)| at[1] += self.trunk.wriggle(at[0], time));
            plate.stamp(&dots, outline);
        };
        for fin in [Mark::Back, Mark::Belly, Mark::Tail] {
            stamp(self.fin(fin, time), outline);
        }
        stamp(skin, outline);
        let soft = Some(self.inks.outline.mix(self.inks.faded(self.inks.primary), 0.42).into());
        stamp(self.fin(Mark::Side, time), soft);
        // The white of an eye would be lost on a pale skin.
        let eye = self.eye(time);
        let white = self.inks.faded(WHITE);
        stamp(eye.iter().copied().filter(|(_, dot)| dot.colour == white).collect(), soft);
        stamp(self.feature("mouth", Mark::Mouth, "drawing", time), None);
        stamp(eye, None);
        match self.design.entry("effect") {
            Some(effect) => self.adorn(&plate, effect, time),
            None => plate,
        }
    }

    fn eye(&self, time: f32) -> Vec<(At, Dot)> {
        if self.design.switch("asleep") != Some(true) {
            return self.feature("eyes", Mark::Eye, "drawing", time);
        }
        let own = self.feature("eyes", Mark::Eye, "shut", time);
        let lid = |[x, y]: At| LID.map(|by| ([x + by[0], y + by[1]], self.inks.outline.into()));
        if own.is_empty() {
            self.trunk.mark(Mark::Eye).into_iter().flat_map(lid).collect()
        } else {
            own
        }
    }

    /// The drawing of a part of the face, with its middle on a mark.
    fn feature(&self, part: &str, mark: Mark, key: &str, time: f32) -> Vec<(At, Dot)> {
        let placed = self.design.entry(part).zip(self.trunk.mark(mark));
        let drawn = placed.and_then(|(part, at)| Some((part, at, drawing_at(part, key, time)?)));
        drawn.map_or(Vec::new(), |(part, at, grid)| self.inks.drawing(grid, part, at))
    }
}
