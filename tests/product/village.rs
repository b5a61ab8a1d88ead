//! The village with no page: its four minds on its real ground.

use crate::harness::Folder;
use crate::observer::{Observer, assert_near, distance, times};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling::{Argument, Input, Options, World};
use std::collections::BTreeSet;
use std::f32::consts::TAU;

const COTTAGE: Vec2 = Vec2::new(-4.0, 338.0);

/// The village, in which everyone can say whether they are on the walkway.
fn village(more: &str) -> World {
    let text = format!(
        "extends = 'village'\nkinds.person.derive.paved = 'if(self in walkway, 1, 0)'\n{more}"
    );
    World::spawn(liveling::load_text("village", &text).unwrap(), Options::default()).unwrap()
}

fn join(world: &mut World, name: &str, [x, z]: [f64; 2]) {
    world.send(&Input::new(name, "join").with("at", Argument::Vector(vec![x, z]))).unwrap();
}

fn place(world: &World, name: &str) -> Vec2 {
    let visitor = world.visitor(name).and_then(|id| world.get(id));
    Vec3::from(visitor.unwrap_or_else(|| world.named(name)).position()).xz()
}

#[test]
fn the_follower_settles_six_metres_from_a_visitor_and_goes_home_when_they_leave() {
    let folder = Folder::new();
    folder.write(
        "inputs.jsonl",
        r#"{"time": 0, "visitor": "a", "action": "join", "at": [-20, 0, 342]}
        {"time": 10, "visitor": "a", "action": "move", "direction": [0, 0, -1], "pace": 1}
        {"time": 20, "visitor": "a", "action": "move", "direction": [0, 0, -1], "pace": 0}
        {"time": 40, "visitor": "a", "action": "leave"}"#,
    );
    folder.succeeds("run village --for 60s --inputs inputs.jsonl --trace trace.csv");
    let trace = folder.read("trace.csv");
    let at = |second: f32, who: &str| {
        let rows = trace.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>());
        let mut rows = rows.filter(|row| row[0].parse() == Ok(second) && row[2..4].contains(&who));
        let row = rows.next().unwrap();
        [4, 5, 6].map(|column| row[column].parse::<f32>().unwrap())
    };
    for (from, to) in [(6.0, 10.0), (28.0, 39.0)] {
        assert_near(distance(at(to, "follower"), at(to, "visitor")), 6.0, 0.8);
        assert_eq!(at(from, "follower"), at(to, "follower"));
    }
    assert!(distance(at(10.0, "follower"), at(39.0, "follower")) > 5.0);
    assert!(distance(at(0.0, "follower"), at(60.0, "follower")) < 0.5);
    assert_eq!([at(0.0, "follower")[0], at(0.0, "follower")[2]], [-25.0, 342.0]);
}

#[test]
fn the_follower_goes_with_whoever_is_nearest() {
    let mut world = village("");
    join(&mut world, "far", [-38.0, 335.0]);
    join(&mut world, "near", [-17.0, 346.0]);
    world.run(15.0);
    assert_near(place(&world, "follower").distance(place(&world, "near")), 6.0, 0.8);
    world.send(&Input::new("near", "leave")).unwrap();
    world.run(15.0);
    assert_near(place(&world, "follower").distance(place(&world, "far")), 6.0, 0.8);
}

#[test]
fn the_follower_takes_the_walkway_when_it_is_a_little_longer_and_not_when_it_is_much_longer() {
    // Gives the length of his way over the straight line's, and the share of it that is paved.
    let journey = |from: [f64; 2], visitor| {
        let mut world = village(&format!(
            "cast.follower.at = {from:?}\ncast.round = false\non.greets_in_passing = false"
        ));
        join(&mut world, "a", visitor);
        let (start, mut length, mut paved) = (place(&world, "follower"), 0.0, 0.0);
        for _ in 0..300 {
            let before = place(&world, "follower");
            world.run(0.1);
            let step = before.distance(place(&world, "follower"));
            (length, paved) =
                (length + step, paved + step * world.number("follower", "paved") as f32);
        }
        (length / start.distance(place(&world, "follower")), paved / length)
    };
    let (detour, paved) = journey([-11.2, 336.0], [-4.0, 359.0]);
    assert!(detour > 1.08 && paved > 0.8, "{detour} {paved}");
    let (detour, paved) = journey([-30.0, 353.0], [-22.0, 330.0]);
    assert!(detour < 1.08 && paved < 0.3, "{detour} {paved}");
}

