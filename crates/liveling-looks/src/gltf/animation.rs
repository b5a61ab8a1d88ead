//! A clip as a glTF animation.

use super::buffer::{Buffer, Usage};
use glam::Quat;
use liveling_anim::{Clip, Mesh};
use serde_json::{Value, json};

struct Animation<'a> {
    buffer: &'a mut Buffer,
    /// The times that have an accessor already, since most channels share theirs.
    clocks: Vec<(Vec<[f32; 1]>, usize)>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Animation<'_> {
    fn channel<const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        times: Vec<[f32; 1]>,
        values: &[[f32; N]],
    ) {
        let known = self.clocks.iter().find(|clock| clock.0 == times).map(|clock| clock.1);
        let input = known.unwrap_or_else(|| {
            let input = self.buffer.accessor(&times, Usage::Times);
            self.clocks.push((times, input));
            input
        });
        let output = self.buffer.accessor(values, Usage::Plain);
        let target = json!({"node": node, "path": path});
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));
        self.samplers.push(json!({"input": input, "output": output}));
    }

    fn keys<const N: usize>(
        &mut self,
        target: (usize, &str),
        keys: impl Iterator<Item = (f32, [f32; N])>,
    ) {
        let mut keys: Vec<_> = keys.collect();
        keys.dedup_by(|later, earlier| later.0 <= earlier.0);
        let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().map(|it| ([it.0], it.1)).unzip();
        if !times.is_empty() {
            self.channel(target, times, &values);
        }
    }

    /// glTF keys all of a mesh's morphs at once. `first` is the mesh that the clip numbers them by.
    fn weights(&mut self, clip: &Clip, first: &Mesh, (node, mesh): (usize, &Mesh)) {
        let morphs = mesh.morphs.iter().filter(|morph| !morph.shifts.is_empty());
        let places: Vec<_> = morphs.map(|morph| first.morph(&morph.name)).collect();
        let keyed = clip.morphs.iter().filter(|track| places.contains(&Some(track.0)));
        let mut times: Vec<_> = keyed.flat_map(|track| &track.1).map(|key| [key.0]).collect();
        times.sort_by(|a, b| a[0].total_cmp(&b[0]));
        times.dedup();
        let (mut weights, mut values) = (vec![0.0; first.morphs.len()], Vec::new());
        for &[time] in &times {
            weights.fill(0.0);
            clip.weigh(time, 1.0, &mut weights);
            values.extend(places.iter().map(|place| [place.map_or(0.0, |place| weights[place])]));
        }
        if !times.is_empty() {
            self.channel((node, "weights"), times, &values);
        }
    }
}

/// `meshes` come with their nodes. A clip with no key gives nothing.
pub(super) fn write(clip: &Clip, meshes: &[(usize, &Mesh)], buffer: &mut Buffer) -> Option<Value> {
    let mut animation =
        Animation { buffer, clocks: Vec::new(), samplers: Vec::new(), channels: Vec::new() };
    for track in &clip.tracks {
        let node = track.bone.index();
        for (path, keys) in [("translation", &track.translation), ("scale", &track.scale)] {
            animation.keys((node, path), keys.iter().map(|key| (key.0, key.1.to_array())));
        }
        // Players that mix quaternions part by part need each on the side of the one before.
        let rotations = track.rotation.iter().scan(Quat::IDENTITY, |last, &(time, rotation)| {
            *last = if last.dot(rotation) < 0.0 { -rotation } else { rotation }.normalize();
            Some((time, last.to_array()))
        });
        animation.keys((node, "rotation"), rotations);
    }
    for &mesh in meshes {
        animation.weights(clip, meshes[0].1, mesh);
    }
    let Animation { samplers, channels, .. } = animation;
    (!channels.is_empty())
        .then(|| json!({"name": clip.name, "samplers": samplers, "channels": channels}))
}
