//! The four walls with their windows and the door. Each is built along x, with its outside to +z.

use super::{CottagePlan, LINTEL, PITCH, WALL};
use crate::props::bed::flower;
use crate::props::fence::STONE;
use crate::props::foliage::Foliage;
use crate::props::joinery::{Joinery, board, spaced};
use crate::props::tree::LEAVES;
use crate::sculpt::{Coat, rgb};
use glam::{Affine3A, Vec3};
use liveling_anim::Finish;
use std::f32::consts::FRAC_PI_2;

/// Half a window's width, and the heights of its sill and its head.
const WINDOW: f32 = 0.48;
const SILL: f32 = 1.0;
const HEAD: f32 = 2.05;
/// The height of the stonework at a wall's foot.
const PLINTH: f32 = 0.55;

pub(super) fn build(work: &mut Joinery, plan: &CottagePlan) {
    for side in 0..4 {
        let (half, out) = if side % 2 == 0 { (plan.x, plan.z) } else { (plan.z, plan.x) };
        work.frame = Affine3A::from_rotation_y(FRAC_PI_2 * side as f32)
            * Affine3A::from_translation(Vec3::new(0.0, plan.floor, out));
        let is_ground = plan.floor == 0.0;
        let windows = match side {
            _ if !is_ground => spaced((half / 1.45).floor().min(4.0), half).collect(),
            0 if half > plan.door + 2.2 => {
                vec![-(half + plan.door) / 2.0 - 0.1, (half + plan.door) / 2.0 + 0.1]
            }
            // The door takes the front of a small house, and the hearth takes the wall at +x.
            0 | 1 => Vec::new(),
            _ => spaced((half / 1.45).floor().min(2.0), half).collect(),
        };
        let mut holes: Vec<_> =
            windows.iter().map(|&x| [x - WINDOW, x + WINDOW, SILL, HEAD]).collect();
        if side == 0 && is_ground {
            holes.insert(holes.len() / 2, [-plan.door, plan.door, -0.3, LINTEL]);
            door(work, plan);
            climber(work, half, plan.eaves);
        }
        wall(work, plan, half, &holes);
        windows.into_iter().for_each(|x| window(work, plan, x));
        if side == 1 && is_ground {
            chimney_breast(work, plan);
        }
        if side % 2 == 1 && !plan.is_under_another {
            gable(work, plan);
        }
    }
    work.frame = Affine3A::IDENTITY;
}

/// Each hole is its left, right, bottom and top. They are in order from the left.
fn wall(work: &mut Joinery, plan: &CottagePlan, half: f32, holes: &[[f32; 4]]) {
    let (end, top) = (half + WALL, plan.eaves);
    let indoors = plan.plaster.mix(rgb(0xc9955c), 0.45);
    let plaster = |work: &mut Joinery, [left, right, low, high]: [f32; 4]| {
        work.block([left, low, 0.0], [right, high, WALL], plan.plaster);
        work.block([left.max(-half), low, -WALL], [right.min(half), high, 0.0], indoors);
    };
    let (mut left, mut footing) = (0.01 - end, -end);
    // The ground floor's walls reach into the ground, and have stone at their foot.
    let (bottom, post) = if plan.floor == 0.0 { (-0.3, PLINTH) } else { (0.0, 0.0) };
    let plinth = |work: &mut Joinery, left, right| {
        if plan.floor == 0.0 {
            work.masonry([[left, -0.25, 0.05], [right, PLINTH, WALL + 0.04]], [0.5, 0.27], STONE);
        }
    };
    for &[from, to, low, high] in holes {
        plaster(work, [left, from, bottom, top]);
        plaster(work, [from, to, high, top]);
        if low > 0.0 {
            plaster(work, [from, to, bottom, low]);
        } else {
            plinth(work, std::mem::replace(&mut footing, to), from);
        }
        left = to;
    }
    plaster(work, [left, end - 0.01, bottom, top]);
    plinth(work, footing, end);
    work.beam([-end, top - 0.1, WALL], [end, top - 0.1, WALL], [0.08, 0.2], plan.timber);
    work.beam(
        [end - 0.08, post, WALL - 0.08],
        [end - 0.08, top, WALL - 0.08],
        [0.24; 2],
        plan.timber,
    );
    for x in [-end + 0.1, end - 0.1] {
        work.beam(
            [x, top - 0.75, WALL],
            [x - 0.6 * x.signum(), top - 0.15, WALL],
            [0.06, 0.12],
            plan.timber,
        );
    }
}

