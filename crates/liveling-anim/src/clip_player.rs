//! Plays a body's own clips on its layers, bone by bone, for a body that is not a person's.

use crate::humanoid::{Changes, Layer, Mask};
use crate::inertialization::Inertia;
use crate::{Body, Transform};

/// The last two frames' poses, the newer first.
type History = [Vec<Transform>; 2];

#[derive(Clone, Debug)]
pub(super) struct ClipPlayer {
    changes: Changes,
    inertia: Inertia,
    /// Without the clips and with them.
    under: History,
    shown: History,
    /// Seconds between those frames. Nothing if there were none.
    apart: Option<f32>,
    sampled: Vec<Transform>,
}

impl ClipPlayer {
    pub fn new(rest: &[Transform]) -> Self {
        let history = || [rest.to_vec(), rest.to_vec()];
        let (inertia, sampled) = (Inertia::new(rest.len()), rest.to_vec());
        Self {
            changes: Changes::default(),
            inertia,
            under: history(),
            shown: history(),
            apart: None,
            sampled,
        }
    }

    /// The next pose owes nothing to the last.
    pub fn forget(&mut self) {
        self.apart = None;
        self.inertia.stop();
    }

    pub fn advance(
        &mut self,
        body: &Body,
        layers: &[Option<Layer>],
        seconds: f32,
        locals: &mut [Transform],
    ) {
        let Self { inertia, under, shown, sampled, .. } = self;
        if let Some((given, apart)) = self.changes.note(layers).zip(self.apart) {
            let mut wanted = [[Transform::at(glam::Vec3::ZERO); crate::MAX_BONES]; 2];
            for (wanted, under) in wanted.iter_mut().zip(&*under) {
                wanted[..under.len()].copy_from_slice(under);
                blend(body, layers, sampled, &mut wanted[..under.len()]);
            }
            inertia.start([&shown[0], &shown[1]], [&wanted[0], &wanted[1]], apart, given);
        }
        let frames = if self.apart.is_none() { 2 } else { usize::from(seconds > 0.0) };
        let remember = |history: &mut History, pose: &[Transform]| {
            for _ in 0..frames {
                history.reverse();
                history[0].copy_from_slice(pose);
            }
        };
        remember(under, locals);
        blend(body, layers, sampled, locals);
        inertia.advance(seconds, locals);
        remember(shown, locals);
        self.apart = if frames > 0 { Some(seconds) } else { self.apart };
    }
}

/// A mask names a person's bones, so a layer with one moves nothing here.
fn blend(
    body: &Body,
    layers: &[Option<Layer>],
    sampled: &mut [Transform],
    locals: &mut [Transform],
) {
    for layer in layers.iter().flatten().filter(|layer| layer.mask == Mask::ALL) {
        if layer.sample_own(body, sampled) {
            for (local, other) in locals.iter_mut().zip(&*sampled) {
                local.translation = local.translation.lerp(other.translation, layer.weight);
                local.rotation = local.rotation.slerp(other.rotation, layer.weight);
                local.scale = local.scale.lerp(other.scale, layer.weight);
            }
        }
    }
}
