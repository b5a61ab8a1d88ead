//! The cage of the trunk and neck: 24 columns, with a loop round each leg, each arm and the neck.

use super::frame::{Frame, NECK, Slice};
use super::loft::{BodyPiece, Loft, Oval};
use glam::{FloatExt, Vec3, vec3};

/// Points in half a ring of the trunk, from the front's middle round the left to the back's.
const COLUMNS: usize = 13;

/// The rings on which the rest grows.
pub struct Openings {
    /// 16 points: the front's middle, three under the crotch, then round from the back.
    pub leg: Vec<u32>,
    /// 12 points, from the top, forward and down.
    pub arm: Vec<u32>,
    /// Half a ring, from the throat.
    pub yoke: Vec<u32>,
    /// Half of the open ring at the top.
    pub collar: Vec<u32>,
    /// Half of the ring between the pelvis and the rest.
    pub girdle: Vec<u32>,
}

/// One of `count` points on the left half of an oval that faces forward.
fn half(oval: &Oval, index: usize, count: usize) -> Vec3 {
    let at = oval.at(0.5 * index as f32 / (count - 1) as f32);
    if index == 0 || index == count - 1 { at.with_x(0.0) } else { at }
}

fn oval(slice: Slice, power: f32) -> Oval {
    let [front, back] = [slice.front, slice.back].map(|z| vec3(0.0, slice.y, z));
    Oval { power, ..Oval::across(front, back, Vec3::X * slice.side) }
}

/// A slice between two, with a share of the way for its height, sides, front and back.
fn between(from: Slice, to: Slice, [y, side, front, back]: [f32; 4]) -> Slice {
    Slice {
        y: from.y.lerp(to.y, y),
        side: from.side.lerp(to.side, side),
        front: from.front.lerp(to.front, front),
        back: from.back.lerp(to.back, back),
    }
}

pub fn add(loft: &mut Loft, frame: &Frame) -> Openings {
    let (leg, mut ring) = groin(loft, frame);
    let Frame { hips, waist, chest, build, .. } = *frame;
    // The narrowest point is above the navel, and more so in a lean body or a woman's.
    let nip = (1.0 - build.belly) * if build.male { 0.035 } else { 0.11 };
    let narrow = |slice: Slice, share: f32| Slice {
        side: slice.side * (1.0 - nip * share),
        front: slice.front * (1.0 - 0.7 * nip * share),
        ..slice
    };

    let slices = [
        (between(hips, waist, [0.2, 0.06, 0.26, 0.05]), 2.6),
        (between(hips, waist, [0.6, 0.42, 0.76, 0.48]), 2.45),
        (waist, 2.35),
        (narrow(between(waist, chest, [0.25, 0.13, 0.12, 0.08]), 1.0), 2.35),
        (narrow(between(waist, chest, [0.52, 0.45, 0.42, 0.42]), 0.8), 2.45),
        (narrow(between(waist, chest, [0.78, 0.8, 0.78, 0.8]), 0.25), 2.55),
        (chest, 2.65),
    ];
    let mut girdle = Vec::new();
    for (slice, power) in slices {
        loft.chart.leg = 0.0;
        // Flesh rounds off the corners that the ribs make.
        let ribs = f32::from(slice.y > waist.y);
        let outline = oval(slice, f32::lerp(power, 2.1, 0.85 * build.belly * ribs));
        let next = loft.row(COLUMNS, |column| half(&outline, column, COLUMNS));
        loft.strip(&ring, &next);
        if girdle.is_empty() {
            let shares = [0.0, 0.04, 0.12, 0.2, 0.26, 0.28, 0.28, 0.24, 0.16, 0.1, 0.06, 0.02, 0.0];
            next.iter().zip(shares).for_each(|(&at, share)| loft.charts[at as usize].leg = share);
            (girdle, loft.piece) = (next.clone(), BodyPiece::Trunk);
        }
        ring = next;
    }
    let (arm, yoke) = shoulder(loft, frame, &ring);
    let collar = neck(loft, frame, &yoke);
    Openings { leg, arm, yoke, collar, girdle }
}

/// The loop round the top of the leg, and the part of it that is the trunk's lowest ring.
fn groin(loft: &mut Loft, frame: &Frame) -> (Vec<u32>, Vec<u32>) {
    let Frame { hips, crotch, .. } = *frame;
    // For each column: its height from the crotch to the hips, its depth, and the leg's share.
    const COLUMN: [[f32; 3]; COLUMNS] = [
        [0.46, 0.80, 0.10],
        [0.52, 0.86, 0.35],
        [0.66, 0.95, 0.55],
        [0.74, 1.00, 0.62],
        [0.78, 1.00, 0.66],
        [0.78, 1.00, 0.66],
        [0.78, 1.00, 0.66],
        [0.74, 1.00, 0.58],
        [0.68, 0.98, 0.48],
        [0.60, 0.98, 0.38],
        [0.52, 0.98, 0.30],
        [0.48, 0.95, 0.24],
        [0.50, 0.76, 0.10],
    ];
    let outline = oval(hips, 2.7);
    let ring: Vec<u32> = (0..COLUMNS)
        .map(|column| {
            let ([height, depth, share], at) = (COLUMN[column], half(&outline, column, COLUMNS));
            loft.chart.leg = share;
            loft.point(vec3(at.x, crotch.lerp(hips.y, height), at.z * depth))
        })
        .collect();
    loft.chart.leg = 0.3;
    let under = [(0.08, 0.45 * hips.front), (0.0, -0.003), (0.08, 0.42 * hips.back)];
    let under = under.map(|(height, z)| loft.point(vec3(0.0, crotch.lerp(hips.y, height), z)));
    let leg = [ring[0]].into_iter().chain(under).chain(ring[1..].iter().rev().copied());
    (leg.collect(), ring)
}

