//! Turns text into worlds.

use crate::observer::{Happening, Observer};
use liveling_compiler::Source;
use liveling_engine::{Mistakes, Options, Rules, World, compile};
use std::sync::Arc;

/// Checks one file, `test.toml`, which may build on the shipped packages but has no body generators.
pub fn load(text: &str) -> Result<Arc<Rules>, Mistakes> {
    load_with(text, b"")
}

/// Likewise, where any other file that it names has these bytes.
pub fn load_with(text: &str, file: &[u8]) -> Result<Arc<Rules>, Mistakes> {
    let source =
        Source::new("test", vec![("test.toml".into(), text.into())], liveling_worlds::FILES);
    compile(&source.with_assets(|_| Ok(file.into())), &[])
}

/// Asserts that a world has one mistake, whose message has these words.
#[track_caller]
pub fn assert_mistake(text: &str, words: &str) {
    let mistakes = load(text).expect_err(words);
    assert!(
        matches!(mistakes.iter().as_slice(), [only] if only.message.contains(words)),
        "{words}\n{mistakes}"
    );
}

/// Asserts that a snapshot taken after any of so many steps goes on as the world does.
#[track_caller]
pub fn assert_resumes_at_any_step(text: &str, steps: u32) {
    let (mut world, mut copies) = (spawn(text), Vec::new());
    for step in 0..steps {
        if step % 7 == 0 {
            let copy = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
            assert_eq!(copy.migration(), None, "at step {step}");
            copies.push(copy);
        }
        copies.iter_mut().chain([&mut world]).for_each(World::step);
    }
    assert!(copies.iter().all(|copy| copy.hash() == world.hash()));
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
