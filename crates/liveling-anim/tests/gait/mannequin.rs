//! A skeleton of usual proportions, and the same as an artist might have rigged it.

use glam::{Affine3A, Quat, Vec3};
use liveling_anim::{Body, Bone, BoneId, Humanoid, Joint, Rig, Transform};
use liveling_formula::Dice;

/// Where a joint is, in statures, with the arms so many radians out from hanging.
fn joint_at(joint: Joint, spread: f32) -> Vec3 {
    use Joint::*;
    let arm =
        |along| Vec3::new(0.1, 0.8, -0.01) + Quat::from_rotation_z(spread) * Vec3::NEG_Y * along;
    let left = match joint.min(joint.mirrored()) {
        Hips => Vec3::new(0.0, 0.545, 0.0),
        Spine => Vec3::new(0.0, 0.6, -0.005),
        Chest => Vec3::new(0.0, 0.68, -0.005),
        UpperChest => Vec3::new(0.0, 0.76, -0.01),
        Neck => Vec3::new(0.0, 0.845, -0.015),
        Head | Jaw | LeftEye => Vec3::new(0.0, 0.905, 0.0),
        LeftShoulder => Vec3::new(0.015, 0.815, 0.0),
        LeftUpperArm => arm(0.0),
        LeftLowerArm => arm(0.17),
        LeftHand => arm(0.32),
        LeftUpperLeg => Vec3::new(0.05, 0.52, 0.0),
        LeftLowerLeg => Vec3::new(0.062, 0.28, 0.0),
        LeftFoot => Vec3::new(0.074, 0.04, -0.005),
        _ => Vec3::new(0.074, 0.012, 0.07),
    };
    left.with_x(if joint > joint.mirrored() { -left.x } else { left.x })
}

/// Bones by their names, their parents' names and their transforms in the body's space.
fn body(stature: f32, placed: &[(String, Option<String>, Affine3A)]) -> Body {
    let bone = |(name, parent, matrix): &(String, Option<String>, Affine3A)| {
        let parent = placed.iter().position(|it| Some(&it.0) == parent.as_ref());
        let local = parent.map_or(*matrix, |parent| placed[parent].2.inverse() * *matrix);
        let (scale, rotation, translation) = local.to_scale_rotation_translation();
        let rest = Transform { translation, rotation, scale };
        Bone { name: name.clone(), parent: parent.map(|it| BoneId(it as u16)), rest }
    };
    let rig = Rig { bones: placed.iter().map(bone).collect() };
    let humanoid = Humanoid::named(&rig, stature).ok();
    Body { rig, humanoid, height: stature, eye_height: 0.935 * stature, ..Body::default() }
}

/// In an A-pose, with no rest rotations.
pub fn plain(stature: f32) -> Body {
    let place = |joint: Joint| {
        let at = Affine3A::from_translation(joint_at(joint, 0.8) * stature);
        (joint.name().into(), joint.parent().map(|it| it.name().into()), at)
    };
    body(stature, &Joint::all().map(place).collect::<Vec<_>>())
}

/// In a T-pose, in centimetres under a turned root, with every bone turned anyhow, a twist bone in
/// each arm, the feet hung from the root, and none of the joints that are `missing`.
pub fn rigged(stature: f32, missing: &[Joint]) -> Body {
    let frame = |at: Vec3, name: &str| {
        let dice = Dice::new(Dice::name(name));
        let turn = Vec3::from([0, 1, 2].map(|axis| dice.with(axis).unit() as f32 * 4.0 - 2.0));
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(0.01),
            Quat::from_scaled_axis(turn),
            at,
        )
    };
    let mut placed = vec![("root".to_string(), None, frame(Vec3::X, "root"))];
    for joint in Joint::all().filter(|joint| !missing.contains(joint)) {
        let at = joint_at(joint, std::f32::consts::FRAC_PI_2) * stature;
        let mut ancestors = std::iter::successors(joint.parent(), |it| it.parent());
        let mut parent =
            ancestors.find(|it| !missing.contains(it)).map_or("root", Joint::name).to_string();
        match joint.min(joint.mirrored()) {
            Joint::LeftFoot => parent = "root".into(),
            Joint::LeftHand => {
                let twist = format!("{parent}Twist");
                placed.push((twist.clone(), Some(parent), frame(at * 0.97, &twist)));
                parent = twist;
            }
            _ => {}
        }
        placed.push((joint.name().into(), Some(parent), frame(at, joint.name())));
    }
    body(stature, &placed)
}

/// The points of a body that its bones' matrices carry.
pub struct Posed<'a> {
    pub body: &'a Body,
    pub bones: &'a [Affine3A],
    pub root: Affine3A,
}

impl Posed<'_> {
    fn humanoid(&self) -> &Humanoid {
        self.body.humanoid.as_ref().unwrap()
    }

    /// What takes a point that a joint carries from rest into the world.
    pub fn carry(&self, joint: Joint) -> Affine3A {
        let mut line = std::iter::successors(Some(joint), |it| it.parent());
        self.root * self.bones[line.find_map(|it| self.humanoid().bone(it)).unwrap().index()]
    }

    pub fn joint(&self, joint: Joint) -> Vec3 {
        let bone = self.humanoid().bone(joint).unwrap();
        let line = std::iter::successors(Some(bone), |it| self.body.rig.bones[it.index()].parent);
        let rest = line.fold(Vec3::ZERO, |at, it| {
            self.body.rig.bones[it.index()].rest.matrix().transform_point3(at)
        });
        self.carry(joint).transform_point3(rest)
    }

    /// The heel, ball and toe of the left or the right foot.
    pub fn sole(&self, side: usize) -> [Vec3; 3] {
        let (sole, [.., foot, toes]) =
            (self.humanoid().soles[side], liveling_anim::humanoid::LEGS[side]);
        [(foot, sole.heel), (toes, sole.ball), (toes, sole.toe)]
            .map(|(joint, at)| self.carry(joint).transform_point3(at))
    }
}
