//! An artist's walk, which was made on level ground, on slopes and stairs.

use super::{body, skinned, stance};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_anim::{Body, Poser, Stance};

/// Of a walk along +z: the deepest that a sole is in the ground, the share of the time for which one is
/// on it, and the median speed of that one.
pub fn footing(body: &Body, ground: fn(f32) -> f32, under_body: fn(f32) -> f32) -> [f32; 3] {
    const STEP: f32 = 1.0 / 30.0;
    let speed = body.paces[1].speed;
    let soles: Vec<_> =
        body.mesh.vertices.iter().filter(|it| it.position.y < 0.005 * body.height).collect();
    let (mut poser, mut last) = (Poser::new(body, 0), Vec::<Vec3>::new());
    let (mut deepest, mut slides) = (0.0f32, Vec::new());
    for frame in 0..240 {
        let along = speed * STEP * frame as f32;
        let position = Vec3::new(0.0, under_body(along), along);
        poser.advance(
            body,
            &Stance { position, terrain: &|at: Vec2| ground(at.y), ..stance(along, speed, &[]) },
            STEP,
        );
        let now: Vec<_> = soles.iter().map(|it| position + skinned(it, poser.bones())).collect();
        // A toe that is 3 cm into a riser is no deeper than that.
        let height = |at: Vec3| {
            let [behind, ahead] = [-0.03, 0.03].map(|by| ground(at.z + by));
            at.y - if (ahead - behind).abs() > 0.1 { ahead.min(behind) } else { ground(at.z) }
        };
        if frame >= 40 {
            deepest = now.iter().map(|&at| -height(at)).fold(deepest, f32::max);
            let down = now.iter().zip(&last).filter(|it| height(*it.0) < 0.02);
            slides.extend(down.map(|(is, was)| is.xz().distance(was.xz()) / STEP).reduce(f32::min));
        }
        last = now;
    }
    slides.sort_by(f32::total_cmp);
    [deepest, slides.len() as f32 / 200.0, slides[slides.len() / 2]]
}

type Ground = fn(f32) -> f32;

/// Each with the ground, and the height at which a body goes over it.
pub const GROUNDS: [(&str, Ground, Ground); 4] = [
    ("uphill", |z| 0.3 * z, |z| 0.3 * z),
    ("downhill", |z| -0.3 * z, |z| -0.3 * z),
    ("upstairs", |z| 0.16 * (z / 0.32).floor(), |z| 0.16 * (z / 0.32).floor()),
    ("downstairs", |z| -0.16 * (z / 0.32).floor(), |z| -0.16 * (z / 0.32).floor()),
];

#[test]
fn a_models_own_walk_has_its_feet_planted_on_slopes_and_stairs() {
    let body = body("make = 'model', file = 'figure.glb'");
    let figures =
        GROUNDS.map(|(name, ground, under_body)| (name, footing(&body, ground, under_body)));
    println!("{figures:.3?}");
    assert!(
        figures
            .iter()
            .all(|(_, [deepest, down, slide])| *deepest < 0.03 && *down > 0.9 && *slide < 0.05)
    );
}
