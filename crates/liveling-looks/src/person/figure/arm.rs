//! The cage of the left arm and hand: 12 columns, with three loops at the elbow.

use super::frame::{ARM, ARM_TOP, Frame, finger_way};
use super::loft::{Loft, Oval, Piece};
use glam::{FloatExt, Vec3};

pub fn add(loft: &mut Loft, frame: &Frame, mut ring: Vec<u32>) {
    let Frame { shoulder, biceps, scale, .. } = *frame;
    let muscle = frame.build.muscle;
    (loft.piece, loft.chart.leg) = (Piece::Arm, 0.0);
    let (upper, fore) = (shoulder.distance(frame.elbow), frame.elbow.distance(frame.wrist));
    let on = |along: f32, up: f32| shoulder + ARM * along + ARM_TOP * up;

    // Two loops fan out round the deltoid, from close together in the armpit.
    let pit = (frame.armpit - shoulder).dot(ARM);
    let under = (frame.armpit - shoulder).dot(ARM_TOP).min(-0.9 * biceps);
    let cap = (frame.acromion - shoulder).dot(ARM_TOP);
    let deltoid = (biceps * (0.95 + 0.12 * muscle)).midpoint(cap);
    let deep = biceps * (1.04 + 0.08 * muscle);
    let fan = [
        (0.72, on(0.0, deltoid.lerp(cap, 0.3)), on(pit + 0.014 * scale, under.lerp(-biceps, 0.6))),
        (0.96, on(0.17 * upper, deltoid), on(pit.lerp(0.56 * upper, 0.33), -0.98 * biceps)),
    ];
    for (share, top, bottom) in fan {
        loft.chart.arm = share;
        loft.chart.reach = (top.midpoint(bottom) - shoulder).dot(ARM) + 0.01 * scale;
        let oval = Oval::across(top, bottom, Vec3::Z * deep);
        loft.grow(&mut ring, |index| oval.at(index as f32 / 12.0));
    }

    let wrist = (0.085 * frame.hand + 0.19 * biceps).min(0.16 * frame.hand);
    let elbow = (0.74 - 0.08 * muscle) * biceps + 0.1 * wrist;
    let forearm = elbow * (1.02 + 0.1 * muscle);
    // How far along, how far forward, the radius, and how much wider it is than thick.
    let sections = [
        ((0.38 * upper).max(pit.lerp(0.56 * upper, 0.65)), 0.0, 0.99 * biceps, 0.05),
        (0.56 * upper, 0.0, biceps, 0.08),
        (0.75 * upper, 0.0, elbow.lerp(biceps, 0.66), 0.06),
        (0.9 * upper, -0.001, elbow.lerp(biceps, 0.16), 0.0),
        (upper, -0.002, elbow, -0.03),
        (upper + 0.11 * fore, 0.0, elbow.lerp(forearm, 0.8), 0.0),
        (upper + 0.29 * fore, 0.001, forearm, 0.04),
        (upper + 0.58 * fore, 0.001, wrist.lerp(forearm, 0.48), 0.1),
        (upper + 0.87 * fore, 0.0, 1.03 * wrist, 0.15),
        (upper + fore, 0.0, wrist, 0.18),
    ];
    loft.chart.arm = 1.0;
    for (along, ahead, radius, flat) in sections {
        loft.chart.reach = along + 0.01 * scale;
        let oval = Oval {
            centre: on(along, 0.0) + Vec3::Z * ahead * scale,
            first: ARM_TOP * radius * (1.0 - flat),
            second: Vec3::Z * radius * (1.0 + flat),
            power: 2.0,
        };
        loft.grow(&mut ring, |index| oval.at(index as f32 / 12.0));
    }
    hand(loft, frame, ring, wrist);
}

/// A relaxed hand. Its lengths are shares of the hand's own.
fn hand(loft: &mut Loft, frame: &Frame, mut ring: Vec<u32>, wrist: f32) {
    let length = frame.hand;
    let stout = (0.145 * length).lerp(wrist, 0.4) / 0.14;
    // Across the back of the hand from the thumb's side, then back across the palm.
    const ACROSS: [(f32, f32); 12] = [
        (0.0, 1.0),
        (0.47, 0.95),
        (0.92, 0.68),
        (1.0, 0.0),
        (0.92, -0.75),
        (0.47, -0.95),
        (0.0, -0.85),
        (-0.47, -0.95),
        (-0.92, -0.75),
        (-1.0, 0.0),
        (-0.92, 0.68),
        (-0.47, 0.95),
    ];
    let palm = |along: f32, wide: f32, thick: f32, arch: f32| {
        move |index: usize| {
            let (across, up) = ACROSS[index];
            let back = arch * (across - 0.25) * (across - 0.25);
            frame.wrist
                + ARM * (along - back) * length
                + (Vec3::Z * across * wide + ARM_TOP * (up * thick - 0.5 * back)) * stout
        }
    };
    loft.chart.reach += 0.1 * length;
    loft.grow(&mut ring, palm(0.1, 0.185, 0.11, 0.0));
    loft.chart.reach += 0.2 * length;
    let next = loft.row(12, palm(0.33, 0.226, 0.09, 0.02));
    let round = |ring: &[u32]| [&ring[5..], &ring[..4]].concat();
    loft.strip(&round(&ring), &round(&next));
    let mut thumb = vec![ring[3], ring[4], ring[5], next[5], next[4], next[3]];
    ring = next;
    loft.chart.reach += 0.2 * length;
    loft.grow(&mut ring, palm(0.54, 0.238, 0.066, 0.04));

    let mut at = frame.wrist + ARM * 0.2 * length + (Vec3::Z * 0.15 - ARM_TOP * 0.05) * stout;
    for (step, curl, spread, radius) in [
        (0.12, 0.55, 1.5, 0.078),
        (0.13, 0.4, 0.6, 0.06),
        (0.11, 0.3, 0.35, 0.058),
        (0.08, 0.3, 0.3, 0.042),
    ] {
        let way = finger_way(curl, spread);
        at += way * step * length;
        loft.extrude(&mut thumb, at, way, radius * stout);
    }
    loft.cap(&thumb, 0, Vec3::ZERO);

    let (top, bottom) = ([2, 1, 0, 11, 10].map(|i| ring[i]), [4, 5, 6, 7, 8].map(|i| ring[i]));
    let mut web = [ring[3], 0, 0, 0, ring[9]];
    for gap in 1..4 {
        web[gap] =
            loft.point(loft.at(top[gap]).midpoint(loft.at(bottom[gap])) + ARM * 0.02 * length);
    }
    // The length, spread, curl and thickness of each finger.
    let fingers = [
        (0.44, 0.05, 0.75, 1.0),
        (0.49, 0.0, 1.0, 1.02),
        (0.46, -0.04, 1.2, 0.97),
        (0.38, -0.1, 1.4, 0.88),
    ];
    for (finger, (long, spread, curl, thick)) in fingers.into_iter().enumerate() {
        let (near, far) = (finger, finger + 1);
        let mut ring = vec![top[far], top[near], web[near], bottom[near], bottom[far], web[far]];
        let mut at = ring.iter().map(|&point| loft.at(point)).sum::<Vec3>() / 6.0;
        for (step, bend, radius) in
            [(0.17, 0.14, 0.047), (0.28, 0.28, 0.051), (0.31, 0.55, 0.049), (0.2, 0.72, 0.04)]
        {
            let way = finger_way(bend * curl, spread);
            at += way * step * long * length;
            loft.extrude(&mut ring, at, way, radius * thick * stout);
        }
        loft.cap(&ring, 0, Vec3::ZERO);
    }
}
