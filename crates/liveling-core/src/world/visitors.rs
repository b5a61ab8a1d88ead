//! Visitors come and go. One who is away keeps their row, and so comes back as the same being.

use super::{Id, Refusal, Row, Tick, World};
use crate::formula::{Type, Value};
use crate::mind::{JOIN, LEAVE};
use crate::world::Input;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const LONGEST_VISITOR: usize = 64;
const MOST_VISITORS: usize = 1000;
const MOST_ABSENT: usize = 1000;
/// A visitor whose key starts with this is known to others by a number.
pub const ANONYMOUS: &str = "anonymous:";

/// A visitor who has left. Their row counts as vacant, but is given to nobody else, so it still
/// holds their fields, bonds and stories.
#[derive(Serialize, Deserialize)]
pub(crate) struct Absentee {
    /// The `visitor` of their inputs.
    pub key: String,
    pub left: Tick,
    /// What others call them.
    pub name: String,
    /// Their entry in the state's `kept_names`.
    kept_name: Option<String>,
}

impl Input {
    /// For an input that makes its visitor join.
    pub(super) fn check_visitor(&self) -> Result<(), Refusal> {
        let why = || self.refuse(format!("`visitor` must be 1 to {LONGEST_VISITOR} characters"));
        (1..=LONGEST_VISITOR).contains(&self.visitor.chars().count()).then_some(()).ok_or_else(why)
    }
}

impl World {
    /// The being of a visitor who has joined, and has not left.
    pub fn visitor(&self, name: &str) -> Option<Id> {
        self.state.visitors.iter().find(|visitor| visitor.0 == name).map(|visitor| visitor.1)
    }

    /// The names of the visitors who have joined, and have not left.
    pub fn visitors(&self) -> impl Iterator<Item = &str> {
        self.state.visitors.iter().map(|visitor| visitor.0.as_str())
    }

    /// The visitor's row, after they have joined if they had not.
    pub(super) fn admit(&mut self, input: &Input, at: Option<Vec2>) -> Result<Row, Refusal> {
        if let Some(id) = self.visitor(&input.visitor) {
            return Ok(id.row());
        }
        input.check_visitor()?;
        if self.state.visitors.len() >= MOST_VISITORS {
            return Err(input.refuse(format!("a world holds at most {MOST_VISITORS} visitors")));
        }
        let patch = at.map_or(0, |at| self.land.patch_at(at));
        let known = self.state.absent.iter().find(|(_, absent)| absent.key == input.visitor);
        let id = match known.map(|(&id, _)| id) {
            Some(id) => {
                self.readmit(id, patch, at);
                id
            }
            None => {
                let id = self.create(self.rules.visitor, patch, at, &[]);
                let id = id.ok_or_else(|| input.refuse("the world is full"))?;
                self.state.visitors.push((input.visitor.clone(), id));
                id
            }
        };
        self.emit(JOIN, &[id], None, &[]);
        Ok(id.row())
    }

    /// Lets a visitor leave, if they are there.
    pub(super) fn dismiss(&mut self, key: &str) {
        // Neither an action that was accepted since the last step, nor the visitor's own
        // reactions to leaving, may be lost with them.
        self.react();
        if let Some(id) = self.visitor(key) {
            self.emit(LEAVE, &[id], None, &[]);
            self.react();
            self.send_away(id, self.now());
        }
    }

    /// Takes a visitor out of the world, and keeps their row for them.
    pub(super) fn send_away(&mut self, id: Id, left: Tick) {
        let Some((key, _)) = self.state.visitors.iter().find(|visitor| visitor.1 == id) else {
            return;
        };
        let (rules, row) = (self.rules.clone(), id.row());
        let kept_name = self.state.kept_names.get(&id).cloned();
        let absentee = Absentee { key: key.clone(), left, name: self.name(row), kept_name };
        self.remove(id);
        self.vacated.retain(|&vacated| vacated != row);
        self.state.minds.errands.list.retain(|errand| errand.being != id);
        let columns = rules.fields.iter().zip(&mut self.state.fields);
        for (_, handles) in columns.filter(|(field, _)| field.of == Type::Handle) {
            handles.clear(row);
        }
        self.state.absent.insert(id, absentee);
        if self.state.absent.len() > MOST_ABSENT {
            self.forget_an_absentee();
        }
    }

    /// Whoever has been away longest goes, of those whom nobody has a bond with if there are any.
    fn forget_an_absentee(&mut self) {
        let bonds = self.occupied().flat_map(|row| self.bonds(row));
        let missed: BTreeSet<_> = bonds.filter_map(|bond| bond.toward.0.id()).collect();
        let absent = self.state.absent.iter();
        let least = absent.min_by_key(|(id, absent)| (missed.contains(id), absent.left));
        if let Some(id) = least.map(|(&id, _)| id) {
            self.state.absent.remove(&id);
            self.vacated.push(id.row());
        }
    }

    /// Puts one who is away back in their row as they were, and nothing more.
    pub(super) fn seat(&mut self, id: Id) {
        let (state, row) = (&mut self.state, id.row());
        let Some(Absentee { key, kept_name, .. }) = state.absent.remove(&id) else { return };
        (state.rows.kind[row], state.rows.generation[row]) = (self.rules.visitor, id.generation());
        state.kept_names.extend(kept_name.map(|name| (id, name)));
        state.visitors.push((key, id));
        self.enrol(row);
    }

    /// They come in as a newcomer would, but nothing is rolled and they are not `created` again.
    fn readmit(&mut self, id: Id, patch: u32, at: Option<Vec2>) {
        let (rules, row) = (self.rules.clone(), id.row());
        let index = self.rosters.of(patch, rules.visitor).len();
        let former = std::mem::replace(&mut self.state.rows.patch[row], patch);
        self.state.motion.clear(row);
        self.locomotion.clear(row);
        self.state.motion.position[row] = self.land.centre(patch);
        self.seat(id);
        if former != patch {
            // Each patch deals other names.
            self.state.rows.patch[row] = former;
            let name = self.listed_name(row);
            self.state.kept_names.extend(name.map(|name| (id, name)));
            self.state.rows.patch[row] = patch;
        }
        self.revise_limits(row);
        self.enter(row, index, at);
        self.revise_all_rates_of(row);
        if self.kind(row).chooser.is_some() {
            self.state.minds.wake[row] = self.now();
        }
        let (kind, locals) = (rules.visitor, [Value::NONE, id.into()]);
        for rule in rules.lifelong().filter(|rule| rule.who.contains(kind)) {
            self.send_on_errand(row, rule.program, &locals, self.now());
        }
    }
}
