//! The tailor's dummy on which every garment of one body is cut: its skin, and a bell that hangs
//! from its hips round both legs.

use crate::person::figure::{Chart, Figure, Frame, Piece, Shares, TOPOLOGY, hull, weigh};
use crate::sculpt::ramp;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use liveling_core::body::{BoneId, Joint, Skin};
use std::sync::LazyLock;

/// The rings of the bell, from the hips to the ankles.
const BELL_RINGS: usize = 16;
/// How often cloth is pulled taut across each point. More spans wider hollows.
const PULLS: usize = 40;
/// Half the width over which a skirt passes from one leg to the other, against the hips' own.
const GUSSET: f32 = 0.62;

/// A point of the dummy, in the terms that hems need.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub at: Vec3,
    /// Its height, but an arm counts as no lower than the armpit.
    pub level: f32,
    pub chart: Chart,
    /// Whether it is on the bell.
    pub hangs: bool,
}

impl Place {
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            at: self.at.lerp(other.at, share),
            level: self.level.lerp(other.level, share),
            chart: self.chart * (1.0 - share) + other.chart * share,
            hangs: self.hangs || other.hangs,
        }
    }
}

/// Each list has an entry for each point of the skin, then for each of the bell.
#[derive(Clone, Debug)]
pub struct Dummy {
    pub frame: Frame,
    pub places: Vec<Place>,
    /// The step that takes a point 1 m from the surface.
    pub outward: Vec<Vec3>,
    /// How far a point lies below cloth that is pulled taut over the body.
    pub hollows: Vec<f32>,
    pub skins: Vec<Skin>,
    /// For each point of the bell, the nearest of the skin.
    pub beneath: Vec<u32>,
    /// The skin above the hips, and the bell.
    pub skirted: Vec<[u32; 3]>,
    /// The height at which the bell begins.
    pub girdle: f32,
}

/// For each point of the skin, the pairs of neighbours between which a thread runs through it.
static THREADS: LazyLock<Vec<Vec<[u32; 2]>>> = LazyLock::new(|| {
    let mut corners = Vec::<Vec<[u32; 2]>>::new();
    for quad in &TOPOLOGY.surface.quads {
        for turn in 0..4 {
            let [at, next, last] = [0, 1, 3].map(|step| quad[(turn + step) % 4]);
            corners.resize(corners.len().max(at as usize + 1), Vec::new());
            corners[at as usize].push([next, last]);
        }
    }
    let threads = |corners: Vec<[u32; 2]>| {
        let after = |spoke: u32| corners.iter().find(|it| it[0] == spoke).map(|it| it[1]);
        let pairs = corners.iter().filter_map(|&[spoke, next]| Some([spoke, after(next)?]));
        pairs.filter(|pair| corners.len() != 4 || pair[0] < pair[1]).collect()
    };
    corners.into_iter().map(threads).collect()
});

impl Dummy {
    pub fn new(figure: &Figure) -> Self {
        let frame = figure.frame;
        let place = |(&at, &chart): (&Vec3, &Chart)| {
            let level = if chart.reach > 0.0 { at.y.max(frame.armpit.y) } else { at.y };
            Place { at, level, chart, hangs: false }
        };
        let outward = outward(&figure.normals);
        let above = TOPOLOGY.triangles.iter().enumerate();
        let above = above
            .filter(|(index, _)| !matches!(TOPOLOGY.pieces[index / 2], Piece::Pelvis | Piece::Leg));
        let mut dummy = Self {
            frame,
            places: figure.points.iter().zip(&figure.charts).map(place).collect(),
            hollows: hollows(figure, &outward),
            outward,
            skins: figure.skins.clone(),
            beneath: Vec::new(),
            skirted: above.map(|(_, triangle)| *triangle).collect(),
            girdle: figure.points[TOPOLOGY.girdle[0] as usize].y,
        };
        dummy.hang_bell(figure);
        dummy
    }

