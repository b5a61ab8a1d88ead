//! One carved lock of hair, and a combed row of them.

use super::scalp::{Hull, spot};
use crate::person::head::carving::{Carving, Tissue, spline};
use crate::sculpt::{ramp, rgb, roll};
use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3};
use liveling_formula::Colour;

/// A lock's section: how far across and how high each corner is, and how much it is in shade.
const SECTION: [(f32, f32, f32); 5] =
    [(-1.0, 0.0, 0.55), (-0.6, 0.76, 0.06), (0.0, 1.0, -0.12), (0.6, 0.76, 0.06), (1.0, 0.0, 0.55)];

/// How a free lock's width changes from root to tip.
const TAPER: [(f32, f32); 6] =
    [(-0.2, 0.0), (0.0, 0.42), (0.35, 1.0), (0.72, 0.85), (1.0, 0.06), (1.1, -0.5)];

/// In shade if `amount` is over 0, and in the light if it is under.
pub(crate) fn tone(colour: Colour, amount: f32) -> Colour {
    if amount > 0.0 {
        let [hue, saturation, lightness] =
            [-0.008, -0.06 * colour.hsl()[1], -0.42 * colour.hsl()[2].min(0.6)]
                .map(|by| by * amount);
        colour.shift([hue, saturation, lightness])
    } else {
        colour.mix(colour.shift([0.01, 0.0, 0.3]).mix(rgb(0xfff0d8), 0.1), -amount)
    }
}

/// One that lies along a path of its own.
#[derive(Clone, Copy)]
pub struct Lock {
    pub colour: Colour,
    /// Half its width and all its depth, where it is widest.
    pub size: [f32; 2],
    pub steps: u8,
    pub tissue: Tissue,
}

impl Lock {
    /// `path` gives the middle of its underside and the way out, from 0 at the root to 1 at the tip.
    pub fn carve(&self, hair: &mut Carving, path: impl Fn(f32) -> (Vec3, Vec3)) {
        let share = |step: usize| step as f32 / f32::from(self.steps);
        let stations: Vec<_> =
            (0..=usize::from(self.steps)).map(|step| path(share(step))).collect();
        let section = |(step, &(middle, out)): (usize, &(Vec3, Vec3))| {
            let along =
                stations[(step + 1).min(stations.len() - 1)].0 - stations[step.max(1) - 1].0;
            let across = out.cross(along).normalize_or(Vec3::X);
            let out = along.cross(across).normalize_or(out);
            let girth = spline(&TAPER, share(step));
            let depth = if step == 0 { 0.0 } else { self.size[1] * girth.sqrt() };
            SECTION.map(|(aside, high, _)| {
                (middle + across * aside * self.size[0] * girth + out * depth * high, out)
            })
        };
        let sections: Vec<_> = stations.iter().enumerate().map(section).collect();
        join(hair, &sections, self.colour, self.tissue);
    }
}

/// Four places on the scalp's map from root to tip, each so many degrees round and down.
pub type Guide = [[f32; 2]; 4];

/// Locks that lie edge to edge, from the first of some guides to the last.
pub struct LockRow {
    pub guides: &'static [Guide],
    pub count: u8,
    /// How far each stands above the grooves beside it.
    pub depth: f32,
    /// How far the grooves stand from the hull at the guides' four places.
    pub lift: [f32; 4],
    /// The share of its length over which a lock narrows to its tip.
    pub tip: f32,
    /// The share of its width that it loses there.
    pub point: f32,
    /// The most that a lock falls short, as a share of its length.
    pub ragged: f32,
    pub steps: u8,
}

impl LockRow {
    /// The curve that lies a share of the way across, with its lift as a third coordinate.
    fn curve(&self, across: f32, side: f32) -> [Vec3; 4] {
        let place = across.clamp(0.0, 1.0) * (self.guides.len() - 1) as f32;
        let [from, to] = [place.floor(), place.ceil()].map(|guide| self.guides[guide as usize]);
        std::array::from_fn(|knot| {
            // Roots follow a straight parting, and the rest go round the head.
            let at = match knot {
                0 => spot(from[0]).lerp(spot(to[0]), place.fract()),
                _ => spot(Vec2::from(from[knot]).lerp(to[knot].into(), place.fract()).into()),
            };
            Vec3::new(at.x * side, at.y, self.lift[knot])
        })
    }

    /// With a `side` of −1 it is mirrored.
    pub fn comb(&self, hair: &mut Carving, hull: Hull, colour: Colour, side: f32, dice: &mut Rng) {
        let mut parts: Vec<f32> = (0..=self.count).map(f32::from).collect();
        parts[1..self.count.into()].iter_mut().for_each(|part| *part += roll(dice, -0.2, 0.2));
        for edges in parts.windows(2) {
            let [from, to] = [edges[0], edges[1]].map(|part| part / f32::from(self.count));
            let (length, depth) =
                (1.0 - self.ragged * dice.f32(), self.depth * roll(dice, 0.85, 1.2));
            let colour = tone(colour, roll(dice, -0.1, 0.14));
            let section = |step: u8| {
                let even = f32::from(step) / f32::from(self.steps);
                // All take the same steps, so that their edges meet, until each makes for its tip.
                let end = ramp(1.0 - self.tip, 1.0 + self.tip, even) * 2.0;
                let (along, width) =
                    (even * 1.0.lerp(length, end), 1.0 - self.point * end * end * end);
                let depth = depth * ramp(-0.04, 0.16, even) * (1.0 - 0.8 * end * end);
                SECTION.map(|(aside, high, _)| {
                    let across = from.lerp(to, 0.5 + 0.5 * aside * width);
                    let place = through(self.curve(across, side), along);
                    let (at, normal) = hull.at(place.truncate());
                    // The row's own edges come down to the head.
                    let lift =
                        if (1e-3..0.999).contains(&across) { place.z } else { place.z.min(0.5) };
                    (at + normal * (lift + depth * high), normal)
                })
            };
            let sections: Vec<_> = (0..=self.steps).map(section).collect();
            join(hair, &sections, colour, Tissue::Skull);
        }
    }
}

/// Skins a lock's sections, in which each corner comes with the way out from the head.
fn join(hair: &mut Carving, sections: &[[(Vec3, Vec3); 5]], colour: Colour, tissue: Tissue) {
    let middle = sections.len() / 2;
    let [before, here] = [sections[middle - 1], sections[middle]];
    let hand = (here[2].0 - before[2].0).cross(here[4].0 - here[0].0).dot(here[2].1).signum();
    let mut outer = Vec::new();
    for (step, section) in sections.iter().enumerate() {
        let [before, after] =
            [step.max(1) - 1, (step + 1).min(sections.len() - 1)].map(|it| sections[it]);
        let corner = |index: usize| {
            let (at, out) = section[index];
            let across = section[(index + 1).min(4)].0 - section[index.max(1) - 1].0;
            let normal =
                (after[index].0 - before[index].0).cross(across).normalize_or_zero() * hand;
            let shade = if step == 0 { 0.5 } else { SECTION[index].2 };
            let point = hair.add(at, tone(colour, shade), tissue);
            hair.points[point as usize].normal = Some((normal + out * 0.4).normalize_or(out));
            point
        };
        let mut inner: Vec<u32> = (0..5).map(corner).collect();
        if hand < 0.0 {
            inner.reverse();
        }
        hair.bridge(&outer, &inner);
        outer = inner;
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
