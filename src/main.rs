//! The `liveling` command.

mod cli;
#[cfg(feature = "server")]
mod clock;
mod disk;
mod report;
#[cfg(feature = "save")]
mod save;
#[cfg(feature = "server")]
mod server;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// A server runs for months, and glibc's allocator never hands back what its players' bodies took.
#[cfg(all(feature = "server", not(test)))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit code for input that was refused. It is also the one that clap uses.
const REFUSED: u8 = 2;

/// An engine for characters that seem alive.
#[derive(Parser)]
#[command(version)]
struct Liveling {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Watch a world in a browser
    #[cfg(feature = "server")]
    Play(cli::play::Play),
    /// Start a world of your own
    New(cli::authoring::New),
    /// Run a world with no picture, as fast as it goes
    Run(cli::run::Run),
    /// Find every mistake in a world's files
    Check(cli::check::Check),
    /// Check that what a world expects holds, over seeds and days
    Test(cli::test::Test),
    /// Explain what one being is doing at a moment, and why
    Why(cli::why::Why),
    /// Measure how alive a world is
    Report(cli::report::Reporting),
    /// Run a save's history again, and see whether it ends on the stored hash
    #[cfg(feature = "save")]
    Replay(cli::replay::Replay),
    /// Write a body as a file for other programs
    Export(cli::export::Export),
    /// Put a snapshot in the place of a saved world
    #[cfg(feature = "save")]
    Import(cli::transfer::Import),
    /// Bake an OBJ or glTF level, and find a route through it
    Path(cli::path::Path),
    /// Time the step on a large world
    Bench(cli::bench::Bench),
    /// Print the JSON Schema of world files, for an editor
    Schema(cli::authoring::Schema),
    /// Print a script that makes a shell complete these commands
    Completions(cli::authoring::Completions),
}

fn main() -> ExitCode {
    // A delayed purge waits for the next large allocation, which a quiet server never makes.
    #[cfg(feature = "server")]
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    let outcome = match Liveling::parse().command {
        #[cfg(feature = "server")]
        Command::Play(options) => cli::play::run(options),
        Command::New(options) => options.run(),
        Command::Run(options) => cli::run::run(options),
        Command::Check(options) => cli::check::run(options),
        Command::Test(options) => return exit(cli::test::run(options)),
        Command::Why(options) => cli::why::run(options),
        Command::Report(options) => cli::report::run(options),
        #[cfg(feature = "save")]
        Command::Replay(options) => cli::replay::run(options),
        Command::Export(options) => cli::export::run(options),
        #[cfg(feature = "save")]
        Command::Import(options) => options.run(),
        Command::Path(options) => cli::path::run(options),
        Command::Bench(options) => cli::bench::run(options),
        Command::Schema(options) => options.run(),
        Command::Completions(options) => options.run(Liveling::command()),
    };
    exit(outcome.map(|()| ExitCode::SUCCESS))
}

fn exit(outcome: cli::Outcome<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|why| {
        eprintln!("{}", cli::printable(&why.to_string()));
        ExitCode::from(REFUSED)
    })
}
