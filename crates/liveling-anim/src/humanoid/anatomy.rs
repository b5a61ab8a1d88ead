//! What the pose jobs know of one body, and the way between their poses and its rig.

use super::foot::Foot;
use super::hands::RELAXED;
use super::pose::{ARMS, HumanPose, JOINTS, LEGS, OUTWARD, Place, Places};
use super::{Humanoid, Joint, Sole};
use crate::two_bone_ik::Limb;
use crate::{Body, Transform};
use glam::{Affine3A, Quat, Vec3};

/// The share of the way from the hip to the knee at which a hand rests.
pub(super) const LAP: f32 = 0.65;

/// One joint of a body that stands with no turn at all.
#[derive(Clone, Copy, Debug, Default)]
struct StandingJoint {
    parent: usize,
    /// The nearest joint above it that the rig has, and the way from there to here.
    carrier: usize,
    offset: Vec3,
    /// Takes its bone from rest to standing: an arm from an A or a T to hanging.
    settle: Quat,
    rest: Vec3,
}

/// How one joint is written to its bone.
#[derive(Clone, Copy, Debug)]
struct Binding {
    joint: usize,
    bone: usize,
    /// The nearest of the bone's ancestors that is a joint.
    above: Option<usize>,
    /// Whether it hangs from another bone than the skeleton says, and so must be moved as well.
    loose: bool,
    /// The bone's rotation is the joint's turn against the one above, between these two.
    around: [Quat; 2],
    /// From the body's space to the parent bone's, at rest.
    into_parent: Affine3A,
}

/// How far the surface lies from the joints.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flesh {
    /// To the side of the hips.
    pub flank: f32,
    /// Ahead of and behind the chest's joint.
    pub front: f32,
    pub back: f32,
    /// The furthest that any of the trunk is ahead of the ankles.
    pub belly: f32,
    /// Below the hip joints of one who sits.
    pub seat: f32,
    /// Ahead of the thigh's bone, at the [`LAP`].
    pub lap: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Anatomy {
    pub(super) stature: f32,
    links: [StandingJoint; JOINTS],
    bindings: Vec<Binding>,
    pub(super) feet: [Foot; 2],
    pub(super) flesh: Flesh,
    /// Every joint of one who stands with no turn at all.
    pub(super) standing: Places,
}

impl Anatomy {
    pub(super) fn new(body: &Body, humanoid: &Humanoid) -> Self {
        let bind = body.rig.bind_pose();
        let rest = |joint| Some(Vec3::from(bind.get(humanoid.bone(joint)?.index())?.translation));
        let stature = humanoid.stature.max(1e-3);
        let links = links(rest);
        let feet = [0, 1].map(|side| {
            let [.., ankle, toes] = LEGS[side];
            Foot::new(
                shod(body, humanoid.soles[side], stature),
                links[ankle.index()].rest,
                rest(toes),
            )
        });
        let mut anatomy = Self {
            stature,
            flesh: flesh(body, humanoid, &links),
            bindings: bindings(body, humanoid, &bind, &links),
            standing: Places::default(),
            links,
            feet,
        };
        let ankle = anatomy.places(&HumanPose::default())[Joint::LeftFoot.index()].at;
        let hips = Vec3::new(0.0, feet[0].height() - ankle.y, -ankle.z);
        anatomy.standing = anatomy.places(&HumanPose { hips, ..HumanPose::default() });
        anatomy
    }

    /// Where a joint is in one who stands with no turn at all, with the ankles over the origin.
    pub(super) fn stands(&self, joint: Joint) -> Vec3 {
        self.standing[joint.index()].at
    }

    /// Where a joint is at rest.
    pub(super) fn rests(&self, joint: Joint) -> Vec3 {
        self.links[joint.index()].rest
    }

    /// What takes a joint's bone from rest to standing with no turn at all.
    pub(super) fn settle(&self, joint: Joint) -> Quat {
        self.links[joint.index()].settle
    }

    /// The way to a joint from the one that carries it.
    pub(super) fn offset(&self, joint: Joint) -> Vec3 {
        self.links[joint.index()].offset
    }

    /// From the hip joint to the ankle.
    pub(super) fn leg_length(&self) -> f32 {
        self.stands(Joint::LeftUpperLeg).y - self.stands(Joint::LeftFoot).y
    }

    /// From the wrist to the middle of the palm's surface.
    pub(super) fn palm(&self, side: usize) -> Vec3 {
        Vec3::new(-0.007 * OUTWARD[side], -0.042, 0.0) * self.stature
    }

    pub(super) fn leg(&self, side: usize) -> Limb {
        let [_, knee, ankle, _] = LEGS[side].map(|joint| self.links[joint.index()].offset);
        Limb { upper: -knee.y, end: ankle, fold: 1.0 }
    }

