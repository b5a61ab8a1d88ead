//! Reads a file's animations as clips whose keys are all linear.

use crate::numbers::{Numbers, rotation};
use crate::skeleton::Skeleton;
use ::gltf::Animation;
use ::gltf::animation::{Interpolation, Property, Sampler};
use glam::{Quat, Vec3};
use liveling_anim::{Clip, Track};
use std::ops::Range;

/// In seconds.
const LONGEST: f32 = 3600.0;
/// A spline is cut into pieces of about this many seconds, and into no more than `MOST_PIECES`.
const PIECE: f32 = 1.0 / 30.0;
const MOST_PIECES: f32 = 8.0;
/// How long before its time a stepped value starts to change, in seconds.
const LEAP: f32 = 1e-4;

/// The greatest weight of a morph target, either way.
pub(super) const STRONGEST: f32 = 100.0;

type Keys<const N: usize> = Vec<(f32, [f32; N])>;

/// A sampler's times, and its values as they lie in the file.
struct Curve<const N: usize> {
    times: Vec<f32>,
    values: Vec<[f32; N]>,
    interpolation: Interpolation,
    /// How many values it has at each time: one for each morph, or else 1.
    lanes: usize,
}

impl<const N: usize> Curve<N> {
    fn read(numbers: &mut Numbers, sampler: &Sampler) -> Result<Self, String> {
        let times = numbers.read::<1>(&sampler.input(), "times")?.into_flattened();
        if !times.is_sorted() || times.iter().any(|time| time.abs() > LONGEST) {
            return Err(format!("its times must rise, and stay within {LONGEST} s"));
        }
        let (values, interpolation) =
            (numbers.read(&sampler.output(), "keys")?, sampler.interpolation());
        let each = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if interpolation != Interpolation::Linear {
            numbers.spend(3 * N * values.len())?;
        }
        match values.len().checked_div(each * times.len()).unwrap_or(0) {
            0 => Err(format!("it has {} values for {} times", values.len(), times.len())),
            lanes => Ok(Self { times, values, interpolation, lanes }),
        }
    }

    /// A value that never changes gets one key.
    fn keys(&self, lane: usize) -> Keys<N> {
        let value = |place: usize| self.values[place * self.lanes + lane];
        let mut keys = Vec::with_capacity(self.times.len());
        for (key, &time) in self.times.iter().enumerate() {
            let span = self.times.get(key + 1).map_or(0.0, |next| next - time);
            if self.interpolation != Interpolation::CubicSpline {
                keys.push((time, value(key)));
                if self.interpolation == Interpolation::Step && span > 2.0 * LEAP {
                    keys.push((time + span - LEAP, value(key)));
                }
                continue;
            }
            keys.push((time, value(3 * key + 1)));
            let pieces = (span / PIECE).round().min(MOST_PIECES);
            for share in (1..pieces as u32).map(|piece| piece as f32 / pieces) {
                let ends = [1, 2, 3, 4].map(|offset| value(3 * key + offset));
                keys.push((time + span * share, hermite(ends, span, share)));
            }
        }
        let same = |a: &[f32; N], b: &[f32; N]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-6);
        if keys.iter().all(|key| same(&key.1, &keys[0].1)) {
            keys.truncate(1);
        }
        keys
    }
}

fn hermite<const N: usize>(
    [from, out, into, to]: [[f32; N]; 4],
    span: f32,
    share: f32,
) -> [f32; N] {
    let (left, eased) = (1.0 - share, share * share * (3.0 - 2.0 * share));
    std::array::from_fn(|part| {
        let bend = span * share * left * (out[part] * left - into[part] * share);
        from[part] + (to[part] - from[part]) * eased + bend
    })
}

/// The time of an animation's last key.
pub(super) fn seconds(numbers: &mut Numbers, animation: &Animation) -> Result<f32, String> {
    let mut inputs: Vec<_> = animation.samplers().map(|sampler| sampler.input()).collect();
    inputs.sort_by_key(|input| input.index());
    inputs.dedup_by_key(|input| input.index());
    inputs.iter().try_fold(0.0_f32, |longest, input| {
        let last = numbers.read::<1>(input, "times")?.last().map_or(0.0, |time| time[0]);
        Ok(longest.max(last).min(LONGEST))
    })
}

/// `morphs` gives the place in the mesh of each of a node's morphs.
pub(super) fn clip(
    numbers: &mut Numbers,
    animation: &Animation,
    skeleton: &Skeleton,
    morphs: &dyn Fn(usize) -> Range<usize>,
) -> Result<Clip, String> {
    let mut clip = Clip { seconds: seconds(numbers, animation)?, ..Clip::default() };
    for channel in animation.channels() {
        let (sampler, target) = (channel.sampler(), channel.target());
        let node = target.node().index();
        if target.property() == Property::MorphTargetWeights {
            let curve = Curve::<1>::read(numbers, &sampler)?;
            for (lane, morph) in (0..curve.lanes).zip(morphs(node)) {
                let keys = curve
                    .keys(lane)
                    .into_iter()
                    .map(|(time, [it])| (time, it.clamp(-STRONGEST, STRONGEST)));
                clip.morphs.push((morph, keys.collect()));
            }
        } else if skeleton.kept[node] {
            let bone = skeleton.carriers[node];
            let place =
                clip.tracks.iter().position(|track| track.bone == bone).unwrap_or_else(|| {
                    let (translation, rotation, scale) = Default::default();
                    clip.tracks.push(Track { bone, translation, rotation, scale });
                    clip.tracks.len() - 1
                });
            let track = &mut clip.tracks[place];
            match target.property() {
                Property::Translation => track.translation = vectors(numbers, &sampler)?,
                Property::Scale => track.scale = vectors(numbers, &sampler)?,
                _ => track.rotation = rotations(numbers, &sampler)?,
            }
        }
    }
    Ok(clip)
}

fn vectors(numbers: &mut Numbers, sampler: &Sampler) -> Result<Vec<(f32, Vec3)>, String> {
    Ok(Curve::read(numbers, sampler)?
        .keys(0)
        .into_iter()
        .map(|key| (key.0, key.1.into()))
        .collect())
}

fn rotations(numbers: &mut Numbers, sampler: &Sampler) -> Result<Vec<(f32, Quat)>, String> {
    Ok(Curve::read(numbers, sampler)?
        .keys(0)
        .into_iter()
        .map(|key| (key.0, rotation(key.1)))
        .collect())
}
