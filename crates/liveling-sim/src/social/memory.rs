//! Memories: what a being saw or was told about someone. They fade, and can be passed on.

use super::Subject;
use crate::eval::Scope;
use crate::mind::GOSSIP;
use crate::social::bond;
use crate::story::{TemplateId, event_log};
use crate::world::{World, WorldMut};
use liveling_formula::{Expr, Id, Row, Symbol, Tick, Value};
use serde::{Deserialize, Serialize};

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
    pub template: Option<TemplateId>,
    pub gossip: Option<TemplateId>,
}

/// A being has at most one memory of each kind about each individual. Repeats strengthen it.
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
}

impl Memory {
    pub fn tellers(&self) -> impl Iterator<Item = Id> {
        self.tellers.iter().filter_map(|teller| teller.id())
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
}

fn find(world: &World, row: Row, kind: u16, about: Value) -> Option<&Memory> {
    world
        .memories(row)
        .iter()
        .find(|memory| memory.kind == kind && Value::from(memory.about) == about)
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
    let before = find(world, row, kind, about.into());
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
    };
    keep(world, row, memory);
}

pub(crate) fn forget(world: &mut WorldMut, row: Row, kind: u16, about: Value) {
    if let Some(own) = world.state.relations.rows.get_mut(row.index()) {
        own.memories.retain(|memory| memory.kind != kind || Value::from(memory.about) != about);
    }
}

/// Whether the memory was kept. In a full mind it takes the place of the weakest.
fn keep(world: &mut World, row: Row, memory: Memory) -> bool {
    let room = world.kind(row).capacities.memories;
    if room == 0
        || memory.strength < FAINTEST
        || bond::touch(world, row, Subject(memory.about.into())).is_none()
    {
        return false;
    }
    let held = world.memories(row);
    let same = held.iter().position(|old| (old.kind, old.about) == (memory.kind, memory.about));
    let weakest = || {
        let strengths = held.iter().map(|old| strength(world, old)).enumerate();
        strengths
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|_| held.len() >= room)
            .map(|(at, _)| at)
    };
    let at = same.or_else(weakest).unwrap_or(held.len());
    let memories = &mut world.state.relations.rows[row].memories;
    memories.reserve_exact(room.saturating_sub(memories.len()));
    Row::at(at).clear(memories, memory);
    true
}

/// Passes on the memory that would weigh most with the listener, of those that are news to it.
pub(crate) fn gossip(world: &mut WorldMut, teller: Row, listener: Row) {
    let (from, to) = (world.id(teller), world.id(listener));
    let as_heard = |memory: &Memory| {
        let hearsay = world.rules.memories[usize::from(memory.kind)].hearsay.as_ref()?;
        let known = find(world, listener, memory.kind, memory.about.into());
        let knows = known.is_some_and(|known| strength(world, known) > 0.0);
        if knows || memory.about == to || memory.tellers().any(|earlier| earlier == to) {
            return None;
        }
        world.row(memory.about)?;
        let mut heard = *memory;
        *heard.tellers.iter_mut().find(|teller| teller.is_none())? = from.into();
        let locals = [memory.about.into(), memory.other, from.into(), to.into()];
        let trust = world.scope(listener).with_locals(&locals).eval(hearsay).single();
        (heard.strength, heard.renewed) =
            (strength(world, memory) * trust.clamp(0.0, 1.0), world.now());
        Some((heard, locals))
    };
    let news = world.memories(teller).iter().filter_map(as_heard);
    if let Some((heard, locals)) = news.max_by(|a, b| a.0.strength.total_cmp(&b.0.strength))
        && keep(world, listener, heard)
    {
        let template = world.rules.memories[usize::from(heard.kind)].gossip;
        event_log::emit(world, GOSSIP, &[from, to, heard.about], template, &locals);
    }
}
