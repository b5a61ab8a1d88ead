//! Opens a glTF file, and checks it so far that reading its numbers cannot fail.

use crate::ReadFile;
use ::gltf::accessor::Accessor;
use ::gltf::buffer::{Buffer, Source, View};
use ::gltf::{Document, Node, json};
use base64::Engine;
use glam::Mat4;
use percent_encoding::percent_decode_str;

/// The most items in one accessor. A sparse one can claim any number in a few bytes.
const MOST_ITEMS: usize = 16 << 20;
/// Extensions without which the geometry cannot be read.
const PACKED: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
];

/// A `.glb` or `.gltf` file in which every index, view and accessor is within bounds.
///
/// Whoever reads an accessor must still see that its type is the one that they expect.
pub struct Gltf {
    /// What the file says.
    pub document: Document,
    /// The bytes of each buffer.
    pub buffers: Vec<Vec<u8>>,
    /// For each mesh, the names of its morph targets, as far as it gives them.
    pub morph_names: Vec<Vec<String>>,
}

impl Gltf {
    /// `read` gives the bytes of a file that this one names, by its path from this one.
    pub fn open(bytes: &[u8], read: ReadFile) -> Result<Self, String> {
        if bytes.len() > super::LARGEST_MODEL {
            return Err(format!("a model may be at most {} MB", super::LARGEST_MODEL >> 20));
        }
        let (text, blob) = split(bytes)?;
        let document = validate(parse(text)?)?;
        let mut total = 0;
        let buffers = document.buffers().map(|buffer| {
            let bytes = load(&buffer, blob, read)?;
            total += bytes.len();
            let most = super::LARGEST_MODEL;
            (total <= most).then_some(bytes).ok_or(format!("its buffers pass {} MB", most >> 20))
        });
        let buffers = buffers.collect::<Result<_, _>>()?;
        let file = Self { buffers, document, morph_names: morph_names(text) };
        file.document.views().try_for_each(|view| file.check_view(&view))?;
        file.document.accessors().try_for_each(|accessor| check_accessor(&accessor))?;
        file.check_tree()?;
        Ok(file)
    }

    /// The other files that hold this one's buffers and pictures. None if it is no glTF file.
    pub fn files_named(bytes: &[u8]) -> Vec<String> {
        let root = split(bytes).and_then(|(text, _)| parse(text)).unwrap_or_default();
        let buffers = root.buffers.into_iter().filter_map(|buffer| buffer.uri);
        let addresses = buffers.chain(root.images.into_iter().filter_map(|image| image.uri));
        addresses.filter(|uri| !uri.starts_with("data:")).map(|uri| path_of(&uri)).collect()
    }

    /// The bytes of a buffer, as the readers of the `gltf` crate ask for them.
    pub fn data(&self, buffer: Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(Vec::as_slice)
    }

    /// The bytes of a picture, as they are stored.
    pub(super) fn image(&self, index: usize, read: ReadFile) -> Result<Vec<u8>, String> {
        let image = self.document.as_json().images.get(index).ok_or("it is not there")?;
        match (image.buffer_view.and_then(|it| self.document.views().nth(it.value())), &image.uri) {
            (Some(view), _) => {
                Ok(self.buffers[view.buffer().index()][view.offset()..][..view.length()].into())
            }
            (None, Some(uri)) => fetch(uri, read),
            (None, None) => Err("it has no data".into()),
        }
    }

    /// Each node of the scene after its parent, with its transform into the scene's space.
    pub fn placed_nodes(&self) -> Vec<(Node<'_>, Mat4)> {
        let document = &self.document;
        let mut parented = vec![false; document.nodes().len()];
        document
            .nodes()
            .flat_map(|node| node.children())
            .for_each(|it| parented[it.index()] = true);
        let roots: Vec<_> = match document.default_scene().or_else(|| document.scenes().next()) {
            Some(scene) => scene.nodes().collect(),
            None => document.nodes().collect(),
        };
        let local = |node: &Node| Mat4::from_cols_array_2d(&node.transform().matrix());
        // A root that is listed twice, or is also a child, is placed once.
        let mut first = |node: &Node| !std::mem::replace(&mut parented[node.index()], true);
        let roots = roots.into_iter().filter(|root| first(root));
        let mut placed: Vec<_> = roots.map(|root| (root.clone(), local(&root))).collect();
        let mut next = 0;
        while let Some((parent, above)) = placed.get(next).cloned() {
            placed.extend(parent.children().map(|child| (child.clone(), above * local(&child))));
            next += 1;
        }
        placed
    }

    fn check_view(&self, view: &View) -> Result<(), String> {
        let end = view.offset().saturating_add(view.length());
        let fits = end <= self.buffers[view.buffer().index()].len();
        fits.then_some(()).ok_or_else(|| format!("view {} runs past its buffer", view.index()))
    }

