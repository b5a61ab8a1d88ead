//! Morph targets: named changes to a mesh's shape, and the mapping from numbers to their weights.

use crate::control::Signals;
use crate::ease::smooth;
use crate::{BoneId, Signal};
use glam::{Affine3A, Vec3};

/// The most morphs of a generated mesh. The viewer's shaders have room for this many.
pub(crate) const MAX_MORPHS: usize = 64;

/// What a [`Morph`] at full weight adds to one vertex, at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    /// An index into the mesh's vertices.
    pub vertex: u32,
    /// Added to its position. In a generated mesh it is less than 1 along each axis.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
}

/// One way in which a mesh can change shape before its bones move it.
#[derive(Clone, Debug, PartialEq)]
pub struct Morph {
    /// Unique within the mesh.
    pub name: String,
    /// Only the vertices that it changes, in rising order.
    pub shifts: Vec<Shift>,
}

/// A weighted sum of signals, which sets one morph's weight between 0 and 1.
#[derive(Clone, Debug, PartialEq)]
pub struct MorphControl {
    /// An index into the mesh's morphs.
    pub morph: usize,
    /// Each signal with its weight.
    pub terms: Vec<(Signal, f32)>,
    /// For a morph of the eyelids, the weight to which a blink takes it. Lids then meet exactly,
    /// however wide or narrow an expression has them.
    pub in_a_blink: Option<f32>,
}

impl MorphControl {
    pub(super) fn apply(&self, signals: &Signals, weights: &mut [f32]) {
        let open = signals.sum(&self.terms).clamp(0.0, 1.0);
        if let Some(weight) = weights.get_mut(self.morph) {
            *weight = open + self.in_a_blink.map_or(0.0, |shut| (shut - open) * signals.blink);
        }
    }
}

/// A corrective blend shape: a morph that comes in as one side of a bone turns upward, so that cloth
/// falls on to a limb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corrective {
    /// An index into the mesh's morphs.
    pub morph: usize,
    /// The bone.
    pub bone: BoneId,
    /// That side, as a direction in the body's space at rest.
    pub side: Vec3,
    /// The upward share of that direction at which the morph begins, and is whole.
    pub range: [f32; 2],
}

impl Corrective {
    /// The morph's weight, given each bone's matrix from rest.
    pub fn weight(&self, bones: &[Affine3A]) -> f32 {
        let up = bones[self.bone.index()].transform_vector3(self.side).y;
        smooth((up - self.range[0]) / (self.range[1] - self.range[0]))
    }
}

/// The tail of [`Mesh::to_bytes`](super::Mesh::to_bytes): every shift, in the order of its vertex.
pub(super) fn write(morphs: &[Morph], vertices: usize, bytes: &mut Vec<u8>) {
    let numbered = morphs.iter().take(MAX_MORPHS).zip(0i16..);
    let mut shifts: Vec<_> = numbered
        .flat_map(|(morph, index)| morph.shifts.iter().map(move |it| (it, index)))
        .collect();
    shifts.sort_by_key(|(shift, _)| shift.vertex);
    let first = bytes.len();
    bytes.resize(first + vertices, 0);
    for (shift, _) in &shifts {
        bytes[first + shift.vertex as usize] += 1;
    }
    for &(shift, morph) in &shifts {
        let [x, y, z] = (shift.position * 32768.0).round().to_array().map(|part| part as i16);
        bytes.extend([x, y, z, morph].into_iter().flat_map(i16::to_le_bytes));
    }
    for (shift, _) in &shifts {
        let [x, y, z] = (shift.normal * 63.0).round().to_array().map(|part| part as i8 as u8);
        bytes.extend([x, y, z, 0]);
    }
}

#[cfg(test)]
mod tests {
    use crate::{BoneId, Finish, Mesh, Morph, Shift, Skin, Vertex};
    use glam::Vec3;
    use liveling_formula::Colour;

    fn dot(morphs: &[(&str, Vec3)]) -> Mesh {
        let vertex = Vertex {
            position: Vec3::ZERO,
            normal: Vec3::Z,
            colour: Colour::default(),
            finish: Finish::Skin,
            sway: 0.0,
            skin: Skin::rigid(BoneId(0)),
        };
        let morph = |&(name, position): &(&str, Vec3)| Morph {
            name: name.into(),
            shifts: vec![Shift { vertex: 0, position, normal: Vec3::ZERO }],
        };
        Mesh {
            vertices: vec![vertex],
            morphs: morphs.iter().map(morph).collect(),
            ..Mesh::default()
        }
    }

    #[test]
    fn joined_meshes_share_the_morphs_of_one_name() {
        let mut mesh = dot(&[("rise", Vec3::Y)]);
        mesh.append(&dot(&[("slide", Vec3::X), ("rise", Vec3::Y / 2.0)]));
        let places: Vec<_> = mesh.morphed(&[0.5, 1.0]).iter().map(|it| it.position).collect();
        assert_eq!(places, [Vec3::Y / 2.0, Vec3::new(1.0, 0.25, 0.0)]);
    }
}
