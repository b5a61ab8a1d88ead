//! Where hair grows, and a map of the head on which to draw the way that it lies.

use crate::person::head::carving::{Carving, Tissue, spline};
use crate::person::head::form::HeadForm;
use crate::person::head::traits::Traits;
use crate::sculpt::{direction, ramp};
use glam::{Vec2, Vec3};
use liveling_formula::Colour;

/// The columns of the cap, in degrees from straight ahead. They crowd round the ear.
const COLUMNS: [f32; 21] = [
    0.0, 12.0, 24.0, 35.0, 45.0, 53.0, 60.0, 66.0, 71.0, 75.0, 79.0, 87.0, 96.0, 103.0, 110.0,
    118.0, 127.0, 138.0, 151.0, 165.0, 180.0,
];
/// Hair that hangs leaves the skull at this many degrees from the crown.
const BRIM: f32 = 80.0;
/// Below that, the millimetres that it drops for each degree on the map.
const DROP: f32 = 1.6;

/// A place on the map, so many degrees round to the left and so many down from the crown.
pub fn spot([round, down]: [f32; 2]) -> Vec2 {
    let (left, ahead) = libm::sincosf(round.to_radians());
    Vec2::new(left, ahead) * down
}

/// The degrees from the crown to the hairline, at so many from straight ahead.
pub(crate) fn hairline(round: f32, traits: &Traits) -> f32 {
    let (male, bare) = (traits.male, traits.male * traits.old);
    #[rustfmt::skip]
    let knots = [
        (0.0, 52.0 - 2.0 * male - 5.0 * bare), (33.0, 54.0 - 4.5 * male - 8.0 * bare), (48.0, 62.0 + 1.0 * male - 4.0 * bare),
        (60.0, 75.0), (67.0, 90.0 + 7.0 * male), (74.0, 92.0 + 7.0 * male), (80.0, 83.0), (96.0, 83.0),
        (108.0, 101.0), (126.0, 122.0), (180.0, 128.0),
    ];
    spline(&knots, round.abs())
}

/// About how many millimetres inside the hairline a point of the head is.
pub(crate) fn within_hairline(at: Vec3, traits: &Traits) -> f32 {
    let down = at.angle_between(Vec3::Y).to_degrees();
    (hairline(libm::atan2f(at.x, at.z).to_degrees(), traits) - down) * DROP
}

/// The surface on which a style's locks lie.
#[derive(Clone, Copy)]
pub struct Hull<'a> {
    pub form: &'a HeadForm,
    /// Whether it hangs from the widest part of the skull. If not, it hugs the nape.
    pub hangs: bool,
}

impl Hull<'_> {
    /// The point under a place on the map, and the normal there.
    pub fn at(&self, spot: Vec2) -> (Vec3, Vec3) {
        let (round, down) = (libm::atan2f(spot.x, spot.y), spot.length());
        let on_skull = if self.hangs { down.min(BRIM) } else { down };
        let at = self.form.toward(direction(round, (90.0 - on_skull).to_radians()));
        let drop = (down - on_skull) * DROP;
        let normal =
            self.form.outward(at).lerp(direction(round, 0.0), ramp(0.0, 30.0, drop)).normalize();
        // Long hair gathers behind the neck, and stands off the back.
        let behind = ramp(-20.0, -80.0, at.z) * ramp(90.0, 230.0, drop);
        (at + Vec3::new(-0.2 * at.x * behind, -drop, -34.0 * behind), normal)
    }
}

/// A close layer over all the scalp, which shows between the locks.
pub(crate) fn cap(
    hair: &mut Carving,
    form: &HeadForm,
    traits: &Traits,
    colour: Colour,
    thickness: f32,
) {
    // Each row is so far from the crown to the hairline, and has so much of the thickness.
    const ROWS: [(f32, f32); 9] = [
        (1.0, -0.3),
        (0.985, 0.6),
        (0.9, 1.0),
        (0.79, 1.0),
        (0.67, 1.0),
        (0.54, 1.0),
        (0.41, 1.0),
        (0.28, 1.0),
        (0.14, 1.0),
    ];
    let hull = Hull { form, hangs: false };
    let right = COLUMNS[1..COLUMNS.len() - 1].iter().rev().map(|round| -round);
    let rounds: Vec<f32> = COLUMNS.into_iter().chain(right).rev().collect();
    let mut outer = Vec::new();
    for (share, thick) in ROWS {
        let point = |&round: &f32| {
            let (at, normal) = hull.at(spot([round, hairline(round, traits) * share]));
            let index = hair.add(at + normal * thickness * thick, colour, Tissue::Skull);
            hair.points[index as usize].normal = Some(normal);
            index
        };
        let inner: Vec<u32> = rounds.iter().map(point).collect();
        hair.bridge(&outer, &inner);
        outer = inner;
    }
    let crown = hair.add(form.toward(Vec3::Y) + Vec3::Y * thickness, colour, Tissue::Skull);
    hair.fan(&outer, crown);
}
