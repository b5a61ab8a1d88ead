//! The runs that a test takes. Expectations that start alike share one for each seed.

use crate::cli::Outcome;
use crate::cli::inputs::Script;
use crate::cli::report::{PROGRESS_EVERY, measure};
use crate::report::findings;
use indicatif::ProgressBar;
use liveling::{Options, Rules, World};
use liveling_engine::observed;
use liveling_view::expect::{Breach, Expectation, Judge};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct SeedRun<'a> {
    options: Options,
    script: Arc<Script>,
    /// One that asks for the report is alone.
    expectations: Vec<&'a Expectation>,
}

/// An expectation that was broken on one seed.
pub struct SeedFailure<'a> {
    pub expectation: &'a Expectation,
    pub seed: u64,
    pub breach: Breach,
}

/// The longest come first, so that no core is left with one at the end.
pub fn plan<'a>(
    rules: &Arc<Rules>,
    chosen: &[(&'a Expectation, Vec<u64>)],
) -> Outcome<Vec<SeedRun<'a>>> {
    let mut runs = BTreeMap::new();
    for (expectation, seeds) in chosen {
        let script = Arc::new(Script::of(rules, expectation)?);
        script.check(rules)?;
        for &seed in seeds {
            let alone = expectation.report.then_some(&expectation.name);
            let run = runs.entry((seed, expectation.setup.key, alone)).or_insert_with(|| SeedRun {
                options: expectation.setup.options.clone().with_seed(seed),
                script: Arc::clone(&script),
                expectations: Vec::new(),
            });
            run.expectations.push(expectation);
        }
    }
    let mut runs: Vec<_> = runs.into_values().collect();
    runs.sort_by_key(|run| Reverse(run.steps()));
    Ok(runs)
}

impl<'a> SeedRun<'a> {
    pub fn steps(&self) -> u64 {
        self.expectations.iter().map(|it| it.steps).max().unwrap_or(0)
    }

    pub fn perform(
        &self,
        rules: &Arc<Rules>,
        progress: &ProgressBar,
    ) -> Outcome<Vec<SeedFailure<'a>>> {
        let first = self.expectations[0];
        let breaches = match first.report {
            true => self
                .report(rules, progress)
                .map(|it| it.map(|it| (first, it)).into_iter().collect()),
            false => self.judge(rules, progress),
        };
        let seed = self.options.seed;
        let breaches: Vec<_> =
            breaches.map_err(|why| format!("{}: on seed {seed}, {why}", first.place))?;
        Ok(breaches
            .into_iter()
            .map(|(expectation, breach)| SeedFailure { expectation, seed, breach })
            .collect())
    }

    fn judge(
        &self,
        rules: &Arc<Rules>,
        progress: &ProgressBar,
    ) -> Outcome<Vec<(&'a Expectation, Breach)>> {
        let mut world = World::spawn(Arc::clone(rules), self.options.clone())?;
        let mut judges: Vec<_> = self.expectations.iter().map(|&it| (it, Judge::new(it))).collect();
        let (mut script, mut breaches) = (Script::clone(&self.script), Vec::new());
        loop {
            judges.retain_mut(|(expectation, judge)| {
                let verdict = judge.observe(observed(&world));
                verdict.map(|it| breaches.extend(it.err().map(|it| (*expectation, it)))).is_none()
            });
            if judges.is_empty() {
                break;
            }
            if let Err(why) = script.feed(&mut world) {
                let breach = || plain_breach(world.steps(), format!("an input was refused: {why}"));
                breaches.extend(judges.iter().map(|judge| (judge.0, breach())));
                break;
            }
            world.step();
            if world.steps().is_multiple_of(PROGRESS_EVERY) {
                progress.inc(PROGRESS_EVERY);
            }
        }
        progress.inc(self.steps() - world.steps());
        Ok(breaches)
    }

    fn report(&self, rules: &Arc<Rules>, progress: &ProgressBar) -> Outcome<Option<Breach>> {
        let report = measure(rules, (&self.options, &self.script), self.steps(), progress)?;
        let missed = findings(&report).into_iter().filter(|it| it.fits && it.met != Some(true));
        let values: Vec<_> = missed
            .map(|it| {
                format!(
                    "{} {}, for a target of {}",
                    it.question,
                    it.figure_text(),
                    it.target_text()
                )
            })
            .collect();
        let breach = plain_breach(self.steps(), "the report missed its targets".into());
        Ok((!values.is_empty()).then_some(Breach { values, ..breach }))
    }
}

fn plain_breach(step: u64, what: String) -> Breach {
    Breach { step, since: None, what, values: Vec::new(), who: Vec::new() }
}
