//! A round basin, and a bowl on a pillar from which water falls into it.

use super::fence::STONE;
use super::joinery::Joinery;
use super::{COLOUR, rigid, stand};
use crate::sculpt::{Coat, curve, direction, lathe, rgb, sheet, tube};
use crate::{Generator, param};
use glam::{Vec2, Vec3};
use liveling_anim::{Body, Finish, Mesh};
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};
use std::f32::consts::TAU;

pub const GENERATOR: Generator = (
    Recipe {
        name: "fountain",
        params: &[
            param("radius", ParamKind::Length(0.9, 4.0)),
            COLOUR,
            param("water", ParamKind::Colour),
        ],
        channels: &[],
    },
    make,
);

/// The heights of the basin's rim, of the water in it, and of the water in the bowl.
const RIM: f32 = 0.45;
const POOL: f32 = 0.36;
const BOWL: f32 = 1.27;

fn make(design: &Design) -> Body {
    let mut work = Joinery::new(design);
    let radius = design.number("radius").unwrap_or(1.5);
    let stone = design.colour("colour").unwrap_or(STONE);
    let water = design.colour("water").unwrap_or(rgb(0x62b4c9));
    let stones = (radius * 10.0).round();
    for index in 0..stones as u32 {
        let [from, to] = [0.0, 1.0].map(|end| direction(TAU * (index as f32 + end) / stones, 0.0));
        for (y, section, lighter) in [(0.14, [0.2, 0.48], 0.0), (RIM - 0.04, [0.3, 0.08], 0.07)] {
            let y = Vec3::Y * (y + work.slip(0.004));
            let ends =
                [from.lerp(to, -0.06), to.lerp(from, -0.06)].map(|out| out * (radius - 0.15) + y);
            let colour = work.vary(stone.shift([0.0, 0.0, lighter]), 0.03);
            work.beam(ends[0].into(), ends[1].into(), section, colour);
        }
    }
    let pillar = [
        (0.0, 0.0),
        (0.3, 0.0),
        (0.3, 0.42),
        (0.16, 0.52),
        (0.11, 0.7),
        (0.17, 0.9),
        (0.12, 1.0),
        (0.36, 1.08),
        (0.54, 1.22),
        (0.56, 1.29),
        (0.5, 1.29),
        (0.45, 1.24),
        (0.09, 1.24),
        (0.06, 1.42),
        (0.11, 1.52),
        (0.04, 1.64),
        (0.0, 1.64),
    ];
    work.add(lathe(&pillar.map(Vec2::from), 20, Coat::plain(stone.shift([0.0, 0.0, 0.05]))));
    work.add(surface(radius - 0.2, POOL, water));
    work.add(surface(0.5, BOWL, water));

    let stream = |path: [[f32; 2]; 3], girth: f32| {
        let path = path.map(|[out, up]| Vec3::new(0.0, up, out));
        tube(9, 5, Coat(water, Finish::Water), |share| {
            (curve(path, share), girth * (1.0 + 0.5 * share))
        })
    };
    let landing = (radius - 0.4).min(0.85);
    for heading in (0..7).map(|index| TAU * index as f32 / 7.0) {
        let spill = stream([[0.5, 1.29], [landing, 1.32], [landing, POOL]], 0.018);
        work.add(stand(spill, Vec3::ZERO, heading, 1.0));
        let jet = stream([[0.0, 1.6], [0.14, 2.45], [0.36, BOWL]], 0.011);
        work.add(stand(jet, Vec3::ZERO, heading + 0.45, 1.0));
        let foam = direction(heading, 0.0) * landing + Vec3::Y * POOL;
        work.lump(foam, Vec3::new(0.09, 0.035, 0.09), 8, Coat(rgb(0xf6fcf8), Finish::Water));
    }
    rigid(work.mesh, 1.0)
}

/// Level water, on which rings run out to the edge.
fn surface(radius: f32, height: f32, colour: Colour) -> Mesh {
    let mut mesh = sheet(4, 32, Coat(colour, Finish::Water), |share, angle| {
        direction(angle, 0.0) * radius * (1.0 - share) + Vec3::Y * height
    });
    for vertex in &mut mesh.vertices {
        vertex.sway = 0.25 + 0.68 * vertex.position.with_y(0.0).length() / radius;
    }
    mesh
}
