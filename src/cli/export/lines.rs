//! `liveling export lines`.

use super::{Content, Guard, Outcome};
use crate::cli::print;
use liveling_engine::compiled;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Lines {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE.pot", value_parser = pot_path)]
    output: PathBuf,
}

/// A `.po` file holds a translator's work, which a template would wipe out.
fn pot_path(text: &str) -> Result<PathBuf, String> {
    match text.to_lowercase().ends_with(".pot") {
        true => Ok(text.into()),
        false => Err("the file is a gettext template, so its name must end in .pot".into()),
    }
}

pub fn run(Lines { world, output }: Lines) -> Outcome {
    let rules = liveling::load(&world)?;
    let count = compiled(&rules).rules.speech.lines.len();
    if count == 0 {
        return Err(format!("{} has no `[lines]`", rules.name()).into());
    }
    let mut guard = Guard::default();
    guard.add_world(&world, &rules);
    guard.write(
        &output,
        Content::Lines,
        &liveling_compiler::translation_template(&compiled(&rules).rules),
    )?;
    print(&format!("wrote {}: {count} lines", output.display()))
}
