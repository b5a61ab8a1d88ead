//! Walkers beside what has been measured of people.

use crate::harness::spawn_with;
use crate::observer::{Observer, times};
use liveling_engine::{Options, World};

fn people(seed: u64, text: &str) -> World {
    let person = "[kinds.person]\nradius = '0.2 m'\ntop_speed = '1.34 m/s'\nmind.ladder = ['walk']";
    spawn_with(&format!("{text}\n{person}"), Options::default().with_seed(seed))
}

/// The density and the mean speed in the middle of a corridor 4 m wide, once the crowd has settled.
fn corridor(density: f32) -> (f32, f32) {
    let text = include_str!("../data/corridor.toml");
    let options = Options::default().with_seed(1).with_dial("walkers", f64::from(160.0 * density));
    let mut world = spawn_with(text, options);
    world.run(4.0);
    let (mut samples, mut sum) = (0.0, 0.0);
    for _ in 0..20 {
        world.run(0.25);
        for walker in world.beings().filter(|it| (16.0..30.0).contains(&it.position()[0])) {
            (samples, sum) = (samples + 1.0, sum + walker.velocity()[0]);
        }
    }
    (samples / 20.0 / (14.0 * 4.0), sum / samples)
}

#[test]
fn speed_falls_with_density_as_weidmann_found() {
    let trials =
        [(0.5, 1.30), (1.0, 1.06), (2.0, 0.61), (3.0, 0.33)].map(|it| (it, corridor(it.0)));
    for ((asked, expected), (density, speed)) in trials {
        assert!((density / asked - 1.0).abs() < 0.1, "{density} for {asked}");
        assert!((speed - expected).abs() < 0.2, "{speed} m/s at {density}");
    }
}

/// The flow is from the Jülich bottleneck experiment, doi:10.34735/ped.2018.1.
#[test]
fn seventy_five_pass_a_gap_of_half_a_metre_at_the_measured_flow() {
    let text = r#"
        ground.size = ["10 m", "20 m"]
        navigation.cell.width = "0.05 m"
        walls.gate = { along = [[-5, 0], [5, 0]], thickness = "0.6 m", gaps = [{ at = [0, 0], width = "0.5 m" }] }
        kinds.walker = { like = "person", count = 75, at = "vector(roll(-3 m, 3 m), roll(1 m, 7 m))" }
        activities.walk.steps = [
            { go = [0, -8], pace = 1, until = "position.z < -0.6 m" }, { emit = "through" },
            { go = [0, -8], pace = 1, within = "2 m" }, { remove = "self" },
        ]
    "#;
    for seed in [11, 12] {
        let through = times(&people(seed, text).run(100.0), "through");
        let flow = 74.0 / (through[through.len() - 1] - through[0]);
        assert!(through.len() == 75 && (flow / 1.15 - 1.0).abs() < 0.15, "{flow} a second");
    }
}

/// RiMEA's test 6.
#[test]
fn twenty_get_round_the_corner_of_a_corridor_and_none_crosses_a_wall() {
    let mut world = people(
        1,
        r#"
        ground = { size = ["14 m", "14 m"], centre = [6, 6] }
        navigation = {}
        walls.outer.along = [[-0.1, -0.1], [12.1, -0.1], [12.1, 13]]
        walls.inner.along = [[-0.1, -0.1], [-0.1, 2.1], [9.9, 2.1], [9.9, 13]]
        kinds.walker = { like = "person", count = 20, at = "vector(roll(0.5 m, 6 m), roll(0.4 m, 1.6 m))" }
        activities.walk.steps = [{ go = [11, 12], pace = 1, within = "1 m" }, { remove = "self" }]
        "#,
    );
    while world.being_count() > 0 {
        world.step();
        let is_inside = |[x, _, z]: [f32; 3]| x < 11.8 && z > 0.2 && (x > 10.15 || z < 1.85);
        assert!(world.time() < 45.0 && world.beings().all(|it| is_inside(it.position())));
    }
}

/// RiMEA's test 9.
#[test]
fn a_thousand_take_about_twice_as_long_to_leave_by_two_doors_as_by_four() {
    let [four, two] = [("[{ at = [-7.5, -10], width = 1 }, { at = [7.5, -10], width = 1 }, ", "position.z > 0 m"), ("[", "true")].map(|(north, south)| {
        let gaps = format!("{north}{{ at = [-7.5, 10], width = 1 }}, {{ at = [7.5, 10], width = 1 }}]").replace("= 1 ", "= '1 m' ");
        let text = format!(
            r#"
            ground.size = ["36 m", "30 m"]
            navigation = {{ cell.width = "0.1 m", notice = "1.8 m" }}
            walls.room = {{ around = {{ centre = [0, 0], size = [30, 20] }}, gaps = {gaps} }}
            kinds.walker = {{ like = "person", count = 1000, at = "vector(roll(-13 m, 13 m), roll(-8 m, 8 m))" }}
            activities.walk.steps = [
                {{ go = "vector(if(position.x > 0 m, 7.5 m, -7.5 m), if({south}, 13 m, -13 m))", pace = 1, within = "1 m" }},
                {{ remove = "self" }},
            ]
            "#
        );
        let mut world = people(1, &text);
        while world.being_count() > 0 && world.time() < 900.0 {
            world.run(1.0);
        }
        world.time()
    });
    assert!(two < 900.0 && (1.7..2.3).contains(&(two / four)), "{four} s and {two} s");
}
