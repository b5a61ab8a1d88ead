//! The keeper's actions, and that no note is ever lost.

use super::{ODD, action, notes, of_kind, plant, set_clock, tank, text};
use crate::harness::shipped;
use crate::observer::{Observer, distance};
use liveling::{Argument, Options, World};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_view::{Control, Listing, MeshCache, View};
use std::collections::BTreeSet;

#[test]
fn a_seed_gives_the_same_fish_in_any_tank_and_chance_gives_others() {
    let traits = |world: &World, name| {
        ["seed", "shape", "palette", "boldness"]
            .map(|field| world.named(name).describe(field).unwrap())
    };
    let [one, other] = [1, 2].map(|seed| {
        let mut world = shipped("aquarium", seed, 1);
        let add = |name| action("add").with("name", text(name));
        world.send(&add("Chosen").with("seed", Argument::Number(4_294_967_295.0))).unwrap();
        world.send(&add("Stray")).unwrap();
        world
    });
    assert_eq!(traits(&one, "Chosen"), traits(&other, "Chosen"));
    assert_eq!(traits(&one, "Chosen")[0], "4294967295");
    assert_ne!(traits(&one, "Stray"), traits(&other, "Stray"));
}

#[test]
fn a_new_tank_has_many_shapes_of_fish_and_fills_an_upright_screen_but_is_whole_on_any_other() {
    for seed in [Options::default().seed, 1, 2, 3] {
        let world = shipped("aquarium", seed, 1);
        let shapes: BTreeSet<_> =
            of_kind(&world, "fish").map(|fish| fish.describe("shape")).collect();
        assert!(shapes.len() >= 7, "seed {seed}: {shapes:?}");
    }
    let world = tank("");
    let height_shown = |aspect| {
        let mut view = View::new(observed(&world));
        view.control(observed(&world), Control::Screen { aspect, overscan: 1.0, calm: true });
        view.frame(observed(&world), &mut MeshCache::new(&Looks)).camera.orbit.distance
    };
    assert!(270.0 / height_shown(390.0 / 600.0) > 0.9);
    assert_eq!([1.0, 4.0 / 3.0, 2.4].map(|it| height_shown(it).round()), [480.0, 360.0, 270.0]);
}

/// The least distance between two corals.
fn crowding(world: &World) -> f32 {
    let places: Vec<_> = of_kind(world, "coral").map(|coral| coral.position()).collect();
    let pairs = places
        .iter()
        .enumerate()
        .flat_map(|(at, one)| places[..at].iter().map(|other| distance(*one, *other)));
    pairs.fold(f32::INFINITY, f32::min)
}

#[test]
fn an_import_gives_each_coral_a_spot_of_its_own() {
    let [here, there] = ["Here", "There"].map(|note| {
        let mut world = tank("");
        (0..8).for_each(|count| plant(&mut world, &format!("{note} {count}")));
        world
    });
    let mut imported = liveling_engine::import(&here, &there.snapshot()).unwrap();
    imported.run(2.1);
    assert!(notes(&imported).len() == 16 && crowding(&imported) > 12.0, "{}", crowding(&imported));
}

#[test]
fn after_a_year_of_notes_the_newest_stands_clear_and_is_selected_and_the_fish_are_drawn_first() {
    let mut world = tank("");
    (0..365).for_each(|day| plant(&mut world, &format!("Day {day}")));
    set_clock(&mut world, "2026-09-01T12:00:00Z");
    world.run(2.1);
    let (mut view, mut meshes) = (View::new(observed(&world)), MeshCache::new(&Looks));
    // Six sprites are built for each frame.
    view.frame(observed(&world), &mut meshes);
    let first = view.frame(observed(&world), &mut meshes).to_bytes();
    let is_drawn =
        |id: liveling::Id| first.windows(8).any(|it| it == (id.number() as f64).to_le_bytes());
    assert!(of_kind(&world, "fish").all(|fish| is_drawn(fish.id())));

    view.visitor = world.visitor("keeper");
    plant(&mut world, "Today");
    world.step();
    view.follow(observed(&world), 1.0 / 30.0);
    let newest =
        of_kind(&world, "coral").find(|it| it.describe("note").unwrap() == "Today").unwrap();
    assert_eq!(view.frame(observed(&world), &mut meshes).selected, Some(newest.id().number()));
    // Each of the others has its foot well behind.
    let in_front =
        of_kind(&world, "coral").filter(|it| it.position()[1] > newest.position()[1] - 12.0);
    assert_eq!(in_front.count(), 1);
}

