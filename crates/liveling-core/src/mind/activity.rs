//! The life of an activity: it begins with a claim, runs, and is wound up however it ends.

use super::chooser::Choice;
use super::runner::{Flow, Runner};
use super::{BEGAN, FINISHED, ProgramId, Task};
use crate::formula::{Expr, Scope, Symbol, Value};
use crate::motion::Intent;
use crate::social::Scene;
use crate::story::TellingId;
use crate::world::{Id, KindSet, Row, Tick, World};
use serde::{Deserialize, Serialize};

/// The local that holds an activity's target.
pub(crate) const TARGET: u16 = 0;
/// The local that holds which of the target's seats it has claimed.
pub(crate) const SEAT: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ActivityId(pub u16);

impl ActivityId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A kind's advertisement of an activity.
pub(crate) struct Offer {
    pub by: KindSet,
    pub capacity: Option<u32>,
}

/// One thing that must hold for an activity to be chosen.
pub(crate) struct Condition {
    /// As the author wrote it. A chance has none.
    pub text: Option<String>,
    pub formula: Expr,
}

impl Condition {
    /// Says that it does not hold. It is tried again, so that the scope sees the memories that it reads.
    pub(super) fn failure(&self, scope: &Scope) -> String {
        scope.eval(&self.formula);
        match &self.text {
            Some(text) => format!("`{text}` does not hold"),
            None => format!(
                "its chance of {:.2} did not come up",
                scope.number(self.formula.parts()[0])
            ),
        }
    }
}

pub(crate) struct Activity {
    pub symbol: Symbol,
    pub who: KindSet,
    /// Conditions and chances that need no target, and so are tried before one is sought.
    pub before: Vec<Condition>,
    pub target: Option<Expr>,
    pub target_is_being: bool,
    pub after: Vec<Condition>,
    /// Named terms, which are added up.
    pub score: Vec<(String, Expr)>,
    /// How many may do it with the same target at once.
    pub capacity: Option<u32>,
    pub offers: Vec<Offer>,
    pub program: ProgramId,
    pub telling: Option<TellingId>,
    /// The scene that it leads up to, and stands for in a choice.
    pub proposes: Option<Symbol>,
}

/// A change to tasks that a step asks for. It is made once that step's own task is back in place.
#[expect(clippy::large_enum_variant, reason = "a box would be an allocation in the step")]
pub(crate) enum Request {
    Begin(Id, ActivityId, Option<Value>),
    Scene(Scene),
    Swap(Id, Id),
    EndScene(Id),
    Remove(Id),
}

impl World {
    fn capacity(&self, activity: ActivityId, target: Value) -> Option<u32> {
        let activity = &self.rules.activities[activity.index()];
        let offered = activity.offers.iter().rev().find(|offer| {
            target.id().and_then(|id| self.row(id)).is_some_and(|row| self.is(row, offer.by))
        });
        offered.and_then(|offer| offer.capacity).or(activity.capacity)
    }

    /// The first seat at this target that nobody has claimed for this activity.
    pub(crate) fn free_seat(&self, activity: ActivityId, target: Value) -> Option<u32> {
        let Some(capacity) = self.capacity(activity, target) else { return Some(0) };
        let taken = self.thinking.claims.get(&(activity, target.0)).copied().unwrap_or(0);
        Some(taken.trailing_ones()).filter(|&seat| seat < capacity)
    }

    fn claim(task: &Task) -> Option<((ActivityId, u64), u64)> {
        let seat = task.activity.map(|_| task.locals[SEAT]).filter(|seat| !seat.is_none())?;
        Some(((task.activity?, task.locals[usize::from(TARGET)].0), 1 << seat.number() as u32))
    }

    pub(crate) fn restore_claims(&mut self) {
        (0..self.state.len()).for_each(|row| self.restore_claim(Row::at(row)));
    }

    pub(crate) fn restore_claim(&mut self, row: Row) {
        if let Some((key, seat)) = self.state.minds.task[row].as_ref().and_then(Self::claim) {
            *self.thinking.claims.entry(key).or_default() |= seat;
        }
    }

    /// Starts an activity for a being that has none, unless its target has no seat left.
    pub(super) fn begin(&mut self, row: Row, choice: Choice, at: Tick) {
        let Choice { activity: id, target, score } = choice;
        let Some(seat) = self.free_seat(id, target).filter(|_| self.is_occupied(row)) else {
            return;
        };
        let seat = self.capacity(id, target).map(|_| f64::from(seat));
        let activity = &self.rules.activities[id.index()];
        let (symbol, telling, program) = (activity.symbol, activity.telling, activity.program);
        let other = target.id().filter(|_| activity.target_is_being);
        let locals = [target, seat.into()];
        let task = Task::new(program, &self.rules.programs[program.index()], &locals);
        let rethink = score.map_or(Tick::NEVER, |_| self.next_rethink(row));
        let task = Task { activity: Some(id), score: score.unwrap_or(0.0) as f32, rethink, ..task };
        if let Some((key, seat)) = Self::claim(&task) {
            *self.thinking.claims.entry(key).or_default() |= seat;
        }
        self.assign(row, task, symbol, at);
        let who = [self.id(row), other.unwrap_or(self.id(row))];
        let who = &who[..1 + usize::from(other.is_some())];
        self.emit(symbol, who, telling, &locals);
        self.notify(BEGAN, who, self.now());
    }

