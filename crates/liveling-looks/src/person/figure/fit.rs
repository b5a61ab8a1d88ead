//! Puts a tape round a surface, and corrects the cage by what it reads.

use super::frame::{ARM, Frame, NECK, Trim};
use super::loft::BodyPiece;
use super::{Landmarks, TOPOLOGY};
use glam::{FloatExt, Vec2, Vec3};

/// A slice below the crotch by this share of the stature goes round the top of the thigh.
const THIGH: f32 = 0.009;

/// Where a plane cuts the faces of some pieces. It takes the left limbs only, unless `both`.
fn section(
    points: &[Vec3],
    pieces: &[BodyPiece],
    both: bool,
    through: Vec3,
    normal: Vec3,
) -> Vec<Vec3> {
    let level = through.dot(normal);
    let mut cuts = Vec::new();
    for edge in pieces.iter().flat_map(|&piece| &TOPOLOGY.edges[piece as usize]) {
        let (from, to) = (points[edge[0] as usize], points[edge[1] as usize]);
        let (near, far) = (from.dot(normal) - level, to.dot(normal) - level);
        if (near < 0.0) != (far < 0.0) {
            let cut = from.lerp(to, near / (near - far));
            cuts.push(cut);
            cuts.extend(both.then_some(cut.with_x(-cut.x)));
        }
    }
    cuts
}

/// The corners of the convex hull, anticlockwise, by Andrew's monotone chain.
pub fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut corners: Vec<Vec2> = Vec::new();
    for _ in 0..2 {
        let start = corners.len();
        for &point in &points {
            while let [.., a, b] = corners[start..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        points.reverse();
    }
    corners
}

fn girth(cuts: &[Vec3], normal: Vec3) -> f32 {
    let (across, along) = normal.any_orthonormal_pair();
    let corners = hull(cuts.iter().map(|at| Vec2::new(at.dot(across), at.dot(along))).collect());
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.distance(*b)).sum()
}

fn most(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::MIN, f32::max)
}

/// Measures `points`, which were made with `trim`, and moves that toward the measures asked for.
pub(crate) fn correct(trim: &mut Trim, points: &[Vec3], frame: &Frame) -> Landmarks {
    let asked = &frame.build.measures;
    let trunk =
        |y| section(points, &[BodyPiece::Pelvis, BodyPiece::Trunk], true, Vec3::Y * y, Vec3::Y);
    let leg = |y| girth(&section(points, &[BodyPiece::Leg], false, Vec3::Y * y, Vec3::Y), Vec3::Y);
    let of = |piece: BodyPiece| {
        TOPOLOGY.edges[piece as usize].iter().map(|edge| points[edge[0] as usize])
    };
    let fullest = |from: f32, to: f32, tape: &dyn Fn(f32) -> f32| {
        let levels = (0..5).map(|step| from.lerp(to, step as f32 / 4.0));
        levels.map(|y| (y, tape(y))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let scale = |trim: &mut f32, asked: f32, found: f32, gain: f32| {
        *trim = ((1.0 + *trim) * (1.0 + gain * (asked / found - 1.0))).clamp(0.55, 1.6) - 1.0;
    };

    let (low, high) = (frame.chest.y - 0.035 * frame.scale, frame.armpit.y - 0.012 * frame.scale);
    let (chest, round) = fullest(low, high, &|y| girth(&trunk(y), Vec3::Y));
    scale(&mut trim.chest, asked.chest_circumference, round, 1.0);
    scale(&mut trim.waist, asked.waist_circumference, girth(&trunk(frame.waist.y), Vec3::Y), 1.0);

    let rearmost = of(BodyPiece::Pelvis).min_by(|a, b| a.z.total_cmp(&b.z));
    let buttock = rearmost.map_or(frame.hips.y, |at| at.y);
    let hips = section(
        points,
        &[BodyPiece::Pelvis, BodyPiece::Trunk, BodyPiece::Leg],
        true,
        Vec3::Y * buttock,
        Vec3::Y,
    );
    let breadth = 2.0 * most(hips.iter().map(|at| at.x));
    // The girth that it will have once the breadth is right.
    let round = girth(&hips, Vec3::Y) + 1.7 * (asked.hip_breadth - breadth);
    scale(&mut trim.hip_breadth, asked.hip_breadth, breadth, 1.0);
    scale(&mut trim.hip_depth, asked.buttock_circumference, round, 2.6);

    let thigh = asked.crotch_height - THIGH * asked.stature;
    scale(&mut trim.thigh, asked.thigh_circumference, leg(thigh), 1.0);
    let shin = |share: f32| frame.knee.y.lerp(frame.ankle.y, share);
    let (calf, round) = fullest(shin(0.22), shin(0.4), &leg);
    scale(&mut trim.calf, asked.calf_circumference, round, 1.0);

    let (neck, biceps) = (frame.neck_at(), frame.biceps_at());
    let round = girth(&section(points, &[BodyPiece::Neck], true, neck, NECK), NECK);
    scale(&mut trim.neck, asked.neck_circumference, round, 1.0);
    let round = girth(&section(points, &[BodyPiece::Arm], false, biceps, ARM), ARM);
    scale(&mut trim.biceps, asked.biceps_circumference, round, 1.0);
    let hand = most(of(BodyPiece::Arm).map(|at| (at - frame.wrist).dot(ARM)));
    scale(&mut trim.hand, asked.hand_length, hand, 1.0);
    let foot = || of(BodyPiece::Leg).filter(|at| at.y < frame.ankle.y).map(|at| at.z);
    scale(&mut trim.foot, asked.foot_length, most(foot()) + most(foot().map(|z| -z)), 1.0);

    let midline = of(BodyPiece::Leg).filter(|at| at.x.abs() < 1e-5);
    trim.crotch += asked.crotch_height + most(midline.map(|at| -at.y));
    let tip = section(points, &[BodyPiece::Trunk, BodyPiece::Arm], false, frame.acromion, Vec3::X);
    let lift = asked.shoulder_height - most(tip.iter().map(|at| at.y));
    trim.shoulder = (trim.shoulder + lift).clamp(-0.03, 0.03);
    Landmarks { chest, buttock, thigh, calf, neck: (neck, NECK), biceps: (biceps, ARM) }
}
