//! Runs a task's steps until they must wait.

use super::{AimFormula, Step, Task};
use crate::eval::Scope;
use crate::mind::animator;
use crate::motion::walkers::following;
use crate::motion::{Aim, Goal, Movement, resolution, solids};
use crate::social::{scene, speech};
use crate::world::{Rules, WorldMut};
use liveling_formula::{Expr, FieldId, Occupant, Row, STEP, Tick, angle_of};
use std::f32::consts::PI;

/// Rounds that the loops of one task may run in one step, before they wait for the next.
const FUEL: u32 = 1000;
/// A walker gives up on a fixed goal that has come no nearer in this many seconds, beyond those
/// that it needs to turn round.
const PATIENCE: f64 = 3.0;
/// How near counts as there, when a step does not say: in metres, and in pixels.
const THERE: [f32; 2] = [0.05, 2.0];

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

pub(super) struct Runner<'a, 'w> {
    pub world: &'a mut WorldMut<'w>,
    pub rules: &'w Rules,
    pub row: Row,
    pub task: &'a mut Task,
    /// The first moment at which a waiting step needs another look.
    pub wake: Tick,
    fuel: u32,
}

impl<'a, 'w> Runner<'a, 'w> {
    pub fn new(world: &'a mut WorldMut<'w>, row: Row, task: &'a mut Task) -> Self {
        Self { rules: world.rules, world, row, task, wake: Tick::NEVER, fuel: FUEL }
    }

