//! `liveling test`: holds a world to its expectations, over their seeds, on all cores.

mod results;
mod runs;

use super::inputs::expectation;
use super::{MOST_THREADS, Outcome, duration, on_threads, print, printable_json, steps};
use indicatif::{ProgressBar, ProgressStyle};
use liveling_engine::compiled;
use liveling_view::expect::Expectation;
use rayon::iter::{ParallelBridge, ParallelIterator};
use results::{Results, Verdict};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

const NONE_DECLARED: &str = "this world expects nothing yet. Say what must stay true, as in\n\n\
    [expect.nobody_starves]\nfor = \"1 h\"\nalways = \"not any(hens, where: it.hunger >= 1)\"";

#[derive(clap::Args)]
pub struct Test {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// Test only these expectations [default: all]
    #[arg(value_name = "EXPECTATION")]
    only: Vec<String>,
    /// Skip the expectations that run for longer than this, such as 1h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    up_to: Option<f64>,
    /// Run the seeds from this one on, in place of each expectation's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run this many seeds, in place of each expectation's own number
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    seeds: Option<u64>,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

impl Test {
    fn seeds_of(&self, expectation: &Expectation) -> Vec<u64> {
        let count = self.seeds.unwrap_or(expectation.seeds.len() as u64);
        match (self.seed, self.seeds) {
            _ if self.up_to.is_some_and(|most| expectation.steps > steps(most)) => Vec::new(),
            (None, None) => expectation.seeds.clone(),
            (first, _) => (0..count).map(|at| first.unwrap_or(1).wrapping_add(at)).collect(),
        }
    }
}

pub fn run(test: Test) -> Outcome<ExitCode> {
    let rules = liveling::load(&test.world)?;
    test.only.iter().try_for_each(|name| expectation(&rules, name).map(drop))?;
    let all = compiled(&rules).presentation.expectations.iter();
    let chosen = all.filter(|it| test.only.is_empty() || test.only.contains(&it.name));
    let chosen: Vec<_> = chosen.map(|it| (it, test.seeds_of(it))).collect();
    if chosen.is_empty() {
        return Err(NONE_DECLARED.into());
    }
    let runs = runs::plan(&rules, &chosen)?;
    if runs.is_empty() {
        return Err("each expectation runs for longer than --up-to, so nothing was tested".into());
    }

    let style = ProgressStyle::with_template("{wide_bar} {msg}, {eta} left")?;
    let progress = ProgressBar::new(runs.iter().map(runs::SeedRun::steps).sum()).with_style(style);
    let ended = AtomicUsize::new(0);
    progress.set_message(format!("0 of {} runs", runs.len()));
    let count_off = || {
        let count = ended.fetch_add(1, Ordering::Relaxed) + 1;
        let message = format!("{count} of {} runs", runs.len());
        // A log has no bar, and gets a line for each tenth.
        if !std::io::stderr().is_terminal()
            && 10 * count / runs.len() > 10 * (count - 1) / runs.len()
        {
            super::note(&message);
        }
        progress.set_message(message);
    };
    let failures: Vec<_> = on_threads(test.threads, || {
        runs.iter()
            .par_bridge()
            .map(|run| run.perform(&rules, &progress).inspect(|_| count_off()))
            .collect()
    })?;
    progress.finish_and_clear();

    let failures: Vec<_> = failures.into_iter().flatten().collect();
    let verdict =
        |(it, seeds): &(&Expectation, Vec<u64>)| Verdict::new(&test.world, it, seeds, &failures);
    let results = Results::new(rules.name(), chosen.iter().map(verdict).collect());
    print(&if test.json {
        printable_json(&serde_json::to_string(&results)?)
    } else {
        results.to_string()
    })?;
    Ok(if results.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
