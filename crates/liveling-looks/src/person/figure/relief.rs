//! The forms that are finer than the cage: bust, buttocks, shoulder blades, spine and kneecaps.

use super::TOPOLOGY;
use super::frame::Frame;
use super::loft::Chart;
use crate::sculpt::ramp;
use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

/// A swelling or a hollow, placed as it is seen from the front.
struct Swelling {
    centre: Vec2,
    /// How far it spreads sideways, upward and downward.
    spread: [f32; 3],
    /// 1 on the front of the body, and -1 on the back.
    facing: f32,
    /// How far its middle moves, on the left side.
    push: Vec3,
    /// From 0 for a soft swelling to 1 for a dome.
    full: f32,
}

fn forms(frame: &Frame) -> [Swelling; 10] {
    let Frame { scale, hips, waist, chest, build, knee, .. } = *frame;
    let form = |facing: f32, centre: Vec2, spread: [f32; 3], height: f32| Swelling {
        centre,
        spread: spread.map(|length| length * scale),
        facing,
        push: Vec3::Z * facing * height * scale,
        full: 0.0,
    };
    let (lean, old) = (1.0 - build.belly, ramp(30.0, 85.0, build.age));
    let (bust, muscle) = (build.bust, build.muscle);
    let pectoral = if build.male { 0.004 + 0.014 * muscle } else { 0.003 * muscle };
    let round = 0.066 + 0.026 * bust;
    let breast = vec2(0.5 * chest.side, chest.y - (0.004 + 0.014 * bust + 0.022 * old) * scale);
    let seat = if build.male { 0.004 } else { 0.007 } + 0.006 * muscle - 0.004 * old;
    [
        Swelling {
            push: vec3(0.012, -0.008 - 0.012 * old, 0.062) * bust * scale,
            full: 0.8,
            ..form(
                1.0,
                breast,
                [round * chest.side / (0.145 * scale), 1.55 * round, 0.95 * round],
                0.0,
            )
        },
        Swelling {
            full: 0.8,
            ..form(1.0, vec2(0.48 * chest.side, chest.y + 0.01), [0.095, 0.12, 0.055], pectoral)
        },
        form(1.0, vec2(0.0, waist.y), [0.17, 0.22, 0.13], 0.025 * build.belly),
        form(1.0, vec2(0.0, waist.y), [0.018, 0.022, 0.018], -0.005),
        form(
            1.0,
            vec2(0.0, waist.y.lerp(chest.y, 0.6)),
            [0.03, 0.14, 0.14],
            -0.005 * muscle * lean,
        ),
        form(1.0, vec2(knee.x, knee.y + 0.005), [0.04, 0.055, 0.045], 0.008),
        Swelling {
            full: 0.6,
            ..form(-1.0, vec2(0.43 * hips.side, hips.y), [0.095, 0.12, 0.08], seat)
        },
        form(-1.0, vec2(0.0, hips.y), [0.03, 0.09, 0.07], -0.008),
        form(
            -1.0,
            vec2(0.0, waist.y.lerp(chest.y, 0.4)),
            [0.035, 0.3, 0.18],
            -0.003 - 0.007 * lean,
        ),
        form(
            -1.0,
            vec2(0.52 * chest.side, chest.y + 0.05 * scale),
            [0.075, 0.1, 0.1],
            0.004 + 0.006 * muscle,
        ),
    ]
}

/// Moves the points of the subdivided cage, and flattens the soles on the ground.
pub fn carve(points: &mut [Vec3], charts: &[Chart], frame: &Frame) {
    let forms = forms(frame);
    for (point, chart) in points.iter_mut().zip(charts).filter(|(_, chart)| chart.arm < 0.5) {
        let (at, side) = (point.with_x(point.x.abs()), point.x.signum());
        for form in &forms {
            let [wide, up, down] = form.spread;
            let away = at.truncate() - form.centre;
            let inside =
                1.0 - (away / vec2(wide, if away.y > 0.0 { up } else { down })).length_squared();
            if inside > 0.0 {
                let shape =
                    (inside * inside).lerp(inside * inside * (2.2 - 1.2 * inside), form.full);
                let faces =
                    ramp(0.0, 0.05 * frame.scale, at.z * form.facing) * (1.0 - 2.0 * chart.arm);
                let outward = side * ramp(0.0, form.centre.x.max(0.01), at.x);
                *point += form.push * vec3(outward, 1.0, 1.0) * shape * faces;
            }
        }
        point.y = point.y.max(0.0);
    }
}

/// Rounds the bottom of each sharp crease, as between the legs and between fingers.
pub(crate) fn blunt(points: &mut [Vec3]) {
    let before = points.to_vec();
    for ((point, &at), threads) in points.iter_mut().zip(&before).zip(&TOPOLOGY.threads) {
        let mut sharpest = 0.0;
        for pair in threads {
            let [one, other] = pair.map(|end| before[end as usize] - at);
            // Most are nearly straight, which shows with no square root.
            let (dot, squares) = (one.dot(other), one.length_squared() * other.length_squared());
            if dot > 0.0 || dot * dot < 0.25 * squares {
                let sharp = ramp(-0.5, 0.6, dot / squares.sqrt());
                let share = one.length() / (one.length() + other.length());
                if sharp > sharpest {
                    (*point, sharpest) = (at + one.lerp(other, share) * 0.72 * sharp, sharp);
                }
            }
        }
    }
}
