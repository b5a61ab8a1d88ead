//! What each step does, and when.

use crate::harness::{field, spawn, timeline};
use crate::observer::{Happening, Observer, assert_near, distance};
use liveling_engine::World;

/// Ada takes these steps once, from step 0. `A` and `B` stand for steps that emit `a` and `b`.
fn perform(steps: &str, seconds: f64) -> (World, Vec<Happening>) {
    let steps = steps.replace('A', "{ emit = 'a' }").replace('B', "{ emit = 'b' }");
    let mut world = spawn(&format!(
        r#"
        kinds.egg = {{ thing = true, radius = "0.1 m", fields.weight = "0.05 kg" }}
        cast.brown = {{ kind = "egg", at = [0, 5] }}
        [kinds.hen]
        top_speed = "2 m/s"
        radius = "0.2 m"
        fields = {{ n = 0, song = {{ type = "handle" }} }}
        mind.ladder = ["try"]
        [cast.ada]
        kind = "hen"
        at = [0, 0]
        facing = "direction(0)"
        [activities]
        try = {{ when = "time == 0 s", steps = [{steps}] }}
        other = {{ when = "false", steps = {{ emit = "b" }} }}
        [actions.crow]
        who = "hens"
        takes.times = {{ type = "whole", range = [1, 3] }}
        steps = {{ set = "n", to = "times" }}
        "#
    ));
    let events = world.run(seconds);
    (world, events)
}

#[track_caller]
fn assert_timelines(cases: &[(&str, &str)]) {
    for (steps, expected) in cases {
        assert_eq!(timeline(&perform(steps, 5.0).1, &["a", "b"]), *expected, "{steps}");
    }
}

#[test]
fn waiting_steps_end_on_time() {
    assert_timelines(&[
        ("A, { wait = '1 s' }, B", "a@0 b@30"),
        ("{ wait = '0 s' }, A, { wait = '1 ms' }, B", "a@0 b@1"),
        ("{ until = 'time >= 2 s' }, A", "a@60"),
        ("{ wait = '0.2 s' }, { beat = '0.5 s' }, A, { beat = '0.5 s' }, B", "a@15 b@30"),
        ("{ wait = '1 h', for = '1 s' }, A", "a@30"),
        ("{ wait = '1 h', until = 'time >= 1 s' }, A", "a@30"),
        ("{ animate = 'n', keys = [['0 s', 0], ['2 s', 1]] }, A", "a@60"),
    ]);
}

#[test]
fn steps_branch_repeat_and_run_side_by_side() {
    assert_timelines(&[
        ("{ if = 'n > 0', emit = 'a' }, B", "b@0"),
        ("{ if = 'n > 0', then = A, else = [{ wait = '1 s' }, B] }", "b@30"),
        ("{ times = 2, repeat = [A, { wait = '1 s' }] }, B", "a@0 a@30 b@60"),
        ("{ times = 0, repeat = A }, B", "b@0"),
        ("{ times = 2, repeat = A }, B", "a@0 a@0 b@0"),
        ("{ repeat = A, for = '0.06 s' }, B", "a@0 a@1 a@2 b@2"),
        ("{ repeat = [{ add = 1, to = 'n' }, { wait = '1 s' }], until = 'n == 3' }, A", "a@60"),
        ("{ together = [[{ wait = '2 s' }, A], [{ wait = '1 s' }, B]] }, B", "b@30 a@60 b@60"),
        ("{ race = [[{ wait = '2 s' }, A], { wait = '1 s' }] }, B", "b@30"),
        ("{ steps = [{ wait = '2 s' }, A], for = '1 s' }, B", "b@30"),
    ]);
}

#[test]
fn steps_can_end_early_or_hand_over() {
    assert_timelines(&[
        ("{ need = 'n == 0' }, A, { need = 'n == 1' }, B", "a@0"),
        ("A, { finish = true }, B", "a@0"),
        ("{ together = [[{ wait = '1 s' }, A], { need = 'false' }] }, B", ""),
        ("{ do = 'other' }, A", "b@1"),
        ("{ remove = 'self' }, A", ""),
        ("{ remove = 'brown' }, { wait = '1 s' }, A, { take = 'brown' }, B", "a@30"),
        ("{ go = 'nearest(hens)' }, A", ""),
    ]);
}

