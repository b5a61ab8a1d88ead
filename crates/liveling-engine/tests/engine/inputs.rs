//! Visitors, their actions, and dials.

use crate::harness::{field, load, spawn, timeline};
use crate::observer::{Observer, assert_near};
use liveling_compiler::Source;
use liveling_engine::{Argument, Input, Options, World, compile};

const INN: &str = r#"
    dials.guests = { value = 2, range = [0, 9], whole = true }
    kinds.cat = { count = "guests", fields.note.type = "text", fields.mood.type = ["calm", "cross"] }
    kinds.visitor = { top_speed = "5 m/s", walk = 0.2 }
    on.goodbye = { who = "visitors", event = "leave", steps = { emit = "bye" } }
    [actions.pet]
    takes = { cat = "cat", note = "text", mood = ["calm", "cross"], long = { type = "time", range = ["1 s", "1 min"] } }
    steps = [{ set = "cat.note", to = "note" }, { set = "cat.mood", to = "mood" }]
"#;

fn text(text: &str) -> Argument {
    Argument::Text(text.into())
}

fn pet() -> Input {
    let input = Input::new("ann", "pet").with("cat", Argument::Number(1.0));
    input
        .with("note", text("<b>猫</b> {self}"))
        .with("mood", text(" Cross"))
        .with("long", text("3 s"))
}

#[test]
fn a_visitor_joins_walks_runs_stands_and_leaves() {
    let mut world = spawn(INN);
    let at = Argument::Vector(vec![-9.0, 0.0, 2.0]);
    world.send(&Input::new("ann", "join").with("at", at)).unwrap();
    assert_eq!(world.named("ann").position(), [-9.0, 0.0, 2.0]);
    for (pace, speed) in [(1.0, 1.0), (2.0, 5.0), (0.0, 0.0)] {
        let east =
            Input::new("ann", "move").with("direction", Argument::Vector(vec![3.0, 0.0, 0.0]));
        world.send(&east.with("pace", Argument::Number(pace))).unwrap();
        world.run(2.0);
        assert_near(world.named("ann").velocity()[0], speed, 1e-4);
    }
    world.send(&Input::new("ann", "leave")).unwrap();
    assert_eq!((world.visitor("ann"), world.being_count()), (None, 2));
}

#[test]
fn what_a_visitor_does_as_they_leave_still_happens() {
    let mut world = spawn(INN);
    world.send(&pet()).unwrap();
    world.send(&Input::new("ann", "leave")).unwrap();
    assert_eq!(timeline(&world.run(1.0), &["join", "pet", "bye"]), "join@0 pet@0 bye@0");
    assert_eq!(field(&world, "cat 2", "note"), "<b>猫</b> {self}");
    assert_eq!(field(&world, "cat 2", "mood"), "cross");
}

#[test]
fn a_refused_input_says_why_and_changes_nothing() {
    let mut world = spawn(INN);
    let before = world.hash();
    for (input, why) in [
        (Input::new("ann", "pat"), "did you mean `pet`?"),
        (Input::new("ann", "pet"), "it needs `cat`"),
        (Input::new("", "join"), "`visitor` must be 1 to 64 characters"),
        (pet().with("cat", Argument::Number(7.0)), "nothing of the right kind has the id 7"),
        (pet().with("long", text("2 min")), "from 1 s to 60 s, not to 120 s"),
        (pet().with("long", text("2 m")), "expected a time"),
        (pet().with("long", Argument::Number(f64::NAN)), "expected a time"),
        (pet().with("mood", text("glad")), "one of `calm`, `cross`"),
        (pet().with("note", text(&"é".repeat(2001))), "at most 2000 characters"),
        (pet().with("nose", text("")), "did you mean `note`?"),
        (Input::new("ann", "join").with("at", Argument::Vector(vec![1e300, 0.0])), "a point"),
        (Input::dial("guests", Argument::Number(10.0)), "from 0 to 9"),
        (Input::dial("guest", Argument::Number(1.0)), "did you mean `guests`?"),
    ] {
        let refusal = world.send(&input).unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
        assert_eq!(world.hash(), before, "{refusal}");
    }
}

#[test]
fn a_dial_that_is_set_before_spawning_decides_a_count() {
    let options = Options::default().with_dial("guests", "4.6");
    assert_eq!(World::spawn(load(INN).unwrap(), options).unwrap().being_count(), 5);
}

#[test]
fn a_world_changes_any_one_key_of_a_dial_that_it_inherits() {
    for (change, cats) in [("= 4", 4), (".label = 'Cats'", 2), (".whole = false", 2)] {
        let files = vec![("own.toml".into(), format!("extends = 'inn'\ndials.guests {change}"))];
        let rules = compile(&Source::new("own", files, &[("inn/world.toml", INN)]), &[]);
        assert_eq!(World::spawn(rules.unwrap(), Options::default()).unwrap().being_count(), cats);
    }
}
