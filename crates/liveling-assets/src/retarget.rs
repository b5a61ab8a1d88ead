//! Carries a model's clips over to another humanoid, whatever its proportions and rest pose.
//!
//! Each joint turns in the body's space as the model's does, from a rest pose whose limbs have
//! first been laid along the model's. The hips then rise or sink until the body clears the ground
//! as the model does.

use crate::Model;
use crate::probes::{Probes, chained, sampled};
use glam::{Affine3A, Quat, Vec3};
use liveling_anim::{Body, BoneId, Clip, Joint, Track, Transform};

const KEYS_A_SECOND: f32 = 30.0;
/// So that an hour-long clip cannot hold up a frame for long.
const MOST_KEYS: f32 = 3600.0;
/// A model that clears the ground by less than this share of its height is on it.
const TOUCHING: f32 = 0.01;

/// One of the two bodies.
struct Side<'a> {
    body: &'a Body,
    bones: [Option<BoneId>; Joint::COUNT],
    bind: Vec<Affine3A>,
    probes: Probes,
}

fn rotation(matrix: Affine3A) -> Quat {
    matrix.to_scale_rotation_translation().1.normalize()
}

impl<'a> Side<'a> {
    fn new(body: &'a Body, bones: [Option<BoneId>; Joint::COUNT]) -> Self {
        let probes = Probes::new(body, |bone| bones.contains(&Some(bone)));
        Self { body, bones, bind: body.rig.bind_pose(), probes }
    }

    fn at(&self, pose: &[Affine3A], joint: Joint) -> Vec3 {
        self.bones[joint.index()].map_or(Vec3::ZERO, |bone| pose[bone.index()].translation.into())
    }

    fn span(&self, from: Joint, to: Joint) -> Vec3 {
        self.at(&self.bind, to) - self.at(&self.bind, from)
    }

    /// Between the hip joints. Riggers put the bone of the hips anywhere near.
    fn pelvis(&self, pose: &[Affine3A]) -> Vec3 {
        self.at(pose, Joint::LeftUpperLeg).midpoint(self.at(pose, Joint::RightUpperLeg))
    }
}

struct Retargeting<'a> {
    from: Side<'a>,
    to: Side<'a>,
    /// For each joint, the turn that lays the target's limb along the source's, at rest.
    alignment: [Quat; Joint::COUNT],
    /// The finger bones that both have: the source's, the target's, and the hand.
    fingers: Vec<(BoneId, BoneId, Joint)>,
}

impl<'a> Retargeting<'a> {
    fn new(from: Side<'a>, to: Side<'a>) -> Self {
        use Joint::*;
        let mut alignment = [Quat::IDENTITY; Joint::COUNT];
        for side in [|joint| joint, Joint::mirrored] {
            let mut lay = |[start, end]: [Joint; 2], joints: &[Joint]| {
                let before = alignment[side(start).index()];
                let [own, wanted] = [&to, &from]
                    .map(|it| it.span(side(start), side(end)).normalize_or(Vec3::NEG_Y));
                let turn = Quat::from_rotation_arc(before * own, wanted) * before;
                joints.iter().for_each(|&joint| alignment[side(joint).index()] = turn);
            };
            lay([LeftUpperArm, LeftLowerArm], &[LeftUpperArm, LeftLowerArm]);
            lay([LeftLowerArm, LeftHand], &[LeftLowerArm, LeftHand]);
            lay([LeftUpperLeg, LeftFoot], &[LeftUpperLeg, LeftLowerLeg]);
        }
        Self { from, to, alignment, fingers: Vec::new() }
    }

    /// The target's local transforms, for a pose of the source.
    fn pose(&self, source: &[Affine3A]) -> Vec<Transform> {
        let Self { from, to, alignment, fingers } = self;
        let mut turns = [Quat::IDENTITY; Joint::COUNT];
        for joint in Joint::all() {
            let inherited = joint.parent().map_or(Quat::IDENTITY, |parent| turns[parent.index()]);
            turns[joint.index()] = from.bones[joint.index()].map_or(inherited, |bone| {
                rotation(source[bone.index()]) * rotation(from.bind[bone.index()]).inverse()
            });
        }
        let (mut locals, mut facings) = (Vec::new(), Vec::<Quat>::new());
        for (bone, index) in to.body.rig.bones.iter().zip(0..) {
            let parent = bone.parent.map_or(Quat::IDENTITY, |parent| facings[parent.index()]);
            let mut local = bone.rest;
            if let Some(joint) = to.bones.iter().position(|&it| it == Some(BoneId(index))) {
                let wanted =
                    turns[joint] * alignment[joint] * rotation(to.bind[usize::from(index)]);
                local.rotation = (parent.inverse() * wanted).normalize();
            } else if let Some(&(theirs, _, hand)) = fingers.iter().find(|it| it.1 == BoneId(index))
            {
                let turn = rotation(source[theirs.index()])
                    * rotation(from.bind[theirs.index()]).inverse();
                let wanted = turn * alignment[hand.index()] * rotation(to.bind[usize::from(index)]);
                local.rotation = (parent.inverse() * wanted).normalize();
            }
            facings.push(parent * local.rotation);
            locals.push(local);
        }
        self.stand(source, &mut locals);
        locals
    }

