//! Steering by neighbours: separate, align, cohere and flee, shared out by strip and herd.

use super::Sample;
use super::lanes::Job;
use crate::space::Layer;
use crate::world::{KindSet, World, in_parallel};
use fearless_simd::dispatch;
use glam::Vec2;

/// Candidates come from this many ranges away, so that rounding never decides who counts.
pub(super) const BEYOND: f32 = 1.01;
/// Bounds a range, so that its square stays finite.
const FURTHEST: f32 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Urge {
    Separate,
    Align,
    Cohere,
    Flee,
}

pub(crate) struct Term {
    pub kinds: KindSet,
    /// Fixed or uniform.
    pub within: Sample,
    pub weight: Sample,
}

/// At most one term of each [`Urge`], in that order.
pub(crate) type Pass = [Option<Term>; 4];

/// Kinds that steer by their neighbours in the same way.
pub(crate) struct Herd {
    pub kinds: KindSet,
    pub passes: Vec<Pass>,
    /// Their top speed, if it is the same for all and for ever.
    pub top_speed: Option<f32>,
}

/// One strip's forces, and the room to work them out in.
#[derive(Default)]
pub(super) struct StripForces {
    /// The places in the strip of one herd's members.
    members: Vec<u32>,
    sorted: Vec<Vec2>,
    /// In the order that the grid deals them.
    pub results: Vec<Vec2>,
}

/// A pass with its ranges worked out.
pub(super) struct Ranges {
    pub of_urge: [f32; 4],
    /// The squared range of each urge toward each kind, and 0 where it ignores the kind.
    pub by_kind: [[f32; 4]; KindSet::ROOM],
    pub furthest: f32,
    /// Whether separate, align and cohere share one range over the whole layer, with no fleeing.
    pub shared: bool,
    /// Whether every kind in the layer has the same ranges.
    pub alike: bool,
}

impl World {
    fn range(&self, term: &Term) -> f32 {
        let value = match term.within {
            Sample::Fixed(value) => value,
            Sample::Uniform(index) => self.patch_scope(0).eval(&self.rules.uniforms[index]),
            Sample::Local(_) | Sample::Own(_) => return 0.0,
        };
        value.single().clamp(0.0, FURTHEST)
    }

    /// How far any of these kinds looks for neighbours to steer by.
    pub(crate) fn steering_reach(&self, kinds: KindSet) -> f32 {
        let herds = self.rules.herds.iter().filter(|herd| herd.kinds.overlaps(kinds));
        let terms = herds.flat_map(|herd| &herd.passes).flatten().flatten();
        terms.map(|term| self.range(term) * BEYOND).fold(0.0, f32::max)
    }

    /// Works out the force of its neighbours on everyone who steers by them.
    pub(crate) fn steer(&mut self) {
        let mut uniforms = std::mem::take(&mut self.moving.uniforms);
        uniforms.clear();
        uniforms
            .extend(self.rules.uniforms.iter().map(|formula| self.patch_scope(0).eval(formula)));
        self.moving.uniforms = uniforms;

        let mut forces = std::mem::take(&mut self.moving.forces);
        forces.resize_with(self.layers.len(), Vec::new);
        for ((layer, plan), forces) in self.layers.iter().zip(&self.rules.layers).zip(&mut forces) {
            if self.rules.herds.iter().any(|herd| herd.kinds.overlaps(plan.kinds)) {
                forces.resize_with(layer.strips.len(), StripForces::default);
                in_parallel(forces, self.state.len(), |strip, forces| {
                    self.steer_strip(layer, plan.kinds, strip, forces);
                });
            }
        }
        self.moving.forces = forces;
    }

    fn steer_strip(&self, layer: &Layer, kinds: KindSet, strip: usize, forces: &mut StripForces) {
        let entries = &layer.strips[strip].entries;
        forces.sorted.clear();
        forces.sorted.resize(entries.len(), Vec2::ZERO);
        for herd in self.rules.herds.iter().filter(|herd| herd.kinds.overlaps(kinds)) {
            forces.members.clear();
            forces.members.extend(0..entries.len() as u32);
            if !kinds.without(herd.kinds).is_empty() {
                forces.members.retain(|&at| herd.kinds.contains(entries[at as usize].tag.kind()));
            }
            if forces.members.is_empty() {
                continue;
            }
            for pass in &herd.passes {
                let job = Job {
                    world: self,
                    layer,
                    entries,
                    herd,
                    pass,
                    ranges: &self.ranges(pass, kinds),
                };
                dispatch!(self.moving.level, simd => job.run(simd, &forces.members, &mut forces.sorted));
            }
        }
        layer.strips[strip].unsort(&forces.sorted, &mut forces.results);
    }

    fn ranges(&self, pass: &Pass, layer: KindSet) -> Ranges {
        let of_urge =
            pass.each_ref().map(|term| term.as_ref().map_or(0.0, |term| self.range(term)));
        let mut by_kind = [[0.0; 4]; KindSet::ROOM];
        for (urge, term) in pass.iter().enumerate() {
            for kind in term.iter().flat_map(|term| term.kinds.iter()) {
                by_kind[kind.index()][urge] = of_urge[urge] * of_urge[urge];
            }
        }
        let furthest = of_urge.into_iter().fold(0.0, f32::max);
        let all = furthest * furthest;
        let throughout = |ranges| layer.iter().all(|kind| by_kind[kind.index()] == ranges);
        let (shared, alike) =
            (throughout([all, all, all, 0.0]), throughout(of_urge.map(|range| range * range)));
        Ranges { of_urge, by_kind, furthest, shared, alike }
    }
}
