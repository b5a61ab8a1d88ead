//! Steering by neighbours: its forces, and that lanes and threads cannot change them.

use crate::harness::{spawn, spawn_with};
use crate::observer::{Observer, distance};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_engine::simulation_mut;
use liveling_engine::{Being, Options, World};

/// One kind with one range, which takes the short way through the neighbours.
const ALIKE: &str = r#"
    ground = { size = ["40 m", "40 m"], grows = true }
    [kinds.wren]
    count = 100
    glides = true
    top_speed = "50 m/s"
    start_speed = "2 m/s"
    top_force = "100 m/s^2"
    steering = [
        { separate = "wrens", within = "6 m", weight = 0.01 },
        { align = "wrens", within = "6 m", weight = 0.5 },
        { cohere = "wrens", within = "6 m", weight = 0.1 },
    ]
"#;

/// Two kinds, with their own ranges and weights, and two terms of one behaviour.
const MIXED: &str = r#"
    ground = { size = ["40 m", "40 m"], grows = true }
    [kinds.bird]
    glides = true
    top_speed = "50 m/s * keenness"
    start_speed = "2 m/s"
    top_force = "100 m/s^2"
    fields.keenness = "roll(0.5, 1)"
    [kinds.hawk]
    like = "bird"
    count = 20
    steering = [{ cohere = "wrens", within = "9 m", weight = 0.1 }]
    [kinds.wren]
    like = "bird"
    count = 80
    steering = [
        { separate = "birds", within = "3 m", weight = 0.01 },
        { align = "wrens", within = "5 m", weight = 0.5 },
        { cohere = "wrens", within = "7 m", weight = "0.1 * keenness" },
        { flee = "hawks", within = "8 m", weight = 0.05 },
        { flee = "wrens", within = "2 m", weight = 0.02 },
    ]
"#;

fn along(vector: [f32; 3]) -> Vec2 {
    Vec3::from(vector).xz()
}

/// One behaviour's force on a being as docs/steering.md defines it, from every other in turn.
fn force(world: &World, own: Being, behaviour: &str, kinds: &[&str], range: f32) -> Vec2 {
    let others = world.beings().filter(|it| it.id() != own.id() && kinds.contains(&it.kind()));
    let near: Vec<_> = others
        .map(|other| (along(other.position()) - along(own.position()), along(other.velocity())))
        .filter(|(offset, _)| offset.length_squared() < range * range)
        .collect();
    let (count, top_speed) = (near.len() as f32, 50.0 * keenness(own));
    let term = |(offset, velocity): (Vec2, Vec2)| match behaviour {
        "separate" => -offset.normalize() * 0.1 * range / offset.length(),
        "align" => (velocity - along(own.velocity())) / top_speed / count,
        "cohere" => offset / range / count,
        _ => -offset.normalize() * (1.0 - offset.length() / range),
    };
    near.into_iter().map(term).sum()
}

fn keenness(being: Being) -> f32 {
    being.number("keenness").unwrap_or(1.0) as f32
}

fn assert_accelerates_by(text: &str, steering: impl Fn(&World, Being) -> Vec2) {
    let mut world = spawn_with(text, Options::default().with_scale(7));
    world.run(0.5);
    let next = |it: Being| {
        along(it.velocity()) + steering(&world, it).clamp_length_max(1.0) * 100.0 / 30.0
    };
    let expected: Vec<_> = world.beings().map(next).collect();
    world.step();
    for (being, expected) in world.beings().zip(expected) {
        let velocity = along(being.velocity());
        assert!(velocity.distance(expected) < 1e-4, "{velocity} is not {expected}");
    }
}

#[test]
fn the_forces_within_one_kind_are_those_of_all_pairs() {
    assert_accelerates_by(ALIKE, |world, own| {
        let force = |behaviour| force(world, own, behaviour, &["wren"], 6.0);
        0.01 * force("separate") + 0.5 * force("align") + 0.1 * force("cohere")
    });
}

#[test]
fn the_forces_among_several_kinds_are_those_of_all_pairs() {
    assert_accelerates_by(MIXED, |world, own| {
        let force = |behaviour, kinds: &[&str], range| force(world, own, behaviour, kinds, range);
        if own.kind() == "hawk" {
            return 0.1 * force("cohere", &["wren"], 9.0);
        }
        0.01 * force("separate", &["wren", "hawk"], 3.0)
            + 0.5 * force("align", &["wren"], 5.0)
            + 0.1 * keenness(own) * force("cohere", &["wren"], 7.0)
            + 0.05 * force("flee", &["hawk"], 8.0)
            + 0.02 * force("flee", &["wren"], 2.0)
    });
}

#[test]
fn the_scalar_path_the_vector_path_and_every_thread_count_give_one_hash() {
    for text in [ALIKE, MIXED] {
        let hashes = [(1, true), (1, false), (2, false), (8, false), (3, true)].map(|way| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(way.0).build().unwrap();
            pool.install(|| {
                // Enough for three pieces of work.
                let mut world = spawn_with(text, Options::default().with_scale(170));
                if way.1 {
                    simulation_mut(&mut world).use_scalar_path();
                }
                world.run(0.2);
                world.hash()
            })
        });
        assert_eq!(hashes, [hashes[0]; 5]);
    }
}

fn heaped(count: u32, behaviours: &str) -> World {
    spawn(&format!(
        r#"
        [kinds.wren]
        count = {count}
        at = [1, 1]
        glides = true
        top_speed = "2 m/s"
        steering = [{behaviours}]
        "#
    ))
}

#[test]
fn two_on_exactly_the_same_point_part() {
    for behaviour in ["separate", "flee"] {
        let mut world = heaped(2, &format!(r#"{{ {behaviour} = "wrens", within = "1 m" }}"#));
        world.run(2.0);
        let [one, other] = ["wren 1", "wren 2"].map(|name| world.named(name).position());
        assert!(distance(one, other) > 1.0, "{behaviour} left them at {one:?} and {other:?}");
    }
}

#[test]
fn ten_thousand_on_one_point_finish_their_step_and_set_off_in_every_direction() {
    let flocking = ["separate", "align", "cohere"];
    let flocking = flocking.map(|verb| format!(r#"{{ {verb} = "wrens", within = "10 m" }}"#));
    let mut world = heaped(10_000, &flocking.join(", "));
    world.step();
    assert!(world.beings().all(|it| along(it.position()).is_finite() && it.speed() > 0.1));
    let headings: Vec2 = world.beings().map(|it| along(it.heading())).sum();
    assert!(headings.length() < 300.0);
}
