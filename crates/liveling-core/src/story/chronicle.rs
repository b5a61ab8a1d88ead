//! The events of the latest step.

use super::TellingId;
use crate::formula::{Scope, Symbol, Type, Value};
use crate::world::{Id, KindSet, Tick, World};
use std::ops::Range;

struct Record {
    name: Symbol,
    at: Tick,
    who: Range<usize>,
    telling: Option<TellingId>,
    /// Where the telling's notes start.
    notes: usize,
}

#[derive(Default)]
pub(crate) struct Chronicle {
    records: Vec<Record>,
    who: Vec<Id>,
    notes: Vec<Value>,
    /// The names of those who left in this step, so that its events can still be told.
    departed: Vec<(Id, String)>,
    /// Whether the step is over, so that the next input or step starts afresh.
    closed: bool,
}

impl Chronicle {
    pub fn open(&mut self) {
        if std::mem::take(&mut self.closed) {
            self.records.clear();
            self.who.clear();
            self.notes.clear();
            self.departed.clear();
        }
    }

    pub fn close(&mut self) {
        self.closed = true;
    }

    pub fn remember(&mut self, id: Id, name: String) {
        self.departed.push((id, name));
    }

    pub fn name_of_departed(&self, id: Id) -> Option<String> {
        self.departed.iter().find(|gone| gone.0 == id).map(|gone| gone.1.clone())
    }
}

/// Something that happened: an activity or scene began, or an action or a step emitted it.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    world: &'a World,
    record: &'a Record,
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

    /// A sentence that tells it.
    pub fn text(self) -> String {
        let (world, record) = (self.world, self.record);
        let telling = record.telling.map(|id| &world.rules.tellings[id.0 as usize]);
        let told = telling
            .and_then(|telling| telling.words(world, &world.chronicle.notes[record.notes..]));
        told.unwrap_or_else(|| {
            let who: Vec<_> = self.who().iter().map(|&id| id.into()).collect();
            let names = world.describe_all(&who, &Type::Being(KindSet::EMPTY));
            format!("{names}: {}.", self.name().replace('_', " "))
        })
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
        });
    }
}
