//! The height of uneven ground.

use crate::motion::walkers::navmesh;
use crate::space::nearby;
use crate::world::World;
use glam::Vec2;
use liveling_formula::Dice;
use liveling_nav::{Block, Buckets, Wall};
use std::f32::consts::{PI, TAU};
use std::ops::ControlFlow::Continue;

/// Crossing waves, each a wave vector and an amplitude. No two share a direction or a length, so
/// their sum has no grain and does not repeat.
const WAVES: [(Vec2, f32); 5] = [
    (Vec2::new(0.61, 0.19), 0.7),
    (Vec2::new(-0.37, 0.83), 0.6),
    (Vec2::new(0.53, 1.07), 0.5),
    (Vec2::new(-1.49, 0.67), 0.28),
    (Vec2::new(1.81, -1.63), 0.12),
];
/// The ground stays level for this many metres round a solid.
const APRON: f32 = 1.0;
/// The same on a baked navmesh, where solids may stand close and their terraces must not meet in a cliff.
const MARGIN: f32 = 0.1;
/// Beyond that it joins the hills, over this share of their width.
const SKIRT: f32 = 0.55;

/// A world's `ground.hills`.
#[derive(Clone, Copy, Debug)]
pub struct Hills {
    /// The most that the ground rises above 0.
    pub height: f32,
    /// Roughly how far it is from a top to the next hollow.
    pub width: f32,
}

impl Hills {
    /// The height with no solid near.
    fn rolling(self, dice: Dice, at: Vec2) -> f32 {
        let wave = |((along, amplitude), index): ((Vec2, f32), u64)| {
            let phase = dice.with(index).unit() as f32 * TAU;
            amplitude * libm::sinf(along.dot(at) * PI / self.width + phase)
        };
        let sum: f32 = WAVES.into_iter().zip(0..).map(wave).sum();
        self.height * (0.5 + 0.5 * sum / (1.0 + sum * sum).sqrt())
    }
}

/// A mean of the hills and of each terrace near by, whose weight soars toward its edge.
struct Blend {
    sum: f64,
    weights: f64,
}

impl Blend {
    fn new(hills: f32) -> Self {
        Self { sum: hills.into(), weights: 1.0 }
    }

    /// `out` is how far off the terrace is, as a share of its skirt.
    fn add(&mut self, out: f32, height: impl FnOnce() -> f32) {
        let out = out.max(1e-4);
        if out < 1.0 {
            let weight = 1.0 / f64::from(out * out * (3.0 - 2.0 * out)) - 1.0;
            self.sum += weight * f64::from(height());
            self.weights += weight;
        }
    }

    fn height(self) -> f32 {
        (self.sum / self.weights) as f32
    }
}

enum Terrace {
    Solid(Block),
    /// A wall's index, and the offset of its patch.
    Wall(usize, Vec2),
}

/// The hills of a baked navmesh, and what is level among them. A mesh is baked from these heights, so they
/// are summed in an order that the neighbour grid has no say in.
#[derive(Default)]
pub struct Terraces {
    hills: Option<(Hills, Dice)>,
    /// Each with its height.
    all: Vec<(Terrace, f32)>,
    near: Buckets,
}

impl Terraces {
    pub fn new(
        hills: Hills,
        dice: Dice,
        solids: impl Iterator<Item = Block>,
        walls: &[Wall],
        shifts: &[Vec2],
    ) -> Self {
        let (mut all, mut boxes, reach) = (Vec::new(), Vec::new(), MARGIN + SKIRT * hills.width);
        let mut add = |terrace, [low, high]: [Vec2; 2]| {
            all.push((terrace, hills.rolling(dice, low.midpoint(high))));
            boxes.push([low - reach, high + reach]);
        };
        solids.for_each(|solid| add(Terrace::Solid(solid), solid.bounds()));
        for (index, wall) in walls.iter().enumerate().filter(|(_, wall)| wall.levelled) {
            shifts
                .iter()
                .for_each(|&by| add(Terrace::Wall(index, by), wall.bounds().map(|it| it + by)));
        }
        Self { hills: Some((hills, dice)), all, near: Buckets::new(&boxes) }
    }

    /// How far from a solid it can change the ground.
    pub fn reach(&self) -> f32 {
        self.hills.map_or(0.0, |(hills, _)| MARGIN + SKIRT * hills.width + 1.0)
    }

    pub fn height(&self, at: Vec2, walls: &[Wall]) -> f32 {
        let Some((hills, dice)) = self.hills else { return 0.0 };
        let mut blend = Blend::new(hills.rolling(dice, at));
        for (terrace, height) in self.near.within([at, at]).map(|index| &self.all[index]) {
            let apart = match *terrace {
                Terrace::Solid(solid) => solid.nearest(at).distance(at),
                Terrace::Wall(index, shift) => walls[index].distance(at - shift),
            };
            blend.add((apart - MARGIN) / (SKIRT * hills.width), || *height);
        }
        blend.height()
    }
}

pub(crate) fn dice(world: &World) -> Dice {
    world.dice().with(Dice::name("hills"))
}

/// The height at an x and z of the floor that is nearest to the height `near`.
pub fn floor_height(world: &World, at: Vec2, near: f32) -> f32 {
    match &world.level {
        Some(level) => level.floor(at, near).unwrap_or(near),
        None => ground_height(world, at),
    }
}

/// The height of the ground at an x and z. It is level under each solid that stands still on it.
pub fn ground_height(world: &World, at: Vec2) -> f32 {
    let Some(hills) = world.rules.hills else {
        return world.level.as_ref().and_then(|it| it.floor(at, 0.0)).unwrap_or(0.0);
    };
    if let Some(baked) = navmesh::baked(world) {
        return baked.fixtures.terraces.height(at, &world.rules.walls);
    }
    let (dice, skirt) = (dice(world), SKIRT * hills.width);
    let mut blend = Blend::new(hills.rolling(dice, at));
    let (patch, reach) = (world.land.patch_at(at), world.widest_solid + APRON + skirt);
    let _ = nearby::near(world, patch, world.rules.solids, at, Some(reach), |row, centre| {
        if !world.kind(row).mover.moves && !world.is_carried(row) {
            let out = (centre.distance(at) - world.radius(row) - APRON) / skirt;
            blend.add(out, || hills.rolling(dice, centre));
        }
        Continue(())
    });
    blend.height()
}