    /// Tells the `on` rules that a row's steps have run to their end. A proposal's do so only when
    /// it is refused, which does not count.
    fn finish(&mut self, row: Row) {
        if self.rules.listeners[FINISHED.index()].is_empty() {
            return;
        }
        let (me, task) = (self.id(row), self.state.minds.task[row].as_ref());
        let other = match task.and_then(|task| Some((task.activity?, task.locals.first()?))) {
            Some((id, _)) if self.rules.activities[id.index()].proposes.is_some() => return,
            Some((id, target)) => {
                target.id().filter(|_| self.rules.activities[id.index()].target_is_being)
            }
            None => self.scene_of(row).and_then(|scene| scene.ids().find(|&id| id != me)),
        };
        let who = [me, other.unwrap_or(me)];
        self.notify(FINISHED, &who[..1 + usize::from(other.is_some())], self.now());
    }

    /// Gives a being that has no task this one, to start at the given moment.
    pub(crate) fn assign(&mut self, row: Row, task: Task, doing: Symbol, at: Tick) {
        (self.state.minds.task[row], self.state.minds.wake[row]) = (Some(task), at);
        self.label(row, doing);
    }

    pub(crate) fn label(&mut self, row: Row, doing: Symbol) {
        let before = std::mem::replace(&mut self.state.minds.doing[row], doing);
        self.census[before.index()] -= 1;
        self.census[doing.index()] += 1;
        self.revise_rates_of(row);
    }

    /// Ends a row's task, if it has one. It wakes in the next step.
    pub(crate) fn end_task(&mut self, row: Row) {
        self.state.minds.wake[row] = self.now().next();
        let Some(mut task) = self.state.minds.task[row].take() else { return };
        let rules = self.rules.clone();
        Runner::new(self, &rules, row, &mut task).wind_up();
        self.state.motion.intent[row] = Intent::default();
        if let Some((key, seat)) = Self::claim(&task)
            && let Some(taken) = self.thinking.claims.get_mut(&key)
        {
            *taken &= !seat;
            if *taken == 0 {
                self.thinking.claims.remove(&key);
            }
        }
    }

    /// Breaks off whatever a row is doing, alone or in a scene.
    pub(crate) fn interrupt(&mut self, row: Row) {
        self.end_task(row);
        self.leave_scene(row);
    }

    /// Runs the steps of everyone who woke, in id order. Each sees what those before it did.
    pub(crate) fn act(&mut self) {
        let (awake, rules, now) =
            (std::mem::take(&mut self.thinking.awake), self.rules.clone(), self.now());
        let started = self.state.minds.errands.started;
        for &(row, _) in awake.iter() {
            if self.is_over_budget(started) {
                // The rest are still due in the next step.
                break;
            }
            if self.state.minds.wake[row] > now {
                continue;
            }
            let ends = self.scene_of(row).map_or(Tick::NEVER, |scene| scene.ends);
            if now >= ends {
                self.end_scene(row);
            } else if let Some(mut task) = self.state.minds.task[row].take() {
                let mut runner = Runner::new(self, &rules, row, &mut task);
                let (flow, wake) = (runner.resume(), runner.wake);
                if task.rethink <= now {
                    task.rethink = self.next_rethink(row);
                }
                let wake = wake.min(task.rethink);
                (self.state.minds.task[row], self.state.minds.wake[row]) =
                    (Some(task), wake.min(ends));
                match flow {
                    Flow::Waiting => {}
                    Flow::Failed => self.interrupt(row),
                    Flow::Done => {
                        self.finish(row);
                        self.end_task(row);
                    }
                    Flow::Halted => self.end_task(row),
                }
                self.settle();
                self.end_scene_if_played_out(row);
            } else {
                self.state.minds.wake[row] = ends;
            }
            self.settle();
        }
        self.thinking.awake = awake;
    }

    pub(crate) fn request(&mut self, request: Request) {
        self.thinking.requests.push(request);
    }

    /// Makes the changes that steps have asked for, and those that their clean-ups then ask for.
    pub(crate) fn settle(&mut self) {
        while !self.thinking.requests.is_empty() {
            match self.thinking.requests.remove(0) {
                Request::Begin(id, activity, target) => {
                    if let Some(row) = self.row(id) {
                        self.divert(row, activity, target);
                    }
                }
                Request::Scene(scene) => self.begin_scene(scene),
                Request::Swap(one, other) => self.swap_roles(one, other),
                Request::EndScene(id) => {
                    self.row(id).into_iter().for_each(|row| self.end_scene(row))
                }
                Request::Remove(id) => self.remove(id),
            }
        }
    }

    /// Breaks off for an activity, whatever its conditions say, if it has a target with room.
    fn divert(&mut self, row: Row, id: ActivityId, target: Option<Value>) {
        let activity = &self.rules.activities[id.index()];
        let target =
            target.or_else(|| activity.target.as_ref().map(|target| self.scope(row).eval(target)));
        let possible =
            target.is_none_or(|target| !target.is_none() && self.free_seat(id, target).is_some());
        if possible && self.is(row, activity.who) {
            self.interrupt(row);
            self.begin(
                row,
                Choice { activity: id, target: target.into(), score: None },
                self.now().next(),
            );
        }
    }
}
