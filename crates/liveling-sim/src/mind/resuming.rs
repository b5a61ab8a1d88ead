//! Sets an activity aside when something breaks into it, and takes it up again where it was.
//!
//! Meanwhile it keeps its seat, its timers stand still, and its clean-up has not run.

use super::queue::Turn;
use super::runner::Runner;
use super::{Step, activity, chooser};
use crate::motion::walkers::{following, footing};
use crate::motion::{Aim, Goal, Intent, Movement};
use crate::world::WorldMut;
use liveling_formula::{Row, Tick, Value};
use serde::{Deserialize, Serialize};

/// How near to where it left off a being must get, in metres and in pixels.
const THERE: [f32; 2] = [0.15, 6.0];
/// Seconds that it may take over that.
const PATIENCE: f64 = 120.0;

/// How things stood when a task was broken into.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pause {
    since: Tick,
    at: Value,
    pub(crate) intent: Intent,
    /// When it set out to get back there.
    returning: Option<Tick>,
}

/// Takes a row's task away. Unless its activity `resumes`, that is its end.
pub(crate) fn set_aside(world: &mut WorldMut, row: Row) {
    let rules = world.rules;
    let task = world.state.minds.task[row].take_if(|task| {
        task.ticket.is_none()
            && task.activity.is_some_and(|id| rules.activities[id.index()].resumes)
    });
    let Some(mut task) = task else { return activity::end_task(world, row) };
    abandon(world, row);
    let (since, at, intent) =
        (world.now(), footing::point(world, row).into(), world.state.motion.intent[row]);
    match &mut task.pause {
        Some(pause) => pause.returning = None,
        None => {
            task.pause = Some(Box::new(Pause { since, at, intent, returning: None }));
            if task.begun {
                let marks = task.marks.clone();
                let steps = &rules.programs[task.program.index()].steps;
                Runner::new(world, row, &mut task).cancel(steps);
                task.marks = marks;
            }
        }
    }
    (world.state.motion.intent[row], world.state.minds.wake[row]) =
        (Intent::default(), since.next());
    world.state.minds.parked.insert(row, task);
}

/// Ends what a row has set aside, if anything.
pub(crate) fn abandon(world: &mut WorldMut, row: Row) {
    if let Some(mut task) = world.state.minds.parked.remove(&row) {
        // Its steps were stopped when it was set aside.
        task.begun = false;
        activity::wind_up(world, row, &mut task);
    }
}

/// Gives an idle row back what it had set aside, and says whether there was anything.
pub(super) fn take_up(world: &mut WorldMut, row: Row) -> bool {
    let now = world.now();
    if world.state.minds.parked.get(&row).is_some_and(|task| task.ends <= now) {
        abandon(world, row);
    }
    let Some(mut task) = world.state.minds.parked.remove(&row) else { return false };
    if task.rethink != Tick::NEVER {
        task.rethink = chooser::next_rethink(world, row);
    }
    let doing = task.activity.map(|id| world.rules.activities[id.index()].symbol);
    activity::assign(world, row, task, doing.unwrap_or_default(), now);
    following::start_afresh(world, row);
    true
}

/// Sends a row back to where it left off, and sets its steps going once it is there.
pub(super) fn walk_back(world: &mut WorldMut, row: Row) -> Turn {
    let (now, there) = (world.now(), THERE[usize::from(world.rules.flat)]);
    let (own, status) = (footing::point(world, row), world.state.motion.status[row]);
    let mover = &world.rules.kinds[world.state.rows.kind[row].index()].mover;
    let Some(pause) = world.state.minds.task[row].as_mut().and_then(|it| it.pause.as_mut()) else {
        return Turn::Served;
    };
    let was_walking = matches!(pause.intent.goal, Goal::Reach(_));
    let is_near = pause.at.point().is_none_or(|at| at.distance(own) < there);
    match pause.returning {
        _ if was_walking || is_near || !mover.moves => go_on(world, row),
        Some(_) if status == Movement::Arrived => go_on(world, row),
        Some(since) if status.is_stuck() || now.since(since) > PATIENCE => Turn::Lost,
        Some(_) => Turn::Waits,
        None => {
            pause.returning = Some(now);
            let goal = Goal::Reach(Aim::Point(pause.at));
            world.state.motion.intent[row] =
                Intent { goal, pace: mover.walk, reach: there / 2.0, gaze: None };
            following::set_out(world, row);
            Turn::Waits
        }
    }
}

/// Sets a paused task's steps going, wherever its being is.
pub(crate) fn go_on(world: &mut WorldMut, row: Row) -> Turn {
    let Some(mut task) = world.state.minds.task[row].take() else { return Turn::Served };
    let mut goes_on = true;
    if let Some(pause) = task.pause.take() {
        world.state.motion.intent[row] = pause.intent;
        world.state.motion.status[row] = Movement::Idle;
        let (steps, delay) = (
            &world.rules.programs[task.program.index()].steps,
            world.now().0.saturating_sub(pause.since.0),
        );
        goes_on = !task.begun || Runner::new(world, row, &mut task).rearm(steps, delay);
    }
    world.state.minds.task[row] = Some(task);
    if goes_on { Turn::Served } else { Turn::Lost }
}

impl Runner<'_, WorldMut<'_>> {
    /// The opposite of `cancel`, so many steps later. Says whether the step can go on.
    fn rearm(&mut self, step: &Step, delay: u64) -> bool {
        let marks = &mut *self.marks;
        match *step {
            Step::Sequence { mark, ref steps } => {
                let at = marks[mark] as usize;
                return self.rearm(&steps[at], delay);
            }
            Step::If { mark, ref branches, .. } => {
                let at = marks[mark] as usize;
                return self.rearm(&branches[at], delay);
            }
            Step::Together { mark, ref steps, .. } => {
                let running = marks[mark];
                return steps
                    .iter()
                    .zip(0..)
                    .all(|(step, at)| running >> at & 1 == 0 || self.rearm(step, delay));
            }
            Step::Repeat { mark, ref body, .. } if marks[mark + 1] != Tick::NEVER.0 => {
                return self.rearm(body, delay);
            }
            Step::Wait { mark, .. } => marks[mark] = marks[mark].saturating_add(delay),
            Step::Go { mark, ref to, ref pace, ref within } => {
                return self.set_out(mark, (to, pace.as_ref(), within.as_ref()));
            }
            Step::Play { mark, ref play } => self.replay(mark, play, delay),
            Step::Animate { .. } | Step::Host { .. } => _ = self.run(step, true),
            _ => {}
        }
        true
    }
}
