//! Turns text into worlds.

use crate::observer::{Happening, Observer};
use liveling_compiler::Source;
use liveling_engine::{Mistakes, Options, Rules, World, compile};
use std::sync::Arc;

/// Checks one file, `test.toml`, which may build on the shipped packages but has no body generators.
pub fn load(text: &str) -> Result<Arc<Rules>, Mistakes> {
    let files = vec![("test.toml".into(), text.into())];
    compile(&Source::new("test", files, liveling_worlds::FILES), &[])
}

/// The world of this text, from the default seed.
#[track_caller]
pub fn spawn(text: &str) -> World {
    spawn_with(text, Options::default())
}

#[track_caller]
pub fn spawn_with(text: &str, options: Options) -> World {
    World::spawn(load(text).unwrap(), options).unwrap()
}

/// Each of these events with the step in which it happened, as in `peck@0 cluck@30`.
pub fn timeline(happenings: &[Happening], names: &[&str]) -> String {
    let wanted = happenings.iter().filter(|event| names.contains(&event.name.as_str()));
    let moments = wanted.map(|event| format!("{}@{:.0}", event.name, event.time * 30.0));
    moments.collect::<Vec<_>>().join(" ")
}

/// A field as a person reads it.
#[track_caller]
pub fn field(world: &World, name: &str, field: &str) -> String {
    world.named(name).describe(field).unwrap_or_else(|| panic!("{name} has no field `{field}`"))
}
