//! `liveling check`.

pub mod model;

use super::{Outcome, print};
use liveling::{LoadError, Options, World};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Check {
    /// A shipped world's name, a folder or a file; or a model, as .glb or .gltf
    world: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(check: Check) -> Outcome {
    if model::is_model(&check.world) {
        return model::run(&check.world, check.json);
    }
    let loaded = liveling::load(&check.world);
    if let (Err(LoadError::Mistakes(mistakes)), true) = (&loaded, check.json) {
        let mistakes = mistakes.iter().map(|mistake| {
            json!({"file": mistake.file, "line": mistake.line, "column": mistake.column, "message": mistake.message})
        });
        print(&json!({"mistakes": mistakes.collect::<Vec<_>>()}).to_string())?;
    }
    // Spawning is what shows that the counts that depend on dials are within the limits.
    let world = World::spawn(loaded?, Options::default())?;
    if check.json {
        return print(&json!({"mistakes": []}).to_string());
    }
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let beings = counted(world.being_count(), "being");
    let things = counted(world.all().count() - world.being_count(), "thing");
    print(&format!("{} has no mistakes: {beings} and {things}", world.rules().name()))
}
