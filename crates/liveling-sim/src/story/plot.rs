//! An author's pattern for a story, and how one event is fitted to one line of it.

use super::TemplateId;
use crate::eval::Scope;
use liveling_formula::{Expr, Id, Symbol, Value};

/// The most events in a story, and the most variables. They fix the size of a match.
pub const MOST_BEATS: usize = 4;
pub const MOST_VARIABLES: usize = 4;
/// The most events that one line can choose among.
pub const MOST_CHOICES: usize = 16;
pub const MOST_PLOTS: usize = 256;
/// How many ways to give out an event's parties are tried, however large its scene.
const MOST_TRIES: u32 = 128;

/// Who each variable stands for, or none while that is open.
pub type Cast = [Value; MOST_VARIABLES];

pub struct Plot {
    pub symbol: Symbol,
    /// A hash of its name and of who does what in it, by which a saved match finds it again.
    pub shape: u64,
    /// The variable that is in every line. A match is kept with that being.
    pub hero: usize,
    pub beats: Vec<Beat>,
    /// Each `unless`, with how many beats come before it.
    pub spoilers: Vec<(usize, Pattern)>,
    /// Seconds from its first event to its last.
    pub within: f64,
    /// Seconds from a being's part in it until that being can be its hero.
    pub cooldown: f64,
    pub template: Option<TemplateId>,
}

impl Plot {
    /// Those of all its lines.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let beats = self.beats.iter().map(|beat| &beat.pattern);
        beats.chain(self.spoilers.iter().map(|spoiler| &spoiler.1))
    }
}

/// One of the events that a story needs.
pub struct Beat {
    pub pattern: Pattern,
    /// The least seconds since the one before.
    pub after: f64,
    pub template: Option<TemplateId>,
}

pub struct Pattern {
    /// Each event that will do, with whether its parties may come in any order.
    pub events: Vec<(Symbol, bool)>,
    /// The variable for each party, or nothing for anyone.
    pub who: Vec<Option<usize>>,
    pub when: Option<Expr>,
}

impl Pattern {
    /// Which of its events this is, and the cast with the first parties that fit filled in.
    pub fn fit(&self, scope: &Scope, name: Symbol, who: &[Id], cast: Cast) -> Option<(u8, Cast)> {
        let choice = self.events.iter().position(|event| event.0 == name)?;
        let any_order = self.events[choice].1;
        let mut fitting = Fitting { pattern: self, scope, who, any_order, tries: MOST_TRIES };
        let enough = who.len() >= self.who.len();
        enough.then(|| fitting.from(0, cast)).flatten().map(|cast| (choice as u8, cast))
    }
}

struct Fitting<'a> {
    pattern: &'a Pattern,
    scope: &'a Scope<'a>,
    who: &'a [Id],
    any_order: bool,
    tries: u32,
}

impl Fitting<'_> {
    /// Fills the pattern's places from this one on. Two variables never stand for the same being.
    fn from(&mut self, place: usize, cast: Cast) -> Option<Cast> {
        let Some(&variable) = self.pattern.who.get(place) else {
            let holds = |when| self.scope.with_locals(&cast).holds(when);
            return self.pattern.when.as_ref().is_none_or(holds).then_some(cast);
        };
        let Some(variable) = variable else { return self.from(place + 1, cast) };
        let parties = if self.any_order { self.who } else { &self.who[place..=place] };
        let mut parties = parties.iter().map(|&id| Value::from(id));
        if !cast[variable].is_none() {
            let there = parties.any(|party| party == cast[variable]);
            return there.then(|| self.from(place + 1, cast)).flatten();
        }
        parties.filter(|party| !cast.contains(party)).find_map(|party| {
            self.tries = self.tries.checked_sub(1)?;
            let mut cast = cast;
            cast[variable] = party;
            self.from(place + 1, cast)
        })
    }
}
