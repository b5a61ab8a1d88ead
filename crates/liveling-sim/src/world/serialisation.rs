//! What a host reads, as the plain data that JavaScript and GDScript are given. `types.ts` of the npm
//! package describes it.

use super::Being;
use crate::extension::Arguments;
use crate::mind::{Action, Intent};
use crate::story::{Event, Speech};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::collections::BTreeMap;

/// Writes a map of these keys and values.
macro_rules! as_map {
    ($of:ident, |$it:ident| { $($key:literal: $value:expr),* $(,)? } $(, $rare:literal: $given:expr)?) => {
        impl Serialize for $of<'_> {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let ($it, mut map) = (*self, out.serialize_map(None)?);
                $(map.serialize_entry($key, &$value)?;)*
                $(if let Some(given) = $given {
                    map.serialize_entry($rare, &given)?;
                })?
                map.end()
            }
        }
    };
}

as_map!(Being, |it| {
    "id": it.id(),
    "name": it.name(),
    "kind": it.kind(),
    "position": it.position(),
    "velocity": it.velocity(),
    "heading": it.heading(),
    "activity": it.activity(),
    "radius": it.radius(),
    "movement": it.movement(),
    "clip": it.clip(),
    "scene": it.scene().collect::<Vec<_>>(),
    "holding": it.holding(),
    "holder": it.holder(),
    "inventory": it.inventory().collect::<Vec<_>>(),
    "speech": it.speech(),
});

as_map!(Intent, |it| {
    "velocity": it.velocity(),
    "heading": it.heading(),
    "goal": it.goal(),
    "pace": it.pace(),
    "jump": it.jump(),
    "gaze": it.gaze(),
    "watches": it.watches(),
    "actions": it.actions().collect::<Vec<_>>(),
});

as_map!(Action, |it| {
    "being": it.being(),
    "name": it.name(),
    "serial": it.serial(),
    "elapsed": it.elapsed(),
    "arguments": it.arguments(),
});

as_map!(Event, |it| {
    "time": it.time(),
    "event": it.name(),
    "who": it.who(),
    "text": it.text(),
    "quiet": it.is_quiet(),
}, "speech": it.speech());

as_map!(Speech, |it| {
    "line": it.id(),
    "text": it.text(),
    "seconds": it.seconds(),
    "arguments": it.arguments().collect::<BTreeMap<_, _>>(),
});

impl Serialize for Arguments<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter())
    }
}
