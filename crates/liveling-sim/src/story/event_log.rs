//! The events of the latest step.

use super::template::Notes;
use super::{Match, Plot, Story, TemplateId, biography};
use crate::eval::Scope;
use crate::mind::{GOSSIP, JOIN, LEAVE, REFUSE, reaction};
use crate::world::{WITHHELD, World, WorldMut, privacy, release_slack};
use liveling_formula::{Id, KindSet, Occupant, Symbol, Tick, Value};
use rustc_hash::FxHashMap;
use std::fmt;
use std::ops::Range;

/// One of a world's `[events]`, which only a host gives.
#[derive(Clone, Copy)]
pub struct HostEvent {
    pub symbol: Symbol,
    pub who: KindSet,
    pub template: Option<TemplateId>,
}

struct LoggedEvent {
    name: Symbol,
    at: Tick,
    who: Range<usize>,
    template: Option<TemplateId>,
    /// Where the template's notes start.
    notes: usize,
    /// Which of the step's stories it is.
    story: Option<u32>,
    /// The line that was said.
    line: Option<u16>,
}

#[derive(Default)]
pub struct EventLog {
    records: Vec<LoggedEvent>,
    who: Vec<Id>,
    notes: Vec<Value>,
    stories: Vec<Match>,
    /// How many records have been searched for stories.
    sifted: usize,
    /// The names of those who left in this step, so that its events can still be told, and whether
    /// each is kept from guests. It is never iterated.
    departed: FxHashMap<Id, (String, bool)>,
    /// Whether the step is over, so that the next input or step starts afresh.
    closed: bool,
}

fn recycle<T>(list: &mut Vec<T>) {
    release_slack(list);
    list.clear();
}

impl EventLog {
    pub fn open(&mut self) {
        if std::mem::take(&mut self.closed) {
            recycle(&mut self.records);
            recycle(&mut self.who);
            recycle(&mut self.notes);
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
    pub(super) fn record_story(&mut self, plot: &Plot, story: Match) {
        let first = self.who.len();
        self.who.extend(story.who(plot));
        self.records.push(LoggedEvent {
            name: plot.symbol,
            at: story.latest(),
            who: first..self.who.len(),
            template: plot.template,
            notes: self.notes.len(),
            story: Some(self.stories.len() as u32),
            line: None,
        });
        self.stories.push(story);
    }

    pub fn remember(&mut self, id: Id, name: String, is_secret: bool) {
        self.departed.entry(id).or_insert((name, is_secret));
    }

    pub fn name_of_departed(&self, id: Id, for_guest: bool) -> Option<String> {
        let (name, is_secret) = self.departed.get(&id)?;
        Some(if for_guest && *is_secret { WITHHELD.into() } else { name.clone() })
    }
}

/// Something that happened: an activity or scene began, an action, a step or the host emitted it, or a
/// story came to its end.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub(crate) world: &'a World,
    record: &'a LoggedEvent,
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

    /// Seconds since the world was spawned.
    pub fn time(self) -> f64 {
        self.record.at.since(Tick(0))
    }

    /// Whose event it is, then whom it concerns.
    pub fn who(self) -> &'a [Id] {
        &self.world.event_log.who[self.record.who.clone()]
    }

    /// Whether its author marked it as routine.
    pub fn is_quiet(self) -> bool {
        self.record.template.is_some_and(|id| self.world.rules.templates[id.0 as usize].quiet)
    }

    /// If it is a story, that story with the events that made it.
    pub fn story(self) -> Option<Story> {
        self.record
            .story
            .map(|at| biography::story(self.world, &self.world.event_log.stories[at as usize]))
    }

    /// If it is a line: which, its notes, and when it began.
    pub(super) fn line(self) -> Option<(u16, &'a [Value], Tick)> {
        Some((self.record.line?, &self.world.event_log.notes[self.record.notes..], self.record.at))
    }

    /// A sentence that tells it.
    pub fn text(self) -> String {
        if let Some(speech) = self.speech() {
            return quoted(&self.world.called(self.who()[0]), &speech.text());
        }
        let (world, record) = (self.world, self.record);
        let template = record.template.map(|id| &world.rules.templates[id.0 as usize]);
        let notes = &world.event_log.notes[record.notes..];
        let told =
            || template?.redacted(world, notes, privacy::withholds_arguments(world, self.name()));
        let words = self.story().map(|story| story.text).or_else(told);
        words.unwrap_or_else(|| biography::plain_words(world, record.name, self.who()))
    }
}

/// What someone says, as an event tells it.
pub fn quoted(speaker: &str, words: &str) -> String {
    format!("{speaker}: “{words}”")
}

pub(crate) fn record_line(
    world: &mut WorldMut,
    topic: Symbol,
    who: &[Id],
    line: u16,
    locals: &[Value],
) {
    record(world, topic, who, Some(world.rules.speech.lines[usize::from(line)].template), locals);
    world.event_log.records.last_mut().into_iter().for_each(|record| record.line = Some(line));
}

/// Whether an event has a sentence, and not only its name and its parties.
pub fn is_told(Event { world, record }: Event) -> bool {
    let template = record.template.map(|id| &world.rules.templates[id.0 as usize]);
    template.is_some_and(|template| !template.variants.is_empty())
        || [JOIN, LEAVE, REFUSE, GOSSIP].contains(&record.name)
}

impl From<Event<'_>> for Symbol {
    fn from(event: Event) -> Self {
        event.record.name
    }
}

impl World {
    /// The events of the last step, with those of the inputs sent just before it. Read them before
    /// the next input or step.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.event_log.records.iter().map(|record| Event { world: self, record })
    }
}

/// Records an event and starts the reactions to it. `who` starts with someone who is there.
pub(crate) fn emit(
    world: &mut WorldMut,
    name: Symbol,
    who: &[Id],
    template: Option<TemplateId>,
    locals: &[Value],
) {
    record(world, name, who, template, locals);
    reaction::notify(world, name, who, world.now());
}

pub(crate) fn record(
    world: &mut WorldMut,
    name: Symbol,
    who: &[Id],
    template: Option<TemplateId>,
    locals: &[Value],
) {
    let (mut notes, row) = (Notes::new(), who[0].row());
    if let Some(template) = template {
        let scope = Scope { locals, scene: world.scene_of(row), ..world.scope(row) };
        notes = world.rules.templates[template.0 as usize].note(&scope);
    }
    let (at, event_log) = (world.now(), &mut world.event_log);
    let first = event_log.who.len();
    event_log.records.push(LoggedEvent {
        name,
        at,
        who: first..first + who.len(),
        template,
        notes: event_log.notes.len(),
        story: None,
        line: None,
    });
    event_log.who.extend(who);
    event_log.notes.extend(notes);
}
