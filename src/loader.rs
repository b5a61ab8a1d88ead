//! Turns a world's files into rules, with whatever the host adds to the language.

use crate::disk::LocalDisk;
use crate::memory_files::MemoryFiles;
use liveling_compiler::Source;
use liveling_engine::{Argument, Arguments, Mistakes, Progress, Refusal, Rules, Turn, Type};
use liveling_formula::suggestion;
use liveling_host::{Game, Level, files};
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

/// Loads worlds with what a game brings to them: its functions, its steps and its level.
///
/// Their code is part of a world's rules, so the world is as deterministic as that code is. It must
/// give the same for the same arguments and keep no state. It may be run on any thread, and more or
/// less often than the world's files suggest.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    game: Game,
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
        self.game.extensions.add_function(
            name,
            Some((takes, gives)),
            Arc::new(move |it| work(it).into()),
        )?;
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
        self.game.extensions.add_step(name, Some(takes), Arc::new(work))?;
        Ok(self)
    }

    /// As [`Self::function`], with the types that the world declares in `[host.functions.NAME]`. A world
    /// that does not declare it has a mistake.
    ///
    /// # Errors
    ///
    /// If the name is taken or could not be spelt in a formula.
    pub fn declared_function<T: Into<Argument>>(
        &mut self,
        name: &str,
        work: impl Fn(Arguments) -> T + Send + Sync + 'static,
    ) -> Result<&mut Self, Refusal> {
        self.game.extensions.add_function(name, None, Arc::new(move |it| work(it).into()))?;
        Ok(self)
    }

    /// Likewise for [`Self::step`] and `[host.steps.NAME]`.
    ///
    /// # Errors
    ///
    /// If the name is taken or could not be spelt in a formula.
    pub fn declared_step(
        &mut self,
        name: &str,
        work: impl Fn(&mut Turn) -> Progress + Send + Sync + 'static,
    ) -> Result<&mut Self, Refusal> {
        self.game.extensions.add_step(name, None, Arc::new(work))?;
        Ok(self)
    }

    /// Makes this the ground of each world that it loads, with a navmesh on it.
    pub fn level(&mut self, level: &Level) -> &mut Self {
        self.game.level = Some(level.to_glb().into());
        self
    }

    /// Reads no model or picture that is only drawn, so those need not be there. The world runs the same, but
    /// a [`View`](crate::View) of it lacks them.
    pub fn headless(&mut self) -> &mut Self {
        self.game.is_headless = true;
        self
    }

    /// Loads a folder with a `world.toml`, a single file, or a shipped world by its name.
    ///
    /// Every `.toml` file in a folder is part of its world, and naming its `world.toml` is the same as
    /// naming the folder. A folder or file wins over a shipped world of the same name.
    pub fn load(&self, world: impl AsRef<Path>) -> Result<Arc<Rules>, LoadError> {
        Ok(self
            .game
            .compile(files::texts(&LocalDisk, world.as_ref()).map_err(LoadError::Files)?)?)
    }

    /// Loads the shipped world of this name, whatever is on disk.
    pub fn shipped(&self, name: &str) -> Result<Arc<Rules>, LoadError> {
        let source = Source::shipped(name, FILES).ok_or_else(|| {
            let hint = suggestion(name, liveling_worlds::names());
            LoadError::Files(format!("no shipped world is called `{name}`{hint}"))
        })?;
        Ok(self.game.compile(source.into())?)
    }

    /// Loads a world from the text of one file. It may build on the shipped worlds and packages.
    pub fn load_text(&self, name: &str, text: &str) -> Result<Arc<Rules>, Mistakes> {
        self.game
            .compile(Source::new(name, vec![(format!("{name}.toml"), text.into())], FILES).into())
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
        let folder = MemoryFiles::new(name, files);
        Ok(self
            .game
            .compile(files::own_texts(&folder, Path::new(name)).map_err(LoadError::Files)?)?)
    }
}
