//! Decides whether an output may take a file's place, and writes whole files.
//!
//! An output replaces only an earlier output of its own kind, and never what the command reads.

use super::Outcome;
use crate::disk::LocalDisk;
use liveling::Rules;
use liveling_engine::compiled;
use liveling_host::files;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// The bytes at a file's start that tell what it is. A glTF file names its maker after its accessors.
const TELLING: u64 = 4 << 20;

/// What an output holds.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "save"), expect(dead_code))]
pub enum Content {
    Events,
    Trace,
    Inputs,
    Report,
    Model,
    Picture,
    Snapshot,
    List,
    Lines,
}

impl Content {
    fn name(self) -> &'static str {
        match self {
            Self::Events => "a file of events",
            Self::Trace => "a trace",
            Self::Inputs => "a file of recorded inputs",
            Self::Report => "a report",
            Self::Model => "a model that liveling exported",
            Self::Picture => "a PNG picture",
            Self::Snapshot => "a snapshot",
            Self::List => "a list",
            Self::Lines => "a gettext template",
        }
    }

    /// Whether a file that starts like this is one.
    fn matches(self, start: &[u8]) -> bool {
        let has = |text: &str| start.windows(text.len()).any(|part| part == text.as_bytes());
        let second_key = || start.strip_prefix(b"{\"time\":")?.split(|&byte| byte == b'"').nth(1);
        match self {
            Self::Events => second_key() == Some(&b"event"[..]),
            Self::Trace => start.starts_with(b"time,id,name,kind,"),
            // People put spaces where `replay` puts none.
            Self::Inputs => {
                matches!(second_key(), Some(b"visitor" | b"action"))
                    && start.get(8).is_some_and(u8::is_ascii_digit)
            }
            Self::Report => start.starts_with(b"<!doctype html>") && has(": how alive is it?<"),
            Self::Model => start.starts_with(b"glTF") && has("\"generator\":\"liveling "),
            Self::Picture => start.starts_with(b"\x89PNG"),
            Self::Snapshot => start.starts_with(b"liveling") && start.contains(&0),
            Self::Lines => {
                start.starts_with(b"msgid \"\"") && has("\nmsgctxt ") && !has("\"Language: ")
            }
            // Plain text has no mark. It is enough that it is not data, and ends as a list does.
            Self::List => {
                let is_whole = (start.len() as u64) < TELLING;
                let ends =
                    start.ends_with(b"\n\n") || start.starts_with(b"[") && start.ends_with(b"]\n");
                !start.contains(&0) && !start.starts_with(b"{\"") && (ends || !is_whole)
            }
        }
    }
}

/// The files that a command reads or writes, by their real paths.
#[derive(Default)]
pub struct Guard(Vec<PathBuf>);

impl Guard {
    pub fn reading(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(paths.into_iter().map(|path| real(path.as_ref())).collect())
    }

    /// Adds the texts, levels, models and pictures of the world that the user named as `world`.
    pub fn add_world(&mut self, world: &Path, rules: &Rules) {
        self.0.extend(
            files::paths(&LocalDisk, world, &compiled(rules).source).iter().map(|path| real(path)),
        );
    }

    /// Takes a path for an output, unless writing there would lose something.
    pub fn claim(&mut self, path: &Path, content: Content) -> Outcome {
        // Standard output is the user's to direct, even into a file.
        if path.parent().is_some_and(|it| it == Path::new("/dev") || it == Path::new("/dev/fd")) {
            return Ok(());
        }
        let (shown, place) = (path.display(), real(path));
        let mut start = Vec::new();
        if place.is_file() {
            let read = File::open(&place).and_then(|it| it.take(TELLING).read_to_end(&mut start));
            read.map_err(|why| format!("cannot write {shown}: {why}"))?;
        }
        // Nothing in these two says that liveling wrote them.
        let is_unmarked = matches!(content, Content::Picture | Content::List) && !start.is_empty();
        let name = place.to_string_lossy().to_lowercase();
        let why = if self.0.contains(&place)
            || [".toml", ".backup", ".save-journal"].iter().any(|ending| name.ends_with(ending))
            || start.starts_with(b"SQLite format")
            || (is_unmarked && is_of_a_world(&place))
        {
            "is needed for something else: write to another file".into()
        } else if !start.is_empty() && !content.matches(&start) {
            format!("exists, and is not {}: write to another file, or remove it", content.name())
        } else {
            self.0.push(place);
            return Ok(());
        };
        Err(format!("{shown} {why}").into())
    }

    /// Claims a path, and writes the whole file or leaves what was there.
    pub fn write(&mut self, path: &Path, content: Content, bytes: &[u8]) -> Outcome {
        self.claim(path, content)?;
        write_whole(path, bytes)
    }
}

/// For a path that has been claimed.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Outcome {
    let failure = |error| format!("cannot write {}: {error}", path.display()).into();
    // A link, a pipe or a device is written through.
    if path.symlink_metadata().is_ok_and(|there| !there.is_file()) {
        return fs::write(path, bytes).map_err(failure);
    }
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let write = || -> io::Result<()> {
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft))).map_err(failure)
}

/// One spelling for each file, whether or not it exists yet.
fn real(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let in_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| whole.clone())
}

/// Whether a world beside this file, or in a folder above it, reads it.
fn is_of_a_world(file: &Path) -> bool {
    let entries = file.ancestors().skip(1).flat_map(fs::read_dir).flatten().flatten();
    let mut worlds = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")));
    worlds.any(|world| {
        let source = files::own_texts(&LocalDisk, &world).map(files::Texts::with_assets);
        let paths = source.map(|source| files::paths(&LocalDisk, &world, &source));
        paths.is_ok_and(|paths| paths.iter().any(|path| real(path) == file))
    })
}
