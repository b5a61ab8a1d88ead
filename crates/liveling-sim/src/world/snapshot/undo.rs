//! What the edits of a running world have taken from it, kept so that a later edit can undo that.
//!
//! Before each edit all of it is put back into the record. Whatever the new rules have a place for
//! is then carried over like the rest, and the remainder is taken again.

use super::cell::Cell;
use super::progress::Outlines;
use super::record::{Being, Condition, Dial, Field, Kind, Record};
use super::relations::{Bond, Memory};
use super::running::{BackgroundTask, Mind};
use crate::story::LostMatch;
use crate::world::Rules;
use liveling_formula::{Id, Occupant};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Taken {
    /// Those who were lost, with what was taken off their kind's `count`. Their rows are reserved.
    kinds: Vec<Kind>,
    individuals: Vec<(String, u32, Id)>,
    minds: Vec<Mind>,
    pub(super) background: Vec<BackgroundTask>,
    outlines: Outlines,
    pub(super) values: Vec<TakenValue>,
    dials: Vec<Dial>,
    conditions: Vec<Condition>,
    /// Each with its holder. A bond that is still there may have lost some of its fields.
    bonds: Vec<(Id, Bond)>,
    memories: Vec<(Id, Memory)>,
    stories: Vec<(Id, LostMatch)>,
}

#[derive(Clone)]
pub(super) struct TakenValue {
    pub being: Id,
    /// With this being's value alone.
    pub field: Field,
    /// What the edit left in its place, if the field stayed. Once life changes that, it stands.
    pub left: Option<Cell>,
}

fn beings(record: &Record) -> BTreeMap<Id, &Being> {
    record.kinds.iter().flat_map(|kind| &kind.beings).map(|being| (being.id, being)).collect()
}

impl Taken {
    /// Moves into a record all that can go there without pushing out something newer.
    pub(super) fn put_back(&mut self, record: &mut Record, rules: &Rules) {
        record.kinds.append(&mut self.kinds);
        record.individuals.append(&mut self.individuals);
        let ids: BTreeMap<_, _> = beings(record).into_keys().map(|id| (id.row(), id)).collect();
        let is_here = |id: &Id| ids.get(&id.row()) == Some(id);
        record.unused.retain(|id| !ids.contains_key(&id.row()));
        record.running.minds.append(&mut self.minds);
        record.running.background.extend(self.background.drain(..).filter(|it| is_here(&it.being)));
        for (key, outline) in std::mem::take(&mut self.outlines) {
            record.running.outlines.entry(key).or_insert(outline);
        }
        record.conditions.extend(self.conditions.drain(..).filter(|it| is_here(&it.being)));
        self.dials.retain(|dial| record.dials.iter().all(|turned| turned.name != dial.name));
        record.dials.append(&mut self.dials);
        self.stories.retain(|(id, stray)| is_here(id) && !record.stories.put_back(id.row(), stray));

        let mut holders = BTreeMap::new();
        for kind in &mut record.kinds {
            let room = rules.kind_named(&kind.name).map(|id| &rules.kinds[id.index()].capacities);
            let room = room.map_or([0; 2], |room| [room.bonds, room.memories]);
            holders.extend(kind.beings.iter_mut().map(|being| (being.id, (being, room))));
        }
        self.bonds.retain(|(id, bond)| {
            let Some((being, [room, _])) = holders.get_mut(id) else { return false };
            match being.bonds.iter().position(|held| held.toward == bond.toward) {
                Some(at) => being.bonds[at].fill_in(bond),
                None if being.bonds.len() < *room => being.bonds.push(bond.clone()),
                None => return true,
            }
            false
        });
        self.memories.retain(|(id, memory)| {
            let Some((being, [_, room])) = holders.get_mut(id) else { return false };
            let is_held = being.memories.iter().any(|held| held.is_of_the_same(memory));
            let fits = being.memories.len() < *room;
            being.memories.extend((fits && !is_held).then(|| memory.clone()));
            !fits && !is_held
        });
    }

