//! The paint on the skin: warmth in cheeks and nose, shade in the hollows, and cropped hair.

use super::carving::{Carving, Tissue, bump};
use super::form::HeadForm;
use super::traits::Traits;
use crate::person::hair;
use crate::sculpt::ramp;
use glam::Vec3;
use liveling_formula::Colour;

fn filter(colour: Colour, by: [f32; 3], amount: f32) -> Colour {
    Colour::from_unit((Vec3::from(colour.unit()) * Vec3::ONE.lerp(by.into(), amount)).into())
}

/// Darker and warmer, as skin is in a fold.
pub(crate) fn deepen(colour: Colour, amount: f32) -> Colour {
    filter(colour, [0.48, 0.3, 0.28], amount)
}

/// Redder, as skin is where the blood shows.
pub fn flush(colour: Colour, amount: f32) -> Colour {
    filter(colour, [1.04, 0.66, 0.7], amount)
}

/// What a colour becomes at a point of the left side, with its blood, shade and stubble.
pub(crate) fn complexion(
    colour: Colour,
    at: Vec3,
    normal: Vec3,
    form: &HeadForm,
    traits: &Traits,
) -> Colour {
    const STEP: f32 = 9.0;
    let wing = form.nose_wing;
    let rosy = 0.36 - 0.1 * traits.male + 0.1 * traits.young;
    let blood = rosy * bump(at, [43.0, -33.0, 70.0], [36.0, 30.0, 45.0])
        + 0.24 * bump(at, [0.0, wing.y + 4.0, 103.0], [26.0, 22.0, 30.0])
        + 0.1 * bump(at, [0.0, form.chin + 14.0, 85.0], [28.0, 20.0, 30.0]);
    // Where the surface is still near at a step along the normal, it hides some of the sky.
    let clear = (form.distance(at + normal * STEP) - form.distance(at)) / STEP;
    let hollow = 0.24 * ramp(0.8, 0.0, clear) * ramp(form.chin - 25.0, form.chin, at.y);
    let nostril = bump(at, [wing.x * 0.72, wing.y - 6.5, wing.z + 5.5], [6.5, 5.0, 6.5]);
    let cropped = traits.crop * ramp(4.0, 20.0, hair::within_hairline(at, traits));
    let shaven = traits.stubble * ramp(-9.0, 12.0, hair::within_beard(at, form));
    deepen(flush(colour, blood), hollow + 0.75 * nostril).mix(traits.hair, cropped.max(shaven))
}

pub fn paint(skin: &mut Carving, form: &HeadForm, traits: &Traits) {
    let normals = skin.normal_sums();
    for (point, normal) in skin.points.iter_mut().zip(normals) {
        if !matches!(point.tissue, Tissue::Flesh | Tissue::Lid(_) | Tissue::Lip(..0.65, _)) {
            continue;
        }
        let fold = Vec3::new(point.at.x.signum(), 1.0, 1.0);
        let at = point.at * fold;
        let colour = complexion(point.colour, at, normal.normalize_or_zero() * fold, form, traits);
        let under_jaw = 0.3 * ramp(-20.0, 40.0, at.z) * ramp(0.0, 0.3, point.neck);
        // The body's colour is plain, so the paint fades out toward it.
        point.colour = deepen(colour, under_jaw).mix(point.colour, ramp(0.4, 1.0, point.neck));
    }
}
