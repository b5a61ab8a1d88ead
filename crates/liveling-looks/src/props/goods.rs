//! Small things that are carried, bought and sold.

use super::joinery::Joinery;
use super::{COLOUR, rigid};
use crate::Generator;
use crate::sculpt::{Coat, lathe, rgb};
use glam::{Vec2, Vec3};
use liveling_anim::Body;
use liveling_recipes::{Design, Recipe};

pub(crate) const LOAF: Generator =
    (Recipe { name: "loaf", params: &[COLOUR], channels: &[] }, loaf);
pub(crate) const MUG: Generator = (Recipe { name: "mug", params: &[COLOUR], channels: &[] }, mug);
pub(crate) const SACK: Generator =
    (Recipe { name: "sack", params: &[COLOUR], channels: &[] }, sack);

fn loaf(design: &Design) -> Body {
    let (mut work, crust) =
        (Joinery::new(design), design.colour("colour").unwrap_or(rgb(0xc98a4b)));
    work.lump(Vec3::Y * 0.045, Vec3::new(0.065, 0.05, 0.12), 10, Coat::plain(crust));
    for (z, y) in [(-0.05, 0.085), (0.0, 0.09), (0.05, 0.085)] {
        work.lump(
            Vec3::new(0.0, y, z),
            Vec3::new(0.035, 0.008, 0.009),
            6,
            Coat::plain(rgb(0xf0d9a8)),
        );
    }
    rigid(work.mesh, 1.0)
}

fn mug(design: &Design) -> Body {
    let (mut work, clay) = (Joinery::new(design), design.colour("colour").unwrap_or(rgb(0x9a6a48)));
    let side = [(0.0, 0.0), (0.045, 0.0), (0.047, 0.02), (0.041, 0.13), (0.0, 0.13)];
    work.add(lathe(&side.map(Vec2::from), 10, Coat::plain(clay)));
    work.lump(Vec3::Y * 0.13, Vec3::new(0.042, 0.018, 0.042), 8, Coat::plain(rgb(0xfaf1dc)));
    for [from, to] in [
        [[0.04, 0.1], [0.075, 0.095]],
        [[0.075, 0.1], [0.075, 0.04]],
        [[0.075, 0.045], [0.04, 0.035]],
    ] {
        work.beam([from[0], from[1], 0.0], [to[0], to[1], 0.0], [0.014; 2], clay);
    }
    rigid(work.mesh, 1.0)
}

fn sack(design: &Design) -> Body {
    let (mut work, cloth) =
        (Joinery::new(design), design.colour("colour").unwrap_or(rgb(0xd9c49a)));
    let side = [
        (0.0, 0.0),
        (0.15, 0.0),
        (0.19, 0.1),
        (0.17, 0.28),
        (0.05, 0.39),
        (0.09, 0.46),
        (0.0, 0.44),
    ];
    work.add(lathe(&side.map(Vec2::from), 10, Coat::plain(cloth)));
    work.lump(Vec3::Y * 0.39, Vec3::new(0.062, 0.016, 0.062), 8, Coat::plain(rgb(0x7d5a42)));
    rigid(work.mesh, 1.0)
}
