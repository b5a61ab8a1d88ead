//! Crosses a gap so that it can be taken back, without losing what has happened since.
//!
//! Taking it back is a three-way merge of the world before the gap, after it, and now.

use super::{World, WorldMut, absence, field, host, population, snapshot};
use crate::mind::activity;
use crate::motion::walkers::footing;
use crate::social::{Bond, Relations};
use crate::{Simulation, motion};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use liveling_formula::{FieldId, Id, Occupant, Row, Type, Value};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Snapshots from either side of a gap, in Base64. As snapshots they outlast edits and releases.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReversibleGap {
    before: String,
    after: String,
}

/// As [`World::cross`].
pub(crate) fn cross_reversibly(world: &mut WorldMut, gap: i64) -> ReversibleGap {
    // What this finishes, such as an action that was just accepted, is no doing of the gap's.
    snapshot::end_all_tasks(world);
    let before = encoded(world);
    absence::cross(world, gap);
    ReversibleGap { before, after: encoded(world) }
}

/// One that takes back both, and nothing that happened between them.
pub(crate) fn join(world: &World, first: &ReversibleGap, second: ReversibleGap) -> ReversibleGap {
    let Some(mut between) = decoded(world, &second.before) else { return second };
    let between = &mut between.write();
    take_back(between, first);
    ReversibleGap { before: encoded(between), after: second.after }
}

fn encoded(world: &WorldMut) -> String {
    BASE64_STANDARD.encode(snapshot::encode(world, world.locomotion))
}

fn decoded(world: &World, snapshot: &str) -> Option<Simulation> {
    Simulation::restore(Arc::clone(&world.rules), &BASE64_STANDARD.decode(snapshot).ok()?).ok()
}

pub(crate) fn take_back(world: &mut WorldMut, leap: &ReversibleGap) {
    let (Some(before), Some(after)) = (decoded(world, &leap.before), decoded(world, &leap.after))
    else {
        return;
    };
    snapshot::end_all_tasks(world);
    for was in before.occupied() {
        let (id, kind) = (before.id(was), before.state.rows.kind[was]);
        let holds = |it: &World| it.row(id).is_some_and(|row| it.state.rows.kind[row] == kind);
        match (holds(&after), holds(world)) {
            (true, true) => {
                revert_fields(world, was, &before, &after);
                revert_recollection(world, was, &before, &after);
            }
            (false, false) => bring_back(world, was, &before),
            _ => {}
        }
    }
    let kept = world.rules.persistence.kept;
    let born = after.occupied().filter(|&row| !after.is(row, kept)).map(|row| after.id(row));
    for id in born.filter(|&id| before.row(id).is_none()).collect::<Vec<Id>>() {
        population::remove(world, id);
    }
    activity::apply_requests(world);
    population::recycle_rows(world);
    world.welcome = None;
    for row in world.occupied().collect::<Vec<_>>() {
        field::update_all_rates_of(world, row);
        motion::update_limits(world, row);
    }
}

/// A field's value or a list's items, with texts in words, since their symbols are one world's.
fn held(world: &World, row: Row, field: FieldId) -> Vec<Result<Value, String>> {
    let rule = &world.rules.fields[field.index()];
    let single = [world.scope(row).field(row, field)];
    let values = if rule.most.is_some() { world.list(row, field) } else { &single };
    let portable = |&value: &Value| match rule.of == Type::Text && !value.is_none() {
        true => Err(world.text(value.symbol()).to_owned()),
        false => Ok(value),
    };
    values.iter().map(portable).collect()
}

fn hold(world: &mut WorldMut, row: Row, field: FieldId, held: Vec<Result<Value, String>>) {
    let own = |item: Result<Value, String>| item.unwrap_or_else(|it| world.intern(&it).into());
    let values = held.into_iter().map(own).collect();
    host::apply_setting(world, row, &(field, values));
}

/// The stored fields of a row's kind. A handle belongs to steps, which have ended.
fn lasting_fields(world: &World, row: Row) -> Vec<FieldId> {
    let lasts = |field: &FieldId| world.rules.fields[field.index()].of != Type::Handle;
    world.kind(row).rolls.iter().copied().filter(lasts).collect()
}

/// A number loses what the gap added. Anything else goes back, unless it has been set since.
fn revert_fields(world: &mut WorldMut, row: Row, before: &World, after: &World) {
    // All are read first, since setting one changes the rates of others.
    let read = |field| (field, [before, after, &*world].map(|world| held(world, row, field)));
    let fields: Vec<_> = lasting_fields(world, row).into_iter().map(read).collect();
    for (field, [was, became, is]) in fields.into_iter().filter(|(_, it)| it[0] != it[1]) {
        if is == became {
            hold(world, row, field, was);
        } else if world.rules.fields[field.index()].is_numeric()
            && let ([Ok(was)], [Ok(became)], [Ok(is)]) = (&was[..], &became[..], &is[..])
            && ![was, became, is].iter().any(|value| value.is_none())
        {
            world.set_field(row, field, (is.raw() - became.raw() + was.raw()).into());
        }
    }
}

/// Bonds and memories are as before the gap, but for those that were made or renewed since.
fn revert_recollection(world: &mut WorldMut, row: Row, before: &World, after: &World) {
    let of = |world: &World| world.state.relations.rows[row].clone();
    let (was, became, is) = (of(before), of(after), of(world));
    let Relations { mut bonds, mut memories } = is;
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
    let room = &world.kind(row).capacities;
    for bond in was.bonds {
        if bonds.len() < room.bonds && bonds.iter().all(|it| it.toward.0 != bond.toward.0) {
            bonds.push(bond);
        }
    }
    for memory in was.memories {
        let is_new = memories.iter().all(|it| (it.kind, it.about) != (memory.kind, memory.about));
        if memories.len() < room.memories && is_new {
            memories.push(memory);
        }
    }
    if row.index() < world.state.relations.rows.len() {
        world.state.relations.rows[row] = Relations { bonds, memories };
        world.holders = Default::default();
    }
}

/// Whoever the gap removed comes back with their name and fields. An id is never used again.
fn bring_back(world: &mut WorldMut, was: Row, before: &World) {
    let (kind, at) = (before.state.rows.kind[was], footing::point(before, was));
    let Some(id) = population::create(world, kind, world.land.patch_at(at.at), Some(at), &[])
    else {
        return;
    };
    world.state.rows.name[id.row()] = before.state.rows.name[was];
    world.state.kept_names.extend(before.listed_name(was).map(|name| (id, name)));
    for field in lasting_fields(before, was) {
        hold(world, id.row(), field, held(before, was, field));
    }
}
