//! Turns a world's files into rules, with whatever the host adds to the language.

use crate::disk::LocalDisk;
use crate::memory_files::MemoryFiles;
use liveling_compiler::Source;
use liveling_engine::{
    Argument, Arguments, Mistakes, Progress, Refusal, Rules, Turn, Type, compile_with,
};
use liveling_formula::suggestion;
use liveling_host::files;
use liveling_sim::extension::Extensions;
use liveling_worlds::FILES;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// Why a world could not be loaded.
#[derive(Clone, Debug)]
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

impl From<Mistakes> for LoadError {
    fn from(mistakes: Mistakes) -> Self {
        Self::Mistakes(mistakes)
    }
}

/// [`Loader::load`], with nothing registered.
pub fn load(world: impl AsRef<Path>) -> Result<Arc<Rules>, LoadError> {
    Loader::new().load(world)
}

/// [`Loader::shipped`], with nothing registered.
pub fn shipped(name: &str) -> Result<Arc<Rules>, LoadError> {
    Loader::new().shipped(name)
}

/// [`Loader::load_text`], with nothing registered.
pub fn load_text(name: &str, text: &str) -> Result<Arc<Rules>, Mistakes> {
    Loader::new().load_text(name, text)
}

/// Loads worlds that may use the functions and steps registered with it.
///
/// Their code is part of a world's rules, so the world is as deterministic as that code is. It must
/// give the same for the same arguments and keep no state. It may be run on any thread, and more or
/// less often than the world's files suggest.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    extensions: Extensions,
}

impl Loader {
    /// With nothing registered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Registers a function, which formulas call as `host.NAME(…)`.
    ///
    /// If `work` gives `None`, a NaN, an infinity or anything else that is not of the type that it
    /// `gives`, the formula gets `none`.
    ///
    /// # Errors
    ///
    /// If a name is taken or could not be spelt in a formula, there are more than 16 arguments, or it
    /// gives text.
    pub fn function<T: Into<Argument>>(
        &mut self,
        name: &str,
        takes: &[(&str, Type)],
        gives: Type,
        work: impl Fn(Arguments) -> T + Send + Sync + 'static,
    ) -> Result<&mut Self, Refusal> {
        self.extensions.add_function(name, takes, gives, Box::new(move |it| work(it).into()))?;
        Ok(self)
    }

    /// Registers a step, which a world takes as `{ host = "NAME", with = { … } }`.
    ///
    /// For one that the game itself carries out, `work` is `|_| Progress::Waiting`. The game finds it
    /// in [`Intent::actions`](crate::Intent::actions), and ends it with
    /// [`Input::finish`](crate::Input::finish).
    ///
    /// # Errors
    ///
    /// If a name is taken or could not be spelt in a formula, or there are more than 16 arguments.
    pub fn step(
        &mut self,
        name: &str,
        takes: &[(&str, Type)],
        work: impl Fn(&mut Turn) -> Progress + Send + Sync + 'static,
    ) -> Result<&mut Self, Refusal> {
        self.extensions.add_step(name, takes, Box::new(work))?;
        Ok(self)
    }

    /// Loads a folder with a `world.toml`, a single file, or a shipped world by its name.
    ///
    /// Every `.toml` file in a folder is part of its world, and naming its `world.toml` is the same as
    /// naming the folder. A folder or file wins over a shipped world of the same name.
    pub fn load(&self, world: impl AsRef<Path>) -> Result<Arc<Rules>, LoadError> {
        Ok(self.compile(&files::source(&LocalDisk, world.as_ref()).map_err(LoadError::Files)?)?)
    }

    /// Loads the shipped world of this name, whatever is on disk.
    pub fn shipped(&self, name: &str) -> Result<Arc<Rules>, LoadError> {
        let source = Source::shipped(name, FILES).ok_or_else(|| {
            let hint = suggestion(name, liveling_worlds::names());
            LoadError::Files(format!("no shipped world is called `{name}`{hint}"))
        })?;
        Ok(self.compile(&source)?)
    }

    /// Loads a world from the text of one file. It may build on the shipped worlds and packages.
    pub fn load_text(&self, name: &str, text: &str) -> Result<Arc<Rules>, Mistakes> {
        self.compile(&Source::new(name, vec![(format!("{name}.toml"), text.into())], FILES))
    }

    /// Loads a folder that is in memory. Each file is its path from that folder, with `/` between
    /// the parts, and its bytes.
    ///
    /// It is read as a folder called `name` on disk would be, so it needs a `world.toml`.
    pub fn load_files<'a>(
        &self,
        name: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<Arc<Rules>, LoadError> {
        let source = files::own_source(&MemoryFiles::new(name, files), Path::new(name));
        Ok(self.compile(&source.map_err(LoadError::Files)?)?)
    }

    fn compile(&self, source: &Source) -> Result<Arc<Rules>, Mistakes> {
        compile_with(source, liveling_looks::RECIPES, &self.extensions)
    }
}
