//! How far a task has got in its steps: as a record has it, and as it is found again in edited ones.
//!
//! A task stands at one or more of its program's waiting points. Each is matched to one of the new
//! program, and the marks of the steps around them follow from that.

use super::cell::{Cell, type_name};
use super::record::is_default;
use crate::mind::{self, Cue, Pending, Playing, ProgramId, Step};
use crate::world::{Rules, World, WorldMut};
use liveling_formula::{Dice, KindSet, Row, Tick, Type, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The steps that can go on although they were edited. A timer keeps the time that it had left.
const ADAPTABLE: [&str; 5] = ["wait", "beat", "until", "meet", "go"];

/// See [`mind::Outline`].
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outline {
    pub table: String,
    start: usize,
    started: u64,
    pub cleanup: u64,
    /// Each name with that of its type.
    pub locals: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<(String, String)>,
    /// Each verb with its hash.
    waits: Vec<(String, u64)>,
}

/// By a hash of each, so that those of several versions of a world can lie side by side.
pub(super) type Outlines = BTreeMap<u32, Outline>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Task {
    /// The key of its outline.
    pub program: u32,
    pub locals: Vec<Cell>,
    /// Empty if it has yet to begin.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waiting: Vec<Waiting>,
    /// The step at which it begins, if it has not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub begins: u64,
}

/// A step that is under way.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Waiting {
    /// Its place among the outline's `waits`.
    at: usize,
    /// The step at which it is next due.
    #[serde(skip_serializing_if = "is_default")]
    until: u64,
    /// The rounds that a `repeat` has left, or the steps in a clip's ending.
    #[serde(skip_serializing_if = "is_default")]
    left: u64,
    /// When its round or its cue began. Nothing between rounds, or if a newer cue has taken over.
    #[serde(skip_serializing_if = "Option::is_none")]
    began: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clip: Option<Box<Clip>>,
    /// Those of a host's step, each with the name of its type.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arguments: Vec<(String, Cell)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    succeeded: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Clip {
    released: Option<u64>,
    speed: f64,
    mirrored: bool,
    target: Cell,
}

impl Outline {
    /// One for each program, with its key.
    pub fn all(rules: &Rules) -> Vec<(u32, Self)> {
        let typed = |names: &[(String, Type)]| {
            let named =
                |(name, of): &(String, Type)| (name.clone(), type_name(of, false, rules.flat));
            names.iter().map(named).collect()
        };
        let mut all = Vec::<(u32, Self)>::new();
        for mind::Program { outline, .. } in &rules.programs {
            let own = Self {
                table: outline.table.clone(),
                start: outline.start,
                started: outline.started,
                cleanup: outline.cleanup,
                locals: typed(&outline.locals),
                shared: typed(&outline.shared),
                waits: outline.waits.iter().map(|wait| (wait.verb.into(), wait.digest)).collect(),
            };
            let mut bytes = Vec::new();
            super::packing::write(&mut bytes, &own);
            let mut key = Dice::new(xxhash_rust::xxh3::xxh3_64(&bytes)).bits() as u32;
            while all.iter().any(|other| other.0 == key) {
                key = key.wrapping_add(1);
            }
            all.push((key, own));
        }
        all
    }

    /// The program that these steps have become. A `start` is known by its steps, or else by its
    /// place, unless another of the `former` ones has moved there.
    pub fn successor(&self, rules: &Rules, former: &Outlines) -> Option<ProgramId> {
        let programs = rules.programs.iter().map(|program| &program.outline).zip(0..);
        let kin = programs.filter(|(new, _)| new.table == self.table);
        let inheritance = |new: &mind::Outline| {
            let same = |old: &Self| old.table == new.table && old.started == new.started;
            match (same(self), new.start == self.start) {
                (true, placed) => Some(1 + u8::from(placed)),
                (false, true) if !former.values().any(same) => Some(0),
                _ => None,
            }
        };
        kin.filter_map(|(new, at)| Some((inheritance(new)?, at)))
            .max()
            .map(|best| ProgramId(best.1))
    }

