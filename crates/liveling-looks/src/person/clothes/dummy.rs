//! The tailor's dummy on which every garment of one body is cut: its skin, and a bell that hangs
//! from its hips round both legs.

use super::bell;
use crate::person::cage::Quad;
use crate::person::figure::{Chart, Figure, Frame, Piece, TOPOLOGY};
use crate::sculpt::ramp;
use glam::{FloatExt, Vec3};
use liveling_core::body::Skin;
use std::sync::LazyLock;

/// How often cloth is pulled taut across each point. More spans wider hollows.
const PULLS: usize = 40;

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
    pub skirted: Vec<Quad>,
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
        let faces = TOPOLOGY.faces.iter().zip(&TOPOLOGY.pieces);
        let above = faces.filter(|(_, piece)| !matches!(piece, Piece::Pelvis | Piece::Leg));
        let mut dummy = Self {
            frame,
            places: figure.points.iter().zip(&figure.charts).map(place).collect(),
            hollows: hollows(figure, &outward),
            outward,
            skins: figure.skins.clone(),
            beneath: Vec::new(),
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
    for _ in 0..5 {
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
    // A collar is drawn in round the neck.
    let drawn = |(hollow, chart): (f32, &Chart)| hollow * ramp(-0.005, 0.06, chart.yoke);
    hollows.into_iter().zip(&figure.charts).map(drawn).collect()
}
