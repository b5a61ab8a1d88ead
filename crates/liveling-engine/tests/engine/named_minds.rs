//! Minds as values, and those of the `minds` package on open ground.

use crate::harness::{load, spawn};
use crate::observer::{Observer, assert_near, distance, times};
use liveling_engine::World;

const CLUCKING: &str = r#"kinds.hen.fields.clucks = 100
minds.cluck.takes = { by = "number", pause = { type = "time", value = "1 s" } }
minds.cluck.fields = { clucks = 0, bonus = 0 }
minds.cluck.ladder = ["cluck"]
minds.cluck.activities.cluck.steps = [{ wait = "pause" }, { add = "by", to = "clucks" }]
minds.cluck.on.pleased = { event = "finished", steps = [{ add = "by", to = "bonus" }] }
"#;

#[test]
fn each_kind_sets_its_own_dials_and_they_are_read_afresh() {
    let mut world = spawn(&format!(
        r#"{CLUCKING}
        cast.ada = {{ kind = "hen", mind = "cluck(1)" }}
        cast.bea = {{ kind = "hen", mind = "cluck(ada.bonus, pause: 2.2 s)" }}
        cast.mute = {{ kind = "hen" }}"#
    ));
    world.run(5.0);
    // The kind's own start for a field wins over the mind's.
    assert_eq!(world.number("ada", "clucks"), 104.0);
    assert_eq!(world.number("bea", "clucks"), 100.0 + 2.0 + 4.0);
    assert_eq!(world.named("mute").number("bonus"), None);
}

#[test]
fn a_wrong_call_is_one_mistake_at_the_call() {
    for (call, words) in [
        ("cluk(1)", "did you mean `cluck`?"),
        ("cluck(1, paws: 2 s)", "takes no `paws`"),
        ("cluck(1, pause: 2 m)", "expected a time"),
        ("cluck", "write `cluck(by, pause: …)`"),
        ("1 + 1", "expected a mind"),
    ] {
        let text = format!("{CLUCKING}kinds.hen.mind = '{call}'");
        let mistakes = load(&text).expect_err(call);
        let found: Vec<_> = mistakes.iter().collect();
        assert!(
            matches!(found[..], [it] if it.line == 7 && it.message.contains(words)),
            "{mistakes}"
        );
    }
}

fn field(cast: &str) -> World {
    spawn(&format!(
        r#"use = ["minds"]
        ground.size = ["40 m", "40 m"]
        kinds.dog = {{ top_speed = "3.5 m/s", radius = "0.3 m" }}
        kinds.post.thing = true
        {cast}"#
    ))
}

fn gap(world: &World, one: &str, other: &str) -> f32 {
    distance(world.named(one).position(), world.named(other).position())
}

#[test]
fn a_follower_keeps_pace_without_stopping_and_goes_home_when_left_alone() {
    let mut world = field(
        r#"cast.rex = { kind = "dog", at = [-19, 0], mind = "follow(man, keep: 4 m)" }
        cast.man = { kind = "dog", at = [-15, 0], mind.ladder = ["cross"] }
        activities.cross.steps = [{ go = [15, 0] }, { wait = "10 s" }, { remove = "self" }]"#,
    );
    world.run(5.0);
    for _ in 0..150 {
        world.run(0.1);
        assert_near(gap(&world, "rex", "man"), 4.0, 0.5);
        assert_near(world.named("rex").speed(), 1.4, 0.3);
    }
    world.run(8.0);
    assert_near(gap(&world, "rex", "man"), 4.0, 0.3);
    assert_eq!(world.named("rex").speed(), 0.0);
    world.run(40.0);
    assert!(distance(world.named("rex").position(), [-19.0, 0.0, 0.0]) < 0.5);
}

#[test]
fn one_who_flees_gets_out_of_a_corner() {
    let mut world = field(
        r#"cast.rex = { kind = "dog", at = [19, 19], mind = "flee(man)" }
        cast.man = { kind = "dog", at = [16, 16] }"#,
    );
    world.run(12.0);
    for _ in 0..60 {
        assert!(gap(&world, "rex", "man") > 6.9);
        world.run(1.0);
    }
}

#[test]
fn a_patrol_goes_round_and_a_grazer_visits_every_spot() {
    let mut world = field(
        r#"kinds.post.count = 4
        kinds.post.at = "direction(index * 90 deg) * 3 m"
        cast.rex = { kind = "dog", at = [6, 0], mind = "patrol(centre, at: 6 m, rests: 0)" }
        cast.ewe = { kind = "dog", mind = "graze(one_of(posts), linger: 3 s)" }"#,
    );
    let (mut turned, mut before, mut happenings) = (0.0, 0f32, Vec::new());
    for _ in 0..300 {
        happenings.extend(world.run(1.0));
        let [x, _, z] = world.named("rex").position();
        assert_near(libm::hypotf(x, z), 5.5, 1.0);
        turned += (libm::atan2f(z, x) - before).rem_euclid(std::f32::consts::TAU);
        before = libm::atan2f(z, x);
    }
    assert_near(turned * 5.5 / 300.0, 1.4, 0.2);
    assert!(times(&happenings, "linger").len() > 30);
    let lingerings = happenings.iter().filter(|event| event.name == "linger");
    let spots: std::collections::BTreeSet<_> = lingerings.map(|event| event.who[1]).collect();
    assert_eq!(spots.len(), 4);
}
