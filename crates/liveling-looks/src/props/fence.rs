//! What encloses ground: a fence, a stone wall, a gate and a door. Each runs along x, about its middle.

use super::foliage::Foliage;
use super::joinery::{Joinery, board, spaced};
use super::tree::LEAVES;
use super::{COLOUR, TRIM, rigid};
use crate::sculpt::{Coat, rgb, tube};
use crate::{Generator, param};
use glam::Vec3;
use liveling_anim::Body;
use liveling_formula::Colour;
use liveling_recipes::{Design, Param, ParamKind, Recipe};
use std::f32::consts::PI;

const LENGTH: Param = param("length", ParamKind::Length(0.2, 12.0));
const HEIGHT: Param = param("height", ParamKind::Length(0.3, 5.0));
const WHITEWASH: Colour = rgb(0xf1e8d6);
const OAK: Colour = rgb(0xb07d4f);
const IRON: Colour = rgb(0x4a4540);
pub const STONE: Colour = rgb(0xc2b29c);
/// How far a post or a wall goes into the ground, so that no slope shows its foot.
const FOOTING: f32 = -0.2;

pub(crate) const FENCE: Generator = (
    Recipe {
        name: "fence",
        params: &[LENGTH, HEIGHT, COLOUR, param("pickets", ParamKind::Switch)],
        channels: &[],
    },
    fence,
);

pub const WALL: Generator = (
    Recipe {
        name: "wall",
        params: &[
            LENGTH,
            HEIGHT,
            param("thickness", ParamKind::Length(0.1, 2.0)),
            COLOUR,
            param("ivy", ParamKind::Colour),
        ],
        channels: &[],
    },
    wall,
);

pub(crate) const GATE: Generator =
    (Recipe { name: "gate", params: &[LENGTH, HEIGHT, COLOUR, TRIM], channels: &[] }, gate);

pub const DOOR: Generator =
    (Recipe { name: "door", params: &[LENGTH, HEIGHT, COLOUR, TRIM], channels: &[] }, door);

fn measures(design: &Design, length: f32, height: f32) -> (f32, f32) {
    (design.number("length").unwrap_or(length) / 2.0, design.number("height").unwrap_or(height))
}

fn post(work: &mut Joinery, x: f32, height: f32, half: f32, colour: Colour) {
    work.block([x - half, FOOTING, -half], [x + half, height, half], colour);
    work.lump(Vec3::new(x, height + 0.8 * half, 0.0), Vec3::splat(half), 6, Coat::plain(colour));
}

/// Pointed boards between −`half` and `half`, each as tall as `height` says for its place.
fn pickets(work: &mut Joinery, half: f32, colour: Colour, height: impl Fn(f32) -> f32) {
    for x in spaced(half / 0.11, half) {
        let (top, lean) = (height(x) + work.slip(0.02), x + work.slip(0.014));
        let outline = [
            [x - 0.052, 0.04],
            [x + 0.052, 0.04],
            [lean + 0.052, top - 0.07],
            [lean, top],
            [lean - 0.052, top - 0.07],
        ];
        let colour = work.vary(colour, 0.025);
        work.add(board(&outline, [0.02, 0.045], colour));
    }
}

fn fence(design: &Design) -> Body {
    let (mut work, (half, height)) = (Joinery::new(design), measures(design, 4.0, 1.0));
    let (colour, bays) = (design.colour("colour").unwrap_or(WHITEWASH), half.round().max(1.0));
    post(&mut work, -half, height, 0.06, colour);
    for middle in spaced(bays, half) {
        let [left, right] = [middle - half / bays, middle + half / bays];
        post(&mut work, right, height, 0.06, colour);
        for level in [0.28 * height, 0.68 * height] {
            let [from, to] = [left, right].map(|x| [x, level + work.slip(0.02), 0.0]);
            work.beam(from, to, [0.04, 0.09], colour);
        }
    }
    if design.switch("pickets") != Some(false) {
        pickets(&mut work, half, colour, |_| 0.93 * height);
    }
    rigid(work.mesh, 1.0)
}

