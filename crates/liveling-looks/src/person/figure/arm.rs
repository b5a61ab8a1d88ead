//! The cage of the left arm: 12 columns, with three loops at the elbow.

use super::frame::{ARM, ARM_TOP, Frame};
use super::loft::{BodyPiece, Loft, Oval};
use glam::{FloatExt, Vec3};

pub fn add(loft: &mut Loft, frame: &Frame, mut ring: Vec<u32>) {
    let Frame { shoulder, biceps, scale, .. } = *frame;
    let muscle = frame.build.muscle;
    (loft.piece, loft.chart.leg) = (BodyPiece::Arm, 0.0);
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
    super::hand::add(loft, frame, ring, wrist);
}
