//! Whether a being can be picked out of a line-up by how it spends its time.

use super::Identity;
use super::life::BeingStats;
use super::plan::Measured;
use super::statistics::mean;
use crate::Observed;
use liveling_formula::{Dice, Symbol};
use std::collections::BTreeMap;

const GROUP: usize = 24;
/// Everyone is dealt into groups again and again, until there have been this many.
const LINE_UPS: usize = 400;

struct Profile {
    kind: Symbol,
    /// For each half of the run, the square root of each share of its time. The distance between
    /// two such is Hellinger's, in which a rare activity is not drowned by the noise of a common one.
    halves: [Vec<f64>; 2],
}

impl Profile {
    fn of(life: &BeingStats) -> Option<Self> {
        let roots = |spent: &Vec<u64>| {
            let total: u64 = spent.iter().sum();
            let root = |&steps: &u64| (steps as f64 / total as f64).sqrt();
            (total > 0).then(|| spent.iter().map(root).collect())
        };
        Some(Self { kind: life.kind, halves: [roots(&life.spent[0])?, roots(&life.spent[1])?] })
    }

    /// The chance that the nearest second half in a group is its own, when ties are drawn by lot.
    fn found_among(&self, group: &[&Self]) -> f64 {
        let distance = |other: &Self| -> f64 {
            self.halves[0].iter().zip(&other.halves[1]).map(|(a, b)| (a - b) * (a - b)).sum()
        };
        let own = distance(self);
        if group.iter().any(|other| distance(other) < own) {
            return 0.0;
        }
        1.0 / group.iter().filter(|other| distance(other) == own).count() as f64
    }
}

pub(super) fn recognised(world: Observed, lives: &[BeingStats]) -> Measured<Identity> {
    let throughout = lives.iter().filter(|life| life.founder && world.row(life.id).is_some());
    let profiles: Vec<_> = throughout.filter_map(Profile::of).collect();
    let group = GROUP.min(profiles.len());
    let mut detail = Identity { group, by_kind_alone: None, kinds: Vec::new() };
    // The first column is time with no activity.
    if group < 2 || lives.iter().all(|life| life.spent[0][1..].iter().all(|&steps| steps == 0)) {
        return (None, detail);
    }

    let mut order: Vec<_> = profiles.iter().collect();
    let (mut scores, mut guesses) = (BTreeMap::<u32, Vec<f64>>::new(), Vec::new());
    for round in 0..LINE_UPS.div_ceil(profiles.len() / group) {
        let dice = world.dice().with(Dice::name("line-up")).with(round as u64);
        (1..order.len()).for_each(|at| order.swap(at, dice.with(at as u64).below(at + 1)));
        for line_up in order.chunks_exact(group) {
            for profile in line_up {
                scores.entry(profile.kind.0).or_default().push(profile.found_among(line_up));
                let kin = line_up.iter().filter(|other| other.kind == profile.kind);
                guesses.push(1.0 / kin.count() as f64);
            }
        }
    }
    detail.by_kind_alone = mean(guesses);
    detail.kinds = (scores.iter())
        .filter_map(|(&kind, scores)| {
            Some((world.text(Symbol(kind)).into(), mean(scores.iter().copied())?))
        })
        .collect();
    (mean(scores.into_values().flatten()), detail)
}
