//! Bodies that the host moves.

use crate::harness::{load, spawn, timeline};
use crate::observer::{Happening, Observer, assert_near, distance, times};
use crate::routes::{HOUSE, house};
use liveling_engine::{Input, World};

const FIELD: &str = r#"
    ground.size = ["24 m", "16 m"]
    kinds.hen = { top_speed = "2 m/s", radius = "0.3 m", mind.ladder = ["cross"] }
    cast.ada = { kind = "hen", at = [-5, 0], facing = [9, 0] }
    on.thud = { who = "hens", event = "landed", steps = { emit = "thud" } }
    [activities.cross]
    steps = [{ go = [5, 0], pace = 1 }, { emit = "arrived" }, { jump = "0.4 m" }, { wait = "1 h" }]
    cleanup = [{ emit = "over" }]
"#;
const PEN: &str = "navigation = {}\nwalls.pen.around = { centre = [0, 0], size = [3, 6] }\n";

fn report(world: &mut World, at: [f32; 3]) {
    world.send(&Input::report(world.named("ada").id(), at)).unwrap();
}

/// Moves ada by `physics`, which is given where she is and where she wants to be after a step.
fn drive(
    world: &mut World,
    seconds: u32,
    mut physics: impl FnMut([f32; 3], [f32; 3]) -> [f32; 3],
) -> Vec<Happening> {
    let (mut at, mut happenings) = (world.named("ada").position(), Vec::new());
    for _ in 0..30 * seconds {
        report(world, at);
        let reported = world.named("ada").position();
        happenings.extend(world.run(1.0 / 30.0));
        assert_eq!(world.named("ada").position(), reported);
        let wanted = world.named("ada").intent().velocity();
        at = physics(at, [0, 1, 2].map(|axis| at[axis] + wanted[axis] / 30.0));
    }
    happenings
}

#[test]
fn a_body_goes_where_it_is_reported_and_arrives_by_its_intent() {
    let mut world = spawn(FIELD);
    let halfway = |at: [f32; 3], to: [f32; 3]| [0, 1, 2].map(|axis| at[axis].midpoint(to[axis]));
    drive(&mut world, 1, halfway);
    let (ada, intent) = (world.named("ada"), world.named("ada").intent());
    assert_near(ada.speed(), 1.0, 1e-3);
    assert_near(intent.velocity()[0], 2.0, 1e-3);
    assert_eq!((intent.goal(), intent.pace()), (Some([5.0, 0.0, 0.0]), 1.0));
    assert_near(times(&drive(&mut world, 11, halfway), "arrived")[0], 10.2, 0.4);
}

#[test]
fn one_that_the_host_holds_back_gives_up() {
    for ground in ["", PEN] {
        let happenings = drive(&mut spawn(&format!("{ground}{FIELD}")), 12, |at, _| at);
        assert!(times(&happenings, "arrived").is_empty() && !times(&happenings, "over").is_empty());
    }
}

#[test]
fn its_intent_follows_a_route_even_when_it_is_shoved() {
    let (mut world, mut steps, mut widest) = (spawn(&format!("{PEN}{FIELD}")), 0, 0.0f32);
    let happenings = drive(&mut world, 14, |_, to| {
        steps += 1;
        widest = widest.max(to[2].abs());
        assert!(to[0].abs() > 1.5 || to[2].abs() > 3.0, "{to:?} is in the pen");
        if steps == 40 { [-6.0, 0.0, -to[2]] } else { to }
    });
    assert_eq!(times(&happenings, "arrived").len(), 1);
    assert!(widest > 3.2 && distance(world.named("ada").position(), [5.0, 0.0, 0.0]) < 0.1);
}

#[test]
fn the_height_of_a_report_tells_which_floor_it_is_on() {
    let cast = "kinds.box.thing = true\ncast.chest = { kind = 'box', at = [-6, 4], floor = '3 m' }
        cast.ada = { kind = 'walker', at = [-6, 0], mind.ladder = ['fetch'] }
        activities.fetch.steps = [{ go = 'chest' }]";
    let wish = |height| {
        let mut world = World::spawn(house(cast, HOUSE).unwrap(), Default::default()).unwrap();
        for _ in 0..30 {
            report(&mut world, [-6.0, height, 0.0]);
            world.step();
        }
        world.named("ada").intent().heading()
    };
    // From the loft it is straight ahead, and from below the way is by the ramp.
    assert!(wish(3.0)[2] > 0.99 && wish(0.0)[0] > 0.7, "{:?} {:?}", wish(3.0), wish(0.0));
}

