//! The tiled roof, the gable over the door, and the chimney.

use super::{CottagePlan, LINTEL, PITCH, WALL};
use crate::props::fence::STONE;
use crate::props::joinery::{Joinery, board, spaced};
use crate::sculpt::{Coat, lathe, rgb};
use glam::{Affine3A, Quat, Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, PI};

/// How far the roof reaches past the walls.
const OVERHANG: f32 = 0.42;
/// A tile's width, and how much of its length shows.
const TILE: Vec2 = Vec2::new(0.4, 0.36);

pub(super) fn build(work: &mut Joinery, plan: &CottagePlan) {
    let ridge = plan.floor + plan.eaves + (plan.z + WALL) * PITCH + 0.06;
    let reach = Vec2::new(plan.x, plan.z) + WALL + OVERHANG;
    pitched(work, plan, Affine3A::from_translation(Vec3::Y * ridge), reach);

    // The porch is a small roof across the large one, with its own gable.
    let (half, front, foot) = (plan.door + 0.65, plan.z + WALL + 0.85, LINTEL + 0.3);
    let peak = foot + half * PITCH;
    // Under an upper storey it stops at the wall.
    let middle =
        Vec3::new(0.0, peak, if plan.floor > 0.0 { plan.z.midpoint(front) } else { plan.z - 0.1 });
    let frame = Affine3A::from_rotation_translation(
        Quat::from_rotation_y(FRAC_PI_2),
        middle + Vec3::Y * 0.3,
    );
    pitched(work, plan, frame, Vec2::new(front - middle.z, half));
    let (tie, face) = (foot + 0.42, front - 0.2);
    let outline = [[0.12 - half, tie], [half - 0.12, tie], [0.0, peak + 0.25]];
    work.add(board(&outline, [face - 0.06, face], plan.plaster));
    work.beam([0.05 - half, tie, face], [half - 0.05, tie, face], [0.12, 0.14], plan.timber);
    work.beam([0.0, tie, face], [0.0, peak + 0.2, face], [0.1, 0.08], plan.timber);
    for x in [0.25 - half, half - 0.25] {
        work.beam([x, tie - 0.6, plan.z + WALL], [x, tie, face], [0.09; 2], plan.timber);
    }

    let (x, top) = (plan.x - 0.35, ridge + 1.0);
    work.masonry([[x - 0.45, ridge - 0.7, -0.42], [x + 0.45, top, 0.42]], [0.36, 0.22], STONE);
    work.block([x - 0.53, top, -0.52], [x + 0.53, top + 0.12, 0.52], STONE.shift([0.0, 0.0, 0.05]));
    let pot = [(0.0, 0.0), (0.17, 0.0), (0.13, 0.4), (0.16, 0.42), (0.16, 0.48), (0.0, 0.44)];
    for (z, size) in [(-0.2, 1.0), (0.2, 0.8)] {
        let pot = lathe(&pot.map(Vec2::from), 10, Coat::plain(plan.tiles));
        work.set(pot, Vec3::new(x, top + 0.1, z), size);
    }
}

/// Two slopes from a ridge that runs along the x of `frame`, over a rectangle of half-size `reach`.
fn pitched(work: &mut Joinery, plan: &CottagePlan, frame: Affine3A, reach: Vec2) {
    let length = reach.y * libm::hypotf(1.0, PITCH);
    // An old ridge sags, and lifts toward its ends.
    let lift = |x: f32| 0.03 * x * x / reach.x;
    for turn in [0.0, PI] {
        work.frame =
            frame * Affine3A::from_rotation_y(turn) * Affine3A::from_rotation_x(libm::atanf(PITCH));
        work.block(
            [0.05 - reach.x, -0.06, 0.0],
            [reach.x - 0.05, 0.03, length - 0.05],
            plan.timber,
        );
        for x in [-reach.x, reach.x] {
            work.beam([x, 0.03, -0.1], [x, 0.03, length], [0.08, 0.3], plan.timber);
        }
        let (rows, columns) = ((length / TILE.y).round(), (2.0 * reach.x / TILE.x).round());
        let width = 2.0 * reach.x / columns;
        for (row, down) in spaced(rows, length / 2.0).enumerate() {
            let stagger = (row % 2) as f32 * width / 2.0;
            for x in spaced(columns + (row % 2) as f32, reach.x + stagger) {
                let [left, right] =
                    [x - width / 2.0, x + width / 2.0].map(|x| x.clamp(-reach.x, reach.x));
                let at = Vec3::new(
                    left.midpoint(right),
                    0.075 + lift(x),
                    length / 2.0 + down + work.slip(0.025),
                );
                let tilt = Quat::from_rotation_x(-0.14 + work.slip(0.025))
                    * Quat::from_rotation_y(work.slip(0.03));
                let weathered =
                    plan.tiles.mix(rgb(0xb9a066), (work.slip(1.0) - 0.72).max(0.0) * 1.6);
                let colour = work.vary(weathered, 0.04);
                let size = Vec3::new(right - left - 0.015, 0.04, 1.25 * length / rows);
                work.piece(Affine3A::from_rotation_translation(tilt, at), size, colour);
            }
        }
    }
    work.frame = frame;
    let caps = (reach.x / 0.25).round();
    for x in spaced(caps, reach.x) {
        let [from, to] = [x - reach.x / caps, x + reach.x / caps]
            .map(|x| [x, 0.1 + 1.3 * lift(x) + work.slip(0.012), 0.0]);
        work.beam(from, to, [0.24, 0.16], plan.tiles.shift([0.0, -0.03, -0.07]));
    }
    work.frame = Affine3A::IDENTITY;
}
