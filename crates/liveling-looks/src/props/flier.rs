//! A small flier with two pairs of painted wings. It is made with a span of 1.

use super::dice;
use crate::sculpt::{Armature, Coat, ball, curve, paint, place, rgb, roll, tube};
use crate::{Generator, param};
use glam::{Affine3A, Vec3};
use liveling_anim::Effect::{Shift, Turn};
use liveling_anim::Signal::{Constant, Wave};
use liveling_anim::{Body, Mesh};
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};

pub const GENERATOR: Generator = (
    Recipe {
        name: "flier",
        params: &[
            param("span", ParamKind::Length(0.05, 3.0)),
            param("colour", ParamKind::Colour),
            param("trim", ParamKind::Colour),
        ],
        channels: &[],
    },
    make,
);

fn make(design: &Design) -> Body {
    let colour = design.colour("colour").unwrap_or(rgb(0xf5a64a));
    let trim = design.colour("trim").unwrap_or(rgb(0xfff6e0));
    let frequency = roll(&mut dice(design), 3.6, 4.6);
    let dark = Coat::plain(rgb(0x5a4248));
    let mut armature = Armature::new();
    let thorax = armature.joint("thorax", Armature::ROOT, Vec3::ZERO);
    armature.control(
        thorax,
        Shift(Vec3::Y),
        [-1.0, 1.0],
        &[(Wave { frequency, phase: 0.4 }, 0.05)],
    );
    armature.control(thorax, Turn(Vec3::X), [-1.0, 1.0], &[(Constant, -0.9)]);
    armature.attach(thorax, ball(Vec3::new(0.045, 0.045, 0.19), 10, dark));
    let head = ball(Vec3::splat(0.06), 10, dark);
    armature.attach(thorax, place(head, Affine3A::from_translation(Vec3::Z * 0.2), None));
    for side in [1.0, -1.0] {
        let feeler = [(0.0, 0.0, 0.2), (0.02, 0.12, 0.28), (0.11, 0.13, 0.37)]
            .map(|(x, y, z)| Vec3::new(side * x, y, z));
        armature.attach(
            thorax,
            tube(5, 4, dark, |share| (curve(feeler, share), 0.008 + 0.008 * share)),
        );
        let bone = armature.joint("wing", thorax, Vec3::ZERO);
        let beat = [(Constant, 0.75), (Wave { frequency, phase: 0.0 }, 0.62)];
        armature.control(bone, Turn(Vec3::Z * side), [-1.5, 1.5], &beat);
        for (yaw, length, up) in [(1.05, 0.29, 0.006), (2.2, 0.21, -0.006)] {
            let frame = Affine3A::from_rotation_y(side * yaw)
                * Affine3A::from_translation(Vec3::new(0.0, up, length))
                * Affine3A::from_scale(Vec3::splat(length));
            armature.attach(bone, place(wing(colour, trim), frame, None));
        }
    }
    armature.finish(design.number("span").unwrap_or(0.42))
}

/// A flat teardrop from z = −1 to 1, with a dark edge and an eyespot.
fn wing(colour: Colour, trim: Colour) -> Mesh {
    let mut mesh = ball(Vec3::new(0.68, 0.03, 1.0), 20, Coat::plain(colour));
    mesh.vertices.iter_mut().for_each(|vertex| vertex.position.x *= 1.0 + 0.45 * vertex.position.z);
    paint(&mut mesh, colour.shift([-0.02, 0.0, -0.17]), |point| 1.72 - point.distance(Vec3::NEG_Z));
    paint(&mut mesh, trim, |point| point.distance(Vec3::Z * 0.25) - 0.3);
    mesh
}
