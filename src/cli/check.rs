//! `liveling check`.

use super::{Outcome, print};
use liveling::{LoadError, Options, World};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Check {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(check: Check) -> Outcome {
    let loaded = liveling::load(&check.world);
    if let (Err(LoadError::Mistakes(mistakes)), true) = (&loaded, check.json) {
        let mistakes = mistakes.iter().map(|mistake| {
            json!({"file": mistake.file, "line": mistake.line, "column": mistake.column, "message": mistake.message})
        });
        print(&json!({"mistakes": mistakes.collect::<Vec<_>>()}).to_string())?;
    }
    // Spawning is what shows that the counts that depend on dials are within the limits.
    let world = World::spawn(loaded?, Options::default())?;
    let (name, beings) = (world.rules().name(), world.beings().count());
    print(&match check.json {
        true => json!({"mistakes": []}).to_string(),
        false => format!(
            "{name} has no mistakes: {beings} beings and {} things",
            world.all().count() - beings
        ),
    })
}
