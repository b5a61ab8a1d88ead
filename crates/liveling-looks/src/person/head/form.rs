//! The solid shape of a head, on which the skin's fixed net of points is laid.
//!
//! It is one loft of level sections from crown to chin, cut off along the jaw, with gentle swells
//! and hollows, a nose and a neck. Every point of it can be seen from the origin.

use super::carving::{bump, spline};
use super::traits::Traits;
use crate::sculpt::{Shape, direction, ramp};
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::TAU;

/// The height of the top of the skull.
pub(crate) const CROWN: f32 = 114.0;
/// The height of a tape that passes above brows and ears.
const TAPE: f32 = 32.0;
/// Above this height the sections shrink to a dome.
const DOME: f32 = 26.0;

/// The left eye.
#[derive(Clone, Copy)]
pub struct Eye {
    pub centre: Vec3,
    pub radius: f32,
}

/// The line where the lips meet.
#[derive(Clone, Copy)]
pub struct Mouth {
    /// Its middle, on the face without the lips.
    pub centre: Vec3,
    pub half_width: f32,
}

impl Mouth {
    /// Its height at an x. The corners turn up a little, so that a face at rest is kind.
    pub fn line(&self, x: f32) -> f32 {
        let across = (x / self.half_width).abs().min(1.15);
        self.centre.y + 2.6 * across * across * across - 0.5 * ramp(0.3, 0.0, across)
    }
}

/// The neck where the body ends.
#[derive(Clone, Copy)]
pub struct Stem {
    pub centre: Vec3,
    pub axis: Vec3,
    pub radius: f32,
}

/// A swell of the skin, or a hollow: its centre on the left side, its radii and its height.
type Swell = ([f32; 3], [f32; 3], f32);

pub struct HeadForm {
    pub eye: Eye,
    pub mouth: Mouth,
    pub stem: Stem,
    /// The height of the underside of the chin.
    pub chin: f32,
    /// The middle of the left wing of the nose.
    pub nose_wing: Vec3,
    /// By height: how far the sections reach forward and sideways, and how square they are.
    front: [(f32, f32); 8],
    width: [(f32, f32); 7],
    squareness: [(f32, f32); 6],
    /// By z: the height of the underside of the jaw and skull.
    underside: [(f32, f32); 6],
    jaw_softness: f32,
    throat_softness: f32,
    /// How much larger than usual the skull is, to give the girth that was asked for.
    skull: f32,
    swells: [Swell; 10],
    /// The bridge, the tip and a wing.
    nose: [Shape; 3],
}

