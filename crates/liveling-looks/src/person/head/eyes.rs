//! The eyeballs, with their painted irises, and the brows over them.

use super::carving::{Carving, Tissue, spline};
use super::form::HeadForm;
use super::traits::Traits;
use crate::sculpt::{ramp, rgb};
use glam::{Vec2, Vec3};
use liveling_anim::Finish;
use std::f32::consts::TAU;

const SIDES: u8 = 20;
const BROW_STEPS: u8 = 14;

pub(crate) fn eyeballs(form: &HeadForm, traits: &Traits) -> Carving {
    let (pupil, white, ink) = (rgb(0x120d0e), rgb(0xf4eee6), rgb(0x1a1416));
    let white = white.mix(traits.skin, 0.1);
    let iris = 0.475 + 0.02 * traits.eyes - 0.025 * traits.male + 0.02 * traits.young;
    let glow = traits.iris.shift([0.0, 0.06, 0.17]);
    // From the back: each loop's angle from the line of sight, and its colours below and above.
    let lidded = white.mix(traits.skin.mix(ink, 0.55), 0.42);
    let loops = [
        (1.9, lidded, lidded),
        (1.4, white.mix(lidded, 0.8), lidded),
        (1.05, white.mix(lidded, 0.5), lidded),
        (0.74, white, lidded),
        (iris * 1.04, white, lidded),
        (iris * 0.98, traits.iris.mix(ink, 0.62), traits.iris.mix(ink, 0.8)),
        (iris * 0.82, traits.iris, traits.iris.mix(ink, 0.55)),
        (iris * 0.52, glow, traits.iris.mix(ink, 0.3)),
        (iris * 0.47, pupil, pupil),
    ];
    let mut eyes = Carving::new(Finish::Eye);
    eyes.both_sides(|eyes, side| {
        let place =
            |toward: Vec3| (form.eye.centre + toward * form.eye.radius) * Vec3::new(side, 1.0, 1.0);
        let rings = loops.map(|(angle, below, above)| {
            let (wide, ahead) = libm::sincosf(angle);
            let point = |index: u8| {
                let (right, up) = libm::sincosf(TAU * f32::from(index) / f32::from(SIDES));
                // The upper lid's shadow is painted on.
                let shadow =
                    if angle > iris { ramp(0.02, 0.42, up * wide) } else { ramp(-0.7, 0.8, up) };
                let toward = Vec3::new(right * wide, up * wide, ahead);
                let index = eyes.add(place(toward), below.mix(above, shadow), Tissue::Eyeball);
                eyes.points[index as usize].normal = Some(toward.with_x(toward.x * side));
                index
            };
            (0..SIDES).map(point).collect::<Vec<_>>()
        });
        rings.windows(2).for_each(|pair| eyes.bridge(&pair[0], &pair[1]));
        let middle = eyes.add(place(Vec3::Z), pupil, Tissue::Eyeball);
        eyes.fan(&rings[rings.len() - 1], middle);
    });
    eyes
}

/// Each is a low ridge on the skin, which tapers toward the temple.
pub(crate) fn brows(form: &HeadForm, traits: &Traits) -> Carving {
    let &Traits { male, old, brow, .. } = traits;
    let thick = 2.4 + 1.0 * male + 0.8 * brow + 0.4 * old * male;
    let (low, arch) = (24.5 - 1.5 * male - 1.2 * brow, 2.8 - 0.9 * male + traits.tilt);
    let line = [
        (-0.4, low - 4.0),
        (0.0, low - 0.6 * male),
        (0.52, low + arch),
        (1.0, low - 2.0 + 1.0 * male - 1.2 * old),
        (1.3, low - 11.0),
    ];
    let girth = [(0.0, 0.5), (0.05, 0.92), (0.25, 1.05), (0.7, 0.85), (1.0, 0.25), (1.3, 0.0)];
    let mut brows = Carving::new(Finish::Hair);
    brows.both_sides(|brows, side| {
        let rows = [(1.0, -0.3), (0.6, 1.3), (-0.6, 1.5), (-1.0, -0.3)].map(|(up, proud)| {
            let point = |step: u8| {
                let share = libm::powf(f32::from(step) / f32::from(BROW_STEPS), 1.4);
                let half = spline(&girth, share);
                let at = Vec2::new(14.5 + 38.5 * share, spline(&line, share) + up * thick * half);
                let skin = form.ahead(at);
                let proud = if step == 0 { -0.3 } else { proud * (0.5 + 0.5 * half) };
                let at = skin + form.outward(skin) * (proud + 0.45);
                let colour = traits.brows.mix(traits.skin, 0.25 * ramp(0.2, 0.0, share));
                brows.add(at * Vec3::new(side, 1.0, 1.0), colour, Tissue::Flesh)
            };
            (0..=BROW_STEPS).map(point).collect::<Vec<_>>()
        });
        rows.windows(2).for_each(|pair| brows.strip(&pair[0], &pair[1]));
    });
    brows
}
