//! Where the time of a world's steps goes.

use liveling_engine::{World, simulation_mut};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Step times are counted in so many classes for each doubling, so each is known to about 1%.
const CLASSES: f64 = 64.0;

/// Steps a world, and keeps the time of each stage and the spread of step times. It reads the system's
/// clock, which WebAssembly in a browser does not have.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    stages: Vec<(&'static str, Duration)>,
    /// How many steps fell in each class.
    steps: BTreeMap<u16, u64>,
    /// What has been timed since the last step ended.
    pending: Duration,
}

impl Profile {
    /// Does [`World::step`], and gives the time that it took.
    pub fn step(&mut self, world: &mut World) -> Duration {
        let mut began = Instant::now();
        simulation_mut(world).step(&mut |stage| {
            let now = Instant::now();
            self.add(stage, now - std::mem::replace(&mut began, now));
        });
        let spent = std::mem::take(&mut self.pending);
        let class = (spent.as_nanos().max(1) as f64).log2() * CLASSES;
        *self.steps.entry(class.round() as u16).or_default() += 1;
        spent
    }

    /// Times other work, such as sending inputs, as a stage of the next step.
    pub fn time<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let outcome = work();
        self.add(stage, began.elapsed());
        outcome
    }

    fn add(&mut self, stage: &'static str, spent: Duration) {
        self.pending += spent;
        match self.stages.iter_mut().find(|known| known.0 == stage) {
            Some(known) => known.1 += spent,
            None => self.stages.push((stage, spent)),
        }
    }

    /// How many steps it has timed.
    pub fn steps(&self) -> u64 {
        self.steps.values().sum()
    }

    /// Each stage's name, with its time over all those steps. The names may change between releases.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        self.stages.iter().copied()
    }

    /// The time within which this share of the steps ended: 0.5 gives the median, and 1 the slowest.
    /// It is zero before the first step.
    pub fn quantile(&self, share: f64) -> Duration {
        let (wanted, mut passed) = (share.clamp(0.0, 1.0) * self.steps() as f64, 0);
        let class = self.steps.iter().find(|(_, count)| {
            passed += **count;
            passed as f64 >= wanted
        });
        let nanoseconds = class.map_or(0.0, |(&class, _)| (f64::from(class) / CLASSES).exp2());
        Duration::from_nanos(nanoseconds as u64)
    }
}