    /// An arm that ends in its palm, with the wrist held at this turn.
    pub(super) fn arm(&self, side: usize, wrist: Quat) -> Limb {
        let [.., elbow, hand] = ARMS[side].map(|joint| self.links[joint.index()].offset);
        Limb { upper: -elbow.y, end: hand + wrist * self.palm(side), fold: -1.0 }
    }

    /// Forward kinematics.
    pub(super) fn places(&self, pose: &HumanPose) -> Places {
        let mut places = [Place { at: pose.hips, turn: pose[Joint::Hips] }; JOINTS];
        self.place(pose, 1..JOINTS, &mut places);
        places
    }

    /// The same for some joints, where the rest are known.
    pub(super) fn place(
        &self,
        pose: &HumanPose,
        joints: std::ops::Range<usize>,
        places: &mut Places,
    ) {
        for joint in joints {
            let link = &self.links[joint];
            let turn = places[link.parent].turn * pose.turns[joint];
            places[joint] = Place { at: places[link.carrier].point(link.offset), turn };
        }
    }

    /// Where a hip joint is, which is quicker to find than all the places.
    pub(super) fn hip(&self, pose: &HumanPose, side: usize) -> Vec3 {
        pose.hips + pose[Joint::Hips] * self.links[LEGS[side][0].index()].offset
    }

    /// A joint's bone against its parent: its turn, and its place if it is loose.
    #[inline(always)]
    fn written(
        &self,
        binding: &Binding,
        pose: &HumanPose,
        places: &Places,
    ) -> (Quat, Option<Vec3>) {
        let Binding { joint, above, around: [before, after], .. } = *binding;
        let turn = match above {
            Some(above) if above == self.links[joint].parent && joint > 0 => pose.turns[joint],
            Some(above) => places[above].turn.inverse() * places[joint].turn,
            None => places[joint].turn,
        };
        let at = || {
            above.map_or(places[joint].at, |above| {
                let (link, place) = (&self.links[above], &places[above]);
                link.rest + (place.turn * link.settle).inverse() * (places[joint].at - place.at)
            })
        };
        (before * turn * after, binding.loose.then(|| binding.into_parent.transform_point3(at())))
    }

    /// Makes the joints' bones in `locals` add nothing to a pose.
    pub fn neutralize(&self, locals: &mut [Transform]) {
        for Binding { bone, loose, .. } in &self.bindings {
            let local = &mut locals[*bone];
            local.rotation = Quat::IDENTITY;
            local.translation = if *loose { Vec3::ZERO } else { local.translation };
        }
    }

    /// Lays what `locals` has for the joints' bones over a pose, and leaves the result there.
    pub(super) fn write(&self, pose: &HumanPose, places: &Places, locals: &mut [Transform]) {
        for binding in &self.bindings {
            let ((turn, at), local) =
                (self.written(binding, pose, places), &mut locals[binding.bone]);
            local.translation += at.map_or(Vec3::ZERO, |at| local.rotation * at);
            local.rotation *= turn;
        }
    }

    /// The pose of a rig whose bones are `posed` in the body's space, and `locals` in their parents'.
    /// It takes that pose out of `locals`, so that [`Self::write`] gives them back exactly.
    pub fn read(&self, posed: &[Affine3A], locals: &mut [Transform]) -> HumanPose {
        let mut found = [None; JOINTS];
        for &Binding { joint, bone, around, .. } in &self.bindings {
            let (_, rotation, at) = posed[bone].to_scale_rotation_translation();
            let turn = (rotation * around[1].inverse()).normalize();
            found[joint] = Some(Place { at, turn }).filter(|_| turn.is_finite());
        }
        let mut pose = HumanPose { fingers: [RELAXED; 2], ..HumanPose::default() };
        let mut places = Places::default();
        for (joint, link) in self.links.iter().enumerate() {
            let parent = places[link.parent];
            places[joint] = found[joint].unwrap_or(parent);
            pose.turns[joint] = parent.turn.inverse() * places[joint].turn;
        }
        pose.hips = places[0].at;
        let places = self.places(&pose);
        pose.feet = LEGS.map(|leg| places[leg[2].index()]);
        pose.stretch = LEGS
            .map(|leg| leg[2].index())
            .map(|it| found[it].map_or(Vec3::ZERO, |ankle| ankle.at - places[it].at));
        for binding in &self.bindings {
            let ((turn, at), local) =
                (self.written(binding, &pose, &places), &mut locals[binding.bone]);
            local.rotation = (local.rotation * turn.inverse()).normalize();
            local.translation -= at.map_or(Vec3::ZERO, |at| local.rotation * at);
        }
        pose
    }
}

