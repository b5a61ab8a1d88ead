//! Time away, and clocks that misbehave.

use super::{action, mean, notes, of_kind, plant, set_clock, tank, tank_at, text};
use crate::observer::{Observer, assert_near};
use liveling::{Argument, World};

const NO_FEEDER: &str = "dials.feeder = false";
const NEEDS: [&str; 3] = ["fullness", "energy", "happiness"];

#[test]
fn an_hour_that_is_caught_up_leaves_the_needs_as_one_that_is_run() {
    // The second hour is the one in which most fish fall asleep.
    for (from, to) in [("12:00", "13:00"), ("21:30", "22:30")] {
        let start = || tank_at(&format!("2026-06-01T{from}:00Z"), NO_FEEDER);
        let (mut run, mut caught_up) = (start(), start());
        (0..108_000).for_each(|_| run.step());
        set_clock(&mut caught_up, &format!("2026-06-01T{to}:00Z"));
        assert_eq!(run.moment(), caught_up.moment());
        for need in NEEDS {
            println!(
                "{from} {need}: {} run, {} caught up",
                mean(&run, need),
                mean(&caught_up, need)
            );
            assert_near(mean(&caught_up, need), mean(&run, need), 0.05);
        }
        assert!(mean(&run, "fullness") < 0.8, "the feeder never drops food while the tank runs");
    }
}

#[test]
fn a_week_and_a_year_give_different_histories() {
    let [week, year] = ["2026-06-08T12:00:00Z", "2027-06-01T12:00:00Z"].map(|date| {
        let mut world = tank("");
        let fry = action("add").with("name", text("Tiny")).with("fry", Argument::Switch(true));
        world.send(&fry).unwrap();
        set_clock(&mut world, date);
        assert!(mean(&world, "fullness") >= 0.4 && mean(&world, "dullness") == 0.0);
        assert_eq!(world.number("Tiny", "growth").round(), 1.0);
        world
    });
    assert!(week.welcome().unwrap().starts_with("You were away for 7 days. The fish are well."));
    assert!(year.welcome().unwrap().ends_with("friendships began. Tiny grew up."));
    assert!(mean(&year, "meals") > 30.0 * mean(&week, "meals") && mean(&week, "meals") > 100.0);
    assert!(year.number("tank", "friendships") > week.number("tank", "friendships"));
}

#[test]
fn a_neglected_fish_gets_slow_and_dull_and_recovers() {
    let mut world = tank(NO_FEEDER);
    let lively = mean(&world, "swiftness");
    set_clock(&mut world, "2027-06-01T12:00:00Z");
    assert!(world.welcome().unwrap().contains("slow and dull"));
    assert_eq!((of_kind(&world, "fish").count(), mean(&world, "dullness")), (8, 1.0));
    assert!(mean(&world, "swiftness") < 0.5 * lively);
    world.send(&liveling::Input::dial("feeder", Argument::Switch(true))).unwrap();
    set_clock(&mut world, "2027-06-01T18:00:00Z");
    assert_eq!((mean(&world, "dullness"), mean(&world, "swiftness")), (0.0, lively));
}

fn coral_size(world: &World) -> f64 {
    of_kind(world, "coral").next().unwrap().number("size").unwrap()
}

#[test]
fn a_coral_grows_by_its_curve() {
    let mut world = tank("kinds.fish.count = 0");
    plant(&mut world, "Rain");
    for (day, size) in
        [("06-01", 1.0), ("06-08", 14.37), ("07-01", 23.08), ("08-30", 30.0), ("12-31", 30.0)]
    {
        set_clock(&mut world, &format!("2026-{day}T12:00:00Z"));
        assert_near(coral_size(&world), size, 0.005);
    }
}

#[test]
fn a_tank_comes_to_no_harm_from_a_wrong_clock_or_a_new_time_zone() {
    let mut world = tank("");
    plant(&mut world, "Rain");
    set_clock(&mut world, "2026-06-08T12:00:00Z");
    let state = |world: &World| {
        (NEEDS.map(|need| mean(world, need)), mean(world, "meals"), coral_size(world))
    };
    let before = state(&world);
    // Another zone, summer time, a flat battery, and the clock put right.
    for date in [
        "2026-06-09T01:00:00+13:00",
        "2026-06-08T13:00:00+01:00",
        "1970-01-01T00:00:00Z",
        "2026-06-08T12:00:00Z",
    ] {
        set_clock(&mut world, date);
        assert_eq!(state(&world), before, "{date}");
    }
    set_clock(&mut world, "9999-12-31T00:00:00Z");
    set_clock(&mut world, "2026-06-08T12:00:00Z");
    assert_eq!(state(&world), before);
    assert_eq!((coral_size(&world), notes(&world)), (before.2, vec!["Rain".into()]));
    assert!(mean(&world, "fullness") >= 0.4 && mean(&world, "dullness") == 0.0);
    world.run(10.0);
    assert!(of_kind(&world, "fish").filter(|fish| fish.speed() > 1.0).count() >= 6);
    set_clock(&mut world, "2026-06-10T12:00:00Z");
    assert!(world.welcome().unwrap().starts_with("You were away for 48 hours."));
}
