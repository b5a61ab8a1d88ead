//! Watches a minute of the meadow: `cargo run --example minimal`.

use liveling::{Options, World};
use std::error::Error;

/// A line for each thing worth telling.
fn watch(seed: u64, seconds: f64) -> Result<Vec<String>, Box<dyn Error>> {
    let mut world = World::spawn(liveling::shipped("meadow")?, Options::default().with_seed(seed))?;
    let mut lines = Vec::new();
    while world.time() < seconds {
        world.step();
        for event in world.events().filter(|event| !event.is_quiet()) {
            lines.push(format!("{:5.1} s  {}", event.time(), event.text()));
        }
    }
    Ok(lines)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", watch(7, 60.0)?.join("\n"));
    Ok(())
}

#[test]
fn a_seed_tells_its_own_story_every_time() {
    let story = watch(7, 20.0).unwrap();
    assert!(story.len() > 3, "{story:?}");
    assert_eq!(story, watch(7, 20.0).unwrap());
    assert_ne!(story, watch(8, 20.0).unwrap());
}
