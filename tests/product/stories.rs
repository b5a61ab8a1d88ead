//! The heath's stories, and what a viewer and a script get of a story.

use crate::harness::{Folder, shipped};
use crate::observer::Observer;
use liveling::{Options, World};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_view::{Control, MeshCache, View};
use std::collections::BTreeSet;

const HEATH: [&str; 5] =
    ["friendship", "outcast_taken_in", "reputation", "revenge", "rivals_make_up"];

#[test]
fn ten_minutes_of_the_heath_tell_a_few_stories_whose_causes_happened() {
    let mut kinds = BTreeSet::new();
    for seed in 1..=3 {
        let (mut world, mut stories, mut events) =
            (shipped("heath", seed, 1), Vec::new(), Vec::new());
        while world.time() < 600.0 {
            world.step();
            stories.extend(world.events().filter_map(|event| event.story()));
            events.extend(
                world
                    .events()
                    .map(|event| (event.time(), event.name().to_owned(), event.who().to_vec())),
            );
        }
        assert!((1..=60).contains(&stories.len()), "seed {seed} has {} stories", stories.len());
        for cause in stories.iter().flat_map(|story| &story.causes) {
            let mut then =
                events.iter().filter(|event| event.0 == cause.time && event.1 == cause.event);
            assert!(then.any(|event| cause.who.iter().all(|id| event.2.contains(id))), "{cause:?}");
        }
        kinds.extend(stories.into_iter().map(|story| story.name));
    }
    assert_eq!(Vec::from_iter(kinds), HEATH);
}

#[test]
fn the_heath_moves_the_same_without_its_stories() {
    let off: String = HEATH.map(|name| format!("stories.{name} = false\n")).concat();
    let rules = liveling::load_text("heath", &format!("extends = 'heath'\n{off}")).unwrap();
    let (mut with, mut without) =
        (shipped("heath", 1, 1), World::spawn(rules, Options::default()).unwrap());
    let (told, events): (Vec<_>, Vec<_>) =
        with.run(360.0).into_iter().partition(|event| HEATH.contains(&&*event.name));
    assert!(!told.is_empty());
    assert!(events == without.run(360.0));
    assert!(with.all().map(|one| one.position()).eq(without.all().map(|one| one.position())));
}

const GREETING: &str = r#"
    extends = "meadow"
    [stories.hello]
    within = "1 s"
    tell = "{one} knows {other}."
    events = { event = "greet", who = ["one", "other"], tell = "They met." }
"#;

#[test]
fn the_director_prefers_those_in_a_story_just_told() {
    let rules = liveling::load_text("test", GREETING).unwrap();
    let mut world = World::spawn(rules, Options::default()).unwrap();
    let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
    let story = (0..9000).find_map(|_| {
        world.step();
        world.events().find_map(|event| event.story())
    });
    let who = story.unwrap().who;
    // By now the greeting itself, which the camera also likes, is over.
    let later = world.run(5.0).into_iter().filter(|event| event.name == "hello");
    let who: Vec<_> = later.flat_map(|event| event.who).chain(who).map(|id| id.number()).collect();
    for _ in 0..20 {
        view.control(observed(&world), Control::Release);
        assert!(
            who.contains(&view.frame(observed(&world), &mut mesh_cache).camera.subject.unwrap())
        );
    }
}

#[test]
fn only_a_storys_line_of_events_has_causes() {
    let folder = Folder::new();
    folder
        .write("hello.toml", GREETING)
        .succeeds("run hello.toml --for 3min --events events.jsonl");
    let text = folder.read("events.jsonl");
    let lines = text.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let (stories, others): (Vec<_>, Vec<_>) = lines.partition(|line| line["event"] == "hello");
    assert!(others.iter().all(|line| line.get("causes").is_none()));
    let (time, who) = (&stories[0]["time"], &stories[0]["who"]);
    let cause =
        serde_json::json!({"event": "greet", "time": time, "text": "They met.", "who": who});
    assert_eq!(stories[0]["causes"][0], cause);
}
