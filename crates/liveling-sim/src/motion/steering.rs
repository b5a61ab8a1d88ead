//! The steering behaviours that need no neighbours, after Craig Reynolds (1999).
//!
//! Each gives a force as a share of the mover's top force.

use super::walkers::PathFollower;
use super::walkers::footing;
use super::{Limits, SteeringMemo};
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
    /// The same for everyone in a patch, and so uniform in a world of one patch.
    Local(usize),
    Own(Expr),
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
        Sample::Uniform(index) => world.uniforms[*index],
        Sample::Local(index) if world.land.patches == 1 => world.uniforms[*index],
        Sample::Local(index) => work_out(world, &world.rules.uniforms[*index], row),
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
/// have a bit in `set`, counted from the `first`.
pub(super) fn add_own_steering(
    world: &World,
    (first, set): (Row, u64),
    memos: &mut [SteeringMemo],
    forces: &mut [Vec2],
) {
    let row = |at: usize| Row::at(first.index() + at);
    let (mut sums, mut weights) = ([Vec2::ZERO; 64], [0.0; 64]);
    let mover = &world.kind(row(set.trailing_zeros() as usize)).mover;
    // One behaviour for them all and then the next, so that their square roots overlap in time.
    for Behaviour { steer, weight: formula } in &mover.steering {
        let mut weighed = 0;
        for at in ones(set) {
            weights[at] = weight(world, formula, row(at));
            if weights[at] != 0.0 {
                weighed |= 1 << at;
                drift(world, steer, row(at), &mut memos[at]);
            }
        }
        for at in ones(weighed) {
            let force = force(world, (steer, mover.glides), row(at), &memos[at], None);
            sums[at] += weights[at] * force.unwrap_or_default();
        }
    }
    ones(set).for_each(|at| forces[at] += sums[at]);
}

/// The same sum for a walker on a navmesh. The first behaviour that has a goal takes the route to it.
pub(super) fn routed_steering(
    world: &World,
    row: Row,
    memo: &mut SteeringMemo,
    follower: &mut PathFollower,
) -> Vec2 {
    let (mover, mut sum) = (&world.kind(row).mover, Vec2::ZERO);
    for Behaviour { steer, weight: formula } in &mover.steering {
        let weight = weight(world, formula, row);
        if weight != 0.0 {
            drift(world, steer, row, memo);
            let follower = (weight > 0.0).then_some(&mut *follower);
            let force = force(world, (steer, mover.glides), row, memo, follower);
            sum += weight * force.unwrap_or_default();
        }
    }
    sum
}

/// If it wanders, moves its point a random way round the circle.
#[inline(always)]
fn drift(world: &World, steer: &Steer, row: Row, memo: &mut SteeringMemo) {
    let Steer::Circle { jitter, .. } = steer else { return };
    let draw = world.dice().with(world.id(row).number()).with(world.now().0).unit() as f32;
    let turn = (2.0 * draw - 1.0) * sample(world, jitter, row).single() * STEP;
    memo.wander = (memo.wander + memo.wander.perp() * turn).normalize_or(Vec2::X);
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn force(
    world: &World,
    (steer, glides): (&Steer, bool),
    row: Row,
    memo: &SteeringMemo,
    follower: Option<&mut PathFollower>,
) -> Option<Vec2> {
    let Limits { top_speed, top_force, .. } = world.state.motion.limits[row];
    let (position, velocity) = (world.state.motion.position[row], world.state.motion.velocity[row]);
    let number = |it| sample(world, it, row).single();
    let toward = |it| {
        let offset = sample(world, it, row).vector()? - position;
        let distance = offset.length();
        Some((if distance > 1e-12 { offset / distance } else { tie_break(world, row) }, distance))
    };
    let way_to = |it| {
        let routed = follower.and_then(|follower| follower.toward(sample(world, it, row).point()?));
        routed.or_else(|| toward(it))
    };
    // A walker's steering adds to the velocity that it wants, and its legs do the rest.
    let reach = |wanted: Vec2, seconds: f32| match glides {
        true => capped((wanted - velocity) / (seconds * top_force), 1.0),
        false => capped(wanted, top_speed) / top_speed.max(f32::EPSILON),
    };
    Some(match steer {
        Steer::Seek(goal) => reach(way_to(goal)?.0 * top_speed, RESPONSE),
        Steer::Arrive(goal) => {
            let (direction, distance) = way_to(goal)?;
            reach(direction * stopping_speed(distance, top_speed, top_force), STEP)
        }
        Steer::Flee { from, within } => {
            let direction = toward(from)?.0;
            let distance = sample(world, from, row)
                .point()?
                .distance(footing::rough_point(world, row, position));
            let within = Some(number(within)).filter(|&within| distance < within)?;
            reach(-direction * top_speed, RESPONSE) * ((1.0 - distance / within) / FADE).min(1.0)
        }
        Steer::Match(other) => reach(sample(world, other, row).vector()?, RESPONSE),
        Steer::Circle { ahead, radius, .. } => {
            let spot = Vec2::X * number(ahead) + memo.wander * number(radius);
            let wanted = world.heading(row).rotate(spot.normalize_or(Vec2::X)) * top_speed;
            reach(wanted, top_speed.max(f32::EPSILON) / top_force)
        }
        Steer::Noise { size, change } => {
            let place = position / number(size).max(1e-3);
            let at = [place.x.into(), place.y.into(), world.time() * f64::from(number(change))];
            let turns = 2.0 * even_noise(world.dice(), at) + at[2] * VEER;
            direction_at(turns.fract() as f32 * TAU)
        }
        Steer::Edge { margin } => {
            let margin = number(margin).max(1e-3);
            (world.land.confine(position, margin) - position) / margin
        }
        Steer::Tether { to, within } => {
            let offset = sample(world, to, row).vector()? - position;
            let within = number(within).max(1e-3);
            let distance = (offset.length_squared() > within * within).then(|| offset.length())?;
            offset / distance * ((distance / within - 1.0) / STRETCH).min(1.0)
        }
    })
}

/// Works out, once for this step, the steering formulas that are the same for everyone.
pub(super) fn update_uniforms(world: &mut WorldMut) {
    for (index, formula) in world.rules.uniforms.iter().enumerate() {
        world.uniforms[index] = world.patch_scope(0).eval(formula);
    }
}