/// Whether a point is inside the fence, and clear of the cottage's walls, the beds and the trees.
fn is_open(world: &World, at: Vec2) -> bool {
    let in_box = |centre: Vec2, half: Vec2| (at - centre).abs().cmplt(half).all();
    let in_wall = in_box(COTTAGE, Vec2::new(4.35, 3.35))
        && !in_box(COTTAGE, Vec2::new(3.65, 2.65))
        && !in_box(COTTAGE + Vec2::Y * 3.0, Vec2::new(0.5, 0.5));
    let in_thing = world.all().any(|thing| {
        let centre = Vec3::from(thing.position()).xz();
        (thing.kind() == "bed" && in_box(centre, Vec2::new(1.45, 0.75)))
            || (thing.kind() == "tree" && at.distance(centre) < 0.5)
    });
    in_box(Vec2::new(-15.0, 342.0), Vec2::new(27.8, 17.8)) && !in_wall && !in_thing
}

#[test]
fn for_an_hour_each_villager_does_as_its_mind_says_and_nobody_is_stuck() {
    const NAMES: [&str; 4] = ["follower", "round", "gardener", "shy"];
    let mut world = village("");
    let (home, mut happenings) = (place(&world, "shy"), Vec::new());
    let (mut laps, mut cornered, mut stalled) = (0.0, 0, [0; 4]);
    for second in 0..3600 {
        // A visitor walks at the shy one for five minutes, and then stays away for five.
        let hunts = second % 600 < 300;
        if second % 600 == 0 {
            assert!(place(&world, "shy").distance(home) < 1.6, "at {second} s");
            join(&mut world, "a", [-20.0, 342.0]);
        } else if second % 600 == 300 {
            world.send(&Input::new("a", "leave")).unwrap();
        } else if hunts {
            let way = (place(&world, "shy") - place(&world, "a")).to_array().map(f64::from);
            world
                .send(&Input::new("a", "move").with("direction", Argument::Vector(way.into())))
                .unwrap();
        }
        let before = NAMES.map(|name| place(&world, name));
        happenings.extend(world.run(1.0));
        for (index, name) in NAMES.into_iter().enumerate() {
            let (at, id) = (place(&world, name), world.named(name).id());
            assert!(is_open(&world, at), "{name} is at {at} at {second} s");
            let goes = world.explain(id).unwrap().movement.starts_with("going");
            let stalls = goes && at.distance(before[index]) < 0.1;
            stalled[index] = if stalls { stalled[index] + 1 } else { 0 };
            assert!(stalled[index] < 5, "{name} is stuck at {at} at {second} s");
        }
        laps += (before[1] - COTTAGE).angle_to(place(&world, "round") - COTTAGE) / TAU;
        let caught = hunts && place(&world, "shy").distance(place(&world, "a")) < 3.0;
        cornered = if caught { cornered + 1 } else { 0 };
        assert!(cornered < 8, "the shy one is cornered at {second} s");
    }
    assert!(laps > 70.0, "{laps}");
    assert!((5..200).contains(&times(&happenings, "hail").len()));
    let lingerings = happenings.iter().filter(|event| event.name == "linger");
    assert_eq!(lingerings.map(|event| event.who[1]).collect::<BTreeSet<_>>().len(), 6);
    assert!(times(&happenings, "linger").len() > 150);
}

#[test]
fn a_second_hail_during_the_first_does_nothing() {
    let mut world = village("on.greets_in_passing = false");
    let mut hails = Vec::new();
    for _ in 0..8 {
        world.send(&Input::new("a", "hail")).unwrap();
        hails.extend(times(&world.run(0.8), "hail"));
    }
    assert_eq!(hails, [0.0, 3.2]);
}
