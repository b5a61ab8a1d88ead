//! The behaviours that need no neighbours, and the hard cases of getting somewhere.

use crate::harness::{load, spawn, spawn_with};
use crate::observer::{Observer, assert_near, distance};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_engine::{Options, World};

/// A world in which `ada` glides at up to 10 m/s, from the origin and facing east.
fn glider(keys: &str) -> World {
    spawn(&format!(
        r#"
        ground.size = ["400 m", "400 m"]
        kinds.kite = {{ glides = true, top_speed = "10 m/s", top_force = "20 m/s^2" }}
        [cast.ada]
        kind = "kite"
        at = [0, 0]
        facing = [1, 0]
        {keys}
        "#
    ))
}

fn place(world: &World) -> Vec2 {
    Vec3::from(world.named("ada").position()).xz()
}

fn velocity(world: &World) -> Vec2 {
    Vec3::from(world.named("ada").velocity()).xz()
}

/// Where `ada` is after each step.
fn path(world: &mut World, seconds: u32) -> Vec<Vec2> {
    let step = |_| {
        world.step();
        place(world)
    };
    (0..seconds * 30).map(step).collect()
}

#[test]
fn seeking_reaches_top_speed_straight_toward_the_goal_within_the_top_force() {
    let mut world = glider("steering = [{ seek = [90, 120], weight = 5 }]");
    world.run(0.2);
    assert_near(velocity(&world).length(), 20.0 * 0.2, 1e-3);
    world.run(2.0);
    assert_near(velocity(&world).distance(Vec2::new(6.0, 8.0)), 0.0, 1e-2);
}

