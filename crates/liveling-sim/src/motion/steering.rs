//! The steering behaviours that need no neighbours, after Craig Reynolds (1999).
//!
//! Each gives a force as a share of the mover's top force.

use super::walkers::PathFollower;
use super::walkers::footing;
use super::{Limits, SteeringMemo, facing};
use crate::world::{World, WorldMut, ones};
use glam::Vec2;
use liveling_formula::{Dice, Expr, Row, STEP, Value, direction_at, even_noise};
use std::f32::consts::TAU;

/// The share of its top force that a mover plans to brake with. The rest covers errors.
pub(super) const BRAKING: f32 = 0.9;
/// Seconds over which seeking and fleeing aim to reach the velocity that they want.
const RESPONSE: f32 = 0.1;
/// Fleeing fades in over this outer share of its range, so that it starts with no jerk.
const FADE: f32 = 0.1;
/// A tether pulls with the top force this share of its range beyond it.
const STRETCH: f32 = 0.25;
/// Turns of the whole noise field for each of its changes. Even noise still lingers near its ends,
/// and were those always the same direction, a crowd would gather on one side.
const VEER: f64 = 1.0 / 16.0;
/// Bounds a weight, so that sums of forces stay finite.
const HEAVIEST: f32 = 1e6;

/// A formula that steering reads at every step.
pub enum Sample {
    Fixed(Value),
    /// The same for everyone: an index into the rules' uniforms.
    Uniform(usize),
    /// The same for everyone in a patch, likewise.
    Local(usize),
    Own(Expr),
}

/// A formula that is the same for everyone, or for everyone in a patch.
pub struct Uniform {
    pub formula: Expr,
    /// Whether it differs from patch to patch.
    pub is_local: bool,
    /// Whether it differs from step to step.
    pub varies: bool,
}

pub enum Steer {
    Seek(Sample),
    Arrive(Sample),
    Flee {
        from: Sample,
        within: Sample,
    },
    /// Takes on this velocity.
    Match(Sample),
    /// Heads for a point that drifts round a circle ahead.
    Circle {
        ahead: Sample,
        radius: Sample,
        jitter: Sample,
    },
    /// Follows a field of directions, whose features have this size and change at this rate.
    Noise {
        size: Sample,
        change: Sample,
    },
    /// Turns back within a margin of the ground's edge.
    Edge {
        margin: Sample,
    },
    /// Turns back beyond a range of a point.
    Tether {
        to: Sample,
        within: Sample,
    },
}

pub struct Behaviour {
    pub steer: Steer,
    pub weight: Sample,
}

/// The greatest speed, up to `most`, from which a mover can stop within `gap` a step after this.
pub(super) fn stopping_speed(gap: f32, most: f32, top_force: f32) -> f32 {
    let (brakes, gap) = (BRAKING * top_force, gap.max(0.0));
    let in_step = brakes * STEP;
    if 2.0 * brakes * gap >= most * (most + 2.0 * in_step) {
        return most;
    }
    2.0 * brakes * gap / (in_step + (in_step * in_step + 2.0 * brakes * gap).sqrt())
}

/// Shortens a vector to at most `most`.
#[inline(always)]
pub(super) fn capped(vector: Vec2, most: f32) -> Vec2 {
    let squared = vector.length_squared();
    if squared > most * most { vector * (most / squared.sqrt()) } else { vector }
}

#[inline(always)]
pub(crate) fn sample(world: &World, sample: &Sample, row: Row) -> Value {
    match sample {
        Sample::Fixed(value) => *value,
        Sample::Uniform(index) => world.uniforms[*index][0],
        Sample::Local(index) => world.uniforms[*index][world.state.rows.patch[row] as usize],
        Sample::Own(formula) => work_out(world, formula, row),
    }
}

/// Kept apart, so that reading a constant stays a few instructions.
#[inline(never)]
fn work_out(world: &World, formula: &Expr, row: Row) -> Value {
    world.scope(row).eval(formula)
}

#[inline]
pub(crate) fn weight(world: &World, weight: &Sample, row: Row) -> f32 {
    bounded_weight(sample(world, weight, row))
}

#[inline]
pub(super) fn bounded_weight(weight: Value) -> f32 {
    weight.single().clamp(-HEAVIEST, HEAVIEST)
}

/// The way that a row goes when nothing else tells two directions apart.
pub(crate) fn tie_break(world: &World, row: Row) -> Vec2 {
    Dice::new(world.id(row).number()).direction()
}