impl HeadForm {
    /// `girth` is in the head's own millimetres.
    pub fn new(traits: &Traits, stem: Stem, girth: f32) -> Self {
        let &Traits { male, old, young, fat, brow, jaw, cheeks, .. } = traits;
        let chin = -98.5 - 6.0 * male - 4.5 * jaw + 6.0 * young;
        let mouth = -58.0 - 4.5 * male - 2.2 * traits.nose + 3.0 * young;
        let broad = 2.5 * male + 5.5 * jaw + 4.0 * fat;
        let (nose, nose_wing) = nose(traits);
        #[rustfmt::skip]
        let mut form = Self {
            eye: Eye { centre: Vec3::new(32.0, 0.0, 56.5), radius: 21.0 },
            mouth: Mouth {
                centre: Vec3::Y * mouth,
                half_width: 21.5 + 2.5 * male + 1.6 * traits.lips + 0.8 * jaw - 2.0 * young,
            },
            stem,
            chin,
            nose_wing,
            front: [
                (chin - 25.0, 66.0), (chin + 10.0, 77.0 + 1.0 * male + 2.5 * jaw), (mouth - 17.0, 81.5 + male + jaw),
                (mouth + 4.0, 87.0), (-28.0, 85.5), (-2.0, 84.0), (26.0, 87.0), (70.0, 88.0 - 2.0 * male),
            ],
            width: [
                (chin - 30.0, 32.0 + broad), (chin, 44.0 + 1.3 * broad), (-75.0, 58.5 + broad),
                (-48.0, 69.0 + 0.6 * broad), (-18.0, 73.0 + 0.2 * broad), (15.0, 74.0), (55.0, 77.0),
            ],
            squareness: [
                (chin - 20.0, -0.5 + 0.3 * male), (chin + 8.0, -0.35 + 0.22 * male + 0.2 * jaw), (mouth, -0.05 + 0.15 * fat),
                (-25.0, 0.3), (20.0, 0.36), (80.0, 0.15),
            ],
            underside: [
                (-90.0, -52.0), (-40.0, -52.0), (6.0, chin + 20.0 - 3.0 * male - 3.0 * jaw),
                (40.0, chin + 5.0 - 3.0 * fat), (70.0, chin - 1.0), (110.0, chin - 5.0),
            ],
            jaw_softness: 19.0 - 4.0 * male + 5.0 * fat,
            throat_softness: 13.0 + 12.0 * fat.max(0.0) + 6.0 * old,
            skull: 1.0,
            swells: [
                // The eye's socket, and the ridge over it.
                ([25.0, 1.0, 80.0], [34.0, 30.0, 45.0], -6.0),
                ([28.0, 22.0, 82.0], [44.0, 18.0, 45.0], 0.8 + 2.0 * male + 2.0 * brow),
                // The apple of the cheek, the hollow under its bone, and the temple.
                ([40.0, -36.0, 68.0], [42.0, 40.0, 50.0], 4.8 - 1.0 * male + 3.0 * cheeks + 2.0 * young),
                ([54.0, -58.0, 45.0], [42.0, 40.0, 50.0], 2.5 * cheeks + 2.6 * fat - 0.8 * male - 0.8 * old + 2.0 * young),
                ([68.0, 20.0, 42.0], [34.0, 36.0, 40.0], -1.0 - 1.0 * old),
                // The ball of the chin, and the dip above it.
                ([0.0, chin + 14.0, 82.0], [30.0, 21.0, 35.0], 3.0 + male),
                ([0.0, mouth - 16.0, 86.0], [28.0, 10.0, 30.0], -1.4),
                // What the years add: a jowl, a pouch under the eye, and a fold beside the mouth.
                ([42.0, chin + 28.0, 52.0], [30.0, 28.0, 36.0], 3.5 * old + 1.5 * fat),
                ([33.0, -22.0, 76.0], [26.0, 10.0, 30.0], -1.2 * old),
                ([28.0, mouth + 10.0, 80.0], [11.0, 22.0, 30.0], -0.6 - 2.0 * old),
            ],
            nose,
        };
        for _ in 0..3 {
            form.skull *= 1.0 + 1.15 * (girth / form.girth() - 1.0);
        }
        form.mouth.centre = form.ahead(Vec2::Y * mouth);
        form
    }

    /// Negative inside, and near the surface about the distance to it.
    pub fn distance(&self, at: Vec3) -> f32 {
        let at = at.with_x(at.x.abs());
        let mut head = self.loft(at);
        if at.z > 0.0 {
            head -= self
                .swells
                .iter()
                .map(|&(centre, radii, by)| by * bump(at, centre, radii))
                .sum::<f32>();
        }
        let below = 0.85 * (spline(&self.underside, at.z) - at.y);
        head = -blend(-head, -below, self.jaw_softness);
        if at.y < 0.0 {
            head =
                blend(head, self.neck(at), self.throat_softness + 22.0 * ramp(15.0, -55.0, at.z));
        }
        if at.z > 45.0 && at.y.abs() < 65.0 {
            head = blend(head, at.distance(self.eye.centre) - self.eye.radius - 2.0, 5.0);
            let [bridge, tip, wing] = self.nose.map(|shape| shape.distance(at));
            let nose = blend(blend(bridge, tip, 5.0), wing, 6.0);
            head = blend(head, nose, 5.0 + 7.0 * ramp(-36.0, -12.0, at.y));
        }
        head
    }

    /// The point of the surface in a direction from the origin.
    pub fn toward(&self, direction: Vec3) -> Vec3 {
        self.cast(Vec3::ZERO, direction.normalize(), [40.0, 200.0])
    }

    /// The point of the face at an x and y.
    pub fn ahead(&self, at: Vec2) -> Vec3 {
        self.cast(at.extend(0.0), Vec3::Z, [25.0, 135.0])
    }

    /// The unit vector that points out of the surface.
    pub fn outward(&self, at: Vec3) -> Vec3 {
        // The corners of a tetrahedron, wide enough to smooth what the net is too coarse to show.
        let corners = [
            Vec3::ONE,
            Vec3::new(1.0, -1.0, -1.0),
            Vec3::new(-1.0, 1.0, -1.0),
            Vec3::new(-1.0, -1.0, 1.0),
        ];
        let slope: Vec3 =
            corners.iter().map(|&corner| corner * self.distance(at + corner * 1.1)).sum();
        if at.x.abs() < 0.01 { slope.with_x(0.0) } else { slope }.normalize_or(Vec3::Z)
    }

