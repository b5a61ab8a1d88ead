//! `make = "hat"`: a crown, a brim and a ribbon, for a part that sits on a person's head.

use super::parts::HAT_SIZE;
use crate::sculpt::{Coat, ramp, rgb, sheet};
use crate::{Generator, param};
use glam::{FloatExt, Vec2, Vec3, vec2};
use liveling_anim::{Body, Finish, Mesh};
use liveling_formula::direction_at;
use liveling_recipes::{Design, ParamKind, Recipe};

pub const GENERATOR: Generator = (
    Recipe {
        name: "hat",
        params: &[
            param("height", ParamKind::Length(0.08, 0.4)),
            param("brim", ParamKind::Length(0.0, 0.25)),
            param("peak", ParamKind::Length(0.0, 0.12)),
            param("droop", ParamKind::Number(-0.8, 0.8)),
            param("round", ParamKind::Number(0.0, 1.0)),
            param("colour", ParamKind::Colour),
            param("ribbon", ParamKind::Colour),
        ],
        channels: &[],
    },
    make,
);

const THICKNESS: f32 = 0.005;
const SIDES: u32 = 28;

fn make(design: &Design) -> Body {
    let number = |name, usual| design.number(name).unwrap_or(usual);
    let (height, round, droop) =
        (number("height", 0.095), number("round", 0.5), number("droop", 0.15));
    let coat = Coat(design.colour("colour").unwrap_or(rgb(0xd8b873)), Finish::Cloth);
    let outer = HAT_SIZE + THICKNESS;
    // Each point is a radius and a height, and then its share of the brim's width.
    let spin = |profile: &[(Vec2, f32)], coat| -> Mesh {
        let rings = profile.len() as u32 - 1;
        sheet(rings, SIDES, coat, |share, angle| {
            let (at, out) = profile[(share * rings as f32).round() as usize];
            let (left, ahead) = libm::sincosf(angle);
            let wide = 0.003 + number("brim", 0.075) + number("peak", 0.0) * ramp(0.1, 1.0, ahead);
            let at = at + vec2(1.0, -droop * out) * wide * out;
            Vec3::new(at.x * left, at.y, at.x * ahead)
        })
    };

    let mut profile = vec![(vec2(0.0, 0.02), 0.0), (vec2(HAT_SIZE - 0.004, 0.004), 0.0)];
    profile.extend([0.0, 0.5, 0.94].map(|out| (vec2(outer, 0.0), out)));
    profile.push((vec2(outer, THICKNESS / 2.0), 1.0));
    profile.extend([0.94, 0.5, 0.1].map(|out| (vec2(outer, THICKNESS), out)));
    profile.push((vec2(outer, 2.0 * THICKNESS), 0.0));
    let (shoulder, top) = (0.018.lerp(0.8 * height - 0.015, round), 0.9.lerp(0.99, round) * outer);
    profile.extend((0..5).map(|step| {
        let turn = direction_at(0.36 * step as f32);
        (
            vec2(
                top - (1.0 - turn.x) * 0.018.lerp(0.085, round),
                height - (1.0 - turn.y) * shoulder,
            ),
            0.0,
        )
    }));
    profile.push((vec2(0.0, height + 0.002), 0.0));
    let mut mesh = spin(&profile, coat);

    if let Some(colour) = design.colour("ribbon") {
        let ribbon = [
            (-1.0, 0.004),
            (0.002, 0.004),
            (0.002, 0.008),
            (0.001, 0.026),
            (-0.004, 0.03),
            (-1.0, 0.03),
        ];
        let ribbon = ribbon.map(|(out, y): (f32, f32)| {
            (vec2((outer + out).max(0.0), y + if out < -0.5 { 0.02 } else { 0.0 }), 0.0)
        });
        mesh.append(&spin(&ribbon, Coat(colour, Finish::Cloth)));
    }
    Body { mesh, ..Body::default() }
}
