//! `liveling bench`.

mod people;

use super::run::{Summary, Tally};
use super::{MOST_THREADS, Outcome, on_threads, print};
use indicatif::ProgressBar;
use liveling::{Options, Rules, STEPS_PER_SECOND, World};
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Each is a shipped world, with the seconds that it runs for before the timing and during it,
/// and its usual number of beings.
const WORKLOADS: [(&str, u32, u32, u32); 4] = [
    ("flock", 0, 2, 100_000),
    ("crowd", 0, 10, 1000),
    ("meadow", 60, 4, 100_000),
    ("heath", 60, 4, 100_000),
];

/// The one workload that times bodies, not steps.
const PEOPLE: &str = "people";

#[derive(clap::Args)]
pub struct Bench {
    /// The workload
    #[arg(value_parser = [&WORKLOADS.map(|workload| workload.0)[..], &[PEOPLE]].concat(), ignore_case = true)]
    name: String,
    /// Scale the world to about this many beings [default: 1000 for crowd, 200 for people, else 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    beings: Option<u32>,
    /// How many threads share each step
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: u16,
    /// Keep the warmed-up world in this file, or start from it if it is there
    #[arg(long, value_name = "FILE")]
    warmed: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Timing {
    #[serde(flatten)]
    summary: Summary,
    mean_speed: f64,
    /// Absent where the system does not say, and after reading a snapshot, which would add to it.
    peak_bytes_per_being: Option<u64>,
}

pub fn run(bench: Bench) -> Outcome {
    if bench.name.eq_ignore_ascii_case(PEOPLE) {
        return people::run(bench.beings.unwrap_or(people::POSED), bench.json);
    }
    let workload =
        WORKLOADS.into_iter().find(|workload| workload.0.eq_ignore_ascii_case(&bench.name));
    let (name, warm_up, timed, usual) = workload.ok_or("there is no such workload")?;
    let beings = bench.beings.unwrap_or(usual);
    let rules = liveling::shipped(name)?;
    let in_patch = World::spawn(rules.clone(), Options::default())?.being_count();
    let scale = (f64::from(beings) / in_patch as f64).round().max(1.0) as u32;
    let [warm_up, timed] = [warm_up, timed].map(|seconds| u64::from(seconds * STEPS_PER_SECOND));
    let kept = bench.warmed.as_deref().filter(|file| file.exists());

    let timing = on_threads(Some(bench.threads), || {
        let mut world = match kept {
            Some(file) => read_warmed(file, rules, warm_up, in_patch * scale as usize)?,
            None => World::spawn(rules, Options::default().with_scale(scale))
                .map_err(|why| format!("{beings} beings are too many: {why}"))?,
        };
        let (progress, mut tally) = (ProgressBar::new(warm_up + timed), Tally::default());
        while world.steps() < warm_up {
            world.step();
            progress.set_position(world.steps());
        }
        let mut peak = None;
        if let Some(file) = bench.warmed.as_deref().filter(|_| kept.is_none()) {
            // A world with no warm-up has yet to make its room to work in.
            peak = Some(peak_bytes().filter(|_| warm_up > 0));
            fs::write(file, world.snapshot())
                .map_err(|why| format!("cannot write {}: {why}", file.display()))?;
        }
        for _ in 0..timed {
            tally.step(&mut world);
            progress.set_position(world.steps());
        }
        progress.finish_and_clear();
        let peak = peak.unwrap_or_else(peak_bytes).filter(|_| kept.is_none());
        let speeds = world.beings().map(|being| f64::from(being.speed()));
        Ok(Timing {
            mean_speed: speeds.sum::<f64>() / world.being_count() as f64,
            peak_bytes_per_being: peak.map(|peak| peak / world.being_count().max(1) as u64),
            summary: tally.summary(&world),
        })
    })?;
    print(&match bench.json {
        true => serde_json::to_string(&timing)?,
        false => format!("{}\n\nmean speed {:.3}", timing.summary, timing.mean_speed),
    })
}

fn read_warmed(file: &Path, rules: Arc<Rules>, steps: u64, beings: usize) -> Outcome<World> {
    let bytes = fs::read(file).map_err(|why| format!("cannot read {}: {why}", file.display()))?;
    let fits = |world: &World| {
        world.migration().is_none() && (world.steps(), world.being_count()) == (steps, beings)
    };
    World::restore(rules, &bytes).ok().filter(fits).ok_or_else(|| {
        format!("{} is not this workload warmed up at this size: name a new file", file.display())
            .into()
    })
}

/// The most memory that this process has held, on Linux.
fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}
