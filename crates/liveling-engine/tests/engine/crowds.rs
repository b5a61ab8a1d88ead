//! Walkers among one another.

use crate::harness::{spawn, spawn_with};
use crate::observer::{Observer, distance, times};
use liveling_engine::{Argument, Input, Options, World};

/// Each walker goes once to its `goal`, and emits `arrived` if that ends well.
pub fn walkers(rest: &str) -> String {
    format!(
        r#"
        {rest}
        [kinds.walker]
        radius = "size"
        top_speed = "1.4 m/s"
        top_force = "8 m/s^2"
        facing = "goal"
        fields = {{ goal = "[0 m, 0 m]", size = "0.3 m" }}
        mind.ladder = ["walk"]
        [activities.walk]
        when = "time == 0 s"
        steps = [{{ go = "goal", pace = 1 }}, {{ emit = "arrived" }}, {{ wait = "1 h" }}]
        "#
    )
}

const CROWD: &str = "extends = 'crowd'\nkinds.walker.body = false\nlook.cover = false";
const OPEN: &str = "ground.size = ['24 m', '16 m']\nnavigation = {}";
const ADA: &str = "cast.ada = { kind = 'walker', at = [-5, 0], fields.goal = '[5 m, 0 m]' }";
const BEA: &str = "cast.bea = { kind = 'walker', at = [5, 0], fields.goal = '[-5 m, 0 m]' }";
const DOORWAY: &str = "walls.door = { along = [[0, -8], [0, 8]], thickness = '0.3 m', gaps = [{ at = [0, 0], width = '1.4 m' }] }";

/// The most that any two bodies overlap.
pub fn overlap(world: &World) -> f32 {
    let body =
        |it: liveling_engine::Being| (it.position(), it.number("size").unwrap_or(0.3) as f32);
    let mut bodies: Vec<_> = world.beings().map(body).collect();
    bodies.sort_by(|one, other| one.0[0].total_cmp(&other.0[0]));
    let mut worst = 0_f32;
    for (index, one) in bodies.iter().enumerate() {
        for other in bodies[index + 1..].iter().take_while(|other| other.0[0] - one.0[0] < 2.0) {
            worst = worst.max(one.1 + other.1 - distance(one.0, other.0));
        }
    }
    worst
}

/// When each arrived, within so many seconds. After the first second, no two overlap by 5 cm.
#[track_caller]
fn arrivals(world: &mut World, seconds: f64) -> Vec<f64> {
    let mut arrivals = Vec::new();
    while world.time() < seconds && arrivals.len() < world.being_count() {
        arrivals.extend(times(&world.run(1.0 / 30.0), "arrived"));
        assert!(
            world.time() < 1.0 || overlap(world) < 0.05,
            "{} at {}",
            overlap(world),
            world.time()
        );
    }
    arrivals
}

#[test]
fn two_who_meet_head_on_pass_and_take_little_longer() {
    let corridor =
        "walls.north.along = [[-8, -1.1], [8, -1.1]]\nwalls.south.along = [[-8, 1.1], [8, 1.1]]";
    for place in ["", corridor] {
        let alone = arrivals(&mut spawn(&walkers(&[OPEN, place, ADA].join("\n"))), 20.0)[0];
        let both = arrivals(&mut spawn(&walkers(&[OPEN, place, ADA, BEA].join("\n"))), 20.0);
        assert!(both.len() == 2 && both[1] <= 1.3 * alone, "{both:?} beside {alone} in `{place}`");
    }
}

#[test]
fn of_two_who_meet_at_a_narrow_door_one_gives_way() {
    for width in ["1.4 m", "1.1 m"] {
        let text = walkers(&[OPEN, &DOORWAY.replace("1.4 m", width), ADA, BEA].join("\n"));
        let both = arrivals(&mut spawn(&text), 14.0);
        assert_eq!(both.len(), 2, "{width}");
    }
}

#[test]
fn fifteen_from_each_side_are_through_a_doorway_within_ninety_seconds() {
    let side = |name: &str, east: i32| {
        let spot = |x: i32| {
            format!(
                "vector({x} m + {east} * 1.5 m * floor(index / 5), 1.5 m * mod(index, 5) - 3 m)"
            )
        };
        let (at, goal) = (format!("around({}, 0 m, 0.2 m)", spot(3 * east)), spot(-9 * east));
        format!(
            "kinds.{name} = {{ like = 'walker', count = 15, at = '{at}', fields.goal = '{goal}' }}"
        )
    };
    let text = walkers(&[OPEN, DOORWAY, &side("eastern", 1), &side("western", -1)].join("\n"));
    for seed in 1..=3 {
        let mut world = spawn_with(&text, Options::default().with_seed(seed));
        let through = arrivals(&mut world, 90.0);
        let crossed =
            |it: liveling_engine::Being| (it.position()[0] < 0.0) == (it.kind() == "eastern");
        assert!(through.len() == 30 && world.beings().all(crossed), "seed {seed}: {through:?}");
    }
}

