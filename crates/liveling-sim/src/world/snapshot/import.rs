//! One world takes the place of another, and takes over its members of the `kept` kinds.

use super::record::Record;
use super::{damaged, decode, end_all_tasks, split};
use crate::Simulation;
use crate::motion::walkers::footing;
use crate::space::nearby;
use crate::world::{
    Field, Options, Refusal, RefusalKind, World, WorldMut, input, population, visitors,
};
use liveling_formula::Occupant;
use liveling_formula::{FieldId, KindId, Row, Type, Value};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What tells one member of a kept kind from another: its texts and its dates.
type Identity = (u8, Vec<String>);

/// The world of a snapshot under the rules of `old`, without its visitors, and with those members of
/// the `kept` kinds in `old` that it lacks. A snapshot of another world is refused.
pub fn import(old: &Simulation, snapshot: &[u8]) -> Result<Simulation, Refusal> {
    let record: Record = decode(split(snapshot)?.1).ok_or_else(damaged)?;
    let visitor = &old.rules.kinds[old.rules.visitor.index()].key;
    let kinds = record.kinds.iter().filter(|kind| kind.name != *visitor);
    let (known, strange): (Vec<_>, Vec<_>) =
        kinds.partition(|kind| old.rules.kind_named(&kind.name).is_some());
    if let Some(kind) = strange.first().filter(|_| strange.len() > known.len()) {
        let (kind, name) = (&kind.name, &old.rules.name);
        return Err(Refusal::new(
            RefusalKind::Incompatible,
            format!("it is of another world: `{name}` has no kind `{kind}`"),
        ));
    }
    let mut new = Simulation::restore(Arc::clone(&old.rules), snapshot)?;
    for input in visitors::departures(&new) {
        input::send(&mut new.write(), &input)?;
    }
    take_over_kept(&mut new.write(), old)?;
    Ok(new)
}

/// A new world of the same rules, with the members of the `kept` kinds in `old`. If it follows the
/// real clock, it also has the date of `old`.
pub fn respawn(old: &Simulation, options: Options) -> Result<Simulation, Refusal> {
    let clock = if old.rules.persistence.real_time { old.moment() } else { options.clock };
    let mut new = Simulation::spawn(Arc::clone(&old.rules), &options.with_clock(clock))?;
    take_over_kept(&mut new.write(), old)?;
    Ok(new)
}

fn take_over_kept(world: &mut WorldMut, old: &Simulation) -> Result<(), Refusal> {
    // What was accepted just now and has not yet taken effect counts too.
    let mut old = old.duplicate();
    end_all_tasks(&mut old.write());
    let kept = world.rules.persistence.kept;
    let mut present = BTreeMap::<Identity, usize>::new();
    world.rows_of(kept).for_each(|row| *present.entry(identity(world, row)).or_default() += 1);
    for row in old.rows_of(kept) {
        match present.get_mut(&identity(&old, row)).filter(|left| **left > 0) {
            Some(left) => *left -= 1,
            None => take_over(world, &old, row)?,
        }
    }
    nearby::rebuild(world);
    Ok(())
}

/// Each stored field that holds one value.
fn belongings(world: &World, row: Row) -> impl Iterator<Item = (FieldId, &Type, Value)> {
    let fields = world.kind(row).rolls.iter().map(|&id| (id, &world.rules.fields[id.index()]));
    let single = fields.filter(|(_, field)| field.most.is_none());
    single.map(move |(id, field)| (id, &field.of, world.scope(row).field(row, id)))
}

fn identity(world: &World, row: Row) -> Identity {
    let own = belongings(world, row).filter(|own| matches!(own.1, Type::Text | Type::Date));
    let KindId(kind) = world.state.rows.kind[row];
    (kind, own.map(|(_, of, value)| world.describe(value, of)).collect())
}

/// References stay behind, since their ids would mean someone else here.
fn take_over(world: &mut WorldMut, old: &World, row: Row) -> Result<(), Refusal> {
    let carry = |world: &mut WorldMut, of: &Type, value: Value| match of {
        Type::Being(_) | Type::Handle => None,
        Type::Text if !value.is_none() => Some(world.intern(old.text(value.symbol())).into()),
        _ => Some(value),
    };
    let given = belongings(old, row);
    let given = given.filter_map(|(field, of, value)| Some((field, carry(world, of, value)?)));
    let given: Vec<_> = given.collect();
    let (kind, at) = (old.state.rows.kind[row], footing::point(old, row));
    let made = population::create(world, kind, world.land.patch_at(at.at), Some(at), &given);
    let name = &old.kind(row).key;
    let full =
        || Refusal::new(RefusalKind::Full, format!("the world is too full to keep each `{name}`"));
    let new = made.ok_or_else(full)?.row();
    for &id in &old.kind(row).rolls {
        let Field { most: Some(_), of, .. } = &old.rules.fields[id.index()] else { continue };
        world.state.fields[id.index()].of_mut(new).fill(Value::NONE);
        for &item in old.list(row, id) {
            carry(world, of, item).into_iter().for_each(|item| world.push_item(new, id, item));
        }
    }
    Ok(())
}
