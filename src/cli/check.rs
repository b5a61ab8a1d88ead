//! `liveling check`.

use super::{Outcome, print};
use crate::disk::LocalDisk;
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
    let (printed, outcome) = liveling_host::check::run(&LocalDisk, &check.world, check.json);
    if !printed.is_empty() {
        print(&printed)?;
    }
    outcome
}