#[test]
fn a_full_tank_says_so() {
    let mut world = tank("kinds.fish.count = 39");
    world.send(&action("add")).unwrap();
    let refusal = world.send(&action("add")).unwrap_err().to_string();
    assert_eq!(refusal, "The tank has room for 40 fish. Release one first.");
    assert_eq!(of_kind(&world, "fish").count(), 40);
}

#[test]
fn names_and_notes_come_back_exactly_and_one_past_the_length_is_refused() {
    let mut world = tank("");
    let id = of_kind(&world, "fish").next().unwrap().id();
    let naming = |name: &str| {
        action("name").with("whom", Argument::Number(id.number() as f64)).with("name", text(name))
    };
    let (name, note) = ("🐟".repeat(40), format!("{ODD}\r\n\n\t{}", "é".repeat(900)));
    world.send(&naming(&name)).unwrap();
    plant(&mut world, &note);
    plant(&mut world, &"語".repeat(1000));
    world.run(11.0);

    let before = world.hash();
    for (input, why) in [
        (naming(&"🐟".repeat(41)), "at most 40 characters, not 41"),
        (action("plant").with("note", text(&"語".repeat(1001))), "at most 1000 characters"),
        (naming(" \n"), "it is blank"),
    ] {
        assert!(world.send(&input).unwrap_err().to_string().contains(why));
        assert_eq!(world.hash(), before);
    }
    for rules in [world.rules(), tank("title = 'Edited'").rules()] {
        let restored = World::restore(rules.clone(), &world.snapshot()).unwrap();
        assert_eq!(restored.get(id).unwrap().name(), name);
        assert_eq!(notes(&restored), [note.clone(), "語".repeat(1000)]);
    }
}

#[test]
fn a_released_fish_is_gone_from_its_friends_and_only_fish_can_be_released() {
    let mut world = tank("kinds.fish.count = 3\nkinds.fish.fields.sociability = 0.9");
    plant(&mut world, "Rain");
    set_clock(&mut world, "2027-06-01T12:00:00Z");
    let first = |world: &World, kind| of_kind(world, kind).next().unwrap().id();
    let friends = |world: &World| world.explain(first(world, "fish")).unwrap().bonds.len();
    let release =
        |id: liveling::Id| action("release").with("whom", Argument::Number(id.number() as f64));
    assert_eq!(friends(&world), 2);
    world.send(&release(first(&world, "fish"))).unwrap();
    assert_eq!((of_kind(&world, "fish").count(), friends(&world)), (2, 1));
    assert!(world.send(&release(first(&world, "coral"))).is_err());
}

#[test]
fn a_diary_has_no_last_page() {
    let mut world = tank("kinds.fish.count = 0");
    let written: Vec<_> = (0..1200).map(|day| format!("{day:04}")).collect();
    written.iter().for_each(|note| plant(&mut world, note));
    world.run(11.0);
    let listed = Listing::of(observed(&world), "notes")
        .unwrap()
        .items
        .into_iter()
        .map(|item| item.texts[1].clone());
    assert_eq!(listed.collect::<Vec<_>>(), written);
}

#[test]
fn notes_outlast_an_import_and_a_new_seed_and_are_not_doubled() {
    let mut here = tank("");
    plant(&mut here, "Both");
    let mut there = World::restore(here.rules().clone(), &here.snapshot()).unwrap();
    plant(&mut there, "There");
    there.send(&action("add").with("name", text("Far"))).unwrap();
    // The same words again are another note.
    ["Both", ODD].into_iter().for_each(|note| plant(&mut here, note));
    set_clock(&mut here, "2026-06-08T12:00:00Z");

    let imported = liveling_engine::import(&here, &there.snapshot()).unwrap();
    assert_eq!(notes(&imported), [ODD, "Both", "Both", "There"]);
    assert_eq!((imported.named("Far").kind(), imported.visitors().count()), ("fish", 0));
    assert_eq!(
        notes(&liveling_engine::import(&imported, &here.snapshot()).unwrap()),
        notes(&imported)
    );

    let reseeded = liveling_engine::respawn(&here, Options::default().with_seed(9)).unwrap();
    assert_eq!(
        Listing::of(observed(&reseeded), "notes").unwrap().json(),
        Listing::of(observed(&here), "notes").unwrap().json()
    );
    let foreign = liveling_engine::import(&here, &shipped("meadow", 1, 1).snapshot());
    assert!(foreign.err().unwrap().to_string().contains("another world"));
}
