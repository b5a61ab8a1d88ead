//! Reads the glTF file that a table names, with the keys beside it that say how to take it.

use crate::author::mistake::suggestion;
use crate::author::reader::Reader;
use crate::author::tree::Node;
use crate::body::{Clip, Joint};
use crate::model::{Handling, Model, Pick};
use glam::Vec3;
use std::sync::Arc;

const PACES: [&str; 3] = ["idle", "walk", "run"];
/// The keys that may stand beside a model's file.
pub(super) const KEYS: [&str; 7] = ["bones", "hide", "only", "faces", PACES[0], PACES[1], PACES[2]];
const DIRECTIONS: [(&str, Vec3); 4] =
    [("+z", Vec3::Z), ("-z", Vec3::NEG_Z), ("+x", Vec3::X), ("-x", Vec3::NEG_X)];

/// A file as it was read, so that kinds that are alike share one reading.
pub(in crate::author) type Reading = (String, Handling, Result<Arc<Model>, String>);

impl Reader<'_> {
    /// `key` holds the file's name. A `humanoid` one must have a person's bones.
    pub(super) fn model(&mut self, table: &Node, key: &str, humanoid: bool) -> Option<Arc<Model>> {
        let handling = self.handling(table);
        let Some(node) = table.get(key) else {
            self.fail(table.place, format!("this needs `{key}`, the name of a .glb or .gltf file"));
            return None;
        };
        let file = self.asset(node)?;
        let known = self.models.iter().find(|it| it.0 == file.name && it.1 == handling);
        let model = known.map(|it| it.2.clone()).unwrap_or_else(|| {
            let beside = |name: &str| Ok(self.rules.source.asset(&file.name, name)?.bytes.to_vec());
            let model = Model::read(&file.bytes, &beside, &handling).map(Arc::new);
            self.models.push((file.name.clone(), handling, model.clone()));
            model
        });
        let model = model.and_then(|model| match model.missing_joint().filter(|_| humanoid) {
            Some(joint) => Err(format!(
                "its clips are not a person's, since no bone is its `{}`: name that in `bones`",
                joint.name()
            )),
            None => Ok(model),
        });
        model
            .map_err(|why| self.fail(node.place, format!("cannot use `{}`: {why}", file.name)))
            .ok()
    }

    /// The clips of every model that has been read.
    pub(in crate::author) fn model_clips(&self) -> impl Iterator<Item = &Clip> {
        let models = self.models.iter().filter_map(|reading| reading.2.as_ref().ok());
        models.flat_map(|model| &model.body.clips).map(|clip| &**clip)
    }

    fn handling(&mut self, table: &Node) -> Handling {
        let mut texts = |key: &str| {
            let items = table.get(key).into_iter().flat_map(Node::items);
            items.filter_map(|item| self.text(item).map(String::from)).collect()
        };
        let (hide, only) = (texts("hide"), texts("only"));
        let paces = PACES.map(|key| match table.get(key) {
            None => Pick::ByName,
            Some(node) if node.is_off() => Pick::Nothing,
            Some(node) => self.text(node).map_or(Pick::ByName, |name| Pick::Named(name.into())),
        });
        let names = DIRECTIONS.map(|direction| direction.0);
        let faces = table.get("faces").and_then(|node| self.choice(node, "direction", &names));
        let faces = faces.map(|index| DIRECTIONS[index].1);
        Handling { bones: self.bones(table.get("bones")), hide, only, paces, faces }
    }

    /// A joint may be written `leftUpperArm` or `left_upper_arm`.
    fn bones(&mut self, table: Option<&Node>) -> Vec<(Joint, String)> {
        let mut bones = Vec::new();
        for entry in self.named(table) {
            let key = entry.key.replace('_', "");
            match Joint::all().find(|joint| joint.name().eq_ignore_ascii_case(&key)) {
                Some(joint) => {
                    bones.extend(self.text(&entry.node).map(|name| (joint, name.into())))
                }
                None => {
                    let hint = suggestion(&key, Joint::all().map(Joint::name));
                    self.fail(entry.place, format!("no joint is called `{}`{hint}", entry.key));
                }
            }
        }
        bones
    }
}
