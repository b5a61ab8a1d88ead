//! How a mind picks its next activity.

use super::failure::{self, Failure};
use super::{Activity, Condition, Filter, Task};
use crate::eval::{Scope, search};
use crate::mind::{activity, drama, offers, overload, planner, resuming, schedule};
use crate::motion::{Aim, solids};
use crate::world::{ChunkBuffers, World, WorldMut, prefetch, select};
use liveling_formula::{
    ActivityId, Expr, FieldId, Fold, Occupant, Query, Row, Symbol, Tick, Value,
};
use smallvec::SmallVec;
use std::ops::ControlFlow::Continue;

/// Seconds before a mind that found nothing to do looks again.
const RETRY: f64 = 0.25;
/// The score of what a schedule has for now, if its activity has none of its own.
const SCHEDULED: f64 = 1.0;
/// Rows for each one who decides, up to which they count as many.
const SPARSEST: usize = 80;

pub struct Chooser {
    pub options: Vec<ActivityId>,
    /// The place among them of whatever its schedule has for now.
    pub schedule: Option<usize>,
    pub rule: Rule,
    /// The kind's stored fields that its options read.
    pub reads: Vec<FieldId>,
}

pub enum Rule {
    /// The first option that fires, with its best target.
    Ladder,
    /// The option and target with the highest score.
    Scored {
        /// By how much another must outscore what it is doing.
        commitment: Expr,
        /// Steps between its looks for something better.
        rethink: Option<u64>,
    },
    /// The option and target that come through all of these.
    Drama(Vec<Filter>),
}

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub activity: ActivityId,
    pub target: Value,
    /// Absent if it was not chosen but set off, in which case nothing outscores it.
    pub score: Option<f64>,
    /// When its time in a schedule is over.
    pub ends: Tick,
    /// The activity that it is a link in a plan for.
    pub goal: Option<ActivityId>,
}

impl Choice {
    pub(crate) fn new(activity: ActivityId, target: Value, score: Option<f64>) -> Self {
        Self { activity, target, score, ends: Tick::NEVER, goal: None }
    }
}

/// An activity, and any formula that stands in for its own target.
pub(crate) type Opportunity<'a> = (ActivityId, Option<&'a Expr>);

/// What came of weighing a being's options.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decision {
    pub choice: Option<Choice>,
    /// A goal that it found no plan for.
    dead_end: Option<ActivityId>,
}

/// Why an activity, or one target of it, is out.
#[derive(Clone, Copy)]
pub enum Veto<'a> {
    Condition(&'a Condition),
    NoTarget,
    Full,
    Unreachable,
    Failed(Failure),
}

/// Everyone who wakes in a step, with what they chose if they were deciding.
#[derive(Default)]
pub struct Awake(pub(super) ChunkBuffers<(Row, Option<Decision>)>);

/// Finds who wakes. Those who are deciding choose, all from the same state.
pub(crate) fn choose(world: &World, awake: &mut Awake) {
    let now = world.now();
    awake.0.gather(world.state.len(), |rows, due| {
        let wake = &world.state.minds.wake[rows.clone()];
        select(wake, |&it| it <= now, |at| due.push((Row::at(rows.start + at), None)));
        let mut deciders = SmallVec::<[(Row, u32); 256]>::new();
        for (at, &(row, _)) in due.iter().enumerate() {
            prefetch::ahead(world, (due, at), 12, [prefetch::task]);
            deciders.extend(is_deciding(world, row).then_some((row, at as u32)));
        }
        // Neighbours are mostly in rows close by, so where many decide it pays to fetch them all.
        let are_many = prefetch::is_needed(world) && deciders.len() * SPARSEST >= rows.len();
        let mut fetched = rows.start;
        for (turn, &(row, at)) in deciders.iter().enumerate() {
            if are_many {
                let end = world.state.len().min(row.index() + 4 * SPARSEST);
                prefetch::neighbours(world, std::mem::replace(&mut fetched, end)..end);
            }
            prefetch::ahead(world, (&deciders, turn), 2, [prefetch::mind, prefetch::relations]);
            due[at as usize].1 = Some(decide(world, row));
        }
    });
}

/// Starts what was chosen, in id order. Whoever finds its seat taken chooses again.
pub(crate) fn commit(world: &mut WorldMut, awake: &Awake) {
    let (now, started) = (world.now(), world.state.minds.background.started);
    for due in awake.0.chunks() {
        for (at, &(row, decision)) in due.iter().enumerate() {
            // Only those who have decided are touched here, and they are few.
            if let Some((row, Some(_))) = due.get(at + 24).filter(|_| prefetch::is_needed(world)) {
                prefetch::columns(world, *row);
                prefetch::rates(world, *row);
            }
            if overload::is_over_budget(world, started) {
                world.state.minds.wake[row] = now.next();
            } else if decision.is_some() || world.state.minds.wake[row] > now {
                carry_out(world, row, decision.unwrap_or_default());
            }
        }
    }
}

