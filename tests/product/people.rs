//! The fitting room, and the kinds of dial that it is made of.

use crate::harness::{Folder, shipped};
use liveling::{Argument, Being, Input, STEPS_PER_SECOND, World};
use liveling_engine::observed;

fn turn(world: &mut World, dial: &str, to: &str) -> Result<(), String> {
    world
        .send(&Input::dial(dial, Argument::Text(to.into())))
        .map(drop)
        .map_err(|why| why.to_string())
}

fn fitted(world: &World) -> Being<'_> {
    world.beings().find(|being| being.kind() == "person").unwrap()
}

#[test]
fn the_one_being_fitted_does_what_the_dial_says_and_comes_back_to_the_mark() {
    let mut world = shipped("people", 1, 1);
    assert_eq!(world.being_count(), 8);
    for (doing, speed) in [("walk", 1.3), ("run", 3.1), ("wave", 0.0), ("portrait", 0.0)] {
        turn(&mut world, "doing", doing).unwrap();
        (0..8 * STEPS_PER_SECOND).for_each(|_| world.step());
        assert_eq!(fitted(&world).activity(), Some(doing));
        assert!(
            (fitted(&world).speed() - speed).abs() < 0.25,
            "{doing}: {}",
            fitted(&world).speed()
        );
    }
    let ([x, _, z], [.., south]) = (fitted(&world).position(), fitted(&world).heading());
    assert!(x.hypot(z) < 0.5 && south > 0.99, "{x} {z} {south}");
}

#[test]
fn colours_choices_and_optional_dials_reach_the_body_and_outlast_a_snapshot() {
    let mut world = shipped("people", 1, 1);
    let before = liveling_engine::design(&world, fitted(&world).id()).unwrap();
    for (dial, to) in
        [("skin", "#5c3a2a"), ("their_outfit", "Work"), ("waist_circumference", "90 cm")]
    {
        turn(&mut world, dial, to).unwrap();
    }
    let mut world = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
    let design = liveling_engine::design(&world, fitted(&world).id()).unwrap();
    assert_eq!(design.table("look").unwrap().colour("skin").unwrap().to_string(), "#5c3a2a");
    assert_eq!(design.entry("outfit").unwrap().name, "work");
    assert_eq!(design.table("build").unwrap().number("waist_circumference"), Some(0.9));

    turn(&mut world, "waist_circumference", "none").unwrap();
    assert_eq!(
        liveling_engine::design(&world, fitted(&world).id()).unwrap().table("build"),
        before.table("build")
    );
    assert!(turn(&mut world, "stature", "none").unwrap_err().contains("expected a length"));
    assert!(turn(&mut world, "hair", "mohawk").unwrap_err().contains("one of `bald`"));
}

#[test]
fn a_dial_that_makes_no_sense_is_a_mistake() {
    for (dial, cause) in [
        ("{ choices = ['calm', 'cross'], value = 'clam' }", "did you mean `calm`"),
        ("{ choices = 'calm', value = 'calm' }", "a list of words"),
        ("{ optional = true }", "needs a `range`, `choices` or `swatches`"),
        ("{ optional = true, value = 1, range = [0, 2] }", "starts as none"),
        ("{ value = '#fff', swatches = ['2 m'] }", "a colour"),
        ("\"'text'\"", "a dial is a number"),
    ] {
        let why = liveling::load_text("dials", &format!("dials.mood = {dial}"))
            .err()
            .unwrap()
            .to_string();
        assert!(why.contains(cause), "{dial}: {why}");
    }
}

#[test]
fn only_a_page_that_offers_downloads_gives_a_body() {
    for (name, offers) in [("people", true), ("meadow", false)] {
        let world = shipped(name, 1, 1);
        let id = world.beings().next().unwrap().id().number();
        assert_eq!(observed(&world).download(liveling::Id::from_number(id)).is_some(), offers);
        assert!(observed(&world).download(liveling::Id::from_number(u64::MAX)).is_none());
    }
}

#[test]
fn the_bench_times_a_build_an_outfit_and_a_crowd() {
    let timing = Folder::new().json("bench people --beings 3 --json");
    assert_eq!(timing["beings"], 3);
    assert!(
        ["build_ms", "outfit_ms", "pose_ms"].iter().all(|key| timing[key].as_f64() > Some(0.0))
    );
}
