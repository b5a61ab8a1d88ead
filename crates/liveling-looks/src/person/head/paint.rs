//! The paint on the skin: warmth in cheeks and nose, shade in the hollows, and cropped hair.

use super::carving::{Carving, Tissue, bump};
use super::form::Form;
use super::traits::Traits;
use crate::person::hair;
use crate::sculpt::ramp;
use glam::Vec3;
use liveling_core::body::Colour;

fn filter(colour: Colour, by: [f32; 3], amount: f32) -> Colour {
    Colour::from_unit((Vec3::from(colour.unit()) * Vec3::ONE.lerp(by.into(), amount)).into())
}

/// Darker and warmer, as skin is in a fold.
pub fn deepen(colour: Colour, amount: f32) -> Colour {
    filter(colour, [0.48, 0.3, 0.28], amount)
}

/// Redder, as skin is where the blood shows.
pub fn flush(colour: Colour, amount: f32) -> Colour {
    filter(colour, [1.04, 0.66, 0.7], amount)
}

pub fn paint(skin: &mut Carving, form: &Form, traits: &Traits) {
    let normals = skin.normal_sums();
    let wing = form.nose_wing;
    let rosy = 0.34 - 0.14 * traits.male + 0.1 * traits.young;
    for (point, normal) in skin.points.iter_mut().zip(normals) {
        if !matches!(point.tissue, Tissue::Flesh | Tissue::Lid(_) | Tissue::Lip(..0.65)) {
            continue;
        }
        let at = point.at.with_x(point.at.x.abs());
        let blood = rosy * bump(at, [43.0, -33.0, 70.0], [36.0, 30.0, 45.0])
            + 0.24 * bump(at, [0.0, wing.y + 4.0, 103.0], [26.0, 22.0, 30.0])
            + 0.1 * bump(at, [0.0, form.chin + 14.0, 85.0], [28.0, 20.0, 30.0]);
        // Where the surface is still near at a step along the normal, it hides some of the sky.
        let step = 9.0;
        let clear =
            form.distance(point.at + normal.normalize_or_zero() * step) - form.distance(point.at);
        let hollow = ramp(0.85, 0.1, clear / step) * 0.3;
        let nostril = bump(at, [wing.x * 0.72, wing.y - 6.0, wing.z + 5.0], [6.5, 5.0, 7.0]);
        let under_jaw = 0.2 * ramp(-30.0, 10.0, at.z) * ramp(0.0, 0.3, point.neck);
        // The body's colour is plain, so the paint fades out toward it.
        let fade = ramp(1.0, 0.6, point.neck);
        let colour =
            deepen(flush(point.colour, blood), (hollow + under_jaw) * fade + 0.75 * nostril);
        let cropped = traits.crop * ramp(-4.0, 6.0, hair::within_hairline(at, traits));
        let shaven = traits.stubble * ramp(-6.0, 8.0, hair::within_beard(at, form)) * fade;
        point.colour = colour.mix(traits.hair, cropped.max(shaven));
    }
}
