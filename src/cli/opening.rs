//! `--snapshot`, for the commands that open one moment of a world.

use super::inputs::{Script, Scripting};
use super::{Outcome, Spawn, clock_time, note, steps};
use liveling::{Rules, World};
use liveling_engine::simulation;
use liveling_host::LARGEST_SNAPSHOT;
use liveling_sim::world::host;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a history starts, and what is sent to it.
#[derive(clap::Args)]
pub struct Opening {
    /// Start from this snapshot, such as one that a game wrote. The file is not changed
    #[arg(long, value_name = "FILE", requires = "world", conflicts_with_all = ["expect", "seed", "scale", "set", "clock"])]
    pub snapshot: Option<PathBuf>,
    #[command(flatten)]
    pub scripting: Scripting,
}

impl Opening {
    /// The world at its earliest, and the inputs still to come. It is to be run to the time `until`.
    pub fn open(
        &self,
        rules: Arc<Rules>,
        spawn: &Spawn,
        until: Option<f64>,
    ) -> Outcome<(World, Spawn, Script)> {
        let (rules, spawn, mut script) = self.scripting.resolve(rules, spawn)?;
        let Some(path) = &self.snapshot else {
            script.check(&rules)?;
            return Ok((World::spawn(rules, spawn.options())?, spawn, script));
        };
        let restored = read_snapshot(path).and_then(|bytes| Ok(World::restore(rules, &bytes)?));
        let mut world = restored.map_err(|why| format!("cannot open {}: {why}", path.display()))?;
        if let Some(losses) = world.migration().filter(|it| !it.is_empty()) {
            note(&format!("These files have no place for {}.", losses.join(", ")));
        }
        if until.is_some_and(|until| steps(until) < world.steps()) {
            return Err(format!(
                "{} was taken at {}, which is later than --at",
                path.display(),
                clock_time(world.steps())
            )
            .into());
        }
        script.skip_to(world.steps());
        script.check(world.rules())?;
        if until.is_some() && self.scripting.inputs.is_none() {
            take_over(&mut world)?;
        }
        Ok((world, spawn, script))
    }
}

/// Has the engine move the bodies that a game was moving, and see for itself.
pub fn take_over(world: &mut World) -> Outcome {
    host::releases(simulation(world))
        .iter()
        .try_for_each(|input| Ok(world.send(input).map(drop)?))
}

pub fn read_snapshot(path: &Path) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_SNAPSHOT as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_SNAPSHOT {
        return Err(format!("a snapshot may be at most {} MB", LARGEST_SNAPSHOT >> 20).into());
    }
    Ok(bytes)
}
