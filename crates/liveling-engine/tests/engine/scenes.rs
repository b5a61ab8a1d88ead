//! Casting scenes, playing them and ending them.

use crate::harness::{spawn, spawn_with, timeline};
use crate::observer::{Observer, times};
use liveling_engine::{Input, Options, World};

/// Four hens in a row, at 0, 1, 2 and 9 m, and a scene called `play`.
fn with_scene(scene: &str) -> World {
    spawn(&format!(
        r#"
        kinds.hen = {{ top_speed = "2 m/s", fields.rank = "position.x / 1 m", mind.ladder = ["rest"] }}
        activities.rest.steps = {{ wait = "1 h" }}
        actions.banish.steps = {{ remove = "ada" }}
        [cast]
        ada = {{ kind = "hen", at = [0, 0] }}
        bea = {{ kind = "hen", at = [1, 0] }}
        cleo = {{ kind = "hen", at = [2, 0] }}
        dot = {{ kind = "hen", at = [9, 0] }}
        [scenes.play]
        {scene}
        "#
    ))
}

fn players(world: &World) -> String {
    let playing = world.beings().filter(|hen| hen.activity() == Some("play"));
    playing.map(|hen| hen.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_cast_meets_its_counts_distances_and_conditions() {
    for (casting, expected) in [
        ("roles.all = { kind = 'hen', count = [2, 4] }", "ada bea cleo dot"),
        ("roles.all = { kind = 'hen', count = [2, 4] }\napart = '3 m'", "ada bea cleo"),
        ("roles.all = { kind = 'hen', count = 4 }\napart = '3 m'", ""),
        ("roles.all = { kind = 'hen', count = 2 }\napart = ['1.5 m', '3 m']", "ada cleo"),
        ("roles = { a = 'hen', b = { kind = 'hen', where = 'rank == a.rank + 8' } }", "bea dot"),
        (
            "roles = { a = 'hen', b = 'hen' }\nchance = 'if(a.rank + b.rank == 11, 1, 0)'",
            "cleo dot",
        ),
        ("roles = { a = 'ada', b = { kind = 'hen', count = [0, 1] } }\napart = '0.5 m'", "ada"),
        ("roles.a = 'hen'\nscan_chance = 0", ""),
    ] {
        let mut world = with_scene(&format!("{casting}\nsteps = {{ wait = '1 h' }}"));
        world.run(3.0);
        assert_eq!(players(&world), expected, "{casting}");
    }
}

#[test]
fn most_bounds_each_scan_and_a_cooldown_follows_the_end() {
    let mut world = with_scene(
        "roles = { a = 'hen', b = 'hen' }\nmost = 1\nlasts = '2.5 s'\ncooldown = '3 s'
        steps = { wait = '1 h' }",
    );
    assert_eq!(timeline(&world.run(8.0), &["play"]), "play@0 play@30 play@180 play@210");
}

#[test]
fn roles_share_names_wait_for_each_other_and_swap() {
    let mut world = with_scene(
        r#"
        let.turns = 0
        cooldown = "1 h"
        roles.seeker = { kind = "hen", where = "rank == 0", steps = [
            { wait = "1 s" },
            { meet = true },
            { add = 1, to = "turns" },
            { emit = "found", tell = "{self} finds {hider}: {turns} by {round(clock)}." },
            { if = "turns == 3", finish = "scene" },
            { swap = "hider" },
        ] }
        roles.hider = { kind = "hen", steps = [{ wait = "2 s" }, { meet = true }, { wait = "1 h" }] }
        "#,
    );
    let found = world.run(10.0).into_iter().filter(|event| event.name == "found");
    let told: Vec<_> = found.map(|event| event.text).collect();
    let expected =
        ["ada finds bea: 1 by 2 s.", "bea finds ada: 2 by 4 s.", "ada finds bea: 3 by 6 s."];
    assert_eq!((told, players(&world)), (expected.map(String::from).into(), String::new()));
}

#[test]
fn a_partner_is_released_whenever_the_other_goes_and_a_troupe_plays_on() {
    let steps = "steps = [{ go = 'centre', within = '1.9 m' }, { meet = true }, { wait = '2 s' }]
        cleanup = { emit = 'tidy' }\ncooldown = '1 h'\napart = '2.5 m'";
    for step in 0..55 {
        for (least, left) in [(3, ""), (2, "bea cleo")] {
            let roles = format!("roles.all = {{ kind = 'hen', count = [{least}, 3] }}");
            let mut world = with_scene(&format!("{roles}\n{steps}"));
            let mut events = world.run(f64::from(step) / 30.0);
            world.send(&Input::new("farmer", "banish")).unwrap();
            events.extend(world.run(0.1));
            assert_eq!(players(&world), left, "in step {step}");
            events.extend(world.run(4.0));
            assert_eq!((times(&events, "tidy").len(), players(&world)), (3, String::new()));
        }
    }
}

#[test]
fn no_scene_takes_a_being_from_an_activity_that_is_not_interruptible_though_it_may_invite() {
    let scenes = |interruptible: bool, steps: &str| {
        let mut world = spawn(&format!(
            r#"kinds.hen = {{ count = 2, mind.ladder = ["lay"] }}
            activities.lay = {{ interruptible = {interruptible}, steps = [{steps}, {{ wait = "1 min" }}] }}
            scenes.nod = {{ roles = {{ a = "hen", b = {{ kind = "hen", during_cooldown = true }} }}, steps = [{{ wait = "1 min" }}] }}
            scenes.crow = {{ cast = "invited", roles.a = "hen", steps = [{{ wait = "1 min" }}] }}"#
        ));
        let happenings = world.run(10.0);
        ["nod", "crow"].map(|name| happenings.iter().filter(|it| it.name == name).count())
    };
    assert_eq!(scenes(true, "{ wait = '1 s' }"), [1, 0]);
    assert_eq!(scenes(false, "{ wait = '1 s' }"), [0, 0]);
    assert_eq!(scenes(false, "{ invite = true, to = 'crow' }"), [0, 2]);
}

#[test]
fn the_matchmaker_scans_every_patch_once_in_each_interval() {
    let text = r#"
        kinds.hen.count = 2
        matchmaker.every = "1 s"
        scenes.nod = { roles = { a = "hen", b = "hen" }, cooldown = "0 s", steps = { wait = "0.1 s" } }
    "#;
    for patches in [1, 7, 30, 47] {
        let mut world = spawn_with(text, Options::default().with_scale(patches));
        for _ in 0..3 {
            let nods = world.run(1.0).into_iter().filter(|it| it.name == "nod");
            let mut hens: Vec<_> = nods.flat_map(|it| it.who).collect();
            hens.sort();
            assert_eq!(hens, Vec::from_iter(world.beings().map(|hen| hen.id())), "{patches}");
        }
    }
}
