//! `liveling run`.

use super::inputs::Script;
use super::outputs::{Events, Trace};
use super::{MOST_THREADS, Outcome, Spawn, duration, on_threads, print};
use indicatif::ProgressBar;
use liveling::{STEPS_PER_SECOND, World};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Run {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// How long to simulate, such as 90s, 10min or 2h
    #[arg(long = "for", value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    seconds: f64,
    #[command(flatten)]
    spawn: Spawn,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Send the inputs in this JSON Lines file, each at its time
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// Write every event to this file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write every being's state to this file, as CSV
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// The time between the samples of a trace
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "1s")]
    every: f64,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

/// What happened over some steps of a world.
#[derive(Default)]
pub struct Tally {
    steps: u64,
    /// Inside `World::step`, so without the writing of files.
    spent: Duration,
    being_steps: u64,
    /// In the order of the world's activities.
    activities: Vec<u64>,
    events: BTreeMap<String, u64>,
}

#[derive(Serialize)]
pub struct Summary {
    world: String,
    seed: u64,
    steps: u64,
    beings: usize,
    hash: String,
    ns_per_being_step: f64,
    activities: BTreeMap<String, f64>,
    events: BTreeMap<String, u64>,
}

impl Tally {
    pub fn step(&mut self, world: &mut World) {
        let started = Instant::now();
        world.step();
        self.spent += started.elapsed();
        self.steps += 1;
        self.being_steps += world.being_count() as u64;
        self.activities.resize(world.activities().count(), 0);
        self.activities
            .iter_mut()
            .zip(world.activities())
            .for_each(|(total, (_, now))| *total += u64::from(now));
        for name in world.events().map(|event| event.name()) {
            match self.events.get_mut(name) {
                Some(count) => *count += 1,
                None => drop(self.events.insert(name.into(), 1)),
            }
        }
    }

    pub fn summary(self, world: &World) -> Summary {
        let per_being_step = |total: f64| total / self.being_steps.max(1) as f64;
        let totals = self.activities.iter().chain(std::iter::repeat(&0));
        let share =
            |((name, _), total): ((&str, u32), &u64)| (name.into(), per_being_step(*total as f64));
        Summary {
            world: world.rules().name().into(),
            seed: world.seed(),
            steps: self.steps,
            beings: world.being_count(),
            hash: format!("{:016x}", world.hash()),
            ns_per_being_step: (per_being_step(self.spent.as_nanos() as f64) * 10.0).round() / 10.0,
            activities: world.activities().zip(totals).map(share).collect(),
            events: self.events,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { world, seed, steps, beings, hash, ns_per_being_step, activities, events } = self;
        writeln!(out, "{world}, seed {seed}: {beings} beings, {steps} steps, hash {hash}")?;
        write!(out, "{ns_per_being_step} ns for each being and step")?;
        let mut names: Vec<_> = activities
            .keys()
            .chain(events.keys().filter(|name| !activities.contains_key(*name)))
            .collect();
        let share = |name: &String| activities.get(name).copied();
        names.sort_by(|one, other| {
            share(other).unwrap_or(-1.0).total_cmp(&share(one).unwrap_or(-1.0))
        });
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        if !names.is_empty() {
            write!(out, "\n\n{:width$}     time    events", "")?;
        }
        names.into_iter().try_for_each(|name| {
            let share = share(name).map_or(String::new(), |share| format!("{:.1}%", 100.0 * share));
            write!(out, "\n{name:width$}  {share:>7}  {:>8}", events.get(name).unwrap_or(&0))
        })
    }
}

impl Run {
    /// Refuses to write over a file that is read or written for something else.
    fn check_paths(&self) -> Outcome {
        let real = |path: &Path| {
            path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.into())
        };
        let mut used: Vec<_> = self.inputs.iter().map(|path| real(path)).collect();
        for path in self.events.iter().chain(&self.trace) {
            let of_a_world =
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
            if (used.contains(&real(path)) && !real(path).starts_with("/dev"))
                || of_a_world
                || real(path) == real(&self.world)
            {
                return Err(format!(
                    "{} is needed for something else: write to another file",
                    path.display()
                )
                .into());
            }
            used.push(real(path));
        }
        Ok(())
    }
}

pub fn run(run: Run) -> Outcome {
    let steps = |seconds: f64| (seconds * f64::from(STEPS_PER_SECOND)).round() as u64;
    if steps(run.every) == 0 {
        return Err(
            format!("--every must be at least one step, which is 1/{STEPS_PER_SECOND} s").into()
        );
    }
    run.check_paths()?;
    let rules = liveling::load(&run.world)?;
    let mut script = run.inputs.as_deref().map(Script::read).transpose()?.unwrap_or_default();
    let summary = on_threads(run.threads, || {
        let mut world = World::spawn(rules, run.spawn.options())?;
        let mut events = run.events.as_deref().map(Events::create).transpose()?;
        let mut trace = run.trace.as_deref().map(|path| Trace::create(path, &world)).transpose()?;
        let (mut tally, mut samples) = (Tally::default(), 0.0);
        let progress = ProgressBar::new(steps(run.seconds));
        for step in 0..=steps(run.seconds) {
            let last = step == steps(run.seconds);
            if !last {
                script.feed(&mut world)?;
            }
            if let Some(trace) = trace.as_mut().filter(|_| step >= steps(samples * run.every)) {
                trace.sample(&world)?;
                samples += 1.0;
            }
            if !last {
                tally.step(&mut world);
                events
                    .iter_mut()
                    .try_for_each(|file| world.events().try_for_each(|event| file.write(event)))?;
                progress.inc(1);
            }
        }
        progress.finish_and_clear();
        events.map(Events::finish).transpose()?;
        trace.map(Trace::finish).transpose()?;
        Ok(tally.summary(&world))
    })?;
    print(&if run.json { serde_json::to_string(&summary)? } else { summary.to_string() })
}
