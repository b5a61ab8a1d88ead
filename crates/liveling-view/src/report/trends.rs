//! Follows bonds and traits over a run, and notices when they run to one end of their range.

use super::{Trend, Trouble, Warning};
use crate::Observed;
use liveling_formula::{FieldId, Row};
use liveling_sim::social::Subject;

/// The share of a range that counts as each of its ends.
const END: f64 = 0.25;
/// Fewer values than this show no trend.
const FEWEST: usize = 3;
/// A bond's field with no range of its own has one wider than this.
const UNBOUNDED: f64 = 1e9;

enum Sampled {
    Bond(usize),
    Trait(FieldId),
}

struct Followed {
    source: Sampled,
    trend: Trend,
    /// How many lay at the low end and at the high end, and how many had a range: when there
    /// first were enough, and now.
    ends: Option<[[usize; 3]; 2]>,
}

pub(super) struct Trends(Vec<Followed>);

impl Trends {
    pub fn new(world: Observed) -> Self {
        let (rules, plan) = (&world.rules, &world.presentation.report);
        let bonds = rules.bonds.fields.iter().enumerate();
        let bonds = bonds.map(|(index, field)| (Sampled::Bond(index), &field.name));
        let traits =
            plan.traits.iter().map(|&id| (Sampled::Trait(id), &rules.fields[id.index()].name));
        let follow = |(source, name): (Sampled, &String)| {
            let of_bonds = matches!(source, Sampled::Bond(_));
            let trend = Trend { name: name.clone(), of_bonds, over_time: Vec::new() };
            let mut followed = Followed { source, trend, ends: None };
            followed.note_ends(&followed.source.values(world));
            followed
        };
        Self(bonds.chain(traits).map(follow).collect())
    }

    /// Takes in the end of a period.
    pub fn sample(&mut self, world: Observed) {
        for followed in &mut self.0 {
            let mut values = followed.source.values(world);
            followed.note_ends(&values);
            values.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
            let last = values.len().checked_sub(1);
            let quartiles =
                last.map(|last| [0, 1, 2, 3, 4].map(|at| values[(last * at + 2) / 4].0));
            followed.trend.over_time.push(quartiles);
        }
    }

    pub fn trends(&self) -> Vec<Trend> {
        let trends = self.0.iter().map(|followed| &followed.trend);
        trends.filter(|trend| trend.over_time.iter().any(Option::is_some)).cloned().collect()
    }

    pub fn warnings(&self, world: Observed) -> impl Iterator<Item = Warning> {
        self.0.iter().filter_map(move |Followed { source, trend, ends }| {
            let [first, last] = (*ends)?;
            let is_most = |counts: [usize; 3], end: usize| 2 * counts[end] > counts[2];
            // A bond that fades back to where it starts has gone nowhere.
            let starts_at = |end: usize| match *source {
                Sampled::Bond(index) => {
                    let field = &world.rules.bonds.fields[index];
                    end_of(field.start.into(), field.range.map(f64::from)) == Some(end)
                }
                Sampled::Trait(_) => false,
            };
            let end = (0..2).find(|&it| is_most(last, it) && !is_most(first, it) && !starts_at(it))?;
            let (name, side) = (&trend.name, ["low", "high"][end]);
            let whom = if trend.of_bonds { "bonds" } else { "beings" };
            let text = format!(
                "`{name}` runs to its {side} end: {} of {} {whom} are in that quarter of its range.",
                last[end], last[2]
            );
            Some(Warning { warning: Trouble::RunsToOneEnd, name: name.clone(), text })
        })
    }
}

/// 0 for the low end of a range, and 1 for the high end.
fn end_of(value: f64, [low, high]: [f64; 2]) -> Option<usize> {
    let share = (value - low) / (high - low);
    [share < END, share > 1.0 - END].iter().position(|&is| is)
}

impl Followed {
    fn note_ends(&mut self, values: &[(f64, Option<[f64; 2]>)]) {
        let mut counts = [0; 3];
        for (value, range) in values.iter().filter_map(|&(value, range)| Some((value, range?))) {
            end_of(value, range).into_iter().chain([2]).for_each(|end| counts[end] += 1);
        }
        if counts[2] >= FEWEST {
            self.ends = Some([self.ends.map_or(counts, |ends| ends[0]), counts]);
        }
    }
}

impl Sampled {
    /// Each with its range, if it has one.
    fn values(&self, world: Observed) -> Vec<(f64, Option<[f64; 2]>)> {
        let who = world.presentation.report.who;
        let of_row = |row: Row| -> Vec<_> {
            let scope = world.scope(row);
            match *self {
                Self::Bond(index) => {
                    let range = world.rules.bonds.fields[index].range.map(f64::from);
                    let range = Some(range).filter(|[low, high]| high - low < UNBOUNDED);
                    let is_measured = |it: &Subject| {
                        it.0.id().and_then(|id| world.row(id)).is_some_and(|row| world.is(row, who))
                    };
                    let toward =
                        world.bonds(row).iter().map(|bond| bond.toward).filter(is_measured);
                    toward.map(|toward| (scope.bond(row, toward, index), range)).collect()
                }
                Self::Trait(field) => {
                    let rule = world.kind(row).fields[field.index()].as_ref();
                    vec![(scope.field(row, field), rule.and_then(|rule| rule.range))]
                }
            }
        };
        let values = world.rows_of(who).flat_map(of_row).filter(|it| !it.0.is_none());
        values.map(|(value, range)| (value.raw(), range)).collect()
    }
}
