//! The texts that visitors typed or that steps joined. Each has a place for as long as anything refers to it.

use super::World;
use crate::eval::Scope;
use crate::world::WorldMut;
use liveling_formula::{Expr, Occupant, Symbol, Type, Value};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The longest text that an input may hold, in characters.
pub const LONGEST_TEXT: usize = 2000;
/// Steps between two searches for texts that nothing refers to.
const SWEEP_EVERY: u64 = 300;

/// Finds places among the state's texts.
#[derive(Default)]
pub(super) struct TextIndex {
    /// It is never iterated.
    places: FxHashMap<String, usize>,
    free: BTreeSet<usize>,
    /// The places that have been filled since the last sweep, in order.
    filled: Vec<usize>,
    /// The texts that the last sweep freed, by place. The events of that step may still tell them.
    freed: BTreeMap<usize, String>,
}

impl TextIndex {
    pub fn of(texts: &[String]) -> Self {
        let mut index = Self::default();
        for (at, text) in texts.iter().enumerate().rev() {
            match text.is_empty() {
                true => _ = index.free.insert(at),
                false => _ = index.places.insert(text.clone(), at),
            }
        }
        index
    }
}

impl World {
    pub fn text(&self, symbol: Symbol) -> &str {
        let Some(at) = symbol.index().checked_sub(self.rules.texts.len()) else {
            return &self.rules.texts[symbol.index()];
        };
        let held = self.state.texts.get(at).filter(|text| !text.is_empty());
        held.or_else(|| self.text_index.freed.get(&at)).map_or("", String::as_str)
    }

    /// The text's symbol. A new one takes the first free place.
    pub(super) fn intern(&mut self, text: &str) -> Symbol {
        if let Some(&symbol) = self.rules.symbols.get(text) {
            return symbol;
        }
        let (texts, index, first) =
            (&mut self.state.texts, &mut self.text_index, self.rules.texts.len());
        if let Some(at) = index.places.get(text) {
            return Symbol((first + at) as u32);
        }
        let at = index.free.pop_first().unwrap_or(texts.len());
        texts.resize(texts.len().max(at + 1), String::new());
        texts[at] = text.into();
        index.places.insert(text.into(), at);
        index.filled.push(at);
        let symbol = Symbol((first + at) as u32);
        self.guest_filter.aired.remove(&symbol);
        symbol
    }
}

/// A value on its way to being stored.
pub(crate) enum Prepared {
    Value(Value),
    Joined(String),
}

/// As [`Scope::eval`], for a formula that may join texts.
#[inline]
pub(crate) fn prepare(scope: &Scope, formula: &Expr) -> Prepared {
    match formula {
        Expr::Join(_) | Expr::If(_) => join(scope, formula),
        _ => Prepared::Value(scope.eval(formula)),
    }
}

fn join(scope: &Scope, formula: &Expr) -> Prepared {
    match formula {
        Expr::If(parts) => join(scope, &parts[if scope.holds(&parts[0]) { 1 } else { 2 }]),
        Expr::Join(parts) => {
            let words = parts.iter().map(|(part, of)| match join(scope, part) {
                Prepared::Value(Value::NONE) => String::new(),
                Prepared::Value(value) => scope.world.in_sentence(value, of),
                Prepared::Joined(text) => text,
            });
            Prepared::Joined(words.collect::<String>().chars().take(LONGEST_TEXT).collect())
        }
        _ => Prepared::Value(scope.eval(formula)),
    }
}

impl Prepared {
    #[inline]
    pub fn store(self, world: &mut World) -> Value {
        match self {
            Self::Value(value) => value,
            Self::Joined(text) => world.intern(&text).into(),
        }
    }
}

/// Does `attempt`, and frees the texts that it added if it fails.
pub(crate) fn with_new_texts<T, E>(
    world: &mut WorldMut,
    attempt: impl FnOnce(&mut WorldMut) -> Result<T, E>,
) -> Result<T, E> {
    let (count, filled) = (world.state.texts.len(), world.text_index.filled.len());
    attempt(world).inspect_err(|_| {
        let World { state, text_index: index, .. } = &mut *world.readable;
        for at in index.filled.drain(filled..) {
            index.places.remove(&std::mem::take(&mut state.texts[at]));
            index.free.extend(Some(at).filter(|&at| at < count));
        }
        state.texts.truncate(count);
    })
}

/// For a world in which nothing can refer to them.
pub(super) fn clear(world: &mut World) {
    (world.state.texts, world.text_index) = Default::default();
}

pub(crate) fn sweep(world: &mut World) {
    if world.state.texts.is_empty() || !world.now().0.is_multiple_of(SWEEP_EVERY) {
        return;
    }
    let used = texts_in_use(world);
    let texts = world.state.texts.iter_mut().enumerate();
    let unused = texts.filter(|(at, _)| !used[*at]);
    let freed = unused.map(|(at, text)| (at, std::mem::take(text))).collect();
    world.state.texts.truncate(used.iter().rposition(|&used| used).map_or(0, |last| last + 1));
    world.text_index = TextIndex { freed, ..TextIndex::of(&world.state.texts) };
}

fn texts_in_use(world: &World) -> Vec<bool> {
    let (state, rules) = (&world.state, &world.rules);
    let mut used = vec![false; state.texts.len()];
    let mut mark = |values: &[Value]| {
        let places = values.iter().map(|value| value.0.wrapping_sub(rules.texts.len() as u64));
        places.filter(|&at| at < state.texts.len() as u64).for_each(|at| used[at as usize] = true);
    };
    let columns = rules.fields.iter().zip(&state.fields);
    for (field, column) in columns.filter(|(field, _)| field.of == Type::Text) {
        let length = usize::from(field.most.is_some());
        let rows = world.occupied().chain(state.absent.keys().map(|id| id.row()));
        rows.for_each(|row| mark(&column.of(row)[length..]));
    }
    // Running steps do not know the types of their values, so whatever could be a text counts.
    let background = state.minds.background.list.iter().map(|background| &background.task);
    state
        .minds
        .task
        .iter()
        .chain(background)
        .flatten()
        .chain(state.minds.parked.values())
        .for_each(|task| mark(&task.locals));
    state.company.scenes.iter().flatten().for_each(|scene| mark(&scene.shared));
    state.talk.latest.values().for_each(|said| mark(&said.notes));
    state.cues.pending.values().for_each(|pending| mark(&pending.arguments));
    used
}
