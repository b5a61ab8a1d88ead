//! Motion as keys on the bones of one rig, laid out as glTF lays out an animation.

use crate::{BoneId, Transform};
use glam::{Quat, Vec3};

/// The keys of one bone: times in rising order, each with a value in the parent's space. Between
/// keys a value moves evenly. An empty list leaves that part of the bone as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// The bone.
    pub bone: BoneId,
    /// Where it is.
    pub translation: Vec<(f32, Vec3)>,
    /// How it is turned.
    pub rotation: Vec<(f32, Quat)>,
    /// How it is scaled.
    pub scale: Vec<(f32, Vec3)>,
}

/// A stretch of motion for one rig: an artist's, or one baked for export.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// What it is played by.
    pub name: String,
    /// The time of its last key.
    pub seconds: f32,
    /// At most one for each bone.
    pub tracks: Vec<Track>,
    /// The keys of each morph that it moves, by the morph's index in the mesh.
    pub morphs: Vec<(usize, Vec<(f32, f32)>)>,
}

impl Clip {
    /// Writes the pose at `time` over `locals`, which has an entry for each bone of the rig.
    pub fn sample(&self, time: f32, locals: &mut [Transform]) {
        for track in &self.tracks {
            let Some(local) = locals.get_mut(track.bone.index()) else { continue };
            *local = Transform {
                translation: between(&track.translation, time, Vec3::lerp)
                    .unwrap_or(local.translation),
                rotation: between(&track.rotation, time, Quat::slerp).unwrap_or(local.rotation),
                scale: between(&track.scale, time, Vec3::lerp).unwrap_or(local.scale),
            };
        }
    }

    /// Takes the `weights` of the morphs that it has keys for a `share` of the way to theirs at `time`.
    pub fn weigh(&self, time: f32, share: f32, weights: &mut [f32]) {
        for (morph, keys) in &self.morphs {
            let value = between(keys, time, |a, b, share| a + (b - a) * share);
            if let Some((weight, value)) = weights.get_mut(*morph).zip(value) {
                *weight += share * (value - *weight);
            }
        }
    }
}

fn between<T: Copy>(keys: &[(f32, T)], time: f32, mix: fn(T, T, f32) -> T) -> Option<T> {
    let next = keys.partition_point(|key| key.0 <= time);
    let from = keys.get(next.saturating_sub(1))?;
    let to = keys.get(next).filter(|to| to.0 > from.0);
    Some(to.map_or(from.1, |to| mix(from.1, to.1, (time - from.0) / (to.0 - from.0))))
}
