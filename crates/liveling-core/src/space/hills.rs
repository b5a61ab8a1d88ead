//! The height of uneven ground. Nothing is stored, and no step asks for it.

use crate::formula::Dice;
use crate::world::World;
use glam::Vec2;
use std::f32::consts::{PI, TAU};
use std::ops::ControlFlow::Continue;

/// Crossing waves, each a wave vector and an amplitude. No two share a direction or a length, so
/// their sum has no grain and does not repeat.
const WAVES: [(Vec2, f32); 5] = [
    (Vec2::new(0.61, 0.19), 0.7),
    (Vec2::new(-0.37, 0.83), 0.6),
    (Vec2::new(0.53, 1.07), 0.5),
    (Vec2::new(-1.49, 0.67), 0.28),
    (Vec2::new(1.81, -1.63), 0.12),
];
/// The ground stays level for this many metres round a solid.
const APRON: f32 = 1.0;
/// Beyond that it joins the hills, over this share of their width.
const SKIRT: f32 = 0.55;

/// A world's `ground.hills`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hills {
    /// The most that the ground rises above 0.
    pub height: f32,
    /// Roughly how far it is from a top to the next hollow.
    pub width: f32,
}

impl Hills {
    /// The height with no solid near.
    fn rolling(self, dice: Dice, at: Vec2) -> f32 {
        let wave = |((along, amplitude), index): ((Vec2, f32), u64)| {
            let phase = dice.with(index).unit() as f32 * TAU;
            amplitude * libm::sinf(along.dot(at) * PI / self.width + phase)
        };
        let sum: f32 = WAVES.into_iter().zip(0..).map(wave).sum();
        self.height * (0.5 + 0.5 * sum / (1.0 + sum * sum).sqrt())
    }
}

impl World {
    /// The height of the ground at an x and z. It is level under each solid that cannot move.
    pub(crate) fn ground_height(&self, at: Vec2) -> f32 {
        let Some(hills) = self.rules.hills else { return 0.0 };
        let (dice, skirt) = (self.dice().with(Dice::name("hills")), SKIRT * hills.width);
        // A mean of the hills and of each terrace near by, whose weight soars toward its edge.
        let (mut sum, mut weights) = (f64::from(hills.rolling(dice, at)), 1.0);
        let (patch, reach) = (self.land.patch_at(at), self.widest_solid + APRON + skirt);
        let _ = self.around(patch, self.rules.solids, at, Some(reach), |row, centre| {
            let out = ((centre.distance(at) - self.radius(row) - APRON) / skirt).max(1e-4);
            if out < 1.0 && !self.kind(row).mover.moves {
                let weight = 1.0 / f64::from(out * out * (3.0 - 2.0 * out)) - 1.0;
                sum += weight * f64::from(hills.rolling(dice, centre));
                weights += weight;
            }
            Continue(())
        });
        (sum / weights) as f32
    }
}
