//! A line that was said, as a host reads it.

use super::Event;
use super::describe::capitalised;
use crate::social::speech::Line;
use crate::world::{Being, World};
use liveling_formula::{Id, Tick, Value};
use std::fmt;

/// A line of the world's `[lines]` as someone said it, for a host to show, voice or reword.
#[derive(Clone, Copy)]
pub struct Speech<'a> {
    world: &'a World,
    line: &'a Line,
    notes: &'a [Value],
    listener: Option<Id>,
    began: Tick,
}

impl<'a> Being<'a> {
    /// The line that it is saying now.
    pub fn speech(self) -> Option<Speech<'a>> {
        let world = self.world;
        let said = world.state.talk.latest.get(&self.id()).filter(|it| it.ends >= world.now())?;
        let line = &world.rules.speech.lines[usize::from(said.line)];
        Some(Speech { world, line, notes: &said.notes, listener: said.listener, began: said.began })
    }
}

impl<'a> Event<'a> {
    /// If it is a line that was said, that line. The event's name is then its topic.
    pub fn speech(self) -> Option<Speech<'a>> {
        let (world, (line, notes, began)) = (self.world, self.line()?);
        let line = &world.rules.speech.lines[usize::from(line)];
        Some(Speech { world, line, notes, listener: self.who().get(1).copied(), began })
    }
}

impl<'a> Speech<'a> {
    /// Its topic and its name, as in `greet.morning`.
    pub fn id(self) -> &'a str {
        &self.line.id
    }

    /// Whom it is said to.
    pub fn listener(self) -> Option<Id> {
        self.listener
    }

    /// When it began, in seconds since the world was spawned.
    pub fn time(self) -> f64 {
        self.began.since(Tick(0))
    }

    /// How many seconds it takes, in any language.
    pub fn seconds(self) -> f64 {
        self.line.lasts
    }

    /// Each blank as it is written, without its braces, and the words that fill it.
    pub fn arguments(self) -> impl Iterator<Item = (&'a str, String)> {
        let template = &self.world.rules.templates[self.line.template.0 as usize];
        self.line.blanks.iter().map(String::as_str).zip(template.blanks(self.world, self.notes))
    }

    /// The sentence, in the language that the world is written in.
    pub fn text(self) -> String {
        let template = &self.world.rules.templates[self.line.template.0 as usize];
        capitalised(&template.words(self.world, self.notes).unwrap_or_default())
    }
}

impl fmt::Debug for Speech<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Speech")
            .field("id", &self.id())
            .field("text", &self.text())
            .finish_non_exhaustive()
    }
}
