//! Holds a document to all that reading it relies on.

use ::gltf::accessor::Accessor;
use ::gltf::buffer::View;
use ::gltf::json::validation::{Checked, Error, Validate};
use ::gltf::{Document, Node, json};
use serde_json::Value;

/// The most items in one accessor. A sparse one can claim any number in a few bytes.
const MOST_ITEMS: usize = 16 << 20;

pub(super) fn document(whole: &Value) -> Result<Document, String> {
    let mut core = whole.clone();
    strip(&mut core);
    ["images", "extensionsUsed", "extensionsRequired"]
        .iter()
        .for_each(|key| _ = super::remove(&mut core, key));
    let root: json::Root =
        serde_json::from_value(core).map_err(|why| format!("this is not glTF: {why}"))?;
    // The crate's own check follows these indices before it has checked them, or never does.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut attributes = primitives.flat_map(|primitive| primitive.attributes.values());
    if let Some(bad) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(format!("a mesh names accessor {}, which is not there", bad.value()));
    }
    let channels = root.animations.iter().flat_map(|animation| &animation.channels);
    let mut targets = channels.map(|channel| &channel.target);
    if targets.any(|it| it.node.value() >= root.nodes.len() || it.path == Checked::Invalid) {
        return Err("an animation moves a node or a property that is not there".into());
    }
    let mut fault = None;
    root.validate(&root, json::Path::new, &mut |path, error| {
        if fault.is_none() && !is_harmless(path().as_str(), error) {
            fault = Some(format!("{}: {}", path(), error.to_string().to_lowercase()));
        }
    });
    fault.map_or(Ok(()), Err)?;
    let document = Document::from_json_without_validation(root);
    document.accessors().try_for_each(|accessor| check_accessor(&accessor))?;
    check_tree(&document)?;
    Ok(document)
}

/// The crate would refuse some of what a file may rightly have in these.
fn strip(value: &mut Value) {
    match value {
        Value::Object(keys) => {
            keys.retain(|key, _| key != "extras" && key != "extensions");
            keys.values_mut().for_each(strip);
        }
        Value::Array(items) => items.iter_mut().for_each(strip),
        _ => {}
    }
}

/// An accessor with no view is all zeros, a texture's source has been seen to, and bounds are not used.
fn is_harmless(path: &str, error: Error) -> bool {
    match path.rsplit('.').next().unwrap_or(path) {
        "bufferView" => error == Error::Missing,
        "source" | "min" | "max" | "byteStride" | "target" => true,
        _ => error == Error::Invalid && path.starts_with("samplers"),
    }
}

fn check_tree(document: &Document) -> Result<(), String> {
    let mut parents = vec![0_usize; document.nodes().len()];
    let nodes: Vec<_> = document.nodes().collect();
    nodes.iter().flat_map(Node::children).for_each(|child| parents[child.index()] += 1);
    if let Some(node) = parents.iter().position(|&count| count > 1) {
        return Err(format!("node {node} has more than one parent"));
    }
    let mut ahead: Vec<_> = (0..nodes.len()).filter(|&node| parents[node] == 0).collect();
    while let Some(node) = ahead.pop() {
        parents[node] = 0;
        ahead.extend(nodes[node].children().map(|child| child.index()));
    }
    let looped = parents.iter().position(|&count| count > 0);
    looped.map_or(Ok(()), |node| Err(format!("node {node} is in or under a loop of parents")))
}

fn check_accessor(accessor: &Accessor) -> Result<(), String> {
    let (index, count, size) = (accessor.index(), accessor.count(), accessor.size());
    let fits = |view: &View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let last = count.checked_sub(1).map(|before| before.saturating_mul(stride));
        let end = last.map(|last| last.saturating_add(offset).saturating_add(size));
        stride >= size && end.map_or(offset <= view.length(), |end| end <= view.length())
    };
    if count > MOST_ITEMS {
        return Err(format!(
            "accessor {index} has {count} items, and may have at most {MOST_ITEMS}"
        ));
    }
    let dense = accessor.view().is_none_or(|view| fits(&view, accessor.offset(), count, size));
    let sparse = accessor.sparse().is_none_or(|sparse| {
        let (places, values) = (sparse.indices(), sparse.values());
        fits(&places.view(), places.offset(), sparse.count(), places.index_type().size())
            && fits(&values.view(), values.offset(), sparse.count(), size)
    });
    (dense && sparse).then_some(()).ok_or_else(|| format!("accessor {index} runs past its view"))
}
