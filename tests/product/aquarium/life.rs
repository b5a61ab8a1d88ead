//! How fish move and live.

use super::{action, mean, of_kind, tank, tank_at, text};
use crate::observer::{Observer, assert_near, distance, times};
use glam::Vec2;
use liveling::{Argument, World};
use std::collections::BTreeMap;

/// Fish that are alike but for these fields.
fn lookalikes(changes: &[(&str, &str)]) -> String {
    let mut text = String::from(
        "[kinds.fish]\ncount = 0\n[kinds.fish.fields]\nshape = 'fish_shapes.round'\nsize = 1
         curiosity = 0.5\nlaziness = 0.4\nsociability = 0.3\nskittishness = 0.4\nboldness = 0.5\n",
    );
    for (name, changes) in changes {
        text += &format!("[cast.{name}]\nkind = 'fish'\n{changes}\n");
    }
    text
}

/// What a fish that is alone does in ten minutes.
struct Habits {
    /// Radians for each second of swimming.
    turning: f32,
    idle: f32,
    /// Over how many squares of 30 px its time is spread: e to the power of the entropy.
    squares: f32,
    lowest: f32,
}

fn habits(changes: &str) -> Habits {
    let mut world = tank(&lookalikes(&[("one", changes)]));
    let (mut turned, mut swum, mut idle, mut lowest) = (0.0, 0.0, 0.0, 0.0f32);
    let (mut squares, mut last) = (BTreeMap::<_, f32>::new(), Vec2::X);
    for _ in 0..3000 {
        world.run(0.2);
        let fish = world.named("one");
        let ([x, y, _], heading) = (fish.position(), Vec2::from_slice(&fish.heading()));
        if fish.activity() == Some("swimming") {
            (turned, swum) = (turned + last.angle_to(heading).abs(), swum + 0.2);
        }
        idle += f32::from(fish.activity() == Some("idle")) / 3000.0;
        *squares.entry([x, y].map(|part| part as u32 / 30)).or_default() += 1.0 / 3000.0;
        (last, lowest) = (heading, lowest.max(y));
    }
    let squares = squares.values().map(|share| -share * share.ln()).sum::<f32>().exp();
    Habits { turning: turned / swum, idle, squares, lowest }
}

#[test]
fn lazy_fish_idle_more_swim_straighter_and_rest_on_the_bottom() {
    let [keen, lazy] = [0.2, 0.8].map(|value| habits(&format!("fields.laziness = {value}")));
    assert!(lazy.idle > 0.3 && keen.idle < 0.15, "{} {}", lazy.idle, keen.idle);
    assert!(lazy.turning < 0.7 * keen.turning, "{} {}", lazy.turning, keen.turning);
    assert!(lazy.lowest > 232.0);
}

#[test]
fn curious_fish_weave_and_cover_more_of_the_tank_and_so_do_bold_ones() {
    let [dull, curious] = [0.2, 0.8].map(|value| habits(&format!("fields.curiosity = {value}")));
    assert!(curious.turning > 1.5 * dull.turning, "{} {}", curious.turning, dull.turning);
    assert!(curious.squares > dull.squares * 1.25, "{} {}", curious.squares, dull.squares);
    let [timid, bold] = [0.1, 0.9].map(|value| habits(&format!("fields.boldness = {value}")));
    assert!(bold.squares > timid.squares * 1.25, "{} {}", bold.squares, timid.squares);
}

#[test]
fn fish_of_one_shape_school() {
    let shapes = "if(index < 5, fish_shapes.round, fish_shapes.angel)";
    let mut world = tank(&format!("kinds.fish.count = 10\nkinds.fish.fields.shape = '{shapes}'"));
    // For pairs of two shapes and of one: how many, how many are close, and how well they line up.
    let mut sums = [[0.0; 3]; 2];
    for _ in 0..240 {
        world.run(1.0);
        let swimmers: Vec<_> =
            of_kind(&world, "fish").filter(|f| f.activity() == Some("swimming")).collect();
        for (at, one) in swimmers.iter().enumerate() {
            for other in &swimmers[..at] {
                let sum = &mut sums[usize::from(one.describe("shape") == other.describe("shape"))];
                let close = f32::from(distance(one.position(), other.position()) < 60.0);
                let [ours, theirs] = [one, other].map(|fish| Vec2::from_slice(&fish.heading()));
                *sum = [sum[0] + 1.0, sum[1] + close, sum[2] + close * ours.dot(theirs)];
            }
        }
    }
    let [strangers, kin] = sums.map(|[pairs, close, aligned]| (close / pairs, aligned / close));
    assert!(kin.0 > 3.0 * strangers.0 && kin.1 > 0.6 && strangers.1 < 0.3, "{kin:?} {strangers:?}");
}

