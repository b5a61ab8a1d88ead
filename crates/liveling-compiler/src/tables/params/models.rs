//! Reads the glTF file that a table names, with the keys beside it that say how to take it.

use crate::reader::Reader;
use crate::syntax::source::assets;
use crate::syntax::tree::Node;
use glam::Vec3;
use liveling_anim::{Clip, Joint};
use liveling_assets::{Handling, Model, Pick};
use liveling_formula::suggestion;
use std::sync::Arc;

const PACES: [&str; 3] = ["idle", "walk", "run"];

pub(crate) const DIRECTIONS: [(&str, Vec3); 4] =
    [("+z", Vec3::Z), ("-z", Vec3::NEG_Z), ("+x", Vec3::X), ("-x", Vec3::NEG_X)];

/// A file as it was read, so that kinds that are alike share one reading.
pub type Reading = (String, Handling, Result<Arc<Model>, String>);

/// `key` holds the file's name. A `humanoid` one must have a person's bones.
pub(crate) fn read_model(
    reader: &mut Reader,
    table: &Node,
    key: &str,
    humanoid: bool,
) -> Option<Arc<Model>> {
    let handling = read_handling(reader, table);
    let Some(node) = table.get(key) else {
        reader.fail(
            table.place,
            format!("this needs `{key}`, the name of a .glb, .gltf or .vrm file"),
        );
        return None;
    };
    let file = assets::read_art(reader, node)?;
    let known = reader.models.iter().find(|it| it.0 == file.name && it.1 == handling);
    let model = known.map(|it| it.2.clone()).unwrap_or_else(|| {
        let beside = |name: &str| Ok(reader.source.asset(&file.name, name)?.bytes.to_vec());
        let model = Model::read(&file.name, &file.bytes, &beside, &handling).map(Arc::new);
        model.iter().for_each(|model| reader.note_losses(&file.name, &model.losses));
        reader.models.push((file.name.clone(), handling, model.clone()));
        model
    });
    let model = model.and_then(|model| match model.missing_joint().filter(|_| humanoid) {
        Some(joint) => Err(format!(
            "its clips are not a person's, since no bone is its `{}`: name that in `bones`",
            joint.name()
        )),
        None if !humanoid && model.body.mesh.triangles.is_empty() => {
            Err("it has only clips: give it to a body in `clips`".into())
        }
        None => Ok(model),
    });
    let drawn = model.iter().filter(|_| !humanoid).flat_map(|model| &model.body.mesh.models);
    reader.presentation.files.extend(drawn.map(|model| model.file.clone()));
    model.map_err(|why| reader.fail(node.place, format!("cannot use `{}`: {why}", file.name))).ok()
}

/// The clips of every model that has been read.
pub(crate) fn model_clips<'r>(reader: &'r Reader) -> impl Iterator<Item = &'r Clip> {
    let models = reader.models.iter().filter_map(|reading| reading.2.as_ref().ok());
    models.flat_map(|model| &model.body.clips).map(|clip| &**clip)
}

fn read_handling(reader: &mut Reader, table: &Node) -> Handling {
    let mut texts = |key: &str| {
        let items = table.get(key).into_iter().flat_map(Node::items);
        items.filter_map(|item| reader.text(item).map(String::from)).collect()
    };
    let (hide, only) = (texts("hide"), texts("only"));
    let paces = PACES.map(|key| match table.get(key) {
        None => Pick::ByName,
        Some(node) if node.is_off() => Pick::Nothing,
        Some(node) => reader.text(node).map_or(Pick::ByName, |name| Pick::Named(name.into())),
    });
    let names = DIRECTIONS.map(|direction| direction.0);
    let faces = table.get("faces").and_then(|node| reader.choice(node, "direction", &names));
    let faces = faces.map(|index| DIRECTIONS[index].1);
    Handling { bones: read_bones(reader, table.get("bones")), hide, only, paces, faces }
}

/// A joint may be written `leftUpperArm` or `left_upper_arm`.
fn read_bones(reader: &mut Reader, table: Option<&Node>) -> Vec<(Joint, String)> {
    let mut bones = Vec::new();
    for entry in reader.named(table) {
        let key = entry.key.replace('_', "");
        match Joint::all().find(|joint| joint.name().eq_ignore_ascii_case(&key)) {
            Some(joint) => bones.extend(reader.text(&entry.node).map(|name| (joint, name.into()))),
            None => {
                let hint = suggestion(&key, Joint::all().map(Joint::name));
                reader.fail(entry.place, format!("no joint is called `{}`{hint}", entry.key));
            }
        }
    }
    bones
}
