//! Finds a world's files, on disk or among those that ship, and hands them to core.

use crate::disk::LocalDisk;
use liveling_core::{Mistakes, Rules, Source, suggestion};
use liveling_host::files::source;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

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
    let source = source(&LocalDisk, world.as_ref()).map_err(LoadError::Files)?;
    compile(&source).map_err(LoadError::Mistakes)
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
