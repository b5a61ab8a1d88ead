//! Small plants. Each is made 1 tall, and has few triangles because there are thousands.

use super::{COLOUR, TRIM, dice, rigid, stand};
use crate::sculpt::{
    Clay, Coat, Shape, ball, blush, curve, direction, lathe, place, pointing, ramp, rgb, roll,
    sheet, spread, tube,
};
use crate::{Generator, param};
use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};
use liveling_anim::{Body, BoneId, Mesh};
use liveling_formula::Colour;
use liveling_recipes::{Design, Param, ParamKind, Recipe};
use std::f32::consts::{PI, TAU};

pub const GREEN: Colour = rgb(0x8db56b);
const HEIGHT: Param = param("height", ParamKind::Length(0.02, 5.0));

pub(crate) const TUFT: Generator = (
    Recipe {
        name: "tuft",
        params: &[HEIGHT, COLOUR, param("blades", ParamKind::Whole(1, 16))],
        channels: &[],
    },
    |design| {
        let blades = design.number("blades").unwrap_or(5.0) as u32;
        let mesh = tuft(&mut dice(design), blades, 0.085, design.colour("colour").unwrap_or(GREEN));
        grown(design, mesh, 0.25)
    },
);

pub(crate) const FLOWER: Generator = (
    Recipe {
        name: "flower",
        params: &[
            HEIGHT,
            COLOUR,
            TRIM,
            param("stem", ParamKind::Colour),
            param("petals", ParamKind::Whole(3, 12)),
        ],
        channels: &[],
    },
    |design| {
        let colours = [("colour", rgb(0xfffffa)), ("trim", rgb(0xf5c04a)), ("stem", GREEN)];
        let colours = colours.map(|(name, default)| design.colour(name).unwrap_or(default));
        let petals = design.number("petals").unwrap_or(5.0) as u32;
        grown(design, flower(&mut dice(design), petals, colours), 0.28)
    },
);

pub(crate) const MUSHROOM: Generator =
    (Recipe { name: "mushroom", params: &[HEIGHT, COLOUR, TRIM], channels: &[] }, |design| {
        let cap = design.colour("colour").unwrap_or(rgb(0xe06f5a));
        grown(design, mushroom(cap, design.colour("trim").unwrap_or(rgb(0xfff4dc))), 0.2)
    });

pub(crate) const BUSH: Generator =
    (Recipe { name: "bush", params: &[HEIGHT, COLOUR, TRIM], channels: &[] }, |design| {
        let leaves = design.colour("colour").unwrap_or(GREEN);
        grown(design, bush(&mut dice(design), leaves, design.colour("trim")), 0.9)
    });

pub(crate) const HEATHER: Generator = (
    Recipe {
        name: "heather",
        params: &[
            HEIGHT,
            COLOUR,
            param("stem", ParamKind::Colour),
            param("spikes", ParamKind::Whole(1, 24)),
        ],
        channels: &[],
    },
    |design| {
        let colours = [("colour", rgb(0xc78ac4)), ("stem", GREEN)];
        let colours = colours.map(|(name, default)| design.colour(name).unwrap_or(default));
        let spikes = design.number("spikes").unwrap_or(9.0) as u32;
        grown(design, heather(&mut dice(design), spikes, colours), 0.34)
    },
);

fn grown(design: &Design, mesh: Mesh, height: f32) -> Body {
    rigid(mesh, design.number("height").unwrap_or(height))
}

/// Lets the wind bend a plant, most at the top.
pub(crate) fn supple(mut mesh: Mesh, most: f32) -> Mesh {
    for vertex in &mut mesh.vertices {
        vertex.sway = most * (vertex.position.y * vertex.position.y).min(1.0);
    }
    mesh
}

/// A leaf along a curve, widest below its middle.
fn blade(path: [Vec3; 3], width: f32, colour: Colour) -> Mesh {
    let mut mesh = sheet(4, 3, Coat::plain(colour), |share, angle| {
        let girth = [0.0, 0.9, 1.0, 0.7, 0.0][(share * 4.0).round() as usize];
        curve(path, share * (1.3 - 0.3 * share)) + direction(angle, 0.0) * width * girth
    });
    // Lit mostly as the ground is, a tuft reads as one soft shape.
    for vertex in &mut mesh.vertices {
        vertex.normal = (vertex.normal + Vec3::Y * 1.5).normalize();
        vertex.colour =
            colour.shift([-0.02 * vertex.position.y, 0.0, 0.14 * vertex.position.y - 0.06]);
    }
    mesh
}

pub fn tuft(dice: &mut Rng, blades: u32, width: f32, colour: Colour) -> Mesh {
    let mut mesh = Mesh::default();
    for index in 0..blades {
        let splay = (index as f32 + 0.3) / blades as f32;
        let outward = direction(index as f32 * 2.4 + roll(dice, -0.4, 0.4), 0.0) * splay.sqrt();
        let up = Vec3::Y * (1.0 - 0.45 * splay) * roll(dice, 0.85, 1.05);
        let root = outward * width * 1.2 - Vec3::Y * 0.08;
        let path = [root, root + up * 0.65, root + up + outward * (0.1 + width * 6.0)];
        mesh.append(&blade(path, width, colour));
    }
    supple(mesh, 0.5)
}