fn wall(design: &Design) -> Body {
    let (mut work, (half, height)) = (Joinery::new(design), measures(design, 4.0, 1.8));
    let (colour, side) =
        (design.colour("colour").unwrap_or(STONE), design.number("thickness").unwrap_or(0.4) / 2.0);
    // In short lengths it can follow the ground.
    for middle in spaced(half / 1.3, half) {
        let reach = half / (half / 1.3).round().max(1.0) + 0.02;
        let corners = [[middle - reach, FOOTING, -side], [middle + reach, height - 0.1, side]];
        work.masonry(corners, [0.6, 0.28], colour);
    }
    let slab = half / (half / 0.35).round().max(1.0);
    for x in spaced(half / 0.35, half) {
        let (top, colour) =
            (height + work.slip(0.012), work.vary(colour.shift([0.0, 0.0, 0.07]), 0.03));
        work.block(
            [x - slab + 0.008, height - 0.1, -side - 0.07],
            [x + slab - 0.008, top, side + 0.07],
            colour,
        );
    }
    if let Some(colour) = design.colour("ivy") {
        let root = work.slip(0.7 * half);
        let mut lobes = Vec::new();
        for index in 0..9 {
            let (drop, face) = ((index / 3) as f32 * 0.22 * height, [0.0, 1.0, -1.0][index % 3]);
            let at = Vec3::new(
                root + work.slip(0.8 - 0.2 * (index / 3) as f32),
                height - 0.1 - drop,
                face * (side - 0.1),
            );
            lobes.push((at, 0.32 + work.slip(0.06)));
        }
        Foliage { lobes, colour, leaf: 0.1, sway: 0.1 }.grow(&mut work);
    }
    rigid(work.mesh, 1.0)
}

fn gate(design: &Design) -> Body {
    let (mut work, (half, height)) = (Joinery::new(design), measures(design, 1.8, 1.1));
    let colour = design.colour("colour").unwrap_or(WHITEWASH);
    let inner = (half - 0.1).max(0.05);
    pickets(&mut work, inner, colour, |x| height * (0.85 + 0.2 * libm::cosf(x / half * PI / 2.0)));
    let [low, high] = [0.22 * height, 0.68 * height];
    for [left, right] in [[low, low], [high, high], [low, high]] {
        work.beam([-inner, left, 0.0], [inner, right, 0.0], [0.04, 0.09], colour);
    }
    for x in [-half, half] {
        post(&mut work, x, height + 0.15, 0.085, colour);
    }
    if let Some(blooms) = design.colour("trim") {
        let arch = |share: f32| {
            let (up, across) = libm::sincosf(PI * share);
            Vec3::new(
                half * across,
                height + (2.5 - height).max(0.6) * libm::powf(up.abs(), 0.6),
                0.0,
            )
        };
        work.add(tube(16, 4, Coat::plain(colour), |share| (arch(share), 0.035)));
        let lobes = (0..14).map(|it| (arch((it as f32 + 0.2) / 13.4), 0.22 + work.slip(0.06)));
        let climber = Foliage { lobes: lobes.collect(), colour: LEAVES, leaf: 0.085, sway: 0.15 };
        climber.grow(&mut work);
        climber.bear(&mut work, 7, 0.055, Coat::plain(blooms));
    }
    rigid(work.mesh, 1.0)
}

/// A leaf of planks, with two ledges, a brace and a handle on each face. Its hinge is at its −x end.
fn door(design: &Design) -> Body {
    let (mut work, (half, height)) = (Joinery::new(design), measures(design, 1.2, 2.1));
    let colour = design.colour("colour").unwrap_or(OAK);
    let (batten, iron) = (colour.shift([0.0, 0.0, -0.07]), design.colour("trim").unwrap_or(IRON));
    let plank = half / (half / 0.1).round().max(1.0);
    for x in spaced(half / 0.1, half) {
        let colour = work.vary(colour, 0.035);
        work.block([x - plank + 0.003, 0.02, -0.022], [x + plank - 0.003, height, 0.022], colour);
    }
    let [low, high] = [0.17 * height, 0.83 * height];
    for face in [-1.0, 1.0] {
        for [left, right] in [[low, low], [high, high], [low, high]] {
            work.beam(
                [0.05 - half, left, 0.03 * face],
                [half - 0.05, right, 0.03 * face],
                [0.024, 0.11],
                batten,
            );
        }
        for y in [low, high] {
            work.beam(
                [-half, y, 0.044 * face],
                [-0.4 * half, y, 0.044 * face],
                [0.008, 0.045],
                iron,
            );
        }
        let knob = Vec3::new(half - 0.12, (0.48 * height).min(1.05), 0.06 * face);
        work.lump(knob, Vec3::splat(0.035), 8, Coat::plain(iron));
    }
    rigid(work.mesh, 1.0)
}
