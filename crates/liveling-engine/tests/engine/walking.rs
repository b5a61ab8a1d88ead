//! The `go` step's hard cases.

use crate::harness::spawn;
use crate::observer::{Observer, assert_near, distance};
use liveling_engine::Being;

/// Where ada is after each step of a minute in which she goes to the goal, and whether she got there.
fn walk(kind: &str, goal: &str, scenery: &str) -> (Vec<[f32; 3]>, bool) {
    let mut world = spawn(&format!(
        r#"
        ground.radius = "200 m"
        kinds.hen = {{ {kind}, mind.ladder = ["walk"] }}
        kinds.rock = {{ thing = true, solid = true, radius = "2 m" }}
        cast.ada = {{ kind = "hen", at = [0, 0], facing = "direction(0)" }}
        {scenery}
        [activities.walk]
        when = "time == 0 s"
        steps = [{{ go = {goal}, pace = 1 }}, {{ emit = "arrived" }}, {{ face = "self" }}, {{ wait = "1 h" }}]
        "#
    ));
    let (mut path, mut arrived) = (Vec::new(), false);
    for _ in 0..1800 {
        world.step();
        arrived |= world.events().any(|event| event.name() == "arrived");
        path.push(world.named("ada").position());
    }
    (path, arrived)
}

const FAST: &str = "top_speed = '10 m/s', start_speed = '10 m/s', top_force = '1 m/s^2'";

#[test]
fn arriving_fast_with_weak_brakes_stops_within_five_centimetres_without_overshoot() {
    for glides in [false, true] {
        let (path, arrived) = walk(&format!("{FAST}, glides = {glides}"), "[80, 0]", "");
        assert!(arrived && path.iter().all(|at| at[0] <= 80.0), "glides = {glides}");
        assert_near(path[1799][0], 80.0, 0.05);
    }
}

#[test]
fn a_goal_inside_the_turning_circle_or_behind_is_reached_and_never_orbited() {
    let kinds = [
        FAST.into(),
        format!("{FAST}, glides = true"),
        "top_speed = '3 m/s', start_speed = '3 m/s', turn = '20 deg/s'".into(),
    ];
    for kind in kinds {
        for [x, z] in [[0.0, 1.0], [0.5, -0.3], [-2.0, 0.0]] {
            let (path, arrived) = walk(&kind, &format!("[{x}, {z}]"), "");
            let left = distance(path[1799], [x, 0.0, z]);
            assert!(arrived && left <= 0.1, "{kind} ends {left} m from {x}, {z}");
        }
    }
}

#[test]
fn a_walker_already_on_its_goal_stays_there() {
    let (path, arrived) = walk("top_speed = '2 m/s'", "[0, 0]", "");
    assert!(arrived && path.iter().all(|at| *at == [0.0; 3]));
}

#[test]
fn a_solid_dead_ahead_is_walked_round_and_a_goal_inside_it_is_met_at_its_edge() {
    for (goal, end) in [("[10, 0]", [10.0, 0.0, 0.0]), ("[5.5, 0]", [7.25, 0.0, 0.0])] {
        let rock = "cast.boulder = { kind = 'rock', at = [5, 0] }";
        let (path, arrived) = walk("top_speed = '2 m/s', radius = '0.25 m'", goal, rock);
        assert!(arrived && path.iter().all(|&at| distance(at, [5.0, 0.0, 0.0]) >= 2.249));
        assert_near(distance(path[1799], end), 0.0, 0.05);
    }
}

#[test]
fn a_walker_that_is_walled_in_gives_up_and_chooses_again() {
    let mut world = spawn(
        r#"
        [kinds.rock]
        thing = true
        solid = true
        count = 8
        radius = "1.5 m"
        at = "centre + direction(index / 8 * 1 turn) * 3 m"
        [kinds.hen]
        count = 1
        at = "centre"
        top_speed = "2 m/s"
        mind.ladder = ["escape"]
        [activities.escape]
        steps = [{ go = [10, 1] }, { emit = "out" }]
        "#,
    );
    let events = world.run(30.0);
    assert!(events.len() >= 3 && events.iter().all(|event| event.name == "escape"), "{events:?}");
}

#[test]
fn a_slow_walker_keeps_its_speed_and_its_line_anywhere_on_the_ground() {
    for (x, speed) in [(0.0, 0.1), (900.0, 0.001), (9e3, 0.02), (65_536.0, 0.1), (-9e4, 0.002)] {
        for glides in [false, true] {
            let (across, along) = (x - 80.0 * speed, 60.0 * speed);
            let mut world = spawn(&format!(
                r#"
                ground.radius = "100 km"
                kinds.snail = {{ top_speed = "{speed} m/s", radius = "1 cm", glides = {glides}, mind.ladder = ["crawl"] }}
                cast.ada = {{ kind = "snail", at = [{x}, 0] }}
                [activities.crawl]
                when = "time == 0 s"
                steps = [{{ go = [{across}, {along}], pace = 1, within = "1 cm" }}, {{ emit = "arrived" }}]
                "#
            ));
            world.run(50.0);
            let halfway = [(x - 40.0 * speed) as f32, 0.0, (30.0 * speed) as f32];
            let off = distance(world.named("ada").position(), halfway);
            assert!(f64::from(off) < 0.02 + 2.0 * speed, "{off} m off at {x} m and {speed} m/s");
            assert!(
                world.run(55.0).iter().any(|event| event.name == "arrived"),
                "{x} m, {speed} m/s"
            );
        }
    }
}

