//! Reads what a save remembers, without changing it.

use super::opening::{catch_up, compile, restore};
use super::tables::{Sent, Snapshot, Tables};
use crate::cli::{Outcome, note};
use liveling::{Options, Rules, World};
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

/// A snapshot of the world as a save has it. `rules` serve if its own no longer compile.
pub fn snapshot_in(path: &Path, rules: &Arc<Rules>) -> Outcome<Vec<u8>> {
    let tables = Tables::read_only(path)?;
    let (snapshot, own) = (tables.latest()?, compile(&tables.world()?.0).ok());
    let mut world = restore(path, own.as_ref().unwrap_or(rules), &snapshot.bytes)?;
    catch_up(&mut world, &tables.inputs_since(&snapshot)?, |_| {});
    Ok(world.snapshot())
}

/// The world as the save has it, carried over to these rules.
pub fn latest(path: &Path, rules: &Arc<Rules>) -> Outcome<World> {
    let snapshot = snapshot_in(path, rules)?;
    let fresh = World::spawn(rules.clone(), Options::default())?;
    Ok(liveling_engine::import(&fresh, &snapshot)
        .map_err(|why| format!("{}: {why}", path.display()))?)
}

/// The snapshot in a file that a page sent, which is either one or a save.
#[cfg(feature = "server")]
pub fn uploaded(bytes: Vec<u8>, rules: &Arc<Rules>) -> Outcome<Vec<u8>> {
    if !bytes.starts_with(super::database::MAGIC) {
        return Ok(bytes);
    }
    let file = tempfile::NamedTempFile::new()?.into_temp_path();
    std::fs::write(&file, bytes)?;
    let name = file.display().to_string();
    snapshot_in(&file, rules).map_err(|why| why.to_string().replace(&name, "the file").into())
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
