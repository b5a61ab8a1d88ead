//! Keeps the work of `on` rules bounded. A burst is spread over steps and all of it runs. Only what
//! grows without end is stopped, and the world then warns of it.

use super::ProgramId;
use super::errand::Errand;
use crate::world::{Overrun, World};
use std::collections::{BTreeMap, BTreeSet};

/// So many for each being and thing, and so many besides.
struct Allowance(usize, usize);

impl Allowance {
    fn of(&self, world: &World) -> usize {
        self.0 * world.state.len() + self.1
    }
}

/// The errands that one stage may start. Whoever has yet to act then waits for the next step.
const BUDGET: Allowance = Allowance(8, 200_000);
/// The errands that can be under way at once. Each takes about 150 bytes.
const ROOM: Allowance = Allowance(16, 2_000_000);
/// A program is busy in a step once more than the first of its runs have started more than the
/// second of errands. An alarm that each being passes on once is never busy, however many hear it.
const BUSY: [Allowance; 2] = [Allowance(2, 0), Allowance(8, 4096)];

/// What each program has set off in one step. A loop of busy programs is a runaway.
#[derive(Default)]
pub(super) struct Feedback(BTreeMap<u32, Source>);

#[derive(Default)]
struct Source {
    /// Those of its runs that started any errand, and how many they started.
    runs: usize,
    started: usize,
    starts: BTreeSet<u32>,
}

impl Feedback {
    /// The busy programs that this one sets off, directly or through other busy ones.
    fn reach(&self, from: u32, is_busy: impl Fn(&Source) -> bool) -> BTreeSet<u32> {
        let (mut reached, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(program) = open.pop() {
            let next = self.0[&program].starts.iter().copied();
            let busy = next.filter(|next| self.0.get(next).is_some_and(&is_busy));
            open.extend(busy.filter(|&next| reached.insert(next)));
        }
        reached
    }
}

impl World {
    pub(crate) fn has_room_for_errand(&self) -> bool {
        self.state.minds.errands.list.len() < ROOM.of(self)
    }

    /// Whether a stage has started its share of errands. `before` is how many had been when it began.
    pub(super) fn is_over_budget(&self, before: u64) -> bool {
        self.state.minds.errands.started - before > BUDGET.of(self) as u64
    }

    /// Notes that a run of this program has started the last so many errands, and stops a runaway.
    pub(super) fn note_feedback(&mut self, feedback: &mut Feedback, by: ProgramId, count: usize) {
        let [runs, started] = BUSY.map(|allowance| allowance.of(self));
        let is_busy = |source: &Source| source.runs > runs && source.started > started;
        let source = feedback.0.entry(by.0).or_default();
        (source.runs, source.started) = (source.runs + 1, source.started + count);
        let new = self.state.minds.errands.list.iter().rev().take(count);
        source.starts.extend(new.flat_map(|errand| &errand.task).map(|task| task.program.0));
        if !is_busy(source) {
            return;
        }
        let reached = feedback.reach(by.0, is_busy);
        if !reached.contains(&by.0) {
            return;
        }
        let is_fresh = |errand: &Errand| errand.task.as_ref().is_some_and(|task| !task.begun);
        let fresh = self.count_errands(is_fresh);
        for program in reached.into_iter().map(ProgramId) {
            // A rule that keeps one run going for each being is no part of it.
            if fresh[program.index()] > self.state.len() {
                self.stop_errands(program, is_fresh);
                self.note_overrun(Overrun::Runaway(program.0), fresh[program.index()]);
            }
        }
        feedback.0.clear();
    }

    /// If there is no room left, stops the program that takes the most of it.
    pub(super) fn relieve_errands(&mut self) {
        if self.has_room_for_errand() {
            return;
        }
        let counts = self.count_errands(|errand| !errand.stopped).into_iter().zip(0..);
        if let Some((count, program)) = counts.max().filter(|most| most.0 > BUDGET.of(self)) {
            self.stop_errands(ProgramId(program), |_| true);
            self.note_overrun(Overrun::TooManyRuns(program), count);
        }
    }

    /// By program.
    fn count_errands(&self, counts: impl Fn(&Errand) -> bool) -> Vec<usize> {
        let mut totals = vec![0; self.rules.programs.len()];
        let errands = self.state.minds.errands.list.iter().filter(|errand| counts(errand));
        errands.flat_map(|errand| &errand.task).for_each(|task| totals[task.program.index()] += 1);
        totals
    }

    /// Those that have begun, or that a handle holds, still get their clean-up.
    fn stop_errands(&mut self, program: ProgramId, stops: impl Fn(&Errand) -> bool) {
        for errand in self.state.minds.errands.list.iter_mut().filter(|errand| stops(errand)) {
            let Some(task) = errand.task.as_ref().filter(|task| task.program == program) else {
                continue;
            };
            if task.begun || errand.handle.is_some() {
                (errand.stopped, errand.wake) = (true, self.state.now);
            } else {
                errand.task = None;
            }
        }
    }
}
