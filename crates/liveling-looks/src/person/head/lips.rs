//! The loops round the mouth: from the cheeks, over the lips, to the bag behind them.

use super::carving::{Carving, Tissue};
use super::form::Form;
use super::net::angles;
use super::paint::deepen;
use super::traits::Traits;
use crate::sculpt::{ramp, rgb};
use glam::{Vec2, Vec3};

/// The loops of a lip from its border inward: the share of its height and of its pout at each, and
/// how deep a colour it has.
const PROFILE: [(f32, f32, f32); 4] =
    [(1.0, 0.55, 0.0), (0.68, 1.0, 0.0), (0.3, 0.88, 0.06), (0.06, 0.3, 0.42)];

pub fn carve(skin: &mut Carving, form: &Form, traits: &Traits, edge: &[u32]) {
    let mouth = form.mouth;
    let full = 1.0 + 0.33 * traits.lips - 0.2 * traits.male - 0.25 * traits.old;
    let (lining, throat) = (rgb(0x7a2c30), rgb(0x2c0e14));
    let mut loops = vec![Vec::new(); PROFILE.len() + 6];
    for (&cheek, angle) in edge.iter().zip(angles(skin, edge)) {
        let (rise, along) = (libm::sinf(angle), -libm::cosf(angle));
        let rise = if rise.abs() < 1e-3 { 0.0 } else { rise };
        let body = rise * rise;
        let (height, pout) = if rise > 0.0 {
            let bow = 1.0 - 0.17 * ramp(0.24, 0.0, along.abs());
            (6.6 * bow * libm::powf(body, 0.95), 3.9 * body)
        } else {
            (-8.6 * libm::powf(body, 0.8), 4.0 * body)
        };
        let dimple = 1.3 * ramp(0.6, 1.0, along.abs());
        let place = |share: f32, margin: f32, forward: f32| {
            let x = along * (mouth.half_width + 1.2 * share + margin);
            let y = mouth.line(x) + height * full * share + rise * (margin + 0.5 * share);
            form.ahead(Vec2::new(x, y)) + Vec3::Z * (forward * pout * full - dimple)
        };

        let (cheek, border) = (skin.at(cheek), place(1.0, 0.8, 0.42));
        let lift = border.z - form.ahead(border.truncate()).z;
        let between = |out: f32| {
            let at = form.ahead(border.lerp(cheek, out).truncate());
            at + Vec3::Z * lift * (1.0 - out) * (1.0 - out)
        };
        let around = [
            (between(0.6), traits.skin, Tissue::Flesh),
            (between(0.27), traits.skin, Tissue::Lip(0.2)),
            (border, traits.skin.mix(traits.lip_colour, 0.12), Tissue::Lip(0.6)),
        ];
        let shade = 0.1 * ramp(-0.2, 0.2, rise) + 0.25 * ramp(0.75, 1.0, along.abs());
        let lip = PROFILE.map(|(share, forward, depth)| {
            let colour = deepen(traits.lip_colour, depth + shade);
            (place(share, 0.0, forward), colour, Tissue::Lip(1.0 - 0.3 * share * share))
        });

        let meet = place(0.0, 0.0, 0.0) + Vec3::new(0.0, 0.02 * rise, -2.4);
        let wall = Vec2::new(along * (mouth.half_width + 2.0), mouth.centre.y + 12.0 * rise);
        let deep = (wall + Vec2::Y * 4.0 * rise).extend(mouth.centre.z - 48.0);
        let inside = [
            (meet, deepen(traits.lip_colour, 0.8).mix(lining, 0.3), Tissue::Lip(1.0)),
            (form.ahead(wall) - Vec3::Z * 6.0, lining, Tissue::Lining),
            (deep, throat, Tissue::Lining),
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
    let back = skin.add(mouth.centre - Vec3::Z * 62.0, throat, Tissue::Lining);
    skin.fan(outer, back);
}
