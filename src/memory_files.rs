//! A folder that is held in memory.

use liveling_host::{Disk, PathEntry};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Each file's bytes by its path. It is only for reading.
pub struct MemoryFiles<'a>(BTreeMap<PathBuf, &'a [u8]>);

impl<'a> MemoryFiles<'a> {
    pub fn new(folder: &str, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let placed = files.into_iter().map(|(path, bytes)| (Path::new(folder).join(path), bytes));
        Self(placed.collect())
    }
}

impl Disk for MemoryFiles<'_> {
    fn kind(&self, path: &Path) -> Option<PathEntry> {
        let first = self.0.keys().find(|file| file.starts_with(path))?;
        Some(if first == path { PathEntry::File } else { PathEntry::Folder })
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| path.into()).ok_or(ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let names = self.0.keys().filter_map(|file| file.strip_prefix(folder).ok()?.iter().next());
        let names: BTreeSet<_> = names.map(|name| name.to_string_lossy().into_owned()).collect();
        Ok(names.into_iter().collect())
    }

    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let bytes = self.0.get(path).ok_or(ErrorKind::NotFound)?;
        Ok(bytes[..most.min(bytes.len() as u64) as usize].into())
    }

    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn remove(&self, _: &Path) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }
}
