//! Choosing from a ladder, claiming, and cleaning up.

use crate::harness::{spawn, timeline};
use crate::observer::{Observer, times};
use liveling_engine::{Input, World};

fn behaviours(world: &World) -> Vec<&str> {
    world.beings().map(|being| being.activity().unwrap_or_default()).collect()
}

#[test]
fn the_first_rung_that_fires_wins_and_runs_to_its_end() {
    let mut world = spawn(
        r#"
        kinds.fox = {}
        [kinds.hen]
        count = 1
        fields.hunger = { value = 1.01, rate = "0.01 /s" }
        fields.thirst = { value = 1, rate = "0.02 /s" }
        mind.ladder = ["hunt", "flee", "gamble", "eat", "drink", "rest"]
        [activities]
        hunt = { who = "fox", steps = [] }
        flee = { target = "nearest(fox)", steps = [] }
        gamble = { chance = 0, steps = [] }
        eat = { when = "hunger >= max(thirst, 1)", steps = [{ wait = "2 s" }, { set = "hunger", to = 0 }] }
        drink = { when = "thirst >= 1", steps = [{ wait = "2 s" }, { set = "thirst", to = 0 }] }
        rest.steps = { wait = "1 h" }
        "#,
    );
    let all = ["hunt", "flee", "gamble", "eat", "drink", "rest"];
    assert_eq!(timeline(&world.run(10.0), &all), "eat@0 drink@61 rest@122");
}

#[test]
fn of_two_who_pick_the_last_thing_one_gets_it_and_the_other_chooses_again() {
    let world = |claim| {
        let mut world = spawn(&format!(
            r#"
            kinds.pebble = {{ thing = true, count = 1 }}
            kinds.hen = {{ count = 2, mind.ladder = ["grab", "rest"] }}
            [activities]
            rest.steps = {{ wait = "1 h" }}
            [activities.grab]
            target = "nearest(pebbles, where: not it.holder)"
            steps = [{{ take = "target" }}, {{ wait = "1 h" }}]
            {claim}
            "#
        ));
        let events = timeline(&world.run(1.0), &["grab", "rest"]);
        assert_eq!(behaviours(&world), ["grab", "rest"]);
        assert_eq!(world.beings().filter_map(|hen| hen.holding()).count(), 1);
        events
    };
    assert_eq!(world("capacity = 1"), "grab@0 rest@0");
    assert_eq!(world(""), "grab@0 grab@0 rest@1");
}

#[test]
fn an_offer_fills_the_nearest_seats_first_with_no_mind_edited() {
    let mut world = spawn(
        r#"
        kinds.bench = { thing = true, offers.sit.capacity = 2 }
        kinds.hen = { count = 4, at = "centre", fields.place = -1, mind.ladder = ["rest"] }
        [cast]
        stool = { kind = "bench", at = [2, 0], offers.sit.capacity = 1 }
        pew = { kind = "bench", at = [4, 0] }
        swing = { kind = "bench", at = [9, 0] }
        [activities]
        rest.steps = { wait = "1 h" }
        sit = { within = "5 m", steps = [{ set = "place", to = "target.position.x / 1 m * 10 + seat" }, { wait = "1 h" }] }
        "#,
    );
    world.step();
    let places: Vec<_> = world.beings().filter_map(|hen| hen.number("place")).collect();
    assert_eq!(places, [20.0, 40.0, 41.0, -1.0]);
}

/// Ada's chore has every sort of waiting step. Bea wants the same seat.
const CHORE: &str = r#"
    matchmaker.every = "0.03 s"
    kinds.nest = { thing = true, offers.brood.capacity = 1 }
    kinds.egg = { thing = true }
    [kinds.hen]
    top_speed = "4 m/s"
    fields = { wing = 0, called = false, tried = false }
    mind.ladder = ["rest"]
    [cast]
    home = { kind = "nest", at = [2, 0] }
    brown = { kind = "egg", at = [0, 0] }
    ada = { kind = "hen", at = [0, 0] }
    bea = { kind = "hen", at = [5, 0] }
    [activities]
    rest.steps = { wait = "0.1 s" }
    [activities.brood]
    when = "not tried"
    steps = [
        { set = "tried", to = true },
        { if = "self == bea", wait = "1 h" },
        { take = "brown" },
        { go = "target", pace = 1 },
        { together = [{ animate = "wing", keys = [["0 s", 0], ["0.3 s", 1]] }, { beat = "0.2 s" }] },
        { times = 2, repeat = { race = [{ wait = "0.1 s" }, { until = "false" }] } },
    ]
    cleanup = [{ drop = true }, { emit = "tidy" }]
    [scenes.chat]
    roles.one = { kind = "hen", where = "called" }
    steps = { wait = "1 h" }
    [actions]
    call.steps = { set = "ada.called", to = true }
    banish.steps = { remove = "ada" }
    shout = {}
    [on.fright]
    who = "ada"
    event = "shout"
    within = "100 m"
    steps = { do = "rest" }
"#;

#[test]
fn however_and_whenever_an_activity_is_interrupted_it_is_cleaned_up_once() {
    let ends = times(&spawn(CHORE).run(5.0), "tidy")[0];
    assert!(ends > 1.0);
    for action in ["call", "banish", "shout"] {
        for step in 0..(ends * 30.0) as u32 + 3 {
            let mut world = spawn(CHORE);
            let mut events = world.run(f64::from(step) / 30.0);
            world.send(&Input::new("farmer", action)).unwrap();
            events.extend(world.run(0.1));
            assert_eq!(times(&events, "tidy").len(), 1, "{action} in step {step}");

            let wing = |world: &World| world.beings().filter_map(|hen| hen.number("wing")).sum();
            let stopped: f64 = wing(&world);
            events.extend(world.run(3.0));
            assert_eq!(times(&events, "tidy").len(), 1, "{action} in step {step}");
            assert_eq!(wing(&world), stopped, "its animator ends with it");
            assert_eq!(world.named("brown").holder(), None);
            assert_eq!(world.named("bea").activity(), Some("brood"), "the seat is free again");
            assert!(world.beings().all(|hen| hen.speed() == 0.0));
        }
    }
}

#[test]
fn an_activity_that_is_like_another_throws_its_own_dice() {
    let mut world = spawn(
        "kinds.hen = { count = 2000, mind.ladder = ['peck', 'scratch', 'preen'] }
        activities.peck = { chance = 0.5, steps = [{ wait = '1 h' }] }
        activities.scratch.like = 'peck'
        activities.preen = { like = 'scratch', chance = false, when = 'chance(0.5)' }",
    );
    world.step();
    for (activity, share) in [("peck", 0.5), ("scratch", 0.25), ("preen", 0.125)] {
        let count = behaviours(&world).iter().filter(|&&it| it == activity).count();
        assert!((count as f64 / 2000.0 - share).abs() < 0.04, "{count} {activity}");
    }
}

#[test]
fn whoever_is_told_to_do_what_is_offered_takes_the_nearest_with_room() {
    let mut world = spawn(
        r#"
        kinds.hen = { count = 3, at = [0, 0] }
        kinds.perch = { thing = true, count = 3, at = "vector(index * 1 m, 0 m)", offers.roost.capacity = 1 }
        activities.roost.steps = { wait = "1 h" }
        on.dusk = { who = "hens", event = "created", steps = { do = "roost" } }
        "#,
    );
    assert_eq!(crate::observer::times(&world.run(1.0), "roost").len(), 3);
}
