//! What an open mouth shows: two rows of teeth in their gums, and a tongue.

use super::carving::{Carving, Tissue};
use super::form::HeadForm;
use crate::sculpt::{ramp, rgb};
use glam::Vec3;
use liveling_anim::Finish;
use std::f32::consts::{PI, TAU};

/// How far round one side of the arch each tooth ends, from 0 to 1.
const GAPS: [f32; 7] = [0.0, 0.2, 0.36, 0.51, 0.66, 0.82, 1.0];

pub fn carve(form: &HeadForm) -> Carving {
    let mut inside = Carving::new(Finish::Skin);
    row(&mut inside, form, 1.0);
    row(&mut inside, form, -1.0);
    tongue(&mut inside, form);
    inside
}

/// The upper row if `up` is 1, and the lower if it is −1. Each is one band, barely notched.
fn row(inside: &mut Carving, form: &HeadForm, up: f32) {
    let (tissue, set_back, edge) =
        if up > 0.0 { (Tissue::Skull, 7.0, -3.8) } else { (Tissue::Jaw, 10.5, -3.8) };
    let (enamel, gum, dark) = (rgb(0xfaf5ea), rgb(0xc4686c), rgb(0x4a2024));
    let front = form.mouth.centre + Vec3::new(0.0, edge, -set_back);
    let half = GAPS.windows(2).flat_map(|pair| [(pair[0].midpoint(pair[1]), 0.0), (pair[1], 1.0)]);
    let right = half.clone().rev().map(|(round, notch)| (-round, notch));
    let places: Vec<(f32, f32)> = right.chain([(0.0, 1.0)]).chain(half).collect();
    // Each is so far from the biting edge, and so far inside the arch.
    let profile = [
        (14.0, 2.0, gum),
        (10.5, 0.6, enamel),
        (1.0, 0.0, enamel),
        (0.0, 1.2, enamel),
        (2.0, 4.5, gum),
    ];
    let rows = profile.map(|(height, inset, colour)| {
        let point = |&(round, notch): &(f32, f32)| {
            let (aside, ahead) = libm::sincosf(round * 1.45);
            let inset = inset + 0.25 * notch;
            let width = form.mouth.half_width + 2.0 * up - inset;
            let y = up * (height + 0.12 * notch) + (1.4 + up) * round * round;
            let at = front + Vec3::new(aside * width, y, (ahead - 1.0) * 31.0 - inset * ahead);
            inside.add(
                at,
                colour.mix(
                    dark,
                    0.05 * notch + 0.8 * ramp(0.3 + 0.1 * up, 0.9 + 0.2 * up, round.abs()),
                ),
                tissue,
            )
        };
        places.iter().map(point).collect::<Vec<_>>()
    });
    for pair in rows.windows(2) {
        let [upper, lower] = if up > 0.0 { [0, 1] } else { [1, 0] };
        inside.strip(&pair[upper], &pair[lower]);
    }
}

fn tongue(inside: &mut Carving, form: &HeadForm) {
    const LOOPS: u8 = 6;
    const SIDES: u8 = 12;
    let (pink, dark) = (rgb(0xcc6468), rgb(0x4a1a20));
    let centre = form.mouth.centre + Vec3::new(0.0, -7.0, -33.0);
    let mut outer = Vec::new();
    for step in 0..LOOPS {
        let (wide, back) =
            libm::sincosf(PI * (0.25 + 0.68 * f32::from(step) / f32::from(LOOPS - 1)));
        let along = 0.5 - 0.5 * back;
        let point = |side: u8| {
            let (right, up) = libm::sincosf(TAU * f32::from(side) / f32::from(SIDES));
            let groove = if side == 0 { 1.0 } else { 0.0 };
            let at =
                Vec3::new(15.0 * right * wide.sqrt(), (5.0 * up - groove) * wide, -19.0 * back);
            let colour = pink.mix(dark, 0.8 * ramp(0.7, 0.1, along) + 0.12 * groove);
            inside.add(centre + at, colour, Tissue::Tongue(along))
        };
        let inner: Vec<u32> = (0..SIDES).map(point).collect();
        inside.bridge(&outer, &inner);
        outer = inner;
    }
    let tip = inside.add(centre + Vec3::Z * 19.6, pink, Tissue::Tongue(1.0));
    inside.fan(&outer, tip);
}
