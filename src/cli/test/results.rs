//! What a test found, for a person or as JSON, with the commands that open each failure.

use super::runs::SeedFailure;
use crate::cli::clock_time;
use crate::report::span;
use liveling::{Id, STEPS_PER_SECOND};
use liveling_host::starter::for_a_shell;
use liveling_view::expect::Expectation;
use serde::Serialize;
use std::fmt;
use std::path::Path;

/// The most failures of one expectation that a person is shown in full.
const MOST_SHOWN: usize = 3;
/// The most who are named for one failure.
const MOST_NAMED: usize = 8;

#[derive(Serialize)]
pub struct Results {
    world: String,
    pub passed: bool,
    expectations: Vec<Verdict>,
}

#[derive(Serialize)]
pub struct Verdict {
    name: String,
    /// Its file and line.
    place: String,
    outcome: Standing,
    seconds: f64,
    seeds: Vec<u64>,
    failures: Vec<Case>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Standing {
    Passed,
    Failed,
    Skipped,
}

#[derive(Serialize)]
struct Case {
    seed: u64,
    time: f64,
    /// When its period began, or its event happened.
    since: Option<f64>,
    message: String,
    values: Vec<String>,
    who: Vec<Culprit>,
    commands: Vec<String>,
    #[serde(skip)]
    moment: String,
}

#[derive(Serialize)]
struct Culprit {
    id: Id,
    name: String,
}

fn seconds(steps: u64) -> f64 {
    (steps as f64 / f64::from(STEPS_PER_SECOND) * 1000.0).round() / 1000.0
}

impl Case {
    fn new(world: &Path, SeedFailure { expectation, seed, breach }: &SeedFailure) -> Self {
        let (world, time) = (for_a_shell(world), seconds(breach.step));
        let run = format!("--expect {} --seed {seed}", expectation.name);
        let first = breach.who.first().map(|(id, _)| id.number());
        let follow = first.map_or(String::new(), |id| format!(" --follow {id}"));
        let commands = match expectation.report {
            true => vec![format!("liveling report {world} {run} --for {time}s")],
            false => (first
                .map(|id| format!("liveling why {world} {id} {run} --at {time}s"))
                .into_iter())
            .chain([format!("liveling play {world} {run} --at {time}s{follow}")])
            .collect(),
        };
        let since = breach.since.map_or(String::new(), |it| format!("from {} to ", clock_time(it)));
        let at = if since.is_empty() { "at " } else { &since };
        Self {
            seed: *seed,
            time,
            since: breach.since.map(seconds),
            message: breach.what.clone(),
            values: breach.values.clone(),
            who: breach
                .who
                .iter()
                .map(|(id, name)| Culprit { id: *id, name: name.clone() })
                .collect(),
            commands,
            moment: format!("{at}{}", clock_time(breach.step)),
        }
    }
}

impl Verdict {
    /// `all` has the failures of other expectations too.
    pub fn new(
        world: &Path,
        expectation: &Expectation,
        seeds: &[u64],
        all: &[SeedFailure],
    ) -> Self {
        let own = all.iter().filter(|it| it.expectation.name == expectation.name);
        let mut failures: Vec<_> = own.map(|failure| Case::new(world, failure)).collect();
        failures.sort_by_key(|case| case.seed);
        let held = (seeds.len() - failures.len()) as f64 / seeds.len() as f64;
        let outcome = match held >= expectation.passing {
            _ if seeds.is_empty() => Standing::Skipped,
            true => Standing::Passed,
            false => Standing::Failed,
        };
        let (name, place) = (expectation.name.clone(), expectation.place.clone());
        Self {
            name,
            place,
            outcome,
            seconds: seconds(expectation.steps),
            seeds: seeds.into(),
            failures,
        }
    }
}

impl Results {
    pub fn new(world: &str, expectations: Vec<Verdict>) -> Self {
        let passed = expectations.iter().all(|it| it.outcome != Standing::Failed);
        Self { world: world.into(), passed, expectations }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "\n  Seed {}, {}: {}.", self.seed, self.moment, self.message)?;
        self.values.iter().try_for_each(|value| writeln!(out, "    {value}"))?;
        let named = self.who.iter().take(MOST_NAMED);
        let mut names: Vec<_> = named.map(|it| format!("{} (id {})", it.name, it.id)).collect();
        names.extend(
            self.who.get(MOST_NAMED).map(|_| format!("{} more", self.who.len() - MOST_NAMED)),
        );
        if !names.is_empty() {
            writeln!(out, "    Who: {}", names.join(", "))?;
        }
        self.commands.iter().try_for_each(|command| writeln!(out, "    $ {command}"))
    }
}

impl fmt::Display for Results {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = self.expectations.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
        for Verdict { name, outcome, seconds, seeds, failures, .. } in &self.expectations {
            let (length, count) = (span(*seconds), seeds.len());
            let on = match (count, failures.len()) {
                (1, 0) => "on 1 seed".into(),
                (_, 0) => format!("on {count} seeds"),
                (_, broken) => format!("broken on {broken} of {count} seeds"),
            };
            match outcome {
                Standing::Passed => writeln!(out, "ok       {name:width$}  {length}, {on}"),
                Standing::Failed => writeln!(out, "FAILED   {name:width$}  {length}, {on}"),
                Standing::Skipped => writeln!(out, "skipped  {name:width$}  {length}"),
            }?;
        }
        let with = |outcome| self.expectations.iter().filter(move |it| it.outcome == outcome);
        for Verdict { name, place, failures, .. } in with(Standing::Failed) {
            writeln!(out, "\n{place}: {name}")?;
            let (shown, rest) = failures.split_at(failures.len().min(MOST_SHOWN));
            shown.iter().try_for_each(|case| case.fmt(out))?;
            let seeds: Vec<_> = rest.iter().map(|case| case.seed.to_string()).collect();
            if !seeds.is_empty() {
                writeln!(out, "\n  It is also broken on these seeds: {}.", seeds.join(", "))?;
            }
        }
        let [passed, failed, skipped] =
            [Standing::Passed, Standing::Failed, Standing::Skipped].map(|it| with(it).count());
        write!(out, "\n{}: {passed} passed, {failed} failed, {skipped} skipped", self.world)
    }
}