    /// Cloth that falls from the hips never turns inward, so each ring is the hull of all above it.
    fn hang_bell(&mut self, figure: &Figure) {
        let Frame { crotch, ankle, scale, hips, .. } = self.frame;
        let (girdle, lowest) = (&TOPOLOGY.girdle, ankle.y + 0.06 * scale);
        let centre = Vec2::Y * hips.front.midpoint(hips.back);
        let mut outline: Vec<Vec2> =
            girdle.iter().map(|&it| figure.points[it as usize].xz()).collect();
        let rays: Vec<Vec2> = outline.iter().map(|at| (*at - centre).normalize()).collect();
        let (mut last, mut above) = (girdle.clone(), self.girdle);
        for ring in 1..=BELL_RINGS {
            let down = ring as f32 / BELL_RINGS as f32;
            let y = self.girdle.lerp(lowest, down * (0.5 + 0.5 * down));
            let near = |it: &u32| {
                let place = &self.places[*it as usize];
                (y - 0.02 * scale..above).contains(&place.level)
            };
            let band: Vec<u32> = (0..figure.points.len() as u32).filter(near).collect();
            outline.extend(band.iter().map(|&it| figure.points[it as usize].xz()));
            outline = hull(outline);
            let first = self.places.len() as u32;
            for (&ray, &top) in rays.iter().zip(girdle) {
                let (distance, normal) = exit(&outline, centre, ray);
                let at = (centre + ray * distance).extend(y).xzy();
                let mut chart = figure.charts[top as usize];
                let thigh = crotch - 0.03 * scale - 0.07 * scale * ramp(0.0, -0.7, ray.y);
                chart.leg = chart.leg.lerp(1.0, ramp(self.girdle + 0.03 * scale, thigh, y));
                let apart = |it: &&u32| figure.points[**it as usize].distance_squared(at).to_bits();
                self.beneath.push(band.iter().min_by_key(apart).copied().unwrap_or(top));
                self.places.push(Place { at, level: y, chart, hangs: true });
                self.outward.push((ray / ray.dot(normal).max(0.8)).extend(0.0).xzy());
                self.hollows.push(0.0);
                self.skins.push(weigh(&self.frame, at, chart, GUSSET * hips.side));
            }
            let next: Vec<u32> = (first..self.places.len() as u32).collect();
            for column in 0..next.len() {
                let after = (column + 1) % next.len();
                let [a, b, c, d] = [next[column], next[after], last[after], last[column]];
                let left = column < next.len() / 2;
                self.skirted.extend(if left {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, b, d], [b, c, d]]
                });
            }
            (last, above) = (next, y);
        }
    }

    /// The height from which a skirt swings.
    pub fn pivot(&self) -> f32 {
        self.frame.crotch - 0.06 * self.frame.scale
    }

    /// A point's skin, with the thighs' share of the bell passed to the skirt's two bones.
    pub fn swinging(&self, point: usize, skirt: [BoneId; 2]) -> Skin {
        let skin = self.skins[point];
        if !self.places[point].hangs {
            return skin;
        }
        let loose = ramp(self.pivot(), self.pivot() - 0.08, self.places[point].level);
        let mut shares = Shares::default();
        for (bone, weight) in skin.bones.into_iter().zip(skin.weights.map(f32::from)) {
            let thighs = [Joint::LeftUpperLeg, Joint::RightUpperLeg];
            let side = thighs.iter().position(|thigh| thigh.index() == usize::from(bone));
            let passed = side.map_or(0.0, |_| loose * weight);
            shares.add(skirt[side.unwrap_or(0)].0, passed);
            shares.add(bone, weight - passed);
        }
        shares.skin()
    }
}

/// How far a ray runs within a convex outline, and the normal of the side that it leaves by.
fn exit(outline: &[Vec2], from: Vec2, ray: Vec2) -> (f32, Vec2) {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossings = sides.filter_map(|(&a, &b)| {
        let normal = -(b - a).perp().try_normalize()?;
        (normal.dot(ray) > 1e-3).then(|| (normal.dot(a - from) / normal.dot(ray), normal))
    });
    crossings.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, ray))
}

/// Normals that are smoothed, so that cloth does not fold over itself in a crease.
fn outward(normals: &[Vec3]) -> Vec<Vec3> {
    let mut smooth = normals.to_vec();
    for _ in 0..3 {
        let around = |(threads, own): (&Vec<[u32; 2]>, &Vec3)| {
            threads
                .iter()
                .flatten()
                .fold(*own, |sum, &it| sum + smooth[it as usize])
                .normalize_or(*own)
        };
        smooth = THREADS.iter().zip(&smooth).map(around).collect();
    }
    smooth.iter().zip(normals).map(|(way, normal)| way / way.dot(*normal).max(0.7)).collect()
}

/// Lifts each point until no thread through it sags. Hands are never covered.
fn hollows(figure: &Figure, outward: &[Vec3]) -> Vec<f32> {
    let wrist = figure.frame.shoulder.distance(figure.frame.wrist) + 0.02;
    let mut cloth = figure.points.clone();
    let mut threads = Vec::new();
    for (point, pairs) in THREADS.iter().enumerate().filter(|it| figure.charts[it.0].reach < wrist)
    {
        for pair in pairs {
            let [before, after] = pair.map(|it| cloth[it as usize].distance(cloth[point]));
            threads.push((point, pair.map(|it| it as usize), before / (before + after).max(1e-6)));
        }
    }
    let mut hollows = vec![0.0; cloth.len()];
    for _ in 0..PULLS {
        for &(point, [before, after], share) in &threads {
            let way = outward[point];
            let sag = (cloth[before].lerp(cloth[after], share) - cloth[point]).dot(way);
            if sag > 0.0 {
                let lift = (sag / way.length_squared()).min(0.05 - hollows[point]);
                hollows[point] += lift;
                cloth[point] += way * lift;
            }
        }
        threads.reverse();
    }
    hollows
}