    /// Halves the span round the surface a few times, and then closes in by false position.
    fn cast(&self, from: Vec3, along: Vec3, span: [f32; 2]) -> Vec3 {
        let sample = |reach: f32| (reach, self.distance(from + along * reach));
        let [mut inside, mut outside] = span.map(sample);
        let mut reach = span[0];
        for round in 0..12 {
            let share = if round < 4 { 0.5 } else { inside.1 / (inside.1 - outside.1).min(-1e-6) };
            let next = sample(inside.0.lerp(outside.0, share.clamp(0.0, 1.0)));
            reach = next.0;
            if next.1.abs() < 0.005 {
                break;
            }
            *(if next.1 < 0.0 { &mut inside } else { &mut outside }) = next;
        }
        from + along * reach
    }

    fn loft(&self, at: Vec3) -> f32 {
        // The face keeps its size whatever the skull's, so that the eyes stay in their sockets.
        let skull = 1.0.lerp(self.skull, ramp(-60.0, 30.0, at.y));
        let behind = ramp(25.0, -40.0, at.z);
        let depth = if at.z > 0.0 { spline(&self.front, at.y) } else { 95.0 * skull * skull };
        let section = Vec2::new(at.x / (spline(&self.width, at.y) * skull), at.z / depth);
        let (round, square) = (section.length(), (section * section).length().sqrt());
        let level = round.lerp(square, spline(&self.squareness, at.y).lerp(0.1, behind));
        let dome = (at.y - DOME).max(0.0) / (CROWN - DOME);
        let nape = (DOME - at.y).max(0.0) / 95.0 * section.y.min(0.0);
        80.0 * (Vec3::new(level, dome * (0.9 + 0.1 * dome), nape).length() - 1.0)
    }

    fn neck(&self, at: Vec3) -> f32 {
        let Stem { centre, axis, radius } = self.stem;
        let along = (at - centre).dot(axis);
        let across = at - centre - axis * along;
        let radius = radius.lerp(0.55 * radius + 21.0, ramp(25.0, 110.0, along));
        // It slips back under the skull, and ends inside it.
        (across + Vec3::Z * 14.0 * ramp(10.0, 100.0, along)).length() - radius
            + 30.0 * ramp(-45.0, 0.0, at.y)
    }

    fn girth(&self) -> f32 {
        const SIDES: u8 = 48;
        let point = |side: u8| {
            let along = direction(TAU * f32::from(side) / f32::from(SIDES), 0.0);
            self.cast(Vec3::Y * TAPE, along, [40.0, 200.0]).xz()
        };
        let half: Vec<Vec2> = (0..=SIDES / 2).map(point).collect();
        2.0 * half.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>()
    }
}

/// The bridge, the tip and a wing, and the middle of that wing.
fn nose(traits: &Traits) -> ([Shape; 3], Vec3) {
    let size = 0.55 * traits.male + 0.85 * traits.nose + 0.3 * traits.old - 0.5 * traits.young;
    let wide = 0.4 * traits.male + 1.05 * traits.nose_width + 0.2 * traits.old;
    let tip = Vec3::new(0.0, -27.5 - 3.5 * size, 94.5 + 5.0 * size);
    let ball = 9.4 + 0.7 * size + 1.3 * wide;
    let wing = Vec3::new(10.2 + 3.2 * wide, tip.y - 1.6, 86.5 + 1.2 * size);
    let root = Vec3::new(0.0, 2.0, 73.5 + 3.5 * size);
    let bridge = Shape::limb([root, tip + Vec3::new(0.0, 3.0, -2.5 + size)], [6.5, 7.8 + wide]);
    ([bridge, Shape::sphere(tip, ball), Shape::sphere(wing, 6.8 + wide)], wing)
}

/// The lesser of two distances, rounded where they are within `reach` of each other.
fn blend(one: f32, other: f32, reach: f32) -> f32 {
    let overlap = (1.0 - (one - other).abs() / (1.5 * reach)).max(0.0);
    one.min(other) - overlap * overlap * overlap * reach / 4.0
}
