//! Stories as a person reads them: each with its words and the events that made it.

use super::template::opened;
use super::{Match, Phrase, TemplateId};
use crate::mind::{GOSSIP, JOIN, LEAVE, REFUSE};
use crate::world::{Being, World};
use liveling_formula::{Dice, Expr, Id, KindSet, Row, Symbol, Tick, Type, Value};
use serde::Serialize;

/// A match of one of the world's `[stories]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Story {
    /// Its name in the world's files.
    pub name: String,
    /// When it came to its end, in seconds since the world was spawned.
    pub time: f64,
    /// A sentence that tells it.
    pub text: String,
    /// Its hero, and then the others in it.
    #[cfg_attr(feature = "typescript", ts(type = "Array<number>"))]
    pub who: Vec<Id>,
    /// The events that made it, in order.
    pub causes: Vec<Cause>,
}

/// One of the events that made a story.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Cause {
    /// The event's name.
    pub event: String,
    /// When it happened, in seconds since the world was spawned.
    pub time: f64,
    /// A sentence that tells it.
    pub text: String,
    /// Those of its parties who have a part in the story.
    #[cfg_attr(feature = "typescript", ts(type = "Array<number>"))]
    pub who: Vec<Id>,
}

impl Being<'_> {
    /// The few latest stories that it had a part in, from the oldest to the newest.
    pub fn biography(self) -> Vec<Story> {
        let told = self.world.state.stories.told(self.row);
        told.iter().map(|story_match| story(self.world, story_match)).collect()
    }
}

pub fn story(world: &World, story_match: &Match) -> Story {
    let plot = &world.rules.plots[story_match.plot()];
    let cause = |index: usize| {
        let beat = &plot.beats[index];
        let name = beat.pattern.events[story_match.choice(index)].0;
        let parts = beat.pattern.who.iter().flatten();
        let who: Vec<_> = parts.filter_map(|&variable| story_match.cast[variable].id()).collect();
        let (time, text) =
            (story_match.time_of(index), retell(world, story_match, beat.template, name, &who));
        Cause { event: world.text(name).into(), time: time.since(Tick(0)), text, who }
    };
    let who: Vec<_> = story_match.who(plot).collect();
    Story {
        name: world.text(plot.symbol).into(),
        time: story_match.latest().since(Tick(0)),
        text: retell(world, story_match, plot.template, plot.symbol, &who),
        who,
        causes: (0..story_match.stage()).map(cause).collect(),
    }
}

/// A story's blanks are all variables, so its words need no notes and are the same each time.
fn retell(
    world: &World,
    story_match: &Match,
    id: Option<TemplateId>,
    name: Symbol,
    who: &[Id],
) -> String {
    let words = id.map(|id| &world.rules.templates[id.0 as usize]).and_then(|template| {
        let dice = Dice::new(story_match.latest().0).with(story_match.cast[0].0);
        let variant = dice.below(template.variants.len());
        let blanks = template.variants.get(variant)?.iter().filter_map(|phrase| match phrase {
            Phrase::Value(Expr::Local(variable), _) => {
                Some(story_match.cast[usize::from(*variable)])
            }
            _ => None,
        });
        template
            .words(world, &[Value(variant as u64)].into_iter().chain(blanks).collect::<Vec<_>>())
    });
    words.unwrap_or_else(|| plain_words(world, name, who))
}

/// For an event whose author gave it no words.
pub(crate) fn plain_words(world: &World, name: Symbol, who: &[Id]) -> String {
    let party = |at: usize| who.get(at).map_or("someone".into(), |&id| world.called(id));
    let text = match name {
        JOIN => format!("{} arrives.", party(0)),
        LEAVE => format!("{} leaves.", party(0)),
        REFUSE => format!("{} turns {} down.", party(0), party(1)),
        GOSSIP => format!("{} tells {} about {}.", party(0), party(1), party(2)),
        _ => {
            let who: Vec<_> = who.iter().map(|&id| id.into()).collect();
            let names = world.describe_all(&who, &Type::Being(KindSet::EMPTY));
            format!("{names}: {}.", world.text(name).replace('_', " "))
        }
    };
    opened(text)
}

/// Seconds since a story about this row's occupant was last told.
pub fn since_story(world: &World, row: Row) -> Option<f64> {
    world.state.stories.told(row).last().map(|story_match| world.now().since(story_match.latest()))
}
