//! Errands: steps that run alongside a being's activity. Reactions, actions and `start` make them.

use super::overload::Feedback;
use super::runner::{Flow, Runner};
use super::{ProgramId, Task};
use crate::formula::{Expr, Type, Value};
use crate::story::TellingId;
use crate::world::{FieldId, Id, KindSet, Overrun, Row, Rules, Tick, World};
use serde::{Deserialize, Serialize};

/// How many times over errands may start further errands within one step. The rest wait a step.
const GENERATIONS: usize = 8;

/// Something that a visitor, or a being's steps, can do at any time.
pub(crate) struct ActionPlan {
    pub name: String,
    pub label: String,
    pub who: KindSet,
    pub params: Vec<ActionParam>,
    /// What the page asks before doing it.
    pub confirm: Option<String>,
    /// Whether guests may do it, if its author has said.
    pub guests: Option<bool>,
    /// What must hold for an input to be accepted, and what is said if it does not.
    pub gate: Option<(Expr, TellingId)>,
    /// Whether its steps begin as its input is sent, and so also in a paused world.
    pub at_once: bool,
    pub program: ProgramId,
}

#[derive(Clone)]
pub(crate) struct ActionParam {
    pub name: String,
    pub label: String,
    pub of: Type,
    pub range: Option<[f64; 2]>,
    pub whole: bool,
    /// Whether an input may leave it out, which makes it none.
    pub optional: bool,
    /// For a text: its most characters, and whether the page gives it several lines.
    pub longest: usize,
    pub lines: bool,
}

impl ActionParam {
    pub fn admit(&self, value: Value) -> Value {
        let value = if self.whole { value.raw().round().into() } else { value };
        self.range.map_or(value, |[low, high]| value.raw().clamp(low, high).into())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Errand {
    pub being: Id,
    /// What a handle holds.
    pub serial: u64,
    pub handle: Option<FieldId>,
    pub wake: Tick,
    pub stopped: bool,
    /// Absent while it runs, and once it has ended.
    pub task: Option<Task>,
}

/// In the order that they were started.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Errands {
    pub list: Vec<Errand>,
    pub started: u64,
}

impl World {
    /// Gives the errand's serial number, unless there is no room for it.
    pub(crate) fn send_on_errand(
        &mut self,
        row: Row,
        program: ProgramId,
        locals: &[Value],
        wake: Tick,
    ) -> Option<u64> {
        let (being, has_room) = (self.id(row), self.has_room_for_errand());
        if !has_room {
            self.note_overrun(Overrun::TooManyRuns(program.0), 1);
        }
        let errands = &mut self.state.minds.errands;
        has_room.then(|| {
            errands.started += 1;
            let task = Some(Task::new(program, &self.rules.programs[program.index()], locals));
            errands.list.push(Errand {
                being,
                serial: errands.started,
                handle: None,
                wake,
                stopped: false,
                task,
            });
            errands.started
        })
    }

    /// Starts an errand. It takes over from whichever one the handle held.
    pub(super) fn start(
        &mut self,
        row: Row,
        program: ProgramId,
        locals: &[Value],
        handle: Option<FieldId>,
    ) {
        let serial = self.send_on_errand(row, program, locals, self.now());
        if let Some((field, serial)) = handle.zip(serial) {
            self.stop(row, field);
            self.set_field(row, field, Value(serial));
            self.state
                .minds
                .errands
                .list
                .last_mut()
                .into_iter()
                .for_each(|errand| errand.handle = handle);
        }
    }

    pub(crate) fn stop(&mut self, row: Row, handle: FieldId) {
        let serial = self.scope(row).field(row, handle).0;
        let list = &mut self.state.minds.errands.list;
        if let Ok(at) = list.binary_search_by_key(&serial, |errand| errand.serial) {
            (list[at].stopped, list[at].wake) = (true, self.state.now);
            self.set_field(row, handle, Value::NONE);
        }
    }

    /// Runs each errand that is due, and those that they start.
    pub(crate) fn react(&mut self) {
        let (rules, mut feedback, mut seen) = (self.rules.clone(), Feedback::default(), 0);
        for _ in 0..GENERATIONS {
            let Errands { ref list, started } = self.state.minds.errands;
            for index in list.partition_point(|errand| errand.serial <= seen)..list.len() {
                let Errands { ref list, started: before } = self.state.minds.errands;
                let Errand { wake, task: Some(Task { program, .. }), .. } = list[index] else {
                    continue;
                };
                if wake > self.now() {
                    continue;
                }
                self.run_errand(&rules, index);
                self.settle();
                if let count @ 1.. = self.state.minds.errands.started - before {
                    self.note_feedback(&mut feedback, program, count as usize);
                    if self.is_over_budget(started) {
                        self.sweep_errands();
                        break;
                    }
                }
            }
            seen = started;
        }
        self.relieve_errands();
        self.sweep_errands();
    }

    /// Takes those that have ended, or whose beings have gone, off the list.
    fn sweep_errands(&mut self) {
        let rows = &self.state.rows;
        let here = |id: Id| Id::new(id.row(), rows.generation[id.row()]) == id;
        self.state.minds.errands.list.retain(|errand| errand.task.is_some() && here(errand.being));
    }

    fn run_errand(&mut self, rules: &Rules, index: usize) {
        let errand = &mut self.state.minds.errands.list[index];
        let (being, stopped, task) = (errand.being, errand.stopped, errand.task.take());
        let Some((row, mut task)) = self.row(being).zip(task) else { return };
        let mut runner = Runner::new(self, rules, row, &mut task);
        let flow = if stopped { Flow::Halted } else { runner.resume() };
        if flow == Flow::Waiting {
            let wake = runner.wake;
            let errand = &mut self.state.minds.errands.list[index];
            (errand.task, errand.wake) =
                (Some(task), if errand.stopped { errand.wake } else { wake });
            return;
        }
        runner.wind_up();
        let Errand { serial, handle: Some(handle), .. } = self.state.minds.errands.list[index]
        else {
            return;
        };
        if self.scope(row).field(row, handle) == Value(serial) {
            self.set_field(row, handle, Value::NONE);
        }
        self.notify(rules.fields[handle.index()].ended, &[being], self.now());
    }
}
