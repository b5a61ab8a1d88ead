//! Memories: what a being saw or was told about someone. They fade, and can be passed on.

use super::{Relations, Subject};
use crate::eval::Scope;
use crate::mind::GOSSIP;
use crate::motion::walkers::footing;
use crate::social::bond;
use crate::story::{TemplateId, event_log};
use crate::world::{Trimmed, World, WorldMut};
use liveling_formula::{Detail, Expr, Id, Row, Symbol, Tick, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A memory weaker than this is gone.
const FAINTEST: f32 = 0.02;
/// A memory that has passed through this many tellers goes no further.
const MOST_TELLERS: usize = 3;

/// A kind of memory. In its formulas the locals are whom it is about, who else was there, the
/// teller and the listener.
pub struct MemoryKind {
    pub symbol: Symbol,
    /// Seconds in which it loses half of its strength.
    pub half_life: Option<f32>,
    /// The share of its strength that a listener takes on. Without this it is never passed on.
    pub hearsay: Option<Expr>,
    /// Whether each time is a memory of its own.
    pub separate: bool,
    pub template: Option<TemplateId>,
    pub gossip: Option<TemplateId>,
}

/// Unless its kind is `separate`, a being has one of each kind about each individual, which repeats
/// strengthen.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Memory {
    pub kind: u16,
    /// How often it has happened, as far as the being knows.
    pub times: u16,
    /// From 0 to 1, as it was when last renewed.
    pub strength: f32,
    pub renewed: Tick,
    /// When it last happened.
    pub happened: Tick,
    pub about: Id,
    /// Who else was there, or none.
    pub other: Value,
    /// From the witness to the last who passed it on, then none. All none if it is the being's own.
    pub tellers: [Value; MOST_TELLERS],
    /// Where it last happened, or none.
    pub place: Value,
    /// The date of that, in seconds since 1970.
    pub date: Option<i64>,
    /// Whether the matter is closed, so that it is no longer passed on.
    pub settled: bool,
}

impl Memory {
    pub fn tellers(&self) -> impl Iterator<Item = Id> {
        self.tellers.iter().filter_map(|teller| teller.id())
    }

    /// Whether the two would be one memory in one mind.
    fn is_of_the_same(&self, other: &Self, world: &World) -> bool {
        let is_one_time = (self.happened, self.other) == (other.happened, other.other);
        (self.kind, self.about) == (other.kind, other.about)
            && (is_one_time || !world.rules.memories[usize::from(self.kind)].separate)
    }

    pub(crate) fn detail(&self, detail: Detail) -> Value {
        match detail {
            Detail::Other => self.other,
            Detail::Source => self.tellers().last().into(),
            Detail::Firsthand => self.tellers[0].is_none().into(),
            Detail::Place => self.place,
            Detail::Date => self.date.map(|date| date as f64).into(),
            Detail::Times => f64::from(self.times).into(),
            Detail::Settled => self.settled.into(),
        }
    }
}

impl Scope<'_> {
    /// The strength of a being's memory of this kind about someone, or 0.
    pub(crate) fn recall(&self, row: Row, kind: u16, about: Value) -> Value {
        let Some(memory) = find(self.world, row, kind, about) else { return Value::ZERO };
        if let Some(Ok(mut consulted)) = self.consulted.map(|consulted| consulted.lock()) {
            consulted.push((row, *memory));
        }
        strength(self.world, memory).into()
    }

    /// Of the strongest such memory that is not settled, or else of the strongest.
    pub(crate) fn detail(&self, row: Row, kind: u16, about: Value, detail: Detail) -> Value {
        let rank = |memory: &&Memory| (!memory.settled, strength(self.world, memory).to_bits());
        let held = all(self.world, row, kind, about).filter(|it| strength(self.world, it) > 0.0);
        held.max_by_key(rank).map(|memory| memory.detail(detail)).into()
    }
}

fn all(world: &World, row: Row, kind: u16, about: Value) -> impl Iterator<Item = &Memory> {
    let held = world.memories(row).iter();
    held.filter(move |memory| memory.kind == kind && Value::from(memory.about) == about)
}

/// The strongest.
fn find(world: &World, row: Row, kind: u16, about: Value) -> Option<&Memory> {
    let stronger =
        |one, other| if strength(world, other) > strength(world, one) { other } else { one };
    all(world, row, kind, about).reduce(stronger)
}

pub(crate) fn strength(world: &World, memory: &Memory) -> f32 {
    let age = world.now().since(memory.renewed) as f32;
    let half_life = world.rules.memories[usize::from(memory.kind)].half_life;
    let strength =
        memory.strength * half_life.map_or(1.0, |half_life| libm::exp2f(-age / half_life));
    if strength < FAINTEST { 0.0 } else { strength }
}

/// Something that the being lived through. It closes `weight` of the gap to full strength.
pub(crate) fn remember(
    world: &mut WorldMut,
    row: Row,
    kind: u16,
    about: Id,
    other: Value,
    weight: f32,
) {
    let (now, separate) = (world.now(), world.rules.memories[usize::from(kind)].separate);
    let before = all(world, row, kind, about.into())
        .find(|it| !separate || (it.happened, it.other) == (now, other));
    let strength = before.map_or(0.0, |memory| strength(world, memory));
    let memory = Memory {
        kind,
        times: before.map_or(1, |memory| memory.times.saturating_add(1)),
        strength: strength + (1.0 - strength) * weight.clamp(0.0, 1.0),
        renewed: world.now(),
        happened: world.now(),
        about,
        other,
        tellers: [Value::NONE; MOST_TELLERS],
        place: footing::point(world, world.row(about).unwrap_or(row)).into(),
        date: Some(world.moment().seconds),
        settled: false,
    };
    keep(world, row, memory);
}

