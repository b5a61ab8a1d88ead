//! The bytes round a glTF document, and the formats that are mistaken for it.

use crate::LARGEST_MODEL;
use serde_json::Value;

const FBX: &str = "this is an FBX file: import it into Blender and export it as glTF 2.0, or convert it with FBX2glTF";
const BVH: &str = "this is BVH motion capture: import it into Blender, and export the armature with its animation as glTF 2.0";
const VERSION_1: &str =
    "this is glTF 1.0: convert it to 2.0, as with `npx gltf-pipeline -i old.gltf -o new.glb`";
const BLEND: &str = "this is Blender's own file: export it from there as glTF 2.0";
const POINTER: &str = "this is only a Git LFS pointer to the file: run `git lfs pull`";

/// The endings of other formats' files, each with what to do about it.
const ENDINGS: [(&str, &str); 3] = [(".fbx", FBX), (".bvh", BVH), (".blend", BLEND)];
/// How those files start, whatever they are called.
const SIGNATURES: [(&[u8], &str); 6] = [
    (b"Kaydara FBX", FBX),
    (b"; FBX", FBX),
    (b"HIERARCHY", BVH),
    (b"BLENDER", BLEND),
    (b"glTF\x01", VERSION_1),
    (b"version https://git-lfs", POINTER),
];

/// What a file is and how to convert it, if its name is that of a format that is not read.
pub fn foreign_format(name: &str) -> Option<&'static str> {
    ENDINGS.iter().find(|it| name.to_lowercase().ends_with(it.0)).map(|it| it.1)
}

/// The document, which is an object, and the binary chunk of a `.glb`.
pub(super) fn unpack(bytes: &[u8]) -> Result<(Value, Option<&[u8]>), String> {
    if bytes.len() > LARGEST_MODEL {
        return Err(format!("a model may be at most {} MB", LARGEST_MODEL >> 20));
    }
    if let Some((_, advice)) = SIGNATURES.iter().find(|it| bytes.starts_with(it.0)) {
        return Err((*advice).into());
    }
    let (text, blob) = split(bytes)?;
    let json: Value =
        serde_json::from_slice(text).map_err(|why| format!("this is not glTF: {why}"))?;
    match json["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => Ok((json, blob)),
        _ if json["meshes"].is_object() || json["nodes"].is_object() => Err(VERSION_1.into()),
        Some(version) if version.starts_with('1') => Err(VERSION_1.into()),
        _ => Err("this is not glTF 2.0: its `asset` gives no such `version`".into()),
    }
}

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

/// The first chunk's content, and what follows it.
fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.get(4..)?.split_at_checked(u32::from_le_bytes(*length) as usize)
}

/// A `.glb` file.
pub(crate) fn pack(json: &Value, data: &[u8]) -> Vec<u8> {
    let text = json.to_string();
    let mut bytes = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
    for (kind, content, padding) in [(b"JSON", text.as_bytes(), b' '), (b"BIN\0", data, 0)] {
        bytes.extend((content.len().next_multiple_of(4) as u32).to_le_bytes());
        bytes.extend(kind);
        bytes.extend(content);
        bytes.resize(bytes.len().next_multiple_of(4), padding);
    }
    let length = bytes.len() as u32;
    bytes[8..12].copy_from_slice(&length.to_le_bytes());
    bytes
}
