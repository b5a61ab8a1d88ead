//! How a mind picks its next activity.

use super::{ActivityId, Condition, Filter};
use crate::formula::{Expr, Fold, Scope, Symbol, Value};
use crate::world::{Row, Tick, World};
use std::ops::ControlFlow::Continue;

/// Seconds before a mind that found nothing to do looks again.
const RETRY: f64 = 0.25;

pub(crate) struct Chooser {
    pub options: Vec<ActivityId>,
    pub rule: Rule,
}

pub(crate) enum Rule {
    /// The first option that fires, with its best target.
    Ladder,
    /// The option and target with the highest score.
    Scored {
        /// By how much another must outscore what it is doing.
        commitment: Expr,
        /// Steps between its looks for something better.
        rethink: Option<u64>,
    },
    /// The option and target that come through all of these.
    Drama(Vec<Filter>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub activity: ActivityId,
    pub target: Value,
    /// Absent if it was not chosen but set off, in which case nothing outscores it.
    pub score: Option<f64>,
}

/// Why an activity, or one target of it, is out.
#[derive(Clone, Copy)]
pub(super) enum Veto<'a> {
    Condition(&'a Condition),
    NoTarget,
    Full,
}

impl World {
    /// Finds who wakes. Those who are deciding choose, all from the same state. Their claims are
    /// then settled in id order, and whoever finds its seat taken chooses again.
    pub(crate) fn choose(&mut self) {
        let (mut awake, now) = (std::mem::take(&mut self.thinking.awake), self.now());
        awake.gather(self.state.len(), |rows, found| {
            let due =
                rows.clone().zip(&self.state.minds.wake[rows]).filter(|(_, wake)| **wake <= now);
            let choice = |row| if self.is_deciding(row) { self.pick(row) } else { None };
            found.extend(due.map(|(row, _)| (Row::at(row), choice(Row::at(row)))));
        });
        let started = self.state.minds.errands.started;
        for &(row, choice) in awake.iter() {
            if self.is_over_budget(started) {
                self.state.minds.wake[row] = now.next();
                continue;
            }
            let open = |choice: &Choice| self.free_seat(choice.activity, choice.target).is_some();
            let choice =
                choice.and_then(|choice| Some(choice).filter(open).or_else(|| self.pick(row)));
            if let Some(choice) = choice.filter(|_| self.is_occupied(row)) {
                self.end_task(row);
                self.begin(row, choice, now);
                self.settle();
            } else if self.is_at_a_loss(row) && self.is_occupied(row) {
                self.label(row, Symbol::EMPTY);
                let thinks = self.kind(row).chooser.is_some();
                self.state.minds.wake[row] = if thinks { now.after(RETRY) } else { Tick::NEVER };
            }
        }
        self.thinking.awake = awake;
    }

    fn is_at_a_loss(&self, row: Row) -> bool {
        self.state.minds.task[row].is_none() && self.scene_of(row).is_none()
    }

    /// Whether this row weighs its options in the coming step.
    pub(crate) fn is_deciding(&self, row: Row) -> bool {
        let minds = &self.state.minds;
        minds.wake[row] <= self.now()
            && minds.task[row]
                .as_ref()
                .map_or_else(|| self.scene_of(row).is_none(), |task| task.rethink <= self.now())
    }

    /// When a being that has chosen an activity now next looks for something better.
    pub(super) fn next_rethink(&self, row: Row) -> Tick {
        match self.kind(row).chooser {
            Some(Chooser { rule: Rule::Scored { rethink: Some(steps), .. }, .. }) => {
                Tick(self.now().0.saturating_add(steps))
            }
            _ => Tick::NEVER,
        }
    }

    /// The activity that a being would have to give up, and the score that would make it do so.
    pub(super) fn bar(&self, scope: &Scope, row: Row) -> Option<(ActivityId, f64)> {
        let task = self.state.minds.task[row].as_ref()?;
        let Rule::Scored { commitment, .. } = &self.kind(row).chooser.as_ref()?.rule else {
            return None;
        };
        Some((task.activity?, f64::from(task.score) + scope.number(commitment)))
    }

    pub(super) fn pick(&self, row: Row) -> Option<Choice> {
        let (scope, chooser) = (self.scope(row), self.kind(row).chooser.as_ref()?);
        if let Rule::Drama(filters) = &chooser.rule {
            return self.filter(&scope, &chooser.options, filters, |_, _| {});
        }
        let (current, bar) = self.bar(&scope, row).unzip();
        let (mut best, mut to_beat) = (None::<Choice>, bar.unwrap_or(f64::NEG_INFINITY));
        let apart = |target: Value| {
            let other = target.id().and_then(|id| self.row(id));
            other.map(|other| self.state.motion.position[other].distance_squared(scope.origin()))
        };
        for &activity in chooser.options.iter().filter(|&&option| Some(option) != current) {
            self.weigh(&scope, activity, &mut |target, verdict| {
                // Of one activity's targets with the same score, the nearest wins.
                let nearer =
                    |best: Choice| best.activity == activity && apart(target) < apart(best.target);
                if let Ok(score) = verdict
                    && (score > to_beat || (score == to_beat && best.is_some_and(nearer)))
                {
                    (best, to_beat) =
                        (Some(Choice { activity, target, score: Some(score) }), score);
                }
            });
            if best.is_some() && matches!(chooser.rule, Rule::Ladder) {
                break;
            }
        }
        best
    }

    /// Reports each target of an activity with its score, or with what rules it out.
    pub(super) fn weigh<'a>(
        &'a self,
        scope: &Scope,
        id: ActivityId,
        report: &mut dyn FnMut(Value, Result<f64, Veto<'a>>),
    ) {
        let activity = &self.rules.activities[id.index()];
        let failing = |scope: &Scope, conditions: &'a [Condition]| {
            conditions
                .iter()
                .find(|condition| !scope.holds(&condition.formula))
                .map(Veto::Condition)
        };
        if let Some(veto) = failing(scope, &activity.before) {
            return report(Value::NONE, Err(veto));
        }
        let mut targets = 0;
        let mut judge = |target: Value| {
            let locals = [target];
            let scope = scope.with_locals(&locals);
            let veto = failing(&scope, &activity.after)
                .or_else(|| self.free_seat(id, target).is_none().then_some(Veto::Full));
            let score = || activity.score.iter().map(|(_, term)| scope.number(term)).sum();
            report(target, veto.map_or_else(|| Ok(score()), Err));
            targets += 1;
        };
        match &activity.target {
            None => judge(Value::NONE),
            Some(Expr::Query(query)) if query.fold == Fold::Each => {
                query.each(scope, |inner, _| {
                    judge(query.candidate(inner));
                    Continue(())
                })
            }
            Some(target) if activity.target_is_being => {
                scope.row(target).into_iter().for_each(|row| judge(self.id(row).into()))
            }
            Some(target) => Some(scope.eval(target))
                .into_iter()
                .filter(|target| !target.is_none())
                .for_each(judge),
        }
        if targets == 0 {
            report(Value::NONE, Err(Veto::NoTarget));
        }
    }
}
