//! What `check` says of a model or a level.

use crate::files::read_within;
use crate::{Disk, Outcome, PathEntry};
use liveling_anim::Joint;
use liveling_assets::{LevelFile, Marker, Model, ReadFile, Shape, foreign_format, marker_word};
use serde_json::{Map, Value, json};
use std::path::Path;

pub(super) fn is_model(disk: &dyn Disk, path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    let is_read = ["glb", "gltf", "vrm", "vrma", "obj"]
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known));
    (is_read || foreign_format(&path.to_string_lossy()).is_some())
        && disk.kind(path) != Some(PathEntry::Folder)
}

/// Each joint that was found, with its node's name.
fn bones(model: &Model) -> impl Iterator<Item = (&str, &str)> {
    Joint::all().filter_map(|joint| {
        Some((joint.name(), &*model.body.rig.bones[model.joints[joint.index()]?.index()].name))
    })
}

fn as_json(model: &Model) -> Value {
    let clips = model.body.clips.iter().map(|clip| {
        let name = if model.unnamed.contains(&clip.name) { "" } else { &clip.name };
        json!({"name": name, "seconds": rounded(clip.seconds), "play_as": clip.name})
    });
    let bones: Map<_, _> = bones(model).map(|(joint, node)| (joint.into(), node.into())).collect();
    json!({
        "height": rounded(model.height),
        "clips": clips.collect::<Vec<_>>(),
        "bones": bones,
        "morphs": model.shapes.iter().map(Shape::field).collect::<Vec<_>>(),
        "meshes": model.parts,
        "losses": model.losses,
    })
}

/// With the digits that it has as an `f32`, and no more.
fn rounded(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

fn section(title: &str, rows: &[(&str, String)]) -> Vec<String> {
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0).min(60);
    let lines = rows.iter().map(|(key, text)| format!("  {key:width$}  {text}").trim_end().into());
    rows.first().map(|_| format!("\n{title}")).into_iter().chain(lines).collect()
}

fn as_text(name: &str, model: &Model) -> String {
    let (body, usual) = (&model.body, model.usual_height);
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
    let mut section = |title: &str, rows: Vec<(&str, String)>| lines.extend(section(title, &rows));
    let clips = body.clips.iter().map(|clip| {
        let role = match body.paces.iter().find(|pace| pace.clip.name == clip.name) {
            Some(pace) if pace.speed > 0.0 => format!("for going at {:.2} m/s", pace.speed * usual),
            Some(_) => "for standing".into(),
            None if model.passes_over(clip) => {
                "not for going: its feet do not carry it forward".into()
            }
            None => String::new(),
        };
        (&*clip.name, format!("{:6.2} s  {role}", clip.seconds))
    });
    section("Clips", clips.collect());
    section(
        "Morphs",
        model.shapes.iter().map(|it| (&*it.name, format!("follows `{}`", it.field()))).collect(),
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

/// Opens a file, with the files beside it that it names.
fn open<T>(
    disk: &dyn Disk,
    path: &Path,
    open: impl Fn(&str, &[u8], ReadFile) -> Result<T, String>,
) -> Result<T, String> {
    let folder = path.parent().unwrap_or(path);
    let real = disk.real(path).unwrap_or(path.into());
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let bytes = read_within(disk, real.parent().unwrap_or(folder), &name)?;
    let beside = |file: &str| {
        let bytes = read_within(disk, folder, &liveling_assets::beside("", file)?);
        bytes.map_err(|why| format!("`{file}`: {why}"))
    };
    open(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes, &beside)
}

/// Reads a model, with the files beside it that it names.
pub fn read(disk: &dyn Disk, path: &Path) -> Result<Model, String> {
    let read = |name: &str, bytes: &[u8], beside: ReadFile| match foreign_format(name) {
        Some(advice) => Err(advice.into()),
        None => Model::read(name, bytes, beside, &Default::default()),
    };
    open(disk, path, read).map_err(|why| format!("cannot use {}: {why}", path.display()))
}

/// A file with no rig may be a level, and an OBJ file can be nothing else.
pub(super) fn describe(disk: &dyn Disk, path: &Path, json: bool) -> Outcome<String> {
    let (name, level) = (path.display().to_string(), || open(disk, path, LevelFile::open));
    let (mut report, mut lines, level) =
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("obj")) {
            let level = level()?;
            let ground = level.level(&[])?.0;
            let (count, [low, high]) = (ground.triangles().len(), ground.bounds());
            let [wide, tall, deep] = (high - low).to_array();
            let size = format!("{wide:.1} m by {deep:.1} m, and {tall:.1} m high");
            let notes = level.losses.iter().map(|loss| format!("Note: {loss}"));
            let lines = [format!("{name} is a level of {count} triangles, {size}")]
                .into_iter()
                .chain(notes)
                .collect();
            (json!({"losses": level.losses}), lines, Some(level))
        } else {
            let model = read(disk, path)?;
            (
                as_json(&model),
                vec![as_text(&name, &model)],
                (model.body.rig.bones.len() == 1).then(|| level().ok()).flatten(),
            )
        };
    let markers = level.as_ref().map_or(&[][..], |level| &level.markers);
    let formula = |marker: &Marker| format!("level.{}", marker_word(&marker.name));
    let entry = |it: &Marker| json!({"name": it.name, "formula": formula(it), "at": it.position.to_array().map(rounded), "extras": it.extras});
    report["markers"] = markers.iter().map(entry).collect();
    let row = |it: &'_ Marker| {
        let extras = it.extras.iter().map(|(key, value)| format!(", {key} = {value}"));
        [format!("`{}` is {:.2}", formula(it), it.position)].into_iter().chain(extras).collect()
    };
    lines.extend(section(
        "Markers, as a level",
        &markers.iter().map(|it| (&*it.name, row(it))).collect::<Vec<_>>(),
    ));
    Ok(if json { report.to_string() } else { lines.join("\n") })
}
