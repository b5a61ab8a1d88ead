//! The clock, time away, visitors' texts, and kinds that are `kept`.

use crate::harness::{field, load, spawn, spawn_with};
use crate::observer::{Observer, assert_near};
use liveling_engine::{Argument, Input, Moment, Options, World};
use proptest::prelude::*;

fn set_clock(world: &mut World, date: &str) {
    world.send(&Input::clock(date.parse().unwrap(), true)).unwrap();
}

#[test]
fn formulas_read_the_local_calendar() {
    let dial = "[cast.sun]\nkind = 'visitor'\n[cast.sun.derive]\nhour = 'time_of_day / 1 h'
        share = 'time_of_year'\nm = 'month'\nw = 'weekday'\ns = 'season'\nwarm = 'season == summer'";
    for (date, wanted) in [
        ("2026-06-01T12:00:00Z", "12 0.415 6 1 summer yes"),
        ("2024-02-29T23:30:00-11:00", "23.5 0.164 2 4 winter no"),
        ("2027-01-01T00:00:00+14:00", "0 0 1 5 winter no"),
        ("1969-12-31t05:45:00+05:45", "5.75 0.998 12 3 winter no"),
        ("2026-11-30 06:00:00z", "6 0.913 11 1 autumn no"),
    ] {
        let world = spawn_with(dial, Options::default().with_clock(date.parse().unwrap()));
        let read = ["hour", "share", "m", "w", "s", "warm"].map(|name| field(&world, "sun", name));
        assert_eq!(read.join(" "), wanted, "{date}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn a_moment_reads_back_from_its_text(seconds in -60_000_000_000..250_000_000_000i64, offset in -1439..=1439i16) {
        let moment = Moment::new(seconds, offset);
        prop_assert_eq!(moment.to_string().parse(), Ok(moment));
    }
}

const HOUSE: &str = r#"
    memories.visit.fades = "1 day"
    [cast.house]
    kind = "visitor"
    bonds = 1
    memories = 1
    fields.dust = { value = 0, rate = "1 /day" }
    fields.warmth = { value = 20, rate = "(5 - warmth) / 80 s" }
    fields.sunlight = { value = "0 s", rate = "if(away and time_of_day < 6 h, 1, 0)" }
    fields.covered = "0 s"
    fields.spans = 0
    derive.fondness = "recall(visit, guest)"
    [cast.guest]
    kind = "visitor"
    [on.begins]
    who = "house"
    event = "created"
    steps = { remember = "visit", about = "guest" }
    [away.counts]
    who = "house"
    steps = [{ add = "span", to = "covered" }, { add = 1, to = "spans" }]
    [away.greets]
    who = "house"
    at = "end"
    steps = { emit = "back", tell = "Shut for {gap}, until {date}." }
"#;

#[test]
fn a_gap_is_crossed_over_rates_fading_and_away_rules_and_time_stands_still() {
    let mut world = spawn(HOUSE);
    set_clock(&mut world, "2026-06-03T12:00:00Z");
    assert_eq!((world.steps(), world.welcome()), (0, Some("Shut for 2 days, until 3 June 2026.")));
    for (name, wanted) in
        [("dust", 2.0), ("warmth", 5.0), ("covered", 172_800.0), ("fondness", 0.25)]
    {
        assert_near(world.number("house", name), wanted, 1e-4);
    }
    assert_near(world.number("house", "sunlight"), 43_200.0, 600.0);

    let before = world.number("house", "spans");
    set_clock(&mut world, "9026-06-03T12:00:00Z");
    assert!(world.number("house", "spans") - before <= 1200.0);
    assert_near(world.number("house", "warmth"), 5.0, 1e-6);
}

#[test]
fn only_time_that_was_really_missed_is_caught_up() {
    let mut world = spawn(HOUSE);
    world.send(&Input::clock("2026-06-02T12:00:00Z".parse().unwrap(), false)).unwrap();
    for (date, days) in [
        ("2026-06-02T12:00:30Z", 0.0),
        ("2001-01-01T00:00:00Z", 0.0),
        ("2026-06-03T12:00:30Z", 1.0),
        ("2026-06-03T14:00:30+02:00", 1.0),
    ] {
        set_clock(&mut world, date);
        // By way of the record, as after an edit.
        world =
            World::restore(load(&format!("title = '{date}'\n{HOUSE}")).unwrap(), &world.snapshot())
                .unwrap();
        assert_near(world.number("house", "dust"), days, 1e-9);
        assert_eq!(world.moment().to_string(), date);
    }
}

#[test]
fn an_away_rule_cannot_wait() {
    let mistakes = load("[away.nap]\nwho = 'visitor'\nsteps = { wait = '1 s' }").err().unwrap();
    assert!(mistakes.to_string().contains("`away` rule"));
}

const BOARD: &str = r#"
    kept = "cards"
    kinds.card = { fields.words.type = "text", fields.twice = "2 * size", fields.size = "roll(5, 6)" }
    cast.board = { kind = "visitor", fields.latest.type = "text" }
    [actions.write]
    takes.words = "text"
    tell = "It says {words}."
    steps = { set = "board.latest", to = "words" }
    [actions.shout]
    takes.words = "text"
    tell = "It says {words}."
    [actions.post]
    takes = { words = "text", size = { type = "number", optional = true } }
    steps = [{ wait = "15 s" }, { spawn = "card", with = { words = "words", size = "size" } }]
"#;

fn words(action: &str, words: &str) -> Input {
    Input::new("ann", action).with("words", Argument::Text(words.into()))
}

#[test]
fn texts_that_nothing_refers_to_are_freed_and_no_others() {
    let mut world = spawn(BOARD);
    world.send(&words("post", "slow")).unwrap();
    let mut sizes = Vec::new();
    for step in 0..1800 {
        let text = format!("{step:0100}");
        world.send(&words(if step % 7 == 0 { "write" } else { "shout" }, &text)).unwrap();
        world.step();
        assert_eq!(world.events().last().unwrap().text(), format!("It says {text}."));
        assert_eq!(field(&world, "board", "latest"), format!("{:0100}", step / 7 * 7));
        sizes.extend((step % 300 == 299).then(|| world.snapshot().len()));
    }
    assert_eq!(field(&world, "card 1", "words"), "slow");
    assert!(sizes.iter().all(|&size| size < 8000), "{sizes:?}");
}

#[test]
fn a_spawn_gives_its_values_before_the_rolls_and_none_leaves_a_field_to_its_roll() {
    let mut world = spawn(BOARD);
    world.send(&words("post", "a").with("size", Argument::Number(2.0))).unwrap();
    world.send(&words("post", "b")).unwrap();
    world.run(16.0);
    assert_eq!(world.number("card 1", "twice"), 4.0);
    assert_near(world.number("card 2", "twice"), 11.0, 1.0);
}

#[test]
fn no_migration_loses_a_kept_kind_or_its_texts_unless_it_was_let_go_first() {
    let mut world = spawn(BOARD);
    world.send(&words("post", "dear")).unwrap();
    world.run(16.0);
    for edit in ["kinds.hen.count = 1", "kinds.card.fields.words = 3", "kinds.card.fields.size = 1"]
    {
        let refusal = World::restore(load(edit).unwrap(), &world.snapshot()).err().unwrap();
        assert!(refusal.to_string().contains("the kind `card` is `kept`"), "{refusal}");
    }
    let let_go = load(&BOARD.replace("kept = \"cards\"", "")).unwrap();
    let world = World::restore(let_go, &world.snapshot()).unwrap();
    assert!(World::restore(load("kinds.hen.count = 1").unwrap(), &world.snapshot()).is_ok());
}

#[test]
fn one_who_is_kept_takes_its_lists_into_a_new_world() {
    let mut world = spawn(
        r#"
        kept = "cards"
        kinds.card.fields.tags = { type = "text", list = 3 }
        on.tag = { who = "cards", when = "time > 1 s", steps = { add = "'blue'", to = "tags" } }
        "#,
    );
    world.send(&Input::add("card")).unwrap();
    world.run(2.0);
    let world = liveling_engine::respawn(&world, Options::default().with_seed(2)).unwrap();
    assert_eq!(world.beings().next().unwrap().describe("tags").unwrap(), "blue");
}
