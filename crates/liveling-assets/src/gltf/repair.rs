//! Mends the small breaches of the specification that exporters commit, and takes out what is not used.

use super::{items, named, objects, remove, remove_extension, whole};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// A scale of zero would leave no way back from the rest pose, so it is made this small.
const LEAST_SCALE: f64 = 1e-4;

pub(super) fn mend(json: &mut Value, losses: &mut Vec<String>) {
    keep_one_scene(json, losses);
    remove(json, "cameras");
    remove_extension(json, "KHR_lights_punctual");
    for node in objects(json, "nodes") {
        remove(node, "camera");
        remove_extension(node, "KHR_lights_punctual");
        let scale = node.get_mut("scale").and_then(Value::as_array_mut).into_iter().flatten();
        scale
            .filter(|it| it.as_f64().is_some_and(|it| it.abs() < 1e-9))
            .for_each(|it| *it = LEAST_SCALE.into());
    }
    objects(json, "materials").for_each(keep_diffuse);
    let (mut has_lines, mut has_pointers) = (false, false);
    for primitives in
        objects(json, "meshes").filter_map(|mesh| mesh.get_mut("primitives")?.as_array_mut())
    {
        let is_line = |primitive: &Value| whole(&primitive["mode"]).is_some_and(|mode| mode < 4);
        has_lines |= primitives.iter().any(is_line);
        primitives.retain(|it| !is_line(it) && !it["attributes"]["POSITION"].is_null());
        let attributes =
            primitives.iter_mut().filter_map(|it| it.get_mut("attributes")?.as_object_mut());
        attributes.for_each(|all| all.retain(|name, _| !name.starts_with('_')));
    }
    for channels in
        objects(json, "animations").filter_map(|it| it.get_mut("channels")?.as_array_mut())
    {
        for target in channels
            .iter_mut()
            .filter_map(|it| it.get_mut("target"))
            .filter(|it| it["path"] == "pointer")
        {
            let plain = plain_target(target);
            has_pointers |= plain.is_none();
            *target = plain.unwrap_or_default();
        }
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
    losses.extend(has_lines.then(|| "its points and lines are not drawn".into()));
    losses.extend(
        has_pointers
            .then(|| "KHR_animation_pointer: its clips move only nodes and morph targets".into()),
    );
}

/// The target that a pointer names, if a channel could have named it.
fn plain_target(target: &Value) -> Option<Value> {
    let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str()?;
    let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    let is_plain = ["translation", "rotation", "scale", "weights"].contains(&path);
    is_plain.then_some(json!({ "node": node.parse::<u32>().ok()?, "path": path }))
}

/// Renderers have dropped the specular and glossiness model, and would show such a material white.
fn keep_diffuse(material: &mut Value) {
    let Some(old) = remove_extension(material, "KHR_materials_pbrSpecularGlossiness") else {
        return;
    };
    let mut new = json!({ "metallicFactor": 0, "roughnessFactor": 0.8 });
    for (from, to) in [("diffuseFactor", "baseColorFactor"), ("diffuseTexture", "baseColorTexture")]
    {
        old.get(from).inspect(|&value| new[to] = value.clone());
    }
    material["pbrMetallicRoughness"] = new;
}

/// It is the default scene, unless that is empty. With no scene at all, every node is shown.
fn keep_one_scene(json: &mut Value, losses: &mut Vec<String>) {
    let scenes =
        || items(&json["scenes"]).iter().filter(|scene| !items(&scene["nodes"]).is_empty());
    let chosen =
        Some(named(&json["scenes"], &json["scene"])).filter(|it| !items(&it["nodes"]).is_empty());
    let children = |node: usize| items(&json["nodes"][node]["children"]).iter().filter_map(whole);
    let all = 0..items(&json["nodes"]).len();
    let mut roots: Vec<_> = if let Some(scene) = chosen.or(scenes().next()) {
        items(&scene["nodes"]).iter().filter_map(whole).collect()
    } else {
        let parented: BTreeSet<_> = all.clone().flat_map(children).collect();
        all.filter(|node| !parented.contains(node)).collect()
    };
    losses.extend(
        scenes().nth(1).map(|_| "it has several scenes, and only the default one is shown".into()),
    );
    let (mut below, mut ahead) = (BTreeSet::new(), roots.clone());
    while let Some(node) = ahead.pop() {
        ahead.extend(children(node).filter(|&child| below.insert(child)));
    }
    // A root that is listed twice, or lies under another, is shown once.
    let mut listed = BTreeSet::new();
    roots.retain(|&root| !below.contains(&root) && listed.insert(root));
    for children in
        objects(json, "nodes").filter_map(|node| node.get_mut("children")?.as_array_mut())
    {
        children.retain(|child| whole(child).is_none_or(|child| !listed.contains(&child)));
    }
    (json["scene"], json["scenes"]) = (json!(0), json!([{ "nodes": roots }]));
}
