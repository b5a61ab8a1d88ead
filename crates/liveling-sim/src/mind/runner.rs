//! Runs a task's steps until they must wait.

use super::{Program, ProgramId, Step, Task};
use crate::eval::Scope;
use crate::mind::animator;
use crate::motion::{Intent, Movement};
use crate::social::{scene, speech};
use crate::world::{Rules, World, WorldMut};
use liveling_formula::{Expr, FieldId, Occupant, Row, Tick, Value};
use std::ops::Deref;

/// Rounds that the loops of one task may run in one step, before they wait for the next.
const FUEL: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flow {
    /// On to the next step.
    Done,
    Waiting,
    /// The whole task ends here, because a step could not be done.
    Failed,
    /// The whole task ends here, or is about to be replaced.
    Halted,
}

/// What steps run on: the world itself, or a [`Sandbox`](super::speculation::Sandbox) over it.
pub(super) trait Access: Deref<Target = World> + Sized {
    fn intent(&self, row: Row) -> Intent;
    fn intent_mut(&mut self, row: Row) -> &mut Intent;
    fn set_status(&mut self, row: Row, status: Movement);
    fn impulse(&mut self, row: Row, field: FieldId, by: f32);
    /// Does work that may change anything. Only the world itself can.
    fn exclusively(
        runner: &mut Runner<Self>,
        work: impl FnOnce(&mut Runner<WorldMut>) -> Flow,
    ) -> Flow;
}

impl Access for WorldMut<'_> {
    fn intent(&self, row: Row) -> Intent {
        self.state.motion.intent[row]
    }

    fn intent_mut(&mut self, row: Row) -> &mut Intent {
        &mut self.state.motion.intent[row]
    }

    fn set_status(&mut self, row: Row, status: Movement) {
        self.state.motion.status[row] = status;
    }

    fn impulse(&mut self, row: Row, field: FieldId, by: f32) {
        animator::impulse(self, row, field, by);
    }

    fn exclusively(
        runner: &mut Runner<Self>,
        work: impl FnOnce(&mut Runner<WorldMut>) -> Flow,
    ) -> Flow {
        work(runner)
    }
}

/// The parts of a [`Task`] that its steps change.
pub(super) struct Registers<'a> {
    pub begun: &'a mut bool,
    pub locals: &'a mut [Value],
    pub marks: &'a mut [u64],
}

pub(super) struct Runner<'a, A> {
    pub world: &'a mut A,
    pub rules: &'a Rules,
    pub row: Row,
    program: &'a Program,
    begun: &'a mut bool,
    pub locals: &'a mut [Value],
    pub marks: &'a mut [u64],
    /// The first moment at which a waiting step needs another look.
    pub wake: Tick,
    fuel: u32,
}

impl<'a, 'w> Runner<'a, WorldMut<'w>> {
    pub fn new(world: &'a mut WorldMut<'w>, row: Row, task: &'a mut Task) -> Self {
        let (rules, Task { program, begun, locals, marks, .. }) = (world.rules, task);
        Self::on(world, rules, (row, *program), Registers { begun, locals, marks })
    }

    /// Stops whatever is under way, and runs the clean-up.
    pub fn wind_up(&mut self) {
        let program = self.program;
        if *self.begun {
            self.cancel(&program.steps);
        }
        if let Some(cleanup) = &program.cleanup {
            self.run(cleanup, true);
        }
    }

    fn animate(&mut self, mark: usize, field: FieldId, animator: u32, fresh: bool) -> Flow {
        if fresh {
            let (serial, ends) = animator::cue(self.world, self.row, field, animator, self.locals);
            self.marks[mark..][..2].copy_from_slice(&[serial, ends.0]);
        }
        let flow = self.wait_until(Tick(self.marks[mark + 1]));
        if flow == Flow::Done {
            animator::end_cue(self.world, self.row, field, self.marks[mark]);
        }
        flow
    }

