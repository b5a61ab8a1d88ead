//! What is under way, in a record: activities, scenes and background tasks. Each goes on where it was if the
//! rules still have that place. If not it starts again, or is listed as lost.

use super::cell::Cell;
use super::cleanup::Cleanup;
use super::migration::{Migration, RUNS};
use super::progress::{self, Outline, Outlines, Resumed, Task};
use super::record::is_default;
use crate::mind::{self, CREATED, ProgramId, SEAT, activity, background, schedule};
use crate::motion::walkers::following;
use crate::motion::{Aim, Goal, Intent, Jump, solids};
use crate::social::{self, ScenePlanId};
use crate::world::{Rules, World, WorldMut};
use glam::Vec2;
use liveling_formula::{ActivityId, Id, Occupant, Row, Tick, Type, Value};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Running {
    /// Of every program.
    pub outlines: Outlines,
    /// Each `on` rule that loops from birth, by its table, with each kind that runs it.
    lifelong: BTreeSet<(String, String)>,
    pub minds: Vec<Mind>,
    scenes: Vec<Scene>,
    /// In the order that they were started.
    pub background: Vec<BackgroundTask>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Mind {
    pub being: Id,
    /// The name of its activity or scene, or of the last.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    doing: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    task: Option<Task>,
    /// What its activity scored, and the step at which it next looks for a better one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    choice: Option<(f32, u64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<Box<Cleanup>>,
    /// If it is keeping to its schedule, the activity that that has for now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scheduled: Option<String>,
    /// If it is queueing, its place: the lower is served first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ticket: Option<u64>,
    /// `face`, `reach` or `along`, with a point, a being or a direction, then the pace and the reach.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    goal: Option<(String, Cell, f32, f32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gaze: Option<Cell>,
    /// In the air: the step at which it took off, its speed then, and the seconds of its flight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    jump: Option<(u64, f32, f32)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Scene {
    name: String,
    began: u64,
    ends: u64,
    members: Vec<Member>,
    shared: Vec<Cell>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    id: Id,
    /// The key of its outline.
    role: u32,
    /// How many `meet` steps it has come to, and the step at which it came to the last.
    meetings: (u32, u64),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BackgroundTask {
    pub being: Id,
    pub task: Task,
    /// The field that it was started as.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    handle: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    stopped: bool,
}

impl Running {
    pub fn of(world: &World) -> Self {
        let (state, rules, outlines) = (&world.state, &world.rules, Outline::all(&world.rules));
        let keys: Vec<_> = outlines.iter().map(|outline| outline.0).collect();
        let background = |background: &mind::BackgroundTask| {
            let (row, task) = (world.row(background.being)?, background.task.as_ref()?);
            Some(BackgroundTask {
                being: background.being,
                task: Task::of(world, row, task, background.wake, &keys),
                handle: background.handle.map(|field| rules.fields[field.index()].name.clone()),
                stopped: background.stopped,
            })
        };
        let scene = |scene: &social::Scene| {
            let plan = &rules.scenes[scene.plan.index()];
            let member = |member: &social::Member| Member {
                id: member.id,
                role: keys[plan.roles[usize::from(member.role)].program.index()],
                meetings: (member.meetings.0, member.meetings.1.0),
            };
            let shared = &rules.programs[plan.roles[0].program.index()].outline.shared;
            Scene {
                name: world.text(plan.symbol).into(),
                began: scene.began.0,
                ends: scene.ends.0,
                members: scene.members.iter().map(member).collect(),
                shared: progress::cells(world, &scene.shared, shared),
            }
        };
        let lifelong = rules.lifelong().flat_map(|rule| {
            let kinds = rules.kinds.iter().zip(0..).filter(|it| rule.who.table()[it.1]);
            kinds.map(|(kind, _)| (table(rules, rule.program).to_owned(), kind.key.clone()))
        });
        Self {
            lifelong: lifelong.collect(),
            minds: world.occupied().filter_map(|row| Mind::of(world, row, &keys)).collect(),
            scenes: state.company.scenes.iter().flatten().map(scene).collect(),
            background: state.minds.background.list.iter().filter_map(background).collect(),
            outlines: outlines.into_iter().collect(),
        }
    }
}

fn table(rules: &Rules, program: ProgramId) -> &str {
    &rules.programs[program.index()].outline.table
}

impl Mind {
    /// The key of its task's outline.
    pub fn program(&self) -> Option<u32> {
        self.task.as_ref().map(|task| task.program)
    }

    /// Nothing if it is idle.
    fn of(world: &World, row: Row, keys: &[u32]) -> Option<Self> {
        let (minds, motion) = (&world.state.minds, &world.state.motion);
        let (Intent { goal, pace, reach, gaze }, jump) = (motion.intent[row], motion.jump[row]);
        let goal = match goal {
            Goal::Stand => None,
            Goal::Face(aim) => Some(("face", aim)),
            Goal::Reach(aim) => Some(("reach", aim)),
            Goal::Along(way) => Some(("along", Aim::Point(way.into()))),
        };
        let (task, now) = (minds.task[row].as_ref(), world.now());
        let mind = Self {
            being: world.id(row),
            doing: world.text(minds.doing[row]).into(),
            task: task.map(|task| Task::of(world, row, task, minds.wake[row], keys)),
            choice: task.filter(|it| it.activity.is_some()).map(|it| (it.score, it.rethink.0)),
            ending: None,
            scheduled: task
                .filter(|it| it.ends != Tick::NEVER)
                .and_then(|it| it.goal.or(it.activity))
                .map(|id| world.text(world.rules.activities[id.index()].symbol).into()),
            ticket: task.and_then(|task| task.ticket),
            goal: goal.map(|(verb, aim)| (verb.into(), Cell::of_aim(Some(aim)), pace, reach)),
            gaze: gaze.map(|aim| Cell::of_aim(Some(aim))),
            jump: (now.since(jump.began) < jump.seconds.into()).then_some((
                jump.began.0,
                jump.speed,
                jump.seconds,
            )),
        };
        (!mind.doing.is_empty() || goal.is_some() || mind.jump.is_some() || gaze.is_some())
            .then_some(mind)
    }

    fn restore_intent(&self, world: &mut WorldMut, row: Row) {
        let mut intent =
            Intent { gaze: self.gaze.as_ref().and_then(Cell::aim), ..Intent::default() };
        if let Some((verb, aim, pace, reach)) = &self.goal {
            intent.goal = match (verb.as_str(), aim.aim()) {
                ("face", Some(aim)) => Goal::Face(aim),
                ("reach", Some(aim)) => Goal::Reach(solids::open_aim(world, row, aim)),
                ("along", Some(Aim::Point(way))) => Goal::Along(way.vector().unwrap_or_default()),
                _ => Goal::Stand,
            };
            let [pace, reach] =
                Value::from(Vec2::new(*pace, *reach)).vector().unwrap_or_default().into();
            (intent.pace, intent.reach) = (f32::clamp(pace, 0.0, 1.0), f32::max(reach, 0.0));
        }
        world.state.motion.intent[row] = intent;
        following::set_out(world, row);
    }
}

impl<'a> Migration<'a> {
    pub(super) fn carry_running(&mut self) {
        let (running, rules) = (&self.record.running, self.rules);
        let present = running.minds.iter().filter(|mind| self.world.row(mind.being).is_some());
        let mut minds: BTreeMap<_, _> = present.map(|mind| (mind.being, mind)).collect();
        for mind in minds.values() {
            let (world, row) = (&mut self.world, mind.being.row());
            if let Some(doing) = rules.behaviours().find(|&doing| world.text(doing) == mind.doing) {
                activity::set_activity(world, row, doing);
            }
            if let Some((began, speed, seconds)) =
                mind.jump.filter(|it| it.1.abs() + it.2.abs() < 1e12)
            {
                world.state.motion.jump[row] = Jump { began: Tick(began), speed, seconds };
            }
        }
        self.carry_background_tasks();
        let mut ended = Vec::new();
        for scene in &running.scenes {
            let cast: Vec<_> =
                scene.members.iter().map(|member| minds.remove(&member.id)).collect();
            if self.carry_scene(scene, &cast).is_none() {
                self.lose(RUNS, format!("of the scene `{}`, which cannot go on", scene.name));
                ended.extend(cast.into_iter().flatten());
            }
        }
        ended.extend(minds.into_values().filter(|mind| self.carry_activity(mind).is_none()));
        activity::restore_claims(&mut self.world);
        ended.into_iter().for_each(|mind| self.break_off(mind));
        running.minds.iter().for_each(|mind| _ = self.reschedule(mind));
    }

    /// A scheduled activity ends by the schedule as it is now, and so at once if that has another.
    fn reschedule(&mut self, mind: &Mind) -> Option<()> {
        let (world, was) = (&mut self.world, mind.scheduled.as_ref()?);
        let row = world.row(mind.being)?;
        let is_still_so =
            schedule::activity(world, row).is_some_and(|doing| world.text(doing) == was);
        let ends =
            schedule::current(world, row).filter(|_| is_still_so).map_or(world.now(), |it| it.ends);
        world.state.minds.task[row].as_mut()?.ends = ends;
        Some(())
    }

    /// A task's outline, and the program that it has become.
    fn program(&mut self, key: u32) -> Option<(&'a Outline, ProgramId)> {
        let outlines = &self.record.running.outlines;
        let was = outlines.get(&key)?;
        let is = self.successors.entry(key).or_insert_with(|| was.successor(self.rules, outlines));
        Some((was, (*is)?))
    }

    /// The activity of this program, if this row can still do it.
    fn activity(&self, row: Row, program: ProgramId) -> Option<ActivityId> {
        let mut activities = self.rules.activities.iter();
        let at = activities.position(|it| it.program == program && self.world.is(row, it.who))?;
        Some(ActivityId(at as u16))
    }

    fn carry_activity(&mut self, mind: &Mind) -> Option<()> {
        let (row, rules) = (mind.being.row(), self.rules);
        if let Some(task) = &mind.task {
            let program = self.program(task.program)?;
            let activity = self.activity(row, program.1)?;
            let resumed = task.resumed(&mut self.world, program, rules)?;
            let task = as_activity(resumed.task.clone(), activity, mind)
                .and_then(|_| as_activity(resumed.set(&mut self.world, row), activity, mind))
                .map(|new| (new, task.wake(self.world.now())))?;
            activity::assign(
                &mut self.world,
                row,
                task.0,
                rules.activities[activity.index()].symbol,
                task.1,
            );
        }
        mind.restore_intent(&mut self.world, row);
        Some(())
    }

    /// Gives a task that cannot go on its clean-up, and starts it again if it is still an activity.
    fn break_off(&mut self, mind: &Mind) {
        let (Some(row), rules) = (self.world.row(mind.being), self.rules) else { return };
        let again = mind.task.as_ref().and_then(|task| {
            let (was, id) = self.program(task.program)?;
            let activity = self.activity(row, id)?;
            let locals: Vec<_> =
                task.locals(&mut self.world, was, id).into_iter().map(Value::from).collect();
            let program = &rules.programs[id.index()];
            let cleanup = (was.cleanup == program.outline.cleanup)
                .then(|| mind::Task::new(id, program, &locals));
            Some((as_activity(task.afresh(&mut self.world, was, id)?, activity, mind)?, cleanup))
        });
        match again.as_ref().and_then(|again| again.1.clone()) {
            Some(cleanup) if self.world.state.minds.task[row].is_none() => {
                self.world.state.minds.task[row] = Some(cleanup);
                activity::end_task(&mut self.world, row);
                activity::apply_requests(&mut self.world);
            }
            _ => mind.ending.iter().for_each(|ending| self.apply_ending(row, ending)),
        }
        let world = &mut self.world;
        let is_free = world.row(mind.being).is_some() && world.state.minds.task[row].is_none();
        match again.and_then(|(task, _)| Some((task.activity?, task))) {
            Some((activity, task)) if is_free => {
                activity::assign(
                    world,
                    row,
                    task,
                    rules.activities[activity.index()].symbol,
                    world.now(),
                );
                activity::restore_claim(world, row);
            }
            None if mind.choice.is_some() => {
                self.lose(RUNS, format!("of the activity `{}`, which cannot go on", mind.doing));
            }
            _ => {}
        }
    }

    /// `cast` has the mind of each member who is still there.
    fn carry_scene(&mut self, recorded: &Scene, cast: &[Option<&Mind>]) -> Option<()> {
        let rules = self.rules;
        let at = rules.scenes.iter().position(|it| self.world.text(it.symbol) == recorded.name)?;
        let (plan, mut parts) = (&rules.scenes[at], Vec::<(&Mind, Option<Resumed>)>::new());
        let mut scene = social::Scene {
            plan: ScenePlanId(at as u16),
            began: Tick(recorded.began).min(self.world.now().next()),
            ends: Tick(recorded.ends),
            members: Default::default(),
            shared: Default::default(),
        };
        for (member, &mind) in recorded.members.iter().zip(cast) {
            let (mind, (was, id)) = (mind?, self.program(member.role)?);
            let fits =
                |it: &social::Role| it.program == id && self.world.is(member.id.row(), it.kinds);
            let role = plan.roles.iter().position(fits)? as u8;
            let meetings = (member.meetings.0, Tick(member.meetings.1));
            scene.members.push(social::Member { id: member.id, role, meetings });
            let names = &rules.programs[id.index()].outline.shared;
            let shared =
                progress::carry_names(&mut self.world, (&was.shared, &recorded.shared), names);
            scene.shared = shared.into_iter().collect::<Option<_>>()?;
            parts.push(match &mind.task {
                Some(task) => (mind, Some(task.resumed(&mut self.world, (was, id), rules)?)),
                None => (mind, None),
            });
        }
        if !scene.is_cast(plan) {
            return None;
        }
        let world = &mut self.world;
        let place = world.state.company.scenes.len() as u32;
        world.state.company.scenes.push(Some(scene));
        for (mind, resumed) in parts {
            let (row, now) = (mind.being.row(), world.now());
            (world.state.company.place[row], world.state.minds.wake[row]) = (Some(place), now);
            if let Some((resumed, task)) = resumed.zip(mind.task.as_ref()) {
                let resumed = resumed.set(world, row);
                activity::assign(world, row, resumed, plan.symbol, task.wake(now));
            }
            mind.restore_intent(world, row);
        }
        Some(())
    }

    fn carry_background_tasks(&mut self) {
        let (running, rules) = (&self.record.running, self.rules);
        // For each being and table, whether any of its background tasks goes on.
        let mut carried = BTreeMap::<(Id, &str), bool>::new();
        for background in &running.background {
            let goes_on = self.carry_background_task(background).is_some();
            let Some(was) = running.outlines.get(&background.task.program) else { continue };
            *carried.entry((background.being, &was.table)).or_default() |= goes_on;
            if !goes_on && !background.stopped {
                self.taken.background.push(background.clone());
                if self.world.row(background.being).is_some() {
                    self.lose(RUNS, format!("of the steps in `{}`, which cannot go on", was.table));
                }
            }
        }
        for rule in rules.lifelong() {
            let table = table(rules, rule.program);
            for &(_, kind) in self.kinds.iter().filter(|kind| rule.who.contains(kind.0)) {
                let is_new = !running.lifelong.contains(&(table.into(), kind.name.clone()));
                for id in kind.beings.iter().map(|being| being.id) {
                    if carried.get(&(id, table)).map_or(is_new, |goes_on| !goes_on) {
                        let (locals, now) = ([Value::NONE, id.into()], self.world.now());
                        background::spawn(&mut self.world, id.row(), rule.program, &locals, now);
                    }
                }
            }
        }
    }

    fn carry_background_task(&mut self, background: &BackgroundTask) -> Option<()> {
        let (row, rules) = (self.world.row(background.being)?, self.rules);
        let (was, id) = self.program(background.task.program)?;
        let world = &mut self.world;
        let rule = rules.reactions.iter().position(|rule| rule.program == id);
        let is_foreign = rule.is_some_and(|at| !world.is(row, rules.reactions[at].who));
        let mut owners =
            rules.scenes.iter().flat_map(|scene| &scene.roles).map(|role| role.program);
        if is_foreign || owners.any(|role| role == id) {
            return None;
        }
        let steps = &rules.programs[id.index()].steps;
        // Nothing else would ever start these again.
        let is_once =
            rule.is_some_and(|at| rules.listeners[CREATED.index()].contains(&(at as u16)));
        let task = match background.task.resumed(world, (was, id), rules) {
            Some(resumed) => resumed.set(world, row),
            None if is_once || steps.opens_with_a_wait() || steps.never_ends(rules) => {
                background.task.afresh(world, was, id)?
            }
            None => return None,
        };
        let serial = background::spawn(world, row, id, &[], background.task.wake(world.now()))?;
        let handle = background.handle.as_ref().and_then(|name| rules.field_named(name));
        let handle = handle.filter(|field| rules.fields[field.index()].of == Type::Handle);
        let new = world.state.minds.background.list.last_mut()?;
        (new.task, new.handle, new.stopped) = (Some(task), handle, background.stopped);
        if let Some(field) = handle.filter(|_| !background.stopped) {
            world.set_field(row, field, Value(serial));
        }
        Some(())
    }
}

/// Nothing if its seat is none that a target has.
fn as_activity(task: mind::Task, activity: ActivityId, mind: &Mind) -> Option<mind::Task> {
    let (score, rethink) = mind.choice?;
    let is_seated = (0.0..64.0).contains(&task.locals[SEAT].number());
    is_seated.then_some(mind::Task {
        activity: Some(activity),
        score,
        rethink: Tick(rethink),
        ticket: mind.ticket,

        ..task
    })
}
