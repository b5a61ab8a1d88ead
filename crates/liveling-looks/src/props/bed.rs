//! What a gardener grows: a raised bed with its crop, and a clump of flowers.

use super::foliage::Foliage;
use super::furniture::WOOD;
use super::joinery::{Joinery, spaced};
use super::tree::LEAVES;
use super::{COLOUR, TRIM, plants, rigid, stand};
use crate::sculpt::{Coat, ball, direction, place, pointing, rgb, sheet, tube};
use crate::{Generator, param};
use glam::{Affine3A, Vec3};
use liveling_anim::{Body, Mesh};
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};
use std::f32::consts::PI;

const PINK: Colour = rgb(0xf08fa6);
/// The height of a bed's soil.
const SOIL: f32 = 0.24;

pub const BED: Generator = (
    Recipe {
        name: "bed",
        params: &[
            param("width", ParamKind::Length(0.6, 6.0)),
            param("depth", ParamKind::Length(0.6, 3.0)),
            param(
                "crop",
                ParamKind::Choice(&[
                    "flowers", "spires", "cabbages", "carrots", "beans", "pumpkins",
                ]),
            ),
            COLOUR,
            TRIM,
        ],
        channels: &[],
    },
    bed,
);

pub(crate) const FLOWERS: Generator = (
    Recipe {
        name: "flowers",
        params: &[
            param("radius", ParamKind::Length(0.1, 1.5)),
            param("height", ParamKind::Length(0.1, 2.0)),
            COLOUR,
            param("spires", ParamKind::Switch),
        ],
        channels: &[],
    },
    |design| {
        let mut work = Joinery::new(design);
        let [radius, height] =
            [("radius", 0.4), ("height", 0.5)].map(|it| design.number(it.0).unwrap_or(it.1));
        let (colour, spires) =
            (design.colour("colour").unwrap_or(PINK), design.switch("spires") == Some(true));
        let count = (4.0 + 45.0 * radius * radius).min(40.0);
        for index in (0..count as u32).map(|index| index as f32) {
            let out = (index / count).sqrt();
            let at = direction(index * 2.4, 0.0) * out * radius;
            flower(&mut work, at, height * (1.0 - 0.3 * out), colour, spires);
        }
        rigid(work.mesh, 1.0)
    },
);

/// One plant in bloom, with leaves round its foot.
pub(crate) fn flower(work: &mut Joinery, at: Vec3, height: f32, colour: Colour, is_spire: bool) {
    let (colour, height) = (work.vary(colour, 0.06), height * (1.0 + work.slip(0.18)));
    let path = |share: f32, lean: Vec3| lean * share * share + Vec3::Y * height * share;
    let lean = Vec3::new(work.slip(0.15), 0.0, work.slip(0.15)) * height;
    let mut plant = tube(3, 3, Coat::plain(LEAVES), |share| (path(share, lean), 0.008));
    if is_spire {
        for bead in (0..6).map(|bead| bead as f32 / 5.0) {
            let radii =
                Vec3::new(1.0, 0.0, 1.0) * (0.055 - 0.035 * bead) + Vec3::Y * 0.065 * height;
            let bloom = ball(radii, 5, Coat::plain(colour.shift([0.0, 0.0, 0.14 * bead - 0.04])));
            plant.append(&stand(bloom, path(0.52 + 0.48 * bead, lean), 3.0 * bead, 1.0));
        }
    } else {
        let head = pointing(path(1.0, lean), Vec3::Y * height + 3.0 * lean)
            * Affine3A::from_scale(Vec3::splat(0.085));
        plant.append(&place(rosette(6, 0.45, colour, rgb(0xf6c850)), head, None));
    }
    plant.vertices.iter_mut().for_each(|it| it.sway = (0.5 * it.position.y).clamp(0.0, 1.0));
    work.set(plant, at, 1.0);
    let leaves = plants::tuft(&mut work.dice, 3, 0.13, LEAVES);
    work.set(leaves, at, (0.6 * height).min(0.36));
}

/// A star of `points` petals or leaves, of radius 1 and cupped by `cup`, round a heart.
fn rosette(points: u32, cup: f32, petal: Colour, heart: Colour) -> Mesh {
    let mut mesh = sheet(2, 3 * points, Coat::plain(petal), |share, angle| {
        let reach =
            libm::sinf(PI * share).max(0.0) * (0.85 - 0.3 * libm::cosf(angle * points as f32));
        direction(angle, 0.0) * reach + Vec3::Y * (cup * reach + 0.15 * share)
    });
    mesh.vertices.iter_mut().for_each(|it| it.normal = (it.normal + Vec3::Y * 2.0).normalize());
    mesh.append(&stand(ball(Vec3::splat(0.26), 4, Coat::plain(heart)), Vec3::Y * 0.25, 0.0, 1.0));
    mesh
}

