//! The cage of the left leg and foot: 16 columns, with three loops at the knee and a fan at the heel.

use super::frame::Frame;
use super::loft::{BodyPiece, Loft, Oval};
use glam::{FloatExt, Vec3, vec3};

/// The share of a turn from the front to a ring's point, going inward first.
fn turns(index: usize) -> f32 {
    (index + 2) as f32 / 16.0
}

pub fn add(loft: &mut Loft, frame: &Frame, mut ring: Vec<u32>) {
    let Frame { hips, crotch, knee, ankle, thigh, calf, scale, build, .. } = *frame;
    loft.piece = BodyPiece::Leg;
    let joint = (0.52 - 0.04 * build.muscle) * calf + 0.3 * thigh;

    // Two thighs are no broader than the hips allow, so a thick one is deep.
    let gap = 0.006 * scale;
    let side = (0.94 * thigh).min(0.51 * hips.side - gap / 2.0);
    let deep = 2.0 * thigh - side;
    let top = vec3((hips.side + gap - side).max(side + gap), crotch, -0.007 * scale);
    // How far down to the knee, how much of the thigh's thickness is left, and the leg's share.
    let thighs = [
        (0.05, 1.0, 0.9),
        (0.22, 0.93, 1.0),
        (0.45, 0.7, 1.0),
        (0.68, 0.36, 1.0),
        (0.88, 0.09, 1.0),
    ];
    for (down, left, share) in thighs {
        let bow = (0.008 + 0.008 * build.muscle) * scale * 4.0 * down * (1.0 - down);
        let oval = Oval {
            centre: top.lerp(knee, down) + Vec3::Z * bow,
            first: Vec3::Z * joint.lerp(deep, left),
            second: Vec3::NEG_X * (0.97 * joint).lerp(side, left),
            power: 2.1,
        };
        loft.chart.leg = share;
        let tilt = if share < 1.0 { 0.01 * scale / side } else { 0.0 };
        loft.grow(&mut ring, |index| {
            let at = oval.at(turns(index));
            at + Vec3::Y * tilt * (at.x - oval.centre.x)
        });
        if share < 1.0 {
            (4..9).for_each(|back| loft.charts[ring[back] as usize].leg = 0.78);
        }
    }

    let thin = 0.075 * frame.foot + 0.245 * calf;
    // How far down to the ankle, the radius, and how far back the middle lies in radii.
    let shins = [
        (0.0, joint, 0.0),
        (0.1, 0.94 * joint.min(joint.midpoint(calf)), 0.06),
        (0.29, calf, 0.2),
        (0.47, thin.lerp(calf, 0.82 - 0.12 * build.muscle), 0.16),
        (0.68, thin.lerp(calf, 0.3), 0.06),
        (0.87, thin, 0.0),
    ];
    for (down, radius, back) in shins {
        let oval = Oval {
            centre: knee.lerp(ankle, down) + vec3(0.25, 0.0, -1.0) * back * radius,
            first: Vec3::Z * radius * (1.02 + 0.1 * down),
            second: Vec3::NEG_X * radius * (0.98 - 0.1 * down),
            power: 2.0,
        };
        loft.grow(&mut ring, |index| oval.at(turns(index)));
    }
    foot(loft, frame, ring, thin / (0.132 * frame.foot));
}

/// `stout` is the ankle's thickness against what is usual for the foot's length.
fn foot(loft: &mut Loft, frame: &Frame, mut ring: Vec<u32>, stout: f32) {
    // In lengths of the foot: z and y on the instep, z and y opposite, half the width, squareness.
    const LOOPS: [[f32; 6]; 8] = [
        [0.405, 0.315, 0.075, 0.27, 0.128, 2.0],
        [0.455, 0.28, 0.018, 0.14, 0.122, 2.3],
        [0.495, 0.255, 0.045, 0.008, 0.13, 2.8],
        [0.54, 0.232, 0.27, -0.012, 0.142, 2.8],
        [0.62, 0.19, 0.54, -0.008, 0.168, 2.7],
        [0.735, 0.145, 0.725, -0.008, 0.186, 2.7],
        [0.85, 0.115, 0.85, -0.006, 0.178, 2.8],
        [0.945, 0.098, 0.945, 0.0, 0.145, 2.8],
    ];
    for [z, y, back_z, back_y, wide, power] in LOOPS {
        let wide = wide * stout.lerp(1.0, z);
        let oval = Oval::across(vec3(0.0, y, z), vec3(0.0, back_y, back_z), Vec3::NEG_X * wide);
        let oval = Oval { power, ..oval };
        loft.grow(&mut ring, |index| {
            let at = oval.at(turns(index));
            // The big toe's side is the longer and the higher.
            let toe = crate::sculpt::ramp(0.55, 1.0, at.z);
            let slope = 1.0 - 1.1 * at.x * crate::sculpt::ramp(0.35, 0.6, at.z);
            frame.on_foot(vec3(at.x, at.y * slope, at.z - 0.22 * toe * at.x))
        });
    }
    loft.cap(&ring, 11, Vec3::Z * 0.04 * frame.foot);
}
