//! What an observer keeps about one being.

use super::Metric;
use super::warnings::StuckCheck;
use crate::Observed;
use liveling_formula::{Id, Occupant, Row, Symbol, Tick, Value};

/// Seconds within which a return to an activity is dithering.
const QUICK_RETURN: f64 = 2.0;

pub(super) struct BeingStats {
    pub id: Id,
    /// The name of its kind.
    pub kind: Symbol,
    /// Whether it was there when the watch began.
    pub founder: bool,
    /// The plan's traits, when it was first seen.
    pub birth: Vec<Value>,
    /// For each of the plan's shows: a sum, and how many samples or events it is over.
    pub metric: Vec<(f64, u64)>,
    /// Steps at each activity, in the first half of the run and in the second.
    pub spent: [Vec<u64>; 2],
    /// Its latest activity, through any spell with none.
    latest: Symbol,
    /// The one before that, and when it was left.
    previous: Option<(Symbol, Tick)>,
    /// The last step that it spent at the latest.
    last_seen: Tick,
    pub stuck_check: StuckCheck,
}

/// A move from one activity to another.
pub(super) struct Change {
    pub from: Symbol,
    pub quick_return: bool,
}

impl BeingStats {
    pub fn new(world: Observed, row: Row, activities: usize, founder: bool) -> Self {
        let plan = &world.presentation.report;
        Self {
            id: world.id(row),
            kind: world.kind(row).symbol,
            founder,
            birth: plan.traits.iter().map(|&field| world.scope(row).field(row, field)).collect(),
            metric: vec![(0.0, 0); plan.shows.len()],
            spent: [vec![0; activities], vec![0; activities]],
            latest: Symbol::EMPTY,
            previous: None,
            last_seen: world.now(),
            stuck_check: StuckCheck::new(world, row),
        }
    }

    /// Notes the activity that it has in this step.
    pub fn is_at(&mut self, doing: Symbol, now: Tick) -> Option<Change> {
        let from = std::mem::replace(&mut self.latest, doing);
        let left = std::mem::replace(&mut self.last_seen, now).next();
        if from == doing || from == Symbol::EMPTY {
            return None;
        }
        let before = self.previous.replace((from, left));
        let quick_return =
            before.is_some_and(|(was, left)| was == doing && now.since(left) <= QUICK_RETURN);
        Some(Change { from, quick_return })
    }

    /// Takes one sample of each behaviour that is a mean.
    pub fn sample(&mut self, world: Observed, row: Row) {
        for (show, (sum, count)) in world.presentation.report.shows.iter().zip(&mut self.metric) {
            if let Metric::Mean(formula) = &show.metric
                && world.is(row, show.who)
                && let value = world.scope(row).eval(formula)
                && !value.is_none()
            {
                (*sum, *count) = (*sum + value.raw(), *count + 1);
            }
        }
    }

    /// Counts an event of its own toward each behaviour that is a share.
    pub fn count(&mut self, world: Observed, name: Symbol) {
        for (show, (sum, count)) in world.presentation.report.shows.iter().zip(&mut self.metric) {
            if let Metric::Share { event, among } = &show.metric
                && world.is(self.id.row(), show.who)
            {
                *sum += f64::from(*event == name);
                *count += u64::from(among.contains(&name));
            }
        }
    }
}
