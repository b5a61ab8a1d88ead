//! The tailor's dummy on which every garment of one body is cut: its skin, and a bell that hangs
//! from its hips round both legs.

use super::bell;
use crate::person::cage::Quad;
use crate::person::figure::{BodyPiece, Chart, Figure, Frame, Slice, TOPOLOGY};
use crate::sculpt::ramp;
use glam::{FloatExt, Vec3};
use liveling_anim::Skin;

/// How often cloth is pulled taut across each point to span a crease, and then to span a hollow.
const PULLS: [usize; 2] = [3, 37];
/// Close-fitting cloth follows a crease that is shallower than this.
const SAG: f32 = 0.002;

/// A point of the dummy, in the terms that hems need.
#[derive(Clone, Copy, Debug)]
pub struct DummyPoint {
    pub at: Vec3,
    /// Its height, but an arm counts as no lower than the armpit.
    pub level: f32,
    pub chart: Chart,
    /// Whether it is on the bell.
    pub hangs: bool,
}

impl DummyPoint {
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
    pub places: Vec<DummyPoint>,
    /// The step that takes a point 1 m from the surface.
    pub outward: Vec<Vec3>,
    /// How far a point lies below cloth that is pulled taut over creases, and over wide hollows too.
    pub hollows: Vec<[f32; 2]>,
    pub skins: Vec<Skin>,
    /// For each point of the bell, the nearest of the skin.
    pub beneath: Vec<u32>,
    /// For each ring of the bell, the most that the legs take up between it and the ring above.
    pub legs: Vec<Slice>,
    /// The skin above the hips, and the bell.
    pub skirted: Vec<Quad>,
    /// The height at which the bell begins.
    pub girdle: f32,
}

impl Dummy {
    pub fn new(figure: &Figure) -> Self {
        let frame = figure.frame;
        let place = |(&at, &chart): (&Vec3, &Chart)| {
            let level = if chart.reach > 0.0 { at.y.max(frame.armpit.y) } else { at.y };
            DummyPoint { at, level, chart, hangs: false }
        };
        let outward = outward(&figure.normals);
        let faces = TOPOLOGY.faces.iter().zip(&TOPOLOGY.pieces);
        let above = faces.filter(|(_, piece)| !matches!(piece, BodyPiece::Pelvis | BodyPiece::Leg));
        let mut dummy = Self {
            frame,
            places: figure.points.iter().zip(&figure.charts).map(place).collect(),
            hollows: hollows(figure, &outward),
            outward,
            skins: figure.skins.clone(),
            beneath: Vec::new(),
            legs: Vec::new(),
            skirted: above.map(|(face, _)| *face).collect(),
            girdle: figure.points[TOPOLOGY.girdle[0] as usize].y,
        };
        bell::hang(&mut dummy, figure);
        dummy
    }
}

/// Normals that are smoothed, so that cloth does not fold over itself in a crease.
fn outward(normals: &[Vec3]) -> Vec<Vec3> {
    let mut smooth = normals.to_vec();
    for _ in 0..9 {
        let around = |(threads, own): (&Vec<[u32; 2]>, &Vec3)| {
            threads
                .iter()
                .flatten()
                .fold(*own, |sum, &it| sum + smooth[it as usize])
                .normalize_or(*own)
        };
        smooth = TOPOLOGY.threads.iter().zip(&smooth).map(around).collect();
    }
    smooth.iter().zip(normals).map(|(way, normal)| way / way.dot(*normal).max(0.7)).collect()
}

/// Lifts each point until no thread through it sags. Hands are never covered.
fn hollows(figure: &Figure, outward: &[Vec3]) -> Vec<[f32; 2]> {
    let wrist = figure.frame.shoulder.distance(figure.frame.wrist) + 0.02;
    let mut cloth = figure.points.clone();
    let mut threads = Vec::new();
    for (point, pairs) in
        TOPOLOGY.threads.iter().enumerate().filter(|it| figure.charts[it.0].reach < wrist)
    {
        for pair in pairs {
            let [before, after] = pair.map(|it| cloth[it as usize].distance(cloth[point]));
            threads.push((point, pair.map(|it| it as usize), before / (before + after).max(1e-6)));
        }
    }
    let mut hollows = vec![0.0; cloth.len()];
    let [creases, wide] = PULLS.map(|pulls| {
        for _ in 0..pulls {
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
        hollows.clone()
    });
    // A collar is drawn in round the neck, and cloth rests on the shoulders.
    let drawn = |point: usize| {
        let yoke = figure.charts[point].yoke;
        let rests = ramp(0.45, 0.85, figure.normals[point].y) * ramp(0.25, 0.15, yoke);
        let left = ramp(-0.005, 0.06, yoke) * (1.0 - 0.8 * rests);
        [(creases[point] - SAG).max(0.0), wide[point]].map(|depth| depth * left)
    };
    (0..cloth.len()).map(drawn).collect()
}
