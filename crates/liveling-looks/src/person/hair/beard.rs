//! A beard and a moustache, which move with the face.

use super::lock::{Lock, tone};
use crate::person::head::carving::{Carving, Tissue, spline};
use crate::person::head::form::HeadForm;
use crate::person::head::traits::Traits;
use crate::sculpt::{direction, ramp};
use glam::{FloatExt, Vec2, Vec3};

/// A beard reaches so many degrees round from the chin.
const REACH: f32 = 78.0;

/// The degrees below level of a beard's upper and lower edges, at so many from straight ahead.
fn edges(round: f32, form: &HeadForm) -> [f32; 2] {
    let mouth = libm::atan2f(-form.mouth.centre.y, form.mouth.centre.z).to_degrees();
    #[rustfmt::skip]
    let top = [
        (0.0, mouth + 6.0), (11.0, mouth + 6.8), (18.0, mouth + 2.5), (23.0, mouth - 2.5), (40.0, 31.0),
        (58.0, 22.0), (68.0, 4.0), (REACH, 4.0),
    ];
    [
        spline(&top, round.abs()),
        spline(&[(0.0, 70.0), (45.0, 66.0), (REACH, 48.0), (95.0, 10.0)], round.abs()),
    ]
}

/// About how many millimetres inside the shaven part of a face a point is.
pub(crate) fn within_beard(at: Vec3, form: &HeadForm) -> f32 {
    let round = libm::atan2f(at.x, at.z).to_degrees().abs();
    let below = at.angle_between(Vec3::Y).to_degrees() - 90.0;
    let [top, bottom] = edges(round, form);
    let jaw = 1.7 * (below - top).min(bottom - below).min(REACH - round);
    let lip = (form.nose_wing.y - 11.0 - 0.012 * at.x * at.x - at.y)
        .min(at.y - form.mouth.centre.y + 4.0);
    if at.z > 0.0 { jaw.max(lip.min(36.0 - at.x.abs())) } else { jaw }
}

pub fn carve(hair: &mut Carving, form: &HeadForm, traits: &Traits) {
    if traits.beard == "full" {
        beard(hair, form, traits);
    }
    if matches!(traits.beard, "full" | "moustache") {
        moustache(hair, form, traits);
    }
}

fn beard(hair: &mut Carving, form: &HeadForm, traits: &Traits) {
    const COLUMNS: i8 = 24;
    // Each row is so far from the upper edge to the lower, and has so much of the thickness.
    const ROWS: [(f32, f32); 8] = [
        (0.0, -0.1),
        (0.04, 0.25),
        (0.17, 0.5),
        (0.33, 0.8),
        (0.48, 1.0),
        (0.63, 1.0),
        (0.8, 0.6),
        (1.0, -0.1),
    ];
    let rows = ROWS.map(|(share, thick)| {
        let point = |column: i8| {
            let round = REACH * f32::from(column) / f32::from(COLUMNS);
            let [top, bottom] = edges(round, form);
            let at =
                form.toward(direction(round.to_radians(), -top.lerp(bottom, share).to_radians()));
            let groove = f32::from(column.abs() % 3 == 1) * ramp(0.0, 0.3, share);
            let depth = (5.5 + 9.0 * ramp(65.0, 0.0, round.abs())) * thick * (1.0 - 0.2 * groove);
            let depth = if column.abs() == COLUMNS { -0.5 } else { depth };
            let at = at + form.outward(at) * depth - Vec3::Y * 0.35 * depth * thick;
            hair.add(at, tone(traits.hair, 0.3 * groove), Tissue::Flesh)
        };
        (-COLUMNS..=COLUMNS).map(point).collect::<Vec<_>>()
    });
    rows.windows(2).for_each(|pair| hair.strip(&pair[0], &pair[1]));
}

fn moustache(hair: &mut Carving, form: &HeadForm, traits: &Traits) {
    let lock = Lock { colour: traits.hair, size: [6.0, 5.5], steps: 9, tissue: Tissue::Flesh };
    for side in [1.0, -1.0] {
        lock.carve(hair, |share| {
            let across = -3.0 + (form.mouth.half_width + 11.0) * share;
            let height = form.mouth.centre.y + 11.5 - 11.0 * share * share * share;
            let at = form.ahead(Vec2::new(across * side, height));
            let out = form.outward(at);
            (at + out * 1.5 * (1.0 - share), out)
        });
    }
}
