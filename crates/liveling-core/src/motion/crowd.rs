//! Steering by neighbours: separate, align, cohere and flee, all in one pass.
//!
//! Each vector lane holds a different being, and neighbours are shown to all lanes one at a time,
//! in the grid's order. So every being adds up the same terms in the same order whatever the
//! number of lanes, and no sum ever crosses lanes.

use super::Sample;
use crate::space::{Entry, Layer};
use crate::world::{KindSet, World, in_parallel};
use fearless_simd::{Simd, dispatch, prelude::*};
use glam::Vec2;

/// Added to a squared distance, so that one of zero divides to no force.
const TINY: f32 = 1e-12;
/// A neighbour at this share of the range pushes `separate` with the top force.
const FULL_PUSH: f32 = 0.1;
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
struct Ranges {
    of_urge: [f32; 4],
    /// The squared range of each urge toward each kind, and 0 where it ignores the kind.
    by_kind: [[f32; 4]; KindSet::ROOM],
    furthest: f32,
    /// Whether separate, align and cohere share one range over the whole layer, with no fleeing.
    shared: bool,
}

/// For each lane, sums over the neighbours. A being counts as its own neighbour.
struct Sums<V> {
    /// Neighbours on exactly the same point.
    touching: V,
    /// Offsets over their length squared.
    crowding: [V; 2],
    aligned: V,
    velocity: [V; 2],
    cohering: V,
    offset: [V; 2],
    /// Directions, each fading from 1 to 0 at the range.
    pressure: [V; 2],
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
        terms.map(|term| self.range(term)).fold(0.0, f32::max)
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
            let in_herd = herd.kinds.table();
            let places =
                entries.iter().zip(0..).filter(|(entry, _)| in_herd[entry.tag.kind().index()]);
            forces.members.clear();
            forces.members.extend(places.map(|(_, place)| place));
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
        let shared = layer.iter().all(|kind| by_kind[kind.index()] == [all, all, all, 0.0]);
        Ranges { of_urge, by_kind, furthest, shared }
    }
}

/// One pass for one herd's members in one strip.
struct Job<'a> {
    world: &'a World,
    layer: &'a Layer,
    entries: &'a [Entry],
    herd: &'a Herd,
    pass: &'a Pass,
    ranges: &'a Ranges,
}

