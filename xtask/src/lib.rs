//! The project's chores. Each is a file of its own and a row of `CHORES`.

mod bench;
mod bindings;
mod builds;
mod fuzz;
mod hashes;
mod npm;
mod packages;
#[cfg(feature = "engine")]
mod pictures;
mod shell;
#[cfg(feature = "engine")]
mod survey;
#[cfg(feature = "engine")]
mod tape;
mod test;
mod tools;
mod visitors;

use anyhow::Result;
use std::{env, process::ExitCode};

/// A chore gets the arguments after its name.
type Chore = fn(&[String]) -> Result<()>;

/// A chore that needs the engine. Where that is not linked in, `studio` is built to do it.
macro_rules! with_engine {
    ($chore:ident) => {{
        #[cfg(feature = "engine")]
        let chore: Chore = $chore::run;
        #[cfg(not(feature = "engine"))]
        let chore: Chore = |args| {
            let studio = "run --quiet --package xtask --features engine --bin studio --";
            shell::Run::run(shell::cargo(studio).arg(stringify!($chore)).args(args))
        };
        chore
    }};
}

const CHORES: &[(&str, &str, Chore)] = &[
    (
        "test",
        "Run the quick checks, --slow, --all, or the stages that `test list` names",
        test::run,
    ),
    (
        "pictures",
        "Draw the contact sheets and the pictures in docs, or those named",
        with_engine!(pictures),
    ),
    ("bench", "Time every workload, or those named, beside its peers", bench::run),
    ("visitors", "Time the village with 50 connected visitors, or as many as given", visitors::run),
    (
        "survey",
        "Fit the model of measures to the ANSUR II file at the path given",
        with_engine!(survey),
    ),
    (
        "tape",
        "Measure the exported skin of all who are held out of the ANSUR II file given",
        with_engine!(tape),
    ),
    ("fuzz", "Fuzz each parser, or those named, for so many seconds: fuzz 60 world", fuzz::run),
    ("npm", "Build the npm package, and print the path of its tarball", npm::run),
    (
        "godot",
        "Build the add-on for Godot, and print the paths of its zip and its example",
        bindings::pack,
    ),
    (
        "overhead",
        "Time what three, godot and bevy each add to a step, or those named",
        bindings::time_overhead,
    ),
    ("wasm", "Weigh the wasm engine, and time it beside the native one", npm::compare_speed),
    (
        "licences",
        "Write the licences of the wasm engine's crates, from Cargo.lock",
        npm::write_licences,
    ),
    ("types", "Write the viewer's protocol.ts from the Rust types", test::write_types),
];

/// Does the chore that the arguments name.
pub fn main() -> ExitCode {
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
