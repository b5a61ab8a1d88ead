//! The flock as a program that can do nothing else, to show what an engine's generality costs.
//!
//! Boids stay sorted by cell, and each looks at eight neighbours at a time.

use liveling_peers::{Boid, Flock, Neighbours, SIGHT, measure};
use wide::*;

const LANES: usize = 8;

struct Kernel {
    boids: Vec<Boid>,
    side: f32,
    /// Cells in a row, with an empty one at each end.
    across: usize,
    /// Where each cell starts in the columns.
    starts: Vec<u32>,
    /// x, y and the two parts of velocity, with room to read a whole vector past the end.
    columns: [Vec<f32>; 4],
}

impl Kernel {
    fn cell(&self, [x, y]: [f32; 2]) -> usize {
        ((y / SIGHT) as usize + 1) * self.across + (x / SIGHT) as usize + 1
    }

    fn sort(&mut self) {
        self.starts.fill(0);
        for boid in &self.boids {
            let cell = self.cell(boid.position);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for count in &mut self.starts {
            total += *count;
            *count = total;
        }
        for boid in self.boids.iter().rev() {
            let cell = self.cell(boid.position);
            self.starts[cell] -= 1;
            let parts = [boid.position, boid.velocity];
            for (column, &part) in self.columns.iter_mut().zip(parts.as_flattened()) {
                column[self.starts[cell] as usize] = part;
            }
        }
    }

    fn neighbours(&self, position: [f32; 2]) -> Neighbours {
        let lane = f32x8::from(std::array::from_fn::<_, LANES, _>(|lane| lane as f32));
        let (home, mut count) = (self.cell(position), f32x8::ZERO);
        let [mut offset, mut velocity, mut crowding] = [[f32x8::ZERO; 2]; 3];
        for middle in [home - self.across, home, home + self.across] {
            let end = self.starts[middle + 2] as usize;
            for first in (self.starts[middle - 1] as usize..end).step_by(LANES) {
                let read = |column: usize| f32x8::from(&self.columns[column][first..first + LANES]);
                let apart = [read(0) - position[0], read(1) - position[1]];
                let squared = apart[0] * apart[0] + apart[1] * apart[1];
                let near = lane.simd_lt(f32x8::splat((end - first) as f32))
                    & squared.simd_gt(f32x8::ZERO)
                    & squared.simd_lt(f32x8::splat(SIGHT * SIGHT));
                let inverse = near & (f32x8::ONE / squared);
                count += near & f32x8::ONE;
                for axis in 0..2 {
                    offset[axis] += near & apart[axis];
                    velocity[axis] += near & read(2 + axis);
                    crowding[axis] += apart[axis] * inverse;
                }
            }
        }
        let [offset, velocity, crowding] =
            [offset, velocity, crowding].map(|sum| sum.map(f32x8::reduce_add));
        Neighbours { count: count.reduce_add(), offset, velocity, crowding }
    }
}

impl Flock for Kernel {
    fn new(boids: Vec<Boid>, side: f32) -> Self {
        let across = (side / SIGHT) as usize + 3;
        let columns = std::array::from_fn(|_| vec![0.0; boids.len() + LANES]);
        Self { boids, side, across, starts: vec![0; across * across + 1], columns }
    }

    fn step(&mut self) {
        self.sort();
        for at in 0..self.boids.len() {
            let [position, velocity] =
                [0, 2].map(|first| [self.columns[first][at], self.columns[first + 1][at]]);
            let near = self.neighbours(position);
            self.boids[at] = Boid { position, velocity }.steered(&near, self.side);
        }
    }

    fn boids(&self) -> Vec<Boid> {
        self.boids.clone()
    }
}

fn main() {
    measure::<Kernel>();
}