/// A ring of petals of radius 1 about y, cupped by `cup`, with its heart.
pub(crate) fn bloom(petals: u32, cup: f32, [petal, heart]: [Colour; 2]) -> Mesh {
    let mut mesh = ball(Vec3::new(0.32, 0.24, 0.32), 6, Coat::plain(heart));
    mesh = place(mesh, Affine3A::from_translation(Vec3::Y * 0.1), None);
    let width = (2.0 / petals as f32).min(0.42);
    for index in 0..petals {
        let turn = Affine3A::from_rotation_y(TAU * index as f32 / petals as f32)
            * Affine3A::from_rotation_x(-cup)
            * Affine3A::from_translation(Vec3::Z * 0.58);
        let disc = sheet(2, 8, Coat::plain(petal), |share, angle| {
            direction(angle, PI * (share - 0.5)) * Vec3::new(width, 0.13, 0.46)
        });
        let mut disc = place(disc, turn, None);
        disc.vertices
            .iter_mut()
            .for_each(|vertex| vertex.normal = (vertex.normal + Vec3::Y * 2.0).normalize());
        mesh.append(&disc);
    }
    mesh
}

pub(crate) fn flower(dice: &mut Rng, petals: u32, [petal, heart, stem]: [Colour; 3]) -> Mesh {
    let nod = direction(roll(dice, 0.0, TAU), 0.0);
    let path = [Vec3::Y * -0.05, Vec3::Y * 0.55 - nod * 0.08, Vec3::Y * 0.88 + nod * 0.1];
    let mut mesh = tube(3, 3, Coat::plain(stem), |share| (curve(path, share), 0.028));
    for side in [-1.0, 1.0] {
        let out = nod.cross(Vec3::Y) * side;
        mesh.append(&blade(
            [Vec3::ZERO, Vec3::Y * 0.25 + out * 0.1, Vec3::Y * 0.4 + out * 0.32],
            0.075,
            stem,
        ));
    }
    let head = pointing(path[2], Vec3::Y + nod * 0.3) * Affine3A::from_scale(Vec3::splat(0.34));
    mesh.append(&place(bloom(petals, 0.38, [petal, heart]), head, None));
    supple(mesh, 0.55)
}

/// A dome of beaded spikes that fan out of a low tuft.
fn heather(dice: &mut Rng, spikes: u32, [bloom, stem]: [Colour; 2]) -> Mesh {
    /// The radius and height of each ring of a spike.
    const BEADS: [(f32, f32); 7] = [
        (0.0, 0.0),
        (0.03, 0.38),
        (0.115, 0.5),
        (0.07, 0.64),
        (0.095, 0.73),
        (0.05, 0.93),
        (0.0, 1.0),
    ];
    let mut mesh = stand(tuft(dice, 5, 0.2, stem), Vec3::ZERO, 0.0, 0.45);
    for index in 0..spikes {
        let splay = (index as f32 / spikes as f32).sqrt();
        let outward = direction(index as f32 * 2.4 + roll(dice, -0.3, 0.3), 0.0) * splay;
        let mut spike = lathe(&BEADS.map(Vec2::from), 5, Coat::plain(stem));
        let tint = roll(dice, -0.05, 0.05);
        for vertex in spike.vertices.iter_mut().filter(|vertex| vertex.position.y > 0.4) {
            vertex.colour = bloom.shift([0.0, 0.0, tint + 0.3 * (vertex.position.y - 0.7)]);
        }
        let length = (1.0 - 0.2 * splay) * roll(dice, 0.85, 1.05);
        let frame = pointing(outward * 0.2 - Vec3::Y * 0.04, Vec3::Y + outward * 0.75);
        let mut spike = place(spike, frame * Affine3A::from_scale(Vec3::splat(length)), None);
        for vertex in &mut spike.vertices {
            vertex.normal = (vertex.normal + Vec3::Y * 1.2).normalize();
        }
        mesh.append(&spike);
    }
    supple(mesh, 0.3)
}

fn bush(dice: &mut Rng, leaves: Colour, berries: Option<Colour>) -> Mesh {
    let mut clay = Clay::default();
    clay.add(Shape::sphere(Vec3::Y * 0.5, 0.5), 0.05, BoneId(0));
    for index in 0..6 {
        let radius = roll(dice, 0.28, 0.42);
        let out = direction(index as f32 * 1.05, 0.0) * roll(dice, 0.38, 0.6);
        clay.add(Shape::sphere(out + Vec3::Y * radius * 0.7, radius), 0.05, BoneId(0));
    }
    let mut mesh = clay.finish(clay.mesh(0.085, leaves), 0.2);
    blush(&mut mesh, leaves.shift([-0.04, 0.05, 0.12]), |point| ramp(0.3, 1.0, point.y));
    if let Some(colour) = berries {
        for outward in (0..26).map(|index| spread(index, 50)) {
            let berry = ball(Vec3::splat(0.07), 6, Coat::plain(colour));
            mesh.append(&stand(berry, clay.surface(Vec3::Y * 0.3, outward), 0.0, 1.0));
        }
    }
    supple(mesh, 0.3)
}

pub(crate) fn mushroom(cap: Colour, flesh: Colour) -> Mesh {
    let stalk = [(0.0, -0.05), (0.2, -0.02), (0.21, 0.2), (0.15, 0.6), (0.0, 0.62)];
    let dome = [
        (0.0, 0.52),
        (0.44, 0.48),
        (0.55, 0.56),
        (0.5, 0.74),
        (0.36, 0.9),
        (0.18, 0.98),
        (0.0, 1.0),
    ];
    let mut mesh = lathe(&stalk.map(Vec2::from), 8, Coat::matte(flesh));
    mesh.append(&lathe(&dome.map(Vec2::from), 14, Coat::matte(cap)));
    for outward in (0..6).map(|index| spread(index, 17)) {
        let dot = ball(Vec3::new(0.09, 0.035, 0.09), 6, Coat::plain(flesh));
        let at = Vec3::Y * 0.56 + outward * Vec3::new(0.54, 0.44, 0.54);
        mesh.append(&place(dot, pointing(at, outward), None));
    }
    mesh
}
