//! Watches half an hour of the meadow on several seeds, once for all the tests.
//!
//! A second copy of each world runs one step behind, so every decision can be set beside the state
//! that it was made in.

use super::{ladder, matchmaker, rules};
use crate::observer::distance;
use liveling::{Being, Id, Options, World};
use liveling_engine::simulation;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const SEEDS: u64 = 8;
pub const STEPS: u64 = 30 * 60 * 30;
/// Makes the end of a cooldown visible, and changes nothing.
pub const MEADOW: &str = "extends = 'meadow'\nkinds.critter.derive.rested = 'if(free, 1, 0)'";

/// One step, from both sides.
pub struct Moment<'a> {
    pub before: &'a World,
    pub after: &'a World,
}

impl<'a> Moment<'a> {
    pub fn was(&self, id: Id) -> Being<'a> {
        self.before.get(id).unwrap()
    }

    pub fn is(&self, id: Id) -> Being<'a> {
        self.after.get(id).unwrap()
    }

    /// Everything of a kind, as it was.
    pub fn kind(&self, kind: &'static str) -> impl Iterator<Item = Being<'a>> {
        self.before.all().filter(move |one| one.kind() == kind)
    }

    /// Who took part in each event of this name.
    pub fn events(&self, name: &'static str) -> impl Iterator<Item = &'a [Id]> {
        self.after.events().filter(move |event| event.name() == name).map(|event| event.who())
    }
}

/// A position brought down to the ground.
pub fn spot(one: Being) -> [f32; 3] {
    let [x, _, z] = one.position();
    [x, 0.0, z]
}

pub fn apart(one: Being, other: Being) -> f32 {
    distance(spot(one), spot(other))
}

#[derive(Default)]
struct Trials {
    won: f64,
    expected: f64,
    variance: f64,
}

#[derive(Default)]
pub struct Study {
    trials: BTreeMap<(&'static str, bool), Trials>,
    samples: BTreeMap<&'static str, Vec<f64>>,
    /// For each rule: how often it was put to the test, and how often it was broken.
    rules: BTreeMap<&'static str, (u64, u64)>,
    /// For each seed, the steps that creatures spent on each activity.
    pub time: Vec<BTreeMap<String, u64>>,
}

impl Study {
    /// Notes a roll that should succeed with this chance. `upper` splits the rolls in two by the
    /// trait behind them, so that a wrong slope cannot hide in a right mean.
    pub fn trial(&mut self, name: &'static str, upper: bool, chance: f64, won: bool) {
        let trials = self.trials.entry((name, upper)).or_default();
        trials.won += f64::from(won);
        trials.expected += chance;
        trials.variance += chance * (1.0 - chance);
    }

    pub fn sample(&mut self, name: &'static str, value: impl Into<f64>) {
        self.samples.entry(name).or_default().push(value.into());
    }

    pub fn rule(&mut self, name: &'static str, kept: bool) {
        let (tested, broken) = self.rules.entry(name).or_default();
        (*tested, *broken) = (*tested + 1, *broken + u64::from(!kept));
    }

    #[track_caller]
    pub fn assert_chance(&self, name: &'static str) {
        assert!(self.trials.contains_key(&(name, false)), "{name} was never rolled");
        for (_, trials) in self.trials.range((name, false)..=(name, true)) {
            let (Trials { won, expected, .. }, allowed) = (trials, 4.0 * trials.variance.sqrt());
            println!("{name}: {won} against {expected:.0} ± {allowed:.0}");
            assert!((won - expected).abs() <= allowed, "{name}: {won} against {expected:.0}");
            assert!(allowed < 0.4 * expected, "{name} was rolled too seldom to tell");
        }
    }

    #[track_caller]
    pub fn assert_kept(&self, name: &'static str) {
        let (tested, broken) = self.rules[name];
        assert!(tested >= 20 && broken == 0, "{name}: broken {broken} times in {tested}");
    }

    pub fn samples(&self, name: &'static str) -> &[f64] {
        &self.samples[name]
    }
}

/// All lie in the range, give or take `slack`, and they come within a twentieth of both its ends.
#[track_caller]
pub fn assert_span(name: &str, values: &[f64], [low, high]: [f64; 2], slack: f64) {
    let [least, most] = [f64::min, f64::max].map(|end| values.iter().copied().reduce(end).unwrap());
    println!("{name}: {} from {least:.3} to {most:.3}", values.len());
    let near = -slack..=(high - low) / 20.0;
    assert!(
        near.contains(&(least - low)) && near.contains(&(high - most)),
        "{name}: {least} to {most}"
    );
}

pub static STUDY: LazyLock<Study> = LazyLock::new(|| {
    let (meadow, mut study) = (liveling::load_text("meadow", MEADOW).unwrap(), Study::default());
    for seed in 1..=SEEDS {
        let spawn = || World::spawn(meadow.clone(), Options::default().with_seed(seed)).unwrap();
        let (mut before, mut after) = (spawn(), spawn());
        let (mut scenes, mut pebbles) = (matchmaker::Notes::default(), rules::Notes::default());
        let mut time = vec![0; simulation(&after).activities().count()];
        for _ in 0..STEPS {
            after.step();
            let moment = Moment { before: &before, after: &after };
            ladder::watch(&moment, &mut study);
            scenes.watch(&moment, &mut study);
            pebbles.watch(&moment, &mut study);
            time.iter_mut()
                .zip(simulation(&after).activities())
                .for_each(|(sum, now)| *sum += u64::from(now.1));
            before.step();
        }
        study
            .time
            .push(simulation(&after).activities().map(|(name, _)| name.into()).zip(time).collect());
    }
    study
});