    /// Which of the `new` waiting points this one of its own has become.
    fn counterpart(&self, at: usize, new: &[mind::WaitingPoint]) -> Option<usize> {
        let old: Vec<_> = self.waits.iter().map(|wait| (wait.0.as_str(), wait.1)).collect();
        let new: Vec<_> = new.iter().map(|wait| (wait.verb, wait.digest)).collect();
        let own = *old.get(at)?;
        let by_rank = |skip: [usize; 2], alike: &dyn Fn((&str, u64)) -> bool| {
            let [was, is] = [&old, &new].map(|list| {
                (skip[0]..list.len() - skip[1]).filter(|&at| alike(list[at])).collect::<Vec<_>>()
            });
            let rank = was.iter().position(|&other| other == at)?;
            (was.len() == is.len()).then(|| is[rank])
        };
        let head = old.iter().zip(&new).take_while(|(was, is)| was == is).count();
        let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = tails.take_while(|(was, is)| was == is).count();
        by_rank([0, 0], &|other| other == own)
            .or((at < head).then_some(at))
            .or_else(|| (at >= old.len() - tail).then(|| at + new.len() - old.len()))
            .or_else(|| by_rank([head, tail], &|it| it.0 == own.0 && ADAPTABLE.contains(&own.0)))
    }
}

/// The values of the `new` names, each from the `old` one of that name and type, if there is one.
pub(super) fn carry_names(
    world: &mut World,
    (old, cells): (&[(String, String)], &[Cell]),
    new: &[(String, Type)],
) -> Vec<Option<Value>> {
    let carry = |(slot, (name, of)): (usize, &(String, Type))| {
        if name.is_empty() {
            return Some(Value::NONE);
        }
        let rank = new[..slot].iter().filter(|other| other.0 == *name).count();
        let ((_, was), cell) = old.iter().zip(cells).filter(|it| it.0.0 == *name).nth(rank)?;
        // Steps can be handed anyone, and any word, whatever they were checked for.
        let any = match (of, cell) {
            (Type::Being(_), _) => Type::Being(KindSet::ALL),
            (Type::Choice(_), Cell::Text(word)) if word.is_empty() => Type::Text,
            _ => of.clone(),
        };
        (*was == type_name(of, false, world.rules.flat)).then(|| cell.value(world, &any))?
    };
    new.iter().enumerate().map(carry).collect()
}

pub(super) fn cells(world: &World, values: &[Value], names: &[(String, Type)]) -> Vec<Cell> {
    values.iter().zip(names).map(|(&value, name)| Cell::of(world, value, &name.1)).collect()
}

impl Task {
    /// `keys` are those of the programs' outlines.
    pub fn of(world: &World, row: Row, task: &mind::Task, wake: Tick, keys: &[u32]) -> Self {
        let program = &world.rules.programs[task.program.index()];
        let mut survey = Survey { world, row, marks: &task.marks, next: 0, waiting: Vec::new() };
        survey.visit(&program.steps, task.begun);
        Self {
            program: keys[task.program.index()],
            locals: cells(world, &task.locals, &program.outline.locals),
            waiting: survey.waiting,
            begins: if task.begun { 0 } else { wake.0 },
        }
    }

    /// When to look at it next. A step that is still waiting says so again.
    pub fn wake(&self, now: Tick) -> Tick {
        Tick(self.begins).max(now)
    }

    /// Its locals in the slots of a new program, with none for each that has no counterpart.
    pub fn locals(&self, world: &mut WorldMut, was: &Outline, id: ProgramId) -> Vec<Option<Value>> {
        let rules = world.rules;
        carry_names(world, (&was.locals, &self.locals), &rules.programs[id.index()].outline.locals)
    }

    /// The task at the top of its steps, if it still has all that they are `given`.
    pub fn afresh(&self, world: &mut WorldMut, was: &Outline, id: ProgramId) -> Option<mind::Task> {
        let locals = self.locals(world, was, id);
        let program = &world.rules.programs[id.index()];
        let given: Option<Vec<_>> = locals.into_iter().take(program.given).collect();
        Some(mind::Task::new(id, program, &given?))
    }