    fn check_tree(&self) -> Result<(), String> {
        let mut parents = vec![0_usize; self.document.nodes().len()];
        let nodes: Vec<_> = self.document.nodes().collect();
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
}

/// The JSON, and the binary chunk of a `.glb`.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    Ok(match bytes.strip_prefix(b"glTF") {
        Some([2, 0, 0, 0, _, _, _, _, chunks @ ..]) => {
            let cut_short = || String::from("the file is cut short");
            let (text, rest) = chunk(chunks).ok_or_else(cut_short)?;
            let blob = (!rest.is_empty()).then(|| chunk(rest).ok_or_else(cut_short)).transpose()?;
            (text, blob.map(|blob| blob.0))
        }
        Some(header) if header.len() < 8 => return Err("the file is cut short".into()),
        Some(_) => return Err("this is not version 2 of glTF: export it again as that".into()),
        None => (bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), None),
    })
}

fn parse(text: &[u8]) -> Result<json::Root, String> {
    json::Root::from_slice(text).map_err(|why| format!("this is not glTF: {why}"))
}

/// By custom, these are among a mesh's `extras`.
fn morph_names(text: &[u8]) -> Vec<Vec<String>> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Meshes {
        meshes: Vec<serde_json::Value>,
    }
    let Meshes { meshes } = serde_json::from_slice(text).unwrap_or_default();
    let names =
        |mesh: &serde_json::Value| serde::Deserialize::deserialize(&mesh["extras"]["targetNames"]);
    meshes.iter().map(|mesh| names(mesh).unwrap_or_default()).collect()
}

/// The first chunk's content, and what follows it.
fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.get(4..)?.split_at_checked(u32::from_le_bytes(*length) as usize)
}

fn validate(mut root: json::Root) -> Result<Document, String> {
    if let Some(packed) = root.extensions_required.iter().find(|name| PACKED.contains(&&***name)) {
        return Err(format!("its meshes are packed with {packed}: export it without compression"));
    }
    // The rest are about materials and textures, which the geometry does without.
    root.extensions_required.clear();
    // The crate's own check follows these indices before it has checked them, or never does.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut attributes = primitives.flat_map(|primitive| primitive.attributes.values());
    if let Some(bad) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(format!("a mesh names accessor {}, which is not there", bad.value()));
    }
    let channels = root.animations.iter().flat_map(|animation| &animation.channels);
    let mut targets = channels.map(|channel| &channel.target);
    let unknown = json::validation::Checked::Invalid;
    if targets.any(|it| it.node.value() >= root.nodes.len() || it.path == unknown) {
        return Err("an animation moves a node or a property that is not there".into());
    }
    Document::from_json(root).map_err(|why| match why {
        ::gltf::Error::Validation(faults) if !faults.is_empty() => {
            format!("{}: {}", faults[0].0, faults[0].1.to_string().to_lowercase())
        }
        why => why.to_string(),
    })
}

fn path_of(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into()
}

fn fetch(uri: &str, read: ReadFile) -> Result<Vec<u8>, String> {
    if !uri.starts_with("data:") {
        return read(&path_of(uri));
    }
    let digits = uri.split_once(";base64,").map(|parts| parts.1);
    let engine = base64::engine::general_purpose::STANDARD;
    digits.and_then(|digits| engine.decode(digits).ok()).ok_or("it is not valid base64".into())
}

fn load(buffer: &Buffer, blob: Option<&[u8]>, read: ReadFile) -> Result<Vec<u8>, String> {
    let index = buffer.index();
    let bytes = match buffer.source() {
        Source::Bin => blob.ok_or(format!("buffer {index} has no data"))?.to_vec(),
        Source::Uri(uri) => fetch(uri, read).map_err(|why| format!("buffer {index}: {why}"))?,
    };
    (bytes.len() >= buffer.length()).then_some(bytes).ok_or(format!("buffer {index} is cut short"))
}

fn check_accessor(accessor: &Accessor) -> Result<(), String> {
    let (index, count, size) = (accessor.index(), accessor.count(), accessor.size());
    let fits = |view: &View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let last = count.checked_sub(1).map(|before| before.saturating_mul(stride));
        let end = last.map(|last| last.saturating_add(offset).saturating_add(size));
        stride >= size && end.is_some_and(|end| end <= view.length())
    };
    if !(1..=MOST_ITEMS).contains(&count) {
        return Err(format!("accessor {index} has {count} items, and may have 1 to {MOST_ITEMS}"));
    }
    let dense = accessor.view().is_none_or(|view| fits(&view, accessor.offset(), count, size));
    let sparse = accessor.sparse().is_none_or(|sparse| {
        let (places, values) = (sparse.indices(), sparse.values());
        fits(&places.view(), places.offset(), sparse.count(), places.index_type().size())
            && fits(&values.view(), values.offset(), sparse.count(), size)
    });
    (dense && sparse).then_some(()).ok_or_else(|| format!("accessor {index} runs past its view"))
}
