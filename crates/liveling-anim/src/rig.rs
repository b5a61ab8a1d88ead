//! A tree of bones, laid out as glTF lays out its nodes.

use glam::{Affine3A, Quat, Vec3};

/// The most bones of a generated body. The viewer's shaders have room for this many.
pub const MAX_BONES: usize = 64;

/// A bone's place in its [`Rig`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoneId(pub u16);

impl BoneId {
    /// For indexing a slice with an entry for each bone.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A scaling, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's space.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Along the bone's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// A translation alone.
    pub fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn matrix(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// One joint of a [`Rig`].
#[derive(Clone, Debug)]
pub struct Bone {
    /// Unique within the rig.
    pub name: String,
    /// Always earlier in the rig.
    pub parent: Option<BoneId>,
    /// Relative to the parent, in the pose in which the mesh was made.
    pub rest: Transform,
}

/// Bones, each after its parent. A body stands on the origin and faces +z, with +x on its left.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// A body that never changes shape has none.
    pub bones: Vec<Bone>,
}

impl Rig {
    /// Each bone's rest transform in the body's space.
    pub fn bind_pose(&self) -> Vec<Affine3A> {
        let rest: Vec<_> = self.bones.iter().map(|bone| bone.rest).collect();
        let mut pose = vec![Affine3A::IDENTITY; rest.len()];
        self.chain(&rest, &mut pose);
        pose
    }

    /// Takes each bone's transform from its parent's space into the body's.
    pub fn chain(&self, locals: &[Transform], posed: &mut [Affine3A]) {
        for (index, (bone, local)) in self.bones.iter().zip(locals).enumerate() {
            let parent = bone.parent.map_or(Affine3A::IDENTITY, |parent| posed[parent.index()]);
            posed[index] = parent * local.matrix();
        }
    }
}
