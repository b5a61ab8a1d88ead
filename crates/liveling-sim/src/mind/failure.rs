//! What has failed lately, so that a mind takes the next best thing and does not try again at once.

use super::TARGET;
use crate::mind::reaction;
use crate::motion::Movement;
use crate::world::{World, WorldMut};
use liveling_formula::{ActivityId, Row, Tick, Value};
use serde::{Deserialize, Serialize};

/// The most that one being keeps in mind.
const MOST_KEPT: usize = 16;
/// The wait doubles with each failure in a row, this many times.
const MOST_DOUBLINGS: u8 = 3;

/// One activity with one target.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Failure {
    activity: ActivityId,
    target: Value,
    /// It is not chosen before this.
    until: Tick,
    /// How often it has failed since it last finished.
    times: u8,
    /// How the being's movement stood then.
    status: Movement,
    /// Whether it never began, for want of a plan.
    dead_end: bool,
}

/// How the goes at one activity have ended since the world was spawned or restored.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub finished: u64,
    pub failed: u64,
    /// Of the last to fail.
    pub status: Movement,
}

/// Why steps failed, as far as the movement at that moment tells.
pub fn cause(status: Movement) -> &'static str {
    match status {
        Movement::NoRoute => "there was no route",
        Movement::Blocked => "the way was blocked",
        Movement::OffMesh => "there was no ground to walk on",
        _ => "a step could not be done",
    }
}

impl Failure {
    fn is_of(&self, activity: ActivityId, target: Value, dead_end: bool) -> bool {
        (self.activity, self.target, self.dead_end) == (activity, target, dead_end)
    }

    pub fn words(&self, now: Tick) -> String {
        let (cause, left) = (cause(self.status), self.until.since(now).ceil());
        format!("it has just failed, as {cause}, and waits {left} s to try again")
    }
}

/// The failure that keeps a row from this activity and target now.
#[inline]
pub(crate) fn recent(
    world: &World,
    row: Row,
    activity: ActivityId,
    target: Value,
) -> Option<Failure> {
    let own = world.state.minds.failures.get(&row)?;
    own.iter().find(|it| it.is_of(activity, target, false) && it.until > world.now()).copied()
}

/// Whether a row has lately searched in vain for a plan for this goal.
pub(super) fn is_dead_end(world: &World, row: Row, goal: ActivityId) -> bool {
    let mut own = world.state.minds.failures.get(&row).into_iter().flatten();
    own.any(|it| it.is_of(goal, Value::NONE, true) && it.until > world.now())
}

pub(super) fn note_dead_end(world: &mut World, row: Row, goal: ActivityId) {
    put_off(world, row, (goal, Value::NONE), true);
}

fn put_off(world: &mut World, row: Row, (activity, target): (ActivityId, Value), dead_end: bool) {
    let (now, status) = (world.now(), world.state.motion.status[row]);
    let retry = world.rules.activities[activity.index()].retry;
    let longest = retry * f64::from(1 << MOST_DOUBLINGS);
    let own = world.state.minds.failures.entry(row).or_default();
    own.retain(|it| it.until.after(longest) > now);
    let last = own.iter().position(|it| it.is_of(activity, target, dead_end));
    let times = last.map_or(0, |at| own.remove(at).times);
    let until = now.after(retry * f64::from(1 << times.min(MOST_DOUBLINGS)));
    own.drain(..own.len().saturating_sub(MOST_KEPT - 1));
    own.push(Failure { activity, target, until, times: times.saturating_add(1), status, dead_end });
}

fn attempt(world: &World, row: Row) -> Option<(ActivityId, Value)> {
    let task = world.state.minds.task[row].as_ref()?;
    Some((task.activity?, task.locals[usize::from(TARGET)]))
}

/// Notes that a row's steps have failed, and tells the `on` rules.
pub(crate) fn note(world: &mut WorldMut, row: Row) {
    if let Some(attempt) = attempt(world, row) {
        let status = world.state.motion.status[row];
        let tally = &mut world.tallies[attempt.0.index()];
        (tally.failed, tally.status) = (tally.failed + 1, status);
        put_off(world, row, attempt, false);
    }
    if let Some(event) = world.rules.failed {
        reaction::notify_of_task(world, row, event);
    }
}

/// Notes that a row's steps have ended well.
pub(crate) fn note_success(world: &mut WorldMut, row: Row) {
    let Some(attempt) = attempt(world, row) else { return };
    world.tallies[attempt.0.index()].finished += 1;
    let now = world.now();
    if let Some(own) = world.state.minds.failures.get_mut(&row) {
        own.retain(|it| (it.activity, it.target) != attempt && it.until.after(60.0) > now);
        if own.is_empty() {
            world.state.minds.failures.remove(&row);
        }
    }
}
