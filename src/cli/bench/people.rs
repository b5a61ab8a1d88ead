//! `liveling bench people`: building a person, dressing one, and posing a crowd.

use crate::cli::export::person::alone;
use crate::cli::{Outcome, print};
use glam::Vec3;
use liveling::STEPS_PER_SECOND;
use liveling_anim::{Body, Poser, Stance};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_recipes::{BodyMaker, Design};
use serde_json::json;
use std::hint::black_box;
use std::time::Instant;

/// How many different people are built.
const BUILT: u32 = 21;
/// How many are posed, unless the command says.
pub const POSED: u32 = 200;
const MOST_POSED: u32 = 100_000;
const FRAMES: u32 = 10 * STEPS_PER_SECOND;
/// In metres a second: a quarter of the crowd stands, half walks and a quarter runs.
const SPEEDS: [f32; 4] = [0.0, 1.0, 1.5, 3.2];

fn stranger(seed: u32, outfit: &str) -> Outcome<Design> {
    let world = alone("stranger", &format!("fields.seed = {seed}\nfields.outfit = '{outfit}'"))?;
    Ok(observed(&world)
        .beings()
        .find_map(|being| being.design())
        .ok_or("a stranger has no body")?)
}

/// What `work` gives, with its milliseconds added to `times`.
fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let made = black_box(work());
    times.push(start.elapsed().as_secs_f64() * 1000.0);
    made
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    (times[times.len() / 2] * 1000.0).round() / 1000.0
}

/// Each goes round a circle of their own on rolling ground, with a living face.
fn pose(bodies: &[Body], count: u32) -> Vec<f64> {
    const RADIUS: f32 = 6.0;
    let (step, mut times) = (1.0 / STEPS_PER_SECOND as f32, Vec::new());
    let terrain = |at: glam::Vec2| 0.2 * (at.x * 0.4).sin() + 0.2 * (at.y * 0.3).cos();
    let crowd = bodies.iter().cycle().zip(0..count);
    let mut crowd: Vec<_> = crowd.map(|(body, seed)| (body, Poser::new(body, seed))).collect();
    for frame in 0..FRAMES {
        let stances = (0..crowd.len()).map(|index| {
            let speed = SPEEDS[index % SPEEDS.len()];
            let heading = index as f32 + speed * step * frame as f32 / RADIUS;
            let ahead = Vec3::new(heading.sin(), 0.0, heading.cos());
            let at = glam::vec2(-ahead.z, ahead.x) * RADIUS;
            let (position, velocity) = (Vec3::new(at.x, terrain(at), at.y), ahead * speed);
            Stance {
                position,
                heading,
                velocity,
                altitude: 0.0,
                gaze: None,
                channels: &[],
                terrain: &terrain,
            }
        });
        let stances: Vec<_> = stances.collect();
        timed(&mut times, || {
            for ((body, poser), stance) in crowd.iter_mut().zip(&stances) {
                poser.advance(body, stance, step);
                black_box(poser.bones());
            }
        });
    }
    times
}

pub fn run(count: u32, as_json: bool) -> Outcome {
    if count > MOST_POSED {
        return Err(format!("at most {MOST_POSED} people can be posed").into());
    }
    let (mut builds, mut changes, mut bodies) = (Vec::new(), Vec::new(), Vec::new());
    for seed in 0..BUILT {
        let [first, second] = [stranger(seed, "everyday")?, stranger(seed, "day_dress")?];
        let dressed = timed(&mut builds, || Looks.make(&first));
        let changed = timed(&mut changes, || Looks.make(&second));
        bodies.push(if seed % 2 == 0 { dressed } else { changed });
    }
    let triangles = bodies[0].mesh.triangles.len();
    let [build, outfit, pose] = [builds, changes, pose(&bodies, count)].map(median);
    print(&match as_json {
        true => json!({
            "world": "people", "beings": count, "triangles": triangles,
            "build_ms": build, "outfit_ms": outfit, "pose_ms": pose,
        })
        .to_string(),
        false => format!(
            "{build:8.2} ms to build a dressed person of {triangles} triangles\n\
             {outfit:8.2} ms to change an outfit\n\
             {pose:8.2} ms a frame to pose {count} people"
        ),
    })
}
