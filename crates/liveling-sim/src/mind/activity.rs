//! The life of an activity: it begins with a claim, runs, and is wound up however it ends.

use super::chooser::{Choice, picks_one};
use super::queue::Turn;
use super::runner::{Flow, Runner};
use super::speculation::Turns;
use super::{BEGAN, Ceiling, FINISHED, Need, ProgramId, Targets, Task};
use crate::eval::{Scope, search};
use crate::mind::{chooser, failure, offers, overload, queue, reaction, resuming};
use crate::motion::Intent;
use crate::motion::walkers::following;
use crate::social::{Scene, scene};
use crate::story::{TemplateId, event_log};
use crate::world::{World, WorldMut, field, population, prefetch};
use liveling_formula::{ActivityId, Expr, Id, KindSet, Row, Symbol, Tick, Value};

/// The local that holds an activity's target.
pub const TARGET: u16 = 0;
/// The local that holds which of the target's seats it has claimed.
pub(crate) const SEAT: usize = 1;

/// A kind's advertisement of an activity.
pub struct Offer {
    pub by: KindSet,
    pub room: Room,
}

/// How many may do an activity with the same target at once, and how many more may queue for it.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub capacity: Option<u32>,
    pub queue: Option<u32>,
}

/// One thing that must hold for an activity to be chosen.
pub struct Condition {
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

pub struct Activity {
    pub symbol: Symbol,
    pub who: KindSet,
    /// Conditions and chances that need no target, and so are tried before one is sought.
    pub before: Vec<Condition>,
    pub target: Option<Expr>,
    pub target_is_being: bool,
    pub after: Vec<Condition>,
    /// Named terms, which are added up.
    pub score: Vec<(String, Expr)>,
    pub ceiling: Option<Ceiling>,
    pub targets: Targets,
    pub room: Room,
    /// If its steps always walk to its target, how near. A target with no way to it is then out.
    pub walks_within: Option<f32>,
    /// Seconds after a failure before it is tried again on the same target.
    pub retry: f64,
    /// Whether a scene may take a being away from it.
    pub interruptible: bool,
    /// Whether it goes on from where it was, after a scene or a `do` has broken into it.
    pub resumes: bool,
    /// What a plan must bring about before it can begin.
    pub needs: Vec<Need>,
    /// The facts that it brings about.
    pub gives: Vec<u16>,
    /// What it adds to the cost of a plan.
    pub cost: Option<Expr>,
    pub offers: Vec<Offer>,
    pub program: ProgramId,
    pub template: Option<TemplateId>,
    /// The scene that it leads up to, and stands for in a choice.
    pub proposes: Option<Symbol>,
}

/// A change to tasks that a step asks for. It is made once that step's own task is back in place.
#[expect(clippy::large_enum_variant, reason = "a box would be an allocation in the step")]
pub enum Request {
    Begin(Id, ActivityId, Option<Value>),
    Scene(Scene),
    Swap(Id, Id),
    EndScene(Id),
    Remove(Id),
}

pub(crate) fn has_seat(task: &Task) -> bool {
    claim(task).is_some()
}

/// Whether a row's activity has another as its target.
pub(crate) fn uses(world: &World, row: Row, other: Row) -> bool {
    let task = world.state.minds.task[row].as_ref().filter(|task| task.activity.is_some());
    task.is_some_and(|task| task.locals[usize::from(TARGET)] == world.id(other).into())
}

fn claim(task: &Task) -> Option<((ActivityId, u64), u64)> {
    let seat = task.activity.map(|_| task.locals[SEAT]).filter(|seat| !seat.is_none())?;
    Some(((task.activity?, task.locals[usize::from(TARGET)].0), 1 << seat.number() as u32))
}

/// What the target's offer says, or else the activity.
fn limit(world: &World, id: ActivityId, target: Value, of: fn(Room) -> Option<u32>) -> Option<u32> {
    let activity = &world.rules.activities[id.index()];
    let offered = activity.offers.iter().rev().find(|offer| {
        target.id().and_then(|id| world.row(id)).is_some_and(|row| world.is(row, offer.by))
    });
    offered.and_then(|offer| of(offer.room)).or(of(activity.room))
}

fn capacity(world: &World, activity: ActivityId, target: Value) -> Option<u32> {
    limit(world, activity, target, |room| room.capacity)
}

/// A seat that is free, and that nobody is standing in line for.
fn seat_on_offer(world: &World, activity: ActivityId, target: Value) -> Option<u32> {
    let is_awaited =
        || queue::line(world, activity, target).first().is_some_and(|it| it.0 != queue::COMING);
    free_seat(world, activity, target).filter(|_| world.queues.is_empty() || !is_awaited())
}

/// Whether one more can take a seat at this target, or queue for one.
pub(crate) fn has_room(world: &World, activity: ActivityId, target: Value) -> bool {
    let has_place = |most: u32| queue::line(world, activity, target).len() < most as usize;
    seat_on_offer(world, activity, target).is_some()
        || limit(world, activity, target, |room| room.queue).is_some_and(has_place)
}

/// The first seat at this target that nobody has claimed for this activity.
pub(crate) fn free_seat(world: &World, activity: ActivityId, target: Value) -> Option<u32> {
    let Some(capacity) = capacity(world, activity, target) else { return Some(0) };
    let taken = world.claims.get(&(activity, target.0)).copied().unwrap_or(0);
    Some(taken.trailing_ones()).filter(|&seat| seat < capacity)
}

pub(crate) fn restore_claims(world: &mut World) {
    (0..world.state.len()).for_each(|row| restore_claim(world, Row::at(row)));
    for (key, seat) in world.state.minds.parked.values().filter_map(claim) {
        *world.claims.entry(key).or_default() |= seat;
    }
}

pub(crate) fn restore_claim(world: &mut World, row: Row) {
    if let Some((key, seat)) = world.state.minds.task[row].as_ref().and_then(claim) {
        *world.claims.entry(key).or_default() |= seat;
        offers::note_seat(world, key.0, Value(key.1));
    }
    queue::enter(world, row);
}

/// Starts an activity for a being that has none, unless its target has no seat left.
pub(crate) fn begin(world: &mut WorldMut, row: Row, choice: Choice, at: Tick) {
    let Choice { activity: id, target, score, ends, goal } = choice;
    let seat = seat_on_offer(world, id, target);
    if !world.is_occupied(row) || seat.is_none() && !has_room(world, id, target) {
        return;
    }
    let ticket = seat.is_none().then_some(queue::COMING);
    let seat = capacity(world, id, target).and(seat).map(f64::from);
    let activity = &world.rules.activities[id.index()];
    let (symbol, template, program) = (activity.symbol, activity.template, activity.program);
    let other = target.id().filter(|_| activity.target_is_being);
    let locals = [target, seat.into()];
    let task = Task::new(program, &world.rules.programs[program.index()], &locals);
    let rethink = score.map_or(Tick::NEVER, |_| chooser::next_rethink(world, row));
    let task = Task {
        activity: Some(id),
        score: score.unwrap_or(0.0) as f32,
        rethink,
        ticket,
        ends,
        goal,
        ..task
    };
    assign(world, row, task, symbol, at);
    restore_claim(world, row);
    following::start_afresh(world, row);
    let who = [world.id(row), other.unwrap_or(world.id(row))];
    let who = &who[..1 + usize::from(other.is_some())];
    event_log::emit(world, symbol, who, template, &locals);
    reaction::notify(world, BEGAN, who, world.now());
}

/// Tells the `on` rules that a row's steps have run to their end. A proposal's do so only when
/// it is refused, which does not count.
fn finish(world: &mut WorldMut, row: Row) {
    let activity = world.state.minds.task[row].as_ref().and_then(|task| task.activity);
    if !world.rules.listeners[FINISHED.index()].is_empty()
        && activity.is_none_or(|id| world.rules.activities[id.index()].proposes.is_none())
    {
        reaction::notify_of_task(world, row, FINISHED);
    }
}

/// Gives a being that has no task this one, to start at the given moment.
pub(crate) fn assign(world: &mut WorldMut, row: Row, task: Task, doing: Symbol, at: Tick) {
    (world.state.minds.task[row], world.state.minds.wake[row]) = (Some(task), at);
    set_activity(world, row, doing);
}

pub(crate) fn set_activity(world: &mut WorldMut, row: Row, doing: Symbol) {
    let before = std::mem::replace(&mut world.state.minds.doing[row], doing);
    world.activity_counts[before.index()] -= 1;
    world.activity_counts[doing.index()] += 1;
    field::update_rates_of(world, row);
}

/// Ends a row's task, if it has one. It wakes in the next step.
pub(crate) fn end_task(world: &mut WorldMut, row: Row) {
    world.state.minds.wake[row] = world.now().next();
    queue::leave(world, row);
    let Some(mut task) = world.state.minds.task.kept_mut(row).and_then(Option::take) else {
        return;
    };
    wind_up(world, row, &mut task);
    world.state.motion.intent[row] = Intent::default();
}

/// Runs a task's clean-up, and frees its seat.
pub(super) fn wind_up(world: &mut WorldMut, row: Row, task: &mut Task) {
    Runner::new(world, row, task).wind_up();
    if let Some((key, seat)) = claim(task)
        && let Some(taken) = world.claims.get_mut(&key)
    {
        *taken &= !seat;
        if *taken == 0 {
            world.claims.remove(&key);
        }
        offers::note_seat(world, key.0, Value(key.1));
    }
}

/// Breaks off whatever a row is doing, alone or in a scene.
pub(crate) fn interrupt(world: &mut WorldMut, row: Row) {
    end_task(world, row);
    scene::leave(world, row);
}

/// Runs the turns that change what others can see, in id order. Each sees what those before it did.
pub(crate) fn act(world: &mut WorldMut, turns: &Turns) {
    let (now, started) = (world.now(), world.state.minds.background.started);
    for due in turns.left() {
        for (at, &(row, _)) in due.iter().enumerate() {
            prefetch::ahead(world, (due, at), 4, [prefetch::columns, prefetch::progress]);
            if overload::is_over_budget(world, started) {
                // The rest are still due in the next step.
                return;
            }
            if world.state.minds.wake[row] <= now {
                take_turn(world, row);
            }
        }
    }
}

fn take_turn(world: &mut WorldMut, row: Row) {
    let now = world.now();
    let ends = world.scene_of(row).map_or(Tick::NEVER, |scene| scene.ends);
    if now >= ends {
        scene::end(world, row);
    } else if let Some(task) = &world.state.minds.task[row] {
        let turn = match task {
            Task { ends, .. } if *ends <= now => Turn::Over,
            Task { ticket: Some(_), .. } => queue::attend(world, row),
            Task { pause: Some(_), .. } => resuming::walk_back(world, row),
            _ => Turn::Served,
        };
        let Some(mut task) = world.state.minds.task[row].take() else { return };
        let mut runner = Runner::new(world, row, &mut task);
        let (flow, wake) = match turn {
            Turn::Served => (runner.resume(), runner.wake),
            Turn::Waits => (Flow::Waiting, now.after(queue::LOOK_EVERY)),
            Turn::Lost => (Flow::Failed, now),
            Turn::Over => (Flow::Done, now),
        };
        task.rethink = chooser::rethink_after_turn(world, row, &task);
        let wake = wake.min(task.rethink).min(task.ends);
        (world.state.minds.task[row], world.state.minds.wake[row]) = (Some(task), wake.min(ends));
        match flow {
            Flow::Waiting => {}
            Flow::Failed => {
                failure::note(world, row);
                interrupt(world, row);
            }
            Flow::Done | Flow::Halted => {
                failure::note_success(world, row);
                if flow == Flow::Done {
                    finish(world, row);
                }
                end_task(world, row);
            }
        }
        apply_requests(world);
        scene::end_if_finished(world, row);
    } else {
        world.state.minds.wake[row] = ends;
    }
    apply_requests(world);
}

pub(crate) fn request(world: &mut WorldMut, request: Request) {
    world.requests.push_back(request);
}

/// Makes the changes that steps have asked for, and those that their clean-ups then ask for.
pub(crate) fn apply_requests(world: &mut WorldMut) {
    while let Some(request) = world.requests.pop_front() {
        match request {
            Request::Begin(id, activity, target) => {
                if let Some(row) = world.row(id) {
                    switch_to(world, row, activity, target);
                }
            }
            Request::Scene(scene) => scene::begin(world, scene),
            Request::Swap(one, other) => scene::swap_roles(world, one, other),
            Request::EndScene(id) => {
                world.row(id).into_iter().for_each(|row| scene::end(world, row))
            }
            Request::Remove(id) => population::remove(world, id),
        }
    }
}

/// Breaks off for an activity, whatever its conditions say, if it has a target with room.
fn switch_to(world: &mut WorldMut, row: Row, id: ActivityId, target: Option<Value>) {
    let activity = &world.rules.activities[id.index()];
    let target = target.or_else(|| {
        let scope = world.scope(row);
        activity.target.as_ref().map(|target| match target {
            Expr::Query(query) if picks_one(query) => search::pick_where(query, &scope, |it| {
                has_room(world, id, it) && chooser::is_reachable(&scope, activity, it)
            }),
            _ => scope.eval(target),
        })
    });
    let possible = target.is_none_or(|target| !target.is_none() && has_room(world, id, target));
    if possible && world.is(row, activity.who) {
        resuming::set_aside(world, row);
        scene::leave(world, row);
        begin(world, row, Choice::new(id, target.into(), None), world.now().next());
    }
}
