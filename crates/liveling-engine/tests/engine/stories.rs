//! Stories: patterns over events, with their variables, windows and biographies.

use crate::harness::{load, spawn};
use crate::observer::Observer;
use liveling_engine::{Story, World};
use std::fmt::Write;

/// Four hens who give the events of a script such as `1 rob ann bea`: time, name and parties.
fn play(script: &str, stories: &str) -> String {
    let mut text = String::from("kinds.hen.fields.rank = 0\n");
    for (name, rank) in ["ann", "bea", "cat", "dot"].into_iter().zip(1..) {
        writeln!(text, r#"cast.{name} = {{ kind = "hen", fields.rank = {rank} }}"#).unwrap();
    }
    let unused = "9999 rob ann, 9999 repay ann, 9999 hug ann";
    for (line, index) in script.split(',').chain(unused.split(',')).zip(0..) {
        let words: Vec<_> = line.split_whitespace().collect();
        let [time, event, actor, about @ ..] = &words[..] else { panic!("{line}") };
        let step = format!(r#"{{ emit = "{event}", about = {about:?} }}"#);
        let rule = format!(r#"who = "{actor}", when = "time >= {time} s", steps = {step}"#);
        writeln!(text, "on.line{index} = {{ {rule} }}").unwrap();
    }
    text + stories
}

const REVENGE: &str = r#"
    [stories.revenge]
    within = "10 s"
    tell = "{owner} gets back at {thief}."
    events = [
        { event = "rob", who = ["thief", "owner"], tell = "{thief} robbed {owner}." },
        { unless = "hug", who = ["owner", "thief"], any_order = true },
        { event = "repay", who = ["owner", "thief"] },
    ]
"#;

fn stories(world: &mut World, seconds: u32) -> Vec<Story> {
    let mut told = Vec::new();
    for _ in 0..seconds * 30 {
        world.step();
        told.extend(world.events().filter_map(|event| event.story()));
    }
    told
}

/// Each story's time and words.
#[track_caller]
fn told(script: &str, plots: &str) -> Vec<String> {
    let told = stories(&mut spawn(&play(script, plots)), 40);
    told.iter().map(|story| format!("{} {}", story.time, story.text)).collect()
}

const NOTHING: [&str; 0] = [];

#[test]
fn a_match_is_an_event_with_its_causes_and_goes_into_each_biography() {
    let mut world = spawn(&play("1 rob ann bea, 4 repay bea ann", REVENGE));
    let events = world.run(5.0);
    let [ann, bea] = ["ann", "bea"].map(|name| world.named(name).id());
    let last = events.last().unwrap();
    assert_eq!((&*last.name, last.time, &*last.text), ("revenge", 4.0, "bea gets back at ann."));

    let biography = world.named("ann").biography();
    assert_eq!(biography, world.named("bea").biography());
    assert_eq!(world.named("cat").biography(), []);
    let [story] = &biography[..] else { panic!("{biography:?}") };
    assert_eq!((&story.text, &story.who), (&last.text, &vec![ann, bea]));
    let causes: Vec<_> =
        story.causes.iter().map(|c| (c.time, &*c.event, &*c.text, &c.who[..])).collect();
    assert_eq!(causes[0], (1.0, "rob", "ann robbed bea.", &[ann, bea][..]));
    assert_eq!(causes[1..], [(4.0, "repay", "bea and ann: repay.", &[bea, ann][..])]);
}

#[test]
fn it_needs_the_same_beings_in_the_same_parts_and_in_order() {
    for script in [
        "1 rob ann bea, 2 repay bea cat",
        "1 rob ann bea, 2 repay cat ann",
        "1 rob ann bea, 2 repay ann bea",
        "1 repay bea ann, 2 rob ann bea",
        "1 rob ann, 2 repay bea ann",
        "1 rob ann ann, 2 repay ann ann",
    ] {
        assert_eq!(told(script, REVENGE), NOTHING, "{script}");
    }
    let woven = "1 rob ann bea, 2 rob ann cat, 3 repay cat ann, 4 repay bea ann, 5 repay bea ann";
    assert_eq!(told(woven, REVENGE), ["3 cat gets back at ann.", "4 bea gets back at ann."]);
}

#[test]
fn the_window_runs_from_the_latest_beginning() {
    assert_eq!(told("1 rob ann bea, 11 repay bea ann", REVENGE).len(), 1);
    assert_eq!(told("1 rob ann bea, 11.1 repay bea ann", REVENGE), NOTHING);
    assert_eq!(told("1 rob ann bea, 9 rob ann bea, 18 repay bea ann", REVENGE).len(), 1);
}

#[test]
fn an_unless_spoils_only_the_match_that_it_falls_in() {
    let count = |hug| told(&format!("2 rob ann bea, {hug}, 6 repay bea ann"), REVENGE).len();
    assert_eq!(["3 hug ann bea", "3 hug bea ann"].map(count), [0, 0]);
    assert_eq!(["1 hug ann bea", "3 hug ann cat", "7 hug ann bea"].map(count), [1, 1, 1]);
}

#[test]
fn conditions_read_the_variables_and_self_is_the_hero() {
    let plot = r#"
        [stories.upset]
        within = "10 s"
        hero = "low"
        tell = "{low} robs {high}."
        events = { event = "rob", who = ["low", "high"], when = "rank + 1 < high.rank" }
    "#;
    assert_eq!(told("1 rob ann bea, 2 rob dot ann, 3 rob bea dot", plot), ["3 bea robs dot."]);
}

#[test]
fn after_and_cooldown_hold_a_story_back() {
    let plot = r#"
        [stories.fond]
        within = "9 s"
        cooldown = "15 s"
        tell = "{one} is fond."
        events = [{ event = "hug", who = "one" }, { event = "hug", who = "one", after = "5 s" }]
    "#;
    let script = [1, 3, 7, 9, 15, 20, 26].map(|time| format!("{time} hug ann")).join(",");
    assert_eq!(told(&script, plot), ["7 ann is fond.", "26 ann is fond."]);
}

#[test]
fn a_part_that_one_has_taken_stays_open_to_others() {
    let plot = r#"
        [stories.avenged]
        within = "20 s"
        tell = "{friend} avenges {owner}."
        events = [
            { event = "rob", who = ["_", "owner"] },
            { event = "hug", who = ["friend", "owner"] },
            { event = ["repay", "rob"], who = ["friend", "_", "owner"] },
        ]
    "#;
    let script = "1 rob ann bea, 2 hug cat bea, 3 hug dot bea, 4 repay dot ann bea";
    assert_eq!(told(script, plot), ["4 dot avenges bea."]);
}

#[test]
fn a_scene_fits_in_any_order_and_is_told_once() {
    let mut world = spawn(
        r#"
        kinds.hen.count = 2
        scenes.chat = { roles = { a = "hen", b = "hen" }, cooldown = "9 s", steps = { wait = "1 s" } }
        [stories.friends]
        within = "1 min"
        cooldown = "1 h"
        tell = "{one} and {other} are friends."
        events = [{ event = "chat", who = ["one", "other"] }, { event = "chat", who = ["other", "one"] }]
        "#,
    );
    let told = stories(&mut world, 60);
    assert_eq!(told.len(), 1);
    assert!((10.0..13.0).contains(&told[0].time));
}

#[test]
fn a_biography_keeps_a_rare_story_among_many_common_ones() {
    let hugs = (3..30).map(|time| format!("{time} hug ann cat")).collect::<Vec<_>>().join(",");
    let common = r#"stories.warm = { within = "1 s", tell = "Aw.", events = { event = "hug", who = "one" } }"#;
    let script = format!("1 rob ann bea, 2 repay bea ann, {hugs}");
    let mut world = spawn(&play(&script, &format!("{common}{REVENGE}")));
    world.run(40.0);
    let times: Vec<_> = world.named("ann").biography().iter().map(|story| story.time).collect();
    assert_eq!(times, [2.0, 27.0, 28.0, 29.0]);
}

#[test]
fn one_who_has_gone_is_someone_and_hands_nothing_to_a_newcomer() {
    let leaves = r#"on.leaves = { who = "bea", when = "time > 3 s", steps = { remove = "self" } }
        on.hatches = { who = "cat", when = "time > 4 s", steps = { spawn = "hen" } }"#;
    let mut world = spawn(&play("1 rob ann bea, 2 repay bea ann", &format!("{leaves}{REVENGE}")));
    world.run(5.0);
    assert_eq!(world.named("ann").biography()[0].text, "Someone gets back at ann.");
    assert_eq!(world.beings().count(), 4);
    assert_eq!(world.beings().filter(|being| !being.biography().is_empty()).count(), 1);
}

#[test]
fn a_story_survives_a_snapshot_and_an_edit_that_keeps_its_shape() {
    let script = "1 rob ann bea, 2 repay bea ann, 3 rob cat dot, 6 repay dot cat";
    let mut world = spawn(&play(script, REVENGE));
    world.run(4.0);
    let snapshot = world.snapshot();
    let resume = |plots: &str| {
        let mut resumed = World::restore(load(&play(script, plots)).unwrap(), &snapshot).unwrap();
        resumed.run(3.0);
        let told = ["ann", "cat"].into_iter().flat_map(|name| resumed.named(name).biography());
        (told.map(|story| story.text).collect::<Vec<_>>(), resumed.hash())
    };
    world.run(3.0);
    assert_eq!(resume(REVENGE).1, world.hash());
    let first = r#"stories.warm = { within = "1 s", tell = "Aw.", events = { event = "hug", who = "one" } }"#;
    let reworded = format!("{first}{}", REVENGE.replace("gets back at", "repays"));
    assert_eq!(resume(&reworded).0, ["bea repays ann.", "dot repays cat."]);
    assert_eq!(resume(&REVENGE.replace("\"repay\"", "\"hug\"")).0, NOTHING);
    assert_eq!(resume("").0, NOTHING);
}

#[test]
fn mistakes_in_a_story_are_named() {
    let beat = r#"{ event = "repay", who = ["owner", "thief"] },"#;
    let heard = "on.gloat = { who = \"hens\", event = \"revenge\", steps = { jump = \"1 m\" } }\n[stories.revenge]";
    for (from, to, message) in [
        ("[stories.revenge]", heard, "stories only observe"),
        ("stories.revenge", "stories.rob", "`rob` is the name of an event"),
        ("\"repay\"", "\"repai\"", "did you mean `repay`?"),
        ("\"10 s\"", "\"10 m\"", "time"),
        ("{owner} gets", "{owner.rank} gets", "only its variables"),
        (beat, r#"{ event = "repay", who = ["a", "b"] },"#, "needs a hero"),
        (beat, r#"{ event = "repay", who = ["thief", "a", "b", "c"] },"#, "at most 4 variables"),
        (beat, r#"{ event = "repay", who = "thief", after = "1 min" },"#, "add up to more"),
        (beat, &beat.repeat(4), "from 1 to 4 events"),
        (beat, "", "goes between two events"),
        (r#""hug", who = ["owner""#, r#""hug", who = ["ownr""#, "did you mean `owner`?"),
    ] {
        let text = play("1 hug ann", &REVENGE.replace(from, to));
        let found = load(&text).err().map(|mistakes| mistakes.to_string()).unwrap_or_default();
        assert!(found.contains(message), "{to}: {found}");
    }
}

#[test]
fn a_cooldown_outlasts_a_full_biography() {
    let story = |(index, event): (usize, &str)| {
        let events = format!("{{ event = '{event}', who = 'one' }}");
        format!(
            "stories.s{index} = {{ within = '1 s', cooldown = '1 h', tell = 'So.', events = {events} }}\n"
        )
    };
    let plots: String =
        ["rob", "hug", "repay", "nod", "bow", "hum"].into_iter().enumerate().map(story).collect();
    let script = "1 rob ann, 2 hug ann, 3 repay ann, 4 nod ann, 5 bow ann, 6 hum ann, 7 rob ann";
    assert_eq!(stories(&mut spawn(&play(script, &plots)), 10).len(), 6);
}
