//! Individuals: named members of a kind, each with its own place and starting values.

use super::{Rules, State, World, WorldMut, population};
use liveling_formula::{Expr, FieldId, Id, KindId, Row};
use rustc_hash::FxHashMap;

pub struct Individual {
    /// What formulas and snapshots call it.
    pub key: String,
    /// Without one, it is named as any other of its kind.
    pub name: Option<String>,
    pub kind: KindId,
    pub at: Option<Expr>,
    pub facing: Option<Expr>,
    /// In place of its kind's starting values.
    pub fields: Vec<(FieldId, Vec<Expr>)>,
}

pub(super) fn index(state: &State, rules: &Rules) -> FxHashMap<Id, u32> {
    let places = (0..rules.individuals.len() as u32).cycle();
    state.individuals.iter().zip(places).filter_map(|(id, index)| Some(((*id)?, index))).collect()
}

fn slot(world: &World, patch: u32, index: u32) -> usize {
    patch as usize * world.rules.individuals.len() + index as usize
}

/// Who it is in this patch, or was. Nothing until it has been placed.
pub fn find(world: &World, patch: u32, index: u32) -> Option<Id> {
    *world.state.individuals.get(slot(world, patch, index))?
}

/// The individual that a row is, if it is one.
pub fn of(world: &World, row: Row) -> Option<&Individual> {
    let index = world.individual_by_id.get(&world.id(row))?;
    Some(&world.rules.individuals[*index as usize])
}

pub(crate) fn enrol(world: &mut World, patch: u32, index: u32, id: Id) {
    let slot = slot(world, patch, index);
    let known = &mut world.state.individuals;
    known.resize(known.len().max(slot + 1), None);
    known[slot] = Some(id);
    world.individual_by_id.insert(id, index);
}

/// The formulas for a row's field at birth.
pub(super) fn starts<'r>(rules: &'r Rules, world: &World, row: Row, field: FieldId) -> &'r [Expr] {
    let individual = world.individual_by_id.get(&world.id(row));
    let own = individual.and_then(|&index| {
        rules.individuals[index as usize].fields.iter().find(|own| own.0 == field)
    });
    let rule = rules.kinds[world.state.rows.kind[row].index()].fields[field.index()].as_ref();
    rule.map_or(&[], |rule| own.map_or(&rule.start, |own| &own.1))
}

/// The formulas for where a row starts, and for the way that it faces.
pub(super) fn placing(world: &World, row: Row) -> (&Expr, Option<&Expr>) {
    let (kind, own) = (world.kind(row), of(world, row));
    (
        own.and_then(|it| it.at.as_ref()).unwrap_or(&kind.at),
        own.and_then(|it| it.facing.as_ref()).or(kind.facing.as_ref()),
    )
}

/// Places those of a kind who have never been in this patch.
pub(super) fn place(world: &mut WorldMut, kind: KindId, patch: u32, born: &mut Vec<Row>) {
    for &index in &world.rules.kinds[kind.index()].members {
        if find(world, patch, index).is_none()
            && let Some(row) = population::make_room(world, kind, patch)
        {
            let id = world.id(row);
            enrol(world, patch, index, id);
            population::give_birth(world, row, None, &[]);
            born.push(row);
        }
    }
}

/// Sets the fields in which these rows name an individual, who may have been placed after them.
pub(super) fn introduce(world: &mut WorldMut, rows: &[Row], wanted: impl Fn(FieldId) -> bool) {
    let rules = world.rules;
    for &row in rows {
        for &field in &rules.kinds[world.state.rows.kind[row].index()].rolls {
            let starts = starts(rules, world, row, field);
            let is_a_name = |start: &Expr| matches!(start, Expr::Individual(_) | Expr::Placed(_));
            if !starts.is_empty() && starts.iter().all(is_a_name) && wanted(field) {
                world.state.fields[field.index()].clear(row);
                population::roll_fields(world, row, 0, &[field], &[]);
            }
        }
    }
}
