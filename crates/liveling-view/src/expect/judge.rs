//! Watches a run step by step, and finds the first moment at which an expectation is broken.

use super::{Claim, Expectation, Measure, Moments, Spans, blame};
use crate::Observed;
use liveling_formula::{Id, Occupant, Row, Symbol, Value};
use liveling_sim::eval::Scope;
use liveling_sim::story::Event;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// How an expectation was broken.
pub struct Breach {
    pub step: u64,
    /// The step at which its span began, if that is not the whole run.
    pub since: Option<u64>,
    /// What did not hold, as a sentence with no full stop.
    pub what: String,
    /// The values that decided it.
    pub values: Vec<String>,
    /// Who broke it, with their names.
    pub who: Vec<(Id, String)>,
}

/// One stretch of the run, for one being or for the world.
struct Span {
    subject: Option<Id>,
    /// The second and the first party of the event that opened it.
    parties: [Value; 2],
    began: u64,
    ends: u64,
    /// For each measure: a sum, and how many samples it is over.
    tallies: Vec<(f64, f64)>,
    /// The sentences so far, each with its measure and, for repeats, whose it was.
    sentences: FxHashSet<(usize, Option<Id>, String)>,
    /// Whether `sometime` is still to hold.
    is_waiting: bool,
}

pub struct Judge<'a> {
    plan: &'a Expectation,
    open: Vec<Span>,
    /// When the spans that follow the clock end, and who has had one until then.
    period: (u64, FxHashSet<Option<Id>>),
    has_judged: bool,
}

impl<'a> Judge<'a> {
    pub fn new(plan: &'a Expectation) -> Self {
        let period = (plan.from, FxHashSet::default());
        Self { plan, open: Vec::new(), period, has_judged: false }
    }

    /// Takes in the world before its first step, and after each. Gives the verdict once there is one.
    pub fn observe(&mut self, world: Observed) -> Option<Result<(), Breach>> {
        let (plan, now) = (self.plan, world.steps());
        if now < plan.from {
            return None;
        }
        for event in world.events() {
            self.open.iter_mut().for_each(|span| span.count(plan, world, event));
        }
        let looks = (now - plan.from).is_multiple_of(plan.every);
        let (mut breach, judged) = (None, self.open.len());
        self.open.retain_mut(|span| {
            let verdict = (looks || now == span.ends).then(|| span.judge(plan, world)).flatten();
            verdict.map(|verdict| breach = breach.take().or(verdict.err())).is_none()
        });
        let earlier = self.open.len();
        self.open_spans(world, looks);
        self.has_judged |= judged > 0 || !self.open.is_empty();
        // `always` holds from a span's very first moment.
        for span in &self.open[earlier..] {
            breach = breach.or_else(|| span.broken(plan, world, Moments::Always));
        }
        let may_open = plan.who.is_some() || !matches!(plan.spans, Spans::Whole);
        match breach {
            Some(breach) => Some(Err(breach)),
            None if now >= plan.steps && !self.has_judged => Some(Err(self.vacuous(world))),
            None => (now >= plan.steps || self.open.is_empty() && !may_open).then_some(Ok(())),
        }
    }

