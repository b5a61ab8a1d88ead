//! A fingerprint of files. `build.rs` takes one of the engine's sources, and `export site` another
//! before it builds them, so that a site never gets an engine that its viewer was not made for.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// All that the engine for pages is built from.
pub const ENGINE: &[&str] = &[
    ".cargo/config.toml",
    "Cargo.lock",
    "Cargo.toml",
    "crates/liveling-anim/src",
    "crates/liveling-assets/src",
    "crates/liveling-compiler/src",
    "crates/liveling-engine/src",
    "crates/liveling-formula/src",
    "crates/liveling-host",
    "crates/liveling-looks/src",
    "crates/liveling-nav/src",
    "crates/liveling-recipes/src",
    "crates/liveling-sim/src",
    "crates/liveling-view/src",
    "crates/liveling-wasm",
    "worlds",
];

/// It fails if one of `sources` is not in `root`.
pub fn fingerprint(root: &Path, sources: &[&str]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    for source in sources {
        for file in files(&root.join(source))? {
            (file.strip_prefix(root).ok(), fs::read(&file)?).hash(&mut hasher);
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}

/// `path` if it is a file, and otherwise every file under it that is not hidden, in order.
pub fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            found.extend(files(&entry.path())?);
        }
    }
    found.sort();
    Ok(found)
}
