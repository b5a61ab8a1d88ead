//! The aquarium. What takes days to show is in its `expect.toml`.

mod away;
#[cfg(feature = "save")]
mod files;
mod keeper;
mod life;
mod running;

use liveling::{Argument, Being, Input, Options, World};

/// Any script, emoji, quotes, markup, blanks of a sentence, and white space at the ends.
const ODD: &str = " <b>\"Grüße\"</b> '猫' שלום 👩‍👩‍👧 {self} &amp; \\n";

/// The aquarium with these changes to its files, at this date.
fn tank_at(date: &str, changes: &str) -> World {
    let rules = liveling::load_text("tank", &format!("extends = 'aquarium'\n{changes}"));
    let options = Options::default().with_clock(date.parse().unwrap());
    World::spawn(rules.unwrap_or_else(|mistakes| panic!("{mistakes}")), options).unwrap()
}

fn tank(changes: &str) -> World {
    tank_at("2026-06-01T12:00:00Z", changes)
}

fn of_kind<'a>(world: &'a World, kind: &'a str) -> impl Iterator<Item = Being<'a>> {
    world.all().filter(move |being| being.kind() == kind)
}

fn mean(world: &World, field: &str) -> f64 {
    let values: Vec<_> = of_kind(world, "fish").map(|fish| fish.number(field).unwrap()).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn action(name: &str) -> Input {
    Input::new("keeper", name)
}

fn text(text: &str) -> Argument {
    Argument::Text(text.into())
}

fn plant(world: &mut World, note: &str) {
    world.send(&action("plant").with("note", text(note))).unwrap();
}

fn notes(world: &World) -> Vec<String> {
    let mut notes: Vec<_> = of_kind(world, "coral").filter_map(|c| c.describe("note")).collect();
    notes.sort();
    notes
}

fn set_clock(world: &mut World, date: &str) {
    world.send(&Input::clock(date.parse().unwrap(), true)).unwrap();
}
