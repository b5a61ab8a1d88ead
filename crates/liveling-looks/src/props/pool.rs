//! Still water inside a low bank, with reeds, stones and lily pads.

use super::stone::stone;
use super::{dice, plants, rigid, stand};
use crate::sculpt::{Coat, ball, curve, direction, ramp, rgb, roll, sheet, tube};
use crate::{Generator, param};
use fastrand::Rng;
use glam::Vec3;
use liveling_anim::{Body, Finish, Mesh};
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};
use std::f32::consts::{PI, TAU};

pub const GENERATOR: Generator = (
    Recipe {
        name: "pool",
        params: &[
            param("radius", ParamKind::Length(0.5, 50.0)),
            param("colour", ParamKind::Colour),
            param("bank", ParamKind::Colour),
            param("leaves", ParamKind::Colour),
            param("reeds", ParamKind::Whole(0, 40)),
            param("lilies", ParamKind::Whole(0, 40)),
        ],
        channels: &[],
    },
    make,
);

/// The height of the water, which lies on top of the ground.
const LEVEL: f32 = 0.02;
/// A vertex of the water this far from the shore, or further, has a sway of 0.
const SHALLOWS: f32 = 1.5;

/// The water's edge: a circle with a gentle wobble, always a little inside the radius.
struct Shore {
    radius: f32,
    phases: [f32; 2],
}

impl Shore {
    /// The point `inland` metres from the edge at an angle.
    fn point(&self, angle: f32, inland: f32) -> Vec3 {
        let wobble = libm::sinf(3.0 * angle + self.phases[0])
            + 0.6 * libm::sinf(5.0 * angle + self.phases[1]);
        let edge = self.radius - self.radius.min(3.0) * (0.055 + 0.025 * wobble);
        direction(angle, 0.0) * (edge + inland).max(0.0)
    }
}

fn make(design: &Design) -> Body {
    let dice = &mut dice(design);
    let radius = design.number("radius").unwrap_or(3.0);
    let leaves = design.colour("leaves").unwrap_or(rgb(0x76a866));
    let shore = Shore { radius, phases: [(); 2].map(|()| roll(dice, 0.0, TAU)) };
    let mut mesh = water(&shore, design.colour("colour").unwrap_or(rgb(0x6fbdcf)));
    mesh.append(&bank(&shore, design.colour("bank").unwrap_or(rgb(0xe6cfa0))));

    let clumps = design.number("reeds").unwrap_or(5.0) as u32;
    for clump in 0..clumps {
        let angle = clump as f32 * 2.4 + shore.phases[0];
        mesh.append(&stand(
            reeds(dice, leaves),
            shore.point(angle, -0.12),
            angle,
            roll(dice, 0.85, 1.15),
        ));
        let beside = shore.point(angle + 0.3 / radius, -0.02);
        mesh.append(&stand(plants::tuft(dice, 7, 0.05, leaves), beside, angle, 0.55));
        for (along, size) in [(-0.42, 0.2), (-0.7, 0.12)] {
            let coat = Coat::matte(rgb(0xcfc8be).shift([0.0, 0.0, roll(dice, -0.06, 0.04)]));
            let at = shore.point(angle + along / radius, -0.04);
            mesh.append(&stand(stone(dice, 16, coat), at, angle, size * roll(dice, 0.8, 1.2)));
        }
    }
    let lilies = design.number("lilies").unwrap_or(7.0) as u32;
    for lily in 0..lilies {
        let out = 0.3 + 0.48 * (lily as f32 / lilies as f32).sqrt();
        let angle = (lily % 2) as f32 * 2.6 + (lily / 2) as f32 * 0.75 + shore.phases[1];
        let at = shore.point(angle, 0.0) * out + Vec3::Y * (LEVEL + 0.012);
        let size = roll(dice, 0.2, 0.34) * (radius / 3.0).min(1.0);
        mesh.append(&stand(pad(leaves, lily % 3 == 0), at, roll(dice, 0.0, TAU), size));
    }
    rigid(mesh, 1.0)
}

fn water(shore: &Shore, deep: Colour) -> Mesh {
    let mut mesh = sheet(12, 72, Coat(deep, Finish::Water), |share, angle| {
        shore.point(angle, 0.04) * (1.0 - share * share) + Vec3::Y * LEVEL
    });
    for vertex in &mut mesh.vertices {
        let Vec3 { x, z, .. } = vertex.position;
        let out = shore.point(libm::atan2f(x, z), 0.04).length() - libm::hypotf(x, z);
        vertex.sway = (1.0 - out / SHALLOWS).clamp(0.0, 1.0);
        vertex.colour = deep.shift([-0.05, 0.0, 0.16]).mix(deep, ramp(0.0, SHALLOWS, out));
    }
    mesh
}

fn bank(shore: &Shore, colour: Colour) -> Mesh {
    const PROFILE: [(f32, f32); 6] =
        [(0.42, -0.01), (0.3, 0.02), (0.16, 0.045), (0.07, 0.05), (0.02, 0.036), (-0.02, 0.0)];
    let mut mesh = sheet(5, 72, Coat::plain(colour), |share, angle| {
        let (inland, height) = PROFILE[(share * 5.0).round() as usize];
        shore.point(angle, inland) + Vec3::Y * height
    });
    for vertex in mesh.vertices.iter_mut().skip(4 * 72) {
        vertex.colour = colour.shift([-0.01, -0.1, -0.14]);
    }
    mesh
}

fn reeds(dice: &mut Rng, colour: Colour) -> Mesh {
    let mut mesh = stand(plants::tuft(dice, 9, 0.04, colour), Vec3::ZERO, 0.0, 0.9);
    for index in 0..3 {
        let out = direction(index as f32 * 2.1 + roll(dice, 0.0, 1.0), 0.0);
        let up = Vec3::Y * roll(dice, 0.85, 1.2);
        let path = [out * 0.04, up * 0.6 + out * 0.05, up + out * 0.2];
        mesh.append(&tube(5, 4, Coat::plain(colour), |share| (curve(path, share), 0.011)));
        let velvet = Coat::matte(rgb(0xa87450));
        mesh.append(&tube(3, 8, velvet, |share| (curve(path, 0.72 + 0.19 * share), 0.035)));
    }
    plants::supple(mesh, 1.0)
}

/// A leaf of radius 1 with a notch, and perhaps a flower on it.
fn pad(colour: Colour, in_flower: bool) -> Mesh {
    let mut mesh = ball(Vec3::new(1.0, 0.05, 1.0), 24, Coat::plain(colour));
    for vertex in &mut mesh.vertices {
        let Vec3 { x, y, z } = vertex.position;
        let (reach, angle) = (libm::hypotf(x, z), libm::atan2f(x, z));
        let notch = if angle.abs() < PI / 24.0 { 0.15 } else { 1.0 };
        vertex.position = Vec3::new(x * notch, y, z * notch);
        vertex.normal = Vec3::Y;
        vertex.colour = colour.shift([-0.01, 0.0, 0.13 - 0.08 * reach]);
    }
    if in_flower {
        for (cup, size, colour) in [(0.45, 0.62, rgb(0xf7b4c4)), (0.95, 0.5, rgb(0xfddce2))] {
            let ring = plants::bloom(7, cup, [colour, rgb(0xf8cf5a)]);
            mesh.append(&stand(ring, Vec3::new(0.0, 0.1, -0.15), cup, size));
        }
    }
    mesh
}
