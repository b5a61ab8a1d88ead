//! Carries a running world over to edited rules, so that the edit shows.
//!
//! A migration keeps every value. Here, what is still as it was at birth follows the files instead:
//! it is worked out under both sets of rules, and changed if they differ.

use super::cell::Cell;
use super::fingerprint;
use super::migration::migrate;
use super::record::Record;
use crate::Simulation;
use crate::motion::{self, solids};
use crate::space::nearby;
use crate::world::{Kind, Refusal, Rules, World, WorldMut, individuals, population};
use liveling_formula::Point;
use liveling_formula::{Expr, FieldId, Id, KindId, Row, Value};
use std::sync::Arc;

/// A being or thing in the world before the edit.
#[derive(Clone, Copy)]
struct Former<'w> {
    world: &'w World,
    row: Row,
    /// How many of its kind come before it in its patch.
    index: usize,
}

/// The same world under an edited version of its rules.
pub fn revise(old: &Simulation, rules: Arc<Rules>) -> Result<Simulation, Refusal> {
    if fingerprint::of(&rules) == fingerprint::of(&old.rules) {
        let mut same = Simulation::restore(rules, &old.snapshot())?;
        same.taken.clone_from(&old.taken);
        return Ok(same);
    }
    let mut record = Record::take(old.duplicate());
    // What was lost before is not listed again.
    let losses = match old.taken {
        Some(_) => migrate(&record, Arc::clone(&rules), None)?.0.losses,
        None => None,
    };
    let mut taken = old.taken.as_deref().cloned().unwrap_or_default();
    taken.put_back(&mut record, &rules);
    let (mut new, mut taken) = migrate(&record, rules, Some(taken))?;
    let mut losses = losses.or(new.losses.take()).unwrap_or_default();
    follow_edit(&mut new.write(), old, &record, &mut losses);
    taken.note(&record, &Record::take(new.duplicate()));
    (new.losses, new.taken) = (Some(losses), Some(Arc::new(taken)));
    Ok(new)
}

/// Applies lowered counts, and edits of what is still as it was at birth.
fn follow_edit(world: &mut WorldMut, old: &World, record: &Record, losses: &mut Vec<String>) {
    nearby::rebuild(world);
    for &kind in &world.rules.spawn_order {
        let key = &world.rules.kinds[kind.index()].key;
        let mut removed = 0;
        for patch in 0..old.land.patches.min(world.land.patches) {
            let surplus = thin_out(world, kind, patch, record.count(key, patch));
            removed += surplus.into_iter().filter(|&id| old.row(id).is_some()).count();
            let Some(was) = old.rules.kind_named(key) else { continue };
            for (index, row) in old.kind_index.of(patch, was).iter().enumerate() {
                if world.row(old.id(row)).is_some() {
                    follow_birth(world, Former { world: old, row, index });
                }
            }
        }
        losses.extend(
            (removed > 0).then(|| format!("{removed} of the kind `{key}`, whose `count` fell")),
        );
    }
    let World { state, vacated, .. } = world.readable;
    state.rows.reserved.append(vacated);
    nearby::rebuild(world);
}

/// Removes as many as the kind's `count` has fallen by, of those that it placed.
fn thin_out(world: &mut WorldMut, kind: KindId, patch: u32, before: f64) -> Vec<Id> {
    if world.rules.persistence.kept.contains(kind) {
        return Vec::new();
    }
    let surplus = (before - population::count_of(world, kind, patch)).max(0.0) as usize;
    let placed =
        world.kind_index.of(patch, kind).iter().filter(|&row| world.state.rows.counted[row]);
    let last: Vec<_> = placed.rev().take(surplus).map(|row| world.id(row)).collect();
    last.iter().for_each(|&id| population::remove(world, id));
    last
}

fn follow_birth(world: &mut WorldMut, former: Former) {
    let (rules, row) = (world.rules, former.row);
    let kind = &rules.kinds[world.state.rows.kind[row].index()];
    let (early, late) = kind.rolls.split_at(kind.early_rolls);
    early.iter().for_each(|&field| _ = follow_field(world, former, field));
    motion::update_limits(world, row);
    if kind.thing && !world.is_carried(row) {
        follow_place(world, former, kind);
    }
    late.iter().for_each(|&field| _ = follow_field(world, former, field));
    motion::update_limits(world, row);
    solids::note_solid(world, row);
}

fn follow_field(world: &mut WorldMut, former: Former, id: FieldId) -> Option<()> {
    let Former { world: old, row, index } = former;
    let at_birth = |world: &World, id: FieldId| {
        let field = &world.rules.fields[id.index()];
        let rule = world.kind(row).fields[id.index()].as_ref()?;
        let start = individuals::starts(&world.rules, world, row, id)
            .first()
            .filter(|_| field.most.is_none() && !field.in_view)?;
        let value = rule.admit(population::at_birth(world, row, index, start));
        Some((value, Cell::of(world, value, &field.of)))
    };
    let field = &world.rules.fields[id.index()];
    let (_, was) = at_birth(old, old.rules.field_named(&field.name)?)?;
    let (value, would_be) = at_birth(world, id)?;
    if would_be != was && was == Cell::of(world, world.scope(row).field(row, id), &field.of) {
        if world.origin(row, id).is_some() {
            world.state.fields[id.index()].of_mut(row)[1] = Value::NONE;
        }
        world.set_field(row, id, value);
    }
    Some(())
}

fn follow_place(world: &mut WorldMut, Former { world: old, row, index }: Former, kind: &Kind) {
    let edit = |world: &World, was: Option<&Expr>, is: Option<&Expr>| {
        let was = was.and_then(|formula| population::at_birth(old, row, index, formula).point());
        population::at_birth(world, row, index, is?)
            .point()
            .filter(|&is| Some(is) != was)
            .map(|is| (was, is))
    };
    // One that was carried off, or made by a step, is not where its `at` would have it.
    let has_stayed = |it: Point| it.at.distance(old.state.motion.position[row]) <= old.radius(row);
    let before = individuals::placing(old, row);
    if let Some((was, at)) = edit(world, Some(before.0), Some(individuals::placing(world, row).0))
        && (kind.placed || individuals::of(world, row).is_some() || was.is_some_and(has_stayed))
    {
        motion::place(world, row, population::starting_point(world, row, at));
    }
    if let Some((_, way)) = edit(world, before.1, individuals::placing(world, row).1) {
        motion::set_initial_velocity(world, row, way.at.try_normalize());
    }
}
