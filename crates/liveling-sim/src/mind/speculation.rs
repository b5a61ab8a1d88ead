//! Runs turns speculatively, on many threads.
//!
//! In most turns a being only waits, sets out, looks or twitches, and no formula can read any of
//! that. So each turn is first tried on a copy of the being's own state. One that goes on to wait
//! without having asked for more is kept, and the rest are run again on the world itself.

use super::animator::Impulse;
use super::chooser::{self, Awake};
use super::runner::{Access, Flow, Registers, Runner};
use crate::motion::{Intent, Movement};
use crate::world::{World, WorldMut, in_parallel, prefetch};
use liveling_formula::{FieldId, Row, Tick, Value};
use std::ops::Deref;

/// A world that is only read, with copies of what one being's steps may change.
pub(super) struct Sandbox<'a> {
    world: &'a World,
    intent: Intent,
    status: Movement,
    impulses: &'a mut Vec<Impulse>,
    /// Whether the steps have asked for something that others could see.
    is_void: bool,
}

impl Deref for Sandbox<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl Access for Sandbox<'_> {
    fn intent(&self, _: Row) -> Intent {
        self.intent
    }

    fn intent_mut(&mut self, _: Row) -> &mut Intent {
        &mut self.intent
    }

    fn set_status(&mut self, _: Row, status: Movement) {
        self.is_void |= status.is_stuck() != self.status.is_stuck();
        self.status = status;
    }

    fn impulse(&mut self, row: Row, field: FieldId, by: f32) {
        self.is_void |= !self.rules.fields[field.index()].in_view;
        self.impulses.push(Impulse::new(self.world, row, field, by));
    }

    fn exclusively(
        runner: &mut Runner<Self>,
        _: impl FnOnce(&mut Runner<WorldMut>) -> Flow,
    ) -> Flow {
        runner.world.is_void = true;
        Flow::Halted
    }
}

/// How a turn that is kept leaves a being.
struct Outcome {
    wake: Tick,
    rethink: Tick,
    intent: Intent,
    status: Movement,
}

/// The turns of one chunk of rows.
#[derive(Default)]
struct Batch {
    kept: Vec<(Row, Outcome)>,
    /// Those of the turns that are kept, end to end.
    locals: Vec<Value>,
    marks: Vec<u64>,
    impulses: Vec<Impulse>,
    left: Vec<(Row, ())>,
}

/// Room for the turns of one step.
#[derive(Default)]
pub struct Turns(Vec<Batch>);

impl Turns {
    /// Those whose turns are still to be run, chunk by chunk.
    pub(super) fn left(&self) -> impl Iterator<Item = &[(Row, ())]> {
        self.0.iter().map(|batch| &batch.left[..])
    }
}

/// Tries the turn of everyone who woke.
pub(crate) fn speculate(world: &World, awake: &Awake, Turns(batches): &mut Turns) {
    batches.resize_with(awake.0.chunks().count(), Batch::default);
    in_parallel(awake.0.chunks().zip(batches), world.state.len(), |_, (due, batch)| {
        // Neighbouring batches share a cache line, which two threads would pass to and fro.
        let mut own = std::mem::take(batch);
        own.left.clear();
        for (at, &(row, _)) in due.iter().enumerate() {
            prefetch::ahead(world, (due, at), 4, [prefetch::columns, prefetch::progress]);
            if world.state.minds.wake[row] <= world.now() {
                own.add(world, row);
            }
        }
        *batch = own;
    });
}

impl Batch {
    fn add(&mut self, world: &World, row: Row) {
        let before = (self.locals.len(), self.marks.len(), self.impulses.len());
        if let Some(outcome) = self.attempt(world, row) {
            return self.kept.push((row, outcome));
        }
        self.locals.truncate(before.0);
        self.marks.truncate(before.1);
        self.impulses.truncate(before.2);
        self.left.push((row, ()));
    }

    fn attempt(&mut self, world: &World, row: Row) -> Option<Outcome> {
        let (now, motion) = (world.now(), &world.state.motion);
        let task = world.state.minds.task[row].as_ref()?;
        let ends = world.scene_of(row).map_or(task.ends, |scene| scene.ends.min(task.ends));
        (now < ends && task.ticket.is_none() && task.pause.is_none()).then_some(())?;

        let (mut begun, starts) = (task.begun, (self.locals.len(), self.marks.len()));
        self.locals.extend_from_slice(&task.locals);
        self.marks.extend_from_slice(&task.marks);
        let (locals, marks) = (&mut self.locals[starts.0..], &mut self.marks[starts.1..]);
        let (intent, status) = (motion.intent[row], motion.status[row]);
        let impulses = &mut self.impulses;
        let mut sandbox = Sandbox { world, intent, status, impulses, is_void: false };
        let registers = Registers { begun: &mut begun, locals, marks };
        let mut runner = Runner::on(&mut sandbox, &world.rules, (row, task.program), registers);
        let (flow, wake) = (runner.resume(), runner.wake);

        let Sandbox { intent, status, is_void, .. } = sandbox;
        let rethink = chooser::rethink_after_turn(world, row, task);
        let wake = wake.min(rethink).min(ends);
        (flow == Flow::Waiting && !is_void).then_some(Outcome { wake, rethink, intent, status })
    }
}

/// Makes the turns that were kept the world's own.
pub(crate) fn commit(world: &mut World, Turns(batches): &mut Turns) {
    for batch in batches {
        let (mut locals, mut marks) = (batch.locals.drain(..), batch.marks.drain(..));
        for (at, &(row, Outcome { wake, rethink, intent, status })) in batch.kept.iter().enumerate()
        {
            prefetch::ahead(world, (&batch.kept, at), 8, [prefetch::outcome]);
            let (minds, motion) = (&mut world.state.minds, &mut world.state.motion);
            (minds.wake[row], motion.intent[row], motion.status[row]) = (wake, intent, status);
            if let Some(task) = &mut minds.task[row] {
                (task.begun, task.rethink) = (true, rethink);
                task.locals.iter_mut().zip(&mut locals).for_each(|(old, new)| *old = new);
                task.marks.iter_mut().zip(&mut marks).for_each(|(old, new)| *old = new);
            }
        }
        batch.kept.clear();
        world.state.cues.impulses.extend(batch.impulses.drain(..));
    }
}
