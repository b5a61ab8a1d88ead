//! Finds a world's files, on disk or among those that ship, and hands them to core.

use liveling_core::model::LARGEST_MODEL;
use liveling_core::{Mistakes, Rules, Source, suggestion};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

const MAIN_FILE: &str = "world.toml";
const MOST_FILES: usize = 64;
/// Enough to tell that a file is past the size that core accepts.
const MOST_BYTES: u64 = 4 << 20;

/// Why a world could not be loaded.
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadError {
    /// Its files could not be found or read. The text says which, and why.
    Files(String),
    /// Its files have mistakes.
    Mistakes(Mistakes),
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Files(why) => out.write_str(why),
            Self::Mistakes(mistakes) => mistakes.fmt(out),
        }
    }
}

impl std::error::Error for LoadError {}

/// Loads a shipped world by its name, a folder with a `world.toml`, or a single file.
///
/// Every `.toml` file in a folder is part of its world, and naming its `world.toml` is the same as
/// naming the folder. A folder or file wins over a shipped world of the same name.
pub fn load(world: impl AsRef<Path>) -> Result<Arc<Rules>, LoadError> {
    compile(&source(world.as_ref()).map_err(LoadError::Files)?).map_err(LoadError::Mistakes)
}

/// Loads the shipped world of this name, whatever is on disk.
pub fn shipped(name: &str) -> Result<Arc<Rules>, LoadError> {
    let missing = || {
        format!("no shipped world is called `{name}`{}", suggestion(name, liveling_worlds::names()))
    };
    let source =
        Source::shipped(name, liveling_worlds::FILES).ok_or_else(|| LoadError::Files(missing()))?;
    compile(&source).map_err(LoadError::Mistakes)
}

/// Loads a world from the text of one file. It may build on the shipped worlds and packages.
pub fn load_text(name: &str, text: &str) -> Result<Arc<Rules>, Mistakes> {
    compile(&Source::new(name, vec![(format!("{name}.toml"), text.into())], liveling_worlds::FILES))
}

fn compile(source: &Source) -> Result<Arc<Rules>, Mistakes> {
    Rules::load(source, liveling_looks::RECIPES)
}

fn is_main(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MAIN_FILE))
}

fn source(world: &Path) -> Result<Source, String> {
    let named = world.to_string_lossy();
    let shipped = || Source::shipped(&named.to_lowercase(), liveling_worlds::FILES);
    let (home, paths) = if world.is_file() && !is_main(world) {
        (world.with_extension(""), vec![world.into()])
    } else if world.exists() {
        let folder = if world.is_dir() { world } else { world.parent().unwrap_or(world) };
        let paths = world_files(folder).map_err(|error| format!("cannot read {named}: {error}"))?;
        if !paths.iter().any(|path| is_main(path)) {
            return shipped().ok_or(format!("{named} is not a world: it has no {MAIN_FILE}"));
        }
        (Path::new(".").join(folder).canonicalize().unwrap_or(folder.into()), paths)
    } else {
        let hint = suggestion(&named, liveling_worlds::names());
        return shipped()
            .ok_or(format!("no folder, file or shipped world is called `{named}`{hint}"));
    };
    if paths.len() > MOST_FILES {
        return Err(format!(
            "{named} has {} TOML files, and a world has at most {MOST_FILES}",
            paths.len()
        ));
    }
    let files = paths.iter().map(|path| Ok((path.display().to_string(), read_text(path)?)));
    let name = home.file_name().unwrap_or_default().to_string_lossy();
    let source = Source::new(&name, files.collect::<Result<_, String>>()?, liveling_worlds::FILES);
    let folder = paths[0].parent().unwrap_or(Path::new(""));
    Ok(source.with_assets(|name| read_within(folder, name)))
}

/// Reads a model or a picture by its path from a folder, unless a link leads out of that folder.
/// Of one that is too large, it reads only enough to tell.
#[doc(hidden)]
pub fn read_within(folder: &Path, name: &str) -> Result<Vec<u8>, String> {
    let why = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    };
    let folder = Path::new(".").join(folder).canonicalize().map_err(why)?;
    let path = folder.join(name).canonicalize().map_err(why)?;
    if !path.starts_with(&folder) {
        return Err("it leads outside the folder: copy the file in".into());
    }
    if !path.is_file() {
        return Err("it is not a file".into());
    }
    let (mut bytes, file) = (Vec::new(), fs::File::open(path).map_err(why)?);
    file.take(LARGEST_MODEL as u64 + 1).read_to_end(&mut bytes).map_err(why)?;
    Ok(bytes)
}

/// Hidden files are left out, since editors keep their own beside the one that is open.
fn world_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(Path::new(".").join(folder))? {
        let name = entry?.file_name();
        let (path, name) = (folder.join(&name), name.to_string_lossy().to_lowercase());
        if name.ends_with(".toml") && !name.starts_with('.') && path.is_file() {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    if bytes.len() as u64 == MOST_BYTES {
        return Err(format!("{}: a world's file may be at most 1 MB", path.display()));
    }
    liveling_core::decode(&bytes).map_err(|why| format!("{}:{why}", path.display()))
}
