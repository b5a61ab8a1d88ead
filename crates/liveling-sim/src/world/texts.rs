//! The texts that visitors typed or that steps joined. Each has a place for as long as anything refers to it.

use super::World;
use crate::eval::Scope;
use crate::world::WorldMut;
use liveling_formula::{Expr, Occupant, Symbol, Type, Value};

/// The longest text that an input may hold, in characters.
pub const LONGEST_TEXT: usize = 2000;
/// Steps between two searches for texts that nothing refers to.
const SWEEP_EVERY: u64 = 300;

impl World {
    pub fn text(&self, symbol: Symbol) -> &str {
        let Some(at) = symbol.index().checked_sub(self.rules.texts.len()) else {
            return &self.rules.texts[symbol.index()];
        };
        let held = self.state.texts.get(at).filter(|text| !text.is_empty());
        held.or_else(|| self.freed_texts.get(&at)).map_or("", String::as_str)
    }

    /// The text's symbol. A new one takes the first free place.
    pub(super) fn intern(&mut self, text: &str) -> Symbol {
        if let Some(&symbol) = self.rules.symbols.get(text) {
            return symbol;
        }
        let texts = &mut self.state.texts;
        let known = texts.iter().position(|known| known == text);
        let at = known.or_else(|| texts.iter().position(String::is_empty)).unwrap_or(texts.len());
        texts.resize(texts.len().max(at + 1), String::new());
        texts[at] = text.into();
        let symbol = Symbol((self.rules.texts.len() + at) as u32);
        if known.is_none() {
            self.guest_filter.aired.remove(&symbol);
        }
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
    let count = world.state.texts.len();
    let free: Vec<_> = (0..count).filter(|&at| world.state.texts[at].is_empty()).collect();
    attempt(world).inspect_err(|_| {
        world.state.texts.truncate(count);
        free.into_iter().for_each(|at| world.state.texts[at].clear());
    })
}

pub(crate) fn sweep(world: &mut World) {
    if world.state.texts.is_empty() || !world.now().0.is_multiple_of(SWEEP_EVERY) {
        return;
    }
    let used = texts_in_use(world);
    let texts = world.state.texts.iter_mut().enumerate();
    let unused = texts.filter(|(at, _)| !used[*at]);
    world.freed_texts = unused.map(|(at, text)| (at, std::mem::take(text))).collect();
    world.state.texts.truncate(used.iter().rposition(|&used| used).map_or(0, |last| last + 1));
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
