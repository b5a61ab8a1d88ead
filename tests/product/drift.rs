//! What drift shows over ten minutes, and that the flock is the workload that it stands for.

use crate::harness::{Folder, shipped};
use crate::observer::{Happening, Observer, assert_near, times};
use glam::{Vec2, Vec3};
use liveling::{Argument, Being, Input, Options, World};
use std::sync::LazyLock;

const CANVAS: Vec2 = Vec2::new(1600.0, 900.0);
const SEEDS: [u64; 3] = [1, 2, 3];
/// The width of the border that counts as the edges.
const BORDER: f32 = 150.0;

fn place(being: Being) -> Vec2 {
    Vec3::from(being.position()).truncate()
}

fn velocity(being: Being) -> Vec2 {
    Vec3::from(being.velocity()).truncate()
}

fn all<'a>(world: &'a World, kind: &'a str) -> impl Iterator<Item = Being<'a>> {
    world.beings().filter(move |being| being.kind() == kind)
}

fn with_dials(seed: u64, dials: &[(&str, Argument)]) -> World {
    let options = Options::default().with_seed(seed);
    let options = dials.iter().fold(options, |all, (name, to)| all.with_dial(name, to.clone()));
    World::spawn(liveling::shipped("drift").unwrap(), options).unwrap()
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), it| (sum + it, n + 1.0));
    sum / count
}

/// Ten minutes of drift, sampled once a second.
#[derive(Default)]
struct Watch {
    events: Vec<Happening>,
    /// Each ghost's place, its distance from the signal, and how many others are within 45 px.
    ghosts: Vec<(Vec2, f32, usize)>,
    /// The cosine between the headings of each pair of drifters within 50 px.
    alignments: Vec<f32>,
    /// The greatest change, at any step, in how far a ghost moves in a step.
    jolt: f32,
}

impl Watch {
    fn of(mut world: World) -> Self {
        let (mut watch, mut paths) = (Self::default(), Vec::<Vec<Vec2>>::new());
        for step in 1..=600 * 30 {
            watch.events.extend(world.run(1.0 / 30.0));
            paths.push(all(&world, "ghost").map(place).collect());
            if step % 30 == 0 {
                watch.sample(&world);
            }
        }
        for steps in paths.windows(3) {
            let places = steps[0].iter().zip(&steps[1]).zip(&steps[2]);
            let jolts =
                places.map(|((first, second), third)| (third - second).distance(second - first));
            watch.jolt = jolts.fold(watch.jolt, f32::max);
        }
        watch
    }

    fn sample(&mut self, world: &World) {
        let signal = place(world.named("signal"));
        let crowd: Vec<_> = all(world, "seeker").chain(all(world, "drifter")).map(place).collect();
        self.ghosts.extend(all(world, "ghost").map(place).map(|at| {
            (at, at.distance(signal), crowd.iter().filter(|it| it.distance(at) < 45.0).count())
        }));
        let drifters: Vec<_> = all(world, "drifter").map(|it| (place(it), velocity(it))).collect();
        for (index, one) in drifters.iter().enumerate() {
            let near = drifters[..index].iter().filter(|other| other.0.distance(one.0) < 50.0);
            self.alignments.extend(near.map(|other| one.1.normalize().dot(other.1.normalize())));
        }
    }

    fn share_of_ghosts(&self, test: impl Fn(&(Vec2, f32, usize)) -> bool) -> f32 {
        mean(self.ghosts.iter().map(|ghost| f32::from(test(ghost))))
    }
}

static WATCHES: LazyLock<[Watch; 3]> =
    LazyLock::new(|| SEEDS.map(|seed| Watch::of(shipped("drift", seed, 1))));

#[test]
fn fleeing_keeps_ghosts_from_the_signal_a_fifth_more() {
    for (seed, watch) in SEEDS.into_iter().zip(&*WATCHES) {
        let fearless = Watch::of(with_dials(seed, &[("fleeing", Argument::Number(0.0))]));
        let [with, without] = [watch, &fearless].map(|it| it.share_of_ghosts(|it| it.1 < 220.0));
        println!("within 220 px: {with} of the time, and {without} with no fleeing");
        assert!(with < 0.8 * without);
    }
}

#[test]
fn ghosts_favour_the_edges_but_no_one_side() {
    let by_area = 1.0 - (CANVAS - 2.0 * BORDER).element_product() / CANVAS.element_product();
    for watch in &*WATCHES {
        let at_edges = watch.share_of_ghosts(|it| it.0.min(CANVAS - it.0).min_element() < BORDER);
        let [left, top] =
            [0, 1].map(|axis| watch.share_of_ghosts(|it| it.0[axis] < CANVAS[axis] / 2.0));
        println!("edges {at_edges} for {by_area} of the area, left {left}, top {top}");
        assert!(at_edges > 1.4 * by_area);
        [left, top].into_iter().for_each(|half| assert_near(half, 0.5, 0.1));
    }
}

