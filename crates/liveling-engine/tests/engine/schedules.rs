//! Game time, and schedules.

use crate::harness::*;
use crate::observer::*;
use liveling_engine::{Input, Options};

/// An hour takes 10 s.
const SMITHY: &str = r#"
clock = { day = "4 min", starts = "06:00" }
kinds.place.thing = true
cast.forge = { kind = "place", at = [8, 0] }
cast.bed = { kind = "place", at = [-8, 0] }
kinds.smith = { top_speed = "10 m/s", radius = "0.3 m", schedule = "smithing", fields.tired = { type = "number", rate = "1 /s" } }
cast.ada = { kind = "smith", at = "bed" }
[schedules.smithing]
"07:00" = { do = "work", at = "forge" }
"12:00" = {}
"22:00" = { do = "rest", at = "bed" }
[activities]
work = { steps = [{ go = "target" }, { wait = "1 h" }], cleanup = [{ emit = "knocked_off" }] }
rest.steps = [{ go = "target" }, { wait = "1 h" }]
"#;

#[test]
fn the_date_follows_the_length_of_the_day() {
    let mut world = spawn(SMITHY);
    assert_eq!(world.moment().to_string(), "2026-06-01T06:00:00Z");
    world.run(245.0);
    assert_eq!(world.moment().to_string(), "2026-06-02T06:30:00Z");
    let given = Options::default().with_clock("2030-01-01T23:00:00Z".parse().unwrap());
    assert_eq!(spawn_with(SMITHY, given).moment().to_string(), "2030-01-01T23:00:00Z");
}

#[test]
fn an_edit_of_the_length_of_the_day_keeps_the_hour() {
    let mut world = spawn(SMITHY);
    world.run(30.0);
    let mut slower = world.revise(load(&SMITHY.replace("4 min", "8 min")).unwrap()).unwrap();
    assert_eq!(slower.moment(), world.moment());
    slower.run(20.0);
    assert_eq!(slower.moment().to_string(), "2026-06-01T10:00:00Z");
}

#[test]
fn an_activity_ends_when_its_time_is_over_and_the_last_runs_past_midnight() {
    let happenings = spawn(SMITHY).run(260.0);
    assert_eq!(
        timeline(&happenings, &["work", "knocked_off", "rest"]),
        "rest@0 work@301 knocked_off@1800 rest@4801 work@7501"
    );
}

#[test]
fn an_edit_of_a_schedule_shows_in_what_is_under_way() {
    let mut world = spawn(SMITHY);
    world.run(30.0);
    for (hour, left) in [("08:00", 0.0), ("10:00", 10.0), ("14:00", 50.0)] {
        let mut edited = world.revise(load(&SMITHY.replace("12:00", hour)).unwrap()).unwrap();
        assert_near(times(&edited.run(60.0), "knocked_off")[0] - 30.0, left, 0.1);
    }
}

#[test]
fn each_keeps_its_own_hours_every_day() {
    let text = SMITHY.replace(
        r#"schedule = "smithing""#,
        r#"count = 6, schedule = { follows = "smithing", late = "roll(0 h, 2 h)" }"#,
    );
    let starts = times(&spawn(&text).run(480.0), "work");
    let (first, second) = starts.split_at(7);
    assert!(first.windows(2).all(|pair| pair[1] > pair[0]) && first[6] <= 30.1, "{first:?}");
    first.iter().zip(second).for_each(|(one, other)| assert_near(other - one, 240.0, 0.1));
}

#[test]
fn a_need_pulls_it_off_its_schedule_and_it_goes_back() {
    let text = format!("{SMITHY}nap = {{ when = 'tired > 20', score = 2, steps = [{{ wait = '2 s' }}, {{ set = 'tired', to = -99 }}] }}")
        .replace("schedule = \"smithing\"", "schedule = 'smithing', mind = { scored = ['nap'], rethink = '1 s' }");
    let happenings = spawn(&text).run(59.0);
    let order: Vec<_> = happenings.iter().map(|it| &*it.name).collect();
    assert_eq!(order, ["rest", "work", "knocked_off", "nap", "work"]);
}

#[test]
fn a_skip_finds_everyone_where_their_schedule_has_them_and_not_in_each_other() {
    let mut world = spawn(&SMITHY.replace("kinds.smith = {", "kinds.smith = { count = 20,"));
    world.send(&Input::skip(3.0 * 3600.0)).unwrap();
    assert_eq!((world.moment().to_string(), world.time()), ("2026-06-01T09:00:00Z".into(), 0.0));
    // Rates are by `time`, of which three hours are 30 s.
    assert_near(world.number("ada", "tired"), 30.0, 0.01);
    for smith in world.beings() {
        assert_eq!(smith.activity(), Some("work"));
        assert!(distance(smith.position(), [8.0, 0.0, 0.0]) < 3.5, "{:?}", smith.position());
        assert!(
            world
                .beings()
                .all(|it| it.id() == smith.id() || distance(it.position(), smith.position()) > 0.6)
        );
    }
}

#[test]
fn a_step_skips_the_night() {
    let mut world = spawn(&format!("{SMITHY}[actions.doze]\nsteps = [{{ skip = '17 h' }}]"));
    world.send(&Input::new("ann", "doze")).unwrap();
    world.run(0.1);
    assert!(world.moment().to_string().starts_with("2026-06-01T23:00"));
    assert_eq!(world.named("ada").activity(), Some("rest"));
}

#[test]
fn it_explains_its_place_in_the_schedule() {
    let mut world = spawn(SMITHY);
    world.run(25.0);
    let sentence = world.explain(world.named("ada").id()).unwrap().schedule.unwrap();
    assert_eq!(sentence, "It is 08:30. The schedule `smithing` has `work` from 07:00 to 12:00.");
}

#[test]
fn mistakes_are_named() {
    for (old, new, words) in [
        ("\"12:00\"", "\"7:00\"", "already has this hour"),
        ("\"12:00\"", "\"24:00\"", "expected an hour"),
        ("\"12:00\" = {}", "\"12:00\" = 'work'", "this hour needs `at`"),
        ("\"12:00\" = {}", "\"12:00\" = 'wrok'", "did you mean `work`"),
        ("schedule = \"smithing", "schedule = \"smithng", "did you mean `smithing`"),
        ("clock =", "real_time = true\nclock =", "has no `[clock]`"),
    ] {
        assert_mistake(&SMITHY.replace(old, new), words);
    }
}
