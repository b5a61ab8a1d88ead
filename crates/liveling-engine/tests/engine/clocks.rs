//! Clocks that are wrong, and are put right.

use crate::harness::{field, load, spawn, spawn_with};
use crate::observer::{Observer, assert_near};
use liveling_engine::{Input, Moment, Options, World};
use proptest::prelude::*;

const DAY: i64 = 86_400;
/// `dust` and `covered` both count the days that have passed, by a rate and by a rule.
const ATTIC: &str = r#"
    [cast.attic]
    kind = "visitor"
    fields.dust = { value = 0, rate = "1 /day" }
    fields.covered = 0
    fields.note.type = "text"
    [away.counts]
    who = "attic"
    steps = { add = "span / 1 day", to = "covered" }
    [actions.write]
    takes.words = "text"
    steps = { set = "attic.note", to = "words" }
"#;

fn tell(world: &mut World, seconds: i64) {
    world.send(&Input::clock(Moment::new(seconds, 0), true)).unwrap();
    assert_eq!(world.moment().seconds, seconds);
}

fn tell_day(world: &mut World, day: &str) {
    tell(world, format!("{day}T12:00:00Z").parse::<Moment>().unwrap().seconds);
}

#[test]
fn the_usual_ways_of_being_wrong_count_only_the_days_that_passed() {
    for (born, dates, days) in [
        ("2026-06-01", "2036-06-01", 2.0),
        ("2026-06-01", "2001-01-01 1970-01-01", 2.0),
        ("2026-06-01", "1970-01-01 2001-01-01 2015-01-01", 2.0),
        ("2026-06-01", "2036-06-01 1970-01-01 2099-01-01 2030-01-01", 2.0),
        ("2026-06-01", "2030-01-01 2040-01-01 2050-01-01 2060-01-01", 2.0),
        ("2026-06-01", "2020-01-01 2020-10-01 2021-07-01 2022-04-01", 2.0),
        ("2026-06-01", &*"2026-06-03 2026-05-10 ".repeat(50), 2.0),
        ("2026-01-01", "2026-06-01 1970-01-01", 153.0),
        ("1970-01-01", "", 0.0),
        ("1970-01-01", "2022-01-01", 0.0),
        ("2036-01-01", "2046-01-01 1970-01-01", 0.0),
    ] {
        let clock = format!("{born}T12:00:00Z").parse().unwrap();
        let mut world = spawn_with(ATTIC, Options::default().with_clock(clock));
        dates.split_whitespace().chain(["2026-06-03"]).for_each(|day| tell_day(&mut world, day));
        let counted = world.number("attic", "dust");
        assert!((counted - days).abs() < 1e-6, "{counted} days by {born} {dates}");
        // And the next absence counts as ever.
        tell_day(&mut world, "2026-06-10");
        assert_near(world.number("attic", "covered"), days + 7.0, 1e-6);
    }
}

#[test]
fn those_whom_false_years_took_come_back_and_those_that_they_brought_go() {
    let mut world = spawn(
        r#"
        kinds.hen = { count = 2, fields.age = { value = "0 s", rate = 1 }, fields.size = "roll(1, 2)" }
        kinds.weed = {}
        away.sows = { who = "hens", at = "start", steps = { spawn = "weed" } }
        away.dies = { who = "hens", when = "age > 900 days", steps = { remove = "self" } }
        "#,
    );
    let all = |world: &World| {
        let mut all: Vec<_> = world.all().map(|it| (it.name(), it.describe("size"))).collect();
        all.sort();
        all
    };
    let before = all(&world);
    tell_day(&mut world, "2036-06-01");
    assert_eq!(world.all().map(|it| it.kind()).collect::<Vec<_>>(), ["weed", "weed"]);
    tell_day(&mut world, "2026-06-01");
    assert_eq!(all(&world), before);
}

/// By how many seconds a clock is wrong: from two hours to a century, either way, or not at all.
fn error() -> impl Strategy<Value = i64> {
    (9.0..22.0f64, -1..=1i64).prop_map(|(size, sign)| sign * libm::exp(size) as i64)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_wrong_dates_count_as_years_away_or_lose_what_was_done_meanwhile(
        visits in prop::collection::vec((error(), prop_oneof![4 => 0..3 * DAY, 1 => 0..400 * DAY], 0..4), 1..12),
    ) {
        let mut world = spawn(ATTIC);
        let born = world.moment().seconds;
        let mut now = born;
        for (visit, &(error, absence, restart)) in visits.iter().enumerate() {
            now += absence;
            tell(&mut world, now + error);
            world.send(&Input::new("ann", "write").with("words", format!("visit {visit}"))).unwrap();
            world.run(1.0);
            now += 1;
            let edited = || load(&format!("title = 'Edit {visit}'\n{ATTIC}")).unwrap();
            match restart {
                0 => world = World::restore(world.rules().clone(), &world.snapshot()).unwrap(),
                1 => world = World::restore(edited(), &world.snapshot()).unwrap(),
                _ => {}
            }
        }
        // A clock that was weeks ahead leaves the world ahead, until the real date has caught up.
        for (absence, most_ahead) in [(0, 60.0), (90 * DAY, 0.25)] {
            now += absence;
            tell(&mut world, now);
            for name in ["dust", "covered"] {
                let ahead = world.number("attic", name) - (now - born) as f64 / DAY as f64;
                prop_assert!((-0.01..most_ahead).contains(&ahead), "{name} is {ahead} days ahead");
            }
        }
        prop_assert_eq!(field(&world, "attic", "note"), format!("visit {}", visits.len() - 1));
    }
}
