//! Which files make up a world, and the reading of them.

use crate::{Disk, Outcome, PathEntry};
use liveling_assets::LARGEST_MODEL;
use liveling_compiler::Source;
use liveling_engine::{Rules, compiled};
use liveling_formula::suggestion;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::Xxh3;

/// The file that makes a folder a world.
pub(crate) const MAIN_FILE: &str = "world.toml";
const MOST_FILES: usize = 64;
/// Enough to tell that a file is past the size that core accepts.
const MOST_BYTES: u64 = 4 << 20;

/// Where a world of someone's own lies.
struct WorldPaths {
    /// The folder that holds its files, as the user spelt it.
    folder: PathBuf,
    /// The real path of that folder, or of the one file that is the whole world.
    home: PathBuf,
    is_one_file: bool,
    paths: Vec<PathBuf>,
}

impl WorldPaths {
    fn of(disk: &dyn Disk, world: &Path) -> Result<Self, String> {
        let named = world.to_string_lossy();
        let failure = |error| format!("cannot read {named}: {error}");
        let Some(kind) = disk.kind(&spelt_out(world)).filter(|_| !named.is_empty()) else {
            let hint = suggestion(&named, liveling_worlds::names());
            return Err(format!("no folder, file or shipped world is called `{named}`{hint}"));
        };
        let is_one_file = kind == PathEntry::File && !is_main(world);
        let folder = match kind {
            PathEntry::Folder => world,
            PathEntry::File => world.parent().unwrap_or(world),
            PathEntry::Other => return Err(format!("{named} is neither a file nor a folder")),
        };
        let paths = match is_one_file {
            true => vec![world.into()],
            false => texts_in(disk, folder).map_err(failure)?,
        };
        if !is_one_file && !paths.iter().any(|path| is_main(path)) {
            return Err(format!("{named} is not a world: it has no {MAIN_FILE}"));
        }
        let home = disk.real(&spelt_out(if is_one_file { world } else { folder }));
        Ok(Self { folder: folder.into(), home: home.map_err(failure)?, is_one_file, paths })
    }

    fn name(&self) -> String {
        let name = if self.is_one_file { self.paths[0].file_stem() } else { self.home.file_name() };
        name.unwrap_or_default().to_string_lossy().nfc().collect::<String>()
    }

    fn text(&self, disk: &dyn Disk, path: &Path) -> Result<String, String> {
        let shown = path.display();
        let failure = |error| format!("cannot read {shown}: {error}");
        let real = disk.real(path).map_err(failure)?;
        if !real.starts_with(&self.home) {
            return Err(format!("{shown} leads outside the world's folder: copy the file in"));
        }
        let bytes = disk.read(&real, MOST_BYTES).map_err(failure)?;
        if bytes.len() as u64 >= MOST_BYTES {
            return Err(format!("{shown}: a world's file may be at most 1 MB"));
        }
        liveling_assets::decode(&bytes).map_err(|why| format!("{shown}:{why}"))
    }
}

/// A world's TOML files, and the folder that has the others.
pub struct Texts<'a> {
    /// With no assets yet.
    pub source: Source,
    folder: Option<(&'a dyn Disk, PathBuf)>,
}

impl From<Source> for Texts<'_> {
    fn from(source: Source) -> Self {
        Self { source, folder: None }
    }
}

impl Texts<'_> {
    pub(crate) fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let (disk, folder) = self.folder.as_ref().ok_or("it is not among this world's files")?;
        read_within(*disk, folder, name)
    }

    /// With every model, picture and table that it names.
    pub fn with_assets(mut self) -> Source {
        let source = std::mem::take(&mut self.source);
        if self.folder.is_some() { source.with_assets(|name| self.read(name)) } else { source }
    }
}

/// Reads a folder with a `world.toml`, a single file, or else the shipped world of that name.
///
/// Every `.toml` file in a folder is part of its world, and naming its `world.toml` is the same as
/// naming the folder.
pub fn texts<'a>(disk: &'a dyn Disk, world: &Path) -> Result<Texts<'a>, String> {
    // A folder with no TOML in it, such as an exported site, does not hide a shipped world.
    let is_own = match disk.kind(&spelt_out(world)) {
        Some(PathEntry::Folder) => !texts_in(disk, world).is_ok_and(|texts| texts.is_empty()),
        kind => kind.is_some(),
    };
    let name = world.to_string_lossy().to_lowercase();
    if !is_own && let Some(shipped) = Source::shipped(&name, liveling_worlds::FILES) {
        return Ok(shipped.into());
    }
    own_texts(disk, world)
}

