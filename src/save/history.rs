//! Reads what a save remembers, without changing it.

use super::opening::{catch_up, compile, restore};
use super::tables::{Sent, Snapshot, Tables};
use crate::cli::{Outcome, note};
use liveling::{Options, Rules, World};
use liveling_core::internal::*;
use std::path::Path;
use std::sync::Arc;

pub struct History {
    /// As it was at the oldest snapshot.
    pub world: World,
    /// All that it has been sent since.
    pub inputs: Vec<Sent>,
    pub latest: Snapshot,
    /// What it was first spawned with.
    pub flags: String,
}

/// The world as the save has it, carried over to these rules.
pub fn latest(path: &Path, rules: &Arc<Rules>) -> Outcome<World> {
    let tables = Tables::read_only(path)?;
    let (snapshot, own) = (tables.latest()?, compile(&tables.world()?.0).ok());
    let mut world = restore(path, own.as_ref().unwrap_or(rules), &snapshot.bytes)?;
    catch_up(&mut world, &tables.inputs_since(&snapshot)?, |_| {});
    let fresh = World::spawn(rules.clone(), Options::default())?;
    Ok(fresh.import(&world.snapshot()).map_err(|why| format!("{}: {why}", path.display()))?)
}

impl History {
    /// Under these rules, or else under those that the save holds.
    pub fn read(path: &Path, rules: Option<Arc<Rules>>) -> Outcome<Self> {
        let tables = Tables::read_only(path)?;
        let ((source, flags), first, latest) = (tables.world()?, tables.first()?, tables.latest()?);
        let inputs = tables.inputs_since(&first)?;
        let world = restore(path, &rules.map_or_else(|| compile(&source), Ok)?, &first.bytes)?;
        if world.migration().is_some() {
            let (file, release) = (path.display(), &first.release);
            note(&format!(
                "{file} was saved with other files or another engine (liveling {release}), so its \
                 history may go another way."
            ));
        }
        Ok(Self { world, inputs, latest, flags })
    }
}
