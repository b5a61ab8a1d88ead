//! Plays a body's own clips on its layers, bone by bone, so that every bone is where its artist put it.

use crate::humanoid::{Changes, JOINTS, Layer, Mask};
use crate::inertialization::Inertia;
use crate::{Body, Joint, Transform};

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
    wanted: History,
    sampled: Vec<Transform>,
    /// For a bone that lies beyond a person's joints, as a finger does, the joint that it hangs from.
    beyond: Vec<Option<Joint>>,
}

impl ClipPlayer {
    pub fn new(body: &Body, rest: &[Transform]) -> Self {
        let history = || [rest.to_vec(), rest.to_vec()];
        let (inertia, sampled) = (Inertia::new(rest.len()), rest.to_vec());
        Self {
            changes: Changes::default(),
            inertia,
            under: history(),
            shown: history(),
            apart: None,
            wanted: history(),
            sampled,
            beyond: beyond(body),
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
        let Self { inertia, under, shown, wanted, sampled, beyond, .. } = self;
        if let Some((given, apart)) = self.changes.note(layers).zip(self.apart) {
            for (wanted, under) in wanted.iter_mut().zip(&*under) {
                wanted.copy_from_slice(under);
                blend(body, layers, beyond, sampled, wanted);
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
        blend(body, layers, beyond, sampled, locals);
        inertia.advance(seconds, locals);
        remember(shown, locals);
        self.apart = if frames > 0 { Some(seconds) } else { self.apart };
    }
}

fn beyond(body: &Body) -> Vec<Option<Joint>> {
    let bones = &body.rig.bones;
    let (mut joints, mut is_core) = (vec![None; bones.len()], vec![false; bones.len()]);
    for joint in Joint::all().take(JOINTS) {
        let bone = body.humanoid.as_ref().and_then(|humanoid| humanoid.bone(joint));
        bone.inspect(|bone| joints[bone.index()] = Some(joint));
        std::iter::successors(bone, |it| bones[it.index()].parent)
            .for_each(|it| is_core[it.index()] = true);
    }
    for (index, bone) in bones.iter().enumerate() {
        joints[index] = joints[index].or(bone.parent.and_then(|parent| joints[parent.index()]));
    }
    joints.into_iter().zip(is_core).map(|(joint, is_core)| joint.filter(|_| !is_core)).collect()
}

/// A person's joints have been posed already, and stay so as far as a mask or a gesture has a say.
fn blend(
    body: &Body,
    layers: &[Option<Layer>],
    beyond: &[Option<Joint>],
    sampled: &mut [Transform],
    locals: &mut [Transform],
) {
    let is_whole = |layer: &Layer| layer.gesture.own.is_some() && layer.mask == Mask::ALL;
    for (index, layer) in layers.iter().enumerate() {
        let Some(layer) = layer.as_ref().filter(|layer| layer.sample_own(body, sampled)) else {
            continue;
        };
        let over =
            layers[index..].iter().flatten().filter(|it| body.humanoid.is_some() && !is_whole(it));
        let core = if is_whole(layer) { over.map(|it| 1.0 - it.weight).product() } else { 0.0 };
        for ((local, other), joint) in locals.iter_mut().zip(&*sampled).zip(beyond) {
            let weight = layer.weight * joint.map_or(core, |joint| layer.mask.has(joint).into());
            local.translation = local.translation.lerp(other.translation, weight);
            local.rotation = local.rotation.slerp(other.rotation, weight);
            local.scale = local.scale.lerp(other.scale, weight);
        }
    }
}
