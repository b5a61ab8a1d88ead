//! A visitor who comes back is the same being.

use crate::harness::{field, load, spawn, spawn_with};
use crate::observer::{Observer, times};
use liveling_engine::{Id, Input, Options, World};
use liveling_sim::world::ANONYMOUS;

const YARD: &str = r#"
[bonds]
fields.liking = { range = [-1, 1] }

[memories.fed]
tell = "Was fed by {about}."

[kinds.visitor]
top_speed = "2 m/s"
at = [0, 5]
fields = { coins = 0, beats = 0, motto.type = "text", humming.type = "handle" }

[on.gets_a_purse]
who = "visitors"
event = "created"
steps = { add = 10, to = "coins" }

[on.heart]
who = "visitors"
event = "created"
steps = { repeat = [{ wait = "1 s" }, { add = 1, to = "beats" }] }

[kinds.cat]
count = 1
names = ["Tom"]
bonds = 2
memories = 4

[actions.feed]
takes.motto = { type = "text", optional = true }
steps = [{ add = -1, to = "coins" }, { set = "self.motto", to = "motto" }]

[on.eats]
who = "cats"
event = "feed"
within = "1000 m"
steps = [{ wait = "1 s" }, { remember = "fed", about = "actor" }, { add = 0.25, to = "bond(actor).liking" }]

[actions.vanish]
steps = { remove = "self" }
"#;

fn act(world: &mut World, visitor: &str, action: &str) -> Option<Id> {
    world.send(&Input::new(visitor, action)).unwrap().id
}

/// Each of the cat's bonds: whom it is toward, how much it likes them, and what it remembers.
fn ties(world: &World) -> Vec<(String, f64, String)> {
    let bonds = world.explain(world.named("Tom").id()).unwrap().bonds.into_iter();
    let texts =
        |tie: &liveling_engine::Tie| tie.memories.iter().map(|it| it.text.clone()).collect();
    bonds.map(|tie| (tie.toward.name.clone(), tie.fields[0].1, texts(&tie))).collect()
}

/// Ann has fed the cat and left, and the cat has eaten since.
fn after_anns_visit(text: &str) -> (World, Id) {
    let mut world = spawn(text);
    world.send(&Input::new("ann", "feed").with("motto", "Onward")).unwrap();
    let ann = world.visitor("ann").unwrap();
    act(&mut world, "ann", "leave");
    world.run(21.0);
    (world, ann)
}

#[track_caller]
fn assert_ann_is_remembered(world: &mut World, ann: Id) {
    assert_eq!((world.get(ann).map(drop), world.visitors().count()), (None, 0));
    assert_eq!(ties(world), [("ann".into(), 0.25, "Was fed by ann.".into())]);
    assert_ne!(act(world, "bo", "join"), Some(ann));
    assert_eq!(act(world, "ann", "join"), Some(ann));
    assert_eq!(world.get(ann).unwrap().position(), [0.0, 0.0, 5.0]);
    assert_eq!(field(world, "ann", "motto"), "Onward");
    act(world, "ann", "feed");
    assert_eq!(times(&world.run(3.5), "join").len(), 2);
    assert_eq!(ties(world), [("ann".into(), 0.5, "Was fed by ann.".into())]);
    assert_eq!((world.number("ann", "coins"), world.number("ann", "beats")), (8.0, 3.0));
}

#[test]
fn one_who_leaves_is_still_named_and_comes_back_with_all_they_had() {
    let (mut world, ann) = after_anns_visit(YARD);
    assert_ann_is_remembered(&mut world, ann);
}

#[test]
fn one_who_is_away_outlasts_a_resume_an_edit_and_an_import() {
    let (mut world, ann) = after_anns_visit(YARD);
    let snapshot = world.snapshot();
    let mut resumed = World::restore(world.rules().clone(), &snapshot).unwrap();
    assert_eq!((resumed.migration(), resumed.hash()), (None, world.hash()));

    let edited = load(&YARD.replace("coins = 0,", "hat = 7, coins = 0,")).unwrap();
    let mut migrated = World::restore(edited.clone(), &snapshot).unwrap();
    assert_eq!(migrated.migration(), Some(&[][..]));
    let again = World::restore(edited.clone(), &migrated.snapshot()).unwrap();
    assert_eq!(again.migration(), None);
    let mut revised = world.revise(edited).unwrap();
    let mut imported = liveling_engine::import(&spawn(YARD), &snapshot).unwrap();

    for world in [&mut world, &mut resumed, &mut migrated, &mut revised, &mut imported] {
        assert_ann_is_remembered(world, ann);
    }
    assert_eq!(resumed.hash(), world.hash());
    assert_eq!((migrated.number("ann", "hat"), revised.number("ann", "hat")), (7.0, 7.0));
}

#[test]
fn leaving_and_joining_in_one_step_does_not_run_a_rule_twice() {
    let mut world = spawn(YARD);
    for action in ["join", "leave", "join", "leave", "join"] {
        act(&mut world, "ann", action);
    }
    world.run(2.5);
    assert_eq!((world.number("ann", "coins"), world.number("ann", "beats")), (10.0, 2.0));
}

#[test]
fn one_who_is_removed_is_gone_for_good() {
    let (mut world, ann) = after_anns_visit(YARD);
    act(&mut world, "ann", "vanish");
    world.run(1.0);
    assert_ne!(act(&mut world, "ann", "join"), Some(ann));
    assert_eq!(ties(&world)[0].2, "Was fed by someone.");
}

#[test]
fn a_thousand_are_remembered_and_strangers_are_forgotten_first() {
    let (mut world, ann) = after_anns_visit(YARD);
    let pass = |number: u32| {
        let id = act(&mut world, &number.to_string(), "join");
        act(&mut world, &number.to_string(), "leave");
        world.step();
        id
    };
    let ids: Vec<_> = (0..1500).map(pass).collect();
    assert!(ids.iter().flatten().all(|id| id.number() as u32 <= 1001));
    let mut world = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
    assert_eq!(world.migration(), None);
    assert_eq!(act(&mut world, "ann", "join"), Some(ann));
    assert_ne!(act(&mut world, "500", "join"), ids[500]);
    assert_eq!(act(&mut world, "501", "join"), ids[501]);
}

#[test]
fn a_name_from_a_list_is_kept_on_coming_back_to_another_patch() {
    let text =
        "ground.size = ['10 m', '10 m']\nkinds.visitor.names = ['A', 'B', 'C', 'D', 'E', 'F', 'G']";
    let mut world = spawn_with(text, Options::default().with_scale(9));
    let id = act(&mut world, "ann", "join").unwrap();
    let name = world.get(id).unwrap().name();
    for at in [[-100, -100], [100, -100], [100, 100], [0, 100]] {
        act(&mut world, "ann", "leave");
        world.send(&Input::new("ann", "join").with("at", at)).unwrap();
        assert_eq!(world.get(id).unwrap().name(), name);
    }
}

#[test]
fn an_anonymous_visitor_goes_by_a_number_of_their_own() {
    let mut world = spawn(YARD);
    for (key, name) in [("x", "Visitor 1"), ("y", "Visitor 2"), ("x", "Visitor 1")] {
        let key = format!("{ANONYMOUS}{key}");
        let id = act(&mut world, &key, "join").unwrap();
        assert_eq!(world.get(id).unwrap().name(), name);
        act(&mut world, &key, "leave");
    }
}
