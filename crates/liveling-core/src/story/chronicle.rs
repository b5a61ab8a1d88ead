//! The events of the latest step.

use super::{Plot, Story, TellingId, Thread};
use crate::formula::{Scope, Symbol, Value};
use crate::world::{Id, KindSet, Tick, WITHHELD, World};
use std::fmt;
use std::ops::Range;

/// One of a world's `[events]`, which only a host gives.
#[derive(Clone, Copy)]
pub(crate) struct HostEvent {
    pub symbol: Symbol,
    pub who: KindSet,
    pub telling: Option<TellingId>,
}

struct Record {
    name: Symbol,
    at: Tick,
    who: Range<usize>,
    telling: Option<TellingId>,
    /// Where the telling's notes start.
    notes: usize,
    /// Which of the step's stories it is.
    story: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Chronicle {
    records: Vec<Record>,
    who: Vec<Id>,
    notes: Vec<Value>,
    stories: Vec<Thread>,
    /// How many records have been searched for stories.
    sifted: usize,
    /// The names of those who left in this step, so that its events can still be told, and whether
    /// each is kept from guests.
    departed: Vec<(Id, String, bool)>,
    /// Whether the step is over, so that the next input or step starts afresh.
    closed: bool,
}

impl Chronicle {
    pub fn open(&mut self) {
        if std::mem::take(&mut self.closed) {
            self.records.clear();
            self.who.clear();
            self.notes.clear();
            self.stories.clear();
            self.sifted = 0;
            self.departed.clear();
        }
    }

    pub fn close(&mut self) {
        self.closed = true;
    }

    /// The name and parties of the next event that has not been searched for stories.
    pub(super) fn next_to_sift(&mut self) -> Option<(Symbol, &[Id])> {
        let record = self.records.get(self.sifted)?;
        self.sifted += 1;
        Some((record.name, &self.who[record.who.clone()]))
    }

    /// Nobody is notified, so nothing in the world can react to it.
    pub(super) fn record_story(&mut self, plot: &Plot, story: Thread) {
        let first = self.who.len();
        self.who.extend(story.who(plot));
        self.records.push(Record {
            name: plot.symbol,
            at: story.latest(),
            who: first..self.who.len(),
            telling: plot.telling,
            notes: self.notes.len(),
            story: Some(self.stories.len() as u32),
        });
        self.stories.push(story);
    }

    pub fn remember(&mut self, id: Id, name: String, is_secret: bool) {
        self.departed.push((id, name, is_secret));
    }

    pub fn name_of_departed(&self, id: Id, for_guest: bool) -> Option<String> {
        let (_, name, is_secret) = self.departed.iter().find(|gone| gone.0 == id)?;
        Some(if for_guest && *is_secret { WITHHELD.into() } else { name.clone() })
    }
}

/// Something that happened: an activity or scene began, an action, a step or the host emitted it, or a
/// story came to its end.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    world: &'a World,
    record: &'a Record,
}

impl fmt::Debug for Event<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("Event").field("name", &self.name()).field("time", &self.time()))
            .field("who", &self.who())
            .finish_non_exhaustive()
    }
}

impl<'a> Event<'a> {
    /// Its name in the world's files.
    pub fn name(self) -> &'a str {
        self.world.text(self.record.name)
    }

    pub(crate) fn symbol(self) -> Symbol {
        self.record.name
    }

    /// Seconds since the world was spawned.
    pub fn time(self) -> f64 {
        self.record.at.since(Tick(0))
    }

    /// Whose event it is, then whom it concerns.
    pub fn who(self) -> &'a [Id] {
        &self.world.chronicle.who[self.record.who.clone()]
    }

    /// Whether its author marked it as routine.
    pub fn is_quiet(self) -> bool {
        self.record.telling.is_some_and(|id| self.world.rules.tellings[id.0 as usize].quiet)
    }

    /// If it is a story, that story with the events that made it.
    pub fn story(self) -> Option<Story> {
        self.record.story.map(|at| self.world.story(&self.world.chronicle.stories[at as usize]))
    }

    /// A sentence that tells it.
    pub fn text(self) -> String {
        let (world, record) = (self.world, self.record);
        let telling = record.telling.map(|id| &world.rules.tellings[id.0 as usize]);
        let notes = &world.chronicle.notes[record.notes..];
        let told = || telling?.redacted(world, notes, world.withholds_arguments(self.name()));
        let words = self.story().map(|story| story.text).or_else(told);
        words.unwrap_or_else(|| world.plain_words(record.name, self.who()))
    }
}

impl World {
    /// The events of the last step, with those of the inputs sent just before it. Read them before
    /// the next input or step.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.chronicle.records.iter().map(|record| Event { world: self, record })
    }

    /// Records an event and starts the reactions to it. `who` starts with someone who is there.
    pub(crate) fn emit(
        &mut self,
        name: Symbol,
        who: &[Id],
        telling: Option<TellingId>,
        locals: &[Value],
    ) {
        self.record(name, who, telling, locals);
        self.notify(name, who, self.now());
    }

    pub(crate) fn record(
        &mut self,
        name: Symbol,
        who: &[Id],
        telling: Option<TellingId>,
        locals: &[Value],
    ) {
        let mut notes = std::mem::take(&mut self.chronicle.notes);
        let (first_note, row) = (notes.len(), who[0].row());
        if let Some(telling) = telling {
            let scope = Scope { locals, scene: self.scene_of(row), ..self.scope(row) };
            self.rules.tellings[telling.0 as usize].note(&scope, &mut notes);
        }
        let (at, chronicle) = (self.now(), &mut self.chronicle);
        let first = chronicle.who.len();
        chronicle.who.extend(who);
        chronicle.notes = notes;
        chronicle.records.push(Record {
            name,
            at,
            who: first..first + who.len(),
            telling,
            notes: first_note,
            story: None,
        });
    }
}
