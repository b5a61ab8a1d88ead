//! One carved lock of hair, and a combed row of them.

use super::scalp::{Hull, spot};
use crate::person::head::carving::{Carving, Tissue, spline};
use crate::sculpt::{ramp, rgb, roll};
use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3};
use liveling_core::body::Colour;

/// A lock's section: how far across and how high each corner is, and how much it is in shade.
const SECTION: [(f32, f32, f32); 5] = [
    (-1.0, 0.0, 0.55),
    (-0.55, 0.78, 0.06),
    (0.0, 1.0, -0.12),
    (0.55, 0.78, 0.06),
    (1.0, 0.0, 0.55),
];

/// How a lock's width changes from root to tip.
pub type Taper = &'static [(f32, f32)];
pub const POINTED: Taper =
    &[(-0.2, 0.0), (0.0, 0.42), (0.35, 1.0), (0.72, 0.85), (1.0, 0.06), (1.1, -0.5)];
pub const BLUNT: Taper =
    &[(-0.2, 0.0), (0.0, 0.4), (0.35, 0.92), (0.7, 1.0), (0.9, 0.8), (1.0, 0.2), (1.05, -0.5)];
pub const GATHERED: Taper = &[(-0.1, 0.0), (0.0, 0.55), (0.25, 1.0), (0.6, 0.85), (1.0, 0.3)];

/// In shade if `amount` is over 0, and in the light if it is under.
pub fn tone(colour: Colour, amount: f32) -> Colour {
    if amount > 0.0 {
        let [hue, saturation, lightness] =
            [-0.01, 0.03, -0.42 * colour.hsl()[2].min(0.6)].map(|by| by * amount);
        colour.shift([hue, saturation, lightness])
    } else {
        colour.mix(colour.shift([0.01, 0.0, 0.3]).mix(rgb(0xfff0d8), 0.1), -amount)
    }
}

#[derive(Clone, Copy)]
pub struct Lock {
    pub colour: Colour,
    /// Half its width and all its depth, where it is widest.
    pub size: [f32; 2],
    pub taper: Taper,
    pub steps: u8,
    pub tissue: Tissue,
}

impl Lock {
    /// `path` gives the middle of its underside and the way out, from 0 at the root to 1 at the tip.
    pub fn carve(&self, hair: &mut Carving, path: impl Fn(f32) -> (Vec3, Vec3)) {
        let share = |step: usize| step as f32 / f32::from(self.steps);
        let stations: Vec<_> =
            (0..=usize::from(self.steps)).map(|step| path(share(step))).collect();
        let mut outer = Vec::new();
        for (step, &(middle, out)) in stations.iter().enumerate() {
            let along =
                stations[(step + 1).min(stations.len() - 1)].0 - stations[step.max(1) - 1].0;
            let across = out.cross(along).normalize_or(Vec3::X);
            let out = along.cross(across).normalize_or(out);
            let girth = spline(self.taper, share(step));
            let (width, depth) = (self.size[0] * girth, self.size[1] * girth.sqrt());
            let root = ramp(0.2, 0.0, share(step));
            let corner = |(aside, high, shade): (f32, f32, f32)| {
                // Its edges curl down, to follow a head.
                let curl = aside * aside * width * width / 150.0;
                let rise = if step == 0 { 0.0 } else { depth * high };
                let at = middle + across * aside * width + out * (rise - curl);
                let index = hair.add(at, tone(self.colour, shade.lerp(0.4, root)), self.tissue);
                let normal = out + across * aside * (0.3 + 1.3 * self.size[1] / self.size[0]);
                hair.points[index as usize].normal = Some(normal.normalize());
                index
            };
            let inner = SECTION.map(corner).to_vec();
            hair.bridge(&inner[..outer.len()], &outer);
            outer = inner;
        }
    }
}

/// Four places on the scalp's map from root to tip, each so many degrees round and down.
pub type Guide = [[f32; 2]; 4];

/// Locks spread evenly among some guides.
pub struct Row {
    pub guides: &'static [Guide],
    pub count: u8,
    pub size: [f32; 2],
    /// How far they stand from the hull at the guides' four places.
    pub lift: [f32; 4],
    /// How far their tips stray, in degrees.
    pub stray: f32,
}

impl Row {
    /// With a `side` of −1 it is mirrored.
    pub fn comb(&self, hair: &mut Carving, hull: Hull, lock: Lock, side: f32, dice: &mut Rng) {
        for index in 0..self.count {
            let place = f32::from(index) / f32::from(self.count.max(2) - 1)
                * (self.guides.len() - 1) as f32;
            let [from, to] = [place.floor(), place.ceil()].map(|guide| self.guides[guide as usize]);
            let mut spots: [Vec2; 4] = std::array::from_fn(|knot| {
                let stray = if knot == 3 {
                    Vec2::new(roll(dice, -0.5, 0.5), roll(dice, -1.0, 1.0))
                } else {
                    Vec2::ZERO
                };
                spot(
                    (Vec2::from(from[knot]).lerp(to[knot].into(), place.fract())
                        + stray * self.stray)
                        .into(),
                )
            });
            // Roots follow a straight parting.
            spots[0] = spot(from[0]).lerp(spot(to[0]), place.fract());
            let layer = f32::from(index % 2) * 1.2 + roll(dice, 0.0, 0.8);
            let knots: [Vec3; 4] = std::array::from_fn(|knot| {
                let lift = self.lift[knot] + if knot == 0 { 0.0 } else { layer };
                Vec3::new(spots[knot].x * side, spots[knot].y, lift)
            });
            let colour = tone(lock.colour, roll(dice, -0.1, 0.16));
            Lock { colour, size: self.size, ..lock }.carve(hair, |share| {
                let place = through(knots, share);
                let (at, normal) = hull.at(place.truncate());
                (at + normal * place.z, normal)
            });
        }
    }
}

/// Catmull and Rom's curve through four points, from 0 at the first to 1 at the last.
pub fn through(knots: [Vec3; 4], share: f32) -> Vec3 {
    let span = ((share * 3.0) as usize).min(2);
    let part = share * 3.0 - span as f32;
    let slope = |knot: usize| {
        let (before, after) = (knot.max(1) - 1, (knot + 1).min(3));
        (knots[after] - knots[before]) / (after - before) as f32
    };
    let bend = slope(span) * (1.0 - part) - slope(span + 1) * part;
    knots[span].lerp(knots[span + 1], ramp(0.0, 1.0, part)) + bend * part * (1.0 - part)
}