pub(crate) fn forget(world: &mut WorldMut, row: Row, kind: u16, about: Value) {
    if let Some(own) = world.state.relations.rows.kept_mut(row) {
        own.memories.retain(|memory| memory.kind != kind || Value::from(memory.about) != about);
    }
}

/// Whether the memory was kept. In a full mind it takes the place of the weakest.
pub(super) fn keep(world: &mut World, row: Row, memory: Memory) -> bool {
    let room = world.kind(row).capacities.memories;
    if room == 0
        || memory.strength < FAINTEST
        || bond::touch(world, row, Subject(memory.about.into())).is_none()
    {
        return false;
    }
    let held = world.memories(row);
    let same = held.iter().position(|old| old.is_of_the_same(&memory, world));
    let weakest = || {
        let strengths = held.iter().map(|old| strength(world, old)).enumerate();
        strengths
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|_| held.len() >= room)
            .map(|(at, _)| at)
    };
    let at = same.or_else(weakest).unwrap_or(held.len());
    if same.is_none() {
        world.holders.note(memory.about, row);
    }
    let memories = &mut world.state.relations.rows[row].memories;
    bond::make_room(memories, room);
    Row::at(at).clear(memories, memory);
    true
}

/// For each being, at least all who remember anything about it. It is made when a matter is first
/// settled, and again once it may have grown to twice what it needs.
#[derive(Default)]
pub(crate) struct Holders {
    /// It is never iterated.
    of: FxHashMap<Id, SmallVec<[Row; 4]>>,
    /// How many more it may take. At 0 it is out of date.
    room: usize,
}

impl Holders {
    fn new(rows: &Trimmed<Relations>) -> Self {
        let mut holders = Self { of: FxHashMap::default(), room: rows.len() + 1 };
        for (row, own) in rows.iter().enumerate() {
            holders.room += 2 * own.memories.len();
            own.memories.iter().for_each(|memory| holders.note(memory.about, Row::at(row)));
        }
        holders
    }

    fn note(&mut self, about: Id, row: Row) {
        if self.room > 0 {
            self.room -= 1;
            self.of.entry(about).or_default().push(row);
        }
    }
}

/// Closes each matter of this kind that a row knows of about someone, for all who know of it.
pub(crate) fn settle(world: &mut World, row: Row, kind: u16, about: Value) {
    let matters: Vec<_> = all(world, row, kind, about).copied().collect();
    let Some(about) = matters.first().map(|matter| matter.about) else { return };
    let mut rows = std::mem::take(&mut world.state.relations.rows);
    if world.holders.room == 0 {
        world.holders = Holders::new(&rows);
    }
    for &holder in world.holders.of.get(&about).into_iter().flatten() {
        for memory in &mut rows[holder].memories {
            memory.settled |= matters.iter().any(|matter| matter.is_of_the_same(memory, world));
        }
    }
    world.state.relations.rows = rows;
}

/// A memory as a listener would have it, if it is news to them.
pub(super) fn as_heard(
    world: &World,
    [teller, listener]: [Row; 2],
    memory: &Memory,
) -> Option<Memory> {
    let (from, to) = (world.id(teller), world.id(listener));
    let hearsay = world.rules.memories[usize::from(memory.kind)].hearsay.as_ref()?;
    let is_known = |known: &Memory| {
        let is_older = known.settled && known.happened < memory.happened;
        known.is_of_the_same(memory, world) && strength(world, known) > 0.0 && !is_older
    };
    let knows = memory.settled || world.memories(listener).iter().any(is_known);
    if knows || memory.about == to || memory.tellers().any(|earlier| earlier == to) {
        return None;
    }
    // A visitor who is away is still talked of.
    (world.row(memory.about).is_some() || world.state.absent.contains_key(&memory.about))
        .then_some(())?;
    let mut heard = *memory;
    *heard.tellers.iter_mut().find(|teller| teller.is_none())? = from.into();
    let locals = [memory.about.into(), memory.other, from.into(), to.into()];
    let trust = world.scope(listener).with_locals(&locals).eval(hearsay).single();
    (heard.strength, heard.renewed) =
        (strength(world, memory) * trust.clamp(0.0, 1.0), world.now());
    Some(heard)
}

/// Passes on the memory that would weigh most with the listener, of those that are news to it.
pub(crate) fn gossip(world: &mut WorldMut, teller: Row, listener: Row) {
    let (from, to) = (world.id(teller), world.id(listener));
    let news =
        world.memories(teller).iter().filter_map(|it| as_heard(world, [teller, listener], it));
    if let Some(heard) = news.max_by(|a, b| a.strength.total_cmp(&b.strength))
        && keep(world, listener, heard)
    {
        let template = world.rules.memories[usize::from(heard.kind)].gossip;
        let locals = [heard.about.into(), heard.other, from.into(), to.into()];
        event_log::emit(world, GOSSIP, &[from, to, heard.about], template, &locals);
    }
}
