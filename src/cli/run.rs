//! `liveling run`.

use super::inputs::{Script, Scripting};
use super::outputs::{Events, Trace};
use super::overwriting::{Content, Guard};
use super::saving::Saving;
use super::{MOST_THREADS, Outcome, Spawn, clock_time, duration, note, on_threads, print, steps};
use indicatif::ProgressBar;
use liveling::{STEPS_PER_SECOND, World};
use liveling_engine::simulation;
use liveling_host::Session;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The exit code of a run that Ctrl+C cut short, as shells give it.
const STOPPED: i32 = 130;

#[derive(clap::Args)]
pub struct Run {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// How long to simulate, such as 90s, 10min or 2h
    #[arg(long = "for", value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    seconds: f64,
    #[command(flatten)]
    spawn: Spawn,
    #[command(flatten)]
    saving: Saving,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    #[command(flatten)]
    scripting: Scripting,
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
    warnings: Vec<String>,
}

impl Tally {
    pub fn step(&mut self, world: &mut World) {
        let started = Instant::now();
        world.step();
        self.count(world, started.elapsed());
    }

    /// Takes in the step that a world has just made.
    pub fn count(&mut self, world: &World, spent: Duration) {
        self.spent += spent;
        self.steps += 1;
        self.being_steps += world.being_count() as u64;
        self.activities.resize(simulation(world).activities().count(), 0);
        self.activities
            .iter_mut()
            .zip(simulation(world).activities())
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
            activities: simulation(world).activities().zip(totals).map(share).collect(),
            events: self.events,
            warnings: world.warnings().collect(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            world,
            seed,
            steps,
            beings,
            hash,
            ns_per_being_step,
            activities,
            events,
            warnings,
        } = self;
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
        })?;
        warnings.iter().try_for_each(|warning| write!(out, "\n\nwarning: {warning}"))
    }
}

pub fn run(run: Run) -> Outcome {
    if steps(run.every) == 0 {
        return Err(
            format!("--every must be at least one step, which is 1/{STEPS_PER_SECOND} s").into()
        );
    }
    let rules = liveling::load(&run.world)?;
    let mut guard = Guard::reading(run.scripting.inputs.iter().chain(&run.saving.save));
    guard.add_world(&run.world, &rules);
    run.events.iter().try_for_each(|path| guard.claim(path, Content::Events))?;
    run.trace.iter().try_for_each(|path| guard.claim(path, Content::Trace))?;
    let (rules, spawn, mut script) = run.scripting.resolve(rules, &run.spawn)?;
    // A refused file must leave no new save behind. An old save says which inputs are past.
    let continues = run.saving.save.as_ref().is_some_and(|save| save.exists());
    if !continues {
        script.check(&rules)?;
    }
    let (summary, finished) = on_threads(run.threads, || {
        let mut world = run.saving.start(rules, &spawn, false)?;
        let end = world.steps() + steps(run.seconds);
        let skipped = script.skip_to(world.steps());
        if skipped > 0 {
            note(&format!("Inputs from before then are skipped: {skipped}."));
        }
        if continues {
            script.check(world.rules())?;
        }
        let tally = match (run.until(end, &mut world, &mut script), world.store()) {
            (Err(why), Ok(())) if world.is_saved() => {
                let time = clock_time(world.steps());
                return Err(format!("{why}\nStopped, and saved at {time}.").into());
            }
            (tally, stored) => stored.and(tally)?,
        };
        Ok((Summary { steps: world.steps(), ..tally.summary(&world) }, world.steps() == end))
    })?;
    script.unmet().for_each(|unmet| note(&unmet));
    if !finished {
        note(&format!("Stopped, and saved at {}.", clock_time(summary.steps)));
        std::process::exit(STOPPED);
    }
    print(&if run.json { serde_json::to_string(&summary)? } else { summary.to_string() })
}

impl Run {
    /// Times in inputs, events and traces count from the world's start, also when it is continued.
    fn until(&self, end: u64, world: &mut Session, script: &mut Script) -> Outcome<Tally> {
        let mut events = self.events.as_deref().map(Events::create).transpose()?;
        let mut trace = self.trace.as_deref().map(|path| Trace::create(path, world)).transpose()?;
        let mut sample = (world.time() / self.every).floor();
        sample += f64::from(steps(sample * self.every) < world.steps());
        let (mut tally, progress) = (Tally::default(), ProgressBar::new(end - world.steps()));
        loop {
            // The inputs of the last moment are left for the run that continues this one.
            let last = world.steps() == end || world.is_stopped();
            let mut outcome = Ok(());
            if !last {
                outcome = script.feed(world);
            }
            if let Some(trace) =
                trace.as_mut().filter(|_| world.steps() >= steps(sample * self.every))
            {
                outcome = outcome.and(trace.sample(world));
                sample += 1.0;
            }
            if last {
                break outcome?;
            }
            // Even a failure waits for this step, or the next run would send its inputs again.
            world.step(|world| tally.step(world));
            if let Some(file) = &mut events {
                world.events().try_for_each(|event| file.write(event))?;
            }
            outcome?;
            world.keep_up()?;
            progress.inc(1);
        }
        progress.finish_and_clear();
        events.map(Events::finish).transpose()?;
        trace.map(Trace::finish).transpose()?;
        Ok(tally)
    }
}