#[test]
fn ghosts_never_jerk_and_keep_out_of_crowds() {
    for watch in &*WATCHES {
        let crowded = watch.share_of_ghosts(|it| it.2 >= 5);
        println!("greatest acceleration {} px/s², in a crowd {crowded}", watch.jolt * 900.0);
        // Their top force, with room for the rounding of positions. A wall would be far more.
        assert!(watch.jolt * 900.0 < 421.0);
        assert!(crowded < 0.02);
    }
}

#[test]
fn two_ghosts_that_start_together_go_separate_ways() {
    let folder = Folder::new();
    folder
        .write("pair.toml", "extends = \"drift\"\nkinds.ghost = { count = 2, at = \"centre\" }\n");
    let rules = liveling::load(folder.path("pair.toml")).unwrap();
    for seed in SEEDS {
        let mut world = World::spawn(rules.clone(), Options::default().with_seed(seed)).unwrap();
        world.run(10.0);
        assert!(place(world.named("ghost 1")).distance(place(world.named("ghost 2"))) > 200.0);
    }
}

#[test]
fn neighbouring_drifters_align() {
    for watch in &*WATCHES {
        println!("alignment {}", mean(watch.alignments.clone()));
        assert!(mean(watch.alignments.clone()) > 0.8);
    }
}

#[test]
fn a_distracted_seeker_leaves_the_chase_and_returns_to_it() {
    let mut world = with_dials(1, &[("splitting", Argument::Switch(false))]);
    world.run(20.0);
    let behind =
        |world: &World, id| place(world.get(id).unwrap()).distance(place(world.named("signal")));
    let lapses = [(); 8].map(|()| {
        let mut steps = (0..9000).flat_map(|_| world.run(1.0 / 30.0));
        let id = steps.find(|event| event.name == "distracted").unwrap().who[0];
        [0.0, 2.5, 15.0].map(|seconds| {
            world.run(seconds);
            behind(&world, id)
        })
    });
    let [before, during, after] = [0, 1, 2].map(|at| mean(lapses.map(|lapse| lapse[at])));
    assert!(during > 1.5 * before && during > 1.5 * after, "{before}, {during}, {after}");
}

#[test]
fn a_split_divides_the_seekers_between_two_signals_until_they_merge() {
    let (mut world, events) = (shipped("drift", SEEDS[0], 1), &WATCHES[0].events);
    let (split, merge) = (times(events, "split")[0], times(events, "merge")[0]);
    let beacons = |world: &World| ["signal", "echo"].map(|name| place(world.named(name)));
    let mut strays = Vec::new();
    world.run(split + 6.0);
    while world.time() < merge - 3.0 {
        world.run(0.5);
        let [signal, echo] = beacons(&world);
        let strayed = |seeker: Being| {
            let nearer_signal = place(seeker).distance(signal) < place(seeker).distance(echo);
            f32::from(nearer_signal != (seeker.describe("loyal").unwrap() == "yes"))
        };
        strays.extend(all(&world, "seeker").filter(|_| signal.distance(echo) > 400.0).map(strayed));
    }
    assert_near(mean(strays), 0.0, 0.1);
    world.run(4.0);
    assert_near(beacons(&world)[0].distance(beacons(&world)[1]), 0.0, 0.01);
}

#[test]
fn the_signal_sweeps_its_curve_except_while_a_pointer_has_it() {
    let mut world = shipped("drift", 1, 1);
    let off_curve = |world: &World| {
        let time = world.time() as f32;
        let swing = Vec2::new(0.32 * (0.41 * time + 0.6).sin(), 0.28 * (0.27 * time).sin());
        place(world.named("signal")).distance(CANVAS * (swing + 0.5))
    };
    for _ in 0..20 {
        world.run(1.3);
        assert_near(off_curve(&world), 0.0, 0.01);
    }
    let input = |text: &str| serde_json::from_str::<Input>(text).unwrap();
    world.send(&input(r#"{"visitor": "a", "action": "point", "at": [200, 700]}"#)).unwrap();
    world.run(4.0);
    assert_near(place(world.named("signal")).distance(Vec2::new(200.0, 700.0)), 0.0, 0.1);
    world.send(&input(r#"{"visitor": "a", "action": "let_go"}"#)).unwrap();
    world.run(6.0);
    assert_near(off_curve(&world), 0.0, 0.1);
}

#[test]
fn the_flock_slows_to_the_speed_that_other_libraries_find() {
    let result = Folder::new().json("bench flock --beings 100000 --json");
    assert_eq!((result["beings"].as_u64(), result["steps"].as_u64()), (Some(100_000), Some(60)));
    assert_near(result["mean_speed"].as_f64().unwrap(), 0.79, 0.01);
}

#[test]
fn a_benchmark_does_the_same_work_from_a_warmed_file_and_refuses_another_workloads() {
    let folder = Folder::new();
    let hash =
        |flags| folder.json(&format!("bench meadow --beings 48 --json {flags}"))["hash"].take();
    assert_eq!([hash("--warmed kept"), hash("--warmed kept")], [hash(""), hash("")]);
    for other in ["flock --beings 48", "meadow --beings 24"] {
        assert!(
            folder.refuses(&format!("bench {other} --warmed kept")).contains("name a new file")
        );
    }
}