#[test]
fn the_way_round_a_very_wide_solid_is_not_given_up() {
    let mut world = spawn(
        r#"
        ground.radius = "3 km"
        cast.hill = { kind = "rock", at = [0, 0] }
        kinds.rock = { thing = true, solid = true, radius = "800 m" }
        kinds.hen = { top_speed = "1 m/s", mind.ladder = ["walk"] }
        cast.ada = { kind = "hen", at = [-801, 0] }
        activities.walk = { when = "time == 0 s", steps = { go = [802, 0], pace = 1 } }
        "#,
    );
    world.run(60.0);
    assert_near(world.named("ada").position()[2].abs(), 58.0, 3.0);
}

/// The two are worked out by different code: one in vector lanes, and one by itself.
#[test]
fn with_nothing_in_the_way_one_on_a_navmesh_turns_speeds_up_and_stops_as_one_on_none() {
    // On a navmesh a walker turns after choosing a speed, and so may be a step behind. A glider
    // does not stop, so it is followed until it is there.
    for (manner, steps, most) in [("turn = '0.5 turns/s'", 150, 0.101), ("glides = true", 75, 1e-4)]
    {
        let [mut open, mut routed] = ["", "navigation = {}"].map(|navigation| {
            spawn(&format!(
                r#"
                {navigation}
                kinds.hen = {{ count = 1, at = [0, 0], facing = [-1, 0.2], top_speed = "3 m/s", top_force = "4 m/s^2", {manner}, mind.ladder = ["round"] }}
                activities.round.steps = [{{ go = [6, 1], pace = 1, within = "0.3 m" }}, {{ until = false }}]"#
            ))
        });
        for step in 0..steps {
            open.step();
            routed.step();
            let [one, other] = [&open, &routed].map(|it| it.beings().next().unwrap());
            let apart = [Being::position, Being::heading].map(|of| distance(of(one), of(other)));
            assert!(apart[0] < most && apart[1] < 0.11, "{manner} at {step}: {apart:?}");
        }
        assert!(distance(open.beings().next().unwrap().position(), [6.0, 0.0, 1.0]) < 0.3);
    }
}

#[test]
fn a_solid_that_is_put_spawned_or_carried_into_a_way_that_was_clear_is_walked_round() {
    let scenery = |steps: &str| {
        format!(
            r#"cast.boulder = {{ kind = "rock", at = [8, 90] }}
            kinds.ox = {{ top_speed = "60 m/s", top_force = "200 m/s^2", mind.ladder = ["haul"] }}
            cast.bo = {{ kind = "ox", at = [8, 95], facing = [0, -1] }}
            activities.haul.steps = [{steps}, {{ wait = "1 h" }}]"#
        )
    };
    for steps in [
        "{ wait = '2 s' }, { put = 'boulder', at = [8, 0] }",
        "{ wait = '2 s' }, { spawn = 'rock', at = [8, 0] }",
        "{ take = 'boulder' }, { go = [8, 9], pace = 1 }, { drop = [8, 0] }",
    ] {
        let (path, arrived) =
            walk("top_speed = '2 m/s', radius = '0.25 m'", "[14, 0]", &scenery(steps));
        assert!(
            arrived && path.iter().all(|&at| distance(at, [8.0, 0.0, 0.0]) >= 2.249),
            "{steps}"
        );
    }
}

#[test]
fn one_who_carries_a_solid_in_a_hand_or_a_pack_walks_and_sees_as_without_it() {
    let path = |first: &str| {
        let mut world = spawn(&format!(
            r#"
            ground = {{ radius = "50 m", hills = {{ height = "1 m", width = "4 m" }} }}
            kinds.crate = {{ thing = true, solid = true, opaque = true, radius = "0.4 m" }}
            kinds.ox = {{ top_speed = "2 m/s", inventory = 2, mind.ladder = ["haul"] }}
            kinds.post.thing = true
            cast.load = {{ kind = "crate", at = [-6, 0] }}
            cast.mark = {{ kind = "post", at = [8, 3] }}
            cast.bo = {{ kind = "ox", at = [0, 0], facing = [1, 0], sight.range = "20 m" }}
            activities.haul.steps = [
                {first},
                {{ wait = "0.2 s" }},
                {{ if = "sees(mark)", go = [8, 3], pace = 1 }},
                {{ wait = "1 h" }},
            ]
            "#
        ));
        let after_a_second = |_| {
            world.run(1.0);
            world.named("bo").position()
        };
        (0..6).map(after_a_second).collect::<Vec<_>>()
    };
    let unladen = path("{ look = 'load' }");
    let [x, y, z] = unladen[5];
    assert!(distance([x, 0.0, z], [8.0, 0.0, 3.0]) < 0.06 && y > 0.0);
    assert_eq!(path("{ take = 'load' }"), unladen);
    assert_eq!(path("{ take = 'load', into = 'self' }"), unladen);
}
