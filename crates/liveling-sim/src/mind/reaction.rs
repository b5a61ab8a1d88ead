//! `on` rules: steps that run after an event, or once a condition has held for long enough.

use super::{CREATED, ProgramId, background};
use crate::eval::Scope;
use crate::space::{nearby, occlusion};
use crate::world::{ChunkBuffers, Rules, World, WorldMut, passing, prefetch};
use liveling_formula::{Expr, Id, KindSet, Occupant, Row, Symbol, Tick, Value};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The local that holds the second party of an event, or the neighbour of a pair.
pub const OTHER: u16 = 0;
/// The local that holds whose event it was.
pub const ACTOR: u16 = 1;
/// The local that holds the activity or scene that began, finished or failed.
pub const WHAT: u16 = 2;

/// The rows of a large world look at a rule's conditions in blocks of so many, one block after
/// another, so that no step has them all to do.
const BLOCK: usize = 1024;
/// The most steps by which one block's turn follows the first's.
const MOST_TURNS: u64 = 30;
/// Looking among neighbours takes about as long as so many looks at a being's own conditions.
const SEARCH_COST: usize = 8;

pub struct Reaction {
    pub name: String,
    pub who: KindSet,
    pub trigger: Trigger,
    pub program: ProgramId,
}

pub enum Trigger {
    /// One's own event or, with a range, someone else's nearby.
    Event {
        within: Option<Expr>,
    },
    /// An event whose second party one is.
    Aimed,
    Watch(Watcher),
}

pub struct Watcher {
    /// Steps from one look to the next.
    pub every: u64,
    /// Conditions on the being alone.
    pub own: Vec<Expr>,
    /// Which neighbours it pairs with, and within what range.
    pub near: Option<(KindSet, Expr)>,
    pub pair: Vec<Expr>,
    /// Seconds that the conditions must hold.
    pub held: Expr,
    /// Whether it fires at every look, and not just once each time the conditions come to hold.
    pub repeats: bool,
}

impl Watcher {
    /// The kinds that it pairs with and its range, if that is fixed.
    fn fixed_range(&self) -> Option<(KindSet, f32)> {
        self.near.as_ref().and_then(|(kinds, within)| Some((*kinds, within.known()?.single())))
    }

    fn is_due(&self, block: usize, now: Tick) -> bool {
        let turn = block as u64 % self.every.min(MOST_TURNS);
        now.0 % self.every == turn && !(self.repeats && now.0 == turn)
    }
}

/// A condition that holds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Watch {
    pub being: Id,
    pub other: Value,
    /// When it fires, and never once it has.
    pub due: Tick,
}

impl Rules {
    /// The rules for `created` that loop without end.
    pub(crate) fn lifelong(&self) -> impl Iterator<Item = &Reaction> {
        let rules =
            self.listeners[CREATED.index()].iter().map(|&at| &self.reactions[usize::from(at)]);
        rules.filter(|rule| {
            matches!(rule.trigger, Trigger::Event { within: None })
                && self.programs[rule.program.index()].steps.never_ends(self)
        })
    }
}

/// The fixed ranges at which some of these kinds often look for others of them.
pub(crate) fn ranges(rules: &Rules, kinds: KindSet) -> impl Iterator<Item = f32> {
    rules.reactions.iter().filter_map(move |reaction| {
        let Trigger::Watch(watcher) = &reaction.trigger else { return None };
        let (others, range) = watcher.fixed_range()?;
        let is_often = watcher.every <= SEARCH_COST as u64;
        (is_often && (reaction.who | others).without(kinds).is_empty()).then_some(range)
    })
}

/// Starts the reactions to an event, to run at the given moment.
pub(crate) fn notify(world: &mut WorldMut, event: Symbol, who: &[Id], at: Tick) {
    let Some(row) = world.row(who[0]) else { return };
    let locals = [who.get(1).copied().into(), who[0].into(), world.state.minds.doing[row].into()];
    let rules = world.rules;
    for &index in &rules.listeners[event.index()] {
        let reaction = &rules.reactions[usize::from(index)];
        let mut reacting = SmallVec::<[Row; 64]>::new();
        if let Trigger::Event { within: Some(within) } = &reaction.trigger {
            let within = Some(world.scope(row).eval(within).single().max(0.0));
            nearby::around(world, row, reaction.who, within, |other, _| {
                reacting
                    .extend(Some(other).filter(|&other| !occlusion::is_muffled(world, other, row)));
            });
            reacting.sort_unstable();
        } else {
            let aimed = matches!(reaction.trigger, Trigger::Aimed);
            let party = who.get(usize::from(aimed)).and_then(|&id| world.row(id));
            reacting.extend(party.filter(|&party| world.is(party, reaction.who)));
        }
        for &row in &reacting {
            background::spawn(world, row, reaction.program, &locals, at);
        }
    }
}

/// Room for checking the rules' conditions.
#[derive(Default)]
pub struct Conditions {
    /// Each being for whom they hold, with the neighbour if the rule has one.
    holding: ChunkBuffers<(Row, Value)>,
    /// By rule, since one may have far more than the rest.
    spares: Vec<Vec<Watch>>,
}

