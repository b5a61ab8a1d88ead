//! The loops round the mouth: from the cheeks, over the lips, to the bag behind them.

use super::carving::{Carving, Tissue};
use super::form::HeadForm;
use super::net::spokes;
use super::paint::deepen;
use super::traits::Traits;
use crate::sculpt::{ramp, rgb};
use glam::{Vec2, Vec3};

/// The loops of a lip from its border inward: the share of its height and of its pout at each, and
/// how deep a colour it has.
const PROFILE: [(f32, f32, f32); 4] =
    [(1.0, 0.55, 0.0), (0.68, 1.0, 0.0), (0.3, 0.88, 0.06), (0.09, 0.36, 0.45)];

pub fn carve(skin: &mut Carving, form: &HeadForm, traits: &Traits, edge: &[u32]) {
    let mouth = form.mouth;
    let full = 1.0 + 0.4 * traits.lips - 0.2 * traits.male - 0.25 * traits.old;
    let (lining, throat) = (rgb(0x7a2c30), rgb(0x2c0e14));
    let mut loops = vec![Vec::new(); PROFILE.len() + 6];
    for (&cheek, [along, rise]) in edge.iter().zip(spokes(skin, edge)) {
        let body = rise * rise;
        let (height, pout) = if rise > 0.0 {
            let bow = 1.0 - 0.13 * ramp(0.28, 0.0, along.abs());
            (6.0 * bow * libm::powf(body, 0.85), 3.6 * body)
        } else {
            (-8.0 * libm::powf(body, 0.68), 3.6 * body)
        };
        let dimple = 1.8 * ramp(0.55, 1.0, along.abs());
        let place = |share: f32, margin: f32, forward: f32| {
            let x = along * (mouth.half_width + 1.2 * share + margin);
            let y = mouth.line(x) + height * full * share + rise * (margin + 0.5 * share);
            form.ahead(Vec2::new(x, y)) + Vec3::Z * (forward * pout * full.sqrt() - dimple)
        };

        let (cheek, border) = (skin.at(cheek), place(1.0, 0.8, 0.42));
        let lift = border.z - form.ahead(border.truncate()).z;
        let between = |out: f32| {
            let at = form.ahead(border.lerp(cheek, out).truncate());
            at + Vec3::Z * lift * (1.0 - out) * (1.0 - out)
        };
        let around = [
            (between(0.6), traits.skin, Tissue::Flesh),
            (between(0.27), traits.skin, Tissue::Lip(0.2, rise)),
            (border, traits.skin.mix(traits.lip_colour, 0.12), Tissue::Lip(0.6, rise)),
        ];
        let shade = 0.1 * ramp(-0.2, 0.2, rise) + 0.25 * ramp(0.75, 1.0, along.abs());
        let lip = PROFILE.map(|(share, forward, depth)| {
            let colour = deepen(traits.lip_colour, depth + shade);
            (place(share, 0.0, forward), colour, Tissue::Lip(1.0 - 0.3 * share * share, rise))
        });

        // Deep in the seam the lips overlap a little, so that no tooth shows between them.
        let meet = place(0.0, 0.0, 0.0)
            + Vec3::new(0.0, -0.25 * rise * ramp(0.2, 0.5, rise.abs()), -2.4 - 0.4 * rise * body);
        let wall = Vec2::new(
            along * (mouth.half_width + 2.0),
            mouth.centre.y + 13.0 * rise.abs().sqrt().copysign(rise),
        );
        let deep = (wall + Vec2::new(4.0 * along, 4.0 * rise)).extend(mouth.centre.z - 48.0);
        let inside = [
            (meet, deepen(traits.lip_colour, 0.8).mix(lining, 0.3), Tissue::Lip(1.0, rise)),
            (form.ahead(wall) - Vec3::Z * 7.0, lining, Tissue::Lining(rise)),
            (deep, throat, Tissue::Lining(rise)),
        ];
        let points = around.into_iter().chain(lip).chain(inside);
        for (points, (at, colour, tissue)) in loops.iter_mut().zip(points) {
            points.push(skin.add(at, colour, tissue));
        }
    }
    let mut outer = edge;
    for inner in &loops {
        skin.bridge(outer, inner);
        outer = inner;
    }
    let back = skin.add(mouth.centre - Vec3::Z * 62.0, throat, Tissue::Lining(0.0));
    skin.fan(outer, back);
}