    /// A span that the end of the run would cut short is not opened.
    fn open_spans(&mut self, world: Observed, looks: bool) {
        let (plan, now) = (self.plan, world.steps());
        let length = match &plan.spans {
            Spans::Whole => plan.steps - plan.from,
            Spans::Each(length) | Spans::After(_, length) => *length,
        };
        let fits = now + length <= plan.steps;
        if let Spans::After(names, _) = &plan.spans {
            for event in world.events().filter(|&it| fits && names.contains(&it.into())) {
                let parties = [1, 0].map(|at| event.who().get(at).copied().into());
                let is_asked = |id: &&Id| {
                    plan.who.zip(world.row(**id)).is_some_and(|(who, row)| world.is(row, who))
                };
                let subjects = owners(world, event).iter().filter(is_asked).map(|&id| Some(id));
                let subjects = subjects.chain(plan.who.is_none().then_some(None));
                self.open
                    .extend(subjects.map(|it| Span::new(plan, it, parties, [now, now + length])));
            }
            return;
        }
        let begins = now == self.period.0 && fits;
        if begins {
            self.period = (now + length, FxHashSet::default());
        }
        let (ends, known) = &mut self.period;
        if now < *ends && (begins || looks && plan.who.is_some()) {
            let beings = plan.who.into_iter().flat_map(|who| world.simulation.rows_of(who));
            let subjects = beings.map(|row| Some(world.id(row)));
            let subjects = subjects.chain(plan.who.is_none().then_some(None));
            let new = subjects.filter(|&subject| known.insert(subject));
            self.open.extend(new.map(|it| Span::new(plan, it, [Value::NONE; 2], [now, *ends])));
        }
    }

    /// An expectation that was never put to the test has shown nothing.
    fn vacuous(&self, world: Observed) -> Breach {
        let what = match self.plan.spans {
            Spans::After(..) => "the event of its `after` never happened in time to be judged",
            _ => "there was nobody of its `who`",
        };
        let (values, who) = (Vec::new(), Vec::new());
        Breach { step: world.steps(), since: None, what: what.into(), values, who }
    }
}

/// An event belongs to whoever emitted it, and a scene to all its members.
fn owners<'a>(world: Observed, event: Event<'a>) -> &'a [Id] {
    let is_scene = world.rules.scenes.iter().any(|scene| scene.symbol == event.into());
    if is_scene { event.who() } else { &event.who()[..1] }
}

impl Span {
    fn new(
        plan: &Expectation,
        subject: Option<Id>,
        parties: [Value; 2],
        [began, ends]: [u64; 2],
    ) -> Self {
        let tallies = vec![(0.0, 0.0); plan.measures.len()];
        let is_waiting = plan.claims.iter().any(|claim| claim.moments == Moments::Sometime);
        Self { subject, parties, began, ends, tallies, sentences: FxHashSet::default(), is_waiting }
    }

    fn count(&mut self, plan: &Expectation, world: Observed, event: Event) {
        for (at, ((_, measure), (count, _))) in
            plan.measures.iter().zip(&mut self.tallies).enumerate()
        {
            if let Measure::Count(names) | Measure::Different(names) | Measure::Repeats(names) =
                measure
                && names.contains(&event.into())
                && self.subject.is_none_or(|id| owners(world, event).contains(&id))
            {
                let sentence =
                    || event.speech().map_or_else(|| event.text(), |speech| speech.text());
                *count += f64::from(match measure {
                    Measure::Different(_) => self.sentences.insert((at, None, sentence())),
                    Measure::Repeats(_) => {
                        !self.sentences.insert((at, Some(event.who()[0]), sentence()))
                    }
                    _ => true,
                });
            }
        }
    }

    /// Looks at the world once more. Gives the span's verdict if it has one.
    fn judge(&mut self, plan: &Expectation, world: Observed) -> Option<Result<(), Breach>> {
        if self.subject.is_some_and(|id| world.row(id).is_none()) {
            let what = "one left the world before `sometime` had held for them".into();
            let who = self.subject.and_then(|id| Some((id, world.name_of(id)?)));
            let (step, since, who) = (world.steps(), Some(self.began), Vec::from_iter(who));
            let breach = Breach { step, since, what, values: Vec::new(), who };
            return Some(if self.is_waiting { Err(breach) } else { Ok(()) });
        }
        self.sample(plan, world);
        let claim = |moments| plan.claims.iter().find(|claim| claim.moments == moments);
        if let Some(claim) = claim(Moments::Sometime).filter(|_| self.is_waiting) {
            self.is_waiting = !self.with_scope(plan, world, |scope| holds(claim, scope));
        }
        let is_over = world.steps() == self.ends;
        let due = [
            (Moments::Always, true),
            (Moments::Sometime, is_over && self.is_waiting),
            (Moments::AtEnd, is_over),
        ];
        let mut due = due.into_iter().filter(|it| it.1);
        if let Some(breach) = due.find_map(|it| self.broken(plan, world, it.0)) {
            return Some(Err(breach));
        }
        let asks_no_more = plan.claims.iter().all(|claim| claim.moments == Moments::Sometime);
        (is_over || asks_no_more && !self.is_waiting).then_some(Ok(()))
    }