fn window(work: &mut Joinery, plan: &CottagePlan, x: f32) {
    let (white, middle) = (rgb(0xfaf4e6), SILL.midpoint(HEAD));
    for (offset, width) in [(0.03 - WINDOW, 0.07), (0.0, 0.045), (WINDOW - 0.03, 0.07)] {
        work.beam([x + offset, SILL, 0.09], [x + offset, HEAD, 0.09], [width, 0.06], white);
    }
    for (y, height) in [(SILL + 0.03, 0.07), (middle + 0.12, 0.04), (HEAD - 0.03, 0.07)] {
        work.beam([x - WINDOW, y, 0.09], [x + WINDOW, y, 0.09], [0.05, height], white);
    }
    let reach = WINDOW + 0.14;
    work.beam(
        [x - reach, HEAD + 0.07, WALL],
        [x + reach, HEAD + 0.07, WALL],
        [0.1, 0.15],
        plan.timber,
    );
    for side in [-1.0, 1.0] {
        for plank in [0.08, 0.21, 0.34].map(|out| x + side * (WINDOW + out)) {
            work.beam([plank, SILL, WALL], [plank, HEAD, WALL], [0.12, 0.07], plan.paint);
        }
        for y in [SILL + 0.2, HEAD - 0.2] {
            let [from, to] = [0.03, 0.39].map(|out| [x + side * (WINDOW + out), y, WALL + 0.04]);
            work.beam(from, to, [0.03, 0.07], plan.paint.shift([0.0, 0.0, -0.07]));
        }
        let mut curtain = [[WINDOW, SILL], [WINDOW, HEAD], [0.1, HEAD], [WINDOW - 0.12, SILL]];
        curtain = curtain.map(|[out, y]| [x + side * out, y]);
        if side < 0.0 {
            curtain.reverse();
        }
        work.add(board(&curtain, [-0.02, 0.0], rgb(0xf2d9b8)));
    }
    work.beam(
        [x - reach, SILL - 0.11, WALL + 0.1],
        [x + reach, SILL - 0.11, WALL + 0.1],
        [0.22, 0.19],
        plan.timber,
    );
    for (index, offset) in spaced(8.0, reach - 0.04).enumerate() {
        let colour = [0xe9575b, 0xf7a8b8, 0xe9575b, 0xfff6e8][index % 4];
        let at = Vec3::new(x + offset, SILL - 0.03, WALL + 0.13 + work.slip(0.05));
        flower(work, at, 0.22, rgb(colour), false);
    }
}

