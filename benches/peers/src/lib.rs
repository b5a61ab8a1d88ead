//! The `flock` workload, for the programs that liveling is compared with.
//!
//! Each takes a number of boids, and prints the same JSON fields as `liveling bench --json`.

use std::{env, f32::consts::TAU, time::Instant};

/// How far a boid sees, in metres.
pub const SIGHT: f32 = 10.0;
const TOP_SPEED: f32 = 2.0;
const STEP: f32 = 1.0 / 30.0;
const STEPS: u32 = 60;

/// One boid, in metres and metres a second.
#[derive(Clone, Copy)]
pub struct Boid {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
}

/// Sums over one boid's neighbours.
#[derive(Default)]
pub struct Neighbours {
    pub count: f32,
    pub offset: [f32; 2],
    pub velocity: [f32; 2],
    /// Offsets over their length squared.
    pub crowding: [f32; 2],
}

impl Boid {
    /// The boid one step later, on a square of this side.
    #[inline]
    pub fn steered(self, by: &Neighbours, side: f32) -> Self {
        let each = 1.0 / by.count.max(1.0);
        let velocity = [0, 1].map(|axis| {
            let (own, theirs) = (self.velocity[axis], by.velocity[axis] * each);
            own + STEP * (0.1 * by.offset[axis] * each + (theirs - own) - 1.5 * by.crowding[axis])
        });
        let slowing = (TOP_SPEED / length(velocity)).min(1.0);
        let velocity = velocity.map(|part| part * slowing);
        let moved = |axis: usize| (self.position[axis] + velocity[axis] * STEP).clamp(0.0, side);
        Self { position: [0, 1].map(moved), velocity }
    }
}

fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

/// One way to run the workload.
pub trait Flock {
    /// Takes the boids of a square of this side.
    fn new(boids: Vec<Boid>, side: f32) -> Self;
    fn step(&mut self);
    fn boids(&self) -> Vec<Boid>;
}

/// Scatters the boids, times the steps and prints the result.
pub fn measure<F: Flock>() {
    let count: u32 = env::args().nth(1).and_then(|count| count.parse().ok()).unwrap_or(100_000);
    let side = 4.0 * (count as f32).sqrt();
    // Marsaglia's xorshift.
    let mut bits = 0x2545_f491_4f6c_dd1d_u64;
    let mut draw = || {
        bits ^= bits << 13;
        bits ^= bits >> 7;
        bits ^= bits << 17;
        (bits >> 40) as f32 / (1 << 24) as f32
    };
    let scattered = (0..count).map(|_| {
        let (position, heading) = ([draw() * side, draw() * side], draw() * TAU);
        Boid { position, velocity: [heading.cos() * TOP_SPEED, heading.sin() * TOP_SPEED] }
    });
    let mut flock = F::new(scattered.collect(), side);

    let started = Instant::now();
    (0..STEPS).for_each(|_| flock.step());
    let cost = started.elapsed().as_nanos() as f64 / f64::from(count) / f64::from(STEPS);

    let boids = flock.boids();
    let speeds: f64 = boids.iter().map(|boid| f64::from(length(boid.velocity))).sum();
    let (beings, mean_speed) = (boids.len(), speeds / boids.len() as f64);
    println!(r#"{{"beings":{beings},"ns_per_being_step":{cost:.1},"mean_speed":{mean_speed}}}"#);
}