    pub fn scope(&self) -> Scope<'_> {
        let scene = self.world.scene_of(self.row);
        let scope = Scope { locals: &self.task.locals, scene, ..self.world.scope(self.row) };
        // Each further round that a loop runs in this step rolls anew.
        let rounds = u64::from(FUEL - self.fuel);
        Scope { dice: (rounds > 1).then(|| scope.usual_dice().with(rounds)), ..scope }
    }

    /// Carries on from where the task had got to.
    pub fn resume(&mut self) -> Flow {
        let fresh = !std::mem::replace(&mut self.task.begun, true);
        let flow = self.run(&self.rules.programs[self.task.program.index()].steps, fresh);
        // Steps that end by themselves leave nothing to cancel.
        self.task.begun = flow == Flow::Waiting;
        flow
    }

    /// Stops whatever is under way, and runs the clean-up.
    pub fn wind_up(&mut self) {
        let program = &self.rules.programs[self.task.program.index()];
        if self.task.begun {
            self.cancel(&program.steps);
        }
        if let Some(cleanup) = &program.cleanup {
            self.run(cleanup, true);
        }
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
                let first = if fresh { 0 } else { self.task.marks[mark] as usize };
                for (index, step) in steps.iter().enumerate().skip(first) {
                    self.task.marks[mark] = index as u64;
                    match self.run(step, fresh || index > first) {
                        Flow::Done => {}
                        flow => return flow,
                    }
                }
                Flow::Done
            }
            Step::If { mark, ref condition, ref branches } => {
                if fresh {
                    self.task.marks[mark] =
                        condition.as_ref().is_some_and(|it| !self.scope().holds(it)).into();
                }
                match self.run(&branches[self.task.marks[mark] as usize], fresh) {
                    Flow::Failed if condition.is_none() && self.task.marks[mark] == 0 => {
                        self.task.marks[mark] = 1;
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
                    self.task.marks[mark] = now.after(self.scope().number(seconds)).0;
                }
                self.wait_until(Tick(self.task.marks[mark]))
            }
            Step::Beat { mark, ref period } => {
                if fresh {
                    let scope = self.scope();
                    let start = scope.scene.map_or(Tick(0), |scene| scene.began);
                    let period = scope.number(period).max(1e-3);
                    let beat = (now.since(start) / period + 1e-6).floor() + 1.0;
                    self.task.marks[mark] = start.after(beat * period).max(now.next()).0;
                }
                self.wait_until(Tick(self.task.marks[mark]))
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
            Step::Meet => {
                let met = scene::meet(self.world, self.row, fresh);
                self.poll(met)
            }
            Step::Go { mark, ref to, ref pace, ref within } => {
                if fresh && !self.set_out(mark, to, pace.as_ref(), within.as_ref()) {
                    return Flow::Failed;
                }
                self.travel(mark)
            }
            Step::Animate { mark, field, animator } => self.animate(mark, field, animator, fresh),
            Step::Play { mark, ref play } => self.play(mark, play, fresh),
            Step::Host { mark, step, ref with } => self.host(mark, step, with, fresh),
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
            self.task.marks[mark] = 0;
        }
        for (index, step) in steps.iter().enumerate() {
            let bit = 1 << index;
            if !fresh && self.task.marks[mark] & bit == 0 {
                continue;
            }
            let flow = self.run(step, fresh);
            if flow == Flow::Waiting {
                self.task.marks[mark] |= bit;
                continue;
            }
            self.task.marks[mark] &= !bit;
            if race || flow != Flow::Done {
                self.cancel(whole);
                return flow;
            }
        }
        if self.task.marks[mark] == 0 { Flow::Done } else { Flow::Waiting }
    }

    fn repeat(&mut self, mark: usize, times: Option<&Expr>, body: &Step, fresh: bool) -> Flow {
        let now = self.world.now();
        if fresh {
            let rounds = times.map_or(u64::MAX, |times| self.scope().number(times).round() as u64);
            self.task.marks[mark..][..2].copy_from_slice(&[rounds, Tick::NEVER.0]);
        }
        while self.task.marks[mark] > 0 {
            let starts = self.task.marks[mark + 1] == Tick::NEVER.0;
            if starts {
                if self.fuel == 0 {
                    return self.poll(false);
                }
                self.fuel -= 1;
                self.task.marks[mark + 1] = now.0;
            }
            match self.run(body, starts) {
                Flow::Done => self.task.marks[mark] -= 1,
                flow => return flow,
            }
            let took_no_time =
                std::mem::replace(&mut self.task.marks[mark + 1], Tick::NEVER.0) == now.0;
            if took_no_time && times.is_none() {
                return self.poll(false);
            }
        }
        Flow::Done
    }

    /// Sets the intent, if there is somewhere to go.
    pub(super) fn set_out(
        &mut self,
        mark: usize,
        to: &AimFormula,
        pace: Option<&Expr>,
        within: Option<&Expr>,
    ) -> bool {
        let (scope, world, row) = (self.scope(), &*self.world, self.row);
        let Some(mut aim) = to.aim(&scope) else { return false };
        let there = THERE[usize::from(self.rules.flat)];
        let within =
            within.map_or(there, |within| scope.eval(within).single()).clamp(there / 5.0, 1e9);
        let reach = solids::reach_to(world, row, aim, within);
        aim = solids::open_aim(world, row, aim);
        let pace = pace.map_or(world.kind(row).mover.walk, |pace| scope.eval(pace).single());
        let intent = &mut self.world.state.motion.intent[row];
        (intent.goal, intent.pace, intent.reach) = (Goal::Reach(aim), pace.clamp(0.0, 1.0), reach);
        intent.gaze = matches!(aim, Aim::Being(_)).then_some(aim);
        self.task.marks[mark..][..2].copy_from_slice(&[0, f32::INFINITY.to_bits().into()]);
        following::set_out(self.world, row);
        true
    }

    fn patience(&self) -> f64 {
        let motion = &self.world.state.motion;
        let braking = motion.velocity[self.row].length() / motion.limits[self.row].top_force;
        let turning = PI * STEP / angle_of(self.world.kind(self.row).mover.turn).abs();
        // Braking and coming back take 1 + √2 times as long as braking alone.
        let usual = PATIENCE + f64::from(2.5 * braking + turning);
        // Far from the origin, a slow walker needs longer to move by anything that can be told.
        let speed = motion.limits[self.row].top_speed * motion.intent[self.row].pace;
        let least = 4.0 * resolution(motion.position[self.row]).max_element() / speed;
        if speed > 0.0 { usual.max(least.into()) } else { usual }
    }

    fn travel(&mut self, mark: usize) -> Flow {
        let (motion, now) = (&self.world.state.motion, self.world.now());
        let intent = motion.intent[self.row];
        // Another step has given it somewhere else to be.
        let Goal::Reach(aim) = intent.goal else { return Flow::Done };
        if self.world.kind(self.row).mover.routed {
            return self.follow_route(aim, intent.reach);
        }
        let left = self.world.locate(aim).map(|(goal, velocity)| {
            (goal.distance_squared(motion.position[self.row]), velocity != glam::Vec2::ZERO)
        });
        let flow = match left {
            None => Flow::Failed,
            Some((squared, _)) if squared <= intent.reach * intent.reach => Flow::Done,
            Some(_) if now.0 < self.task.marks[mark] => Flow::Waiting,
            Some((squared, flees)) => {
                let before = f32::from_bits(self.task.marks[mark + 1] as u32);
                let next = if flees { f32::INFINITY } else { squared };
                let deadline = now.after(self.patience());
                self.task.marks[mark..][..2].copy_from_slice(&[deadline.0, next.to_bits().into()]);
                let speed = motion.limits[self.row].top_speed * intent.pace;
                // The way round a wide solid starts almost at a right angle to the goal.
                let rounds = squared < before && motion.velocity[self.row].length() > 0.9 * speed;
                if flees || rounds || squared.sqrt() < before.sqrt() - 0.01 * speed {
                    Flow::Waiting
                } else {
                    Flow::Failed
                }
            }
        };
        if flow == Flow::Waiting {
            return self.wait_until(Tick(self.task.marks[mark]));
        }
        self.stop(match flow {
            Flow::Done => Movement::Arrived,
            _ if left.is_some() => Movement::Blocked,
            _ => Movement::Idle,
        })
    }

    /// A walker's route knows how it is getting on, and wakes its mind when it ends.
    fn follow_route(&mut self, aim: Aim, reach: f32) -> Flow {
        match following::outcome(self.world, self.row, aim, reach) {
            Some(status) if status == Movement::Arrived || status.is_stuck() => self.stop(status),
            Some(_) => self.wait_until(self.world.now().after(PATIENCE)),
            None => self.stop(Movement::Idle),
        }
    }

    /// Ends a `go`, which has failed unless it has arrived.
    fn stop(&mut self, status: Movement) -> Flow {
        let motion = &mut self.world.state.motion;
        (motion.intent[self.row].goal, motion.status[self.row]) = (Goal::Stand, status);
        if status == Movement::Arrived { Flow::Done } else { Flow::Failed }
    }

    fn animate(&mut self, mark: usize, field: FieldId, animator: u32, fresh: bool) -> Flow {
        if fresh {
            let (serial, ends) =
                animator::cue(self.world, self.row, field, animator, &self.task.locals);
            self.task.marks[mark..][..2].copy_from_slice(&[serial, ends.0]);
        }
        let flow = self.wait_until(Tick(self.task.marks[mark + 1]));
        if flow == Flow::Done {
            animator::end_cue(self.world, self.row, field, self.task.marks[mark]);
        }
        flow
    }

    /// Undoes what a waiting step has set going.
    pub(super) fn cancel(&mut self, step: &Step) {
        match *step {
            Step::Sequence { mark, ref steps } => {
                self.cancel(&steps[self.task.marks[mark] as usize])
            }
            Step::If { mark, ref branches, .. } => {
                self.cancel(&branches[self.task.marks[mark] as usize])
            }
            Step::Together { mark, ref steps, .. } => {
                let running = std::mem::take(&mut self.task.marks[mark]);
                for (_, step) in
                    steps.iter().enumerate().filter(|(index, _)| running >> index & 1 == 1)
                {
                    self.cancel(step);
                }
            }
            Step::Repeat { mark, ref body, .. } if self.task.marks[mark + 1] != Tick::NEVER.0 => {
                self.cancel(body)
            }
            Step::Go { .. } => drop(self.stop(Movement::Idle)),
            Step::Play { mark, ref play } => self.stop_playing(mark, play),
            Step::Host { mark, step, .. } => self.end_host_step(mark, step),
            Step::Animate { mark, field, .. } => {
                animator::end_cue(self.world, self.row, field, self.task.marks[mark])
            }
            _ => {}
        }
    }
}
