//! Puts a site into a folder, where it replaces only what an earlier export wrote.

use super::{Files, SERVICE_WORKER};
use crate::{Disk, Outcome, PathEntry};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

const RECORD: &str = "liveling-site.json";
/// More bytes than any file of a site has.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// The [`seal`] of each file that was written.
    written: BTreeMap<String, String>,
}

/// A folder, and what was last exported into it.
pub struct Earlier<'a> {
    disk: &'a dyn Disk,
    folder: &'a Path,
    record: Record,
}

/// It overlooks carriage returns, which version control adds and takes away.
fn seal(bytes: &[u8]) -> String {
    let bytes: Vec<_> = bytes.iter().copied().filter(|&byte| byte != b'\r').collect();
    format!("{:016x}", xxh3_64(&bytes))
}

impl<'a> Earlier<'a> {
    pub fn find(disk: &'a dyn Disk, folder: &'a Path) -> Outcome<Self> {
        if !matches!(disk.kind(folder), None | Some(PathEntry::Folder)) {
            return Err(format!("{} is not a folder: name one with -o", folder.display()).into());
        }
        let mut earlier = Self { disk, folder, record: Record::default() };
        if disk.kind(&folder.join(RECORD)).is_some() {
            let record = earlier.read(RECORD).and_then(|json| serde_json::from_slice(&json).ok());
            earlier.record = record.ok_or_else(|| earlier.refusal(&[RECORD]))?;
        }
        Ok(earlier)
    }

    /// Writes nothing if it would have to write over a file that is not as an export left it.
    pub fn replace(&self, site: &Files) -> Outcome {
        let written: BTreeMap<_, _> =
            site.iter().map(|(path, bytes)| (path.clone(), seal(bytes))).collect();
        let is_theirs = |path: &&str| !self.is_free(path, &written[*path]);
        let theirs: Vec<_> = site.keys().map(String::as_str).filter(is_theirs).collect();
        if !theirs.is_empty() {
            return Err(self.refusal(&theirs).into());
        }
        // A browser that sees the new service worker fetches all the rest.
        let (last, first): (Vec<_>, _) = site.iter().partition(|file| file.0 == SERVICE_WORKER);
        for (path, bytes) in first.into_iter().chain(last) {
            self.write(path, bytes)?;
        }
        for (path, sealed) in self.record.written.iter().filter(|it| !site.contains_key(it.0)) {
            if self.read(path).is_some_and(|bytes| seal(&bytes) == *sealed) {
                let path = self.folder.join(path);
                let failure = |why| format!("cannot remove {}: {why}", path.display());
                self.disk.remove(&path).map_err(failure)?;
            }
        }
        self.write(RECORD, &serde_json::to_vec_pretty(&Record { written })?)
    }

    /// Whether nothing would be lost by writing a file with this seal here.
    fn is_free(&self, path: &str, new: &str) -> bool {
        if self.disk.kind(&self.folder.join(path)).is_none() {
            let mut folders = Path::new(path).ancestors().skip(1);
            let kind = |folder: &Path| self.disk.kind(&self.folder.join(folder));
            return folders.all(|folder| matches!(kind(folder), None | Some(PathEntry::Folder)));
        }
        let there = self.read(path).map(|bytes| seal(&bytes));
        there.is_some_and(|there| there == new || self.record.written.get(path) == Some(&there))
    }

    /// Nothing unless it is a file inside the folder.
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let real = self.disk.real(&self.folder.join(path)).ok()?;
        let is_inside = real.starts_with(self.disk.real(self.folder).ok()?);
        (is_inside && matches!(self.disk.kind(&real), Some(PathEntry::File)))
            .then(|| self.disk.read(&real, MOST_BYTES).ok())?
    }

    fn write(&self, path: &str, bytes: &[u8]) -> Outcome {
        let path = self.folder.join(path);
        let failure = |why| format!("cannot write {}: {why}", path.display()).into();
        self.disk.write(&path, bytes).map_err(failure)
    }

    fn refusal(&self, paths: &[&str]) -> String {
        format!(
            "nothing was written, since {} has files in the way that are not as an export left \
             them: {}. Move them, or name another folder",
            self.folder.display(),
            paths.join(", ")
        )
    }
}