/// The chest and the back above the armpit, and the bridge over the shoulder between them.
fn shoulder(loft: &mut Loft, frame: &Frame, below: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let Frame { scale, chest, armpit, acromion, collar, neck, shoulder, .. } = *frame;
    let top = vec3(shoulder.x - 0.012 * scale, acromion.y + 0.009 * scale, shoulder.z);
    let deep = 0.55 * frame.biceps + 0.135 * (chest.front - chest.back);
    let hole = Oval { power: 2.2, ..Oval::across(top, armpit, Vec3::Z * deep) };
    let shares = [0.3, 0.3, 0.28, 0.25, 0.25, 0.3, 0.35];
    let arm: Vec<u32> = (0..12)
        .map(|index: usize| {
            loft.chart.arm = shares[index.min(12 - index)];
            let at = hole.at(index as f32 / 12.0);
            loft.point(at - Vec3::X * 0.16 * (at.z - shoulder.z).abs())
        })
        .collect();
    loft.chart.arm = 0.0;

    let rise = collar.y - acromion.y;
    let notch =
        vec3(0.0, collar.y - 0.5 * rise - 0.03 * scale, collar.z + 0.9 * neck + 0.004 * scale);
    let nape = vec3(0.0, collar.y - 0.024 * scale, collar.z - neck - 0.02 * scale);
    let foot = Oval::across(notch, nape, Vec3::X * (neck + 0.021 * scale));
    let yoke = loft.row(9, |index| {
        let at = half(&foot, index, 9);
        let aside = at.x / foot.second.x;
        at + Vec3::Y * 0.011 * scale * aside * aside
    });

    // A row from the midline to the armhole, which bows like the ribs.
    let across = |loft: &mut Loft, y: f32, z: f32, end: u32, power: f32| {
        let edge = loft.at(end);
        let mut row = loft.row(4, |column| {
            let share = [0.0, 0.28, 0.55, 0.8][column];
            let (droop, bow) =
                (share * share, libm::powf(share, power.lerp(2.2, 0.7 * frame.build.belly)));
            vec3(edge.x * share, y.lerp(edge.y, droop), z.lerp(edge.z, bow))
        });
        loft.charts[row[3] as usize].arm = 0.04;
        row.push(end);
        row
    };
    let level = chest.y.lerp(notch.y, 0.36);
    let front = across(loft, level, notch.z.lerp(chest.front, 0.9), arm[4], 3.4);
    let upper_front =
        across(loft, level.lerp(notch.y, 0.54), notch.z.lerp(chest.front, 0.53), arm[3], 2.6);
    let level = chest.y.lerp(nape.y, 0.3);
    let hump = chest.back - 0.3 * frame.stoop;
    let mut back = across(loft, level, hump, arm[8], 4.0);
    let mut upper_back =
        across(loft, level.lerp(nape.y, 0.54), nape.z.lerp(hump, 0.66), arm[9], 3.0);
    back.reverse();
    upper_back.reverse();
    loft.strip(below, &[&front, &arm[5..8], &back].concat());
    loft.strip(&front, &upper_front);
    loft.strip(&back, &upper_back);

    let rim = [arm[2], arm[1], arm[0], arm[11], arm[10]];
    let slope: Vec<u32> = (0..5)
        .map(|index| {
            let swell = [-0.002, -0.003, -0.001, 0.002, 0.002][index]
                + 0.006 * frame.build.muscle
                + 0.005 * frame.build.belly;
            let middle = loft.at(yoke[index + 2]).midpoint(loft.at(rim[index]));
            loft.point(middle + Vec3::Y * (swell - 0.003) * scale)
        })
        .collect();
    loft.strip(&upper_front, &[yoke[0], yoke[1], yoke[2], slope[0], rim[0]]);
    loft.strip(&upper_back, &[rim[4], slope[4], yoke[6], yoke[7], yoke[8]]);
    loft.strip(&rim, &slope);
    loft.strip(&slope, &yoke[2..7]);
    (arm, yoke)
}

fn neck(loft: &mut Loft, frame: &Frame, yoke: &[u32]) -> Vec<u32> {
    loft.piece = BodyPiece::Neck;
    let ahead = Vec3::X.cross(NECK) * frame.neck;
    let top = Oval { centre: frame.collar, first: ahead, second: Vec3::X * frame.neck, power: 2.0 };
    let lower: Vec<Vec3> = (0..9)
        .map(|index| {
            let at = half(&top, index, 9);
            let way = loft.at(yoke[index]) - at;
            at + 0.55 * way.project_onto(NECK) + 0.25 * way.reject_from(NECK)
        })
        .collect();
    let lower = loft.row(9, |index| lower[index]);
    let collar = loft.row(9, |index| half(&top, index, 9));
    loft.strip(yoke, &lower);
    loft.strip(&lower, &collar);
    collar
}
