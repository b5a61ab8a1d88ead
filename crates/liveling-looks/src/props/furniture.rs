//! Things to sit on and at: a bench, a table and a swing. Whoever sits faces +z.

use super::joinery::{Joinery, spaced};
use super::{COLOUR, TRIM, rigid};
use crate::sculpt::{Armature, rgb};
use crate::{Generator, param};
use glam::Vec3;
use liveling_anim::{Body, Effect, Signal};
use liveling_formula::Colour;
use liveling_recipes::{Design, Param, ParamKind, Recipe};

pub(crate) const WOOD: Colour = rgb(0xb08658);
const WIDTH: Param = param("width", ParamKind::Length(0.5, 4.0));
const SEAT: Param = param("seat", ParamKind::Length(0.25, 0.7));

pub(crate) const BENCH: Generator =
    (Recipe { name: "bench", params: &[WIDTH, SEAT, COLOUR, TRIM], channels: &[] }, bench);

pub const TABLE: Generator = (
    Recipe {
        name: "table",
        params: &[WIDTH, param("depth", ParamKind::Length(0.5, 2.0)), COLOUR],
        channels: &[],
    },
    table,
);

pub(crate) const SWING: Generator = (
    Recipe {
        name: "swing",
        params: &[param("height", ParamKind::Length(1.5, 4.0)), SEAT, COLOUR, TRIM],
        channels: &["swing"],
    },
    swing,
);

fn bench(design: &Design) -> Body {
    let mut work = Joinery::new(design);
    let (half, seat) =
        (design.number("width").unwrap_or(1.6) / 2.0, design.number("seat").unwrap_or(0.45));
    let slats = design.colour("colour").unwrap_or(WOOD);
    let frame = design.colour("trim").unwrap_or(slats.shift([0.0, -0.05, -0.12]));
    for z in spaced(4.0, 0.23) {
        work.beam([-half, seat - 0.018, z], [half, seat - 0.018, z], [0.1, 0.036], slats);
    }
    for up in [0.16, 0.29, 0.42] {
        let z = -0.225 - 0.2 * up;
        work.beam([-half, seat + up, z], [half, seat + up, z], [0.03, 0.1], slats);
    }
    for x in [0.04 - half, half - 0.04] {
        work.beam([x, -0.05, 0.19], [x, seat + 0.2, 0.19], [0.06; 2], frame);
        work.beam([x, -0.05, -0.3], [x, seat, -0.26], [0.06; 2], frame);
        work.beam([x, seat - 0.02, -0.26], [x, seat + 0.5, -0.365], [0.06; 2], frame);
        work.beam([x, seat - 0.07, -0.26], [x, seat - 0.07, 0.2], [0.05, 0.07], frame);
        work.beam([x, seat + 0.21, -0.3], [x, seat + 0.21, 0.26], [0.08, 0.04], frame);
    }
    rigid(work.mesh, 1.0)
}

fn table(design: &Design) -> Body {
    const TOP: f32 = 0.72;
    let mut work = Joinery::new(design);
    let [x, z] =
        [("width", 1.5), ("depth", 0.85)].map(|it| design.number(it.0).unwrap_or(it.1) / 2.0);
    let wood = design.colour("colour").unwrap_or(WOOD);
    for along in spaced(4.0, z) {
        work.beam([-x, TOP, along], [x, TOP, along], [z / 2.0 - 0.008, 0.045], wood);
    }
    let (x, z, frame) = (x - 0.1, z - 0.1, wood.shift([0.0, 0.0, -0.08]));
    work.block([-x, TOP - 0.12, -z], [x, TOP - 0.02, z], frame);
    for [x, z] in [[-x, -z], [x, -z], [x, z], [-x, z]] {
        work.beam([x, -0.05, z], [x, TOP - 0.02, z], [0.08; 2], frame);
    }
    rigid(work.mesh, 1.0)
}

fn swing(design: &Design) -> Body {
    let mut work = Joinery::new(design);
    let (top, seat) =
        (design.number("height").unwrap_or(2.5), design.number("seat").unwrap_or(0.45));
    let wood = design.colour("colour").unwrap_or(WOOD);
    work.beam([-1.1, top + 0.05, 0.0], [1.1, top + 0.05, 0.0], [0.12; 2], wood);
    for x in [-0.95, 0.95] {
        for z in [-0.75, 0.75] {
            work.beam([1.1 * x, -0.1, z], [x, top + 0.2, -0.06 * z], [0.09; 2], wood);
        }
        work.beam([1.06 * x, 0.4 * top, -0.5], [1.06 * x, 0.4 * top, 0.5], [0.05, 0.08], wood);
    }
    let mut armature = Armature::new();
    armature.attach(Armature::ROOT, std::mem::take(&mut work.mesh));

    let (pivot, drop) = (armature.joint("pivot", Armature::ROOT, Vec3::Y * top), seat - top);
    armature.control(pivot, Effect::Turn(Vec3::NEG_X), [-1.3, 1.3], &[(Signal::Channel(0), 1.0)]);
    for x in [-0.27, 0.27] {
        work.beam([x, drop - 0.07, 0.0], [x, 0.0, 0.0], [0.022; 2], rgb(0xe2cfa4));
    }
    let paint = design.colour("trim").unwrap_or(rgb(0xd9604c));
    work.block([-0.32, drop - 0.04, -0.12], [0.32, drop, 0.12], paint);
    armature.attach(pivot, work.mesh);
    armature.finish(1.0)
}
