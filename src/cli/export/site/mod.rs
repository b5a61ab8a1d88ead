//! `liveling export site`.

mod engine;
mod sources;

use crate::cli::{Outcome, dial, print};
use crate::disk::LocalDisk;
use crate::server::{self, VIEWER};
use liveling::Argument;
use liveling_host::site::{self, SiteOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ExportSite {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// The folder to write. An earlier export there is replaced, and other files are left alone
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Decides every roll [default: 1, or each visitor's own if the world is saved]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Set a dial, as in --set "range=220 px"
    #[arg(long, value_name = "DIAL=VALUE", value_parser = dial)]
    set: Vec<(String, Argument)>,
}

pub fn run(ExportSite { world, output, seed, set }: ExportSite) -> Outcome {
    server::need_viewer()?;
    let viewer = VIEWER.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect();
    let options = SiteOptions { world: &world, output: &output, seed, dials: set };
    print(&site::export(&LocalDisk, &options, viewer, engine::find)?)
}
