//! The country beyond the ground: fields that roll away to hills, and the woods on them.

use super::Land;
use crate::sculpt::{Coat, ball, direction, ramp, roll, sheet};
use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_anim::{Mesh, Vertex};
use liveling_formula::Colour;
use std::f32::consts::TAU;

/// In metres past the edge of the ground's grid.
const HORIZON: f32 = 620.0;
const RINGS: u32 = 36;
const SIDES: u32 = 160;
/// The first ring starts this far in under the grid, so that no seam shows.
const TUCK: f32 = 2.0;
const COPSES: u32 = 85;

pub(super) struct Country<'a> {
    pub land: &'a Land<'a>,
    /// The height of the furthest hills.
    pub hills: f32,
}

impl Country<'_> {
    /// The x and z that is `out` metres past the edge of the grid, at an angle from its middle.
    fn past(&self, angle: f32, out: f32) -> Vec2 {
        let way = direction(angle, 0.0).xz();
        self.land.site.centre + way * ((self.land.reach() / way.abs()).min_element() + out)
    }

    fn point(&self, at: Vec2, out: f32) -> Vec3 {
        let swell = 0.5 + 0.7 * self.land.noise.get_noise_2d(at.x * 0.021, at.y * 0.021);
        let rise = 0.3 * ramp(5.0, 170.0, out) + 0.7 * ramp(190.0, 520.0, out);
        let brow = ramp(HORIZON, 0.85 * HORIZON, out);
        self.land.point(at) + Vec3::Y * (self.hills * rise * swell * brow + 0.2 * out.min(0.0))
    }

    pub fn fields(&self, colour: Colour) -> Mesh {
        let mut mesh = sheet(RINGS, SIDES, Coat::plain(colour), |share, angle| {
            let inward = ((1.0 - share) * RINGS as f32 - 1.0) / (RINGS - 1) as f32;
            let out = if inward < -1e-3 { -TUCK } else { HORIZON * inward * inward };
            self.point(self.past(angle, out), out)
        });
        mesh.vertices.iter_mut().for_each(|it| it.sway = self.land.lushness(it.position.xz()));
        mesh
    }

    /// Clumps and rows of trees, each a few plain lumps.
    pub fn woods(&self, colour: Colour, dice: &mut Rng) -> Mesh {
        let (mut mesh, lump) =
            (Mesh::default(), ball(Vec3::new(1.1, 0.88, 1.1), 7, Coat::plain(colour)));
        for copse in 0..COPSES {
            let (angle, far) = (copse as f32 * 2.4, roll(dice, 0.0, 1.0));
            let out = 60.0 + 300.0 * far * far;
            let (middle, row) = (self.past(angle, out), direction(roll(dice, 0.0, TAU), 0.0).xz());
            for _ in 0..dice.u32(3..10) {
                let at =
                    middle + row * roll(dice, -20.0, 20.0) + row.perp() * roll(dice, -4.0, 4.0);
                let (foot, size) = (self.point(at, out), roll(dice, 1.7, 2.9) * (1.0 + 0.5 * far));
                let colour = colour.shift([roll(dice, -0.03, 0.02), 0.0, roll(dice, -0.04, 0.04)]);
                for (side, up, share) in [(0.0, 1.25, 0.95), (0.75, 0.5, 0.8), (-0.7, 0.45, 0.85)] {
                    let centre = foot + (Vec3::new(row.x, 0.0, row.y) * side + Vec3::Y * up) * size;
                    let mut crown = lump.clone();
                    for vertex in &mut crown.vertices {
                        let colour = colour.shift([0.0, 0.0, 0.05 * (vertex.normal.y + up - 0.8)]);
                        let position =
                            centre + vertex.position * size * share * roll(dice, 0.85, 1.15);
                        *vertex = Vertex { position, colour, ..*vertex };
                    }
                    mesh.append(&crown);
                }
            }
        }
        mesh
    }
}
