//! Picks the nodes of a file that become bones.

use crate::gltf::Gltf;
use crate::numbers::rotation;
use ::gltf::Node;
use glam::{Affine3A, Mat4, Vec3};
use liveling_anim::{Bone, BoneId, ModelNode, Rig, Transform};

/// The first bone, which is not the file's. It scales the model and stands it on the ground.
const STAGE: &str = "stage";
pub(super) const MOST_BONES: usize = 1023;

/// The nodes of a scene, by their index in the file.
pub(super) struct Tree<'a> {
    /// Each after its parent.
    pub order: Vec<Node<'a>>,
    pub parents: Vec<Option<usize>>,
    /// Into the scene's space, at rest. A node that is not in the scene has none.
    pub placed: Vec<Option<Mat4>>,
}

pub(super) struct Skeleton {
    pub rig: Rig,
    /// For each node, its own bone or else the nearest above it.
    pub carriers: Vec<BoneId>,
    /// For each node, whether it is a bone.
    pub kept: Vec<bool>,
}

/// A scale of zero would leave no way back from the rest pose.
fn rest(node: &Node) -> Transform {
    let (translation, turn, scale) = node.transform().decomposed();
    let scale = scale.map(|part| if part.abs() > 1e-6 { part } else { 1e-6 });
    Transform {
        translation: Vec3::from(translation),
        rotation: rotation(turn),
        scale: Vec3::from(scale),
    }
}

impl<'a> Tree<'a> {
    pub fn new(file: &'a Gltf) -> Self {
        let count = file.document.nodes().len();
        let order = file.nodes();
        let (mut parents, mut placed) = (vec![None; count], vec![None; count]);
        for node in &order {
            let above = parents[node.index()].and_then(|parent: usize| placed[parent]);
            placed[node.index()] = Some(above.unwrap_or(Mat4::IDENTITY) * rest(node).matrix());
            node.children().for_each(|child| parents[child.index()] = Some(node.index()));
        }
        Self { order, parents, placed }
    }

    /// For each node, whether it or one above it passes a test.
    pub fn at_or_under(&self, test: impl Fn(&Node) -> bool) -> Vec<bool> {
        let mut marks = vec![false; self.parents.len()];
        for node in &self.order {
            marks[node.index()] =
                test(node) || self.parents[node.index()].is_some_and(|it| marks[it]);
        }
        marks
    }

    /// For each node, whether the file itself hides it.
    pub fn invisible(&self, file: &Gltf) -> Vec<bool> {
        self.at_or_under(|node| {
            file.json["nodes"][node.index()]["extensions"]["KHR_node_visibility"]["visible"]
                == false
        })
    }

    /// The nodes as a renderer is told of them, each on the first bone and with no morphs.
    pub fn model_nodes(&self, is_shown: impl Fn(usize) -> bool) -> Vec<ModelNode> {
        let node = |node: &Node| ModelNode {
            index: node.index(),
            bone: BoneId(0),
            rest: Affine3A::from_mat4(self.placed[node.index()].unwrap_or_default()),
            shown: node.mesh().is_some() && is_shown(node.index()),
            morphs: 0..0,
        };
        self.order.iter().map(node).collect()
    }

    /// Marks every ancestor of a marked node.
    pub fn spread_up(&self, marks: &mut [bool]) {
        for node in self.order.iter().rev().map(Node::index) {
            if let (true, Some(parent)) = (marks[node], self.parents[node]) {
                marks[parent] = true;
            }
        }
    }

    /// Makes bones of the `wanted` nodes and their ancestors. Where those are too many, the
    /// `vital` ones go first and the deepest of the rest are left out.
    pub fn skeleton(&self, mut wanted: Vec<bool>, mut vital: Vec<bool>) -> Skeleton {
        self.spread_up(&mut wanted);
        self.spread_up(&mut vital);
        let nodes = || self.order.iter().map(Node::index);
        let first = nodes().filter(|&node| vital[node]);
        let mut kept = vec![false; wanted.len()];
        let rest_of_them = nodes().filter(|&node| wanted[node] && !vital[node]);
        first.chain(rest_of_them).take(MOST_BONES).for_each(|node| kept[node] = true);

        let stage = Bone { name: STAGE.into(), parent: None, rest: Transform::at(Vec3::ZERO) };
        let (mut bones, mut carriers) = (vec![stage], vec![BoneId(0); kept.len()]);
        for node in &self.order {
            let above = self.parents[node.index()].map_or(BoneId(0), |parent| carriers[parent]);
            carriers[node.index()] = above;
            if kept[node.index()] {
                carriers[node.index()] = BoneId(bones.len() as u16);
                let name = super::unique(node.name(), "node", node.index(), |name| {
                    bones.iter().any(|bone| bone.name == name)
                });
                bones.push(Bone { name, parent: Some(above), rest: rest(node) });
            }
        }
        Skeleton { rig: Rig { bones }, carriers, kept }
    }
}
