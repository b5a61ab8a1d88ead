//! `on` rules: steps that run after an event, or once a condition has held for long enough.

use super::{CREATED, ProgramId};
use crate::formula::{Expr, Scope, Symbol, Value};
use crate::world::{Id, KindSet, Row, Rules, Tick, World};
use serde::{Deserialize, Serialize};
use std::mem::take;
use std::ops::ControlFlow::Continue;

/// The local that holds the second party of an event, or the neighbour of a pair.
pub(crate) const OTHER: u16 = 0;
/// The local that holds whose event it was.
pub(crate) const ACTOR: u16 = 1;
/// The local that holds the activity or scene that began or finished.
pub(crate) const WHAT: u16 = 2;

pub(crate) struct Reaction {
    pub name: String,
    pub who: KindSet,
    pub trigger: Trigger,
    pub program: ProgramId,
}

pub(crate) enum Trigger {
    /// One's own event or, with a range, someone else's nearby.
    Event {
        within: Option<Expr>,
    },
    /// An event whose second party one is.
    Aimed,
    Watch(Watcher),
}

pub(crate) struct Watcher {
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

/// A condition that holds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Watch {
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

impl World {
    /// Starts the reactions to an event, to run at the given moment.
    pub(crate) fn notify(&mut self, event: Symbol, who: &[Id], at: Tick) {
        let Some(row) = self.row(who[0]) else { return };
        let locals =
            [who.get(1).copied().into(), who[0].into(), self.state.minds.doing[row].into()];
        for index in 0..self.rules.listeners[event.index()].len() {
            let reaction =
                &self.rules.reactions[usize::from(self.rules.listeners[event.index()][index])];
            let mut reacting = take(&mut self.thinking.onlookers);
            reacting.clear();
            if let Trigger::Event { within: Some(within) } = &reaction.trigger {
                let scope = self.scope(row);
                let within = Some(scope.eval(within).single().max(0.0));
                let _ =
                    self.around(scope.patch, reaction.who, scope.origin(), within, |other, _| {
                        reacting.extend(Some(other).filter(|&other| other != row));
                        Continue(())
                    });
                reacting.sort_unstable();
            } else {
                let aimed = matches!(reaction.trigger, Trigger::Aimed);
                let party = who.get(usize::from(aimed)).and_then(|&id| self.row(id));
                reacting.extend(party.filter(|&party| self.is(party, reaction.who)));
            }
            let program = reaction.program;
            for &row in &reacting {
                self.send_on_errand(row, program, &locals, at);
            }
            self.thinking.onlookers = reacting;
        }
    }

    /// Looks at the conditions of each rule whose turn it is, and starts those that are due.
    pub(crate) fn watch(&mut self) {
        let (rules, now) = (self.rules.clone(), self.now());
        for (index, reaction) in rules.reactions.iter().enumerate() {
            let Trigger::Watch(watcher) = &reaction.trigger else { continue };
            if now.0 % watcher.every != 0 || (watcher.repeats && now.0 == 0) {
                continue;
            }
            let mut noticed = take(&mut self.thinking.noticed);
            let watches = reaction.who.table();
            noticed.gather(self.state.len(), |rows, found| {
                let kinds = rows.clone().zip(&self.state.rows.kind[rows]);
                for (row, _) in kinds.filter(|(_, kind)| watches[kind.index()]) {
                    self.notice(watcher, Row::at(row), found);
                }
            });

            // Both lists are in the same order, so each watch is found by walking on.
            let (before, mut after) =
                (take(&mut self.state.minds.watches[index]), take(&mut self.thinking.watches));
            let mut earlier = before.iter().peekable();
            after.clear();
            for &(row, other) in noticed.iter() {
                let (being, locals) = (self.id(row), [other]);
                while earlier
                    .next_if(|watch| (watch.being.row(), watch.other.0) < (row, other.0))
                    .is_some()
                {}
                let kept = earlier.next_if(|watch| watch.being == being && watch.other == other);
                let scope = Scope { locals: &locals, ..self.scope(row) };
                let mut due =
                    kept.map_or_else(|| now.after(scope.number(&watcher.held)), |watch| watch.due);
                if due <= now {
                    self.send_on_errand(row, reaction.program, &[other, being.into()], now);
                    due = if watcher.repeats { due } else { Tick::NEVER };
                }
                after.push(Watch { being, other, due });
            }
            (self.state.minds.watches[index], self.thinking.watches) = (after, before);
            self.thinking.noticed = noticed;
        }
    }

    fn notice(&self, watcher: &Watcher, row: Row, found: &mut Vec<(Row, Value)>) {
        let scope = &self.scope(row);
        if !scope.all_hold(&watcher.own) {
            return;
        }
        let Some((kinds, within)) = &watcher.near else { return found.push((row, Value::NONE)) };
        let (first, within) = (found.len(), Some(scope.eval(within).single().max(0.0)));
        let _ = self.around(scope.patch, *kinds, scope.origin(), within, |other, _| {
            if other != row {
                let locals = [self.id(other).into()];
                if scope.with_locals(&locals).all_hold(&watcher.pair) {
                    found.push((row, locals[0]));
                }
            }
            Continue(())
        });
        found[first..].sort_unstable_by_key(|pair| pair.1.0);
    }
}
