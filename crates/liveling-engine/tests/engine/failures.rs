//! Failure is ordinary: what cannot be reached is passed over, and what has failed is left for a while.

use crate::harness::{field, load, spawn, timeline};
use crate::observer::{Observer, times};
use liveling_engine::{Movement, World};

const YARD: &str = r#"
    ground.size = ["24 m", "16 m"]
    navigation = {}
    walls.pen = { around = { centre = [2, 0], size = [2, 2] }, height = "1.2 m" }
    kinds.trough = { thing = true, count = 2, at = "if(index == 0, [2, 0], [-8, 0])" }
    kinds.hen = { radius = "0.2 m", top_speed = "3 m/s", mind.ladder = ["eat"] }
    cast.ada = { kind = "hen", at = [0, 0], derive.way = "count(troughs, where: reachable(it))" }
    activities.eat.steps = [{ go = "target", within = "1.5 m" }, { emit = "ate" }, { wait = "1 h" }]
"#;

fn veto(world: &World) -> String {
    let candidates = world.explain(world.named("ada").id()).unwrap().candidates;
    candidates.into_iter().find_map(|it| it.veto).unwrap_or_default()
}

#[test]
fn a_target_that_is_fenced_in_is_no_candidate_however_targets_are_found() {
    for target in [
        "nearest(troughs)",
        "first(troughs)",
        "each(troughs)",
        "best(troughs, by: it.position.x / 1 m)",
    ] {
        let mut world = spawn(&format!("{YARD}activities.eat.target = '{target}'"));
        assert_eq!(field(&world, "ada", "way"), "1");
        assert!(!target.starts_with("each") || veto(&world) == "there is no way to it");
        let events = world.run(10.0);
        assert_eq!(["eat", "ate"].map(|name| times(&events, name).len()), [1, 1], "{target}");
        assert!(world.named("ada").position()[0] < -6.0);
    }
}

#[test]
fn nobody_arrives_takes_drops_or_is_cast_through_a_wall() {
    let text = r#"
        ground.size = ["24 m", "16 m"]
        navigation = {}
        walls.fence = { along = [[0, -8], [0, 6]], height = "1.3 m" }
        kinds = { apple.thing = true, hen = { radius = "0.3 m", top_speed = "4 m/s" } }
        cast.pip = { kind = "apple", at = [0.3, 0] }
        cast.bea = { kind = "hen", at = [0.6, -1] }
        cast.ada = { kind = "hen", at = [-0.5, -1], facing = [1, 0], mind.ladder = ["fetch"] }
        scenes.chat = { roles = { one = "hen", two = "hen" }, apart = "1.5 m", when = "time < 3 s", steps = { wait = "1 s" } }
        activities.fetch.steps = [
            { take = "pip", else = { emit = "refused" } },
            { spawn = "apple", as = "own" }, { take = "own" }, { drop = true }, { emit = "dropped", if = "own.position.x < 0 m" },
            { go = "pip", within = "1.2 m" }, { take = "pip" }, { emit = "took", if = "position.x > 0 m" }, { wait = "1 h" },
        ]
    "#;
    let events =
        spawn(&text.replace(r#" when = "time < 3 s","#, "").replace("1.5 m", "1.15 m")).run(14.0);
    let names: Vec<_> = events.iter().map(|event| event.name.as_str()).take(4).collect();
    assert_eq!(names, ["fetch", "refused", "dropped", "took"]);
}

const DOOMED: &str = r#"
    cast.ada = { kind = "hen", fields.able = false, mind.ladder = ["lay"] }
    kinds.hen = {}
    activities.lay.steps = [{ need = "able" }, { wait = "1 h" }]
"#;

#[test]
fn what_has_failed_is_tried_again_later_and_later_unless_it_says_otherwise() {
    let mut world = spawn(DOOMED);
    let tries = times(&world.run(60.0), "lay");
    let waits: Vec<_> = tries.windows(2).map(|pair| (pair[1] - pair[0]).floor()).collect();
    assert_eq!(waits, [2.0, 4.0, 8.0, 16.0, 16.0]);
    assert!(veto(&world).starts_with("it has just failed, as a step could not be done"));
    assert_eq!(
        times(&spawn(&format!("{DOOMED}activities.lay.retry = '0 s'")).run(1.0), "lay").len(),
        30
    );
}

#[test]
fn a_step_that_fails_runs_its_else_and_the_rest_go_on() {
    let text = DOOMED.replace(
        r#""able" }"#,
        r#""able", else = [{ wait = "1 s" }, { emit = "sigh" }] }, { emit = "on" }"#,
    );
    let mut world = spawn(&text);
    world.run(0.5);
    let mut edited =
        World::restore(load(&format!("title = 'Edited'\n{text}")).unwrap(), &world.snapshot())
            .unwrap();
    assert_eq!(timeline(&edited.run(2.0), &["sigh", "on", "lay"]), "sigh@30 on@30");
    let both = load(&text.replace("else =", "if = 'true', else =")).err().unwrap();
    assert!(both.to_string().contains("could belong to the `if` or to the `need`"));
}

#[test]
fn a_rule_hears_of_a_failure_and_being_stuck_is_the_same_with_and_without_navigation() {
    let text = r#"
        kinds.rock = { thing = true, count = 12, solid = true, radius = "1 m", at = "direction(index * 30 deg) * 3 m" }
        kinds.hen = { radius = "0.3 m", top_speed = "2 m/s" }
        cast.ada = { kind = "hen", at = [0, 0], mind.ladder = ["roam"] }
        activities.roam = { retry = "1 h", steps = { go = [9, 0] } }
        on.sulks = { who = "hens", event = "failed", when = "what == roam and stuck(self)", steps = { emit = "sulk" } }
    "#;
    for (navigation, status) in [("", Movement::Blocked), ("navigation = {}", Movement::NoRoute)] {
        let mut world = spawn(&[navigation, text].concat());
        world.run(0.5);
        assert_eq!(world.named("ada").movement(), Movement::Moving);
        assert_eq!(times(&world.run(30.0), "sulk").len(), 1, "{navigation}");
        assert_eq!(world.named("ada").movement(), status);
    }
}

#[test]
fn a_world_with_an_event_of_its_own_called_failed_hears_only_that() {
    let rules = "on.own = { who = 'hens', when = 'time > 1 s', steps = { emit = 'failed' } }\n\
                 on.hears = { who = 'hens', event = 'failed', steps = { emit = 'heard' } }";
    assert_eq!(times(&spawn(&[DOOMED, rules].concat()).run(9.0), "heard").len(), 1);
}
