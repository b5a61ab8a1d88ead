//! `new`, `schema` and `completions`: the commands that set up a user's tools.

use super::{Outcome, print};
use crate::disk::LocalDisk;
use clap::ValueHint;
use liveling_host::{schema, starter};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct New {
    /// The folder to write it in, which is made if need be
    #[arg(value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// Copy this world: a shipped world's name, a folder or a file
    #[arg(long, value_name = "WORLD")]
    from: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Outcome {
        print(&starter::create(&LocalDisk, &self.folder, self.from.as_deref(), "liveling")?)
    }
}

#[derive(clap::Args)]
pub struct Schema {
    /// Write it into this world's folder, in place of the one that is there
    #[arg(value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,
}

impl Schema {
    pub fn run(self) -> Outcome {
        match self.folder {
            Some(folder) => print(&schema::renew(&LocalDisk, &folder)?),
            None => print(schema::text().trim_end()),
        }
    }
}

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, command: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut with_worlds(command), "liveling", &mut script);
        print(String::from_utf8(script)?.trim_end())
    }
}

/// Offers the shipped worlds wherever a world is wanted. A shell falls back on files if none fits.
fn with_worlds(command: clap::Command) -> clap::Command {
    let offer = |argument: clap::Arg| match argument.get_value_names() {
        Some([name]) if name == "WORLD" => argument
            .value_parser(clap::builder::PossibleValuesParser::new(liveling_worlds::names())),
        _ => argument,
    };
    command.mut_args(offer).mut_subcommands(with_worlds)
}