#[test]
fn what_is_carried_goes_with_its_holder_whatever_is_reported() {
    let text = r#"kinds = { ball.thing = true, hen.mind.ladder = ["play"] }
        cast = { ada.kind = "hen", toy.kind = "ball" }
        activities.play.steps = [{ take = "toy" }, { wait = "1 s" }, { drop = true }, { wait = "1 h" }]"#;
    let mut world = spawn(text);
    let toy = world.named("toy").id();
    for (seconds, at) in [(0.1, [2.0, 6.0, 3.0]), (1.0, [2.0, 0.0, 3.0]), (0.1, [8.0, 0.0, 8.0])] {
        report(&mut world, [2.0, 6.0, 3.0]);
        world.send(&Input::report(toy, [8.0, 0.0, 8.0])).unwrap();
        world.run(seconds);
        assert_eq!(world.named("toy").position(), at);
    }
}

#[test]
fn its_intent_has_its_steering() {
    let text = "kinds.hen = { top_speed = '2 m/s', steering = [{ seek = [0, -9] }] }
        cast.ada = { kind = 'hen', at = [0, 0] }";
    let mut world = spawn(text);
    drive(&mut world, 1, |at, _| at);
    let intent = world.named("ada").intent();
    assert!(intent.velocity()[2] < -1.9 && intent.heading()[2] < -0.99, "{intent:?}");
}

#[test]
fn a_jump_is_asked_for_once_and_lands_when_the_host_says() {
    let mut world = spawn(FIELD);
    let ada = world.named("ada").id();
    report(&mut world, [5.0, 7.0, 0.0]);
    world.step();
    assert_near(world.named("ada").intent().jump().unwrap(), 0.4, 1e-6);
    assert_eq!(timeline(&world.run(2.0), &["thud"]), "");
    assert_eq!(world.named("ada").intent().jump(), None);
    assert_eq!(world.named("ada").position(), [5.0, 7.0, 0.0]);

    let aloft = Input::report(ada, [5.0, 7.5, 0.0]).with("altitude", 0.5);
    world.send(&aloft.with("velocity", [0, 3, 0]).with("heading", [0, 0, -2])).unwrap();
    world.step();
    let seen = world.named("ada");
    assert_eq!((seen.position()[1], seen.velocity()[1], seen.heading()[2]), (7.5, 3.0, -1.0));
    report(&mut world, [5.0, 7.0, 0.0]);
    assert_eq!(timeline(&world.run(0.1), &["thud"]), "thud@62");
}

#[test]
fn others_find_a_thing_where_it_was_reported() {
    let text = r#"kinds = { ball.thing = true, hen = {} }
        cast.ada = { kind = "ball", at = [9, 9] }
        cast.bea = { kind = "hen", at = [0, 0] }
        on.near = { who = "bea", near = "ada", within = "1 m", steps = { emit = "seen" } }"#;
    let mut world = spawn(text);
    assert_eq!(timeline(&world.run(0.1), &["seen"]), "");
    report(&mut world, [0.5, 0.0, 0.0]);
    assert_eq!(timeline(&world.run(0.1), &["seen"]), "seen@3");
}

#[test]
fn it_stays_the_hosts_through_an_edit_until_it_is_released() {
    let mut world = spawn(FIELD);
    report(&mut world, [0.0; 3]);
    let edited = load(&format!("title = 'Edited'\n{FIELD}")).unwrap();
    let mut world = World::restore(edited, &world.snapshot()).unwrap();
    world.run(1.0);
    assert!(world.migration().is_some() && world.named("ada").position() == [0.0; 3]);
    world.send(&Input::release(world.named("ada").id())).unwrap();
    assert_eq!(times(&world.run(4.0), "arrived").len(), 1);
}

#[test]
fn a_snapshot_between_any_two_reports_goes_on_the_same() {
    let more = r#"cast.bea = { kind = "hen", at = [-5, 1] }
        cast.cat = { kind = "hen", at = [-4, -1] }
        kinds.box = { thing = true, solid = true, radius = "0.5 m" }
        cast.crate = { kind = "box", at = [-3, 5] }"#;
    let rules = load(&format!("{PEN}{more}{FIELD}")).unwrap();
    let [mut unbroken, mut restored] =
        [(); 2].map(|()| World::spawn(rules.clone(), Default::default()).unwrap());
    for step in 0..40 {
        for name in ["ada", "crate", "bea"] {
            let being = unbroken.named(name);
            let ([x, _, z], [east, _, south]) = (being.position(), being.intent().velocity());
            let shove = if step == 20 { 1.3 } else { 0.0 };
            let report =
                Input::report(being.id(), [x + east / 20.0 + shove, 0.0, z + south / 20.0]);
            for world in [&mut unbroken, &mut restored] {
                world.send(&report).unwrap();
            }
            if step % 10 == 0 {
                restored = World::restore(rules.clone(), &restored.snapshot()).unwrap();
            }
        }
        [&mut unbroken, &mut restored].into_iter().for_each(World::step);
        assert_eq!(unbroken.hash(), restored.hash(), "step {step}");
    }
}
