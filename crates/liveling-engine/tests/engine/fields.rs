//! Fields of every type: how they start, change and are inherited.

use crate::harness::{field, spawn};
use crate::observer::{Observer, assert_near};
use liveling_engine::observed;
use liveling_view::Fields;

#[test]
fn every_type_starts_empty_and_takes_a_value() {
    for (declared, empty, value, shown) in [
        (r#"type = "number""#, "0", "-2.5", "-2.5"),
        (r#"type = "fraction""#, "0", "eggs * 7", "1"),
        (r#"type = "whole""#, "0", "2.6", "3"),
        (r#"type = "length""#, "0 m", "2 cm", "0.02 m"),
        (r#"type = "time""#, "0 s", "1 min", "60 s"),
        (r#"type = "mass""#, "0 kg", "2 kg", "2 kg"),
        (r#"type = "rate""#, "0 /s", "2 Hz", "2 /s"),
        (r#"type = "speed""#, "0 m/s", "2 m/s", "2 m/s"),
        (r#"type = "acceleration""#, "0 m/s^2", "2 m/s^2", "2 m/s^2"),
        (r#"type = "switch""#, "no", "true", "yes"),
        (r#"type = "colour""#, "#000000", "#fa0", "#ffaa00"),
        (r#"type = "text""#, "", "'héllo'", "héllo"),
        (r#"type = "date""#, "1970-01-01T00:00:00Z", "x + 1 day", "1970-01-02T00:00:00Z"),
        (r#"type = "point""#, "[0 m, 0 m]", "one_of([1, 2], [1, 2])", "[1 m, 2 m]"),
        (r#"type = "direction""#, "[0, 0]", "direction(0)", "[1, 0]"),
        (r#"type = ["calm", "cross"]"#, "calm", "cross", "cross"),
        (r#"type = "hen""#, "none", "self", "ada"),
        (r#"type = "anyone""#, "none", "self", "ada"),
        (r#"type = "length", optional = true"#, "none", "0 m", "0 m"),
        (r#"value = 3, optional = true"#, "3", "none", "none"),
        (r#"value = 3"#, "3", "none", "0"),
        (r#"value = "2 m", range = ["1 m", "3 m"]"#, "2 m", "eggs * 9 m", "3 m"),
    ] {
        let mut world = spawn(&format!(
            r#"
            kinds.hen.fields = {{ eggs = 1, x = {{ {declared} }} }}
            cast.ada.kind = "hen"
            on.start = {{ who = "hens", event = "created", steps = {{ set = "x", to = "{value}" }} }}
            "#
        ));
        assert_eq!(field(&world, "ada", "x"), empty, "{declared}");
        world.step();
        assert_eq!(field(&world, "ada", "x"), shown, "{declared}");
    }
}

#[test]
fn like_overrides_part_of_a_kind_down_into_records_and_fields() {
    let world = spawn(
        r##"
        [kinds.hen]
        count = 2
        fields.coat = { colour = "#a52", tail = { length = "20 cm", curled = false } }
        fields.pluck = { value = 0.5, range = [0, 0.8] }
        derive.span = "coat.tail.length * 2"
        [kinds.bantam]
        like = "hen"
        fields.coat.tail.curled = true
        fields.pluck = "coat.tail.length / 1 cm"
        [cast.ada]
        kind = "bantam"
        fields.coat.tail.length = "5 cm"
        "##,
    );
    let read =
        ["coat.colour", "coat.tail.curled", "span", "pluck"].map(|x| field(&world, "ada", x));
    assert_eq!(read, ["#aa5522", "yes", "0.1 m", "0.8"]);
    assert_eq!(world.being_count(), 3, "`count` is not inherited");
}

#[test]
fn a_weighted_table_is_rolled_by_its_weights() {
    let world = spawn("kinds.hen = { count = 4000, fields.coat.roll = { a = 3, b = 1, c = 0 } }");
    let count = |coat| world.beings().filter(|hen| hen.describe("coat").unwrap() == coat).count();
    assert_near(count("a") as f64, 3000.0, 110.0);
    assert_eq!(count("c"), 0);
}

#[test]
fn a_roll_is_not_disturbed_by_other_fields_and_an_own_seed_holds_in_any_world() {
    let size = |text: &str| spawn(text).number("ada", "size");
    let hen = "kinds.hen.fields.size = 'roll(0, 1)'\ncast.ada.kind = 'hen'\n";
    assert_eq!(size(hen), size(&format!("kinds.hen.fields.age = 'roll(0, 1)'\n{hen}")));
    let crowded = format!("kinds.hen.count = 5\n{hen}");
    assert_ne!(size(hen), size(&crowded));
    let seeded = |text: &str| size(&format!("{text}cast.ada.seed = 37"));
    assert_eq!(seeded(hen), seeded(&crowded));
}

#[test]
fn a_rate_runs_to_the_end_of_its_range_and_follows_the_activity() {
    let mut world = spawn(
        r#"
        [kinds.hen]
        fields.hunger = { type = "fraction", rate = "0.1 /s" }
        fields.energy = { value = 10, rate = "if(activity == sleep, 2 /s, -1 /s)" }
        mind.ladder = ["sleep", "peck"]
        [cast]
        ada.kind = "hen"
        [activities]
        sleep = { when = "time > 3 s", steps = { wait = "1 h" } }
        peck.steps = { wait = "4.5 s" }
        "#,
    );
    world.run(4.0);
    assert_near(world.number("ada", "hunger"), 0.4, 1e-9);
    assert_near(world.number("ada", "energy"), 6.0, 1e-9);
    world.run(8.0);
    assert_eq!(world.number("ada", "hunger"), 1.0);
    assert_near(world.number("ada", "energy"), 10.0 - 4.5 + 2.0 * 7.5, 0.11);
}

#[test]
fn a_full_list_loses_its_oldest_item() {
    let mut world = spawn(
        r#"
        kinds.hen.fields.seen = { list = 3, value = [1, 2] }
        cast.ada.kind = "hen"
        [on.start]
        who = "hens"
        event = "created"
        steps = [{ add = 3, to = "seen" }, { add = 4, to = "seen" }, { remove = 3, from = "seen" }]
        "#,
    );
    world.step();
    assert_eq!(field(&world, "ada", "seen"), "2 and 4");
}

#[test]
fn a_reference_to_someone_gone_is_none_even_when_another_takes_their_place() {
    let mut world = spawn(
        r#"
        kinds.egg = { thing = true, count = 1 }
        kinds.hen.fields.own = "first(eggs)"
        cast.ada.kind = "hen"
        [on.start]
        who = "hens"
        event = "created"
        steps = [{ remove = "own" }, { wait = "1 s" }, { spawn = "egg" }]
        "#,
    );
    assert_eq!(field(&world, "ada", "own"), "the egg");
    world.run(2.0);
    assert_eq!((world.all().count(), field(&world, "ada", "own").as_str()), (2, "none"));
}

#[test]
fn a_stiff_spring_stays_bounded_and_settles_in_the_world_and_in_a_view_that_stalls() {
    let mut world = spawn(
        r#"
        [kinds.hen.fields]
        goal = 0
        wing.spring = { toward = "goal", frequency = "50 Hz", damping = 0.05 }
        comb = { lives = "view", spring = { toward = "goal", frequency = "50 Hz", damping = 0.05 } }
        [cast]
        ada.kind = "hen"
        [on.start]
        who = "hens"
        event = "created"
        steps = [{ set = "goal", to = 1 }, { impulse = "wing", by = 50 }, { impulse = "comb", by = 50 }]
        "#,
    );
    let (ada, mut view) = (world.named("ada").id(), Fields::default());
    for seconds in [0.0, 0.03, 0.0, 0.03, 0.1, 5.0, 0.0] {
        world.run(seconds);
        view.advance(observed(&world), [ada]);
        assert_near(world.number("ada", "wing"), 1.0, 1.1);
        assert_near(view.number(observed(&world), ada, "comb").unwrap(), 1.0, 1.1);
    }
    assert_near(world.number("ada", "wing"), 1.0, 1e-4);
    assert_near(view.number(observed(&world), ada, "comb").unwrap(), 1.0, 1e-4);
}

#[test]
fn the_newest_animator_takes_over_and_the_field_s_own_resumes_after_it() {
    let mut world = spawn(
        r#"
        kinds.hen.fields.wing.chase = { toward = 5, in = "1 s" }
        cast.ada.kind = "hen"
        [on.start]
        who = "hens"
        event = "created"
        steps = [
            { wait = "1 s" },
            { start = { animate = "wing", keys = [["0 s", 0], ["2 s", 2]] } },
            { wait = "1 s" },
            { animate = "wing", spring = { toward = -1, frequency = "5 Hz" }, for = "2 s" },
        ]
        "#,
    );
    for expected in [4.95, 1.0, -1.0, -1.0, 4.94] {
        world.run(1.0);
        assert_near(world.number("ada", "wing"), expected, 0.001);
    }
}

#[test]
fn one_like_several_kinds_gets_what_each_adds_to_their_common_ancestor() {
    let world = spawn(
        r#"
        kinds.bird.fields = { legs = 2, size = 1, song = 1 }
        kinds.giant = { like = "bird", fields = { size = 9, song = 2 } }
        kinds.singer = { like = "bird", fields.song = 7 }
        cast.ada = { kind = "giant", like = "singer", derive.choir = "self is singer" }
        "#,
    );
    assert_eq!(["legs", "size", "song"].map(|name| world.number("ada", name)), [2.0, 9.0, 7.0]);
    assert_eq!(world.named("ada").kind(), "giant");
    assert_eq!(field(&world, "ada", "choir"), "yes");
}