fn carry_out(world: &mut WorldMut, row: Row, Decision { choice, dead_end }: Decision) {
    let now = world.now();
    if let Some(goal) = dead_end {
        failure::note_dead_end(world, row, goal);
    }
    if !world.state.minds.parked.is_empty() && is_idle(world, row) && resuming::take_up(world, row)
    {
        return;
    }
    let open = |it: &Choice| activity::has_room(world, it.activity, it.target);
    let choice = choice.and_then(|it| Some(it).filter(open).or_else(|| decide(world, row).choice));
    if let Some(choice) = choice.filter(|_| world.is_occupied(row)) {
        activity::end_task(world, row);
        activity::begin(world, row, choice, now);
        activity::apply_requests(world);
    } else if is_idle(world, row) && world.is_occupied(row) {
        activity::set_activity(world, row, Symbol::EMPTY);
        let thinks = world.kind(row).chooser.is_some();
        world.state.minds.wake[row] = if thinks { now.after(RETRY) } else { Tick::NEVER };
    }
}

fn is_idle(world: &World, row: Row) -> bool {
    world.state.minds.task[row].is_none() && world.scene_of(row).is_none()
}

/// Whether this row weighs its options in the coming step.
pub fn is_deciding(world: &World, row: Row) -> bool {
    let minds = &world.state.minds;
    minds.wake[row] <= world.now()
        && minds.task[row]
            .as_ref()
            .map_or_else(|| world.scene_of(row).is_none(), |task| task.rethink <= world.now())
}

/// When a being that has chosen an activity now next looks for something better.
pub(crate) fn next_rethink(world: &World, row: Row) -> Tick {
    match world.kind(row).chooser {
        Some(Chooser { rule: Rule::Scored { rethink: Some(steps), .. }, .. }) => {
            Tick(world.now().0.saturating_add(steps))
        }
        _ => Tick::NEVER,
    }
}

/// The same for a task that has had its turn, and whose mind may have looked in this step.
pub(super) fn rethink_after_turn(world: &World, row: Row, task: &Task) -> Tick {
    if task.rethink <= world.now() { next_rethink(world, row) } else { task.rethink }
}

/// The activity that a being would have to give up, and the score that would make it do so.
pub(crate) fn score_to_beat(world: &World, scope: &Scope, row: Row) -> Option<(ActivityId, f64)> {
    let task = world.state.minds.task[row].as_ref()?;
    let Rule::Scored { commitment, .. } = &world.kind(row).chooser.as_ref()?.rule else {
        return None;
    };
    Some((task.activity?, f64::from(task.score) + scope.number(commitment)))
}

/// A mind's options in order, each with the end of its time in the schedule.
pub(crate) fn options<'a>(
    world: &'a World,
    row: Row,
    chooser: &'a Chooser,
) -> impl Iterator<Item = (Opportunity<'a>, Tick)> {
    let place = chooser.schedule.unwrap_or(usize::MAX);
    (0..chooser.options.len() + usize::from(chooser.schedule.is_some())).filter_map(move |at| {
        if at != place {
            return Some(((chooser.options[at - usize::from(at > place)], None), Tick::NEVER));
        }
        let now = schedule::current(world, row)?;
        let id =
            now.slot.activity.filter(|id| world.is(row, world.rules.activities[id.index()].who))?;
        Some(((id, now.slot.at.as_ref()), now.ends))
    })
}

/// The score of an activity that is scheduled, and whose own terms come to `own`.
pub(super) fn scheduled_score(world: &World, id: ActivityId, own: f64) -> f64 {
    if world.rules.activities[id.index()].score.is_empty() { SCHEDULED } else { own }
}

pub(super) fn score(scope: &Scope, activity: &Activity, target: Value) -> f64 {
    let locals = [target];
    let scope = scope.with_locals(&locals);
    activity.score.iter().map(|(_, term)| scope.number(term)).sum()
}

/// The squared distance to a target that is a being or a thing.
pub(super) fn apart(scope: &Scope, target: Value) -> Option<f32> {
    let other = scope.world.row(target.id()?)?;
    Some(scope.world.state.motion.position[other].distance_squared(scope.origin()))
}

