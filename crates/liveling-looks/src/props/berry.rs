//! A berry of glossy beads, with a sprig of leaves on top.

use super::plants::{GREEN, tuft};
use super::{dice, rigid, stand};
use crate::sculpt::{Coat, ball, rgb, spread};
use crate::{Generator, param};
use glam::Vec3;
use liveling_anim::{Body, Finish};
use liveling_recipes::{Design, ParamKind, Recipe};

pub const GENERATOR: Generator = (
    Recipe {
        name: "berry",
        params: &[
            param("radius", ParamKind::Length(0.01, 2.0)),
            param("colour", ParamKind::Colour),
            param("leaves", ParamKind::Colour),
        ],
        channels: &[],
    },
    make,
);

const BEADS: u32 = 18;

fn make(design: &Design) -> Body {
    let coat = Coat(design.colour("colour").unwrap_or(rgb(0xe0476c)), Finish::Glossy);
    let mut mesh = stand(ball(Vec3::splat(0.7), 10, coat), Vec3::Y, 0.0, 1.0);
    for outward in (0..BEADS).map(|bead| spread(bead, BEADS)) {
        mesh.append(&stand(ball(Vec3::splat(0.38), 12, coat), Vec3::Y + outward * 0.64, 0.0, 1.0));
    }
    let sprig = tuft(&mut dice(design), 4, 0.17, design.colour("leaves").unwrap_or(GREEN));
    mesh.append(&stand(sprig, Vec3::Y * 1.85, 0.0, 0.85));
    rigid(mesh, design.number("radius").unwrap_or(0.12))
}
