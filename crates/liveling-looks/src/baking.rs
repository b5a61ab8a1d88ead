//! Records what the poser does with a body, as a clip that loops on the spot.

use glam::{Affine3A, Mat3, Quat, Vec3};
use liveling_anim::{Body, BoneId, Clip, Poser, Stance, Track, Transform};

const KEYS_A_SECOND: f32 = 60.0;
/// Seconds for the feet to fall into step and for loose parts to settle.
const SETTLING: f32 = 2.0;
/// From this many metres a face is left at rest, so that no blink is cut by the loop.
const FAR: f32 = 1000.0;

/// Something for a body to do over and over.
pub struct Take<'a> {
    pub name: &'a str,
    pub seconds: f32,
    /// Straight ahead, in metres a second.
    pub speed: f32,
    /// The altitude and the channels, from the share of the take that has passed.
    pub act: &'a dyn Fn(f32) -> (f32, Vec<f32>),
}

/// Each bone's transform in the body's space, at each key of two rounds of the take.
fn record(body: &Body, take: &Take, keys: usize) -> Vec<Vec<Affine3A>> {
    let (bind, step) = (body.rig.bind_pose(), take.seconds / keys as f32);
    let first = keys * (SETTLING / take.seconds).ceil() as usize;
    let mut poser = Poser::new(body, 0);
    poser.watch_from(FAR);
    let poses = (0..=first + 2 * keys).map(|key| {
        let (altitude, channels) = (take.act)((key % keys) as f32 / keys as f32);
        let stance = Stance {
            position: Vec3::new(0.0, altitude, take.speed * step * key as f32),
            heading: 0.0,
            velocity: Vec3::Z * take.speed,
            altitude,
            gaze: None,
            channels: &channels,
            terrain: &|_| 0.0,
        };
        poser.advance(body, &stance, step);
        let lift = Affine3A::from_translation(Vec3::Y * altitude);
        poser.bones().iter().zip(&bind).map(|(&skin, &bind)| lift * skin * bind).collect()
    });
    let mut poses: Vec<_> = poses.collect();
    poses.split_off(first)
}

/// The nearest transform with no shear, which glTF cannot hold.
fn unsheared(matrix: Affine3A) -> Transform {
    let linear = Mat3::from(matrix.matrix3);
    // Higham's iteration for the polar decomposition.
    let turn = (0..12).fold(linear, |turn, _| (turn + turn.inverse().transpose()) * 0.5);
    let rotation =
        if turn.is_finite() { Quat::from_mat3(&turn).normalize() } else { Quat::IDENTITY };
    let stretch = Mat3::from_quat(rotation.inverse()) * linear;
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    Transform {
        translation: matrix.translation.into(),
        rotation,
        scale: scale.max(Vec3::splat(1e-3)),
    }
}

/// Keys that never change become the first and the last.
fn thinned<T: Copy>(
    keys: impl Iterator<Item = (f32, T)>,
    same: impl Fn(T, T) -> bool,
) -> Vec<(f32, T)> {
    let mut keys: Vec<_> = keys.collect();
    if keys.iter().all(|key| same(key.1, keys[0].1)) {
        keys.drain(1..keys.len() - 1);
    }
    keys
}

pub fn bake(body: &Body, take: &Take) -> Clip {
    let keys = (take.seconds * KEYS_A_SECOND).ceil().max(2.0) as usize;
    let (poses, bones) = (record(body, take, keys), &body.rig.bones);
    let mut locals = vec![Vec::new(); bones.len()];
    for key in 0..=keys {
        // The second round fades into the first, so even what keeps no time ends where it began.
        let share = key as f32 / keys as f32;
        let fade = share * share * (3.0 - 2.0 * share);
        let mut played: Vec<Affine3A> = Vec::new();
        for (index, bone) in bones.iter().enumerate() {
            let (first, second) = (poses[key][index], poses[key + keys][index]);
            let wanted = Affine3A {
                matrix3: first.matrix3 * fade + second.matrix3 * (1.0 - fade),
                translation: second.translation.lerp(first.translation, fade),
            };
            // Against the parent as a player will have it, so that lost shear does not add up.
            let parent = bone.parent.map_or(Affine3A::IDENTITY, |parent| played[parent.index()]);
            let local = unsheared(parent.inverse() * wanted);
            played.push(parent * local.matrix());
            locals[index].push((share * take.seconds, local));
        }
    }
    let near = |a: Vec3, b| a.abs_diff_eq(b, 1e-5);
    let tracks = locals.iter().zip(0..).map(|(keys, bone)| Track {
        bone: BoneId(bone),
        translation: thinned(keys.iter().map(|key| (key.0, key.1.translation)), near),
        rotation: thinned(keys.iter().map(|key| (key.0, key.1.rotation)), |a, b| {
            a.abs_diff_eq(b, 1e-5)
        }),
        scale: thinned(keys.iter().map(|key| (key.0, key.1.scale)), near),
    });
    Clip {
        name: take.name.into(),
        seconds: take.seconds,
        tracks: tracks.collect(),
        morphs: Vec::new(),
    }
}
