//! Doors, and openings that only some fit.

use crate::crowds::walkers;
use crate::harness::{field, load, spawn};
use crate::observer::{Observer, times};
use liveling_engine::{Input, Movement, World, simulation};
use liveling_sim::motion::walkers::navmesh;

const YARD: &str = r#"
    ground.size = ["24 m", "16 m"]
    navigation = {}
    walls.middle = { along = [[0, -8], [0, 8]], opaque = true, gaps = [{ at = [0, 0], width = "1.2 m" }] }
    kinds.gate.fields = { bolted = false, propped = false }
    kinds.gate.door = { locked = "bolted and walker.size > 0.2 m", open = "propped" }
    cast.door = { kind = "gate", at = [0, 0], facing = [1, 0], derive.swung = "ajar(self)" }
    cast.ada = { kind = "walker", at = [-5, 0], fields.goal = "[5 m, 0 m]", derive.sight = "sees(post)" }
    cast.post = { kind = "walker", at = [8, 0], mind = false }
"#;

fn yard(more: &str) -> World {
    spawn(&walkers(&[YARD, more].concat()))
}

fn set(world: &mut World, name: &str, value: bool) {
    world.send(&Input::set(world.named("door").id(), name, value)).unwrap();
}

#[test]
fn a_door_opens_before_a_walker_and_shuts_behind_and_hides_while_it_is_shut() {
    let (mut world, mut seen) = (yard(""), Vec::new());
    for _ in 0..300 {
        world.step();
        let (x, swung) = (world.named("ada").position()[0], field(&world, "door", "swung"));
        assert!(x.abs() > 0.6 || swung == "yes", "it is shut on her at {x}");
        seen.push(format!("{swung} {}", field(&world, "ada", "sight")));
    }
    seen.dedup();
    assert_eq!(seen, ["no no", "yes yes", "no yes"]);
}

#[test]
fn a_lock_keeps_out_those_whom_it_names_and_bakes_nothing() {
    let mut world = yard(
        "cast.cat = { kind = 'walker', at = [-5, 4], fields = { goal = '[5 m, 4 m]', size = '0.15 m' } }",
    );
    let digest = navmesh::digest(simulation(&world));
    world.run(1.0);
    set(&mut world, "bolted", true);
    assert_eq!(times(&world.run(14.0), "arrived").len(), 1);
    assert!(world.named("cat").position()[0] > 4.0 && world.named("ada").position()[0] < 0.0);
    assert_eq!(
        (world.named("ada").movement(), navmesh::digest(simulation(&world))),
        (Movement::NoRoute, digest)
    );
}

#[test]
fn one_who_steers_goes_through_once_it_is_unlocked_or_held_open() {
    for (name, value) in [("bolted", false), ("propped", true)] {
        let mut world = yard(
            "cast.bo = { kind = 'walker', at = [-9, 2], mind = false, steering = [{ arrive = [5, 2] }] }",
        );
        set(&mut world, "bolted", true);
        world.run(12.0);
        assert_eq!(world.named("bo").movement(), Movement::NoRoute);
        set(&mut world, name, value);
        world.run(12.0);
        assert!(world.named("bo").position()[0] > 4.5, "{name}");
    }
}

#[test]
fn a_player_is_stopped_by_a_locked_door() {
    let mut world = yard(
        "kinds.visitor = { top_speed = '4 m/s', radius = '0.3 m', fields.size = '0.3 m', at = [3, 0] }",
    );
    set(&mut world, "bolted", true);
    world
        .send(&Input::new("vi", "move").with("direction", vec![-1.0, 0.0]).with("pace", 2.0))
        .unwrap();
    world.run(3.0);
    assert!(world.named("vi").position()[0] > 0.3 && field(&world, "door", "swung") == "no");
}

#[test]
fn a_lock_may_ask_what_can_be_reached_and_a_resume_ends_the_same() {
    let text =
        walkers(&YARD.replace("bolted and walker.size > 0.2 m", "not reachable(post, by: walker)"));
    let mut world = spawn(&text);
    world.run(3.5);
    assert_eq!(field(&world, "door", "swung"), "yes");
    let mut resumed = World::restore(load(&text).unwrap(), &world.snapshot()).unwrap();
    assert_eq!([&mut world, &mut resumed].map(|it| times(&it.run(6.0), "arrived").len()), [1, 1]);
    assert_eq!(world.hash(), resumed.hash());
}

#[test]
fn each_takes_the_nearest_opening_that_fits_its_radius_and_its_height() {
    let text = r#"
        ground.size = ["24 m", "24 m"]
        navigation = {}
        walls.middle.along = [[0, -12], [0, 12]]
        walls.middle.gaps = [
            { at = [0, 0], width = "0.7 m" }, { at = [0, 3], width = "1.4 m", height = "1.2 m" },
            { at = [0, 6], width = "1.4 m" }, { at = [0, 10], width = "2.6 m" },
        ]
        cast.ada = { kind = "walker", at = [-3, 0], fields.goal = "[3 m, 0 m]", fields.size = "SIZE", height = "TALL" }
    "#;
    for (size, tall, opening) in [
        ("0.1 m", "1.8 m", 0.0),
        ("0.3 m", "1 m", 3.0),
        ("0.3 m", "1.8 m", 6.0),
        ("0.9 m", "1 m", 10.0),
    ] {
        let mut world = spawn(&walkers(&text.replace("SIZE", size).replace("TALL", tall)));
        while world.named("ada").position()[0] < 0.0 && world.time() < 20.0 {
            world.step();
        }
        assert!((world.named("ada").position()[2] - opening).abs() < 0.7, "{size} by {tall}");
    }
}

#[test]
fn of_two_doors_in_one_gap_either_lock_keeps_a_walker_out() {
    for x in [-0.3, -0.1, 0.0, 0.05, 0.2] {
        for (bolted, arrivals) in [(None, 1), (Some("door"), 0), (Some("screen"), 0)] {
            let mut world =
                yard(&format!("cast.screen = {{ kind = 'gate', at = [{x}, 0], facing = [1, 0] }}"));
            if let Some(name) = bolted {
                world.send(&Input::set(world.named(name).id(), "bolted", true)).unwrap();
            }
            assert_eq!(times(&world.run(15.0), "arrived").len(), arrivals, "{bolted:?} at {x}");
        }
    }
}
