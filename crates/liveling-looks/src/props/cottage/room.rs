//! The inside: boards, a rug, a ceiling, a hearth and a shelf. Nothing here stands in anyone's way.

use super::{CottagePlan, WALL};
use crate::props::fence::STONE;
use crate::props::joinery::{Joinery, spaced};
use crate::sculpt::{Coat, lathe, rgb};
use glam::{Affine3A, Vec2, Vec3};
use liveling_anim::Finish;
use std::f32::consts::FRAC_PI_2;

pub(super) fn build(work: &mut Joinery, plan: &CottagePlan) {
    let CottagePlan { x, z, eaves, timber, .. } = *plan;
    let boards = (z / 0.14).round();
    for along in spaced(boards, z) {
        work.beam(
            [-x, -0.03, along],
            [x, -0.03, along],
            [2.0 * z / boards - 0.008, 0.08],
            rgb(0xa87a50),
        );
    }
    work.block([-x, -0.2, -z], [x, 0.004, z], timber);
    for (ring, colour) in [0xb5544a, 0xe8cf9e, 0x4f7f86, 0xe8cf9e].into_iter().enumerate() {
        let (radius, top) = (1.0 - 0.2 * ring as f32, 0.014 + 0.002 * ring as f32);
        let disc = [(0.0, 0.0), (radius, 0.0), (radius, top), (radius - 0.01, top), (0.0, top)];
        work.set(
            lathe(&disc.map(Vec2::from), 24, Coat::plain(rgb(colour))),
            Vec3::X * 0.25 * x,
            1.15,
        );
    }
    // From here on, the wall at +x runs along x and faces +z.
    work.frame =
        Affine3A::from_translation(Vec3::X * (x - WALL)) * Affine3A::from_rotation_y(-FRAC_PI_2);
    work.masonry(
        [[-0.85, 0.0, 0.0], [0.85, 1.3, 0.1]],
        [0.36, 0.22],
        STONE.shift([0.0, 0.0, -0.08]),
    );
    work.masonry(
        [[-0.55, 1.3, 0.0], [0.55, eaves, 0.07]],
        [0.36, 0.22],
        STONE.shift([0.0, 0.0, -0.08]),
    );
    work.block([-0.48, 0.0, 0.0], [0.48, 0.88, 0.13], rgb(0x3b2c2a));
    for (across, height, colour) in
        [(-0.17, 0.18, 0xf07a35), (0.15, 0.22, 0xf07a35), (0.0, 0.3, 0xffc85c)]
    {
        let flame = [(0.0, 0.0), (0.3, 0.15), (0.34, 0.5), (0.15, 1.1), (0.0, 1.7)];
        let flame = lathe(&flame.map(Vec2::from), 7, Coat(rgb(colour), Finish::Flat));
        work.set(flame, Vec3::new(across, 0.08, 0.14), height);
    }
    work.beam([-0.35, 0.07, 0.17], [0.35, 0.07, 0.17], [0.1; 2], timber);
    work.beam([-1.0, 1.34, 0.09], [1.0, 1.34, 0.09], [0.22, 0.1], timber);
    let jar = [(0.0, 0.0), (0.3, 0.0), (0.45, 0.4), (0.22, 0.85), (0.28, 1.0), (0.0, 1.0)];
    for (across, size, colour) in
        [(-0.8, 0.2, plan.paint), (0.62, 0.15, plan.plaster), (0.83, 0.22, plan.tiles)]
    {
        work.set(
            lathe(&jar.map(Vec2::from), 8, Coat::plain(colour)),
            Vec3::new(across, 1.39, 0.12),
            size,
        );
    }
    work.frame = Affine3A::IDENTITY;
}

pub(super) fn ceiling(work: &mut Joinery, plan: &CottagePlan) {
    let (CottagePlan { x, z, timber, .. }, top) = (*plan, plan.floor + plan.eaves);
    work.block([-x, top - 0.04, -z], [x, top, z], rgb(0xc9a273));
    for across in spaced(x * 1.5, x) {
        work.beam([across, top - 0.11, -z], [across, top - 0.11, z], [0.13, 0.15], timber);
    }
}
