//! Stories as a person reads them: each with its words and the events that made it.

use super::{Phrase, TellingId, Thread};
use crate::formula::{Dice, Expr, Symbol, Type, Value};
use crate::world::{Being, Id, KindSet, Tick, World};
use serde::Serialize;

/// A match of one of the world's `[stories]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Story {
    /// Its name in the world's files.
    pub name: String,
    /// When it came to its end, in seconds since the world was spawned.
    pub time: f64,
    /// A sentence that tells it.
    pub text: String,
    /// Its hero, and then the others in it.
    #[cfg_attr(test, ts(type = "Array<number>"))]
    pub who: Vec<Id>,
    /// The events that made it, in order.
    pub causes: Vec<Cause>,
}

/// One of the events that made a story.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Cause {
    /// The event's name.
    pub event: String,
    /// When it happened, in seconds since the world was spawned.
    pub time: f64,
    /// A sentence that tells it.
    pub text: String,
    /// Those of its parties who have a part in the story.
    #[cfg_attr(test, ts(type = "Array<number>"))]
    pub who: Vec<Id>,
}

impl Being<'_> {
    /// The few latest stories that it had a part in, from the oldest to the newest.
    pub fn biography(self) -> Vec<Story> {
        let told = self.world.state.stories.told(self.row);
        told.iter().map(|thread| self.world.story(thread)).collect()
    }

    /// Seconds since a story about it was last told.
    pub(crate) fn since_story(self) -> Option<f64> {
        let latest = self.world.state.stories.told(self.row).last();
        latest.map(|thread| self.world.now().since(thread.latest()))
    }
}

impl World {
    pub(super) fn story(&self, thread: &Thread) -> Story {
        let plot = &self.rules.plots[thread.plot()];
        let cause = |index: usize| {
            let beat = &plot.beats[index];
            let name = beat.pattern.events[thread.choice(index)].0;
            let parts = beat.pattern.who.iter().flatten();
            let who: Vec<_> = parts.filter_map(|&variable| thread.cast[variable].id()).collect();
            let (time, text) =
                (thread.time_of(index), self.retell(thread, beat.telling, name, &who));
            Cause { event: self.text(name).into(), time: time.since(Tick(0)), text, who }
        };
        let who: Vec<_> = thread.who(plot).collect();
        Story {
            name: self.text(plot.symbol).into(),
            time: thread.latest().since(Tick(0)),
            text: self.retell(thread, plot.telling, plot.symbol, &who),
            who,
            causes: (0..thread.stage()).map(cause).collect(),
        }
    }

    /// A story's blanks are all variables, so its words need no notes and are the same each time.
    fn retell(&self, thread: &Thread, id: Option<TellingId>, name: Symbol, who: &[Id]) -> String {
        let words = id.map(|id| &self.rules.tellings[id.0 as usize]).and_then(|telling| {
            let dice = Dice::new(thread.latest().0).with(thread.cast[0].0);
            let variant = dice.below(telling.variants.len());
            let blanks = telling.variants.get(variant)?.iter().filter_map(|phrase| match phrase {
                Phrase::Value(Expr::Local(variable), _) => {
                    Some(thread.cast[usize::from(*variable)])
                }
                _ => None,
            });
            telling
                .words(self, &[Value(variant as u64)].into_iter().chain(blanks).collect::<Vec<_>>())
        });
        words.unwrap_or_else(|| self.plain_words(name, who))
    }

    /// For an event whose author gave it no words.
    pub(super) fn plain_words(&self, name: Symbol, who: &[Id]) -> String {
        let who: Vec<_> = who.iter().map(|&id| id.into()).collect();
        let names = self.describe_all(&who, &Type::Being(KindSet::EMPTY));
        match name {
            crate::mind::JOIN => format!("{names} arrives."),
            crate::mind::LEAVE => format!("{names} leaves."),
            _ => format!("{names}: {}.", self.text(name).replace('_', " ")),
        }
    }
}
