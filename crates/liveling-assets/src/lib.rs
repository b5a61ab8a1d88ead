//! Reads the models, levels, pictures and text files that authors bring.

mod animation;
mod character;
mod gltf;
mod handed;
mod level;
mod naming;
mod numbers;
mod obj;
mod paces;
mod patch;
mod png_file;
mod probes;
mod retarget;
mod skeleton;
mod standing;
mod surface;
pub mod svg;
mod table;
mod text;
mod texture;
mod vrm;

pub use self::gltf::container::foreign_format;
pub use character::{Handling, Model, Pick, Shape};
pub use handed::write_level;
pub use level::{LevelArt, LevelFile, Marker, Piece, marker_word, read_level};
pub use png_file::encode_png;
pub use table::{Table, TableRow};
pub use text::decode;
pub use texture::Texture;
pub use vrm::LookAt;

/// Gives the bytes of a file that a model names, by its path from the model.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// The most bytes in one model or picture.
pub const LARGEST_MODEL: usize = 128 << 20;

/// The other files that one names, by their paths from it: buffers, materials and pictures.
pub fn files_named(name: &str, bytes: &[u8]) -> Vec<String> {
    match name.rsplit('.').next().map(str::to_lowercase).as_deref() {
        Some("obj" | "mtl") if !bytes.starts_with(b"glTF") => obj::files_named(bytes),
        _ => gltf::Gltf::files_named(bytes),
    }
}

/// The path of a `file` that is named from within the file at `from`. Both paths start at the same
/// folder, and one that would leave it is refused.
pub fn beside(from: &str, file: &str) -> Result<String, String> {
    let outside = || format!("`{file}` is outside the folder: move it in, and name it from there");
    if file.starts_with(['/', '\\', '~']) || file.contains([':', '\0']) {
        return Err(outside());
    }
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in file.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(outside)?),
            part => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// The name that a file gives something if that is free, and otherwise one with its number.
fn unique(given: Option<&str>, what: &str, index: usize, taken: impl Fn(&str) -> bool) -> String {
    let given = given.filter(|name| !name.is_empty());
    let mut name = given.map_or_else(|| format!("{what}_{}", index + 1), String::from);
    while taken(&name) {
        name = format!("{name}_{}", index + 1);
    }
    name
}

#[cfg(test)]
mod tests {
    use super::beside;

    #[test]
    fn a_path_is_tidied_and_never_leaves_the_folder() {
        assert_eq!(beside("", r".\art\\hat.glb").unwrap(), "art/hat.glb");
        assert_eq!(beside("art/hats/top.gltf", "../top.bin").unwrap(), "art/top.bin");
        for file in ["../a.obj", "art/../../a.obj", "/a.obj", r"C:\a.obj", "file:///a.obj"] {
            assert!(beside("", file).unwrap_err().contains("outside the folder"), "{file}");
        }
    }
}