fn links(rest: impl Fn(Joint) -> Option<Vec3>) -> [StandingJoint; JOINTS] {
    let mut links = [StandingJoint::default(); JOINTS];
    links[0].rest = rest(Joint::Hips).unwrap_or_default();
    let hanging = |joint: Joint| {
        let arms = ARMS.map(|arm| [arm[1], arm[2], arm[3]]);
        let legs = LEGS.map(|leg| [leg[0], leg[1], leg[2]]);
        let mut bones = arms.iter().chain(&legs).flat_map(|limb| limb.windows(2));
        let bone = bones.find(|bone| bone[0] == joint)?;
        (rest(bone[1])? - rest(joint)?).try_normalize()
    };
    for joint in Joint::all().take(JOINTS) {
        let Some(parent) = joint.parent() else { continue };
        let carrier =
            if rest(parent).is_some() { parent.index() } else { links[parent.index()].carrier };
        let above = links[carrier];
        let at = rest(joint).unwrap_or(above.rest);
        let settle = match hanging(joint) {
            Some(way) => Quat::from_rotation_arc(above.settle * way, Vec3::NEG_Y) * above.settle,
            None if ARMS.iter().any(|arm| arm[3] == joint) => above.settle,
            None => Quat::IDENTITY,
        };
        let offset = above.settle * (at - above.rest);
        links[joint.index()] =
            StandingJoint { parent: parent.index(), carrier, offset, settle, rest: at };
    }
    links
}

fn bindings(
    body: &Body,
    humanoid: &Humanoid,
    bind: &[Affine3A],
    links: &[StandingJoint; JOINTS],
) -> Vec<Binding> {
    let joint_of = |bone| Joint::all().take(JOINTS).find(|&it| humanoid.bone(it) == Some(bone));
    let turn_of = |matrix: Affine3A| matrix.to_scale_rotation_translation().1.normalize();
    let settle = |joint: Option<Joint>| joint.map_or(Quat::IDENTITY, |it| links[it.index()].settle);
    let binding = |joint: Joint| {
        let bone = humanoid.bone(joint)?.index();
        let parent = body.rig.bones.get(bone)?.parent;
        let above = std::iter::successors(parent, |it| body.rig.bones[it.index()].parent)
            .find_map(joint_of);
        let carrier = std::iter::successors(joint.parent(), |it| it.parent())
            .find(|&it| humanoid.bone(it).is_some());
        let parent = parent.map_or(Affine3A::IDENTITY, |parent| bind[parent.index()]);
        Some(Binding {
            joint: joint.index(),
            bone,
            above: above.map(Joint::index),
            loose: above.is_none() || above != carrier,
            around: [
                (settle(above) * turn_of(parent)).inverse(),
                settle(Some(joint)) * turn_of(bind[bone]),
            ],
            into_parent: parent.inverse(),
        })
    };
    Joint::all().take(JOINTS).filter_map(binding).collect()
}

/// A sole that is as long as an artist's mesh has it, which its bones do not tell.
fn shod(body: &Body, sole: Sole, stature: f32) -> Sole {
    let points =
        body.mesh.vertices.iter().map(|vertex| vertex.position).filter(|_| body.is_model());
    let near = points.filter(|at| (at - sole.toe).abs().cmplt(Vec3::splat(0.04 * stature)).all());
    Sole { toe: sole.toe.with_z(near.map(|at| at.z).fold(sole.toe.z, f32::max)), ..sole }
}

/// Measures the mesh, and takes a slim person's proportions where it says less or is absent.
fn flesh(body: &Body, humanoid: &Humanoid, links: &[StandingJoint; JOINTS]) -> Flesh {
    use Joint::*;
    let stature = humanoid.stature;
    let [hip, chest] = [LeftUpperLeg, Chest].map(|joint| links[joint.index()].rest);
    let trunk = [Hips, Spine, Chest, UpperChest, LeftUpperLeg, RightUpperLeg]
        .map(|joint| humanoid.bone(joint).map(|bone| bone.0));
    let [mut flank, mut front, mut back, mut rump] =
        [0.085, 0.05, 0.045, 0.05].map(|it| it * stature);
    let (thigh, mut lap) = (hip.lerp(links[LeftLowerLeg.index()].rest, LAP), 0.04 * stature);
    let mut belly = chest.z + front;
    for vertex in &body.mesh.vertices {
        let (at, skin) = (vertex.position, vertex.skin);
        if (at - thigh).truncate().length() < 0.04 * stature {
            lap = lap.max(at.z - thigh.z).min(0.09 * stature);
        }
        let carried = (0..4).filter(|&slot| trunk.contains(&Some(skin.bones[slot])));
        if carried.map(|slot| u32::from(skin.weights[slot])).sum::<u32>() < 200 {
            continue;
        }
        belly = belly.max(if at.y > hip.y { at.z } else { belly });
        if (at.y - hip.y).abs() < 0.05 * stature {
            (flank, rump) = (flank.max(at.x.abs()), rump.max(hip.z - at.z));
        }
        if (0.0..0.08 * stature).contains(&(at.y - chest.y)) {
            (front, back) = (front.max(at.z - chest.z), back.max(chest.z - at.z));
        }
    }
    Flesh {
        flank,
        belly: belly - links[LeftFoot.index()].rest.z,
        front,
        back,
        lap,
        seat: 0.7 * rump.min(0.1 * stature),
    }
}