#[test]
fn a_thick_doorway_clears_as_well_when_the_two_sides_were_born_in_turn() {
    let side = "(2 * mod(index, 2) - 1)";
    let guests = format!(
        "kinds.guest = {{ like = 'walker', count = 30, at = 'around(vector(4 m * {side}, 0 m), 0 m, 2.5 m)', \
         fields.goal = 'vector(-9 m * {side}, 0 m)' }}"
    );
    let text = walkers(&[OPEN, &DOORWAY.replace("0.3 m", "0.6 m"), &guests].join("\n"));
    for seed in 1..=3 {
        let mut world = spawn_with(&text, Options::default().with_seed(seed));
        assert_eq!(arrivals(&mut world, 90.0).len(), 30, "seed {seed}");
        assert!(world.beings().all(|it| it.position()[0].abs() > 4.0), "seed {seed}");
    }
}

#[test]
fn twenty_with_one_goal_gather_and_come_to_rest() {
    let by_steps =
        "kinds.guest = { like = 'walker', count = 20, at = 'around([-6, 0], 0 m, 3 m)' }";
    let again = "activities.back.steps = [{ go = 'goal', pace = 1 }]";
    let by_repeats = [&by_steps.replace(" }", ", mind.ladder = ['back'] }"), again].join("\n");
    let by_steering = by_steps.replace(" }", ", mind = false, steering = [{ arrive = 'goal' }] }");
    for guests in [by_steps, &by_repeats, &by_steering] {
        let mut world = spawn(&walkers(&[OPEN, guests].join("\n")));
        let furthest = |world: &World| {
            world.beings().map(|it| distance(it.position(), [0.0; 3])).fold(0.0, f32::max)
        };
        // The furthest of them has 9 m to walk.
        world.run(9.0 / 1.4 + 10.0);
        for _ in 0..90 {
            world.step();
            assert!(world.beings().all(|it| it.speed() == 0.0), "{guests}");
        }
        assert!(furthest(&world) < 3.5 && overlap(&world) < 0.05, "{} {guests}", furthest(&world));
    }
}

#[test]
fn walkers_of_mixed_sizes_cross_a_ring_without_touching() {
    let ring = "direction(index * 15 deg) * 7 m";
    let kind = format!(
        "kinds.guest = {{ like = 'walker', count = 24, at = '{ring}', \
         fields = {{ goal = '-1 * {ring}', size = '0.15 m + 0.25 m * mod(index, 3)' }} }}"
    );
    assert_eq!(arrivals(&mut spawn(&walkers(&[OPEN, &kind].join("\n"))), 30.0).len(), 24);
}

#[test]
fn those_born_on_one_point_part() {
    let heap = "kinds.guest = { like = 'walker', count = 5, at = [0, 0], mind = false }";
    let mut world = spawn(&walkers(&[OPEN, heap].join("\n")));
    world.run(2.0);
    assert!(
        overlap(&world) < 0.05 && world.beings().all(|it| it.speed() == 0.0),
        "{}",
        overlap(&world)
    );
}

fn visit(world: &mut World, at: [f64; 2], direction: [f64; 2], pace: f64) {
    world.send(&Input::new("vi", "join").with("at", Argument::Vector(at.into()))).unwrap();
    let going = Input::new("vi", "move").with("direction", Argument::Vector(direction.into()));
    world.send(&going.with("pace", Argument::Number(pace))).unwrap();
}

const VISITOR: &str =
    "kinds.visitor = { top_speed = '3 m/s', radius = '0.3 m', facing = [-100, 0] }";

#[test]
fn a_walker_goes_round_a_visitor_who_keeps_their_line_or_their_place() {
    for pace in [0.0, 1.0] {
        let mut world = spawn(&walkers(&[OPEN, VISITOR, ADA].join("\n")));
        visit(&mut world, [2.0, 0.0], [-1.0, 0.0], pace);
        assert_eq!(arrivals(&mut world, 9.0).len(), 1);
        let [x, _, z] = world.named("vi").position();
        assert!(z.abs() < 0.02 && if pace == 0.0 { x == 2.0 } else { x < -8.0 }, "{x} {z}");
    }
}

#[test]
fn a_running_visitor_neither_moves_nor_passes_through_one_who_stands() {
    let post = "cast.post = { kind = 'walker', at = [0, 0.05], mind = false }";
    let mut world = spawn(&walkers(&[OPEN, VISITOR, post].join("\n")));
    visit(&mut world, [2.0, 0.0], [-1.0, 0.0], 2.0);
    arrivals(&mut world, 4.0);
    assert_eq!(world.named("post").position(), [0.0, 0.0, 0.05]);
    assert!(world.named("vi").position()[0] < -2.0);
}

