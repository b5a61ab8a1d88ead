//! Adds a function and two steps to the world language: `cargo run --example extend`.
//!
//! The game knows how deep its lake is, and plays its own animation of a strike. The world's file
//! decides where a heron wades and when it strikes.

use liveling::{Arguments, Input, Loader, Options, Progress, Turn, Type, World};
use std::error::Error;

const LAKE: &str = r#"
ground.size = ["30 m", "30 m"]

[kinds.heron]
count = 3
top_speed = "3 m/s"
names = ["Ash", "Reed", "Slate"]
fields.catch = { type = "whole" }
mind.ladder = ["fish"]

[activities.fish]
# The spot where the water is nearest to knee deep.
target = "around(centre, 0 m, 12 m, by: -abs(host.depth(it) - 0.4 m))"
steps = [
    { go = "target" },
    { host = "strike", with = { reach = "host.depth(position)" } },
    { host = "swallow" },
    { emit = "caught", tell = "{self} catches fish number {catch}, in {host.depth(position)} of water." },
]
"#;

/// Seconds that the game's animation of a strike lasts.
const STRIKE: f64 = 0.8;

/// A bowl, 2 m deep in the middle, whose shore is 10 m out.
fn depth(arguments: Arguments) -> Option<f32> {
    let [x, _, z] = arguments.vector("at")?;
    Some((2.0 - 0.02 * (x * x + z * z)).max(0.0))
}

/// A step that is over at once, and changes the world.
fn swallow(turn: &mut Turn) -> Progress {
    let heron = turn.being();
    let count = Input::set(heron.id(), "catch", heron.number("catch").unwrap_or(0.0) + 1.0);
    turn.send(&count).map_or(Progress::Failed, |_| Progress::Done)
}

fn spawn() -> Result<World, Box<dyn Error>> {
    let mut loader = Loader::new();
    loader.function("depth", &[("at", Type::Point)], Type::Length, depth)?;
    loader.step("swallow", &[], swallow)?;
    // The game carries this one out, and says when it is over.
    loader.step("strike", &[("reach", Type::Length)], |_| Progress::Waiting)?;
    Ok(World::spawn(loader.load_text("lake", LAKE)?, Options::default())?)
}

/// Gives each catch's sentence.
fn fish(world: &mut World, seconds: f64) -> Result<Vec<String>, Box<dyn Error>> {
    let mut catches = Vec::new();
    while world.time() < seconds {
        world.step();
        catches.extend(world.events().filter(|it| it.name() == "caught").map(|it| it.text()));

        let mut answers = Vec::new();
        for heron in world.beings() {
            for strike in heron.intent().actions().filter(|it| it.elapsed() >= STRIKE) {
                let is_dry = strike.arguments().number("reach").is_none_or(|reach| reach < 0.1);
                answers.push(Input::finish(heron.id(), strike.name()).with("failed", is_dry));
            }
        }
        for answer in &answers {
            world.send(answer)?;
        }
    }
    Ok(catches)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", fish(&mut spawn()?, 60.0)?.join("\n"));
    Ok(())
}

#[test]
fn herons_fish_in_the_shallows_and_count_their_catch() {
    let mut world = spawn().unwrap();
    let catches = fish(&mut world, 60.0).unwrap();
    let counted: f64 = world.beings().map(|heron| heron.number("catch").unwrap()).sum();
    assert!(catches.len() >= 6 && counted == catches.len() as f64, "{counted}: {catches:?}");
    for catch in catches {
        let depth: f64 = catch.rsplit(' ').nth(3).unwrap().parse().unwrap();
        assert!((0.2..0.6).contains(&depth), "{catch}");
    }
}