/// As [`texts`], but never a shipped world.
pub fn own_texts<'a>(disk: &'a dyn Disk, world: &Path) -> Result<Texts<'a>, String> {
    let layout = WorldPaths::of(disk, world)?;
    if layout.paths.len() > MOST_FILES {
        let (named, count) = (world.display(), layout.paths.len());
        return Err(format!(
            "{named} has {count} TOML files, and a world has at most {MOST_FILES}"
        ));
    }
    let read = |path: &PathBuf| Ok((path.display().to_string(), layout.text(disk, path)?));
    let files = layout.paths.iter().map(read).collect::<Result<_, String>>()?;
    let source = Source::new(&layout.name(), files, liveling_worlds::FILES);
    Ok(Texts { source, folder: Some((disk, layout.folder)) })
}

/// The rules of the [`texts`] that `world` names. If the error is mistakes, it is a `Mistakes`.
pub fn load(disk: &dyn Disk, world: &Path) -> Outcome<Arc<Rules>> {
    Ok(crate::Game::default().compile(texts(disk, world)?)?)
}

/// The real path of a world's folder or single file. A shipped world has none.
pub fn home(disk: &dyn Disk, world: &Path) -> Option<PathBuf> {
    WorldPaths::of(disk, world).ok().map(|layout| layout.home)
}

/// Where a world's TOML files now are, and the models and pictures that its `source` names.
pub fn paths(disk: &dyn Disk, world: &Path, source: &Source) -> Vec<PathBuf> {
    let Ok(WorldPaths { folder, mut paths, .. }) = WorldPaths::of(disk, world) else {
        return Vec::new();
    };
    paths.extend(source.assets().map(|(name, _)| as_stored(disk, &folder, name)));
    paths
}

/// Changes whenever any of the files that these rules came from does.
pub fn digest(rules: &Rules) -> u64 {
    let texts = compiled(rules).source.files().iter().map(|(_, text)| text.as_bytes());
    digest_of(texts.chain(compiled(rules).source.assets().map(|(_, bytes)| bytes)))
}

pub(crate) fn digest_of<'a>(parts: impl Iterator<Item = &'a [u8]>) -> u64 {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.digest()
}

/// Reads a model or a picture by its path from a folder, unless a link leads out of that folder.
/// Of one that is too large, it reads only enough to tell.
pub fn read_within(disk: &dyn Disk, folder: &Path, name: &str) -> Result<Vec<u8>, String> {
    let why = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    };
    let folder = disk.real(&spelt_out(folder)).map_err(why)?;
    let path = disk.real(&as_stored(disk, &folder, name)).map_err(why)?;
    if !path.starts_with(&folder) {
        return Err("it leads outside the folder: copy the file in".into());
    }
    if disk.kind(&path) != Some(PathEntry::File) {
        return Err("it is not a file".into());
    }
    disk.read(&path, LARGEST_MODEL as u64 + 1).map_err(why)
}

/// A folder's TOML files, in order. Hidden ones are left out, since editors keep their own beside
/// the one that is open.
pub(crate) fn texts_in(disk: &dyn Disk, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = disk.list(&spelt_out(folder))?;
    names.retain(|name| name.to_lowercase().ends_with(".toml") && !name.starts_with('.'));
    names.sort();
    let paths = names.iter().map(|name| folder.join(name));
    Ok(paths.filter(|path| disk.kind(path) == Some(PathEntry::File)).collect())
}

/// The path of the file that `name` means. Some systems tell names apart by their letter case or
/// by how an accent is stored, and a world must read the same on all.
fn as_stored(disk: &dyn Disk, folder: &Path, name: &str) -> PathBuf {
    let folded = |name: &str| name.to_lowercase().nfc().collect::<String>();
    name.split('/').fold(spelt_out(folder), |folder, part| {
        if disk.kind(&folder.join(part)).is_some() {
            return folder.join(part);
        }
        let mut names = disk.list(&folder).unwrap_or_default();
        names.retain(|name| folded(name) == folded(part));
        folder.join(if let [only] = &names[..] { only } else { part })
    })
}

fn is_main(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MAIN_FILE))
}

/// The parent of a bare file name is the empty path, which no system takes.
fn spelt_out(path: &Path) -> PathBuf {
    if path.as_os_str().is_empty() { ".".into() } else { path.into() }
}