#[test]
fn started_steps_outlast_their_activity_until_they_are_stopped_or_replaced() {
    assert_timelines(&[
        ("{ start = [{ wait = '2 s' }, A] }, B", "b@0 a@60"),
        ("{ start = [{ wait = '2 s' }, A], as = 'song' }, { until = 'not song' }, B", "a@60 b@61"),
        ("{ start = [{ wait = '2 s' }, A], as = 'song' }, { wait = '1 s' }, { stop = 'song' }", ""),
        ("{ start = [{ wait = '1 s' }, A], as = 'song' }, { start = B, as = 'song' }", "b@0"),
    ]);
}

#[test]
fn a_loop_that_takes_no_time_cannot_stall_the_step() {
    let (world, _) = perform("{ times = 1e12, repeat = { add = 1, to = 'n' } }", 0.1);
    assert_eq!(world.number("ada", "n"), 3000.0);
}

#[test]
fn values_are_set_added_and_named() {
    for (steps, expected) in [
        ("{ set = 'n', to = 4 }, { add = -1, to = 'n' }", 3.0),
        ("{ let = 'k', be = 2 }, { add = 'k', to = 'k' }, { set = 'n', to = 'k' }", 4.0),
        ("{ add = '1 kg', to = 'brown.weight' }, { set = 'n', to = 'brown.weight / 1 kg' }", 1.05),
        (
            "{ let = 'k', be = 'none' }, { set = 'k', to = 'brown' }, { add = 'k.radius / 1 m', to = 'n' }",
            0.1,
        ),
        ("{ act = 'crow', with = { times = '1.6 + n' } }", 2.0),
        ("{ act = 'crow', with = { times = '9 + n' } }", 3.0),
    ] {
        assert_near(perform(steps, 0.1).0.number("ada", "n"), expected, 1e-6);
    }
}

#[test]
fn a_thing_is_carried_and_set_down_in_front_or_at_a_point() {
    let carry = "{ take = 'brown' }, { go = [6, 0] }";
    let (world, _) = perform(carry, 2.0);
    let (ada, egg) = (world.named("ada"), world.named("brown"));
    assert_eq!((ada.holding(), egg.holder()), (Some(egg.id()), Some(ada.id())));
    assert_eq!(egg.position(), [ada.position()[0], 0.2, 0.0]);

    for (last, expected) in [
        ("{ drop = true }", [6.3, 0.0, 0.0]),
        ("{ drop = [6, 1] }", [6.0, 0.0, 1.0]),
        ("{ drop = true }, { put = 'brown', at = [0, 500] }", [0.0, 0.0, 19.9]),
    ] {
        let (world, _) = perform(&format!("{carry}, {last}"), 10.0);
        assert_eq!(world.named("ada").holding(), None);
        assert_near(distance(world.named("brown").position(), expected), 0.0, 0.06);
    }
}

#[test]
fn a_jump_reaches_its_height_and_only_face_turns_the_body() {
    let (world, _) = perform("{ jump = '1.226 m' }, { look = 'brown' }, { wait = '1 s' }", 0.5);
    assert_near(world.named("ada").position()[1], 1.226, 0.001);
    assert_eq!(world.named("ada").heading(), [1.0, 0.0, 0.0]);

    let (world, _) = perform("{ face = 'brown' }, { wait = '1 s' }", 0.5);
    assert_eq!(world.named("ada").heading(), [0.0, 0.0, 1.0]);
    assert_eq!(world.named("ada").position(), [0.0; 3]);
}

#[test]
fn a_newborn_gets_its_place_and_fields_and_is_told_of() {
    let (world, events) = perform(
        "{ spawn = 'egg', at = [2, 1], with = { weight = '2 kg' }, as = 'laid' },
        { emit = 'lay', about = 'laid', tell = '{laid} weighs {laid.weight}, says {self}.' }",
        0.1,
    );
    let egg = world.named("the egg");
    assert_eq!(egg.position(), [2.0, 0.0, 1.0]);
    assert_eq!(field(&world, "the egg", "weight"), "2 kg");
    let lay = events.last().unwrap();
    assert_eq!(lay.who, [world.named("ada").id(), egg.id()]);
    assert_eq!(lay.text, "The egg weighs 2 kg, says ada.");
}

#[test]
fn each_round_of_a_loop_rolls_anew() {
    let mut world = spawn(
        r#"
        cast.ann = { kind = "hen", fields.heads = 0 }
        kinds.hen = {}
        [on.toss]
        who = "ann"
        event = "created"
        steps = { times = 400, repeat = { add = 1, to = "heads", if = "chance(0.5)" } }
        "#,
    );
    world.run(0.1);
    assert!((160.0..240.0).contains(&world.number("ann", "heads")));
}