    /// Takes back the cue that a waiting step has left.
    fn withdraw(&mut self, step: &Step) -> Flow {
        match *step {
            Step::Play { mark, ref play } => self.stop_playing(mark, play),
            Step::Host { mark, step, .. } => self.end_host_step(mark, step),
            Step::Animate { mark, field, .. } => {
                animator::end_cue(self.world, self.row, field, self.marks[mark])
            }
            _ => {}
        }
        Flow::Done
    }
}

impl<'a, A: Access> Runner<'a, A> {
    pub fn on(
        world: &'a mut A,
        rules: &'a Rules,
        (row, program): (Row, ProgramId),
        Registers { begun, locals, marks }: Registers<'a>,
    ) -> Self {
        let program = &rules.programs[program.index()];
        Self { world, rules, row, program, begun, locals, marks, wake: Tick::NEVER, fuel: FUEL }
    }

    pub fn scope(&self) -> Scope<'_> {
        let scene = self.world.scene_of(self.row);
        let scope = Scope { locals: self.locals, scene, ..self.world.scope(self.row) };
        // Each further round that a loop runs in this step rolls anew.
        let rounds = u64::from(FUEL - self.fuel);
        Scope { dice: (rounds > 1).then(|| scope.usual_dice().with(rounds)), ..scope }
    }

    /// Carries on from where the task had got to.
    pub fn resume(&mut self) -> Flow {
        let fresh = !std::mem::replace(self.begun, true);
        let flow = self.run(&self.program.steps, fresh);
        // Steps that end by themselves leave nothing to cancel.
        *self.begun = flow == Flow::Waiting;
        flow
    }

    pub(super) fn wait_until(&mut self, moment: Tick) -> Flow {
        if self.world.now() >= moment {
            return Flow::Done;
        }
        self.wake = self.wake.min(moment);
        Flow::Waiting
    }

    fn poll(&mut self, over: bool) -> Flow {
        if over { Flow::Done } else { self.wait_until(self.world.now().next()) }
    }

    /// `fresh` is whether the step starts now. If not, its marks are as it left them.
    pub(super) fn run(&mut self, step: &Step, fresh: bool) -> Flow {
        let now = self.world.now();
        match *step {
            Step::Sequence { mark, ref steps } => {
                let first = if fresh { 0 } else { self.marks[mark] as usize };
                for (index, step) in steps.iter().enumerate().skip(first) {
                    self.marks[mark] = index as u64;
                    match self.run(step, fresh || index > first) {
                        Flow::Done => {}
                        flow => return flow,
                    }
                }
                Flow::Done
            }
            Step::If { mark, ref condition, ref branches } => {
                if fresh {
                    self.marks[mark] =
                        condition.as_ref().is_some_and(|it| !self.scope().holds(it)).into();
                }
                match self.run(&branches[self.marks[mark] as usize], fresh) {
                    Flow::Failed if condition.is_none() && self.marks[mark] == 0 => {
                        self.marks[mark] = 1;
                        self.run(&branches[1], true)
                    }
                    flow => flow,
                }
            }
            Step::Together { mark, race, ref steps } => {
                self.together(step, (mark, race, steps), fresh)
            }
            Step::Repeat { mark, ref times, ref body } => {
                self.repeat(mark, times.as_ref(), body, fresh)
            }
            Step::Wait { mark, ref seconds } => {
                if fresh {
                    self.marks[mark] = now.after(self.scope().number(seconds)).0;
                }
                self.wait_until(Tick(self.marks[mark]))
            }
            Step::Beat { mark, ref period } => {
                if fresh {
                    let scope = self.scope();
                    let start = scope.scene.map_or(Tick(0), |scene| scene.began);
                    let period = scope.number(period).max(1e-3);
                    let beat = (now.since(start) / period + 1e-6).floor() + 1.0;
                    self.marks[mark] = start.after(beat * period).max(now.next()).0;
                }
                self.wait_until(Tick(self.marks[mark]))
            }
            Step::Until(ref condition) => self.poll(self.scope().holds(condition)),
            Step::Silence { ref listener, of_scene } => {
                let scope = self.scope();
                let company = scope.scene.filter(|_| of_scene).into_iter().flat_map(|it| it.ids());
                let all = company.map(|id| id.row()).chain(scope.row(listener)).chain([self.row]);
                self.wait_until(
                    all.map(|row| speech::falls_silent(self.world, row)).fold(now, Tick::max),
                )
            }
            Step::Meet if fresh => A::exclusively(self, |it| {
                scene::come_to_meeting(it.world, it.row);
                it.poll(scene::has_met(it.world, it.row))
            }),
            Step::Meet => self.poll(scene::has_met(self.world, self.row)),
            Step::Go { mark, ref to, ref pace, ref within } => {
                self.go(mark, (to, pace.as_ref(), within.as_ref()), fresh)
            }
            Step::Animate { mark, .. } if !fresh && now.0 < self.marks[mark + 1] => {
                self.wait_until(Tick(self.marks[mark + 1]))
            }
            Step::Animate { mark, field, animator } => {
                A::exclusively(self, |it| it.animate(mark, field, animator, fresh))
            }
            Step::Play { mark, ref play } => A::exclusively(self, |it| it.play(mark, play, fresh)),
            Step::Host { mark, step, ref with } => {
                A::exclusively(self, |it| it.host(mark, step, with, fresh))
            }
            Step::InstantStep(ref instant) => self.perform(instant),
        }
    }

    fn together(
        &mut self,
        whole: &Step,
        (mark, race, steps): (usize, bool, &[Step]),
        fresh: bool,
    ) -> Flow {
        if fresh {
            self.marks[mark] = 0;
        }
        for (index, step) in steps.iter().enumerate() {
            let bit = 1 << index;
            if !fresh && self.marks[mark] & bit == 0 {
                continue;
            }
            let flow = self.run(step, fresh);
            if flow == Flow::Waiting {
                self.marks[mark] |= bit;
                continue;
            }
            self.marks[mark] &= !bit;
            if race || flow != Flow::Done {
                self.cancel(whole);
                return flow;
            }
        }
        if self.marks[mark] == 0 { Flow::Done } else { Flow::Waiting }
    }

    fn repeat(&mut self, mark: usize, times: Option<&Expr>, body: &Step, fresh: bool) -> Flow {
        let now = self.world.now();
        if fresh {
            let rounds = times.map_or(u64::MAX, |times| self.scope().number(times).round() as u64);
            self.marks[mark..][..2].copy_from_slice(&[rounds, Tick::NEVER.0]);
        }
        while self.marks[mark] > 0 {
            let starts = self.marks[mark + 1] == Tick::NEVER.0;
            if starts {
                if self.fuel == 0 {
                    return self.poll(false);
                }
                self.fuel -= 1;
                self.marks[mark + 1] = now.0;
            }
            match self.run(body, starts) {
                Flow::Done => self.marks[mark] -= 1,
                flow => return flow,
            }
            let took_no_time = std::mem::replace(&mut self.marks[mark + 1], Tick::NEVER.0) == now.0;
            if took_no_time && times.is_none() {
                return self.poll(false);
            }
        }
        Flow::Done
    }

    /// Undoes what a waiting step has set going.
    pub(super) fn cancel(&mut self, step: &Step) {
        match *step {
            Step::Sequence { mark, ref steps } => self.cancel(&steps[self.marks[mark] as usize]),
            Step::If { mark, ref branches, .. } => {
                self.cancel(&branches[self.marks[mark] as usize])
            }
            Step::Together { mark, ref steps, .. } => {
                let running = std::mem::take(&mut self.marks[mark]);
                for (_, step) in
                    steps.iter().enumerate().filter(|(index, _)| running >> index & 1 == 1)
                {
                    self.cancel(step);
                }
            }
            Step::Repeat { mark, ref body, .. } if self.marks[mark + 1] != Tick::NEVER.0 => {
                self.cancel(body)
            }
            Step::Go { .. } => drop(self.stop(Movement::Idle)),
            Step::Play { .. } | Step::Host { .. } | Step::Animate { .. } => {
                A::exclusively(self, |it| it.withdraw(step));
            }
            _ => {}
        }
    }
}