#[test]
fn a_weight_is_a_formula_that_is_read_at_every_step() {
    let mut world = glider(r#"steering = [{ seek = [90, 0], weight = "if(time < 1 s, 0, 0.5)" }]"#);
    world.run(1.0);
    assert_eq!(velocity(&world), Vec2::ZERO);
    world.run(0.5);
    assert_near(velocity(&world).x, 0.5 * 20.0 * 0.5, 1e-3);
}

#[test]
fn fleeing_a_point_acts_only_within_its_range() {
    for (from, flees) in [(4, true), (6, false)] {
        let mut world =
            glider(&format!(r#"steering = [{{ flee = [0, {from}], within = "5 m" }}]"#));
        world.run(1.0);
        assert_eq!((velocity(&world).y < -1.0, velocity(&world) == Vec2::ZERO), (flees, !flees));
    }
}

#[test]
fn matching_takes_on_the_velocity_of_another() {
    let mut world = glider(
        r#"
        steering = [{ match = "bo" }]
        [cast.bo]
        kind = "kite"
        facing = [0, -1]
        start_speed = "3 m/s"
        at = [20, 20]
        "#,
    );
    world.run(2.0);
    assert_near(velocity(&world).distance(Vec2::new(0.0, -3.0)), 0.0, 1e-3);
}

#[test]
fn more_jitter_makes_a_wanderer_wind_more() {
    let turning = |jitter: u32| {
        let wander = format!(r#"{{ wander = "1 m", ahead = "2 m", jitter = "{jitter} /s" }}"#);
        let path = path(&mut glider(&format!("top_speed = \"2 m/s\"\nsteering = [{wander}]")), 60);
        let turns = path.windows(3).map(|at| turn(at[1] - at[0], at[2] - at[1]).abs());
        turns.sum::<f32>()
    };
    assert!(turning(0) < 0.1 && turning(1) > 1.0 && turning(12) > 2.0 * turning(1));
}

#[test]
fn the_noise_field_is_smooth_and_blows_every_way_alike() {
    let mut world = spawn(
        r#"
        ground.size = ["2000 m", "2000 m"]
        [kinds.leaf]
        count = 4000
        glides = true
        top_speed = "10 m/s"
        top_force = "30 m/s^2"
        steering = [{ noise = "50 m", change = "0.4 /s", weight = 0.5 }]
        "#,
    );
    let pushes = |world: &World| -> Vec<_> {
        world.beings().map(|leaf| Vec3::from(leaf.velocity()).xz()).collect()
    };
    world.step();
    let first = pushes(&world);
    first.iter().for_each(|push| assert_near(push.length(), 0.5, 1e-4));
    assert!(first.iter().sum::<Vec2>().length() / 4000.0 < 0.06 * 0.5);
    world.step();
    assert!(pushes(&world).iter().zip(first).all(|(now, first)| turn(*now, first).abs() < 0.1));
}

#[test]
fn containing_turns_a_glider_back_from_the_edge_or_toward_a_point() {
    for (contain, limit) in [(r#""20 m""#, 199.0), (r#"[0, 0], within = "30 m""#, 40.0)] {
        let keys = format!("start_speed = \"10 m/s\"\nsteering = [{{ contain = {contain} }}]");
        let path = path(&mut glider(&keys), 30);
        let furthest = path.iter().map(|at| at.x).fold(0.0, f32::max);
        assert!((limit - 15.0..limit).contains(&furthest), "{furthest}");
        assert!(path[path.len() - 1].x < furthest - 1.0);
    }
}

/// `ada` at full speed, steering for a goal as a glider and then going there as a walker.
fn bound_for(goal: Vec2, keys: &str) -> [World; 2] {
    let background = format!(
        r#"
        glides = false
        turn = "40 deg/s"
        mind.ladder = ["travel"]
        [activities.travel]
        steps = [{{ go = {goal}, pace = 1, within = "4 cm" }}, {{ wait = "1 h" }}]
        "#
    );
    [format!("steering = [{{ arrive = {goal} }}]"), background]
        .map(|way| glider(&format!("start_speed = \"10 m/s\"\n{keys}\n{way}")))
}

#[test]
fn arriving_fast_with_weak_brakes_stops_within_5_cm_without_overshoot() {
    for brakes in [1.0, 2.0, 7.5] {
        let goal = Vec2::new(70.0, 0.0);
        for mut world in bound_for(goal, &format!("top_force = \"{brakes} m/s^2\"")) {
            let path = path(&mut world, 30);
            assert!(path.iter().all(|at| at.x <= goal.x + 1e-4), "with brakes of {brakes}");
            assert_near(place(&world).distance(goal), 0.0, 0.05);
            assert_near(velocity(&world).length(), 0.0, 1e-3);
        }
    }
}

#[test]
fn a_goal_inside_the_turning_circle_is_reached_with_no_orbit() {
    for goal in [Vec2::new(0.0, 3.0), Vec2::new(2.0, -0.5), Vec2::new(-1.0, 8.0)] {
        for mut world in bound_for(goal, r#"top_force = "4 m/s^2""#) {
            let path = path(&mut world, 30);
            assert_near(place(&world).distance(goal), 0.0, 0.05);
            let outside: Vec<_> = path.iter().filter(|at| at.distance(goal) > 0.05).collect();
            let swept = outside.windows(2).map(|at| turn(at[0] - goal, at[1] - goal));
            assert!(swept.sum::<f32>().abs() < std::f32::consts::TAU, "{goal} was circled");
        }
    }
}

#[test]
fn one_that_seeks_or_flees_the_point_it_is_on_moves_off_it() {
    for behaviour in ["seek = [0, 0]", r#"flee = [0, 0], within = "1 m""#] {
        let mut world = glider(&format!("steering = [{{ {behaviour} }}]"));
        world.step();
        assert_near(distance(world.named("ada").position(), [0.0; 3]), 20.0 / 900.0, 1e-4);
    }
}

#[test]
fn a_range_of_neighbours_that_differs_within_a_kind_is_refused() {
    let text = r#"
        [kinds.kite]
        top_speed = "1 m/s"
        fields.sight = "roll(1 m, 2 m)"
        steering = [{ align = "kites", within = "sight" }]
    "#;
    assert!(load(text).err().unwrap().to_string().contains("the same for a whole kind"));
}

fn turn(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to))
}

#[test]
fn each_steers_for_the_centre_of_its_own_patch() {
    let text = r#"
        ground.size = ["20 m", "20 m"]
        [kinds.kite]
        count = 30
        glides = true
        top_speed = "5 m/s"
        steering = [{ arrive = "centre" }]
        derive.off = "distance(self, centre)"
    "#;
    let mut world = spawn_with(text, Options::default().with_scale(4));
    world.run(15.0);
    assert!(world.beings().all(|kite| kite.number("off").unwrap() < 0.1));
}
