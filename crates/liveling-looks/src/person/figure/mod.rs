//! A bare body from the neck down, fitted to its measures.
//!
//! The cage has the same faces for every build. Its points are set from the measures, it is
//! subdivided once and carved, a tape is put round the result, and the points are set again.

mod arm;
mod fit;
mod frame;
mod hand;
mod leg;
mod loft;
mod relief;
mod topology;
mod trunk;
mod weights;

pub use fit::hull;
pub use frame::{Frame, NECK, Slice};
pub use hand::{FINGER_BONES, rig_fingers};
pub use loft::{BodyPiece, Chart};
pub use topology::TOPOLOGY;
pub use weights::Shares;

use super::cage::normals;
use super::survey::Measures;
use crate::sculpt::ramp;
use frame::Trim;
use glam::Vec3;
use liveling_anim::{Bone, BoneId, Joint, Rig, Skin, Transform};
use loft::Loft;
use trunk::Openings;
use weights::weigh;

/// How many times a body is measured and corrected.
const FITTINGS: usize = 5;

/// All that decides the shape of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    pub male: bool,
    pub measures: Measures,
    /// This and the next two, from 0 to 1, move flesh about within the measures.
    pub muscle: f32,
    pub belly: f32,
    pub bust: f32,
    /// In years.
    pub age: f32,
}

impl Build {
    /// With the flesh that is likely for these measures.
    pub fn of(male: bool, measures: Measures, age: f32) -> Self {
        let waist = measures.waist_circumference;
        let bust = 0.2 + 0.6 * ramp(0.46, 0.72, measures.chest_circumference / measures.stature);
        let belly = ramp(0.42, 0.75, waist / measures.stature);
        let muscle = 0.2 + 0.6 * ramp(0.3, 0.46, measures.biceps_circumference / waist);
        Self { male, measures, muscle, belly, bust: if male { 0.15 * belly } else { bust }, age }
    }
}

/// Where the girths of a body lie. The waist's is at `waist_height`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Landmarks {
    /// The height at which the chest is fullest.
    pub chest: f32,
    /// The height at which the buttocks stand out most.
    pub buttock: f32,
    /// The height of the top of the thigh.
    pub thigh: f32,
    /// The height at which the calf is thickest.
    pub calf: f32,
    /// A point on the neck's axis, and that axis.
    pub neck: (Vec3, Vec3),
    /// A point on the left upper arm's axis, and that axis.
    pub biceps: (Vec3, Vec3),
}

fn loft(frame: &Frame) -> (Loft, Openings) {
    let mut loft = Loft::default();
    let openings = trunk::add(&mut loft, frame);
    leg::add(&mut loft, frame, openings.leg.clone());
    let arm = loft.points.len();
    arm::add(&mut loft, frame, openings.arm.clone());
    let neck = openings.collar[0] as usize - openings.collar.len()..=openings.collar[8] as usize;
    for index in 0..loft.points.len() {
        let from = |ring: &[u32]| {
            ring.iter()
                .map(|&point| loft.at(point).distance(loft.points[index]))
                .fold(f32::MAX, f32::min)
        };
        let (yoke, armhole) = (from(&openings.yoke), from(&openings.arm));
        let chart = &mut loft.charts[index];
        chart.yoke = if neck.contains(&index) { -yoke } else { yoke };
        if index < arm {
            chart.reach = -armhole;
        }
    }
    loft.mirror();
    (loft, openings)
}

/// A fitted body, open at the neck. Each list has an entry for each point.
#[derive(Clone, Debug)]
pub struct Figure {
    pub frame: Frame,
    pub landmarks: Landmarks,
    pub points: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub charts: Vec<Chart>,
    pub skins: Vec<Skin>,
    /// The three joints of the left thumb, and of each finger.
    pub knuckles: [[Vec3; 3]; 5],
}

impl Figure {
    pub fn new(build: &Build) -> Self {
        let mut trim = Trim::default();
        for _ in 0..FITTINGS {
            let frame = Frame::new(build, &trim);
            fit::correct(&mut trim, &shape(&frame).0, &frame);
        }
        let frame = Frame::new(build, &trim);
        let (points, charts, knuckles) = shape(&frame);
        Self {
            landmarks: fit::correct(&mut trim, &points, &frame),
            normals: normals(&points, &TOPOLOGY.surface.quads),
            skins: points
                .iter()
                .zip(&charts)
                .map(|(&at, &chart)| weigh(&frame, at, chart))
                .collect(),
            frame,
            points,
            charts,
            knuckles,
        }
    }
}

/// A bone for each [`Joint`], in their order, given where each lies.
pub fn rig(at: impl Fn(Joint) -> Vec3) -> Rig {
    let bone = |joint: Joint| Bone {
        name: joint.name().into(),
        parent: joint.parent().map(|parent| BoneId(parent.index() as u16)),
        rest: Transform::at(at(joint) - joint.parent().map_or(Vec3::ZERO, &at)),
    };
    Rig { bones: Joint::all().map(bone).collect() }
}

/// The surface for a frame, and the joints of its left fingers.
fn shape(frame: &Frame) -> (Vec<Vec3>, Vec<Chart>, [[Vec3; 3]; 5]) {
    let (loft, _) = loft(frame);
    // Subdivision shrinks a cage, so the cage is first swollen by what it would lose.
    let shrunk = TOPOLOGY.limit.apply(&loft.points);
    let cage: Vec<Vec3> = loft.points.iter().zip(shrunk).map(|(&at, to)| 2.0 * at - to).collect();
    let (mut points, charts) =
        (TOPOLOGY.surface.apply(&cage), TOPOLOGY.surface.apply(&loft.charts));
    relief::blunt(&mut points);
    relief::carve(&mut points, &charts, frame);
    (points, charts, loft.knuckles)
}
