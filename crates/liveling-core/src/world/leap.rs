//! Crosses a gap so that it can be taken back, without losing what has happened since.
//!
//! Taking it back is a three-way merge of the world before the gap, after it, and now.

use super::{FieldId, Id, Row, World};
use crate::formula::{Type, Value};
use crate::social::{Bond, Recollection};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

/// Snapshots from either side of a gap, in Base64. As snapshots they outlast edits and releases.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Leap {
    before: String,
    after: String,
}

impl World {
    /// As [`World::cross`].
    pub(super) fn leap(&mut self, gap: i64) -> Leap {
        // What this finishes, such as an action that was just accepted, is no doing of the gap's.
        self.wind_up();
        let before = self.encoded();
        self.cross(gap);
        Leap { before, after: self.encoded() }
    }

    /// One that takes back both, and nothing that happened between them.
    pub(super) fn join_leaps(&self, first: &Leap, second: Leap) -> Leap {
        let Some(mut world) = self.decoded(&second.before) else { return second };
        world.take_back(first);
        Leap { before: world.encoded(), after: second.after }
    }

    fn encoded(&self) -> String {
        BASE64_STANDARD.encode(self.snapshot())
    }

    fn decoded(&self, snapshot: &str) -> Option<Self> {
        Self::restore(self.rules.clone(), &BASE64_STANDARD.decode(snapshot).ok()?).ok()
    }

    pub(super) fn take_back(&mut self, leap: &Leap) {
        let (Some(before), Some(after)) = (self.decoded(&leap.before), self.decoded(&leap.after))
        else {
            return;
        };
        self.wind_up();
        for was in before.occupied() {
            let (id, kind) = (before.id(was), before.state.rows.kind[was]);
            let holds = |it: &Self| it.row(id).is_some_and(|row| it.state.rows.kind[row] == kind);
            match (holds(&after), holds(self)) {
                (true, true) => {
                    self.revert_fields(was, &before, &after);
                    self.revert_recollection(was, &before, &after);
                }
                (false, false) => self.bring_back(was, &before),
                _ => {}
            }
        }
        let kept = self.rules.keeping.kept;
        let born = after.occupied().filter(|&row| !after.is(row, kept)).map(|row| after.id(row));
        for id in born.filter(|&id| before.row(id).is_none()).collect::<Vec<Id>>() {
            self.remove(id);
        }
        self.settle();
        self.recycle();
        self.welcome = None;
        for row in self.occupied().collect::<Vec<_>>() {
            self.revise_all_rates_of(row);
            self.revise_limits(row);
        }
    }

    /// A field's value or a list's items, with texts in words, since their symbols are one world's.
    fn held(&self, row: Row, field: FieldId) -> Vec<Result<Value, String>> {
        let rule = &self.rules.fields[field.index()];
        let single = [self.scope(row).field(row, field)];
        let values = if rule.most.is_some() { self.list(row, field) } else { &single };
        let portable = |&value: &Value| match rule.of == Type::Text && !value.is_none() {
            true => Err(self.text(value.symbol()).to_owned()),
            false => Ok(value),
        };
        values.iter().map(portable).collect()
    }

    fn hold(&mut self, row: Row, field: FieldId, held: Vec<Result<Value, String>>) {
        let own = |item: Result<Value, String>| item.unwrap_or_else(|it| self.intern(&it).into());
        let values = held.into_iter().map(own).collect();
        self.apply_setting(row, &(field, values));
    }

    /// The stored fields of a row's kind. A handle belongs to steps, which have ended.
    fn lasting_fields(&self, row: Row) -> Vec<FieldId> {
        let lasts = |field: &FieldId| self.rules.fields[field.index()].of != Type::Handle;
        self.kind(row).rolls.iter().copied().filter(lasts).collect()
    }

    /// A number loses what the gap added. Anything else goes back, unless it has been set since.
    fn revert_fields(&mut self, row: Row, before: &Self, after: &Self) {
        // All are read first, since setting one changes the rates of others.
        let read = |field| (field, [before, after, &*self].map(|world| world.held(row, field)));
        let fields: Vec<_> = self.lasting_fields(row).into_iter().map(read).collect();
        for (field, [was, became, is]) in fields.into_iter().filter(|(_, it)| it[0] != it[1]) {
            if is == became {
                self.hold(row, field, was);
            } else if self.rules.fields[field.index()].is_numeric()
                && let ([Ok(was)], [Ok(became)], [Ok(is)]) = (&was[..], &became[..], &is[..])
                && ![was, became, is].iter().any(|value| value.is_none())
            {
                self.set_field(row, field, (is.raw() - became.raw() + was.raw()).into());
            }
        }
    }

    /// Bonds and memories are as before the gap, but for those that were made or renewed since.
    fn revert_recollection(&mut self, row: Row, before: &Self, after: &Self) {
        let of = |world: &Self| {
            world.state.recollections.rows.get(row.index()).cloned().unwrap_or_default()
        };
        let (was, became, is) = (of(before), of(after), of(self));
        let Recollection { mut bonds, mut memories } = is;
        bonds.retain(|bond| {
            let is_same = |it: &Bond| {
                (it.toward.0, it.touched, &it.values) == (bond.toward.0, bond.touched, &bond.values)
            };
            !became.bonds.iter().any(is_same)
        });
        memories.retain(|memory| {
            let own = (memory.kind, memory.about, memory.renewed, memory.times);
            !became.memories.iter().any(|it| (it.kind, it.about, it.renewed, it.times) == own)
        });
        let room = &self.kind(row).faculties;
        for bond in was.bonds {
            if bonds.len() < room.bonds && bonds.iter().all(|it| it.toward.0 != bond.toward.0) {
                bonds.push(bond);
            }
        }
        for memory in was.memories {
            let is_new =
                memories.iter().all(|it| (it.kind, it.about) != (memory.kind, memory.about));
            if memories.len() < room.memories && is_new {
                memories.push(memory);
            }
        }
        if let Some(own) = self.state.recollections.rows.get_mut(row.index()) {
            *own = Recollection { bonds, memories };
        }
    }

    /// Whoever the gap removed comes back with their name and fields. An id is never used again.
    fn bring_back(&mut self, was: Row, before: &Self) {
        let (kind, at) = (before.state.rows.kind[was], before.state.motion.position[was]);
        let Some(id) = self.create(kind, self.land.patch_at(at), Some(at), &[]) else { return };
        self.state.rows.name[id.row()] = before.state.rows.name[was];
        self.state.kept_names.extend(before.listed_name(was).map(|name| (id, name)));
        for field in before.lasting_fields(was) {
            self.hold(id.row(), field, before.held(was, field));
        }
    }
}
