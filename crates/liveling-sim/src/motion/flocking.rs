//! Steering by neighbours: separate, align, cohere and flee, shared out by strip and flock.

use super::flocking_kernel::Job;
use super::{Sample, steering};
use crate::space::{Layer, Strip};
use crate::world::{Rules, World, WorldMut, alongside, in_parallel, is_shared, prefetch};
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use liveling_formula::{KindSet, Row, Value};
use smallvec::SmallVec;
use std::sync::Arc;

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

/// A pass for one flock in one layer, with all that is the same for its members worked out.
#[derive(PartialEq)]
pub(super) struct Urges {
    /// The places of its layer, its flock and its pass.
    layer: usize,
    flock: usize,
    pass: usize,
    /// By rule.
    pub ranges: [f32; 4],
    /// Unless they differ from one being to the next.
    pub weights: [Option<f32>; 4],
    /// The squared range of each urge toward each kind, and 0 where it ignores the kind.
    pub by_kind: [[f32; 4]; KindSet::ROOM],
    pub furthest: f32,
    /// Whether separate, align and cohere share one range over the whole layer, with no fleeing.
    pub shared: bool,
    /// Whether every kind in the layer has the same ranges.
    pub alike: bool,
}

/// Nothing if it differs from one being to the next.
fn uniform(world: &World, sample: &Sample) -> Option<Value> {
    match *sample {
        Sample::Fixed(value) => Some(value),
        Sample::Uniform(index) => {
            Some(world.patch_scope(0).eval(&world.rules.uniforms[index].formula))
        }
        Sample::Local(_) | Sample::Own(_) => None,
    }
}

fn range(world: &World, term: &Term) -> f32 {
    uniform(world, &term.within).map_or(0.0, |it| it.single().clamp(0.0, FURTHEST))
}

/// How far any of these kinds looks for neighbours to steer by.
pub(crate) fn steering_reach(world: &World, kinds: KindSet) -> f32 {
    let flocks = world.rules.flocks.iter().filter(|flock| flock.kinds.overlaps(kinds));
    let terms = flocks.flat_map(|flock| &flock.passes).flatten().flatten();
    terms.map(|term| range(world, term)).fold(0.0, f32::max)
}

/// The force of its neighbours on everyone who steers by them.
pub struct Forces {
    /// The instruction set to work them out with.
    pub level: Level,
    layers: Vec<LayerForces>,
    /// Those of the sparse layers, by chunk of rows.
    sparse: Vec<Vec<(Row, Vec2)>>,
    urges: Vec<Urges>,
    /// As those were before steps ran.
    earlier: Vec<Urges>,
}

#[derive(Default)]
struct LayerForces {
    reach: f32,
    /// For those who have another within that reach, if the layer knows who they are: it is then
    /// sparse. Otherwise they are for all, in the order that the grid deals them.
    strips: Vec<Vec<Vec2>>,
}

impl Default for Forces {
    fn default() -> Self {
        let (urges, earlier) = Default::default();
        Self { level: Level::new(), layers: Vec::new(), sparse: Vec::new(), urges, earlier }
    }
}

impl Forces {
    fn forget(&mut self) {
        self.layers.iter_mut().flat_map(|it| &mut it.strips).for_each(Vec::clear);
    }

    fn sort_sparse(&mut self, world: &World) {
        self.sparse.resize_with(world.state.len().div_ceil(world.chunk), Vec::new);
        self.sparse.iter_mut().for_each(Vec::clear);
        let shift = world.chunk.ilog2();
        for (layer, forces) in world.layers.iter().zip(&self.layers) {
            let strips = layer.proximity.strips(forces.reach).unwrap_or_default();
            for (strip, forces) in strips.iter().zip(&forces.strips) {
                for (entry, &force) in strip.entries.iter().zip(forces) {
                    self.sparse[entry.tag.row().index() >> shift].push((entry.tag.row(), force));
                }
            }
        }
    }

    /// Writes those of a chunk's rows.
    pub(super) fn deal(&self, world: &World, chunk: usize, into: &mut [Vec2]) {
        into.fill(Vec2::ZERO);
        let mut receive = |row: Row, force| into[row.index() - chunk * world.chunk] = force;
        self.sparse[chunk].iter().for_each(|&(row, force)| receive(row, force));
        for (layer, LayerForces { reach, strips }) in world.layers.iter().zip(&self.layers) {
            if !strips.is_empty() && layer.proximity.strips(*reach).is_none() {
                layer.deal(chunk, |strip| &strips[strip], &mut receive);
            }
        }
    }
}

/// Works out separation, alignment, cohesion and fleeing, as they are after `act` has run.
///
/// For most flocks that takes only the grid, so other threads do it while steps run on this one.
/// What needs more of the world, or has been put out of date by a step, is done afterwards.
pub(crate) fn steer_after(
    world: &mut WorldMut,
    forces: &mut Forces,
    act: impl FnOnce(&mut WorldMut),
) {
    let (rules, rows, layers) = (world.rules, world.state.len(), Arc::clone(&world.layers));
    forces.forget();
    // On a level, who is a neighbour depends on the floors that they are on.
    if is_shared(rows) && world.level.is_none() {
        list_urges(world, &mut forces.urges);
        let around = Surroundings { rules, rows, layers: &layers, world: None };
        alongside(rows, || act(world), || steer_the_rest(around, forces));
    } else {
        act(world);
    }
    steering::update_uniforms(world);
    std::mem::swap(&mut forces.urges, &mut forces.earlier);
    list_urges(world, &mut forces.urges);
    if forces.urges != forces.earlier || !Arc::ptr_eq(&layers, &world.layers) {
        forces.forget();
    }
    steer_the_rest(Surroundings { rules, rows, layers: &world.layers, world: Some(world) }, forces);
    forces.sort_sparse(world);
}

