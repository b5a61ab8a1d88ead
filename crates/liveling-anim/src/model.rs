//! An artist's file within a mesh. A renderer draws the file itself, and takes the poses of its nodes
//! and the weights of its morphs from the body.

use crate::BoneId;
use glam::Affine3A;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// What a renderer is given of a model or a level.
pub struct ModelFile {
    /// Its path from the world's folder.
    pub name: String,
    /// As binary glTF with one scene, its pictures inside it, no compressed geometry and no clips.
    pub glb: Vec<u8>,
    /// Of those bytes.
    pub hash: u64,
    /// The glTF extensions that they use.
    pub extensions: Vec<String>,
}

impl PartialEq for ModelFile {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl fmt::Debug for ModelFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("ModelFile").field("name", &self.name).finish_non_exhaustive()
    }
}

/// One node of a file's scene.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelNode {
    /// In the file.
    pub index: usize,
    /// Its own bone, or else the nearest above it.
    pub bone: BoneId,
    /// Into the scene's space, at rest.
    pub rest: Affine3A,
    /// Whether it has a mesh that is to be drawn.
    pub shown: bool,
    /// The body's morphs that are its mesh's targets.
    pub morphs: Range<usize>,
}

/// One copy of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelInstance {
    /// The file.
    pub file: Arc<ModelFile>,
    /// Each after its parent.
    pub nodes: Arc<[ModelNode]>,
    /// From the scene's space to the body's, at rest.
    pub placing: Affine3A,
}

impl ModelInstance {
    /// Fixes it whole to one bone of another body, as a hat is.
    pub fn fix_to(&mut self, bone: BoneId) {
        let fixed = |node: &ModelNode| ModelNode { bone, morphs: 0..0, ..*node };
        self.nodes = self.nodes.iter().map(fixed).collect();
    }
}
