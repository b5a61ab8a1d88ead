//! Carries a running world over to edited rules, so that the edit shows.
//!
//! A migration keeps every value. Here, what is still as it was at birth follows the files instead:
//! it is worked out under both sets of rules, and changed if they differ.

use super::cell::Cell;
use super::fingerprint;
use super::migration::Migration;
use super::record::Record;
use crate::formula::{Expr, Value};
use crate::world::{FieldId, Id, Kind, KindId, Refusal, Row, Rules, World};
use glam::Vec2;
use std::sync::Arc;

/// A being or thing in the world before the edit.
#[derive(Clone, Copy)]
struct Former<'w> {
    world: &'w World,
    row: Row,
    /// How many of its kind come before it in its patch.
    index: usize,
}

impl World {
    /// This world under an edited version of its rules.
    ///
    /// It is [migrated](World::migration), with four differences: a field that still has its value
    /// from birth is rolled by the new rules, a thing whose `at` or `facing` was edited is moved,
    /// a lower `count` removes the last of those that it placed, and whatever an earlier revision
    /// of this world lost comes back if there is a place for it again.
    pub fn revise(&self, rules: Arc<Rules>) -> Result<Self, Refusal> {
        if fingerprint::of(&rules) == fingerprint::of(&self.rules) {
            let same = Self::restore(rules, &self.snapshot())?;
            return Ok(Self { taken: self.taken.clone(), ..same });
        }
        let mut record = Record::take(self.of_image(&self.image()));
        // What was lost before is not listed again.
        let mut losses = None;
        if self.taken.is_some() {
            losses = Migration::of(&record, rules.clone(), None)?.finish().0.losses;
        }
        let mut taken = self.taken.as_deref().cloned().unwrap_or_default();
        taken.put_back(&mut record, &rules);
        let (mut new, mut taken) = Migration::of(&record, rules.clone(), Some(taken))?.finish();
        let mut losses = losses.or(new.losses.take()).unwrap_or_default();
        new.sense();
        for &kind in &rules.entrances {
            let key = &rules.kinds[kind.index()].key;
            let mut removed = 0;
            for patch in 0..self.land.patches.min(new.land.patches) {
                let surplus = new.thin_out(kind, patch, record.count(key, patch));
                removed += surplus.into_iter().filter(|&id| self.row(id).is_some()).count();
                let Some(was) = self.rules.kind_named(key) else { continue };
                for (index, &row) in self.rosters.of(patch, was).iter().enumerate() {
                    if new.row(self.id(row)).is_some() {
                        new.follow_birth(Former { world: self, row, index });
                    }
                }
            }
            losses.extend(
                (removed > 0).then(|| format!("{removed} of the kind `{key}`, whose `count` fell")),
            );
        }
        new.state.rows.reserved.append(&mut new.vacated);
        new.sense();
        taken.note(&record, &Record::take(new.of_image(&new.image())));
        (new.losses, new.taken) = (Some(losses), Some(Arc::new(taken)));
        Ok(new)
    }

    /// Removes as many as the kind's `count` has fallen by, of those that it placed.
    fn thin_out(&mut self, kind: KindId, patch: u32, before: f64) -> Vec<Id> {
        if self.rules.keeping.kept.contains(kind) {
            return Vec::new();
        }
        let surplus = (before - self.wanted(kind, patch)).max(0.0) as usize;
        let placed =
            self.rosters.of(patch, kind).iter().filter(|&&row| self.state.rows.counted[row]);
        let last: Vec<_> = placed.rev().take(surplus).map(|&row| self.id(row)).collect();
        last.iter().for_each(|&id| self.remove(id));
        last
    }

    fn follow_birth(&mut self, former: Former) {
        let (rules, row) = (self.rules.clone(), former.row);
        let kind = &rules.kinds[self.state.rows.kind[row].index()];
        let (early, late) = kind.rolls.split_at(kind.early_rolls);
        early.iter().for_each(|&field| _ = self.follow_field(former, field));
        self.revise_limits(row);
        if kind.thing && self.state.hands.holder[row].is_none() {
            self.follow_place(former, kind);
        }
        late.iter().for_each(|&field| _ = self.follow_field(former, field));
        self.revise_limits(row);
        self.note_solid(row);
    }

    fn follow_field(&mut self, former: Former, id: FieldId) -> Option<()> {
        let Former { world: old, row, index } = former;
        let at_birth = |world: &Self, id: FieldId| {
            let field = &world.rules.fields[id.index()];
            let rule = world.kind(row).fields[id.index()].as_ref()?;
            let start = rule.start.first().filter(|_| field.most.is_none() && !field.in_view)?;
            let value = rule.admit(world.at_birth(row, index, start));
            Some((value, Cell::of(world, value, &field.of)))
        };
        let field = &self.rules.fields[id.index()];
        let (_, was) = at_birth(old, old.rules.field_named(&field.name)?)?;
        let (value, would_be) = at_birth(self, id)?;
        if would_be != was && was == Cell::of(self, self.scope(row).field(row, id), &field.of) {
            if self.origin(row, id).is_some() {
                self.state.fields[id.index()].of_mut(row)[1] = Value::NONE;
            }
            self.set_field(row, id, value);
        }
        Some(())
    }

    fn follow_place(&mut self, Former { world: old, row, index }: Former, kind: &Kind) {
        let edit = |world: &Self, was: Option<&Expr>, is: Option<&Expr>| {
            let was = was.and_then(|formula| old.at_birth(row, index, formula).vector());
            world
                .at_birth(row, index, is?)
                .vector()
                .filter(|&is| Some(is) != was)
                .map(|is| (was, is))
        };
        // One that was carried off, or made by a step, is not where its `at` would have it.
        let has_stayed = |at: Vec2| at.distance(old.state.motion.position[row]) <= old.radius(row);
        if let Some((was, at)) = edit(self, Some(&old.kind(row).at), Some(&kind.at))
            && (kind.placed || was.is_some_and(has_stayed))
        {
            self.place(row, at);
        }
        if let Some((_, way)) = edit(self, old.kind(row).facing.as_ref(), kind.facing.as_ref()) {
            self.set_off(row, way.try_normalize());
        }
    }
}
