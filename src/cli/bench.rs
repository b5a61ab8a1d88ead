//! `liveling bench`.

mod people;

use super::run::{Summary, Tally};
use super::{MOST_THREADS, Outcome, on_threads, print};
use indicatif::ProgressBar;
use liveling::{Being, Id, Input, Options, Profile, Rules, STEPS_PER_SECOND, World};
use liveling_engine::simulation;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, fs};

/// A shipped world, and how it is timed.
#[derive(Clone, Copy)]
struct Workload {
    name: &'static str,
    /// How many it usually has.
    beings: u32,
    /// The seconds that it runs for before the timing, and during it.
    seconds: [u32; 2],
    /// The date at which it starts, if not its own.
    clock: Option<&'static str>,
    /// Whether the host moves a small fixed solid each second, as a game's physics would.
    moves_crates: bool,
}

const fn plain(name: &'static str, beings: u32, seconds: [u32; 2]) -> Workload {
    Workload { name, beings, seconds, clock: None, moves_crates: false }
}

const WORKLOADS: [Workload; 5] = [
    plain("flock", 100_000, [0, 2]),
    plain("crowd", 1000, [0, 10]),
    plain("meadow", 100_000, [60, 4]),
    plain("heath", 100_000, [60, 4]),
    Workload {
        clock: Some("2026-06-01T05:15:00Z"),
        moves_crates: true,
        ..plain("town", 10_000, [35, 100])
    },
];
/// How far a crate is moved, in metres.
const SHOVE: f32 = 0.3;
/// What is moved has a radius of less than this.
const LARGEST_CRATE: f32 = 0.5;
/// The shares of the steps whose times are given, each with its name.
const QUANTILES: [(&str, f64); 4] =
    [("median", 0.5), ("p99", 0.99), ("p999", 0.999), ("slowest", 1.0)];

/// The one workload that times bodies, not steps.
const PEOPLE: &str = "people";

#[derive(clap::Args)]
pub struct Bench {
    /// The workload
    #[arg(value_parser = [&WORKLOADS.map(|workload| workload.name)[..], &[PEOPLE]].concat(), ignore_case = true)]
    name: String,
    /// Scale the world to about this many beings [default: 1000 for crowd, 10000 for town, 200 for people, else 100000]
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
    /// Absent where the system does not say, and with a snapshot, which would add to it.
    peak_bytes_per_being: Option<u64>,
    /// The same, less what the program and the compiled world took before anyone was spawned.
    added_bytes_per_being: Option<u64>,
    /// In nanoseconds for each being and step.
    stages: BTreeMap<&'static str, f64>,
    step_microseconds: BTreeMap<&'static str, f64>,
}

impl fmt::Display for Timing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}\n\nmean speed {:.3}\n\nstage        ns for each being and step",
            self.summary, self.mean_speed
        )?;
        let mut stages: Vec<_> = self.stages.iter().collect();
        stages.sort_by(|one, other| other.1.total_cmp(one.1));
        stages.iter().try_for_each(|(name, spent)| write!(out, "\n{name:10} {spent:8.1}"))?;
        write!(out, "\n\nstep             µs")?;
        let mut times = QUANTILES.iter().map(|(name, _)| (name, self.step_microseconds[name]));
        times.try_for_each(|(name, spent)| write!(out, "\n{name:10} {spent:8.0}"))
    }
}

pub fn run(bench: Bench) -> Outcome {
    if bench.name.eq_ignore_ascii_case(PEOPLE) {
        return people::run(bench.beings.unwrap_or(people::POSED), bench.json);
    }
    let workload =
        WORKLOADS.into_iter().find(|workload| workload.name.eq_ignore_ascii_case(&bench.name));
    let workload = workload.ok_or("there is no such workload")?;
    let beings = bench.beings.unwrap_or(workload.beings);
    let rules = liveling::shipped(workload.name)?;
    let clock = workload.clock.map(str::parse).transpose()?.unwrap_or_default();
    let in_patch = World::spawn(rules.clone(), Options::default())?.being_count();
    let scale = (f64::from(beings) / in_patch as f64).round().max(1.0) as u32;
    let [warm_up, timed] = workload.seconds.map(|seconds| u64::from(seconds * STEPS_PER_SECOND));
    let kept = bench.warmed.as_deref().filter(|file| file.exists());

    let timing = on_threads(Some(bench.threads), || {
        let before = memory("VmRSS:");
        let mut world = match kept {
            Some(file) => read_warmed(file, rules, warm_up, in_patch * scale as usize)?,
            None => World::spawn(rules, Options::default().with_scale(scale).with_clock(clock))
                .map_err(|why| format!("{beings} beings are too many: {why}"))?,
        };
        let (progress, mut tally) = (ProgressBar::new(warm_up + timed), Tally::default());
        while world.steps() < warm_up {
            world.step();
            progress.set_position(world.steps());
        }
        if let Some(file) = bench.warmed.as_deref().filter(|_| kept.is_none()) {
            fs::write(file, world.snapshot())
                .map_err(|why| format!("cannot write {}: {why}", file.display()))?;
        }
        let crates = if workload.moves_crates { crates(&world) } else { Vec::new() };
        let (mut crates, mut profile) = (crates.into_iter(), Profile::default());
        for step in 0..timed {
            if step % u64::from(STEPS_PER_SECOND) == 0
                && let Some((id, [x, y, z])) = crates.next()
            {
                profile.time("inputs", || world.send(&Input::put(id, [x + SHOVE, y, z])))?;
            }
            let spent = profile.step(&mut world);
            tally.count(&world, spent);
            progress.set_position(world.steps());
        }
        progress.finish_and_clear();
        let peak = memory("VmHWM:").filter(|_| bench.warmed.is_none());
        let per_being = |bytes: u64| bytes / world.being_count().max(1) as u64;
        let speeds = world.beings().map(|being| f64::from(being.speed()));
        let per_being_step = |spent: Duration| {
            spent.as_nanos() as f64 / (timed * world.being_count().max(1) as u64) as f64
        };
        Ok(Timing {
            mean_speed: speeds.sum::<f64>() / world.being_count() as f64,
            peak_bytes_per_being: peak.map(per_being),
            added_bytes_per_being: peak.zip(before).map(|it| per_being(it.0.saturating_sub(it.1))),
            stages: profile.stages().map(|(name, spent)| (name, per_being_step(spent))).collect(),
            step_microseconds: QUANTILES
                .map(|(name, share)| (name, profile.quantile(share).as_secs_f64() * 1e6))
                .into(),
            summary: tally.summary(&world),
        })
    })?;
    print(&match bench.json {
        true => serde_json::to_string(&timing)?,
        false => timing.to_string(),
    })
}

/// The widest of the solid things that could be shoved, each with its position.
fn crates(world: &World) -> Vec<(Id, [f32; 3])> {
    let (simulation, is_small) = (simulation(world), |it: &Being| it.radius() < LARGEST_CRATE);
    let solids = || simulation.rows_of(simulation.rules.solids).map(|row| simulation.occupant(row));
    let widest = solids().filter(is_small).map(Being::radius).fold(0.0, f32::max);
    solids().filter(|it| it.radius() == widest).map(|it| (it.id(), it.position())).collect()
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

/// One of the figures for this process's memory, in bytes, on Linux.
fn memory(key: &str) -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(key))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}
