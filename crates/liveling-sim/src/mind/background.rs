//! Background tasks: steps that run alongside a being's activity. Reactions, actions and `start` make them.

use super::overload::{self, Feedback};
use super::runner::{Flow, Runner};
use super::{ProgramId, Task, activity, reaction};
use crate::story::TemplateId;
use crate::world::{Overrun, World, WorldMut, overrun, prefetch, release_slack};
use liveling_formula::{Expr, FieldId, Id, KindSet, Occupant, Row, Tick, Type, Value};
use serde::{Deserialize, Serialize};

/// How many times over background tasks may start further background tasks within one step. The rest wait a step.
const GENERATIONS: usize = 8;

/// Something that a visitor, or a being's steps, can do at any time.
pub struct ActionPlan {
    pub name: String,
    pub label: String,
    pub who: KindSet,
    pub params: Vec<ActionParam>,
    /// What the page asks before doing it.
    pub confirm: Option<String>,
    /// Whether guests may do it, if its author has said.
    pub guests: Option<bool>,
    pub when: Option<Expr>,
    /// If it has one, an input is refused with it unless `when` holds.
    pub refusal: Option<TemplateId>,
    /// Whether its steps begin as its input is sent, and so also in a paused world.
    pub at_once: bool,
    pub program: ProgramId,
}

#[derive(Clone)]
pub struct ActionParam {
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

#[derive(Clone, Serialize, Deserialize)]
pub struct BackgroundTask {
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
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BackgroundTasks {
    pub list: Vec<BackgroundTask>,
    pub started: u64,
}

/// Gives the background task's serial number, unless there is no room for it.
pub(crate) fn spawn(
    world: &mut WorldMut,
    row: Row,
    program: ProgramId,
    locals: &[Value],
    wake: Tick,
) -> Option<u64> {
    let (being, has_room) = (world.id(row), overload::has_room(world));
    if !has_room {
        overrun::note(world, Overrun::TooManyRuns(program.0), 1);
    }
    let background = &mut world.readable.state.minds.background;
    has_room.then(|| {
        background.started += 1;
        let task = Some(Task::new(program, &world.rules.programs[program.index()], locals));
        background.list.push(BackgroundTask {
            being,
            serial: background.started,
            handle: None,
            wake,
            stopped: false,
            task,
        });
        background.started
    })
}

/// Starts a background task. It takes over from whichever one the handle held.
pub(crate) fn start(
    world: &mut WorldMut,
    row: Row,
    program: ProgramId,
    locals: &[Value],
    handle: Option<FieldId>,
) {
    let serial = spawn(world, row, program, locals, world.now());
    if let Some((field, serial)) = handle.zip(serial) {
        stop(world, row, field);
        world.set_field(row, field, Value(serial));
        world
            .state
            .minds
            .background
            .list
            .last_mut()
            .into_iter()
            .for_each(|background| background.handle = handle);
    }
}

pub(crate) fn stop(world: &mut World, row: Row, handle: FieldId) {
    let serial = world.scope(row).field(row, handle).0;
    let list = &mut world.state.minds.background.list;
    if let Ok(at) = list.binary_search_by_key(&serial, |background| background.serial) {
        (list[at].stopped, list[at].wake) = (true, world.state.now);
        world.set_field(row, handle, Value::NONE);
    }
}

/// Runs each background task that is due, and those that they start.
pub(crate) fn react(world: &mut WorldMut) {
    let (mut feedback, mut seen) = (Feedback::default(), 0);
    for _ in 0..GENERATIONS {
        let BackgroundTasks { ref list, started } = world.state.minds.background;
        for index in list.partition_point(|background| background.serial <= seen)..list.len() {
            let BackgroundTasks { ref list, started: before } = world.state.minds.background;
            if prefetch::is_needed(world) {
                let coming =
                    |by| list.get(index + by).filter(|it: &&BackgroundTask| it.wake <= world.now());
                coming(6).inspect(|it| prefetch::reaction(world, it.being.row()));
                coming(3).inspect(|it| prefetch::relations(world, it.being.row()));
            }
            let BackgroundTask { wake, task: Some(Task { program, .. }), .. } = list[index] else {
                continue;
            };
            if wake > world.now() {
                continue;
            }
            run(world, index);
            activity::apply_requests(world);
            if let count @ 1.. = world.state.minds.background.started - before {
                overload::note_feedback(world, &mut feedback, program, count as usize);
                if overload::is_over_budget(world, started) {
                    sweep(world);
                    break;
                }
            }
        }
        seen = started;
    }
    overload::relieve(world);
    sweep(world);
    release_slack(&mut world.state.minds.background.list);
}

/// Takes those that have ended, or whose beings have gone, off the list.
fn sweep(world: &mut World) {
    let rows = &world.state.rows;
    let here = |id: Id| id.row().id(rows.generation[id.row()]) == id;
    world
        .state
        .minds
        .background
        .list
        .retain(|background| background.task.is_some() && here(background.being));
}

fn run(world: &mut WorldMut, index: usize) {
    let background = &mut world.state.minds.background.list[index];
    let (being, stopped, task) = (background.being, background.stopped, background.task.take());
    let Some((row, mut task)) = world.row(being).zip(task) else { return };
    let mut runner = Runner::new(world, row, &mut task);
    let flow = if stopped { Flow::Halted } else { runner.resume() };
    if flow == Flow::Waiting {
        let wake = runner.wake;
        let background = &mut world.state.minds.background.list[index];
        (background.task, background.wake) =
            (Some(task), if background.stopped { background.wake } else { wake });
        return;
    }
    runner.wind_up();
    let BackgroundTask { serial, handle: Some(handle), .. } =
        world.state.minds.background.list[index]
    else {
        return;
    };
    if world.scope(row).field(row, handle) == Value(serial) {
        world.set_field(row, handle, Value::NONE);
    }
    reaction::notify(world, world.rules.fields[handle.index()].ended, &[being], world.now());
}
