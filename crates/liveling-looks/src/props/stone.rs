//! A worn stone, dull or polished.

use super::{dice, rigid};
use crate::sculpt::{Coat, direction, rgb, roll, sheet, spread};
use crate::{Generator, param};
use fastrand::Rng;
use glam::Vec3;
use liveling_anim::{Body, Finish, Mesh};
use liveling_recipes::{Design, ParamKind, Recipe};
use std::f32::consts::PI;

pub const GENERATOR: Generator = (
    Recipe {
        name: "stone",
        params: &[
            param("radius", ParamKind::Length(0.01, 10.0)),
            param("height", ParamKind::Length(0.01, 20.0)),
            param("colour", ParamKind::Colour),
            param("shiny", ParamKind::Switch),
        ],
        channels: &[],
    },
    make,
);

fn make(design: &Design) -> Body {
    let radius = design.number("radius").unwrap_or(0.15);
    let finish = if design.switch("shiny") == Some(true) { Finish::Glossy } else { Finish::Matte };
    let coat = Coat(design.colour("colour").unwrap_or(rgb(0xbdb4ab)), finish);
    let mut mesh = stone(&mut dice(design), if radius < 0.1 { 10 } else { 32 }, coat);
    if let Some(height) = design.number("height") {
        // A standing stone is sunk to a third of its length, so that it is widest near the ground.
        let top = mesh.vertices.iter().map(|vertex| vertex.position.y).fold(0.0, f32::max);
        let stretch = Vec3::new(1.0, 1.5 * height / (top * radius), 0.7);
        for vertex in &mut mesh.vertices {
            vertex.position = (vertex.position - Vec3::Y * top / 3.0) * stretch;
            vertex.normal = (vertex.normal / stretch).normalize();
        }
    }
    rigid(mesh, radius)
}

/// A stone of radius about 1 that rests on the origin: a random polyhedron with its edges worn off.
pub fn stone(dice: &mut Rng, sides: u32, coat: Coat) -> Mesh {
    const FACES: u32 = 13;
    let faces: Vec<Vec3> =
        (0..FACES).map(|face| spread(face, FACES) * roll(dice, 0.95, 1.25)).collect();
    let radii = Vec3::new(1.1, 0.78, roll(dice, 0.85, 1.05));
    let mut mesh = sheet(sides.div_ceil(2), sides, coat, |share, angle| {
        let outward = direction(angle, PI * (share - 0.5));
        let nearness: f32 =
            faces.iter().map(|face| libm::powf(face.dot(outward).max(0.0), 10.0)).sum();
        outward * radii / libm::powf(nearness, 0.1) + Vec3::Y * 0.62
    });
    for vertex in &mut mesh.vertices {
        vertex.colour = vertex.colour.shift([0.0, 0.0, 0.1 * (vertex.position.y - 0.8)]);
    }
    mesh
}
