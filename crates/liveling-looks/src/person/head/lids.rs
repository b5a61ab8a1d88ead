//! The loops round an eye: from the socket, over the crease and the line of the lashes, to the
//! rim that lies on the eyeball.

use super::carving::{Carving, Tissue};
use super::form::HeadForm;
use super::net::spokes;
use super::paint::{deepen, flush};
use super::traits::Traits;
use crate::sculpt::{ramp, rgb};
use glam::{FloatExt, Vec2, Vec3};

/// The share of the opening that the lower lid covers in a blink.
const LOWER_SHARE: f32 = 0.22;
/// The loops between the lashes and the socket's edge: how far out each lies, how much of a blink
/// it follows, and how deep in the crease it is.
const FOLDS: [(f32, f32, f32); 4] =
    [(0.7, 0.03, 0.0), (0.44, 0.12, -0.3), (0.27, 0.4, 1.0), (0.14, 0.8, 0.0)];

/// One spoke of the loops, for a left eye and from its centre.
struct Spoke {
    /// Where the lid ends, seen from in front.
    rim: Vec2,
    /// Away from the opening.
    out: Vec2,
    /// 1 in the middle of the upper lid, and 0 at the corners and below.
    upper: f32,
    /// The width of the painted line of lashes.
    lashes: f32,
    /// How far the lid stands from the eye's centre.
    reach: f32,
    /// How far a blink turns it.
    sweep: f32,
}

impl Spoke {
    fn new(form: &HeadForm, traits: &Traits, [along, rise]: [f32; 2]) -> Self {
        let &Traits { male, old, young, eyes, .. } = traits;

        let open = 1.0 + 0.15 * eyes - 0.1 * male - 0.12 * old + 0.08 * young;
        let across = 0.8 + along * (15.2 + 0.6 * eyes);
        let level = -1.4 + along * (1.0 - 0.6 * male - 0.9 * old + traits.tilt);
        let arch = |power: f32| libm::powf(rise.abs(), power) * open;
        let top = level + 10.6 * arch(1.08) * (1.0 - 0.12 * along);
        let bottom = level - 6.7 * arch(1.35) * (1.0 + 0.16 * along);
        let upper = ramp(-0.15, 0.6, rise);
        let reach = form.eye.radius + 1.4 + 0.8 * upper;
        let pitch = |height: f32| libm::asinf(height / (reach * reach - across * across).sqrt());
        let shut = bottom.lerp(top, LOWER_SHARE + 0.06 * ramp(0.6, 0.1, rise.abs()));
        // The upper lid comes down a little over the lower.
        let (height, closed) =
            if rise > 0.0 { (top, shut - 0.4 * rise * rise) } else { (bottom, shut) };
        let flick = ramp(-0.35, 0.25, rise) * ramp(-1.1, 0.9, along);
        Self {
            rim: Vec2::new(across, height),
            out: Vec2::new(
                along * 0.75,
                rise.abs().sqrt().copysign(rise) + 0.3 * flick * along.max(0.0),
            )
            .normalize(),
            upper,
            lashes: 0.35 + 0.6 * upper + (1.7 - 1.2 * male - 0.4 * old * (1.0 - male)) * flick,
            reach,
            sweep: pitch(height) - pitch(closed),
        }
    }

    /// The point of the lid so far from its rim.
    fn on_lid(&self, out: f32) -> Vec3 {
        let at = self.rim + self.out * out;
        at.extend((self.reach * self.reach - at.length_squared()).max(25.0).sqrt())
    }
}

pub fn carve(skin: &mut Carving, form: &HeadForm, traits: &Traits, edge: &[u32], side: f32) {
    let (centre, mirror) = (form.eye.centre, Vec3::new(side, 1.0, 1.0));
    let lash = traits.brows.mix(rgb(0x1c1210), 0.72);
    let mut loops = vec![Vec::new(); FOLDS.len() + 4];
    for (&socket, place) in edge.iter().zip(spokes(skin, edge)) {
        let spoke = Spoke::new(form, traits, place);
        let Spoke { upper, lashes, sweep, .. } = spoke;
        let (socket, lid) = (skin.at(socket) * mirror, centre + spoke.on_lid(lashes + 0.35));
        let miss = lid - form.toward(lid);
        let lid_colour = deepen(traits.skin, 0.07 + 0.07 * upper);
        let folds = FOLDS.map(|(out, follows, crease)| {
            // They are round near the lid, and only then take the corners of the net.
            let round = spoke.out.extend(-0.4 * spoke.out.x) * (9.0 + 7.0 * upper);
            let at = form.toward(lid + round.lerp(socket - lid, out) * out)
                + miss * (1.0 - out) * (1.0 - out);
            let crease = crease * (0.1 + 0.9 * upper + 0.5 * traits.old);
            let reach = (at.distance(centre) - 0.7 * crease).max(form.eye.radius + 1.3);
            let colour = deepen(lid_colour.mix(traits.skin, out * 1.4), 0.2 * crease.max(0.0));
            (centre + (at - centre).normalize() * reach, colour, follows)
        });
        let line = deepen(flush(traits.skin, 0.4), 0.4).mix(lash, ramp(0.3, 1.0, lashes));
        let proud = 1.0 + 0.018 * lashes;
        let rim = spoke.on_lid(0.0);
        let rims = [
            (lid, lid_colour, 1.0),
            (centre + spoke.on_lid(lashes) * proud, line, 1.0),
            (centre + rim * proud, line, 1.0),
            (centre + rim * (form.eye.radius - 0.8) / spoke.reach, line, 1.0),
        ];
        for (points, (at, colour, follows)) in loops.iter_mut().zip(folds.into_iter().chain(rims)) {
            let index = skin.add(at * mirror, colour, Tissue::Lid(sweep * follows));
            skin.points[index as usize].normal = (follows < 0.2).then(|| form.outward(at) * mirror);
            points.push(index);
        }
    }
    let mut outer = edge;
    for inner in &loops {
        skin.bridge(outer, inner);
        outer = inner;
    }
    // The socket is closed behind the eyeball.
    let back = skin.add(centre * mirror, lash, Tissue::Skull);
    skin.fan(outer, back);
}