pub(crate) fn decide(world: &World, row: Row) -> Decision {
    let Some(chooser) = &world.kind(row).chooser else { return Decision::default() };
    let (scope, mut dead_end) = (world.scope(row), None);
    if let Rule::Drama(filters) = &chooser.rule {
        let choice = drama::filter(world, &scope, &chooser.options, filters, |_, _| {});
        return Decision { choice, dead_end };
    }
    let (current, bar) = score_to_beat(world, &scope, row).unzip();
    let (mut best, mut to_beat) = (None::<Choice>, bar.unwrap_or(f64::NEG_INFINITY));
    for (opportunity @ (activity, _), ends) in options(world, row, chooser) {
        let rated =
            |own| if ends == Tick::NEVER { own } else { scheduled_score(world, activity, own) };
        if Some(activity) == current || is_hopeless(&scope, activity, to_beat) {
            continue;
        } else if planner::is_ready(&scope, activity) {
            weigh(&scope, opportunity, Wanted::Best, &mut |target, verdict| {
                // Of one activity's targets with the same score, the nearest wins.
                let nearer = |best: Choice| {
                    best.activity == activity && apart(&scope, target) < apart(&scope, best.target)
                };
                if let Ok(score) = verdict.map(rated)
                    && (score > to_beat || (score == to_beat && best.is_some_and(nearer)))
                {
                    (best, to_beat) = (
                        Some(Choice { ends, ..Choice::new(activity, target, Some(score)) }),
                        score,
                    );
                }
            });
        } else if !failure::is_dead_end(world, row, activity)
            && let Ok(score) = planner::best_target(&scope, opportunity, true).map(|it| rated(it.1))
            && score > to_beat
        {
            match planner::search(&scope, activity).as_deref() {
                // It is at that already, and only something better than this goal may break in.
                Ok([link, ..]) if Some(link.activity) == current => (best, to_beat) = (None, score),
                Ok([link, ..]) => {
                    let choice = Choice::new(link.activity, link.target, Some(score));
                    (best, to_beat) =
                        (Some(Choice { ends, goal: Some(activity), ..choice }), score);
                }
                _ => dead_end = dead_end.or(Some(activity)),
            }
        }
        if best.is_some() && matches!(chooser.rule, Rule::Ladder) {
            break;
        }
    }
    Decision { choice: best, dead_end }
}

/// Whether an activity is sure to score less than this, as far as is known with no search.
#[inline]
fn is_hopeless(scope: &Scope, id: ActivityId, score: f64) -> bool {
    let ceiling = scope.world.rules.activities[id.index()].ceiling.as_ref();
    ceiling.is_some_and(|it| it.is_under(scope, score))
}

/// Whether a query gives one of its candidates, and would give the next best without that one.
pub(super) fn picks_one(query: &Query) -> bool {
    matches!(query.fold, Fold::First | Fold::Nearest | Fold::Each | Fold::OneOf | Fold::Best)
}

/// Whether the asker has a way to a target, or needs none.
#[inline]
pub(super) fn is_reachable(scope: &Scope, activity: &Activity, target: Value) -> bool {
    let Some((within, me)) = activity.walks_within.zip(scope.me) else { return true };
    let being = target.id().filter(|_| activity.target_is_being);
    let aim = being.map_or(Aim::Point(target), Aim::Being);
    scope.reaches(me.row(), aim, solids::reach_to(scope.world, me.row(), aim, within))
}

/// What keeps the asker from a target, apart from the activity's own conditions.
#[inline]
fn obstacle<'a>(scope: &Scope, id: ActivityId, target: Value) -> Option<Veto<'a>> {
    let failure = scope.me.and_then(|me| failure::recent(scope.world, me.row(), id, target));
    let is_cut_off = || !is_reachable(scope, &scope.world.rules.activities[id.index()], target);
    failure.map(Veto::Failed).or_else(|| is_cut_off().then_some(Veto::Unreachable))
}

/// Which of an activity's targets are to be heard of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    All,
    /// Those may be left out that are full, or that are further away than one with the same score.
    Best,
}

/// Reports each target of an activity with its score, or with what rules it out.
pub(crate) fn weigh<'a>(
    scope: &Scope<'a>,
    (id, at): Opportunity,
    wanted: Wanted,
    report: &mut dyn FnMut(Value, Result<f64, Veto<'a>>),
) {
    let (world, activity) = (scope.world, &scope.world.rules.activities[id.index()]);
    let failing = |scope: &Scope, conditions: &'a [Condition]| {
        conditions.iter().find(|condition| !scope.holds(&condition.formula)).map(Veto::Condition)
    };
    if let Some(veto) = failing(scope, &activity.before) {
        return report(Value::NONE, Err(veto));
    }
    let mut targets = 0;
    let mut judge = |target: Value| {
        let locals = [target];
        let scope = scope.with_locals(&locals);
        let veto = failing(&scope, &activity.after)
            .or_else(|| (!activity::has_room(world, id, target)).then_some(Veto::Full))
            .or_else(|| obstacle(&scope, id, target));
        let score = || activity.score.iter().map(|(_, term)| scope.number(term)).sum();
        report(target, veto.map_or_else(|| Ok(score()), Err));
        targets += 1;
        veto.is_none()
    };
    match at.or(activity.target.as_ref()) {
        None => _ = judge(Value::NONE),
        Some(Expr::Query(query)) if query.fold == Fold::Each => {
            let may_skip = wanted == Wanted::Best && at.is_none();
            if !(may_skip && offers::shortlist(scope, (id, query), &mut judge)) {
                search::each(query, scope, |inner, _| {
                    judge(search::candidate(query, inner));
                    Continue(())
                });
            }
        }
        Some(formula) => {
            let mut target = scope.eval(formula);
            if let Expr::Query(query) = formula
                && picks_one(query)
                && !target.is_none()
                && obstacle(scope, id, target).is_some()
            {
                target = search::pick_where(query, scope, |it| obstacle(scope, id, it).is_none())
                    .or(target);
            }
            let is_there =
                !activity.target_is_being || target.id().and_then(|id| world.row(id)).is_some();
            if is_there && !target.is_none() {
                judge(target);
            }
        }
    }
    if targets == 0 {
        report(Value::NONE, Err(Veto::NoTarget));
    }
}
