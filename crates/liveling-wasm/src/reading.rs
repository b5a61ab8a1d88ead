//! Beings and events as the npm package's `types.ts` has them.

use crate::calls::Answer;
use liveling_engine::{Event, Id, World};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Happening {
    time: f64,
    event: String,
    who: Vec<Id>,
    text: String,
    quiet: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    speech: Option<Spoken>,
}

#[derive(Serialize)]
struct Spoken {
    line: String,
    text: String,
    seconds: f64,
    arguments: BTreeMap<String, String>,
}

impl From<Event<'_>> for Happening {
    fn from(event: Event) -> Self {
        Self {
            time: event.time(),
            event: event.name().into(),
            who: event.who().into(),
            text: event.text(),
            quiet: event.is_quiet(),
            speech: event.speech().map(|it| Spoken {
                line: it.id().into(),
                text: it.text(),
                seconds: it.seconds(),
                arguments: it.arguments().map(|(name, words)| (name.into(), words)).collect(),
            }),
        }
    }
}

pub fn beings(world: &World, things: bool) -> Answer {
    #[derive(Serialize)]
    struct Being<'a> {
        id: Id,
        name: String,
        kind: &'a str,
        position: [f32; 3],
        velocity: [f32; 3],
        heading: [f32; 3],
        activity: Option<&'a str>,
    }
    let beings = world.all().filter(|being| being.is_thing() == things).map(|being| Being {
        id: being.id(),
        name: being.name(),
        kind: being.kind(),
        position: being.position(),
        velocity: being.velocity(),
        heading: being.heading(),
        activity: being.activity(),
    });
    Answer::of(&beings.collect::<Vec<_>>())
}

/// `f32` × 3 for each being.
pub fn positions(world: &World) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(12 * world.being_count());
    for being in world.beings() {
        bytes.extend_from_slice(being.position().map(f32::to_le_bytes).as_flattened());
    }
    bytes
}