/// Looks at the conditions of each rule whose turn it is, and starts those that are due.
pub(crate) fn check_conditions(world: &mut WorldMut, conditions: &mut Conditions) {
    let (rules, now, Conditions { holding, spares }) = (world.rules, world.now(), conditions);
    spares.resize_with(rules.reactions.len(), Vec::new);
    for (index, (reaction, watches)) in rules.reactions.iter().zip(spares).enumerate() {
        let Trigger::Watch(watcher) = &reaction.trigger else { continue };
        let blocks = world.state.len().div_ceil(BLOCK).min(MOST_TURNS as usize);
        if !(0..blocks).any(|block| watcher.is_due(block, now)) {
            continue;
        }
        find_watches(
            world,
            (reaction.who, watcher),
            &world.state.minds.watches[index],
            (holding, watches),
        );
        let fires =
            |it: &Watch| it.due <= now && watcher.is_due(it.being.row().index() / BLOCK, now);
        for watch in watches.iter_mut().filter(|watch| fires(watch)) {
            let locals = [watch.other, watch.being.into()];
            background::spawn(world, watch.being.row(), reaction.program, &locals, now);
            watch.due = if watcher.repeats { watch.due } else { Tick::NEVER };
        }
        std::mem::swap(&mut world.state.minds.watches[index], watches);
    }
}

/// Lists the conditions that hold now. One that held `before` keeps the time at which it is due.
fn find_watches(
    world: &World,
    (who, watcher): (KindSet, &Watcher),
    before: &[Watch],
    (holding, watches): (&mut ChunkBuffers<(Row, Value)>, &mut Vec<Watch>),
) {
    let (is_watched, kinds) = (who.table(), &world.state.rows.kind[..]);
    let is_due = |row: usize| watcher.is_due(row / BLOCK, world.now());
    let watched: u32 = who.iter().filter_map(|kind| world.headcount.get(kind.index())).sum();
    let cost = if watcher.near.is_some() { SEARCH_COST } else { 1 };
    let many = cost * watched as usize / watcher.every.min(MOST_TURNS) as usize;
    let span = world.span_of(who);
    let accompanied =
        watcher.fixed_range().and_then(|(others, it)| nearby::accompanied(world, who | others, it));
    holding.gather_among(world.state.len(), many.min(world.state.len()), |rows, found| {
        let runs = (rows.start.max(span.start / 64 * 64)..rows.end.min(span.end)).step_by(64);
        for first in runs.filter(|&first| is_due(first)) {
            let run = first..rows.end.min(first + 64);
            prefetch::next_run(world, run.clone());
            let close = accompanied.map_or(u64::MAX, |rows| rows[first / 64]);
            for at in passing(&kinds[run], |kind| is_watched[kind.index()]).among(close) {
                notice(world, watcher, Row::at(first + at), found);
            }
        }
    });
    let waits = |watch: &&Watch| !is_due(watch.being.row().index());
    // Both lists are in the same order, so each watch is found by walking on.
    let mut earlier = before.iter().peekable();
    watches.clear();
    for &(row, other) in holding.iter() {
        let (being, locals) = (world.id(row), [other]);
        while let Some(passed) = earlier.next_if(|it| (it.being.row(), it.other.0) < (row, other.0))
        {
            watches.extend(Some(passed).filter(waits));
        }
        let kept = earlier.next_if(|watch| watch.being == being && watch.other == other);
        let scope = Scope { locals: &locals, ..world.scope(row) };
        let due = kept.map_or_else(|| world.now().after(scope.number(&watcher.held)), |it| it.due);
        watches.push(Watch { being, other, due });
    }
    watches.extend(earlier.filter(waits));
}

fn notice(world: &World, watcher: &Watcher, row: Row, found: &mut Vec<(Row, Value)>) {
    let scope = &world.scope(row);
    if !scope.all_hold(&watcher.own) {
        return;
    }
    let Some((kinds, within)) = &watcher.near else { return found.push((row, Value::NONE)) };
    let (first, within) = (found.len(), Some(scope.eval(within).single().max(0.0)));
    nearby::around(world, row, *kinds, within, |other, _| {
        let locals = [world.id(other).into()];
        if scope.with_locals(&locals).all_hold(&watcher.pair)
            && !occlusion::is_muffled(world, row, other)
        {
            found.push((row, locals[0]));
        }
    });
    found[first..].sort_unstable_by_key(|pair| pair.1.0);
}

/// Tells the `on` rules how a row's steps have ended, with their target or its partner as the other.
pub(crate) fn notify_of_task(world: &mut WorldMut, row: Row, event: Symbol) {
    let (me, task) = (world.id(row), world.state.minds.task[row].as_ref());
    let other = match task.and_then(|task| Some((task.activity?, task.locals.first()?))) {
        Some((id, target)) => {
            target.id().filter(|_| world.rules.activities[id.index()].target_is_being)
        }
        None => world.scene_of(row).and_then(|scene| scene.ids().find(|&id| id != me)),
    };
    let who = [me, other.unwrap_or(me)];
    notify(world, event, &who[..1 + usize::from(other.is_some())], world.now());
}
