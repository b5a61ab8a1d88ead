//! Effects: sprites that a fish wears or gives off, and changes to the whole of it.

use super::fins::GLOWING;
use super::trunk::Mark;
use super::{DRAWINGS, Fish, OWN_INKS, drawing_at};
use crate::param;
use crate::pixel::{At, Dot, Plate, SIDES};
use liveling_recipes::{Catalogue, Design, ParamKind};
use std::collections::BTreeSet;

const OF_SPRITE: ParamKind = ParamKind::Formula(&["age", "index", "time", "width", "height"]);
const OF_PIXEL: ParamKind = ParamKind::Formula(&["x", "y", "time"]);
const SPRITE: ParamKind = ParamKind::Table(&[
    param("drawing", DRAWINGS),
    OWN_INKS,
    GLOWING,
    param("from", ParamKind::Choice(&["middle", "head", "mouth", "tail"])),
    param("count", ParamKind::Whole(1, 32)),
    param("x", OF_SPRITE),
    param("y", OF_SPRITE),
    param("opacity", OF_SPRITE),
    param("behind", OF_SPRITE),
    param("outlined", ParamKind::Switch),
]);
pub(crate) const EFFECTS: Catalogue = Catalogue {
    name: "fish_effects",
    params: &[
        param("sprites", ParamKind::List(&SPRITE)),
        param("opacity", OF_PIXEL),
        param("slip", OF_PIXEL),
        param("wash", ParamKind::Colour),
        param("aura", ParamKind::List(&ParamKind::Colour)),
    ],
};

/// The most rings in an aura.
const RINGS: usize = 4;

impl Fish<'_> {
    /// The `bare` fish with its effect.
    pub(super) fn adorn(&self, bare: &Plate, effect: &Design, time: f32) -> Plate {
        let mut dots = bare.dots();
        for (at, dot) in &mut dots {
            let variables = [at[0] as f32, at[1] as f32, time];
            let number = |key| effect.formula(key).map(|it| it.at(&variables, self.seed));
            dot.cover *= number("opacity").unwrap_or(1.0).clamp(0.0, 1.0);
            at[0] += pixels(number("slip"));
            if let Some(wash) = effect.colour("wash") {
                let share = if dot.colour == self.inks.outline { 0.22 } else { 0.7 };
                dot.colour = dot.colour.mix(wash, share);
            }
        }
        let mut plate = self.plate();
        effect.tables("sprites").for_each(|sprite| self.emit(&mut plate, sprite, time, true));
        let mut within: BTreeSet<At> = dots.iter().map(|(at, _)| *at).collect();
        for (ring, colour) in effect.colours("aura").take(RINGS).enumerate() {
            let around = within.iter().flat_map(|&[x, y]| SIDES.map(|by| [x + by[0], y + by[1]]));
            let around: BTreeSet<At> = around.filter(|at| !within.contains(at)).collect();
            let pulse = 0.85 + 0.15 * libm::cosf(std::f32::consts::TAU * time - ring as f32);
            let cover = pulse * (1.0 - ring as f32 / RINGS as f32);
            around.iter().for_each(|&at| plate.put(at, Dot { colour, cover, glows: ring == 0 }));
            within.extend(around);
        }
        plate.stamp(&dots, None);
        effect.tables("sprites").for_each(|sprite| self.emit(&mut plate, sprite, time, false));
        plate
    }

    /// Draws those copies of a sprite that lie behind the fish, or those that lie before it. Each
    /// lives for one loop, and they are born at even intervals.
    fn emit(&self, plate: &mut Plate, sprite: &Design, time: f32, behind: bool) {
        let mark = match sprite.choice("from") {
            Some("head") => self.trunk.mark(Mark::Head),
            Some("mouth") => self.trunk.mark(Mark::Mouth),
            Some("tail") => self.trunk.mark(Mark::Tail),
            _ => None,
        };
        let [x, y] = mark.unwrap_or_default();
        let [width, height] = self.trunk.reach.map(|half| 2.0 * half as f32);
        let count = sprite.number("count").unwrap_or(1.0);
        for index in (0..count as u8).map(f32::from) {
            let age = (time + index / count).fract();
            let variables = [age, index, time, width, height];
            let number = |key| sprite.formula(key).map(|it| it.at(&variables, self.seed));
            let cover = number("opacity").unwrap_or(1.0).min(1.0);
            let shows = cover > 0.0 && number("behind").is_some_and(|it| it > 0.0) == behind;
            let Some(grid) = drawing_at(sprite, "drawing", age).filter(|_| shows) else { continue };
            let at = [x + pixels(number("x")), y + pixels(number("y"))];
            let mut dots = self.inks.drawing(grid, sprite, at);
            dots.iter_mut().for_each(|(_, dot)| dot.cover = cover);
            let outlined = sprite.switch("outlined") == Some(true);
            plate.stamp(&dots, outlined.then_some(Dot { cover, ..self.inks.outline.into() }));
        }
    }
}

/// An author's offset, which may be any number at all.
fn pixels(offset: Option<f32>) -> i32 {
    offset.unwrap_or(0.0).clamp(-1000.0, 1000.0).round() as i32
}