fn door(work: &mut Joinery, plan: &CottagePlan) {
    let (half, z) = (plan.door, WALL + 0.02);
    for x in [-half - 0.07, half + 0.07] {
        work.beam([x, -0.1, 0.03], [x, LINTEL, 0.03], [0.16, 2.0 * WALL + 0.1], plan.timber);
    }
    let [left, right] = [-half - 0.25, half + 0.25].map(|x| [x, LINTEL + 0.08, 0.03]);
    work.beam(left, right, [2.0 * WALL + 0.12, 0.18], plan.timber);
    work.block([-half - 0.1, -0.1, -WALL], [half + 0.1, 0.025, 0.6], STONE.shift([0.0, 0.0, 0.04]));
    // Its two leaves stand open, flat against the wall.
    for side in [-1.0, 1.0].into_iter().filter(|_| plan.leaves) {
        let middle = side * (half + 0.16 + 0.45 * half);
        for x in spaced(4.0, 0.45 * half).map(|x| middle + x) {
            work.beam(
                [x, 0.08, z + 0.07],
                [x, LINTEL - 0.05, z + 0.07],
                [0.215 * half, 0.045],
                plan.paint,
            );
        }
        for y in [0.45, 1.7] {
            let [from, to] = [-0.43, 0.43].map(|out| [middle + out * half, y, z + 0.1]);
            work.beam(from, to, [0.03, 0.1], plan.paint.shift([0.0, 0.0, -0.07]));
        }
    }
    let lamp = Vec3::new(0.0, LINTEL + 0.32, 0.55);
    work.lump(lamp, Vec3::new(0.08, 0.11, 0.08), 6, Coat(rgb(0xffdf8e), Finish::Flat));
    work.beam(lamp.into(), (lamp + Vec3::Y * 0.7).into(), [0.02; 2], plan.timber);
}

/// Roses up the left corner of the front, and along under the eaves.
fn climber(work: &mut Joinery, half: f32, top: f32) {
    let mut lobes = Vec::new();
    for share in (0..12).map(|index| index as f32 / 11.0) {
        let (up, along) = ((share * 1.55).min(1.0) * (top - 0.65), (share - 0.6).max(0.0) * 3.6);
        let at = Vec3::new(along - half + work.slip(0.16), 0.2 + up + work.slip(0.06), WALL + 0.02);
        lobes.push((at, 0.38 - 0.2 * share + work.slip(0.05)));
    }
    let roses = Foliage { lobes, colour: LEAVES, leaf: 0.09, sway: 0.1 };
    roses.grow(work);
    roses.bear(work, 11, 0.055, Coat::plain(rgb(0xf492a8)));
}

/// The back of the hearth, between two posts.
fn chimney_breast(work: &mut Joinery, plan: &CottagePlan) {
    let top = plan.eaves - 0.2;
    for (half, low, high) in [(0.9, PLINTH, 1.45), (0.7, 1.45, 1.9), (0.5, 1.9, top)] {
        work.masonry([[-half, low, 0.05], [half, high, WALL + 0.1]], [0.42, 0.23], STONE);
    }
    for x in [-0.55 * plan.z, 0.55 * plan.z] {
        work.beam([x, PLINTH, WALL], [x, top, WALL], [0.14, 0.07], plan.timber);
    }
}

fn gable(work: &mut Joinery, plan: &CottagePlan) {
    let (end, low) = (plan.z + WALL, plan.eaves);
    let (peak, collar) = (low + end * PITCH, low + 0.52 * end * PITCH);
    work.add(board(&[[-end, low], [end, low], [0.0, peak]], [-WALL, WALL], plan.plaster));
    let reach = 0.48 * end;
    work.beam([-reach, collar, WALL], [reach, collar, WALL], [0.08, 0.16], plan.timber);
    work.beam([0.0, collar, WALL], [0.0, peak - 0.1, WALL], [0.14, 0.07], plan.timber);
    for x in [-0.9 * reach, 0.9 * reach] {
        work.beam([x, low, WALL], [x, collar, WALL], [0.14, 0.07], plan.timber);
    }
    let eye = Vec3::new(0.0, low.midpoint(collar), WALL);
    work.lump(eye, Vec3::new(0.42, 0.42, 0.04), 16, Coat::plain(plan.timber));
    work.lump(eye, Vec3::new(0.32, 0.32, 0.07), 16, Coat::plain(rgb(0x5b7488)));
    for axis in [Vec3::X, Vec3::Y] {
        let [from, to] = [-0.33, 0.33].map(|out| eye + axis * out + Vec3::Z * 0.06);
        work.beam(from.into(), to.into(), [0.04; 2], rgb(0xfaf4e6));
    }
}
