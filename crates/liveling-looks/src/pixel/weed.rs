//! A water plant that sways from its foot.

use super::{At, Dot, Plate, bind, inked, lit, shaded};
use crate::{Generator, param};
use fastrand::Rng;
use libm::sinf;
use liveling_anim::Body;
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};
use std::f32::consts::{PI, TAU};

pub const GENERATOR: Generator = (
    Recipe {
        name: "weed",
        params: &[
            param("leaves", ParamKind::Choice(&["ribbon", "paired", "bulb"])),
            param("height", ParamKind::Length(6.0, 240.0)),
            param("stems", ParamKind::Whole(1, 9)),
            param("colour", ParamKind::Colour),
            param("outlined", ParamKind::Switch),
        ],
        channels: &[],
    },
    make,
);

const FRAMES: u8 = 24;

struct Stem {
    foot: f32,
    height: f32,
    /// Pixels aside for each pixel up, at its tip.
    lean: f32,
    /// In radians.
    lag: f32,
    colour: Colour,
}

fn make(design: &Design) -> Body {
    let mut dice = Rng::with_seed(design.seed.into());
    let height = design.number("height").unwrap_or(48.0);
    let colour = design.colour("colour").unwrap_or(Colour([61, 190, 110]));
    let count = design.number("stems").unwrap_or(3.0) as i32;
    let stem = |index: i32| {
        let aside = index as f32 - (count - 1) as f32 / 2.0;
        Stem {
            foot: 3.5 * aside,
            height: height * (1.0 - 0.11 * aside.abs()) * (0.72 + 0.28 * dice.f32()),
            lean: aside * (2.0 + 2.0 * dice.f32()) / height,
            lag: dice.f32() * 2.5,
            colour: colour.shift([0.04 * dice.f32() - 0.02, 0.0, -0.07 * (index % 2) as f32]),
        }
    };
    let stems: Vec<_> = (0..count).map(stem).collect();
    let outline = (design.switch("outlined") != Some(false)).then(|| shaded(shaded(colour)));
    let outline = outline.map(|dark| dark.mix(inked(colour), 0.6).into());
    let draw = |frame: u8| {
        let reach = 4 * count + 26;
        let mut plate = Plate::new([-reach, -(height as i32) - 12], [reach, 0]);
        for stem in &stems {
            let beat = TAU * f32::from(frame) / f32::from(FRAMES);
            plate.stamp(&stem.dots(design.choice("leaves").unwrap_or("ribbon"), beat), outline);
        }
        plate
    };
    bind((0..FRAMES).map(draw).collect(), 6.0, false)
}

impl Stem {
    fn aside(&self, up: i32, beat: f32) -> f32 {
        let (up, share) = (up as f32, up as f32 / self.height);
        let sway = share.sqrt() * (1.5 + self.height / 40.0) * sinf(up / 11.0 - beat + self.lag);
        self.foot + self.lean * up * share + sway
    }

    fn dots(&self, leaves: &str, beat: f32) -> Vec<(At, Dot)> {
        let (light, dark) = (self.colour.mix(lit(self.colour), 0.7), shaded(self.colour));
        let (top, mut dots) = (self.height as i32, Vec::new());
        for up in 0..top {
            let share = up as f32 / self.height;
            let width = match leaves {
                "ribbon" => 1.0 + 3.4 * sinf(PI * (0.15 + 0.85 * share)).max(0.0).sqrt(),
                _ => 1.0,
            };
            let left = (self.aside(up, beat) - width / 2.0).round() as i32;
            for across in 0..width as i32 {
                let edge = if across + 1 == width as i32 { dark } else { light };
                let colour = if across > 0 && edge == light { self.colour } else { edge };
                dots.push(([left + across, -up], colour.into()));
            }
            if leaves == "paired" && up > 2 && (top - 1 - up) % 6 == 0 {
                let side = |way: i32| {
                    let leaf = [(1, 0), (2, 0), (2, 1), (3, 0), (3, 1), (3, 2), (4, 1), (4, 2)];
                    let tip = [(5, 2), (5, 3), (4, 3)].into_iter().filter(|_| share < 0.8);
                    leaf.into_iter().chain(tip).map(move |(out, rise)| {
                        let colour = if rise + 1 >= out { light } else { self.colour };
                        ([left + way * out, -up - rise], Dot::from(colour))
                    })
                };
                dots.extend(side(-1).chain(side(1)));
            }
        }
        if leaves == "bulb" {
            let tip = self.aside(top - 1, beat).round() as i32;
            let lamp = |[across, rise]: At| {
                let colour = if [across, rise] == [-1, 2] { lit(lit(light)) } else { light };
                ([tip + across, -top - rise], Dot { glows: true, ..colour.into() })
            };
            let is_round = |&[across, rise]: &At| (2 * across + 1).abs() + (2 * rise - 3).abs() < 6;
            dots.extend(super::area([-2, 0], [1, 3]).filter(is_round).map(lamp));
        }
        dots
    }
}
