//! How time is spent: its shares, and the changes from one activity to the next.

use super::life::BeingStats;
use super::plan::Measured;
use super::statistics::share;
use super::{Calm, Detour, Dithering, Monoculture, Pastime};
use crate::Observed;
use liveling_formula::{Symbol, Tick};
use liveling_sim::world::Rules;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const DETOURS_SHOWN: usize = 6;

pub(super) struct Timeline {
    /// The column of each activity and scene, by its symbol. Column 0 is for having none.
    columns: Vec<usize>,
    /// The steps that all beings spent, by period and then by column.
    spent: Vec<Vec<u64>>,
    changes: u64,
    /// Quick returns, by the symbols of the activity and of the one between.
    returns: BTreeMap<[u32; 2], u64>,
}

impl Timeline {
    pub fn new(rules: &Rules, periods: usize) -> Self {
        let mut columns = vec![0; rules.texts.len()];
        rules.behaviours().zip(1..).for_each(|(name, column)| columns[name.index()] = column);
        let spent = vec![vec![0; 1 + rules.behaviours().count()]; periods];
        Self { columns, spent, changes: 0, returns: BTreeMap::new() }
    }

    pub fn periods(&self) -> usize {
        self.spent.len()
    }

    /// How many columns there are.
    pub fn activities(&self) -> usize {
        self.spent[0].len()
    }

    pub fn is_activity(&self, name: Symbol) -> bool {
        self.columns[name.index()] != 0
    }

    pub fn being_steps(&self) -> u64 {
        self.spent.iter().flatten().sum()
    }

    /// Counts one step of one being.
    pub fn note(
        &mut self,
        life: &mut BeingStats,
        doing: Symbol,
        now: Tick,
        [half, period]: [usize; 2],
    ) {
        let column = self.columns[doing.index()];
        self.spent[period][column] += 1;
        life.spent[half][column] += 1;
        if doing != Symbol::EMPTY
            && let Some(change) = life.is_at(doing, now)
        {
            self.changes += 1;
            if change.quick_return {
                *self.returns.entry([doing.0, change.from.0]).or_default() += 1;
            }
        }
    }

    pub fn pastimes(&self, world: Observed, counts: &[u64]) -> Vec<Pastime> {
        let pastime = |name: Symbol| {
            let column = self.columns[name.index()];
            let total = self.spent.iter().map(|period| period[column]).sum();
            let within = |period: &Vec<u64>| share(period[column], period.iter().sum());
            Pastime {
                name: world.text(name).into(),
                calm: world.presentation.report.calm.contains(&name),
                starts: counts[name.index()],
                share: share(total, self.being_steps()).unwrap_or(0.0),
                over_time: self.spent.iter().map(|period| within(period).unwrap_or(0.0)).collect(),
            }
        };
        let mut pastimes: Vec<_> = world.rules.behaviours().map(pastime).collect();
        pastimes.sort_by(|one, other| other.share.total_cmp(&one.share));
        pastimes
    }

    pub fn dithering(&self, world: Observed) -> Measured<Dithering> {
        let name = |symbol| world.text(Symbol(symbol)).into();
        let mut worst: Vec<_> = (self.returns.iter())
            .map(|(&[from, by], &count)| Detour { from: name(from), by: name(by), count })
            .collect();
        worst.sort_by_key(|detour| Reverse(detour.count));
        worst.truncate(DETOURS_SHOWN);
        let (changes, returns) = (self.changes, self.returns.values().sum());
        (share(returns, changes), Dithering { changes, returns, worst })
    }

    pub fn monoculture(pastimes: &[Pastime]) -> Measured<Monoculture> {
        let largest = pastimes.iter().find(|pastime| !pastime.calm && pastime.share > 0.0);
        let figure = anyone_acts(pastimes).then(|| largest.map_or(0.0, |pastime| pastime.share));
        let activity = largest.map(|pastime| pastime.name.clone());
        (figure, Monoculture { activity })
    }

    pub fn calm(pastimes: &[Pastime]) -> Measured<Calm> {
        let calm = || pastimes.iter().filter(|pastime| pastime.calm);
        let activities: Vec<_> = calm().map(|pastime| pastime.name.clone()).collect();
        let known = anyone_acts(pastimes) && !activities.is_empty();
        let figure = known.then(|| calm().map(|pastime| pastime.share).sum());
        (figure, Calm { activities })
    }
}

fn anyone_acts(pastimes: &[Pastime]) -> bool {
    pastimes.iter().any(|pastime| pastime.share > 0.0)
}
