//! The stairs, the upper floor and the railings of a cottage of two storeys.

use crate::props::joinery::{Joinery, spaced};
use crate::sculpt::rgb;
use glam::Vec3;
use liveling_formula::Colour;
use liveling_recipes::Building;

const BOARDS: Colour = rgb(0xa87a50);

pub(super) fn build(work: &mut Joinery, building: Building, timber: Colour) {
    for [low, high] in building.steps() {
        work.block(low.into(), [high.x, high.y - 0.04, high.z], timber);
        let tread = work.vary(BOARDS, 0.03);
        work.block([low.x - 0.03, high.y - 0.04, low.z], [high.x, high.y, high.z + 0.03], tread);
    }
    for [low, high] in building.slabs() {
        work.block(low.into(), [high.x, high.y - 0.04, high.z], rgb(0xc9a273));
        let (middle, half) = (low.z.midpoint(high.z), (high.z - low.z) / 2.0);
        let count = (half / 0.14).round();
        for z in spaced(count, half).map(|z| middle + z) {
            let section = [2.0 * half / count - 0.008, 0.05];
            work.beam([low.x, high.y - 0.015, z], [high.x, high.y - 0.015, z], section, BOARDS);
        }
    }
    let up = Vec3::Y * Building::RAILING;
    for [from, to] in building.railings() {
        work.beam((from + up).into(), (to + up).into(), [0.08, 0.06], timber);
        let count = (from.distance(to) / 0.3).round();
        for at in 0..=count as u32 {
            let (foot, is_post) = (from.lerp(to, at as f32 / count), at == 0 || at == count as u32);
            let top = foot + up + Vec3::Y * if is_post { 0.12 } else { 0.0 };
            work.beam(
                (foot - Vec3::Y * 0.1).into(),
                top.into(),
                [if is_post { 0.11 } else { 0.04 }; 2],
                timber,
            );
        }
    }
}
