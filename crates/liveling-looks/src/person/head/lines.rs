//! The few lines that the years draw on a face, as strokes of paint that lie just over the skin.

use super::carving::{Carving, Tissue};
use super::form::HeadForm;
use super::paint::{complexion, deepen};
use super::traits::Traits;
use crate::sculpt::{curve, ramp};
use glam::{Vec2, Vec3};
use liveling_anim::Finish;
use std::f32::consts::PI;

const STEPS: u8 = 6;

pub fn carve(form: &HeadForm, traits: &Traits) -> Carving {
    let (wing, mouth) = (form.nose_wing, form.mouth);
    let corner = [mouth.half_width + 8.5, mouth.centre.y - 4.0];
    // Each is a curve from right to left, half its width, and how old a face is when it appears.
    let strokes = [
        ([[wing.x + 9.5, wing.y + 1.0], [corner[0] + 1.0, wing.y - 9.0], corner], 1.7, 0.1),
        ([[22.0, -12.5], [33.0, -19.5], [46.0, -12.5]], 1.2, 0.25),
        ([[52.5, 0.5], [55.5, 1.0], [59.0, 3.5]], 0.9, 0.2),
        ([[51.5, -4.0], [55.0, -5.0], [58.0, -8.5]], 0.9, 0.3),
        ([[0.0, 40.0], [20.0, 41.0], [38.0, 38.5]], 1.2, 0.4),
        ([[0.0, 49.5], [15.0, 50.0], [29.0, 48.5]], 1.1, 0.55),
    ];
    let mut lines = Carving::new(Finish::Skin);
    for (path, width, from) in strokes.into_iter().filter(|stroke| traits.old > stroke.2) {
        let path = path.map(|at| Vec2::from(at).extend(0.0));
        let depth = 0.3 * ramp(from - 0.1, from + 0.45, traits.old);
        lines.both_sides(|lines, side| {
            let rows = [1.0, 0.0, -1.0].map(|edge: f32| {
                let point = |step: u8| {
                    let share = f32::from(step) / f32::from(STEPS);
                    let along =
                        (curve(path, share + 0.01) - curve(path, share)).truncate().normalize();
                    // One that starts in the middle of the face runs on into its twin.
                    let full =
                        libm::sinf(PI * if path[0].x == 0.0 { 0.15 + 0.85 * share } else { share });
                    let at =
                        form.ahead(curve(path, share).truncate() + along.perp() * edge * width);
                    let (out, mirror) = (form.outward(at), Vec3::new(side, 1.0, 1.0));
                    let colour = deepen(
                        complexion(traits.skin, at, out, form, traits),
                        depth * full * (1.0 - edge.abs()),
                    );
                    let index = lines.add((at + out * 0.35) * mirror, colour, Tissue::Flesh);
                    lines.points[index as usize].normal = Some(out * mirror);
                    index
                };
                (0..=STEPS).map(point).collect::<Vec<_>>()
            });
            rows.windows(2).for_each(|pair| lines.strip(&pair[0], &pair[1]));
        });
    }
    lines
}
