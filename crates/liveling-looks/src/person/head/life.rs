//! What keeps a face alive, and what lets it show feeling: the controls of its bones and morphs.

use super::morphs::{PAIRED, SINGLE};
use crate::param;
use glam::Vec3;
use liveling_anim::Signal::{self, Constant, GazePitch, GazeYaw, SlowPitch, SlowYaw};
use liveling_anim::{BoneId, Control, Effect, Joint, Mesh, MorphControl};
use liveling_recipes::{Catalogue, Design, Param, ParamKind};

/// The key under which a design holds every expression of its world.
pub const EXPRESSIONS: Param =
    param("expressions", ParamKind::Channels(&Catalogue { name: "expressions", params: &MIX }));

/// The keys of an expression: each shape, and each pair of shapes without its side.
const MIX: [Param; 3 * PAIRED.len() + SINGLE.len()] = {
    let mut keys = [param("", ParamKind::Number(-1.0, 1.0)); _];
    let (mut index, sided) = (0, 3 * PAIRED.len());
    while index < keys.len() {
        keys[index].name =
            if index < sided { PAIRED[index / 3].0[index % 3] } else { SINGLE[index - sided].0 };
        index += 1;
    }
    keys
};

/// The neck and the head each turn by a share of the gaze, sideways and up or down.
const FOLLOW: [(Joint, [f32; 2]); 2] = [(Joint::Neck, [0.25, 0.2]), (Joint::Head, [0.45, 0.4])];
/// The share of the gaze that both of those take from the eyes.
const TAKEN: [f32; 2] = [FOLLOW[0].1[0] + FOLLOW[1].1[0], FOLLOW[0].1[1] + FOLLOW[1].1[1]];

const fn noise(frequency: f32, stream: u8) -> Signal {
    Signal::Noise { frequency, stream }
}

/// What shapes, or pairs of shapes, do with no expression.
const IDLE: [(&str, &[(Signal, f32)]); 8] = [
    // The lids follow the eyes up and down.
    ("eyeBlink", &[(GazePitch, 1.2), (SlowPitch, -1.2 * TAKEN[1])]),
    ("eyeWide", &[(GazePitch, -2.0), (SlowPitch, 2.0 * TAKEN[1])]),
    ("browInnerUp", &[(noise(0.4, 0), 0.13)]),
    ("browOuterUp", &[(Constant, 0.04), (noise(0.4, 0), 0.08)]),
    ("browOuterUpLeft", &[(noise(0.27, 1), 0.08)]),
    ("mouthSmile", &[(Constant, 0.13), (noise(0.23, 2), 0.08)]),
    ("mouthSmileRight", &[(noise(0.31, 3), 0.04)]),
    ("mouthPress", &[(noise(0.35, 4), 0.2)]),
];

/// The eyes jump to what is looked at, and come back to the middle as the head turns after them.
pub fn gaze() -> Vec<Control> {
    let turn = |joint: Joint, axis, terms, most: f32| Control {
        bone: BoneId(joint.index() as u8),
        effect: Effect::Turn(axis),
        terms,
        range: [-most, most],
    };
    let mut controls = Vec::new();
    for (joint, [yaw, pitch]) in FOLLOW {
        controls.push(turn(joint, Vec3::Y, vec![(SlowYaw, yaw)], 0.6));
        controls.push(turn(joint, Vec3::X, vec![(SlowPitch, pitch)], 0.4));
    }
    controls.push(turn(Joint::Head, Vec3::Z, vec![(noise(0.17, 5), 0.03)], 0.1));
    for eye in [Joint::LeftEye, Joint::RightEye] {
        controls.push(turn(eye, Vec3::Y, vec![(GazeYaw, 1.0), (SlowYaw, -TAKEN[0])], 0.42));
        controls.push(turn(eye, Vec3::X, vec![(GazePitch, 1.0), (SlowPitch, -TAKEN[1])], 0.3));
    }
    controls
}

/// A control for each morph that anything moves. The expressions are the recipe's only channels.
pub fn face(mesh: &Mesh, design: &Design) -> Vec<MorphControl> {
    let control = |(morph, name): (usize, &str)| {
        let pair = name.strip_suffix("Left").or(name.strip_suffix("Right")).unwrap_or(name);
        let idle = IDLE.iter().filter(|(shape, _)| [name, pair].contains(shape));
        let felt = design.entries(EXPRESSIONS.name).enumerate().filter_map(|(index, mix)| {
            Some((Signal::Channel(index), mix.number(name).or(mix.number(pair))?))
        });
        let terms: Vec<_> = idle.flat_map(|(_, terms)| terms.iter().copied()).chain(felt).collect();
        let moves_lids = pair.starts_with("eye") || pair == "cheekSquint";
        let in_a_blink = moves_lids.then_some(f32::from(pair == "eyeBlink"));
        (!terms.is_empty()).then_some(MorphControl { morph, terms, in_a_blink })
    };
    mesh.morphs.iter().map(|morph| &*morph.name).enumerate().filter_map(control).collect()
}