fn bed(design: &Design) -> Body {
    let mut work = Joinery::new(design);
    let [x, z] =
        [("width", 2.6), ("depth", 1.2)].map(|it| design.number(it.0).unwrap_or(it.1) / 2.0 - 0.04);
    let (wood, blooms) =
        (design.colour("colour").unwrap_or(WOOD), design.colour("trim").unwrap_or(PINK));
    work.block([-x, -0.1, -z], [x, SOIL, z], rgb(0x6b4d3a));
    let corners = [[-x, -z], [x, -z], [x, z], [-x, z], [-x, -z]];
    for side in corners.windows(2) {
        for y in [0.06, 0.22] {
            work.beam([side[0][0], y, side[0][1]], [side[1][0], y, side[1][1]], [0.05, 0.15], wood);
        }
        work.beam(
            [side[0][0], -0.1, side[0][1]],
            [side[0][0], 0.37, side[0][1]],
            [0.1, 0.1],
            wood.shift([0.0, 0.0, -0.06]),
        );
    }
    let crop = design.choice("crop").unwrap_or("flowers");
    let apart = match crop {
        "beans" | "pumpkins" => 0.85,
        "cabbages" => 0.5,
        _ => 0.29,
    };
    for across in spaced(2.0 * x / apart, x - 0.05) {
        for along in spaced(2.0 * z / apart, z - 0.05) {
            let at = Vec3::new(across + work.slip(0.04), SOIL, along + work.slip(0.04));
            plant(&mut work, crop, at, blooms);
        }
    }
    rigid(work.mesh, 1.0)
}

fn plant(work: &mut Joinery, crop: &str, at: Vec3, blooms: Colour) {
    let orange = Coat::plain(work.vary(rgb(0xe98a35), 0.04));
    match crop {
        "cabbages" => {
            let green = work.vary(rgb(0x86b57c), 0.03);
            work.set(rosette(5, 0.3, green.shift([0.02, 0.0, -0.1]), green), at, 0.24);
            work.set(rosette(4, 0.9, green, green), at, 0.17);
            let heart = Coat::plain(green.shift([-0.06, 0.1, 0.14]));
            work.lump(at + Vec3::Y * 0.11, Vec3::splat(0.115), 8, heart);
        }
        "carrots" => {
            work.lump(at, Vec3::new(0.04, 0.06, 0.04), 6, orange);
            let top = plants::tuft(&mut work.dice, 6, 0.06, rgb(0x7fb548));
            work.set(top, at + Vec3::Y * 0.05, 0.32);
        }
        "pumpkins" => {
            let fruit = sheet(6, 24, orange, |share, angle| {
                let rib = 1.0 - 0.07 * libm::cosf(8.0 * angle);
                direction(angle, PI * (share - 0.5)) * Vec3::new(rib, 0.75, rib)
            });
            let (size, top) = (0.22 + work.slip(0.05), at + Vec3::Y * 0.28);
            work.set(fruit, at + Vec3::Y * 0.65 * size, size);
            work.beam(
                at.into(),
                (top + Vec3::new(0.02, 0.1, 0.0)).into(),
                [0.035; 2],
                rgb(0x6d7a3c),
            );
            for index in 0..6 {
                let (out, green) =
                    (direction(index as f32 * 1.05, 0.0) * 0.34, work.vary(LEAVES, 0.04));
                let lift = Vec3::Y * (0.06 + work.slip(0.04));
                work.set(rosette(5, 0.2, green, green), at + out + lift, 0.17);
            }
        }
        "beans" => {
            let mut lobes = Vec::new();
            for index in 0..3 {
                let (foot, top) = (direction(index as f32 * 2.1, 0.0) * 0.3, Vec3::Y * 1.3);
                work.beam((at + foot).into(), (at + foot.lerp(top, 1.15)).into(), [0.025; 2], WOOD);
                lobes.extend(
                    [0.15, 0.36, 0.57, 0.76].map(|up| (at + foot.lerp(top, up), 0.17 - 0.08 * up)),
                );
            }
            let vine = Foliage { lobes, colour: rgb(0x74a846), leaf: 0.065, sway: 0.15 };
            vine.grow(work);
            vine.bear(work, 3, 0.025, Coat::plain(blooms));
        }
        "spires" => flower(work, at, 0.8, blooms, true),
        _ => flower(work, at, 0.42, blooms, false),
    }
}