/// What steering reads.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    rules: &'a Rules,
    rows: usize,
    layers: &'a [Layer],
    /// Nothing while steps are changing it.
    world: Option<&'a World>,
}

/// Does each strip whose forces are not yet known, and leaves any that needs more than it is given.
fn steer_the_rest(around: Surroundings, Forces { level, layers, urges, .. }: &mut Forces) {
    layers.resize_with(around.layers.len(), LayerForces::default);
    for urges in urges.chunk_by(|one, next| one.layer == next.layer) {
        let layer = &around.layers[urges[0].layer];
        let LayerForces { reach, strips: forces } = &mut layers[urges[0].layer];
        *reach = urges.iter().map(|it| it.furthest).fold(0.0, f32::max);
        let sparse = layer.proximity.strips(*reach);
        let strips = sparse.unwrap_or(&layer.strips);
        forces.resize_with(strips.len(), Vec::new);
        let is_due = |(at, forces): &(usize, &mut Vec<_>)| forces.len() < strips[*at].entries.len();
        let mut due = forces.iter_mut().enumerate().filter(is_due).peekable();
        let is_common = |urges: &Urges| urges.weights.iter().all(Option::is_some);
        if due.peek().is_some() && (around.world.is_some() || urges.iter().all(is_common)) {
            in_parallel(due, around.rows, |_, (strip, forces)| {
                // It stays in the cache by being on the stack.
                let mut sorted = SmallVec::<[_; 4096]>::new();
                sorted.resize(strips[strip].entries.len(), Vec2::ZERO);
                prefetch::all(forces.spare_capacity_mut());
                match steer_strip(around, *level, urges, (strips, strip), &mut sorted) {
                    Some(()) if sparse.is_some() => forces.extend_from_slice(&sorted),
                    Some(()) => forces.extend(strips[strip].unsort(&sorted)),
                    None => {}
                }
            });
        }
    }
}

fn steer_strip(
    Surroundings { rules, layers, world, .. }: Surroundings,
    level: Level,
    all: &[Urges],
    (strips, strip): (&[Strip], usize),
    forces: &mut [Vec2],
) -> Option<()> {
    let (layer, kinds) = (&layers[all[0].layer], rules.layers[all[0].layer].kinds);
    let entries = &strips[strip].entries;
    strips.get(strip + 2).inspect(|later| later.prefetch());
    // The places in the strip of one flock's members.
    let mut members = SmallVec::<[_; 4096]>::new();
    for urges in all {
        let flock = &rules.flocks[urges.flock];
        if urges.pass == 0 {
            members.clear();
            members.extend(0..entries.len() as u32);
            if !kinds.without(flock.kinds).is_empty() {
                members.retain(|at| flock.kinds.contains(entries[*at as usize].tag.kind()));
            }
        }
        let pass = &flock.passes[urges.pass];
        let job = Job { world, layer, strips, entries, flock, pass, urges };
        dispatch!(level, simd => job.run(simd, &members, forces))?;
    }
    Some(())
}

fn list_urges(world: &World, list: &mut Vec<Urges>) {
    list.clear();
    for (layer, plan) in world.rules.layers.iter().enumerate() {
        let flocks = world.rules.flocks.iter().enumerate();
        for (flock, own) in flocks.filter(|it| it.1.kinds.overlaps(plan.kinds)) {
            list.extend((0..own.passes.len()).map(|pass| Urges::new(world, [layer, flock, pass])));
        }
    }
}

impl Urges {
    fn new(world: &World, [layer, flock, pass]: [usize; 3]) -> Self {
        let (mut ranges, mut weights) = ([0.0; 4], [Some(0.0); 4]);
        let mut by_kind = [[0.0; 4]; KindSet::ROOM];
        for (rule, term) in world.rules.flocks[flock].passes[pass].iter().enumerate() {
            let Some(term) = term else { continue };
            ranges[rule] = range(world, term);
            weights[rule] = uniform(world, &term.weight).map(steering::bounded_weight);
            term.kinds
                .iter()
                .for_each(|kind| by_kind[kind.index()][rule] = ranges[rule] * ranges[rule]);
        }
        let furthest = ranges.into_iter().fold(0.0, f32::max);
        let (all, kinds) = (furthest * furthest, world.rules.layers[layer].kinds);
        let throughout = |ranges| kinds.iter().all(|kind| by_kind[kind.index()] == ranges);
        let (shared, alike) =
            (throughout([all, all, all, 0.0]), throughout(ranges.map(|range| range * range)));
        Self { layer, flock, pass, ranges, weights, by_kind, furthest, shared, alike }
    }
}
