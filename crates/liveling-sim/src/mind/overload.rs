//! Keeps the work of `on` rules bounded. A burst is spread over steps and all of it runs. Only what
//! grows without end is stopped, and the world then warns of it.

use super::ProgramId;
use super::background::BackgroundTask;
use crate::world::{Overrun, World, WorldMut, overrun};
use std::collections::{BTreeMap, BTreeSet};

/// So many for each being and thing, and so many besides.
struct Allowance(usize, usize);

impl Allowance {
    fn of(&self, world: &World) -> usize {
        self.0 * world.state.len() + self.1
    }
}

/// The background tasks that one stage may start. Whoever has yet to act then waits for the next step.
const BUDGET: Allowance = Allowance(8, 200_000);
/// The background tasks that can be under way at once. Each takes about 150 bytes.
const ROOM: Allowance = Allowance(16, 2_000_000);
/// A program is busy in a step once more than the first of its runs have started more than the
/// second of background tasks. An alarm that each being passes on once is never busy, however many hear it.
const BUSY: [Allowance; 2] = [Allowance(2, 0), Allowance(8, 4096)];

/// What each program has set off in one step. A loop of busy programs is a runaway.
#[derive(Default)]
pub(crate) struct Feedback(BTreeMap<u32, Starter>);

#[derive(Default)]
struct Starter {
    /// Those of its runs that started any background task, and how many they started.
    runs: usize,
    started: usize,
    starts: BTreeSet<u32>,
}

impl Feedback {
    /// The busy programs that this one sets off, directly or through other busy ones.
    fn reach(&self, from: u32, is_busy: impl Fn(&Starter) -> bool) -> BTreeSet<u32> {
        let (mut reached, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(program) = open.pop() {
            let next = self.0[&program].starts.iter().copied();
            let busy = next.filter(|next| self.0.get(next).is_some_and(&is_busy));
            open.extend(busy.filter(|&next| reached.insert(next)));
        }
        reached
    }
}

pub(crate) fn has_room(world: &World) -> bool {
    world.state.minds.background.list.len() < ROOM.of(world)
}

/// Whether a stage has started its share of background tasks. `before` is how many had been when it began.
pub(crate) fn is_over_budget(world: &World, before: u64) -> bool {
    world.state.minds.background.started - before > BUDGET.of(world) as u64
}

/// Notes that a run of this program has started the last so many background tasks, and stops a runaway.
pub(crate) fn note_feedback(
    world: &mut WorldMut,
    feedback: &mut Feedback,
    by: ProgramId,
    count: usize,
) {
    let [runs, started] = BUSY.map(|allowance| allowance.of(world));
    let is_busy = |source: &Starter| source.runs > runs && source.started > started;
    let source = feedback.0.entry(by.0).or_default();
    (source.runs, source.started) = (source.runs + 1, source.started + count);
    let new = world.state.minds.background.list.iter().rev().take(count);
    source.starts.extend(new.flat_map(|background| &background.task).map(|task| task.program.0));
    if !is_busy(source) {
        return;
    }
    let reached = feedback.reach(by.0, is_busy);
    if !reached.contains(&by.0) {
        return;
    }
    let is_fresh =
        |background: &BackgroundTask| background.task.as_ref().is_some_and(|task| !task.begun);
    let fresh = count_tasks(world, is_fresh);
    for program in reached.into_iter().map(ProgramId) {
        // A rule that keeps one run going for each being is no part of it.
        if fresh[program.index()] > world.state.len() {
            stop_tasks(world, program, is_fresh);
            overrun::note(world, Overrun::Runaway(program.0), fresh[program.index()]);
        }
    }
    feedback.0.clear();
}

/// If there is no room left, stops the program that takes the most of it.
pub(crate) fn relieve(world: &mut WorldMut) {
    if has_room(world) {
        return;
    }
    let counts = count_tasks(world, |background| !background.stopped).into_iter().zip(0..);
    if let Some((count, program)) = counts.max().filter(|most| most.0 > BUDGET.of(world)) {
        stop_tasks(world, ProgramId(program), |_| true);
        overrun::note(world, Overrun::TooManyRuns(program), count);
    }
}

/// By program.
fn count_tasks(world: &World, counts: impl Fn(&BackgroundTask) -> bool) -> Vec<usize> {
    let mut totals = vec![0; world.rules.programs.len()];
    let background =
        world.state.minds.background.list.iter().filter(|background| counts(background));
    background
        .flat_map(|background| &background.task)
        .for_each(|task| totals[task.program.index()] += 1);
    totals
}

/// Those that have begun, or that a handle holds, still get their clean-up.
fn stop_tasks(world: &mut World, program: ProgramId, stops: impl Fn(&BackgroundTask) -> bool) {
    for background in
        world.state.minds.background.list.iter_mut().filter(|background| stops(background))
    {
        let Some(task) = background.task.as_ref().filter(|task| task.program == program) else {
            continue;
        };
        if task.begun || background.handle.is_some() {
            (background.stopped, background.wake) = (true, world.state.now);
        } else {
            background.task = None;
        }
    }
}
