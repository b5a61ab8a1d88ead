//! How a mind picks its next activity.

use super::ActivityId;
use crate::formula::{Scope, Symbol, Value};
use crate::world::{Row, Tick, World};

/// Seconds before a mind that found nothing to do looks again.
const RETRY: f64 = 0.25;

pub(crate) enum Chooser {
    /// The first of these that fires.
    Ladder(Vec<ActivityId>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    activity: ActivityId,
    target: Value,
}

impl World {
    /// Finds who wakes. Those with nothing to do choose, all from the same state. Their claims
    /// are then settled in id order, and whoever finds its seat taken chooses again.
    pub(crate) fn choose(&mut self) {
        let (mut awake, now) = (std::mem::take(&mut self.thinking.awake), self.now());
        awake.gather(self.state.len(), |rows, found| {
            let due =
                rows.clone().zip(&self.state.minds.wake[rows]).filter(|(_, wake)| **wake <= now);
            let choice = |row| if self.is_at_a_loss(row) { self.pick(row) } else { None };
            found.extend(due.map(|(row, _)| (Row::at(row), choice(Row::at(row)))));
        });
        for &(row, choice) in awake.iter() {
            if !self.is_at_a_loss(row) {
                continue;
            }
            let begin = |world: &mut Self, choice: Choice| {
                world.begin(row, choice.activity, choice.target, now)
            };
            let begun = choice.is_some_and(|choice| {
                begin(self, choice) || self.pick(row).is_some_and(|second| begin(self, second))
            });
            if !begun {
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

    fn pick(&self, row: Row) -> Option<Choice> {
        let scope = self.scope(row);
        match self.kind(row).chooser.as_ref()? {
            Chooser::Ladder(rungs) => rungs.iter().find_map(|&rung| self.consider(&scope, rung)),
        }
    }

    fn consider(&self, scope: &Scope, id: ActivityId) -> Option<Choice> {
        let activity = &self.rules.activities[id.index()];
        if !scope.all_hold(&activity.before) {
            return None;
        }
        let target = match &activity.target {
            Some(target) if activity.target_is_being => self.id(scope.row(target)?).into(),
            Some(target) => Some(scope.eval(target)).filter(|target| !target.is_none())?,
            None => Value::NONE,
        };
        let locals = [target];
        let scope = scope.with_locals(&locals);
        let fires = scope.all_hold(&activity.after) && self.free_seat(id, target).is_some();
        fires.then_some(Choice { activity: id, target })
    }
}