    /// The task where it was, if the program still has that place. Its cues are not yet [`set`].
    ///
    /// [`set`]: Resumed::set
    pub fn resumed<'r>(
        &'r self,
        world: &mut WorldMut,
        (was, id): (&Outline, ProgramId),
        rules: &'r Rules,
    ) -> Option<Resumed<'r>> {
        let (program, mut known) = (&rules.programs[id.index()], 0);
        let mut places = BTreeMap::new();
        for waiting in &self.waiting {
            let at = was.counterpart(waiting.at, &program.outline.waits)?;
            known = known.max(program.outline.waits[at].locals);
            places.insert(at, waiting);
        }
        let locals = self.locals(world, was, id);
        if locals.iter().take(known.max(program.given)).any(Option::is_none) {
            return None;
        }
        let locals: Vec<Value> = locals.into_iter().map(Value::from).collect();
        let mut resumed = Resumed { task: mind::Task::new(id, program, &locals), cues: Vec::new() };
        resumed.task.begun = resumed.mark(world, &program.steps, &places, &mut 0)?;
        (places.len() == self.waiting.len()).then_some(resumed)
    }
}

/// Finds the steps that are under way.
struct Survey<'w> {
    world: &'w World,
    row: Row,
    marks: &'w [u64],
    /// The next waiting point.
    next: usize,
    waiting: Vec<Waiting>,
}

impl Survey<'_> {
    fn visit(&mut self, step: &Step, on: bool) {
        let marks = self.marks;
        let mut parts = |steps: &[Step], runs: &dyn Fn(u64) -> bool| {
            steps.iter().zip(0..).for_each(|(step, at)| self.visit(step, on && runs(at)));
        };
        match *step {
            Step::Sequence { mark, ref steps } => parts(steps, &|at| marks[mark] == at),
            Step::If { mark, ref branches, .. } => parts(&branches[..], &|at| marks[mark] == at),
            Step::Together { mark, ref steps, .. } => {
                parts(steps, &|at| marks[mark] >> at & 1 == 1)
            }
            Step::InstantStep(_) => {}
            _ => {
                if on {
                    self.waiting.push(self.describe(step));
                }
                self.next += 1;
                if let Step::Repeat { mark, body, .. } = step {
                    self.visit(body, on && marks[mark + 1] != Tick::NEVER.0);
                }
            }
        }
    }

    fn describe(&self, step: &Step) -> Waiting {
        let (world, marks, id) = (self.world, self.marks, self.world.id(self.row));
        let (cues, mut it) = (&world.state.cues, Waiting { at: self.next, ..Waiting::default() });
        match *step {
            Step::Wait { mark, .. } | Step::Beat { mark, .. } => it.until = marks[mark],
            Step::Repeat { mark, .. } => {
                it.left = marks[mark];
                it.began = Some(marks[mark + 1]).filter(|&began| began != Tick::NEVER.0);
            }
            Step::Animate { mark, field, .. } => {
                let cue = cues.running.get(&(id, field)).filter(|cue| cue.serial == marks[mark]);
                (it.until, it.began) = (marks[mark + 1], cue.map(|cue| cue.began.0));
            }
            Step::Play { mark, ref play } => {
                let clip =
                    cues.playing.get(&(id, play.layer)).filter(|it| it.serial == marks[mark]);
                (it.until, it.left) = (marks[mark + 1], marks[mark + 2]);
                it.began = clip.map(|clip| clip.began.0);
                it.clip = clip.map(|&Playing { released, speed, mirrored, target, .. }| {
                    let (released, target) = (released.map(|at| at.0), Cell::of_aim(target));
                    Box::new(Clip { released, speed, mirrored, target })
                });
            }
            Step::Host { mark, step, .. } => {
                let pending = cues.pending.get(&(id, step)).filter(|it| it.serial == marks[mark]);
                if let Some(pending) = pending {
                    let argument = |(&value, of): (&Value, Type)| {
                        (type_name(&of, false, world.rules.flat), Cell::of(world, value, &of))
                    };
                    let given = pending.arguments.iter().zip(parameters(&world.rules, step));
                    it.arguments = given.map(argument).collect();
                    (it.began, it.succeeded) = (Some(pending.began.0), pending.succeeded);
                }
            }
            _ => {}
        }
        it
    }
}

fn parameters(rules: &Rules, step: u16) -> Vec<Type> {
    let params = &rules.extensions.steps[usize::from(step)].signature.params;
    params.iter().map(|param| Type::of_host(param.1, KindSet::ALL)).collect()
}

/// A task that can go on.
pub(super) struct Resumed<'r> {
    pub task: mind::Task,
    /// The steps that had set something going, with the arguments of those that are a host's.
    cues: Vec<(&'r Step, &'r Waiting, Vec<Value>)>,
}

