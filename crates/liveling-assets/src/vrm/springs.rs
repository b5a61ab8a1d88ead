//! A VRM's spring bones and their colliders, as the engine's own.

use super::{Version, Vrm, number};
use crate::gltf::{items, whole};
use crate::skeleton::{Skeleton, Tree};
use glam::{Mat4, Vec3};
use liveling_anim::{Body, Collider, SpringBone, Tuning};
use serde_json::Value;
use std::f32::consts::TAU;

/// VRM's springs are tuned for Verlet steps at this rate.
const FRAMES_A_SECOND: f32 = 60.0;
/// In metres: the length of a bone of VRM 0.x that has no child.
const LAST_BONE: f32 = 0.07;
/// The furthest that one bone swings, in radians.
const LIMIT: f32 = 0.9;

/// One loose node, as its file gives it.
struct Loose<'a> {
    node: usize,
    tip: Option<usize>,
    settings: &'a Value,
    groups: &'a [Value],
}

impl<'a> Vrm<'a> {
    fn springs(self) -> &'a Value {
        self.json
            .get("secondaryAnimation")
            .unwrap_or(&self.file.json["extensions"]["VRMC_springBone"])
    }

    /// VRM 0.x writes its vectors as objects, with z as Unity has it.
    fn vector(self, value: &Value, usual: Vec3) -> Vec3 {
        match (value.is_null(), self.version) {
            (true, _) => usual,
            (_, Version::Zero) => {
                Vec3::from(["x", "y", "z"].map(|axis| number(&value[axis], 0.0)))
                    * Vec3::new(1.0, 1.0, -1.0)
            }
            _ => Vec3::from([0, 1, 2].map(|axis| number(&value[axis], 0.0))),
        }
    }

    fn loose(self, tree: &Tree) -> Vec<Loose<'a>> {
        let mut all = Vec::new();
        for group in items(&self.springs()["boneGroups"]).iter().take(256) {
            let under = tree.at_or_under(|node| {
                items(&group["bones"]).iter().any(|it| whole(it) == Some(node.index()))
            });
            all.extend(tree.order.iter().filter(|node| under[node.index()]).map(|node| Loose {
                node: node.index(),
                tip: node.children().next().map(|child| child.index()),
                settings: group,
                groups: items(&group["colliderGroups"]),
            }));
        }
        for spring in items(&self.springs()["springs"]) {
            all.extend(items(&spring["joints"]).windows(2).filter_map(|pair| {
                let (node, tip) = (self.node(&pair[0]["node"])?, self.node(&pair[1]["node"])?);
                Some(Loose {
                    node,
                    tip: Some(tip),
                    settings: &pair[0],
                    groups: items(&spring["colliderGroups"]),
                })
            }));
        }
        all
    }

    pub fn loose_nodes(self, tree: &Tree) -> impl Iterator<Item = usize> {
        self.loose(tree).into_iter().map(|loose| loose.node)
    }

    /// Adds the colliders, and gives a bit for each of those in each group.
    fn add_colliders(self, tree: &Tree, skeleton: &Skeleton, body: &mut Body) -> Vec<u128> {
        let bind = skeleton.rig.bind_pose();
        let mut add = |node: &Value, shape: &Value| {
            let node = self.node(node).filter(|_| body.colliders.len() < u128::BITS as usize)?;
            let (placed, bone) = (tree.placed[node]?, skeleton.carriers[node]);
            let start = self.vector(&shape["offset"], Vec3::ZERO);
            let into_bone = Mat4::from(bind[bone.index()].inverse()) * placed;
            let ends = [start, self.vector(&shape["tail"], start)]
                .map(|end| into_bone.transform_point3(end));
            body.colliders.push(Collider { bone, ends, radius: number(&shape["radius"], 0.0) });
            Some(1_u128 << (body.colliders.len() - 1))
        };
        let shared = items(&self.springs()["colliders"]).iter();
        let shared: Vec<_> = shared
            .map(|it| {
                add(&it["node"], it["shape"].get("sphere").unwrap_or(&it["shape"]["capsule"]))
            })
            .collect();
        let bits = |group: &Value| {
            let member = |it: &Value| match whole(it) {
                Some(index) => *shared.get(index)?,
                None => add(&group["node"], it),
            };
            items(&group["colliders"]).iter().filter_map(member).fold(0, |all, bit| all | bit)
        };
        items(&self.springs()["colliderGroups"]).iter().map(bits).collect()
    }

    /// The body is still in the file's space.
    pub fn add_springs(self, tree: &Tree, skeleton: &Skeleton, body: &mut Body) {
        let groups = self.add_colliders(tree, skeleton, body);
        for Loose { node, tip, settings, groups: met } in self.loose(tree) {
            let (Some(placed), true) = (tree.placed[node], skeleton.kept[node]) else { continue };
            let at = |node: Option<usize>| Some(tree.placed[node?]?.w_axis.truncate());
            let joint = placed.w_axis.truncate();
            let onward = || {
                at(tree.parents[node])
                    .map(|above| joint + (joint - above).normalize_or_zero() * LAST_BONE)
            };
            let Some(tip) = at(tip).or_else(onward).filter(|tip| tip.distance(joint) > 1e-5) else {
                continue;
            };
            // VRM 0.x misspells it.
            let stiffness =
                number(&settings["stiffness"], number(&settings["stiffiness"], 1.0)).max(0.05);
            let omega = (stiffness * FRAMES_A_SECOND / tip.distance(joint))
                .sqrt()
                .clamp(0.5 * TAU, 8.0 * TAU);
            let damping = (number(&settings["dragForce"], 0.5) * FRAMES_A_SECOND / (2.0 * omega))
                .clamp(0.15, 1.2);
            let tuning = Tuning { frequency: omega / TAU, damping, response: 0.0 };
            body.spring_bones.push(SpringBone {
                pull: self.vector(&settings["gravityDir"], Vec3::NEG_Y)
                    * number(&settings["gravityPower"], 0.0)
                    / stiffness,
                avoids: met
                    .iter()
                    .filter_map(|group| groups.get(whole(group)?))
                    .fold(0, |all, bits| all | bits),
                radius: number(&settings["hitRadius"], 0.0),
                ..SpringBone::new(
                    skeleton.carriers[node],
                    placed.inverse().transform_point3(tip),
                    tuning,
                    LIMIT,
                )
            });
        }
    }
}
