//! This computer's file system.

use liveling_host::{Disk, PathEntry};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fs, process};

pub struct LocalDisk;

impl Disk for LocalDisk {
    fn kind(&self, path: &Path) -> Option<PathEntry> {
        match fs::metadata(path) {
            Ok(found) if found.is_file() => Some(PathEntry::File),
            Ok(found) if found.is_dir() => Some(PathEntry::Folder),
            _ => fs::symlink_metadata(path).ok().map(|_| PathEntry::Other),
        }
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
    }

    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let draft = path.with_file_name(format!(".liveling-{}.part", process::id()));
        let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
        written.inspect_err(|_| _ = fs::remove_file(&draft))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }
}
