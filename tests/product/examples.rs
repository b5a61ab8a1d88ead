//! The two example worlds, each by its defining behaviour.

use crate::harness::shipped;
use crate::observer::{Happening, Observer, distance, times};
use liveling::{Argument, Input, World};

const DEEDS: [&str; 7] = ["daydream", "sniff", "trample", "nibble", "shake", "drink", "splash"];

#[test]
fn the_pupil_does_more_of_what_is_stroked_and_less_of_what_is_scolded() {
    let after = |lessons: &[(&str, &str)]| {
        let mut world = shipped("pupil", 5, 1);
        // The lesson comes a moment after the deed, when it has already begun the next.
        let mut doing = None;
        while world.time() < 600.0 {
            let began = world.run(0.1).into_iter().rfind(|it| DEEDS.contains(&&*it.name));
            let Some(done) = began.and_then(|it| doing.replace(it.name)) else { continue };
            if let Some((_, action)) = lessons.iter().find(|lesson| lesson.0 == done) {
                world.send(&Input::new("you", action)).unwrap();
            }
        }
        // It is left alone now, so what shows is what it has learnt.
        let happenings = world.run(900.0);
        ["sniff", "trample"].map(|activity| times(&happenings, activity).len())
    };
    let untaught = after(&[]);
    assert!(untaught.iter().all(|&count| count > 10), "{untaught:?}");
    let [sniffs, tramples] = after(&[("sniff", "stroke"), ("trample", "scold")]);
    assert!(sniffs > 2 * untaught[0] && tramples * 4 < untaught[1], "{sniffs} {tramples}");
    let [sniffs, tramples] = after(&[("sniff", "scold"), ("trample", "stroke")]);
    assert!(sniffs * 4 < untaught[0] && tramples > 2 * untaught[1], "{sniffs} {tramples}");
}

fn companion() -> World {
    let mut world = shipped("companion", 2, 1);
    world.send(&Input::new("you", "join")).unwrap();
    world
}

fn gap(world: &World, name: &str) -> f32 {
    let you = world.get(world.visitor("you").unwrap()).unwrap();
    distance(world.named(name).position(), you.position())
}

fn walk(world: &mut World, [x, z]: [f64; 2], seconds: f64) -> Vec<Happening> {
    let walk = Input::new("you", "move").with("direction", Argument::Vector(vec![x, z]));
    world.send(&walk).unwrap();
    let happenings = world.run(seconds);
    world.send(&walk.with("pace", Argument::Number(0.0))).unwrap();
    happenings
}

fn call_and_take_hand(world: &mut World) {
    world.send(&Input::new("you", "call")).unwrap();
    for _ in 0..40 {
        if gap(world, "Wren") > 1.3 {
            world.run(0.5);
        }
    }
    assert!(gap(world, "Wren") < 1.3);
    world.send(&Input::new("you", "take_hand")).unwrap();
}

#[test]
fn the_companion_wanders_off_comes_when_called_and_goes_near_the_stone_only_once_she_trusts() {
    // Leads her north to within 4 m of the stone, and says whether she hung back.
    let balks = |world: &mut World| {
        call_and_take_hand(world);
        let happenings = walk(world, [0.0, -1.0], f64::from(gap(world, "stone") - 4.0) / 1.28);
        !times(&happenings, "hang_back").is_empty()
    };
    let mut world = companion();
    assert!(!times(&world.run(60.0), "watch_bird").is_empty());
    assert!(balks(&mut world));

    let mut world = companion();
    call_and_take_hand(&mut world);
    for way in [1.0, -1.0].repeat(15) {
        walk(&mut world, [way, 0.0], 6.0);
        assert!(gap(&world, "Wren") < 1.2);
    }
    world.send(&Input::new("you", "take_hand")).unwrap();
    world.run(1.0);
    assert!(world.number("Wren", "trust") > 0.7);
    assert!(!balks(&mut world));
}

#[test]
fn an_action_that_cannot_be_done_says_why() {
    let mut world = companion();
    let refusal = world.send(&Input::new("you", "take_hand")).unwrap_err().to_string();
    assert_eq!(refusal, "Wren is too far away. Go up to her, or call her.");

    let mut heath = shipped("heath", 1, 1);
    let offer = Input::new("you", "offer_food").with("to", heath.beings().next().unwrap().id());
    let answers: Vec<_> = (0..21).map(|_| heath.send(&offer).is_ok()).collect();
    assert_eq!(answers, [[true; 20].as_slice(), &[false]].concat());
}
