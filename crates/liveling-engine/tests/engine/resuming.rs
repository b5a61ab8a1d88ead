//! Activities that go on after something has broken into them.

use crate::harness::*;
use crate::observer::*;

const YARD: &str = r#"
kinds.worker = { top_speed = "5 m/s", walk = 1, fields.done = false, mind.ladder = ["saw"] }
cast.ada = { kind = "worker", at = [0, 0] }
on.is_called = { who = "worker", event = "created", steps = [{ wait = "3 s" }, { do = "chat" }] }
[activities]
chat.steps = [{ go = [0, 5] }, { wait = "2 s" }]
[activities.saw]
when = "not done"
resumes = true
steps = [{ emit = "set_up" }, { go = [5, 0] }, { wait = "10 s" }, { emit = "sawn" }, { set = "done", to = true }]
cleanup = [{ emit = "tidied" }]
"#;

#[test]
fn it_walks_back_and_does_only_what_was_left() {
    let mut world = spawn(YARD);
    let mut happenings = world.run(4.0);
    assert_eq!(world.named("ada").activity(), Some("chat"));
    happenings.extend(world.run(20.0));
    let order: Vec<_> = happenings.iter().map(|it| &*it.name).collect();
    assert_eq!(order, ["saw", "set_up", "chat", "sawn", "tidied"]);
    assert!(distance(world.named("ada").position(), [5.0, 0.0, 0.0]) < 0.3);
    // The 11.3 s of the job, the 2 s of the chat, and two walks of under 2 s.
    assert_near(times(&happenings, "sawn")[0], 16.9, 0.7);
}

#[test]
fn without_the_key_it_starts_again() {
    let happenings = spawn(&YARD.replace("resumes = true", "")).run(24.0);
    assert_eq!(times(&happenings, "set_up").len(), 2);
}

#[test]
fn a_walk_that_a_scene_breaks_into_goes_on_and_the_seat_is_kept() {
    let text = r#"
        kinds.bench = { thing = true, count = 1, at = [15, 0], offers.sit.capacity = 1 }
        kinds.walker = { top_speed = "2 m/s", walk = 1, mind.ladder = [] }
        cast = { ada = { kind = "walker", at = [0, 0] }, bo = { kind = "walker", at = [3, 1] } }
        activities.sit = { resumes = true, steps = [{ go = "target" }, { emit = "sat" }, { wait = "1 h" }] }
        scenes.nod = { roles = { one = "ada", other = "bo" }, apart = "2 m", cooldown = "1 h", steps = [{ wait = "3 s" }] }"#;
    let mut world = spawn(text);
    let happenings = world.run(15.0);
    let order: Vec<_> = happenings.iter().map(|it| &*it.name).collect();
    assert_eq!(order, ["sit", "nod", "sat"]);
    assert_eq!(happenings[2].who, [world.named("ada").id()]);
}

#[test]
fn an_edit_meanwhile_runs_its_clean_up_and_nothing_is_left_held() {
    let text = YARD.replace("{ emit = \"tidied\" }", "{ set = 'done', to = true }");
    let mut world = spawn(&text);
    world.run(4.0);
    let edited = world.revise(load(&text.replace("10 s", "9 s")).unwrap()).unwrap();
    assert_eq!(field(&edited, "ada", "done"), "yes");
}

#[test]
fn a_snapshot_goes_on_while_it_is_set_aside() {
    assert_resumes_at_any_step(YARD, 330);
}