impl<'r> Resumed<'r> {
    /// Sets the marks that lead to these places, and says whether any lies within the step. Gives
    /// nothing if the step could not be at all of them at once.
    fn mark(
        &mut self,
        world: &mut World,
        step: &'r Step,
        places: &BTreeMap<usize, &'r Waiting>,
        next: &mut usize,
    ) -> Option<bool> {
        let (mark, parts) = match step {
            Step::Sequence { mark, steps } | Step::Together { mark, steps, .. } => {
                (*mark, &steps[..])
            }
            Step::If { mark, branches, .. } => (*mark, &branches[..]),
            Step::InstantStep(_) => return Some(false),
            _ => return self.mark_wait(world, step, places, next),
        };
        let mut running = Vec::new();
        for (part, at) in parts.iter().zip(0..) {
            running.extend(self.mark(world, part, places, next)?.then_some(at));
        }
        self.task.marks[mark] = match (step, &running[..]) {
            (_, []) => return Some(false),
            (Step::Together { race: true, .. }, _) if running.len() < parts.len() => return None,
            (Step::Together { .. }, _) => running.iter().map(|at: &u64| 1_u64 << at).sum(),
            (_, &[only]) => only,
            _ => return None,
        };
        Some(true)
    }

    fn mark_wait(
        &mut self,
        world: &mut World,
        step: &'r Step,
        places: &BTreeMap<usize, &'r Waiting>,
        next: &mut usize,
    ) -> Option<bool> {
        let waiting = places.get(next).copied();
        *next += 1;
        let in_round = match step {
            Step::Repeat { body, .. } => self.mark(world, body, places, next)?,
            _ => false,
        };
        let Some(it) = waiting else { return (!in_round).then_some(false) };
        let mut arguments = Vec::new();
        let (mark, marks) = match *step {
            Step::Wait { mark, .. } | Step::Beat { mark, .. } => (mark, vec![it.until]),
            Step::Repeat { mark, .. } if in_round => {
                (mark, vec![it.left, it.began?.min(world.now().0)])
            }
            Step::Repeat { mark, .. } => (mark, vec![it.left, Tick::NEVER.0]),
            Step::Go { mark, .. } => (mark, vec![0, f32::INFINITY.to_bits().into()]),
            Step::Animate { mark, .. } => (mark, vec![0, it.until]),
            Step::Play { mark, .. } => (mark, vec![0, it.until, it.left]),
            Step::Host { mark, step, .. } => {
                let types = parameters(&world.rules, step);
                for ((was, cell), of) in it.arguments.iter().zip(&types) {
                    let same = *was == type_name(of, false, world.rules.flat);
                    arguments.push(cell.value(world, of).filter(|_| same)?);
                }
                if it.began.is_some() && it.arguments.len() != types.len() {
                    return None;
                }
                (mark, vec![0])
            }
            _ => return Some(true),
        };
        self.task.marks[mark..][..marks.len()].copy_from_slice(&marks);
        self.cues.push((step, it, arguments));
        Some(true)
    }

    /// Sets its animators, clips and host's steps going again.
    pub fn set(self, world: &mut World, row: Row) -> mind::Task {
        let (Self { mut task, cues: steps }, id) = (self, world.id(row));
        for (step, it, arguments) in steps {
            let Some(began) = it.began.map(|began| Tick(began).min(world.now())) else { continue };
            let cues = &mut world.state.cues;
            let serial = cues.started + 1;
            let mark = match (step, it.clip.as_deref()) {
                (&Step::Animate { mark, field, animator }, _) => {
                    let arguments = task.locals.clone();
                    cues.running.insert((id, field), Cue { serial, animator, began, arguments });
                    mark
                }
                (
                    Step::Play { mark, play },
                    Some(&Clip { released, speed, mirrored, ref target }),
                ) => {
                    let (gesture, released, target) =
                        (play.gesture, released.map(Tick), target.aim());
                    let clip =
                        Playing { serial, gesture, began, released, speed, mirrored, target };
                    if clip.fits(&world.rules) {
                        mind::play::set_clip(world, row, play.layer, Some(clip));
                    }
                    *mark
                }
                (&Step::Host { mark, step, .. }, _) => {
                    let (arguments, succeeded) = (arguments.into(), it.succeeded);
                    cues.pending
                        .insert((id, step), Pending { serial, began, arguments, succeeded });
                    mark
                }
                _ => continue,
            };
            (task.marks[mark], world.state.cues.started) = (serial, serial);
        }
        task
    }
}
