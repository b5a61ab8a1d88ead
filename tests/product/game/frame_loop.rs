//! Handles, bulk reads, reports, the fixed step and rollbacks.

use super::spawn;
use crate::harness::shipped;
use crate::observer::{Observer, distance};
use liveling::{FixedStep, Id, Input, Loader, RefusalKind, Report, World};

const COOP: &str = r#"
kinds.hen = { top_speed = "2 m/s", bonds = 4, memories = 4, fields = { eggs = 2, tame = true, mood.type = ["calm", "cross"] }, mind.ladder = ["cross"] }
kinds.stone.thing = true
cast = { ada = { kind = "hen", at = [0, 0] }, rock = { kind = "stone", at = [0, 5] } }
bonds.fields.liking = { range = [-1, 1] }
memories.trip.tell = "It tripped on {about}."
activities.cross.steps = [{ remember = "trip", about = "rock" }, { add = -0.5, to = "bond(rock).liking" }, { emit = "off" }, { go = [15, 0], pace = 1 }]
actions.pet = { when = false, refusal = "Not now.", steps = [] }
"#;

#[test]
fn handles_read_what_names_do_also_after_an_edit() {
    let mut world = spawn(&Loader::new(), COOP);
    let ids = [world.named("ada").id(), world.named("rock").id(), Id::from_number(99)];
    let (off, eggs) = (world.rules().event("off").unwrap(), world.rules().field("eggs").unwrap());
    world.step();
    assert_eq!(world.events().filter(|it| it.is(&off)).count(), 1);
    let read = |world: &World, name: &str| {
        let (field, mut out) = (world.rules().field(name).unwrap(), [0.0; 9]);
        world
            .read(&field, &ids, &mut out)
            .map(|()| format!("{:?}", &out[..3 * field.width().unwrap()]))
    };
    assert_eq!(read(&world, "eggs").unwrap(), "[2.0, NaN, NaN]");
    assert_eq!(read(&world, "tame").unwrap(), "[1.0, NaN, NaN]");
    assert!(read(&world, "position").unwrap().ends_with("0.0, 0.0, 5.0, NaN, NaN, NaN]"));
    assert_eq!(read(&world, "mood").unwrap_err().kind(), RefusalKind::Invalid);
    assert!(world.read(&eggs, &ids, &mut [0.0; 2]).unwrap_err().to_string().contains("room for 3"));

    let edited =
        liveling::load_text("game", &COOP.replace("{ eggs = 2", "{ age = 9, eggs = 4")).unwrap();
    assert_eq!(world.revise(edited).unwrap().named("ada").number(&eggs), Some(4.0));
    assert!(world.rules().event("of").unwrap_err().to_string().contains("did you mean `off`"));
    let ada = world.named("ada");
    assert_eq!(
        (ada.bond(ids[1], "liking"), &*ada.memories()[0].text),
        (Some(-0.5), "It tripped on rock.")
    );
    assert_eq!(ada.bonds()[0].toward.id, Some(ids[1]));
}

#[test]
fn each_refusal_has_its_kind() {
    let mut world = spawn(&Loader::new(), COOP);
    let ada = world.named("ada").id();
    for (input, kind) in [
        (Input::new("ann", "fly"), RefusalKind::UnknownName),
        (Input::set(ada, "egs", 1), RefusalKind::UnknownName),
        (Input::set(ada, "eggs", "2 m"), RefusalKind::Invalid),
        (Input::remove(Id::from_number(99)), RefusalKind::Gone),
        (Input::new("ann", "pet"), RefusalKind::Declined),
        (Input::new("ann", "host.skip"), RefusalKind::Forbidden),
    ] {
        assert_eq!(world.send(&input).unwrap_err().kind(), kind, "{input:?}");
    }
    assert_eq!(
        world.report(Report::new(ada, [f32::NAN; 3])).unwrap_err().kind(),
        RefusalKind::Invalid
    );
    assert_eq!(
        World::restore(world.rules().clone(), b"no").unwrap_err().kind(),
        RefusalKind::Damaged
    );
}

#[test]
fn a_report_does_what_its_input_does() {
    let (mut dice, mut worlds) =
        (fastrand::Rng::with_seed(3), [(); 2].map(|()| spawn(&Loader::new(), COOP)));
    for _ in 0..200 {
        let mut vector = || dice.bool().then(|| [(); 3].map(|()| 10.0 * dice.f32() - 5.0));
        let mut report = Report::new(worlds[0].named("ada").id(), vector().unwrap_or_default());
        (report.velocity, report.heading, report.altitude) =
            (vector(), vector(), vector().map_or(0.0, |it| it[0].abs()));
        worlds[0].report(report).unwrap();
        worlds[1].send(&report.into()).unwrap();
        worlds.iter_mut().for_each(World::step);
        assert_eq!(worlds[0].hash(), worlds[1].hash());
    }
}

#[test]
fn the_fixed_step_keeps_time_and_an_even_pace_at_any_frame_rate() {
    for rate in [24.0, 30.0, 60.0, 144.0] {
        let (mut world, mut clock, mut trail) =
            (spawn(&Loader::new(), COOP), FixedStep::default(), Vec::new());
        for _ in 0..4 * rate as u32 {
            (0..clock.advance(1.0 / rate)).for_each(|_| clock.step(&mut world));
            trail.push(clock.placement(world.named("ada"), clock.share()).position);
        }
        assert_eq!(world.steps(), 120);
        let speeds =
            trail[2 * rate as usize..].windows(2).map(|it| distance(it[0], it[1]) * rate as f32);
        speeds.for_each(|speed| assert!((speed - 2.0).abs() < 0.01, "{speed} at {rate}"));
        world.send(&Input::put(world.named("ada").id(), [-9.0, 0.0, 0.0])).unwrap();
        assert_eq!(clock.placement(world.named("ada"), 0.5).position, [-9.0, 0.0, 0.0]);
        assert_eq!([f64::NAN, -1.0, 60.0, 0.0].map(|seconds| clock.advance(seconds)), [0, 0, 8, 0]);
    }
}

#[test]
fn a_clone_goes_on_as_the_original_does() {
    for name in ["town", "garden", "heath", "crowd"] {
        let mut world = shipped(name, 4, 1);
        for _ in 0..5 {
            let mut copy = world.clone();
            assert_eq!(copy.hash(), world.hash(), "{name}");
            world.run(2.1);
            copy.run(2.1);
            assert_eq!(copy.hash(), world.hash(), "{name}");
        }
    }
}

#[test]
fn a_view_of_a_world_that_was_rolled_back_poses_it_soundly() {
    let (mut world, mut view) = (shipped("village", 1, 1), liveling::View::new());
    let early = world.clone();
    for round in 0..2 {
        for _ in 0..90 {
            world.step();
            view.update(&world, [0.0, 2.0, 5.0], |it| !it.is_thing());
            view.interpolate(0.5);
            let mut numbers = view.figures().flat_map(|it| it.bones()).flatten().flatten();
            assert!(numbers.all(f32::is_finite) && view.figures().count() > 0, "round {round}");
        }
        world = early.clone();
    }
}
