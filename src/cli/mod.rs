//! The commands, one to a module, and the flags that they share.

pub mod authoring;
pub mod bench;
pub mod check;
pub mod export;
mod inputs;
mod opening;
mod outputs;
mod overwriting;
pub mod path;
#[cfg(feature = "server")]
pub mod play;
#[cfg(feature = "save")]
pub mod replay;
pub mod report;
pub mod run;
mod saving;
pub mod test;
#[cfg(feature = "save")]
pub mod transfer;
#[cfg(feature = "server")]
pub mod watch;
pub mod why;

use liveling::{Argument, Moment, Options, STEPS_PER_SECOND};
pub use liveling_host::Outcome;
use std::io::Write;

const MOST_THREADS: i64 = 256;

/// The flags that decide which world is spawned from a set of rules.
#[derive(clap::Args, Clone, Default)]
pub struct Spawn {
    /// Decides every roll [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Lay out this many patches side by side, or grow the one this many times [default: 1]
    #[arg(long, value_name = "K")]
    pub scale: Option<u32>,
    /// Set a dial, as in --set "range=220 px"
    #[arg(long, value_name = "DIAL=VALUE", value_parser = dial)]
    pub set: Vec<(String, Argument)>,
    /// The date to start at, as in 2026-06-01T14:00:00+02:00. A save catches up to it
    #[arg(long, value_name = "DATE")]
    pub clock: Option<Moment>,
}

impl Spawn {
    pub fn options(&self) -> Options {
        let mut options = Options::default().with_clock(self.clock.unwrap_or_default());
        options.seed = self.seed.unwrap_or(options.seed);
        options.scale = self.scale.unwrap_or(options.scale);
        options.dials = self.set.clone();
        options
    }
}

fn dial(text: &str) -> Result<(String, Argument), String> {
    let (name, value) = text.split_once('=').ok_or("expected DIAL=VALUE")?;
    Ok((name.trim().into(), Argument::Text(value.into())))
}

/// Reads a flag such as `10min` into seconds.
pub fn duration(text: &str) -> Result<f64, String> {
    const LONGEST: f64 = 100.0 * 365.25 * 86_400.0;
    let seconds =
        liveling_compiler::seconds(text).filter(|seconds| (0.0..=LONGEST).contains(seconds));
    seconds.ok_or("expected a time of up to 100 years, such as 90s, 10min or 2h".into())
}

/// The nearest number of steps to a time.
pub fn steps(seconds: f64) -> u64 {
    (seconds * f64::from(STEPS_PER_SECOND)).round() as u64
}

/// Runs `work` with this many threads for the world's steps, or else with one for each core.
pub fn on_threads<T: Send>(
    threads: Option<u16>,
    work: impl FnOnce() -> Outcome<T> + Send,
) -> Outcome<T> {
    rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into()).build()?.install(work)
}

/// Text with the characters that would command a terminal made harmless.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

/// JSON with those characters escaped too. By itself it escapes only the ones below the space.
pub fn printable_json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for letter in json.chars() {
        match letter {
            '\u{7f}'..='\u{9f}' => safe += &format!("\\u{:04x}", u32::from(letter)),
            _ => safe.push(letter),
        }
    }
    safe
}

/// A world's age after so many steps, as in 1:05:00.
pub fn clock_time(steps: u64) -> String {
    let seconds = steps / u64::from(STEPS_PER_SECOND);
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Tells the user something that is not a result.
pub fn note(text: &str) {
    writeln!(std::io::stderr(), "{}", printable(text)).ok();
}

/// Prints a result. A reader that has stopped listening, such as `head`, is no error.
pub fn print(text: &str) -> Outcome {
    match writeln!(std::io::stdout(), "{}", printable(text)) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print: {error}").into())
        }
        _ => Ok(()),
    }
}
