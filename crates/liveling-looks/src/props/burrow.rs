//! A turfed mound with an arched doorway in its +z side. It is made with radius 1.

use super::stone::stone;
use super::{dice, plants, rigid, stand};
use crate::sculpt::{Clay, Coat, Shape, blush, direction, paint, ramp, rgb, roll};
use crate::{Generator, param};
use fastrand::Rng;
use glam::{Affine3A, Vec3};
use liveling_anim::{Body, BoneId, Mesh};
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};
use std::f32::consts::{PI, TAU};

pub const GENERATOR: Generator = (
    Recipe {
        name: "burrow",
        params: &[
            param("radius", ParamKind::Length(0.1, 10.0)),
            param("colour", ParamKind::Colour),
            param("turf", ParamKind::Colour),
            param("trim", ParamKind::Colour),
        ],
        channels: &[],
    },
    make,
);

/// The doorway's half width, and the height of the middle of its arch.
const DOOR: (f32, f32) = (0.33, 0.24);

fn make(design: &Design) -> Body {
    let dice = &mut dice(design);
    let earth = design.colour("colour").unwrap_or(rgb(0xd9ae7e));
    let turf = design.colour("turf").unwrap_or(rgb(0xa3c178));
    let trim = design.colour("trim").unwrap_or(rgb(0xe06f5a));

    let mut clay = Clay::default();
    let mut heap =
        |centre, radii, blend| _ = clay.add(Shape::ellipsoid(centre, radii), blend, BoneId(0));
    heap(Vec3::new(0.0, 0.1, -0.05), Vec3::new(0.92, 0.9, 0.88), 0.1);
    heap(Vec3::new(0.0, 0.15, 0.42), Vec3::new(0.55, 0.6, 0.5), 0.15);
    for yaw in [1.7, 3.1, 4.5] {
        heap(
            direction(yaw + roll(dice, -0.3, 0.3), 0.0) * 0.6,
            Vec3::splat(roll(dice, 0.36, 0.46)),
            0.2,
        );
    }
    let hill = clay.clone();
    let tunnel = Shape::egg(
        Affine3A::from_translation(Vec3::new(0.0, DOOR.1 - 0.06, 0.75)),
        Vec3::new(DOOR.0 + 0.02, 0.42, 0.85),
        0.0,
    );
    clay.add(tunnel, 0.05, BoneId(0)).hollow();

    let mut mesh = clay.mesh(0.05, earth);
    let ripple = roll(dice, 0.0, TAU);
    let hem = |point: Vec3| {
        let scallop = 0.05 * libm::sinf(libm::atan2f(point.x, point.z) * 11.0 + ripple);
        0.52 + 0.2 * point.z + scallop - point.y
    };
    paint(&mut mesh, turf.shift([0.0, 0.0, -0.1]), |point| {
        (hem(point) - 0.035).max(0.08 - tunnel.distance(point))
    });
    paint(&mut mesh, turf, |point| hem(point).max(0.11 - tunnel.distance(point)));
    let dark = earth.shift([-0.04, -0.15, -0.48]);
    blush(&mut mesh, dark, |point| ramp(-0.01, -0.14, hill.distance(point)));
    let mut mesh = clay.finish(mesh, 0.15);

    let floor = crate::sculpt::ball(Vec3::new(DOOR.0 + 0.06, 0.02, 0.62), 20, Coat::plain(earth));
    let mut floor = stand(floor, Vec3::Z * 0.45, 0.0, 1.0);
    blush(&mut floor, dark, |point| ramp(1.0, 0.55, point.z));
    mesh.append(&floor);
    arch(&mut mesh, dice, &hill);
    garden(&mut mesh, dice, &hill, turf, trim);
    rigid(mesh, design.number("radius").unwrap_or(1.0))
}

fn arch(mesh: &mut Mesh, dice: &mut Rng, hill: &Clay) {
    const STONES: u32 = 9;
    for index in 0..STONES {
        let (up, across) = libm::sincosf(-0.35 + (PI + 0.7) * index as f32 / (STONES - 1) as f32);
        let over = Vec3::new(across * (DOOR.0 + 0.06), DOOR.1 + up * (DOOR.0 + 0.06), 0.2);
        let at = hill.surface(over, Vec3::Z) - Vec3::Y * 0.07;
        let coat = Coat::matte(rgb(0xe6dccc).shift([0.0, 0.0, roll(dice, -0.07, 0.03)]));
        mesh.append(&stand(
            stone(dice, 14, coat),
            at,
            roll(dice, 0.0, TAU),
            roll(dice, 0.105, 0.125),
        ));
    }
}

fn garden(mesh: &mut Mesh, dice: &mut Rng, hill: &Clay, turf: Colour, trim: Colour) {
    let cream = rgb(0xfff8e8);
    let side = if dice.bool() { 1.0 } else { -1.0 };
    let mut plant = |plant: Mesh, yaw: f32, rise: f32, size: f32| {
        let at = hill.surface(Vec3::ZERO, direction(yaw * side, rise)) - Vec3::Y * 0.02;
        mesh.append(&stand(plant, at, yaw * 5.0, size));
    };
    plant(plants::mushroom(trim, cream), 1.3, 1.05, 0.42);
    plant(plants::mushroom(trim, cream), 0.9, 0.85, 0.25);
    let green = turf.shift([0.01, 0.0, -0.08]);
    for (yaw, rise) in
        [(-1.2, 1.15), (3.0, 0.9), (-0.95, 0.0), (1.05, 0.0), (2.3, 0.0), (-2.4, 0.0)]
    {
        plant(plants::tuft(dice, 6, 0.085, green), yaw, rise, roll(dice, 0.24, 0.36));
    }
    for (yaw, rise) in [(-0.7, 0.95), (-1.8, 0.9), (2.3, 1.1)] {
        plant(plants::flower(dice, 5, [cream, rgb(0xf5c04a), green]), yaw, rise, 0.26);
    }
}
