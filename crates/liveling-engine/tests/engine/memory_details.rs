//! What formulas read of a memory, and matters that are settled.

use crate::harness::*;
use crate::observer::*;
use liveling_engine::{Input, World};

const STREET: &str = r#"
memories.theft = { separate = true, hearsay = 1 }
kinds.visitor.at = [3, 4]
cast = { ada.kind = "person", bo.kind = "person", purse = { kind = "person", thing = true } }
on.sees = { who = "ada", event = "steal", within = "99 m", steps = [{ remember = "theft", about = "actor", with = "purse" }] }
on.tells = { who = "ada", every = "1 s", steps = [{ gossip = "bo" }] }
on.arrests = { who = "bo", every = "1 s", steps = [{ if = "open", then = [{ emit = "arrest" }, { settle = "theft", about = "thief" }, { forget = "theft", about = "thief", if = "forgets" }] }] }
dials.forgets = false
actions.steal.steps = []
[kinds.person]
bonds = 4
memories = 4
[kinds.person.derive]
thief = "first(visitors)"
open = "recall(theft, thief).settled == false"
from = "recall(theft, thief).source"
what = "recall(theft, thief).other"
where = "recall(theft, thief).place"
ago = "date - recall(theft, thief).happened"
saw = "recall(theft, thief).firsthand"
"#;

fn arrests_after_a_theft(world: &mut World) -> usize {
    world.send(&Input::new("ann", "steal")).unwrap();
    times(&world.run(10.0), "arrest").len()
}

#[test]
fn a_listener_knows_what_where_when_and_from_whom_also_after_an_edit() {
    let mut world = spawn(STREET);
    arrests_after_a_theft(&mut world);
    let edited = world.revise(load(&STREET.replace("99 m", "98 m")).unwrap()).unwrap();
    for world in [world, edited] {
        let details =
            ["what", "where", "ago", "from", "saw", "open"].map(|name| field(&world, "bo", name));
        assert_eq!(details, ["purse", "[3 m, 4 m]", "10 s", "ada", "no", "no"]);
        assert_eq!(field(&world, "ada", "saw"), "yes");
    }
}

#[test]
fn each_theft_has_one_arrest_even_if_the_guard_forgets() {
    for text in [
        STREET.into(),
        STREET.replace("forgets = false", "forgets = true"),
        STREET.replace("separate = true,", ""),
    ] {
        let mut world = spawn(&text);
        assert_eq!([(); 3].map(|()| arrests_after_a_theft(&mut world)), [1; 3]);
        let kept = world.explain(world.named("ada").id()).unwrap().bonds[0].memories.len();
        assert_eq!(kept, if text.contains("separate") { 3 } else { 1 });
    }
}
