//! Carved hair: locks combed over a cap, some of which swing on bones of their own.

mod beard;
mod lock;
mod rows;
mod scalp;
mod styles;

pub(super) use beard::within_beard;
pub(super) use scalp::within_hairline;

use super::figure::FINGER_BONES;
use super::head::carving::{Carving, Tissue};
use super::head::form::HeadForm;
use super::head::traits::Traits;
use glam::Vec3;
use liveling_anim::{Body, Bone, BoneId, Finish, Joint, SpringBone, Transform, Tuning};

pub(super) const STYLES: &[&str] =
    &["bald", "crop", "short", "bob", "bun", "ponytail", "long", "curls"];
pub(super) const BEARDS: &[&str] = &["stubble", "moustache", "full"];

/// A loose bone. The first hangs from the head, and each other from the one before.
#[derive(Clone, Copy, Debug)]
pub(super) struct LooseBone {
    pub joint: Vec3,
    pub tip: Vec3,
    /// In radians.
    limit: f32,
}

impl LooseBone {
    /// They come straight after the fingers'.
    fn bone(index: usize) -> BoneId {
        BoneId((Joint::COUNT + FINGER_BONES + index) as u16)
    }

    /// Hair that the first two carry by these shares.
    fn carried(shares: [f32; 2]) -> Tissue {
        Tissue::Loose([0, 1].map(|index| (Self::bone(index), shares[index])))
    }
}

/// The hair and the beard, and the joints on which the hair swings.
pub(super) fn carve(form: &HeadForm, traits: &Traits) -> ([Carving; 2], Vec<LooseBone>) {
    let mut hair = Carving::new(if traits.style == "crop" { Finish::Skin } else { Finish::Hair });
    let swings = styles::carve(&mut hair, form, traits);
    let mut beard = Carving::new(Finish::Hair);
    beard::carve(&mut beard, form, traits);
    ([hair, beard], swings)
}

/// Adds the bones of some swings, which are in the body's space.
pub(super) fn rig(swings: &[LooseBone], body: &mut Body) {
    debug_assert_eq!(
        body.rig.bones.len(),
        LooseBone::bone(0).index(),
        "the hair's weights name its bones"
    );
    let mut parent = BoneId(Joint::Head.index() as u16);
    for (index, &LooseBone { joint, tip, limit }) in swings.iter().enumerate() {
        let rest =
            Transform::at(joint - Vec3::from(body.rig.bind_pose()[parent.index()].translation));
        body.rig.bones.push(Bone {
            name: format!("hair{}", index + 1),
            parent: Some(parent),
            rest,
        });
        parent = LooseBone::bone(index);
        let tuning = Tuning { frequency: 1.7, damping: 0.35, response: 0.0 };
        body.spring_bones.push(SpringBone::new(parent, tip - joint, tuning, limit));
    }
}