#[test]
fn a_sociable_fish_befriends_a_shy_one_after_three_seconds_within_35_px() {
    for (apart, sociability, wanted) in [(34, 0.9, true), (36, 0.9, false), (34, 0.3, false)] {
        let still = "fields.base_speed = '0 px/s'\nat = ";
        let mut world = tank(&lookalikes(&[
            ("warm", &format!("{still}[200, 100]\nfields.sociability = {sociability}")),
            ("shy", &format!("{still}[{}, 100]\nfields.sociability = 0.05", 200 + apart)),
        ]));
        let bonds = times(&world.run(6.0), "bond");
        assert_eq!(bonds.len(), usize::from(wanted));
        if wanted {
            assert_near(bonds[0], 3.2, 0.2);
            assert_eq!(
                ["warm", "shy"].map(|name| world.named(name).activity()),
                [Some("bonding"); 2]
            );
            let later = world.run(300.0);
            assert!(times(&later, "bond").is_empty() && !times(&later, "bonding").is_empty());
            assert!(world.number("warm", "sociability") > 0.9);
        }
    }
}

fn tap(world: &mut World, x: f32, y: f32) {
    world.send(&action("tap").with("at", Argument::Vector(vec![x.into(), y.into()]))).unwrap();
}

#[test]
fn a_tap_scares_a_bold_fish_within_80_px_and_a_skittish_one_within_120() {
    let bold = "fields = { boldness = 0.8, skittishness = 0.3 }";
    let skittish = "fields = { boldness = 0.2, skittishness = 0.7 }";
    for (traits, apart, scared) in
        [(bold, 78.0, true), (bold, 82.0, false), (skittish, 118.0, true), (skittish, 122.0, false)]
    {
        let mut world = tank(&lookalikes(&[("one", &format!("at = [240, 130]\n{traits}"))]));
        tap(&mut world, 240.0 - apart, 130.0);
        world.run(0.9);
        assert_eq!(world.named("one").activity() == Some("scared"), scared, "{traits} at {apart}");
        assert!(!scared || world.named("one").position()[0] > 260.0);
    }
}

#[test]
fn the_same_fry_grows_up_more_skittish_in_a_tank_that_is_tapped() {
    let [calm, tapped] = [false, true].map(|taps| {
        let mut world = tank("kinds.fish.count = 0");
        let fry = action("add").with("seed", Argument::Number(37.0));
        world.send(&fry.with("fry", Argument::Switch(true))).unwrap();
        for round in 0..180 {
            if taps {
                tap(&mut world, 120.0 + 120.0 * (round % 3) as f32, 135.0);
            }
            world.run(5.0);
        }
        mean(&world, "skittishness")
    });
    assert!(tapped > calm + 0.15, "{tapped} {calm}");
}

#[test]
fn fish_sleep_by_the_local_night_and_wake_for_food_if_they_are_hungry() {
    let sleepers =
        |world: &World| of_kind(world, "fish").filter(|f| f.activity() == Some("sleeping")).count();
    for (date, count) in [("2026-06-01T12:00:00Z", 0), ("2026-06-02T01:00:00+13:00", 8)] {
        let mut world = tank_at(date, "kinds.fish.fields.fullness = 0.2");
        world.run(10.0);
        assert_eq!(sleepers(&world), count);
        assert_eq!(mean(&world, "energy") > 0.9, count > 0);
        world.send(&action("feed")).unwrap();
        world.run(45.0);
        assert!(mean(&world, "fullness") > 0.35, "{}", mean(&world, "fullness"));
    }
}

#[test]
fn food_is_noticed_within_a_range_that_curiosity_widens() {
    for (curiosity, apart, eats) in [(0, 28, true), (0, 33, false), (1, 78, true), (1, 83, false)] {
        let fish =
            format!("at = [200, 100]\nfields = {{ curiosity = {curiosity}, fullness = 0.5 }}");
        let food = format!("[cast.crumb]\nkind = 'food'\nat = [{}, 100]", 200 + apart);
        let mut world = tank(&(lookalikes(&[("one", &fish)]) + &food));
        world.step();
        assert_eq!(world.named("one").activity() == Some("eating"), eats, "{curiosity} at {apart}");
    }
}

#[test]
fn a_fish_comes_to_prefer_what_it_is_fed() {
    let mut world = tank(&lookalikes(&[("one", "fields.fullness.rate = '-1 /min'")]));
    assert_eq!(world.named("one").describe("favourite").unwrap(), "none");
    for _ in 0..10 {
        world.send(&action("feed").with("food", text("worm"))).unwrap();
        world.run(30.0);
    }
    assert_eq!(world.named("one").describe("favourite").unwrap(), "worm");
}
