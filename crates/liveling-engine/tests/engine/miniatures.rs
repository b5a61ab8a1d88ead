//! Four small worlds, each a hard corner of the language.

use crate::harness::{field, spawn, timeline};
use crate::observer::{Observer, assert_near, distance, times};
use liveling_engine::{Argument, Input, World, observed};
use liveling_view::Fields;

const HAIL: &str = include_str!("worlds/hail.toml");
const SIGNAL: &str = include_str!("worlds/signal.toml");
const SHOAL: &str = include_str!("worlds/shoal.toml");
const HUG: &str = include_str!("worlds/hug.toml");

fn hail(world: &mut World) {
    world.send(&Input::new("guest", "hail")).unwrap();
}

fn look(world: &World, view: &mut Fields) {
    view.advance(observed(world), world.all().map(|being| being.id()));
}

fn watch_until(step: u64, world: &mut World, view: &mut Fields) {
    while world.steps() < step {
        look(world, view);
        world.step();
    }
    look(world, view);
}

fn seen(world: &World, view: &Fields, name: &str, field: &str) -> f64 {
    view.number(observed(world), world.named(name).id(), field).unwrap()
}

#[test]
fn a_hail_plays_its_keys_and_smiles_until_it_ends() {
    let (mut world, mut view) = (spawn(HAIL), Fields::default());
    hail(&mut world);
    // Smoothstep at 0.1 s of 0.33 s, and halfway down from 2.5 s to 3 s.
    for (step, wave, smile) in
        [(3, 0.22, 0.62), (11, 1.0, 0.843), (75, 1.0, 0.85), (84, 0.352, 0.85), (105, 0.0, 0.0)]
    {
        watch_until(step, &mut world, &mut view);
        assert_near(seen(&world, &view, "guest", "wave"), wave, 0.005);
        assert_near(seen(&world, &view, "guest", "smile"), smile, 0.005);
        assert_near(seen(&world, &view, "guest", "happiness"), smile, 0.005);
    }
}

#[test]
fn a_second_hail_does_nothing_until_the_first_has_ended() {
    let (mut world, mut events) = (spawn(HAIL), Vec::new());
    for _ in 0..3 {
        hail(&mut world);
        hail(&mut world);
        events.extend(world.run(2.0));
    }
    assert_eq!(timeline(&events, &["hail", "waved"]), "hail@0 waved@90 hail@120");
}

#[test]
fn only_others_within_four_metres_smile_back() {
    let (mut world, mut view) = (spawn(HAIL), Fields::default());
    hail(&mut world);
    watch_until(30, &mut world, &mut view);
    assert_near(seen(&world, &view, "near", "happiness"), 0.85, 1e-6);
    assert_eq!(seen(&world, &view, "far", "happiness"), 0.0);
    assert_eq!(seen(&world, &view, "guest", "reply"), 0.0);
    watch_until(62, &mut world, &mut view);
    assert_eq!(seen(&world, &view, "near", "happiness"), 0.0);
}

#[test]
fn a_view_that_joins_halfway_sees_the_rest_and_changes_nothing() {
    let (mut watched, mut early) = (spawn(HAIL), Fields::default());
    let (mut unwatched, mut late) = (spawn(HAIL), Fields::default());
    hail(&mut watched);
    hail(&mut unwatched);
    unwatched.run(1.5);
    for step in 45..120 {
        watch_until(step, &mut watched, &mut early);
        watch_until(step, &mut unwatched, &mut late);
        assert_eq!(watched.hash(), unwatched.hash());
        for (name, field) in [("guest", "wave"), ("guest", "happiness"), ("near", "happiness")] {
            let expected = seen(&watched, &early, name, field);
            assert_near(seen(&unwatched, &late, name, field), expected, 1e-4);
        }
    }
}

#[test]
fn seekers_form_two_factions_while_the_signal_is_split() {
    let faction = |world: &World, x: f32, colour: &str| {
        let there = world.beings().filter(|one| distance(one.position(), [x, 300.0, 0.0]) < 15.0);
        there.filter(|one| one.describe("colour").unwrap() == colour).count()
    };
    let mut world = spawn(SIGNAL);
    let mut events = world.run(27.0);
    let rebels = faction(&world, 700.0, "#ff6633");
    assert!((10..=30).contains(&rebels), "{rebels}");
    assert_eq!(faction(&world, 300.0, "#33ccff"), 40 - rebels);

    events.extend(world.run(8.0));
    assert_eq!(faction(&world, 300.0, "#33ccff"), 40);
    assert_eq!(timeline(&events, &["split", "merge"]), "split@600 merge@840");

    world.send(&Input::dial("splitting", Argument::Switch(false))).unwrap();
    assert!(times(&world.run(60.0), "split").is_empty());
}

#[test]
fn a_bond_takes_three_unbroken_seconds_and_forms_once() {
    let (mut world, mut events) = (spawn(SHOAL), Vec::new());
    for (x, seconds) in [(370.0, 2.9), (364.0, 0.1), (370.0, 7.0), (100.0, 1.0), (370.0, 5.0)] {
        let to = Argument::Vector(vec![x, 100.0]);
        world.send(&Input::new("keeper", "net").with("to", to)).unwrap();
        events.extend(world.run(seconds));
    }
    // It is put back during step 90, and is first seen there in step 91.
    assert_eq!(timeline(&events, &["bond"]), "bond@181");
    let friends = ["bold", "shy", "loner"].map(|name| field(&world, name, "friends"));
    assert_eq!(friends, ["shy", "bold", "none"]);
}

#[test]
fn an_accepted_hug_starts_in_step_with_both_on_their_marks() {
    let mut world = spawn(HUG);
    let events = world.run(10.0);
    let hug = events.iter().find(|event| event.name == "hug").unwrap();
    assert_eq!(hug.text, "bo opens their arms to ann.");
    let embraces = times(&events, "embrace");
    assert!(embraces.len() == 2 && embraces[0] == embraces[1], "{embraces:?}");
    assert_near(world.named("ann").position()[0], -0.25, 0.05);
    assert_near(world.named("bo").position()[0], 0.25, 0.05);
    assert_eq!(["ann", "bo"].map(|name| world.number(name, "hugs")), [1.0, 1.0]);
    assert!(times(&events, "sulk").is_empty());
}

#[test]
fn a_refused_hug_leaves_the_guest_undisturbed() {
    let mut world = spawn(HUG);
    world.send(&Input::dial("warmth", Argument::Number(0.2))).unwrap();
    let events = world.run(10.0);
    assert_eq!(timeline(&events, &["read", "hug", "refuse", "sulk"]), "read@0 refuse@30 sulk@30");
    let refusal = events.iter().find(|event| event.name == "refuse").unwrap();
    assert_eq!(refusal.text, "bo turns away from ann.");
    assert_eq!(world.named("bo").position(), [3.0, 0.0, 0.0]);
}