/// Adds the weighted sum of their own behaviours to the forces of some rows of one kind: those that
/// have a bit in `set`, counted from the `first`. There are at most `N`.
///
/// With a `follower`, the first behaviour that has a goal takes the route to it.
#[inline(always)]
pub(super) fn add_own_steering<const N: usize>(
    world: &World,
    (first, set): (Row, u64),
    (memos, forces): (&mut [SteeringMemo], &mut [Vec2]),
    mut follower: Option<&mut PathFollower>,
) {
    let row = |at: usize| Row::at(first.index() + at);
    let (mut sums, mut weights, mut rows) = ([Vec2::ZERO; N], [0.0; N], [first; N]);
    let mover = &world.kind(row(set.trailing_zeros() as usize)).mover;
    for Behaviour { steer, weight: formula } in &mover.steering {
        let mut count = 0;
        for at in ones(set) {
            (rows[count], weights[count]) = (row(at), weight(world, formula, row(at)));
            count += usize::from(weights[count] != 0.0);
        }
        let batch = Batch::<N> { world, rows: &rows[..count], glides: mover.glides };
        let mut way_to = |at: usize, goal: &Sample| {
            let follower = follower.as_deref_mut().filter(|_| weights[at] > 0.0);
            let routed = follower.and_then(|it| it.toward(sample(world, goal, rows[at]).point()?));
            routed.or_else(|| toward(world, rows[at], goal))
        };
        let found = match steer {
            Steer::Seek(goal) => batch.each(|at, body| {
                Some(body.reach(way_to(at, goal)?.0 * body.limits.top_speed, RESPONSE))
            }),
            Steer::Arrive(goal) => batch.each(|at, body @ Body { limits, .. }| {
                let (direction, distance) = way_to(at, goal)?;
                let speed = stopping_speed(distance, limits.top_speed, limits.top_force);
                Some(body.reach(direction * speed, STEP))
            }),
            Steer::Match(other) => batch.each(|at, body| {
                Some(body.reach(sample(world, other, rows[at]).vector()?, RESPONSE))
            }),
            Steer::Flee { from, within } => batch.flee(from, within),
            Steer::Circle { ahead, radius, jitter } => {
                batch.wander([ahead, radius, jitter], first, memos)
            }
            Steer::Noise { size, change } => batch.noise(size, change),
            Steer::Edge { margin } => batch.edge(margin),
            Steer::Tether { to, within } => batch.tether(to, within),
        };
        for at in 0..count {
            sums[rows[at].index() - first.index()] += weights[at] * found[at];
        }
    }
    ones(set).for_each(|at| forces[at] += sums[at]);
}

/// Rows of one kind, which take one behaviour together. The commonest behaviours gather what they
/// read into columns first, so that the compiler can do their sums in vector lanes.
struct Batch<'a, const N: usize> {
    world: &'a World,
    rows: &'a [Row],
    glides: bool,
}

