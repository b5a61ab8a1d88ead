//! Visitors come and go. One who is away keeps their row, and so comes back as the same being.

use super::{Refusal, World};
use crate::mind::{JOIN, LEAVE, background};
use crate::motion::{self, inventory};
use crate::story::event_log;
use crate::world::{Input, RefusalKind, WorldMut, field, population};
use liveling_formula::Point;
use liveling_formula::{Id, Occupant, Row, Tick, Type, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const LONGEST_VISITOR: usize = 64;
const MOST_VISITORS: usize = 1000;
const MOST_ABSENT: usize = 1000;
/// A visitor whose key starts with this is known to others by a number.
pub const ANONYMOUS: &str = "anonymous:";

/// A visitor who has left. Their row counts as vacant, but is given to nobody else, so it still
/// holds their fields, bonds and stories.
#[derive(Clone, Serialize, Deserialize)]
pub struct Absentee {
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

/// The being of a visitor who has joined, and has not left.
pub fn visitor(world: &World, name: &str) -> Option<Id> {
    world.state.visitors.iter().find(|visitor| visitor.0 == name).map(|visitor| visitor.1)
}

/// The names of the visitors who have joined, and have not left.
pub fn visitors(world: &World) -> impl Iterator<Item = &str> {
    world.state.visitors.iter().map(|visitor| visitor.0.as_str())
}

/// The visitor's row, after they have joined if they had not.
pub(crate) fn join(world: &mut WorldMut, input: &Input, at: Option<Point>) -> Result<Row, Refusal> {
    if let Some(id) = visitor(world, &input.visitor) {
        return Ok(id.row());
    }
    input.check_visitor()?;
    if world.state.visitors.len() >= MOST_VISITORS {
        return Err(input.refuse_as(
            RefusalKind::Full,
            format!("a world holds at most {MOST_VISITORS} visitors"),
        ));
    }
    let patch = at.map_or(0, |at| world.land.patch_at(at.at));
    let known = world.state.absent.iter().find(|(_, absent)| absent.key == input.visitor);
    let id = match known.map(|(&id, _)| id) {
        Some(id) => {
            readmit(world, id, patch, at);
            id
        }
        None => {
            let id = population::create(world, world.rules.visitor, patch, at, &[]);
            let id = id.ok_or_else(|| input.refuse_as(RefusalKind::Full, "the world is full"))?;
            world.state.visitors.push((input.visitor.clone(), id));
            id
        }
    };
    event_log::emit(world, JOIN, &[id], None, &[]);
    Ok(id.row())
}

/// Lets a visitor leave, if they are there.
pub(crate) fn leave(world: &mut WorldMut, key: &str) {
    // Neither an action that was accepted since the last step, nor the visitor's own
    // reactions to leaving, may be lost with them.
    background::react(world);
    if let Some(id) = visitor(world, key) {
        event_log::emit(world, LEAVE, &[id], None, &[]);
        background::react(world);
        send_away(world, id, world.now());
    }
}

/// Takes a visitor out of the world, and keeps their row for them.
pub(crate) fn send_away(world: &mut WorldMut, id: Id, left: Tick) {
    let Some((key, _)) = world.state.visitors.iter().find(|visitor| visitor.1 == id) else {
        return;
    };
    let (rules, row) = (world.rules, id.row());
    let kept_name = world.state.kept_names.get(&id).cloned();
    let absentee = Absentee { key: key.clone(), left, name: world.name(row), kept_name };
    inventory::keep_through(world, row, |world| population::remove(world, id));
    world.vacated.retain(|&vacated| vacated != row);
    world.state.minds.background.list.retain(|background| background.being != id);
    let columns = rules.fields.iter().zip(&mut world.state.fields);
    for (_, handles) in columns.filter(|(field, _)| field.of == Type::Handle) {
        handles.clear(row);
    }
    world.state.absent.insert(id, absentee);
    if world.state.absent.len() > MOST_ABSENT {
        forget_an_absentee(world);
    }
}

/// Whoever has been away longest goes, of those whom nobody has a bond with if there are any.
fn forget_an_absentee(world: &mut WorldMut) {
    let bonds = world.occupied().flat_map(|row| world.bonds(row));
    let missed: BTreeSet<_> = bonds.filter_map(|bond| bond.toward.0.id()).collect();
    let absent = world.state.absent.iter();
    let least = absent.min_by_key(|(id, absent)| (missed.contains(id), absent.left));
    if let Some(id) = least.map(|(&id, _)| id) {
        world.state.absent.remove(&id);
        inventory::spill(world, id.row());
        world.vacated.push(id.row());
    }
}

/// Puts one who is away back in their row as they were, and nothing more.
pub(crate) fn put_back(world: &mut World, id: Id) {
    let (state, row) = (&mut world.state, id.row());
    let Some(Absentee { key, kept_name, .. }) = state.absent.remove(&id) else { return };
    (state.rows.kind[row], state.rows.generation[row]) = (world.rules.visitor, id.generation());
    state.kept_names.extend(kept_name.map(|name| (id, name)));
    state.visitors.push((key, id));
    population::register(world, row);
    inventory::hand_back(world, row);
}

/// They come in as a newcomer would, but nothing is rolled and they are not `created` again.
fn readmit(world: &mut WorldMut, id: Id, patch: u32, at: Option<Point>) {
    let (rules, row) = (world.rules, id.row());
    let index = world.kind_index.of(patch, rules.visitor).len();
    let former = std::mem::replace(&mut world.state.rows.patch[row], patch);
    world.state.motion.clear(row);
    world.locomotion.clear(row);
    world.state.motion.position[row] = world.land.centre(patch);
    put_back(world, id);
    if former != patch {
        // Each patch deals other names.
        world.state.rows.patch[row] = former;
        let name = world.listed_name(row);
        world.state.kept_names.extend(name.map(|name| (id, name)));
        world.state.rows.patch[row] = patch;
    }
    motion::update_limits(world, row);
    population::enter(world, row, index, at);
    field::update_all_rates_of(world, row);
    if world.kind(row).chooser.is_some() {
        world.state.minds.wake[row] = world.now();
    }
    let (kind, locals) = (rules.visitor, [Value::NONE, id.into()]);
    for rule in rules.lifelong().filter(|rule| rule.who.contains(kind)) {
        background::spawn(world, row, rule.program, &locals, world.now());
    }
}

/// The inputs by which every visitor leaves.
pub fn departures(world: &World) -> Vec<Input> {
    visitors(world).map(|visitor| Input::new(visitor, "leave")).collect()
}
