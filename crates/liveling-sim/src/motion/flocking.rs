//! Steering by neighbours: separate, align, cohere and flee, shared out by strip and flock.

use super::Sample;
use super::flocking_kernel::Job;
use crate::space::Layer;
use crate::world::{World, in_parallel, prefetch};
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use liveling_formula::KindSet;
use smallvec::SmallVec;

/// Candidates come from this many ranges away, so that rounding never decides who counts.
pub(super) const BEYOND: f32 = 1.01;
/// Bounds a range, so that its square stays finite.
const FURTHEST: f32 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlockingRule {
    Separate,
    Align,
    Cohere,
    Flee,
}

pub struct Term {
    pub kinds: KindSet,
    /// Fixed or uniform.
    pub within: Sample,
    pub weight: Sample,
}

/// At most one term of each [`FlockingRule`], in that order.
pub type Pass = [Option<Term>; 4];

/// Kinds that steer by their neighbours in the same way.
pub struct Flock {
    pub kinds: KindSet,
    pub passes: Vec<Pass>,
    /// Their top speed, if it is the same for all and for ever.
    pub top_speed: Option<f32>,
}

/// A pass with its ranges worked out.
pub(super) struct Ranges {
    pub of_rule: [f32; 4],
    /// The squared range of each urge toward each kind, and 0 where it ignores the kind.
    pub by_kind: [[f32; 4]; KindSet::ROOM],
    pub furthest: f32,
    /// Whether separate, align and cohere share one range over the whole layer, with no fleeing.
    pub shared: bool,
    /// Whether every kind in the layer has the same ranges.
    pub alike: bool,
}

fn range(world: &World, term: &Term) -> f32 {
    let value = match term.within {
        Sample::Fixed(value) => value,
        Sample::Uniform(index) => world.patch_scope(0).eval(&world.rules.uniforms[index]),
        Sample::Local(_) | Sample::Own(_) => return 0.0,
    };
    value.single().clamp(0.0, FURTHEST)
}

/// How far any of these kinds looks for neighbours to steer by.
pub(crate) fn steering_reach(world: &World, kinds: KindSet) -> f32 {
    let flocks = world.rules.flocks.iter().filter(|flock| flock.kinds.overlaps(kinds));
    let terms = flocks.flat_map(|flock| &flock.passes).flatten().flatten();
    terms.map(|term| range(world, term) * BEYOND).fold(0.0, f32::max)
}

/// The force of its neighbours on everyone who steers by them.
pub struct Forces {
    /// The instruction set to work them out with.
    pub level: Level,
    /// By layer, then by strip, in the order that the grid deals them.
    pub(super) layers: Vec<Vec<Vec<Vec2>>>,
}

impl Default for Forces {
    fn default() -> Self {
        Self { level: Level::new(), layers: Vec::new() }
    }
}

/// Works out separation, alignment, cohesion and fleeing.
pub(crate) fn steer(world: &World, Forces { level, layers }: &mut Forces) {
    layers.resize_with(world.layers.len(), Vec::new);
    for ((layer, plan), forces) in world.layers.iter().zip(&world.rules.layers).zip(layers) {
        if world.rules.flocks.iter().any(|flock| flock.kinds.overlaps(plan.kinds)) {
            forces.resize_with(layer.strips.len(), Vec::new);
            in_parallel(forces, world.state.len(), |strip, forces| {
                steer_strip(world, *level, (layer, plan.kinds), strip, forces);
            });
        }
    }
}

fn steer_strip(
    world: &World,
    level: Level,
    (layer, kinds): (&Layer, KindSet),
    strip: usize,
    forces: &mut Vec<Vec2>,
) {
    let entries = &layer.strips[strip].entries;
    layer.strips.get(strip + 2).inspect(|later| later.prefetch());
    prefetch::all(forces);
    // With the places in the strip of one flock's members. Both stay in the cache by being on the stack.
    let (mut sorted, mut members) = (SmallVec::<[_; 4096]>::new(), SmallVec::<[_; 4096]>::new());
    sorted.resize(entries.len(), Vec2::ZERO);
    for flock in world.rules.flocks.iter().filter(|flock| flock.kinds.overlaps(kinds)) {
        members.clear();
        members.extend(0..entries.len() as u32);
        if !kinds.without(flock.kinds).is_empty() {
            members.retain(|at| flock.kinds.contains(entries[*at as usize].tag.kind()));
        }
        if members.is_empty() {
            continue;
        }
        for pass in &flock.passes {
            let job =
                Job { world, layer, entries, flock, pass, ranges: &ranges(world, pass, kinds) };
            dispatch!(level, simd => job.run(simd, &members, &mut sorted));
        }
    }
    layer.strips[strip].unsort(&sorted, forces);
}

fn ranges(world: &World, pass: &Pass, layer: KindSet) -> Ranges {
    let of_rule = pass.each_ref().map(|term| term.as_ref().map_or(0.0, |term| range(world, term)));
    let mut by_kind = [[0.0; 4]; KindSet::ROOM];
    for (flocking_rule, term) in pass.iter().enumerate() {
        for kind in term.iter().flat_map(|term| term.kinds.iter()) {
            by_kind[kind.index()][flocking_rule] = of_rule[flocking_rule] * of_rule[flocking_rule];
        }
    }
    let furthest = of_rule.into_iter().fold(0.0, f32::max);
    let all = furthest * furthest;
    let throughout = |ranges| layer.iter().all(|kind| by_kind[kind.index()] == ranges);
    let (shared, alike) =
        (throughout([all, all, all, 0.0]), throughout(of_rule.map(|range| range * range)));
    Ranges { of_rule, by_kind, furthest, shared, alike }
}
