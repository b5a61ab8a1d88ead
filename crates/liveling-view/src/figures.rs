//! Packs the figures of a solid world into whole numbers, and sends only how those have changed.
//!
//! A figure is this list. Lengths count in 1/2048 m, and other fractions in 1/4096.
//!
//! | Numbers | Hold |
//! |---|---|
//! | 2 | the mesh's hash, low half first |
//! | 5 | position, heading and altitude |
//! | 4 | its tilt within that heading, as a quaternion |
//! | 1 + n | how many morph targets it has, and each one's weight × 255 |
//! | 20 a bone | its turn from its parent's, as a quaternion; how far its joint is from where its parent would carry it; what else its matrix does, by columns; its parent's index + 1; and its joint at rest |
//!
//! So a bone that only turns changes four numbers, and one that is only carried changes none.
//! On the wire each figure is its id, the length of its list, and tokens that cover the list, all
//! as LEB128. An odd token 2n + 1 keeps n numbers. An even one adds half of itself, zigzag-coded,
//! to the next. The numbers start at 0 for a figure that the last frame did not have at this length.

use glam::{Affine3A, Mat3, Quat, Vec3};
use liveling_anim::Rig;
use std::collections::BTreeMap;
use std::sync::Arc;

const LENGTH: f32 = 2048.0;
const FRACTION: f32 = 4096.0;
/// A matrix that is this near to a pure turn is taken for one.
const RIGID: f32 = 1.5 / FRACTION;

/// One being or thing, posed.
pub(super) struct PosedBeing<'a> {
    pub mesh: u64,
    pub position: Vec3,
    pub heading: f32,
    pub tilt: Quat,
    pub altitude: f32,
    pub rig: &'a Rig,
    /// For each bone, from rest to this pose.
    pub bones: &'a [Affine3A],
    /// The weight of each morph target, from 0 to 1.
    pub morphs: &'a [f32],
}

/// A [`PosedBeing`] as whole numbers.
pub(super) type Packed = Arc<[i32]>;

fn whole<const N: usize>(parts: [f32; N], unit: f32) -> [i32; N] {
    // Rounding by hand is several times as fast as a call of `round`.
    parts.map(|part| (part * unit + 0.5f32.copysign(part * unit)) as i32)
}

impl PosedBeing<'_> {
    pub fn pack(&self) -> Packed {
        let mut numbers = Vec::with_capacity(12 + self.morphs.len() + 20 * self.bones.len());
        numbers.extend([self.mesh as i32, (self.mesh >> 32) as i32]);
        numbers.extend(whole(self.position.to_array(), LENGTH));
        numbers.extend(whole([self.heading], FRACTION));
        numbers.extend(whole([self.altitude], LENGTH));
        numbers.extend(whole(self.tilt.to_array(), FRACTION));
        let mut turns: Vec<Quat> = Vec::with_capacity(self.bones.len());
        numbers.push(self.morphs.len() as i32);
        numbers.extend(self.morphs.iter().flat_map(|&weight| whole([weight], 255.0)));
        for ((matrix, bone), rest) in
            self.bones.iter().zip(&self.rig.bones).zip(self.rig.bind_pose())
        {
            // It is rounded first, since a bone that grows from nothing would magnify the difference.
            let joint =
                glam::IVec3::from(whole(rest.translation.to_array(), LENGTH)).as_vec3() / LENGTH;
            let linear = Mat3::from(matrix.matrix3);
            let carried =
                bone.parent.map_or(joint, |it| self.bones[it.index()].transform_point3(joint));
            let turn = Quat::from_mat3(&linear);
            let turn = Some(turn / turn.length()).filter(|it| it.is_finite()).unwrap_or_default();
            let strain = linear - Mat3::from_quat(turn);
            let strain = if strain.abs_diff_eq(Mat3::ZERO, RIGID) { Mat3::ZERO } else { strain };
            let own = bone.parent.map_or(turn, |it| turns[it.index()].conjugate() * turn);
            numbers.extend(whole(own.to_array(), FRACTION.copysign(own.w)));
            turns.push(turn);
            numbers.extend(whole((matrix.transform_point3(joint) - carried).to_array(), LENGTH));
            numbers.extend(whole(strain.to_cols_array(), FRACTION));
            numbers.push(bone.parent.map_or(0, |parent| i32::from(parent.0) + 1));
            numbers.extend(whole(joint.to_array(), LENGTH));
        }
        numbers.into()
    }
}

/// The figures that one viewer holds.
#[derive(Default)]
pub(super) struct Held(BTreeMap<u64, Packed>);

impl Held {
    /// The bytes that make the viewer hold these figures, by id, and no others.
    pub fn replace(&mut self, figures: impl IntoIterator<Item = (u64, Packed)>) -> Vec<u8> {
        let before = std::mem::replace(&mut self.0, figures.into_iter().collect());
        let mut bytes = Vec::new();
        for (id, numbers) in &self.0 {
            write(&mut bytes, *id);
            write(&mut bytes, numbers.len() as u64);
            match before.get(id).filter(|old| old.len() == numbers.len()) {
                Some(old) => write_changes(&mut bytes, old, numbers),
                None => write_changes(&mut bytes, &vec![0; numbers.len()], numbers),
            }
        }
        bytes
    }
}

fn write_changes(bytes: &mut Vec<u8>, old: &[i32], new: &[i32]) {
    let mut kept = 0;
    for (old, new) in old.iter().zip(new) {
        if old == new {
            kept += 1;
            continue;
        }
        if kept > 0 {
            write(bytes, 2 * std::mem::take(&mut kept) + 1);
        }
        let change = new.wrapping_sub(*old);
        write(bytes, 2 * u64::from(((change << 1) ^ (change >> 31)) as u32));
    }
    if kept > 0 {
        write(bytes, 2 * kept + 1);
    }
}

fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
