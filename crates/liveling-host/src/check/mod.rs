//! `check`: every mistake in a world's files, or what is in a model.

pub mod model;

use crate::{Disk, Outcome, files};
use liveling_engine::{Mistake, Mistakes, Options, World, compiled};
use serde_json::{Value, json};
use std::path::Path;

/// Gives what to print, which may be nothing, and whether the world or the model was refused.
pub fn run(disk: &dyn Disk, path: &Path, json: bool) -> (String, Outcome) {
    let checked = match model::is_model(disk, path) {
        true => model::describe(disk, path, json),
        false => describe(disk, path, json),
    };
    match checked {
        Ok(words) => (words, Ok(())),
        Err(why) => {
            let mistakes = why.downcast_ref().filter(|_| json).map(as_json);
            let listed = mistakes.map(|mistakes| json!({"mistakes": mistakes}).to_string());
            (listed.unwrap_or_default(), Err(why))
        }
    }
}

/// As `--json` lists them.
pub fn as_json(mistakes: &Mistakes) -> Vec<Value> {
    let one = |it: &Mistake| json!({"file": it.file, "line": it.line, "column": it.column, "message": it.message});
    mistakes.iter().map(one).collect()
}

fn describe(disk: &dyn Disk, path: &Path, json: bool) -> Outcome<String> {
    // Spawning is what shows that the counts that depend on dials are within the limits.
    let world = World::spawn(files::load(disk, path)?, Options::default())?;
    let losses = &compiled(world.rules()).presentation.losses;
    if json {
        let report = if losses.is_empty() {
            json!({"mistakes": []})
        } else {
            json!({"mistakes": [], "losses": losses})
        };
        return Ok(report.to_string());
    }
    let notes: String = losses.iter().flat_map(|loss| ["\nNote: ", loss]).collect();
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let beings = counted(world.being_count(), "being");
    let things = counted(world.all().count() - world.being_count(), "thing");
    Ok(format!("{} has no mistakes: {beings} and {things}{notes}", world.rules().name()))
}
