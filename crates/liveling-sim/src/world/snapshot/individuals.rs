//! Individuals in a record. They are known by their keys, so a table of them can be sorted or added to.

use super::migration::Migration;
use super::record::{Kind, Record};
use crate::world::{Rules, World, individuals};
use liveling_formula::Id;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

pub(super) fn list(world: &World) -> Vec<(String, u32, Id)> {
    let all = (0..world.land.patches)
        .flat_map(|patch| world.rules.individuals.iter().zip(0..).map(move |it| (patch, it)));
    all.filter_map(|(patch, (it, index))| {
        Some((it.key.clone(), patch, individuals::find(world, patch, index)?))
    })
    .collect()
}

fn by_key(rules: &Rules) -> FxHashMap<&str, u32> {
    rules.individuals.iter().map(|it| it.key.as_str()).zip(0..).collect()
}

/// One of the `cast` is a kind of its own or an individual, by the size of the cast. This moves
/// those for whom that has changed.
pub(super) fn regroup<'r>(record: &'r Record, rules: &Rules) -> Cow<'r, Record> {
    let (known, mut new) = (by_key(rules), Cow::Borrowed(record));
    for (at, kind) in
        record.kinds.iter().enumerate().filter(|it| rules.kind_named(&it.1.name).is_none())
    {
        let Some(&index) = known.get(&*kind.name).filter(|_| kind.count.iter().all(|&it| it == 1))
        else {
            continue;
        };
        let new = new.to_mut();
        new.individuals.extend(kind.beings.iter().map(|it| (kind.name.clone(), it.patch, it.id)));
        new.kinds[at]
            .name
            .clone_from(&rules.kinds[rules.individuals[index as usize].kind.index()].key);
        new.kinds[at].count.fill(0);
    }
    for (key, patch, id) in record.individuals.iter().filter(|it| !known.contains_key(&*it.0)) {
        let is_placed = rules.kind_named(key).is_some_and(|kind| rules.kinds[kind.index()].placed);
        let holds = |kind: &Kind| is_placed && kind.beings.iter().any(|it| it.id == *id);
        if let Some(at) = new.kinds.iter().position(holds) {
            let new = new.to_mut();
            let (kind, patches) = (&new.kinds[at], 0..new.kinds[at].count.len() as u32);
            let count = patches.map(|it| u32::from(it == *patch)).collect();
            let own = Kind { name: key.clone(), count, ..kind.only(|it| it.id == *id) };
            new.kinds[at] = Kind { kept: kind.kept, ..kind.only(|it| it.id != *id) };
            new.kinds.push(own);
            new.individuals.retain(|it| it.2 != *id);
        }
    }
    // Those who are no longer listed, or are now of another kind, go as the members of a kind that is gone do.
    let now = |key: &str| {
        Some(&rules.kinds[rules.individuals[*known.get(key)? as usize].kind.index()].key)
    };
    let kinds: FxHashMap<Id, _> = new.individuals.iter().map(|it| (it.2, now(&it.0))).collect();
    for at in 0..new.kinds.len() {
        let kind = &new.kinds[at];
        let is_out = |id: &Id| kinds.get(id).is_some_and(|now| *now != Some(&kind.name));
        let out: FxHashSet<Id> = kind.beings.iter().map(|it| it.id).filter(is_out).collect();
        if !out.is_empty() && !kind.kept && rules.kind_named(&kind.name).is_some() {
            let gone = Kind {
                unlisted: true,
                count: vec![0; kind.count.len()],
                ..kind.only(|it| out.contains(&it.id))
            };
            let (rest, new) = (kind.only(|it| !out.contains(&it.id)), new.to_mut());
            new.kinds[at] = rest;
            new.kinds.push(gone);
            new.individuals.retain(|it| !out.contains(&it.2));
        }
    }
    new
}

impl Migration<'_> {
    pub(super) fn carry_individuals(&mut self) {
        let known = by_key(self.rules);
        for (key, patch, id) in &self.record.individuals {
            if let Some(&index) = known.get(&**key).filter(|_| *patch < self.world.land.patches) {
                individuals::enrol(&mut self.world, *patch, index, *id);
            }
        }
    }
}
