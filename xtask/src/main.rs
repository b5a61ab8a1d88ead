//! The project's chores. Each is a file of its own and a row of [`CHORES`].

mod aquarium;
mod bench;
mod garden;
mod hashes;
mod pictures;
mod reports;
mod shell;
mod survey;
mod tape;
mod test;
mod tools;
mod visitors;

use anyhow::Result;
use std::{env, process::ExitCode};

/// A chore gets the arguments after its name.
type Chore = fn(&[String]) -> Result<()>;

const CHORES: &[(&str, &str, Chore)] = &[
    (
        "test",
        "Run every check, or the stages named: rust-lint viewer-lint rust hashes reports browser",
        test::run,
    ),
    ("pictures", "Draw the contact sheets and the pictures in docs, or those named", pictures::run),
    ("bench", "Time every workload, or those named, beside its peers", bench::run),
    ("visitors", "Time the village with 50 connected visitors, or as many as given", visitors::run),
    ("survey", "Fit the model of measures to the ANSUR II file at the path given", survey::run),
    (
        "tape",
        "Measure the exported skin of all who are held out of the ANSUR II file given",
        tape::run,
    ),
    ("types", "Write the viewer's protocol.ts from the Rust types", test::write_types),
];

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let Some((_, _, chore)) =
        CHORES.iter().find(|row| args.first().is_some_and(|arg| arg == row.0))
    else {
        eprintln!("Usage: cargo xtask CHORE\n");
        for (name, about, _) in CHORES {
            eprintln!("  {name:10}{about}");
        }
        return ExitCode::from(2);
    };
    match chore(&args[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