    fn stand(&self, source: &[Affine3A], locals: &mut [Transform]) {
        let Self { from, to, .. } = self;
        let Some(hips) = to.bones[Joint::Hips.index()] else { return };
        let scale = to.pelvis(&to.bind).y / from.pelvis(&from.bind).y.max(0.05);
        let pose = chained(&to.body.rig, locals);
        let travel = (from.pelvis(source) - from.pelvis(&from.bind)) * scale;
        let level = to.pelvis(&to.bind) + travel - to.pelvis(&pose);
        let clearance = (from.probes.lowest(source) - TOUCHING).max(0.0) * to.body.height;
        let shift = level.with_y(clearance - to.probes.lowest(&pose));
        let parent = to.body.rig.bones[hips.index()].parent;
        let above = parent.map_or(Affine3A::IDENTITY, |parent| pose[parent.index()]);
        locals[hips.index()].translation += above.inverse().transform_vector3(shift);
    }

    fn clip(&self, clip: &Clip) -> Clip {
        let (rig, hips) = (&self.from.body.rig, self.to.bones[Joint::Hips.index()]);
        let steps = (clip.seconds * KEYS_A_SECOND).ceil().min(MOST_KEYS);
        let times = (0..=steps as u32).map(|step| clip.seconds * step as f32 / steps.max(1.0));
        let pose = |time| (time, self.pose(&chained(rig, &sampled(rig, clip, time))));
        let poses: Vec<_> = times.map(pose).collect();
        // The face goes on living.
        let bones = self.to.bones[..Joint::Jaw.index()]
            .iter()
            .flatten()
            .chain(self.fingers.iter().map(|it| &it.1));
        let tracks = bones.map(|&bone| {
            let keys = || poses.iter().map(move |(time, locals)| (*time, locals[bone.index()]));
            let moves = keys().filter(|_| Some(bone) == hips);
            Track {
                bone,
                translation: moves.map(|key| (key.0, key.1.translation)).collect(),
                rotation: keys().map(|key| (key.0, key.1.rotation)).collect(),
                scale: Vec::new(),
            }
        });
        Clip {
            name: clip.name.clone(),
            seconds: clip.seconds,
            tracks: tracks.collect(),
            morphs: Vec::new(),
        }
    }
}

impl Model {
    /// Its clips, made for another body. There are none unless both have a person's bones.
    /// If that body is a `model`'s, it also takes the fingers and the shapes that both name alike.
    pub fn retarget(&self, onto: &Body, model: Option<&Self>) -> Vec<Clip> {
        let Some(humanoid) = onto.humanoid.as_ref().filter(|_| self.missing_joint().is_none())
        else {
            return Vec::new();
        };
        let mut bones = [None; Joint::COUNT];
        Joint::all().for_each(|joint| bones[joint.index()] = humanoid.bone(joint));
        let mut retargeting =
            Retargeting::new(Side::new(&self.body, self.joints), Side::new(onto, bones));
        for (name, own) in model.into_iter().flat_map(|model| &model.fingers) {
            let hand = if name.starts_with("left") { Joint::LeftHand } else { Joint::RightHand };
            let theirs = self.fingers.iter().find(|finger| finger.0 == *name);
            retargeting.fingers.extend(theirs.map(|theirs| (theirs.1, *own, hand)));
        }
        let shapes = model.map_or(&[][..], |model| &model.shapes);
        let retargeted = |clip: &std::sync::Arc<Clip>| {
            let mut morphs = Vec::new();
            for (morph, keys) in &clip.morphs {
                let is_alike =
                    |shape: &&crate::Shape| shape.name == self.body.mesh.morphs[*morph].name;
                for &(own, weight) in shapes.iter().filter(is_alike).flat_map(|shape| &shape.morphs)
                {
                    morphs.push((own, keys.iter().map(|key| (key.0, key.1 * weight)).collect()));
                }
            }
            Clip { morphs, ..retargeting.clip(clip) }
        };
        self.body.clips.iter().map(retargeted).collect()
    }
}