    fn sample(&mut self, plan: &Expectation, world: Observed) {
        let (subject, parties) = (self.subject, self.parties);
        for ((_, measure), tally) in plan.measures.iter().zip(&mut self.tallies) {
            let mut add = |value: f64| *tally = (tally.0 + value, tally.1 + 1.0);
            let mut share = |names: &[Symbol], row: Row| {
                add(names.contains(&world.state.minds.doing[row]).into());
            };
            match (measure, subject) {
                (Measure::Count(_) | Measure::Different(_) | Measure::Repeats(_), _) => {}
                (Measure::Share(names), Some(id)) => share(names, id.row()),
                (Measure::Share(names), None) => {
                    world.rows_of(world.presentation.report.who).for_each(|row| share(names, row));
                }
                (Measure::Mean(formula, _), _) => {
                    let value = scope(world, subject).with_locals(&parties).eval(formula);
                    Some(value).filter(|it| !it.is_none()).into_iter().for_each(|it| add(it.raw()));
                }
            }
        }
    }

    fn with_scope<T>(
        &self,
        plan: &Expectation,
        world: Observed,
        work: impl FnOnce(&Scope) -> T,
    ) -> T {
        let measured = plan.measures.iter().zip(&self.tallies).map(|(measure, &(sum, samples))| {
            Value::from(if matches!(measure.1, Measure::Share(_) | Measure::Mean(..)) {
                sum / samples
            } else {
                sum
            })
        });
        let locals: SmallVec<[Value; 8]> = self.parties.into_iter().chain(measured).collect();
        work(&scope(world, self.subject).with_locals(&locals))
    }

    /// How the claim for these moments is broken now, if there is one and it is.
    fn broken(&self, plan: &Expectation, world: Observed, moments: Moments) -> Option<Breach> {
        let claim = plan.claims.iter().find(|claim| claim.moments == moments)?;
        self.with_scope(plan, world, |scope| {
            let clause = claim.clauses.iter().find(|it| !scope.holds(&it.condition.formula))?;
            let whole: Vec<_> = claim.clauses.iter().map(|it| it.condition.text.as_str()).collect();
            let what = match moments {
                Moments::Always => format!("`{}` did not hold", clause.condition.text),
                Moments::Sometime => format!("`{}` never held", whole.join(" and ")),
                Moments::AtEnd => format!("`{}` did not hold at the end", clause.condition.text),
            };
            let parties = self.parties.iter().rev().filter_map(|party| party.id());
            let ids = self.subject.into_iter().chain(blame::culprits(clause, scope)).chain(parties);
            let mut seen = FxHashSet::default();
            let named = ids.filter(|&id| seen.insert(id));
            Some(Breach {
                step: world.steps(),
                since: (!matches!(plan.spans, Spans::Whole)).then_some(self.began),
                what,
                values: blame::values(clause, scope),
                who: named.filter_map(|id| Some((id, world.name(world.row(id)?)))).collect(),
            })
        })
    }
}

fn scope(world: Observed<'_>, subject: Option<Id>) -> Scope<'_> {
    let world = world.simulation;
    subject.map_or_else(|| world.patch_scope(0), |id| world.scope(id.row()))
}

fn holds(claim: &Claim, scope: &Scope) -> bool {
    claim.clauses.iter().all(|clause| scope.holds(&clause.condition.formula))
}