    /// Adds all that the record `before` an edit has, and the one `after` it lacks. The migration
    /// has itself noted the values and the background tasks that it had no place for.
    pub(super) fn note(&mut self, before: &Record, after: &Record) {
        let stayed = beings(after);
        let mut counts = BTreeMap::new();
        counts.extend(after.kinds.iter().map(|kind| (&kind.name, kind.count.clone())));
        for kind in &before.kinds {
            let mut lost = kind.only(|being| !stayed.contains_key(&being.id));
            for (had, has) in lost.count.iter_mut().zip(counts.entry(&kind.name).or_default()) {
                (*had, *has) = (had.saturating_sub(*has), has.saturating_sub(*had));
            }
            if !lost.beings.is_empty() || lost.count.iter().any(|&count| count > 0) {
                self.kinds.push(lost);
            }
        }
        let listed: BTreeSet<_> = after.individuals.iter().map(|it| it.2).collect();
        let is_lost = |id: &Id| !listed.contains(id) && !stayed.contains_key(id);
        self.individuals.extend(before.individuals.iter().filter(|it| is_lost(&it.2)).cloned());
        let running = &before.running;
        let has_left = |id: &Id| !stayed.contains_key(id);
        self.minds.extend(running.minds.iter().filter(|mind| has_left(&mind.being)).cloned());
        self.background.retain(|background| !has_left(&background.being));
        self.background.extend(running.background.iter().filter(|it| has_left(&it.being)).cloned());
        let tasks = self.minds.iter().filter_map(Mind::program);
        let used: BTreeSet<_> =
            tasks.chain(self.background.iter().map(|it| it.task.program)).collect();
        let outlines = running.outlines.iter().filter(|(key, _)| used.contains(key));
        self.outlines.extend(outlines.map(|(&key, outline)| (key, outline.clone())));

        let is_turned = |dial: &Dial| after.dials.iter().any(|it| it.name == dial.name);
        self.dials.extend(before.dials.iter().filter(|dial| !is_turned(dial)).cloned());
        let held: BTreeSet<_> = after.conditions.iter().map(|it| (&it.rule, it.being)).collect();
        let is_lost =
            |it: &&Condition| has_left(&it.being) || !held.contains(&(&it.rule, it.being));
        self.conditions.extend(before.conditions.iter().filter(is_lost).cloned());

        for (id, was) in beings(before) {
            let strays = before.stories.strays(id.row(), &after.stories);
            self.stories.extend(strays.map(|stray| (id, stray)));
            let Some(is) = stayed.get(&id) else { continue };
            let bonds = was.bonds.iter().filter(|bond| !is.bonds.iter().any(|it| it.covers(bond)));
            self.bonds.extend(bonds.map(|bond| (id, bond.clone())));
            let is_lost = |was: &&Memory| !is.memories.iter().any(|it| it.is_of_the_same(was));
            self.memories.extend(was.memories.iter().filter(is_lost).map(|it| (id, it.clone())));
        }
    }
}

impl Kind {
    /// With these of its members alone, which no longer stand in the way of an edit.
    pub(super) fn only(&self, wanted: impl Fn(&Being) -> bool) -> Self {
        let places: Vec<_> =
            (0..self.beings.len()).filter(|&at| wanted(&self.beings[at])).collect();
        Self {
            name: self.name.clone(),
            kept: false,
            unlisted: false,
            count: self.count.clone(),
            dealt: self.dealt.clone(),
            beings: places.iter().map(|&at| self.beings[at].clone()).collect(),
            fields: self.fields.iter().map(|field| field.only(&places)).collect(),
        }
    }
}

impl Field {
    /// With the values at these places alone.
    pub(super) fn only(&self, places: &[usize]) -> Self {
        Self {
            name: self.name.clone(),
            of: self.of.clone(),
            values: places.iter().filter_map(|&at| self.values.get(at).cloned()).collect(),
            at_birth: places.iter().filter_map(|&at| self.at_birth.get(at).copied()).collect(),
        }
    }
}