impl<const N: usize> Batch<'_, N> {
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "the build for pages would call each adapter")]
    fn column<T: Copy + Default>(&self, mut item: impl FnMut(usize) -> T) -> [T; N] {
        let mut column = [T::default(); N];
        for at in 0..self.rows.len().min(N) {
            column[at] = item(at);
        }
        column
    }

    /// Where `force` gives nothing, there is none.
    #[inline(always)]
    fn each(&self, mut force: impl FnMut(usize, Body) -> Option<Vec2>) -> [Vec2; N] {
        let (&Self { rows, glides, .. }, motion) = (self, &self.world.state.motion);
        self.column(|at| {
            let (velocity, limits) = (motion.velocity[rows[at]], motion.limits[rows[at]]);
            force(at, Body { glides, velocity, limits }).unwrap_or_default()
        })
    }

    #[inline(always)]
    fn position(&self, at: usize) -> Vec2 {
        self.world.state.motion.position[self.rows[at]]
    }

    fn numbers(&self, of: &Sample) -> [f32; N] {
        match of {
            Sample::Fixed(value) => [value.single(); N],
            _ => self.column(|at| sample(self.world, of, self.rows[at]).single()),
        }
    }

    /// Moves the point of each a random way round its circle, and heads for it.
    #[inline(always)]
    fn wander(&self, samples: [&Sample; 3], first: Row, memos: &mut [SteeringMemo]) -> [Vec2; N] {
        let (&Self { world, rows, glides }, motion) = (self, &self.world.state.motion);
        let ([ahead, radius, jitter], dice) = (samples.map(|it| self.numbers(it)), world.dice());
        let (ids, now) = (self.column(|at| world.id(rows[at]).number()), world.now().0);
        let draws = self.column(|at| dice.with(ids[at]).with(now).unit() as f32);
        let points = self.column(|at| memos[rows[at].index() - first.index()].wander);
        let points = self.column(|at| {
            let turn = (2.0 * draws[at] - 1.0) * jitter[at] * STEP;
            (points[at] + points[at].perp() * turn).normalize_or(Vec2::X)
        });
        for at in 0..rows.len() {
            memos[rows[at].index() - first.index()].wander = points[at];
        }
        let velocities = self.column(|at| motion.velocity[rows[at]]);
        let headings = self.column(|at| motion.bearing[rows[at]].heading);
        let limits = self.column(|at| motion.limits[rows[at]]);
        self.column(|at| {
            let Limits { top_speed, top_force, .. } = limits[at];
            let spot = Vec2::X * ahead[at] + points[at] * radius[at];
            let heading = facing(glides, velocities[at], headings[at]);
            let wanted = heading.rotate(spot.normalize_or(Vec2::X)) * top_speed;
            let seconds = top_speed.max(f32::EPSILON) / top_force;
            Body { glides, velocity: velocities[at], limits: limits[at] }.reach(wanted, seconds)
        })
    }

    fn flee(&self, from: &Sample, within: &Sample) -> [Vec2; N] {
        let (world, within) = (self.world, self.numbers(within));
        self.each(|at, body| {
            let own = footing::rough_point(world, self.rows[at], self.position(at));
            let distance = sample(world, from, self.rows[at]).point()?.distance(own);
            (distance < within[at]).then_some(())?;
            let wanted = -toward(world, self.rows[at], from)?.0 * body.limits.top_speed;
            Some(body.reach(wanted, RESPONSE) * ((1.0 - distance / within[at]) / FADE).min(1.0))
        })
    }

    fn noise(&self, size: &Sample, change: &Sample) -> [Vec2; N] {
        let (world, size, change) = (self.world, self.numbers(size), self.numbers(change));
        self.column(|at| {
            let place = self.position(at) / size[at].max(1e-3);
            let place = [place.x.into(), place.y.into(), world.time() * f64::from(change[at])];
            let turns = 2.0 * even_noise(world.dice(), place) + place[2] * VEER;
            direction_at(turns.fract() as f32 * TAU)
        })
    }

    fn edge(&self, margin: &Sample) -> [Vec2; N] {
        let margins = self.numbers(margin);
        self.column(|at| {
            let (position, margin) = (self.position(at), margins[at].max(1e-3));
            (self.world.land.confine(position, margin) - position) / margin
        })
    }

    #[inline(always)]
    fn tether(&self, to: &Sample, within: &Sample) -> [Vec2; N] {
        let (world, within) = (self.world, self.numbers(within));
        let offsets = self.column(|at| {
            let to = sample(world, to, self.rows[at]).vector();
            to.map_or(Vec2::ZERO, |to| to - self.position(at))
        });
        self.column(|at| {
            let within = within[at].max(1e-3);
            let distance = offsets[at].length().max(within);
            offsets[at] / distance * ((distance / within - 1.0) / STRETCH).min(1.0)
        })
    }
}

/// The direction and the distance from a row straight to a point.
#[inline(always)]
fn toward(world: &World, row: Row, goal: &Sample) -> Option<(Vec2, f32)> {
    let offset = sample(world, goal, row).vector()? - world.state.motion.position[row];
    let distance = offset.length();
    Some((if distance > 1e-12 { offset / distance } else { tie_break(world, row) }, distance))
}

#[derive(Clone, Copy)]
struct Body {
    glides: bool,
    velocity: Vec2,
    limits: Limits,
}

impl Body {
    /// The force that brings it to a velocity in so many seconds. A walker's steering adds to the
    /// velocity that it wants, and its legs do the rest.
    #[inline(always)]
    fn reach(self, wanted: Vec2, seconds: f32) -> Vec2 {
        let Limits { top_speed, top_force, .. } = self.limits;
        match self.glides {
            true => capped((wanted - self.velocity) / (seconds * top_force), 1.0),
            false => capped(wanted, top_speed) / top_speed.max(f32::EPSILON),
        }
    }
}

/// Works out, once for this step, the steering formulas that are the same for everyone.
pub(super) fn update_uniforms(world: &mut WorldMut) {
    for (index, Uniform { formula, is_local, varies }) in world.rules.uniforms.iter().enumerate() {
        if *varies || world.uniforms[index].is_empty() {
            let mut values = std::mem::take(&mut world.uniforms[index]);
            let patches = 0..if *is_local { world.land.patches } else { 1 };
            values.clear();
            values.extend(patches.map(|patch| world.patch_scope(patch).eval(formula)));
            world.uniforms[index] = values;
        }
    }
}
