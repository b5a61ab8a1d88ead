//! An author's sentence for an event. Its blanks are noted when the event happens, and it is put
//! into words only if someone reads it.

use crate::eval::{Scope, search};
use crate::world::{WITHHELD, World, privacy};
use liveling_formula::{Expr, Query, Type, Value};
use std::ops::ControlFlow::Continue;

#[derive(Clone, Copy, Debug)]
pub struct TemplateId(pub u32);

/// The values of a sentence's blanks.
pub type Notes = smallvec::SmallVec<[Value; 16]>;

pub enum Phrase {
    Words(String),
    Value(Expr, Type),
    /// Everyone in a group, by name.
    Group(Box<Query>, Type),
    Joined(Vec<Phrase>),
    /// The first if the condition holds, and otherwise the second.
    If(Expr, Box<[Phrase; 2]>),
}

pub struct Template {
    /// Ways of saying it, one of which is picked at random.
    pub variants: Vec<Vec<Phrase>>,
    /// Whether it is routine, and so of interest only to someone watching that being.
    pub quiet: bool,
}

impl Template {
    /// Notes which variant is used, then its blanks. A group's are led by their number, and a
    /// branch's by whether it holds.
    pub fn note(&self, scope: &Scope) -> Notes {
        let mut notes = Notes::new();
        let variant =
            if self.variants.len() > 1 { scope.dice(0).below(self.variants.len()) } else { 0 };
        notes.push(Value(variant as u64));
        self.variants.get(variant).into_iter().flatten().for_each(|it| it.note(scope, &mut notes));
        notes
    }

    /// The sentence, as things stand.
    pub fn say(&self, scope: &Scope) -> String {
        self.words(scope.world, &self.note(scope)).unwrap_or_default()
    }

    /// Nothing if the author gave no words.
    pub fn words(&self, world: &World, notes: &[Value]) -> Option<String> {
        self.redacted(world, notes, false)
    }

    /// If it `confides`, the blanks that read its locals are withheld too, unless they name someone.
    pub fn redacted(&self, world: &World, notes: &[Value], confides: bool) -> Option<String> {
        let (mut reading, phrases) = self.reading(world, notes, confides)?;
        reading.all(phrases).map(opened)
    }

    /// The words in each of its blanks.
    pub(crate) fn blanks(&self, world: &World, notes: &[Value]) -> Vec<String> {
        let Some((mut reading, phrases)) = self.reading(world, notes, false) else {
            return Vec::new();
        };
        let blanks = phrases.iter().filter(|it| !matches!(it, Phrase::Words(_)));
        blanks.filter_map(|blank| reading.one(blank)).collect()
    }

    /// Whether there is something to put in every blank.
    pub(crate) fn is_complete(&self, world: &World, notes: &[Value]) -> bool {
        self.reading(world, notes, false)
            .is_some_and(|(mut it, phrases)| it.all(phrases).is_some() && !it.has_gaps)
    }

    fn reading<'a>(
        &'a self,
        world: &'a World,
        notes: &'a [Value],
        confides: bool,
    ) -> Option<(Reading<'a>, &'a [Phrase])> {
        let (variant, rest) = notes.split_first()?;
        Some((
            Reading { world, rest, confides, has_gaps: false },
            self.variants.get(variant.0 as usize)?,
        ))
    }
}

impl Phrase {
    fn note(&self, scope: &Scope, notes: &mut Notes) {
        match self {
            Self::Words(_) => {}
            Self::Value(formula, _) => notes.push(scope.eval(formula)),
            Self::Group(query, _) => {
                let count = notes.len();
                notes.push(Value(0));
                search::each(query, scope, |scope, _| {
                    notes.push(search::candidate(query, scope));
                    notes[count].0 += 1;
                    Continue(())
                });
            }
            Self::Joined(parts) => parts.iter().for_each(|part| part.note(scope, notes)),
            Self::If(condition, branches) => {
                let holds = scope.holds(condition);
                notes.push(holds.into());
                branches[usize::from(!holds)].note(scope, notes);
            }
        }
    }
}

/// Notes on their way into words.
struct Reading<'a> {
    world: &'a World,
    rest: &'a [Value],
    confides: bool,
    /// Whether a blank was none, an empty group, or someone who has gone for good.
    has_gaps: bool,
}

impl Reading<'_> {
    fn all(&mut self, phrases: &[Phrase]) -> Option<String> {
        phrases.iter().map(|phrase| self.one(phrase)).collect()
    }

    fn withholds(&self, formula: &Expr, of: &Type) -> bool {
        let is_local = || formula.any(&mut |part| matches!(part, Expr::Local(_)));
        privacy::withholds_formula(self.world, formula)
            || self.confides && !matches!(of, Type::Being(_)) && is_local()
    }

    fn one(&mut self, phrase: &Phrase) -> Option<String> {
        let world = self.world;
        let (words, is_withheld) = match phrase {
            Phrase::Words(words) => (words.clone(), false),
            Phrase::Value(formula, of) => {
                let value = *self.rest.split_off_first()?;
                let has_gone =
                    |id| world.row(id).is_none() && !world.state.absent.contains_key(&id);
                self.has_gaps |=
                    value.id().is_none_or(|id| matches!(of, Type::Being(_)) && has_gone(id));
                (world.in_sentence(value, of), self.withholds(formula, of))
            }
            Phrase::Group(query, of) => {
                let count = self.rest.split_off_first()?.0 as usize;
                self.has_gaps |= count == 0;
                (
                    world.describe_all(self.rest.split_off(..count)?, of),
                    privacy::withholds_group(world, &query.group),
                )
            }
            Phrase::Joined(parts) => (self.all(parts)?, false),
            Phrase::If(condition, branches) => {
                let holds = self.rest.split_off_first()?.truth();
                (self.one(&branches[usize::from(!holds)])?, self.withholds(condition, &Type::Truth))
            }
        };
        Some(if is_withheld { WITHHELD.into() } else { words })
    }
}

/// A thing's name starts with "the", and one who has gone is "someone".
pub(super) fn opened(mut sentence: String) -> String {
    if sentence.starts_with("the ") || sentence.starts_with("someone ") {
        sentence[..1].make_ascii_uppercase();
    }
    sentence
}
