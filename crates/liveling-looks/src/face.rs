//! What keeps a face alive, and what lets it show feeling: the controls of its bones and morphs.

use crate::param;
use crate::person::head::morphs::{PAIRED, SINGLE};
use glam::{Quat, Vec2, Vec3};
use liveling_anim::Signal::{self, Constant, GazePitch, GazeYaw, SlowPitch, SlowYaw};
use liveling_anim::{BoneId, Control, Effect, Joint, Mesh, MorphControl};
use liveling_recipes::{Catalogue, Design, Param, ParamKind};

/// The key under which a design holds every expression of its world.
pub(crate) const EXPRESSIONS: Param =
    param("expressions", ParamKind::Channels(&Catalogue { name: "expressions", params: &MIX }));

/// VRM's presets, which only an artist's model has.
const PRESETS: [&str; 10] =
    ["happy", "angry", "sad", "relaxed", "surprised", "aa", "ih", "ou", "ee", "oh"];

/// The keys of an expression: each shape, each pair of shapes without its side, and each preset.
const MIX: [Param; 3 * PAIRED.len() + SINGLE.len() + PRESETS.len()] = {
    let mut keys = [param("", ParamKind::Number(-1.0, 1.0)); _];
    let (mut index, sided) = (0, 3 * PAIRED.len());
    while index < keys.len() {
        keys[index].name = if index < sided {
            PAIRED[index / 3].0[index % 3]
        } else if index < sided + SINGLE.len() {
            SINGLE[index - sided].0
        } else {
            PRESETS[index - sided - SINGLE.len()]
        };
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

/// How far a generated person's eyes turn, sideways and up or down, in radians.
pub(crate) const EYES: Vec2 = Vec2::new(0.42, 0.3);

/// The angle that is left to the eyes, leftward or downward, times a `gain`.
pub fn glance(axis: usize, gain: f32) -> Vec<(Signal, f32)> {
    let (quick, slow) = [(GazeYaw, SlowYaw), (GazePitch, SlowPitch)][axis];
    vec![(quick, gain), (slow, -gain * TAKEN[axis])]
}

/// The eyes jump to what is looked at, and come back to the middle as the head turns after them.
/// `bone` gives a joint's bone, and how that is turned at rest. The eyes turn by `gain`, up to `most`.
pub fn gaze(
    bone: impl Fn(Joint) -> Option<(BoneId, Quat)>,
    gain: Vec2,
    most: Vec2,
) -> Vec<Control> {
    let mut controls = Vec::new();
    let mut turn = |joint: Joint, axis: Vec3, terms, most: f32| {
        let control = |(bone, rest): (BoneId, Quat)| Control {
            bone,
            effect: Effect::Turn(rest.inverse() * axis),
            terms,
            range: [-most, most],
        };
        controls.extend(bone(joint).map(control));
    };
    for (joint, [yaw, pitch]) in FOLLOW {
        turn(joint, Vec3::Y, vec![(SlowYaw, yaw)], 0.6);
        turn(joint, Vec3::X, vec![(SlowPitch, pitch)], 0.4);
    }
    turn(Joint::Head, Vec3::Z, vec![(noise(0.17, 5), 0.03)], 0.1);
    for eye in [Joint::LeftEye, Joint::RightEye] {
        turn(eye, Vec3::Y, glance(0, gain.x), most.x);
        turn(eye, Vec3::X, glance(1, gain.y), most.y);
    }
    controls
}

fn pair_of(shape: &str) -> &str {
    shape.strip_suffix("Left").or(shape.strip_suffix("Right")).unwrap_or(shape)
}

/// How far speech moves each shape that it does.
const SPEECH: [(&str, f32); 3] = [("jawOpen", 0.38), ("mouthLowerDown", 0.25), ("aa", 0.7)];

/// How far speech, and each of the world's expressions, moves a shape. Those are the first channels.
pub fn felt<'a>(design: &'a Design, shape: &'a str) -> impl Iterator<Item = (Signal, f32)> + 'a {
    let felt = design.entries(EXPRESSIONS.name).enumerate().filter_map(move |(index, mix)| {
        Some((Signal::Channel(index), mix.number(shape).or(mix.number(pair_of(shape)))?))
    });
    felt.chain(
        SPEECH.into_iter().filter(|it| it.0 == pair_of(shape)).map(|it| (Signal::Mouth, it.1)),
    )
}

/// A control for each morph that anything moves. The expressions are the recipe's only channels.
pub fn morph_controls(mesh: &Mesh, design: &Design) -> Vec<MorphControl> {
    let control = |(morph, name): (usize, &str)| {
        let pair = pair_of(name);
        let idle = IDLE.iter().filter(|(shape, _)| [name, pair].contains(shape));
        let terms: Vec<_> =
            idle.flat_map(|(_, terms)| terms.iter().copied()).chain(felt(design, name)).collect();
        let moves_lids = pair.starts_with("eye") || pair == "cheekSquint";
        let in_a_blink = moves_lids.then_some(f32::from(pair == "eyeBlink"));
        (!terms.is_empty()).then_some(MorphControl { morph, terms, in_a_blink })
    };
    mesh.morphs.iter().map(|morph| &*morph.name).enumerate().filter_map(control).collect()
}
