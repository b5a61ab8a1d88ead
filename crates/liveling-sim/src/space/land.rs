//! The ground as authored, and as laid out for a scale.

use crate::world::Rules;
use glam::Vec2;
use liveling_formula::Dice;
use liveling_nav::Level;

/// One patch of ground. Along the ground a point is (x, z), or (x, y) in a flat world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground {
    pub centre: Vec2,
    /// Width and depth. A disc's are its diameter.
    pub size: Vec2,
    pub disc: bool,
    /// Whether a larger scale grows the one patch, where it would otherwise add more.
    pub grows: bool,
}

/// Patches on a square lattice. Their outline is one box, with a disc's radius at its corners.
#[derive(Clone, Copy, Debug)]
pub struct Land {
    /// The first patch, as grown.
    patch: Ground,
    pub patches: u32,
    across: u32,
    middle: Vec2,
    /// Half the box's size, without its rounded rim.
    core: Vec2,
    rim: f32,
}

impl Land {
    pub fn new(mut patch: Ground, scale: u32, flat: bool) -> Self {
        let patches = if patch.grows { 1 } else { scale };
        if patch.grows {
            let grown = patch.size * (scale as f32).sqrt();
            if flat {
                // A canvas keeps its corner where it is.
                patch.centre += (grown - patch.size) / 2.0;
            }
            patch.size = grown;
        }
        let across = f64::from(patches).sqrt().ceil() as u32;
        let lattice = Vec2::new(across as f32, patches.div_ceil(across) as f32);
        let rim = if patch.disc { patch.size.x / 2.0 } else { 0.0 };
        let middle = patch.centre + (lattice - 1.0) * patch.size / 2.0;
        Self { patch, patches, across, middle, core: lattice * patch.size / 2.0 - rim, rim }
    }

    pub fn centre(&self, patch: u32) -> Vec2 {
        let place = Vec2::new((patch % self.across) as f32, (patch / self.across) as f32);
        self.patch.centre + place * self.patch.size
    }

    /// How far a patch lies from the first.
    pub fn shift(&self, patch: u32) -> Vec2 {
        self.centre(patch) - self.patch.centre
    }

    /// The level of these rules, with a copy in each patch.
    pub fn level(&self, rules: &Rules) -> Option<Level> {
        Some(rules.level.as_ref()?.repeated(self.patch.size, self.across, self.patches))
    }

    pub fn patch_size(&self) -> Vec2 {
        self.patch.size
    }

    /// The patch whose square holds this point, or the nearest that there is.
    pub fn patch_at(&self, point: Vec2) -> u32 {
        let place = ((point - self.patch.centre) / self.patch.size).round();
        let column = (place.x as u32).min(self.across - 1);
        (place.y as u32).saturating_mul(self.across).saturating_add(column).min(self.patches - 1)
    }

    /// The lowest and highest corner of all the ground.
    pub fn bounds(&self) -> [Vec2; 2] {
        [self.middle - self.core - self.rim, self.middle + self.core + self.rim]
    }

    /// The middle of all the ground, half of its size without its rounded rim, and that rim's width.
    #[inline]
    pub(crate) fn outline(&self) -> (Vec2, Vec2, f32) {
        (self.middle, self.core, self.rim)
    }

    /// The nearest point that is at least `margin` inside the edge.
    #[inline]
    pub fn confine(&self, point: Vec2, margin: f32) -> Vec2 {
        let core = (self.core - (margin - self.rim).max(0.0)).max(Vec2::ZERO);
        let inner = point.max(self.middle - core).min(self.middle + core);
        let (beyond, rim) = (point - inner, (self.rim - margin).max(0.0));
        if beyond.length_squared() <= rim * rim {
            point
        } else {
            inner + beyond * (rim / beyond.length())
        }
    }

    /// A random point of a patch, even by area.
    pub fn spot(&self, patch: u32, dice: Dice) -> Vec2 {
        let offset = if self.patch.disc {
            dice.with(0).direction() * dice.unit().sqrt() as f32 / 2.0
        } else {
            Vec2::new(dice.unit() as f32, dice.with(0).unit() as f32) - 0.5
        };
        self.centre(patch) + offset * self.patch.size
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_patch_lies_on_the_ground_and_far_points_are_brought_to_its_edge() {
        for (disc, scale) in [(true, 1), (true, 7), (false, 1), (false, 10)] {
            let ground = Ground {
                centre: Vec2::new(3.0, -8.0),
                size: Vec2::splat(40.0),
                disc,
                grows: false,
            };
            let land = Land::new(ground, scale, false);
            for draw in 0..2000 {
                let (dice, patch) = (Dice::new(draw), draw as u32 % scale);
                let spot = land.spot(patch, dice);
                assert!(land.confine(spot, 0.0).distance(spot) < 1e-4);
                assert_eq!(land.patch_at(spot), patch);

                let far = spot + dice.direction() * 500.0;
                let (edge, inside) = (land.confine(far, 0.0), land.confine(far, 1.0));
                assert!((0.999..1.42).contains(&edge.distance(inside)), "{edge} {inside}");
            }
        }
    }
}
