//! What the extensions of VRM 0.x, VRM 1.0 and VRM Animation say of a glTF file.

mod springs;

use crate::character::Shape;
use crate::gltf::{Gltf, items, whole};
use crate::surface::{Target, targets_of};
use glam::Vec2;
use serde_json::Value;

/// The names that VRM 0.x gives its presets, with those of VRM 1.0.
const PRESETS: [(&str, &str); 14] = [
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

/// How a model's eyes follow what it looks at. Each pair is for sideways, and for up or down.
#[derive(Clone, Copy, Debug)]
pub struct LookAt {
    /// Whether they are moved by the shapes `lookLeft` and so on, and not by bones.
    pub by_shapes: bool,
    /// The angle from straight ahead, in radians, at which they go no further.
    pub range: Vec2,
    /// How far that is: radians of a bone's turn, or a shape's weight.
    pub most: Vec2,
}

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Zero,
    One,
    Animation,
}

#[derive(Clone, Copy)]
pub(crate) struct Vrm<'a> {
    file: &'a Gltf,
    version: Version,
    json: &'a Value,
}

fn number(value: &Value, usual: f32) -> f32 {
    value.as_f64().filter(|it| it.abs() < 1e6).map_or(usual, |it| it as f32)
}

fn entries(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    table.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

impl<'a> Vrm<'a> {
    pub fn of(file: &'a Gltf) -> Option<Self> {
        let names = [
            ("VRMC_vrm", Version::One),
            ("VRM", Version::Zero),
            ("VRMC_vrm_animation", Version::Animation),
        ];
        names.into_iter().find_map(|(name, version)| {
            Some(Self { file, version, json: file.json["extensions"].get(name)? })
        })
    }

    pub fn is_animation(self) -> bool {
        self.version == Version::Animation
    }

    fn node(self, index: &Value) -> Option<usize> {
        whole(index).filter(|&index| index < self.file.document.nodes().len())
    }

    /// Each bone's name in VRM 1.0, with its node.
    pub fn bones(self) -> Vec<(String, usize)> {
        let all = &self.json["humanoid"]["humanBones"];
        let old = items(all).iter().filter_map(|bone| {
            let name = bone["bone"].as_str()?.replace("ThumbProximal", "ThumbMetacarpal");
            Some((name.replace("ThumbIntermediate", "ThumbProximal"), bone))
        });
        let named = old.chain(entries(all).map(|(name, bone)| (name.into(), bone)));
        named.filter_map(|(name, bone)| Some((name, self.node(&bone["node"])?))).collect()
    }

    /// Each expression with its name in VRM 1.0.
    fn expressions(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let old =
            items(&self.json["blendShapeMaster"]["blendShapeGroups"]).iter().filter_map(|group| {
                let preset = group["presetName"]
                    .as_str()
                    .filter(|&name| name != "unknown" && !name.is_empty());
                let renamed = PRESETS.iter().find(|it| Some(it.0) == preset).map(|it| it.1);
                Some((renamed.or(preset).or(group["name"].as_str())?, group))
            });
        old.chain(
            ["preset", "custom"]
                .into_iter()
                .flat_map(move |set| entries(&self.json["expressions"][set])),
        )
    }

    /// In an animation, each expression with the node whose x is its weight.
    pub fn expression_nodes(self) -> impl Iterator<Item = (&'a str, usize)> {
        self.expressions().filter_map(move |(name, it)| Some((name, self.node(&it["node"])?)))
    }

    /// The expressions that move any morph target.
    pub fn shapes(self, targets: &[Target]) -> Vec<Shape> {
        let (list, unit) = if self.version == Version::Zero {
            ("binds", 100.0)
        } else {
            ("morphTargetBinds", 1.0)
        };
        let bound = |bind: &Value| {
            let is_meant = |node: &::gltf::Node| match whole(&bind["mesh"]) {
                Some(mesh) => node.mesh().is_some_and(|it| it.index() == mesh),
                None => whole(&bind["node"]) == Some(node.index()),
            };
            let morphs = self.file.document.nodes().filter(is_meant);
            let morphs = morphs
                .filter_map(|node| targets_of(targets, node.index()).nth(whole(&bind["index"])?));
            morphs.map(|morph| (morph, number(&bind["weight"], unit) / unit)).collect::<Vec<_>>()
        };
        let shape = |(name, expression): (&str, &Value)| Shape {
            name: name.into(),
            morphs: items(&expression[list]).iter().take(256).flat_map(bound).collect(),
            blinks: name == "blink",
        };
        self.expressions().take(256).map(shape).filter(|shape| !shape.morphs.is_empty()).collect()
    }

    pub fn look_at(self) -> Option<LookAt> {
        let (old, new) = (&self.json["firstPerson"], &self.json["lookAt"]);
        let by_shapes = old["lookAtTypeName"] == "BlendShape" || new["type"] == "expression";
        let (usual, unit) = if by_shapes { (1.0, 1.0) } else { (10.0, 1_f32.to_radians()) };
        let [sideways, upright] = ["HorizontalOuter", "VerticalDown"].map(|way| {
            let (old, new) = (&old[format!("lookAt{way}")], &new[format!("rangeMap{way}")]);
            let range = number(&new["inputMaxValue"], number(&old["xRange"], 90.0)).max(1.0);
            (
                range.to_radians(),
                unit * number(&new["outputScale"], number(&old["yRange"], usual)).abs(),
            )
        });
        let (range, most) = (Vec2::new(sideways.0, upright.0), Vec2::new(sideways.1, upright.1));
        (!self.is_animation()).then_some(LookAt { by_shapes, range, most })
    }

    pub fn losses(self) -> impl Iterator<Item = String> {
        let lists = ["materialValues", "materialColorBinds", "textureTransformBinds"];
        let painted = self
            .expressions()
            .filter(|(_, it)| lists.iter().any(|list| !items(&it[list]).is_empty()));
        let names: Vec<_> = painted.map(|it| it.0).collect();
        let painted = (!names.is_empty())
            .then(|| format!("these expressions change no material: {}", names.join(", ")));
        let looks = self.is_animation() && self.json["lookAt"].is_object();
        painted.into_iter().chain(looks.then(|| "where its eyes look is left to the world".into()))
    }
}
