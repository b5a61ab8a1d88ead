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
}

pub struct Template {
    /// Ways of saying it, one of which is picked at random.
    pub variants: Vec<Vec<Phrase>>,
    /// Whether it is routine, and so of interest only to someone watching that being.
    pub quiet: bool,
}

impl Template {
    /// Notes which variant is used, then its blanks. A group's are led by their number.
    pub fn note(&self, scope: &Scope) -> Notes {
        let mut notes = Notes::new();
        let variant =
            if self.variants.len() > 1 { scope.dice(0).below(self.variants.len()) } else { 0 };
        notes.push(Value(variant as u64));
        for phrase in self.variants.get(variant).into_iter().flatten() {
            match phrase {
                Phrase::Words(_) => {}
                Phrase::Value(formula, _) => notes.push(scope.eval(formula)),
                Phrase::Group(query, _) => {
                    let count = notes.len();
                    notes.push(Value(0));
                    search::each(query, scope, |scope, _| {
                        notes.push(search::candidate(query, scope));
                        notes[count].0 += 1;
                        Continue(())
                    });
                }
            }
        }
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
        let withholds = |formula: &Expr, of: &Type| {
            let is_local = || formula.any(&mut |part| matches!(part, Expr::Local(_)));
            privacy::withholds_formula(world, formula)
                || confides && !matches!(of, Type::Being(_)) && is_local()
        };
        let (mut text, mut rest) = (String::new(), &notes[1..]);
        for phrase in self.variants.get(notes[0].0 as usize)? {
            match phrase {
                Phrase::Words(words) => text += words,
                Phrase::Value(formula, of) if withholds(formula, of) => {
                    rest.split_off_first()?;
                    text += WITHHELD;
                }
                Phrase::Value(_, of) => text += &world.in_sentence(*rest.split_off_first()?, of),
                Phrase::Group(query, of) => {
                    let count = rest.split_off_first()?.0 as usize;
                    let members = world.describe_all(rest.split_off(..count)?, of);
                    text += if privacy::withholds_group(world, &query.group) {
                        WITHHELD
                    } else {
                        &members
                    };
                }
            }
        }
        Some(opened(text))
    }
}

/// A thing's name starts with "the", and one who has gone is "someone".
pub(super) fn opened(mut sentence: String) -> String {
    if sentence.starts_with("the ") || sentence.starts_with("someone ") {
        sentence[..1].make_ascii_uppercase();
    }
    sentence
}
