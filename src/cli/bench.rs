//! `liveling bench`.

use super::run::{Summary, Tally};
use super::{MOST_THREADS, Outcome, on_threads, print};
use indicatif::ProgressBar;
use liveling::{Options, STEPS_PER_SECOND, World};
use serde::Serialize;

/// Each is a shipped world, with the seconds that it runs for before the timing and during it.
const WORKLOADS: [(&str, u32, u32); 2] = [("flock", 0, 2), ("meadow", 60, 8)];

#[derive(clap::Args)]
pub struct Bench {
    /// The workload
    #[arg(value_parser = WORKLOADS.map(|workload| workload.0), ignore_case = true)]
    name: String,
    /// Scale the world to about this many beings
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..))]
    beings: u32,
    /// How many threads share each step
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: u16,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Timing {
    #[serde(flatten)]
    summary: Summary,
    mean_speed: f64,
}

pub fn run(bench: Bench) -> Outcome {
    let workload =
        WORKLOADS.into_iter().find(|workload| workload.0.eq_ignore_ascii_case(&bench.name));
    let (name, warm_up, timed) = workload.ok_or("there is no such workload")?;
    let rules = liveling::shipped(name)?;
    let in_patch = World::spawn(rules.clone(), Options::default())?.being_count();
    let scale = (f64::from(bench.beings) / in_patch as f64).round().max(1.0) as u32;

    let timing = on_threads(Some(bench.threads), || {
        let mut world = World::spawn(rules, Options { scale, ..Options::default() })
            .map_err(|why| format!("{} beings are too many: {why}", bench.beings))?;
        let (progress, mut tally) =
            (ProgressBar::new(((warm_up + timed) * STEPS_PER_SECOND).into()), Tally::default());
        for step in 0..(warm_up + timed) * STEPS_PER_SECOND {
            if step < warm_up * STEPS_PER_SECOND {
                world.step()
            } else {
                tally.step(&mut world)
            }
            progress.inc(1);
        }
        progress.finish_and_clear();
        let speeds = world.beings().map(|being| f64::from(being.speed()));
        Ok(Timing {
            mean_speed: speeds.sum::<f64>() / world.being_count() as f64,
            summary: tally.summary(&world),
        })
    })?;
    print(&match bench.json {
        true => serde_json::to_string(&timing)?,
        false => format!("{}\n\nmean speed {:.3}", timing.summary, timing.mean_speed),
    })
}
