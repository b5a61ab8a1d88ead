//! Who is there at the start, and where.

use crate::harness::spawn;
use crate::observer::{Observer, assert_near, distance, times};

#[test]
fn a_placed_being_starts_where_it_is_put_and_is_told_that_it_was_created() {
    let mut world = spawn(
        r#"
        kinds.hen.fields.eggs = 2
        cast.ada = { kind = "hen", at = [3, 4] }
        on.hatch = { who = "hens", event = "created", steps = [{ emit = "cluck" }] }
        "#,
    );
    assert_near(distance(world.named("ada").position(), [3.0, 0.0, 4.0]), 0.0, 0.0);
    assert_eq!(world.number("ada", "eggs"), 2.0);
    assert_eq!(times(&world.run(1.0), "cluck"), [0.0]);
}

#[test]
fn a_birth_finds_those_that_are_written_after_it() {
    let world = spawn(
        r#"
        kinds.egg = { thing = true, count = 1, at = "first(nests).position + [1, 0]" }
        kinds.chick = { count = 1, at = "ada.position + [0, 1]" }
        kinds.nest.thing = true
        kinds.hen = {}
        cast.ada = { kind = "hen", at = "nearest(eggs)" }
        cast.straw = { kind = "nest", at = [3, 4] }
        "#,
    );
    assert_near(distance(world.named("chick 1").position(), [4.0, 0.0, 5.0]), 0.0, 1e-6);
}

#[test]
fn plurals_follow_english_a_facing_may_be_an_angle_and_a_choice_starts_at_its_first_word() {
    let world = spawn(
        r#"
        dials.weather.choices = ["fair", "foul"]
        kinds = { berry.count = 1, fox.count = 2, jay.count = 4, finch.count = 8 }
        [cast.ada]
        kind = "visitor"
        facing = "90 deg"
        derive.others = "count([berries, foxes, jays, finches])"
        derive.south = "if(weather == fair, heading.z, 0)"
        "#,
    );
    assert_eq!(world.number("ada", "others"), 15.0);
    assert_near(world.number("ada", "south"), 1.0, 1e-6);
}

#[test]
fn a_spawn_that_finds_the_world_full_is_warned_of() {
    // Every row has room for every field, so these lower the number of rows that fit.
    let lists: String =
        (0..1000).map(|at| format!("f{at} = {{ type = 'hen', list = 249 }}\n")).collect();
    let lay = "on.lay = { who = 'hens', every = '1 s', steps.spawn = 'hen' }";
    let mut world =
        spawn(&format!("{lay}\n[kinds.hen]\ncount = 250\n[kinds.ledger.fields]\n{lists}"));
    world.run(2.5);
    assert_eq!((world.being_count(), world.warnings().count()), (1000, 0));
    world.run(1.0);
    let expected =
        "`spawn` made no `hen` 1000 times since 3 s: the world is full, at 1000 beings and things.";
    assert_eq!(world.warnings().collect::<Vec<_>>(), [expected]);
}
