//! The file system, as a host hands it in.

use std::io;
use std::path::{Path, PathBuf};

/// What lies at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathEntry {
    /// A file, or a link to one.
    File,
    /// A folder, or a link to one.
    Folder,
    /// Anything else, such as a pipe or a link that leads nowhere.
    Other,
}

/// Somewhere that worlds are kept. No path that it is given is empty.
pub trait Disk {
    /// What lies there, if anything.
    fn kind(&self, path: &Path) -> Option<PathEntry>;

    /// The absolute path, with every link followed.
    fn real(&self, path: &Path) -> io::Result<PathBuf>;

    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;

    /// A file's bytes, up to the `most` that are wanted.
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>>;

    /// Writes a file whole or not at all, and makes the folders that lead to it.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Removes a file.
    fn remove(&self, path: &Path) -> io::Result<()>;
}