// Everything here is inlined into `dispatch!`, which is what compiles it for each instruction set.
impl Job<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, members: &[u32], forces: &mut [Vec2]) {
        for batch in members.chunks(S::f32s::LEN) {
            // Spare lanes repeat the last member.
            let entry = |lane: usize| &self.entries[batch[lane.min(batch.len() - 1)] as usize];
            let x = S::f32s::from_fn(simd, |lane| entry(lane).position.x);
            let y = S::f32s::from_fn(simd, |lane| entry(lane).position.y);
            let sums = match self.ranges.shared {
                true => self.sums::<S, true>(simd, x, y),
                false => self.sums::<S, false>(simd, x, y),
            };
            for (lane, &place) in batch.iter().enumerate() {
                forces[place as usize] += self.force::<S>(entry(lane), &sums, lane);
            }
        }
    }

    #[inline(always)]
    fn sums<S: Simd, const SHARED: bool>(&self, simd: S, x: S::f32s, y: S::f32s) -> Sums<S::f32s> {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let (mut touching, mut aligned, mut cohering) = (zero, zero, zero);
        let [mut crowding, mut velocity, mut offset, mut pressure] = [[zero; 2]; 4];
        let Ranges { of_urge, by_kind, furthest, .. } = self.ranges;
        let fade = 1.0 / of_urge[Urge::Flee as usize].max(TINY);
        // A little beyond the range, so that rounding here never decides who counts.
        let beyond = furthest * 1.01;
        let (left, right) = (x.reduce_min() - beyond, x.reduce_max() + beyond);
        let strips = self.layer.touching(y.reduce_min() - beyond, y.reduce_max() + beyond);
        for strip in &self.layer.strips[strips] {
            for other in strip.between(left, right) {
                let dx = S::f32s::splat(simd, other.position.x) - x;
                let dy = S::f32s::splat(simd, other.position.y) - y;
                let squared = dx * dx + dy * dy;
                let [separate, align, cohere, flee] = match SHARED {
                    true => [furthest * furthest; 4],
                    false => by_kind[other.tag.kind().index() % KindSet::ROOM],
                };
                if SHARED || separate > 0.0 || flee > 0.0 {
                    touching += squared.simd_eq(zero).select(one, zero);
                }
                if SHARED || separate > 0.0 {
                    let inverse = squared.simd_lt(separate).select(one / (squared + TINY), zero);
                    crowding = [crowding[0] + dx * inverse, crowding[1] + dy * inverse];
                }
                if SHARED || align > 0.0 {
                    let near = squared.simd_lt(align);
                    aligned += near.select(one, zero);
                    velocity[0] += near.select(S::f32s::splat(simd, other.velocity.x), zero);
                    velocity[1] += near.select(S::f32s::splat(simd, other.velocity.y), zero);
                }
                if SHARED || cohere > 0.0 {
                    let near = squared.simd_lt(cohere);
                    if !SHARED {
                        cohering += near.select(one, zero);
                    }
                    offset = [offset[0] + near.select(dx, zero), offset[1] + near.select(dy, zero)];
                }
                if !SHARED && flee > 0.0 {
                    let near = squared.simd_lt(flee) & squared.simd_gt(zero);
                    if near.any_true() {
                        let share = near.select(one / (squared + TINY).sqrt() - fade, zero);
                        pressure = [pressure[0] + dx * share, pressure[1] + dy * share];
                    }
                }
            }
        }
        let cohering = if SHARED { aligned } else { cohering };
        Sums { touching, crowding, aligned, velocity, cohering, offset, pressure }
    }

    /// One lane's force, as a share of its top force.
    #[inline(always)]
    fn force<S: Simd>(&self, own: &Entry, sums: &Sums<S::f32s>, lane: usize) -> Vec2 {
        let (world, row) = (self.world, own.tag.row());
        let one = |sum: &S::f32s| sum.as_slice()[lane];
        let pair = |sum: &[S::f32s; 2]| Vec2::new(one(&sum[0]), one(&sum[1]));
        let counts_itself = self.ranges.by_kind[own.tag.kind().index() % KindSet::ROOM];
        let itself = |urge: Urge| f32::from(u8::from(counts_itself[urge as usize] > 0.0));
        let weighed = |urge: Urge| {
            let term = self.pass[urge as usize].as_ref()?;
            Some((world.weight(&term.weight, row), self.ranges.of_urge[urge as usize]))
        };

        let touched = one(&sums.touching) > itself(Urge::Separate).max(itself(Urge::Flee));
        let parting = if touched { world.tie_break(row) } else { Vec2::ZERO };
        let mut force = Vec2::ZERO;
        if let Some((weight, range)) = weighed(Urge::Separate) {
            force += weight * (parting - pair(&sums.crowding) * (range * FULL_PUSH));
        }
        if let Some((weight, _)) = weighed(Urge::Flee) {
            force += weight * (parting - pair(&sums.pressure));
        }
        let others = one(&sums.aligned) - itself(Urge::Align);
        if let Some((weight, _)) = weighed(Urge::Align).filter(|_| others > 0.0) {
            let top_speed =
                self.herd.top_speed.unwrap_or_else(|| world.state.motion.limits[row].top_speed);
            let lead = pair(&sums.velocity) - own.velocity * one(&sums.aligned);
            force += lead * (weight / (others * top_speed.max(1e-6)));
        }
        let others = one(&sums.cohering) - itself(Urge::Cohere);
        if let Some((weight, range)) = weighed(Urge::Cohere).filter(|_| others > 0.0) {
            force += pair(&sums.offset) * (weight / (others * range));
        }
        force
    }
}
