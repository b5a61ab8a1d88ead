//! Bonds and memories in a record: how they are written, and how they are carried over.

use super::cell::Cell;
use super::migration::{BONDS, MEMORIES, Migration, VALUES};
use super::record::is_default;
use crate::social::{self, Relations, Subject, bond, memory};
use crate::world::World;
use liveling_formula::{Id, Occupant, Row, Tick, Type, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Bond {
    /// A being, the name of a kind, or a list of the one name of an activity, scene or group.
    pub toward: Cell,
    pinned: bool,
    /// As far as they have faded.
    values: BTreeMap<String, f32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Memory {
    name: String,
    about: Id,
    other: Option<Id>,
    /// The witness first.
    tellers: Vec<Id>,
    times: u16,
    /// As far as it has faded.
    strength: f32,
    /// The step at which it last happened.
    happened: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    place: Option<Cell>,
    /// In seconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    date: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    settled: bool,
}

impl Bond {
    /// Whether it is the same bond, with every field of the other.
    pub fn covers(&self, other: &Self) -> bool {
        self.toward == other.toward
            && other.values.keys().all(|name| self.values.contains_key(name))
    }

    /// Takes the fields that it lacks from an earlier state of itself.
    pub fn fill_in(&mut self, earlier: &Self) {
        for (name, &value) in &earlier.values {
            self.values.entry(name.clone()).or_insert(value);
        }
    }
}

impl Memory {
    pub fn is_of_the_same(&self, other: &Self) -> bool {
        (&self.name, self.about, self.other) == (&other.name, other.about, other.other)
    }
}

pub(super) fn bonds(world: &World, row: Row) -> Vec<Bond> {
    let record = |bond: &social::Bond| {
        let stored = world.rules.bonds.stored().enumerate();
        let values =
            stored.map(|(at, field)| (field.name.clone(), bond::stored(world, Some(bond), at)));
        let kind = bond.toward.kind().map(|kind| world.rules.kinds[kind.index()].key.clone());
        let toward = match bond.toward.doing() {
            Some(doing) => Cell::List(vec![Cell::Text(world.text(doing).into())]),
            None => kind.map_or(Cell::Being(bond.toward.0.0), Cell::Text),
        };
        Bond { toward, pinned: bond.pinned, values: values.collect() }
    };
    world.bonds(row).iter().map(record).collect()
}

pub(super) fn memories(world: &World, row: Row) -> Vec<Memory> {
    let record = |memory: &social::Memory| Memory {
        name: world.text(world.rules.memories[usize::from(memory.kind)].symbol).into(),
        about: memory.about,
        other: memory.other.id(),
        tellers: memory.tellers().collect(),
        times: memory.times,
        strength: memory::strength(world, memory),
        happened: memory.happened.0,
        place: Some(Cell::of(world, memory.place, &Type::POINT)).filter(|it| *it != Cell::None),
        date: memory.date,
        settled: memory.settled,
    };
    world.memories(row).iter().map(record).filter(|memory| memory.strength > 0.0).collect()
}

impl Migration<'_> {
    pub(super) fn carry_recollections(&mut self) {
        for being in self.kinds.clone().into_iter().flat_map(|kind| &kind.1.beings) {
            let bonds: Vec<_> = being.bonds.iter().filter_map(|bond| self.bond(bond)).collect();
            let memories: Vec<_> = being.memories.iter().filter_map(|m| self.memory(m)).collect();
            if !bonds.is_empty() || !memories.is_empty() {
                self.world.state.relations.rows[being.id.row()] = Relations { bonds, memories };
                self.make_room(being.id.row());
            }
        }
    }

    fn bond(&mut self, bond: &Bond) -> Option<social::Bond> {
        let rules = self.rules;
        let toward = match &bond.toward {
            Cell::Being(id) => Some(Subject(Value(*id)))
                .filter(|being| being.kind().is_none() && being.doing().is_none()),
            Cell::Text(kind) => rules.kind_named(kind).map(Subject::of_kind),
            Cell::List(doing) if let [Cell::Text(name)] = &doing[..] => {
                let groups = rules.bonds.groups.iter().map(|pair| pair.1);
                let mut names = rules.behaviours().chain(groups);
                names.find(|&known| self.world.text(known) == name).map(Subject::of_behaviour)
            }
            _ => None,
        };
        let Some(toward) = toward else {
            self.lose(BONDS, "toward a kind or an activity that is gone".into());
            return None;
        };
        let mut values: Vec<_> = rules.bonds.stored().map(|field| field.start).collect();
        for (name, &was) in bond.values.iter().filter(|value| value.1.is_finite()) {
            let Some(at) = rules.bonds.stored().position(|field| field.name == *name) else {
                self.lose(VALUES, format!("of the bonds' field `{name}`, which is gone"));
                continue;
            };
            let [low, high] = rules.bonds.fields[at].range;
            values[at] = was.clamp(low, high);
            if values[at] != was {
                self.lose(VALUES, format!("that the bonds' field `{name}` no longer takes"));
            }
        }
        let (touched, pinned) = (self.world.now(), bond.pinned);
        Some(social::Bond { toward, touched, pinned, values: values.into() })
    }

    fn memory(&mut self, memory: &Memory) -> Option<social::Memory> {
        let mut names = self.rules.memories.iter().map(|kind| self.world.text(kind.symbol));
        let Some(kind) = names.position(|name| name == memory.name) else {
            self.lose(MEMORIES, format!("of `{}`, which is gone", memory.name));
            return None;
        };
        (memory.strength > 0.0).then(|| social::Memory {
            kind: kind as u16,
            times: memory.times,
            strength: memory.strength.min(1.0),
            renewed: self.world.now(),
            happened: Tick(memory.happened),
            place: memory
                .place
                .as_ref()
                .and_then(|it| it.value(&mut self.world, &Type::POINT))
                .into(),
            date: memory.date,
            settled: memory.settled,
            about: memory.about,
            other: memory.other.into(),
            tellers: std::array::from_fn(|at| memory.tellers.get(at).copied().into()),
        })
    }

    /// A mind that has shrunk loses what matters least to it, as a full one does.
    fn make_room(&mut self, row: Row) {
        let room = &self.world.kind(row).capacities;
        let (bonds, memories) = (room.bonds, room.memories);
        while let Some(last) = self.world.bonds(row).get(bonds..).and_then(<[_]>::last) {
            let least = bond::least(&self.world, row).unwrap_or(last.toward);
            bond::forget(&mut self.world, row, least);
            self.lose(BONDS, "that a smaller mind has no room for".into());
        }
        let held = &mut self.world.state.relations.rows[row].memories;
        if held.len() > memories {
            held.sort_by(|one, other| other.strength.total_cmp(&one.strength));
            for _ in held.split_off(memories) {
                self.lose(MEMORIES, "that a smaller mind has no room for".into());
            }
        }
    }
}
