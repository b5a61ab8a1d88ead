//! Keeps the work of `on` rules bounded. A burst is spread over steps and all of it runs. Only what
//! grows without end is stopped, and the world then warns of it.

use super::ProgramId;
use super::errand::Errand;
use crate::world::{Overrun, World};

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
/// How often in one step a rule may set off further rules after its own earlier runs have. An alarm
/// that spreads does so once for each being.
const ECHOES: Allowance = Allowance(8, 4096);

/// What has set off further rules in one step.
#[derive(Default)]
pub(super) struct Feedback {
    /// Each such program, with the generation in which it first did.
    sources: Vec<(ProgramId, usize)>,
    echoes: usize,
}

impl World {
    pub(crate) fn has_room_for_errand(&self) -> bool {
        self.state.minds.errands.list.len() < ROOM.of(self)
    }

    /// Whether a stage has started its share of errands. `before` is how many had been when it began.
    pub(super) fn is_over_budget(&self, before: u64) -> bool {
        self.state.minds.errands.started - before > BUDGET.of(self) as u64
    }

    /// Notes that a run of this program has started errands, and stops a runaway.
    pub(super) fn note_feedback(
        &mut self,
        feedback: &mut Feedback,
        program: ProgramId,
        generation: usize,
    ) {
        match feedback.sources.iter().find(|source| source.0 == program) {
            Some(&(_, first)) => feedback.echoes += usize::from(first < generation),
            None => feedback.sources.push((program, generation)),
        }
        if feedback.echoes <= ECHOES.of(self) {
            return;
        }
        feedback.echoes = 0;
        let is_fresh = |errand: &Errand| errand.task.as_ref().is_some_and(|task| !task.begun);
        let fresh = self.count_errands(is_fresh);
        for &(source, _) in &feedback.sources {
            // A rule that keeps one run going for each being is no part of it.
            if fresh[source.index()] > self.state.len() {
                self.stop_errands(source, is_fresh);
                self.note_overrun(Overrun::Runaway(source.0), fresh[source.index()]);
            }
        }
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