#[test]
fn a_walker_gives_up_on_a_door_that_someone_fills() {
    let narrow = DOORWAY.replace("1.4 m", "1.1 m");
    let mut world = spawn(&walkers(&[OPEN, &narrow, VISITOR, ADA].join("\n")));
    visit(&mut world, [0.0, 0.0], [1.0, 0.0], 0.0);
    let mut said = String::new();
    while world.time() < 20.0 && !said.contains("blocked") {
        assert!(times(&world.run(0.5), "arrived").is_empty());
        said = world.explain(world.named("ada").id()).unwrap().movement;
    }
    assert!(said.contains("is blocked") && world.time() > 10.0, "{said} at {}", world.time());
}

#[test]
fn one_who_stands_in_the_only_door_makes_room() {
    let idler = "cast.idler = { kind = 'walker', at = [0, 0], mind = false }";
    for thickness in ["0.3 m", "3 m"] {
        let door = DOORWAY.replace("1.4 m", "1.1 m").replace("0.3 m", thickness);
        let mut world = spawn(&walkers(&[OPEN, &door, idler, ADA].join("\n")));
        assert_eq!(arrivals(&mut world, 20.0).len(), 1, "{thickness}");
    }
}

#[test]
fn a_door_that_a_visitor_fills_is_given_up_for_another() {
    let doors =
        DOORWAY.replace("width = '1.4 m' }", "width = '1.1 m' }, { at = [0, 6], width = '1.4 m' }");
    let mut world = spawn(&walkers(&[OPEN, &doors, VISITOR, ADA].join("\n")));
    visit(&mut world, [0.0, 0.0], [1.0, 0.0], 0.0);
    assert_eq!(arrivals(&mut world, 25.0).len(), 1);
    assert_eq!(world.named("vi").position(), [0.0; 3]);
}

#[test]
fn visitors_who_join_on_one_point_part_from_each_other_and_from_a_walker() {
    let post = "cast.post = { kind = 'walker', at = [0, 0], mind = false }";
    let mut world = spawn(&walkers(&[OPEN, VISITOR, post].join("\n")));
    for name in ["a", "b", "c", "d"] {
        world.send(&Input::new(name, "join").with("at", Argument::Vector(vec![0.0, 0.0]))).unwrap();
    }
    world.run(2.0);
    assert!(overlap(&world) < 0.05, "{}", overlap(&world));
}

#[test]
fn a_throng_that_is_bound_one_way_never_jams_in_a_door() {
    for (seed, width, speed) in
        [(4, "1.2 m", "3.3 m/s"), (5, "1 m", "1.4 m/s"), (6, "1.5 m", "5 m/s")]
    {
        let guests = format!(
            "kinds.guest = {{ like = 'walker', count = 120, top_speed = '{speed}', fields.goal = '[6 m, 0 m]', \
             at = 'vector(roll(-11 m, -1 m), roll(-7 m, 7 m))', mind.ladder = ['leave'] }}\n\
             activities.leave.steps = [{{ go = 'goal', within = '2 m' }}, {{ remove = 'self' }}]"
        );
        let text = walkers(&[OPEN, &DOORWAY.replace("1.4 m", width), &guests].join("\n"));
        let mut world = spawn_with(&text, Options::default().with_seed(seed));
        while world.being_count() > 0 {
            let before = world.being_count();
            world.run(20.0);
            assert!(
                world.being_count() < before,
                "{before} are jammed at {width}, at {}",
                world.time()
            );
        }
    }
}

#[test]
fn the_crowd_keeps_its_pace_and_nobody_overlaps() {
    let mut world = spawn(CROWD);
    arrivals(&mut world, 10.0);
    let speed = world.beings().map(|it| it.speed()).sum::<f32>() / 1000.0;
    assert!(world.being_count() == 1000 && speed >= 1.2, "{speed}");
}

#[test]
fn a_crowd_has_one_history_on_any_number_of_threads() {
    let text = &format!("{CROWD}\nwalls.middle.along = [[-30, 0], [30, 0]]");
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut world = spawn_with(text, Options::default().with_scale(9));
            world.run(0.3);
            world.hash()
        })
    });
    assert_eq!(one, three);
}

#[test]
fn slow_turners_who_press_through_bystanders_resume_at_any_step_as_they_would_have_gone_on() {
    let text = walkers(&format!(
        r#"{OPEN}
        {DOORWAY}
        kinds.bystander = {{ like = "walker", count = 14, at = "around([0 m, 0 m], 0 m, 1.6 m)", mind = false }}
        kinds.porter = {{ like = "walker", count = 16, turn = "60 deg/s", at = "around([-2 m, 0 m], 0 m, 1.5 m)", mind.ladder = ["ferry"] }}
        activities.ferry.steps = [{{ go = "[if(chance(0.5), 3 m, -3 m), 0 m]", pace = 1, for = "2 s", else = [] }}]
        "#
    ));
    let mut unbroken = spawn(&text);
    for step in 0..900 {
        let mut resumed = World::restore(unbroken.rules().clone(), &unbroken.snapshot()).unwrap();
        unbroken.step();
        resumed.step();
        assert_eq!(resumed.hash(), unbroken.hash(), "in step {step}");
    }
}
