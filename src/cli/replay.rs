//! `liveling replay`: runs a save's history again, from the files and inputs that it holds.

use super::outputs::Events;
use super::overwriting::{Content, Guard, write_whole};
use super::{MOST_THREADS, Outcome, clock_time, note, on_threads, print, printable_json};
use crate::save::{self, History, Sent};
use indicatif::ProgressBar;
use liveling::{Input, STEPS_PER_SECOND, World};
use serde::Serialize;
use std::fmt;
use std::path::{Path, PathBuf};

/// The exit code of a replay that ends on another hash.
const DIFFERS: i32 = 1;

#[derive(clap::Args)]
pub struct Replay {
    /// A file that `--save` wrote. It is not changed
    save: PathBuf,
    /// Write the recorded inputs to this file, as the JSON Lines that --inputs reads
    #[arg(long, value_name = "FILE")]
    write_inputs: Option<PathBuf>,
    /// Write every event of the replay to this file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Print the verdict as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verdict {
    world: String,
    /// What it was first spawned with.
    flags: String,
    /// The version of liveling that last saved it.
    release: String,
    /// The steps that the replay starts and ends at.
    from: u64,
    to: u64,
    inputs: usize,
    stored_hash: String,
    hash: String,
    reached: bool,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { world, flags, release, inputs, stored_hash, hash, .. } = self;
        let (from, to) = (clock_time(self.from), clock_time(self.to));
        writeln!(out, "{world} {flags}, saved by liveling {release}")?;
        let plural = if *inputs == 1 { "" } else { "s" };
        write!(out, "From {from} to {to}, with {inputs} input{plural}, it ")?;
        match self.reached {
            true => write!(out, "reaches the stored hash {hash}."),
            false => write!(out, "ends on {hash}, and NOT on the stored hash {stored_hash}."),
        }
    }
}

pub fn run(replay: Replay) -> Outcome {
    let mut guard = Guard::reading([&replay.save]);
    replay.write_inputs.iter().try_for_each(|path| guard.claim(path, Content::Inputs))?;
    replay.events.iter().try_for_each(|path| guard.claim(path, Content::Events))?;
    let verdict = on_threads(replay.threads, || replay.judge())?;
    print(&if replay.json { serde_json::to_string(&verdict)? } else { verdict.to_string() })?;
    if !verdict.reached {
        std::process::exit(DIFFERS);
    }
    Ok(())
}

impl Replay {
    fn judge(&self) -> Outcome<Verdict> {
        let History { mut world, mut inputs, latest, flags } = History::read(&self.save, None)?;
        self.write_inputs.as_deref().map(|path| write_inputs(path, &inputs)).transpose()?;
        // Those after the latest snapshot have no hash to reach.
        inputs.retain(|sent| sent.serial <= latest.inputs);

        let from = world.steps();
        let mut events = self.events.as_deref().map(Events::create).transpose()?;
        let (progress, mut written) = (ProgressBar::new(latest.step.saturating_sub(from)), Ok(()));
        let mut stepped = |world: &World| {
            progress.inc(1);
            if let (Some(file), Ok(())) = (&mut events, &written) {
                written = world.events().try_for_each(|event| file.write(event));
            }
        };
        for refusal in save::catch_up(&mut world, &inputs, &mut stepped) {
            note(&format!("The world refuses {refusal}"));
        }
        while world.steps() < latest.step {
            world.step();
            stepped(&world);
        }
        progress.finish_and_clear();
        written?;
        events.map(Events::finish).transpose()?;

        let hash = format!("{:016x}", world.hash());
        Ok(Verdict {
            world: world.rules().name().into(),
            flags,
            release: latest.release,
            from,
            to: latest.step,
            inputs: inputs.len(),
            reached: hash == latest.hash,
            stored_hash: latest.hash,
            hash,
        })
    }
}

fn write_inputs(path: &Path, inputs: &[Sent]) -> Outcome {
    #[derive(Serialize)]
    struct InputLine<'a> {
        time: f64,
        #[serde(flatten)]
        input: &'a Input,
    }
    let mut text = String::new();
    for Sent { step, input, .. } in inputs {
        // A millisecond tells every step from the next.
        let time = (*step as f64 * 1000.0 / f64::from(STEPS_PER_SECOND)).round() / 1000.0;
        text += &serde_json::to_string(&InputLine { time, input })?;
        text.push('\n');
    }
    write_whole(path, printable_json(&text).as_bytes())
}
