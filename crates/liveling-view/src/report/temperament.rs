//! Sets each trait at birth against the behaviour that should show it, and against its last value.

use super::life::BeingStats;
use super::plan::Measured;
use super::statistics::{correlation, mean, rank_correlation};
use super::{Correlation, Growth, Metric, Scatter, Show, Temperament};
use crate::Observed;
use liveling_formula::{FieldId, Symbol};
use std::collections::BTreeMap;

/// A share of events counts only for a being that had this many.
const FEWEST_EVENTS: u64 = 10;
/// The most points that are kept for the plot of one kind.
const MOST_POINTS: usize = 250;

/// Points by the symbol of their kind.
struct Cloud(BTreeMap<u32, Vec<[f64; 2]>>);

type Method = fn(&[[f64; 2]]) -> Option<f64>;

impl Cloud {
    /// One of the plan's traits at birth, against another value, for everyone who has both.
    fn of(lives: &[BeingStats], index: usize, other: impl Fn(&BeingStats) -> Option<f64>) -> Self {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for life in lives.iter().filter(|life| !life.birth[index].is_none()) {
            if let Some(other) = other(life) {
                kinds.entry(life.kind.0).or_default().push([life.birth[index].raw(), other]);
            }
        }
        Self(kinds)
    }

    fn pooled(&self, method: Method) -> Option<f64> {
        method(&self.0.values().flatten().copied().collect::<Vec<_>>())
    }

    fn by_kind(&self, world: Observed, method: Method) -> Vec<Scatter> {
        let scatter = |(&kind, points): (&u32, &Vec<[f64; 2]>)| Scatter {
            kind: world.text(Symbol(kind)).into(),
            beings: points.len(),
            correlation: method(points),
            points: points.iter().step_by(points.len().div_ceil(MOST_POINTS)).copied().collect(),
        };
        self.0.iter().map(scatter).collect()
    }
}

fn name_of(world: Observed, field: FieldId) -> String {
    world.rules.fields[field.index()].name.clone()
}

pub(super) fn shown(world: Observed, lives: &[BeingStats]) -> Measured<Temperament> {
    let plan = &world.presentation.report;
    let measure = |(index, show): (usize, &Show)| {
        let is_mean = matches!(show.metric, Metric::Mean(_));
        let cloud = Cloud::of(lives, show.of, |life| {
            let (sum, count) = life.metric[index];
            (count >= if is_mean { 1 } else { FEWEST_EVENTS }).then(|| sum / count as f64)
        });
        let kinds = cloud.by_kind(world, rank_correlation);
        let correlation = match is_mean {
            true => mean(kinds.iter().filter_map(|kind| kind.correlation)),
            false => cloud.pooled(rank_correlation),
        };
        let (name, against) = (name_of(world, plan.traits[show.of]), show.label.clone());
        Correlation { name, against, correlation, kinds }
    };
    let traits: Vec<_> = plan.shows.iter().enumerate().map(measure).collect();
    // A trait whose behaviour is the same for all, or that too few met, has not shown at all.
    let weakest = traits.iter().map(|show| show.correlation.unwrap_or(0.0)).reduce(f64::min);
    (weakest, Temperament { traits })
}

pub(super) fn growth(world: Observed, lives: &[BeingStats]) -> Measured<Growth> {
    let measure = |(index, &field): (usize, &FieldId)| {
        let cloud = Cloud::of(lives, index, |life| {
            let last = world.row(life.id).map(|row| world.scope(row).field(row, field));
            last.filter(|last| !last.is_none()).map(|last| last.raw())
        });
        // If they differed at birth and are all alike now, nothing of who they were is left.
        let differed = cloud.pooled(|points| {
            correlation(&points.iter().map(|point| [point[0]; 2]).collect::<Vec<_>>())
        });
        Correlation {
            name: name_of(world, field),
            against: "at the end".into(),
            correlation: cloud.pooled(correlation).or(differed.map(|_| 0.0)),
            kinds: cloud.by_kind(world, correlation),
        }
    };
    let traits: Vec<_> = world.presentation.report.traits.iter().enumerate().map(measure).collect();
    let figure = mean(traits.iter().filter_map(|grown| grown.correlation));
    (figure, Growth { traits })
}
