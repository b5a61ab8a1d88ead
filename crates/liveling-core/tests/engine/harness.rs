//! Turns text into worlds.

use liveling_core::{Mistakes, Options, Rules, Source, World};
use std::sync::Arc;

/// Checks one file, `test.toml`, which may build on the shipped packages but has no body generators.
pub fn load(text: &str) -> Result<Arc<Rules>, Mistakes> {
    let files = vec![("test.toml".into(), text.into())];
    Rules::load(&Source::new("test", files, liveling_worlds::FILES), &[])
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
