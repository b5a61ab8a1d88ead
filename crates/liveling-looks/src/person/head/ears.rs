//! The loops of an ear: out from the side of the head, over its rim and down into its bowl.

use super::carving::{Carving, Tissue};
use super::form::HeadForm;
use super::paint::{deepen, flush};
use super::traits::Traits;
use crate::sculpt::ramp;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// For each loop: its size as a share of the outline, its height over the ear's plane, and how
/// deep a colour it has.
const PROFILE: [(f32, f32, f32); 7] = [
    (0.9, -6.5, 0.1),
    (1.0, -2.5, 0.0),
    (0.94, 1.0, 0.0),
    (0.8, 0.8, 0.03),
    (0.7, -2.4, 0.26),
    (0.54, -1.2, 0.08),
    (0.36, -5.5, 0.32),
];

pub fn carve(skin: &mut Carving, form: &HeadForm, traits: &Traits, edge: &[u32], side: f32) {
    let mirror = Vec3::new(side, 1.0, 1.0);
    let size = 0.94 + 0.07 * traits.male + 0.1 * traits.old;
    let root = form.toward(Vec3::new(72.0, -16.0, 2.0));
    // From a place that is so far behind and above the root.
    let place = |at: Vec2, height: f32| {
        let flare =
            (0.52 * (at.x + 7.0) + 0.13 * at.y) * if traits.hides_ears() { 0.3 } else { 1.0 };
        root + Vec3::new(2.0 + flare + height, at.y, -at.x)
    };
    let pink = flush(traits.skin, 0.22);
    let mut outer = edge.to_vec();
    for (share, height, depth) in PROFILE {
        let point = |index: usize| {
            let (up, ahead) = libm::sincosf(TAU * index as f32 / edge.len() as f32);
            // It is broad above and narrows to the lobe, and in front it sinks into the cheek.
            let free = ramp(0.95, 0.2, ahead);
            let back = 7.5 - ahead * (15.5 + 3.0 * up) + 4.5 * up;
            let outline = Vec2::new(back, 2.0 + 24.5 * up) * size;
            let lobe = ramp(-0.6, -0.95, up) * ramp(0.45, 0.7, share) * ramp(0.9, 0.8, share);
            let height =
                if share > 0.85 { height * (0.15 + 0.85 * free) } else { height * (1.0 - lobe) };
            let inset = if height < -0.9 && share == PROFILE[0].0 {
                1.0 + 0.15 * (1.0 - free)
            } else {
                1.0
            };
            let colour = deepen(traits.skin.mix(pink, free), depth * (1.0 - lobe));
            skin.add(place(outline * share * inset, height) * mirror, colour, Tissue::Skull)
        };
        let inner: Vec<u32> = (0..edge.len()).map(point).collect();
        skin.bridge(&outer, &inner);
        outer = inner;
    }
    let bowl = skin.add(place(Vec2::ZERO, -8.0) * mirror, deepen(pink, 0.55), Tissue::Skull);
    skin.fan(&outer, bowl);
}
