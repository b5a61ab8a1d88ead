//! `--save`, for the commands that run a world.

use super::{Outcome, Spawn, note};
use liveling::{Rules, World};
use liveling_host::Session;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args, Clone)]
pub struct Saving {
    /// Keep the world in this file, and continue it if it exists
    #[arg(long, value_name = "FILE", requires = "world")]
    pub save: Option<PathBuf>,
    /// Carry the inhabitants of another world's save over to this world
    #[arg(long, requires = "save")]
    pub adopt: bool,
}

/// Where a world with `saved = true` is kept, if the user named it as `world`. The folder is made
/// if need be.
#[cfg(any(feature = "save", feature = "server"))]
pub fn usual_save(rules: &Rules, world: Option<&std::path::Path>) -> Outcome<PathBuf> {
    let chosen = std::env::var_os("LIVELING_DATA").filter(|folder| !folder.is_empty());
    let usual = || Some(directories::BaseDirs::new()?.data_dir().join("liveling"));
    let folder = chosen.map(PathBuf::from).or_else(usual);
    let folder =
        folder.ok_or("there is no home folder to save in: set LIVELING_DATA to a folder")?;
    std::fs::create_dir_all(&folder).map_err(|why| {
        format!("cannot make {}: {why}. Set LIVELING_DATA to another folder", folder.display())
    })?;
    // Worlds of one name in different places are told apart by a hash of the place.
    let home = world.and_then(|world| liveling_host::files::home(&crate::disk::LocalDisk, world));
    let mark = home.map(|home| xxhash_rust::xxh3::xxh3_64(home.to_string_lossy().as_bytes()));
    let mark = mark.map_or(String::new(), |mark| format!("-{:08x}", mark as u32));
    Ok(folder.join(format!("{}{mark}.save", rules.name())))
}

impl Saving {
    /// The saved world, or else a new one. `backups` is whether a save gets daily ones.
    #[cfg_attr(not(feature = "save"), expect(unused_variables))]
    pub fn start(&self, rules: Arc<Rules>, spawn: &Spawn, backups: bool) -> Outcome<Session> {
        match &self.save {
            None => Ok(Session::new(World::spawn(rules, spawn.options())?, None, note)),
            #[cfg(feature = "save")]
            Some(path) => {
                crate::save::check_not_lost(path)?;
                let options = crate::save::OpenOptions { spawn, adopt: self.adopt, backups };
                crate::save::open(path, rules, &options)
            }
            #[cfg(not(feature = "save"))]
            Some(_) => Err("this liveling was built without the feature `save`".into()),
        }
    }
}
