//! What `check` says of a glTF model.

use crate::files::read_within;
use crate::{Disk, Entry, Outcome};
use liveling_anim::Joint;
use liveling_assets::Model;
use serde_json::{Map, json};
use std::path::Path;

pub(super) fn is_model(disk: &dyn Disk, path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["glb", "gltf"].iter().any(|known| ending.eq_ignore_ascii_case(known))
        && disk.kind(path) != Some(Entry::Folder)
}

/// Each joint that was found, with its node's name.
fn bones(model: &Model) -> impl Iterator<Item = (&str, &str)> {
    Joint::all().filter_map(|joint| {
        Some((joint.name(), &*model.body.rig.bones[model.joints[joint.index()]?.index()].name))
    })
}

fn as_json(model: &Model) -> String {
    let clips = model.body.clips.iter().map(|clip| {
        let name = if model.unnamed.contains(&clip.name) { "" } else { &clip.name };
        json!({"name": name, "seconds": rounded(clip.seconds), "play_as": clip.name})
    });
    let bones: Map<_, _> = bones(model).map(|(joint, node)| (joint.into(), node.into())).collect();
    let report = json!({
        "height": rounded(model.height),
        "clips": clips.collect::<Vec<_>>(),
        "bones": bones,
        "morphs": model.channels().collect::<Vec<_>>(),
        "meshes": model.parts,
        "losses": model.losses,
    });
    report.to_string()
}

/// With the digits that it has as an `f32`, and no more.
fn rounded(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

fn as_text(name: &str, model: &Model) -> String {
    let (body, usual) = (&model.body, model.usual_height());
    let mut lines = vec![format!(
        "{name} is {:.3} high, with {} triangles on {} bones",
        model.height,
        body.mesh.triangles.len(),
        body.rig.bones.len() - 1
    )];
    if usual != model.height {
        lines.push(format!("That is hardly in metres, so with no `height` it is made {usual} m"));
    }
    lines.extend(model.losses.iter().map(|loss| format!("Note: {loss}")));
    let mut section = |title: &str, rows: Vec<(&str, String)>| {
        let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0).min(60);
        lines.extend((!rows.is_empty()).then(|| format!("\n{title}")));
        lines.extend(
            rows.iter().map(|(key, text)| format!("  {key:width$}  {text}").trim_end().into()),
        );
    };
    let clips = body.clips.iter().map(|clip| {
        let role = match body.paces.iter().find(|pace| pace.clip.name == clip.name) {
            Some(pace) if pace.speed > 0.0 => format!("for going at {:.2} m/s", pace.speed * usual),
            Some(_) => "for standing".into(),
            None => String::new(),
        };
        (&*clip.name, format!("{:6.2} s  {role}", clip.seconds))
    });
    section("Clips", clips.collect());
    let morphs = body.mesh.morphs.iter().zip(model.channels());
    section(
        "Morphs",
        morphs.map(|(it, field)| (&*it.name, format!("follows `{field}`"))).collect(),
    );
    section("Meshes", model.parts.iter().map(|part| (&**part, String::new())).collect());
    section("Bones", bones(model).map(|(joint, node)| (joint, node.into())).collect());
    lines.push(match model.missing_joint() {
        None => "\nIt has a person's bones.".into(),
        Some(joint) => {
            format!("\nIt is not taken for a person, since no bone is its `{}`.", joint.name())
        }
    });
    lines.join("\n")
}

/// Reads a model, with the files beside it that it names.
pub fn read(disk: &dyn Disk, path: &Path) -> Result<Model, String> {
    let failure = |why: String| format!("cannot use {}: {why}", path.display());
    let folder = path.parent().unwrap_or(path);
    let real = disk.real(path).unwrap_or(path.into());
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let bytes = read_within(disk, real.parent().unwrap_or(folder), &name).map_err(failure)?;
    let beside = |file: &str| {
        let bytes = read_within(disk, folder, &liveling_assets::beside("", file)?);
        bytes.map_err(|why| format!("`{file}`: {why}"))
    };
    Model::read(&bytes, &beside, &Default::default()).map_err(failure)
}

pub(super) fn describe(disk: &dyn Disk, path: &Path, json: bool) -> Outcome<String> {
    let (model, name) = (read(disk, path)?, path.display().to_string());
    Ok(if json { as_json(&model) } else { as_text(&name, &model) })
}
