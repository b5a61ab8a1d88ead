//! The one pass over the neighbours, in vector lanes.
//!
//! Each lane holds a different being, and neighbours are shown to all lanes one at a time, in the
//! grid's order. So every being adds up the same terms in the same order whatever the number of
//! lanes, and no sum ever crosses lanes.

use super::flocking::Urges;
use super::walkers::footing;
use super::{Flock, FlockingRule, Pass, steering};
use crate::space::{BEYOND, GridEntry, Layer, Strip};
use crate::world::{World, passing};
use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec2;
use liveling_formula::{KindId, KindSet};

/// Added to a squared distance, so that one of zero divides to no force.
const TINY: f32 = 1e-12;
/// A neighbour at this share of the range pushes `separate` with the top force.
const FULL_PUSH: f32 = 0.1;
/// On a level, one who is this many metres above or below is no neighbour.
const STOREY: f32 = 2.0;
/// Added to a top speed, so that one of zero divides to a finite force.
const SLOWEST: f32 = 1e-6;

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

/// `value` in the lanes of `mask`, and 0 in the others. In wasm a `select` is three instructions
/// even with a zero, and this is one.
#[inline(always)]
fn only<S: Simd>(mask: S::mask32s, value: S::f32s) -> S::f32s {
    (value.bitcast::<S::i32s>() & mask.to_vector()).bitcast()
}

/// One pass for one flock's members in one strip.
pub(super) struct Job<'a> {
    /// Without it, the job is given up if it comes to need more than the grid.
    pub world: Option<&'a World>,
    pub layer: &'a Layer,
    /// The layer's own, or those of its proximity.
    pub strips: &'a [Strip],
    pub entries: &'a [GridEntry],
    pub flock: &'a Flock,
    pub pass: &'a Pass,
    pub urges: &'a Urges,
}

// Everything here is inlined into `dispatch!`, which is what compiles it for each instruction set.
impl Job<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, members: &[u32], forces: &mut [Vec2]) -> Option<()> {
        for places in members.chunks(S::f32s::LEN) {
            let batch = Batch { entries: self.entries, places };
            let x = batch.lanes(simd, |own| own.position.x);
            let y = batch.lanes(simd, |own| own.position.y);
            let sums = match self.urges.shared {
                _ if self.world.is_some_and(|world| world.level.is_some()) => {
                    let floors = batch.lanes(simd, |own| self.floor(own));
                    self.sums::<S, false, true>(simd, [x, y, floors])
                }
                true => self.sums::<S, true, false>(simd, [x, y, y]),
                false => self.sums::<S, false, false>(simd, [x, y, y]),
            };
            let [east, south] = self.force(simd, batch, &sums)?;
            for ((&place, &x), &y) in places.iter().zip(east.as_slice()).zip(south.as_slice()) {
                forces[place as usize] += Vec2::new(x, y);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn floor(&self, entry: &GridEntry) -> f32 {
        self.world.map_or(0.0, |world| footing::floor_hint(world, entry.tag.row()))
    }

    #[inline(always)]
    fn sums<S: Simd, const SHARED: bool, const STOREYS: bool>(
        &self,
        simd: S,
        [x, y, floors]: [S::f32s; 3],
    ) -> Sums<S::f32s> {
        let (zero, beyond) = (S::f32s::splat(simd, 0.0), self.urges.furthest * BEYOND);
        let mut sums = Sums {
            touching: zero,
            crowding: [zero, zero],
            aligned: zero,
            velocity: [zero, zero],
            cohering: zero,
            offset: [zero, zero],
            pressure: [zero, zero],
        };
        let fade = 1.0 / self.urges.ranges[FlockingRule::Flee as usize].max(TINY);
        let (left, right) = (x.reduce_min() - beyond, x.reduce_max() + beyond);
        let (top, bottom) = (y.reduce_min() - beyond, y.reduce_max() + beyond);
        for strip in &self.strips[self.layer.touching(top, bottom)] {
            let others = strip.between(left, right);
            if SHARED {
                for other in others {
                    self.add::<S, SHARED, STOREYS>(simd, [x, y, floors], (other, fade), &mut sums);
                }
                continue;
            }
            for others in others.chunks(64) {
                // Where beings are sparse a strip is far taller than their range.
                for at in passing(others, |it| (it.position.y >= top) & (it.position.y <= bottom)) {
                    let other = (&others[at], fade);
                    self.add::<S, SHARED, STOREYS>(simd, [x, y, floors], other, &mut sums);
                }
            }
        }
        Sums { cohering: if SHARED { sums.aligned } else { sums.cohering }, ..sums }
    }

    /// Shows one neighbour to all lanes. `fade` is the inverse of the range of fleeing.
    #[inline(always)]
    fn add<S: Simd, const SHARED: bool, const STOREYS: bool>(
        &self,
        simd: S,
        [x, y, floors]: [S::f32s; 3],
        (other, fade): (&GridEntry, f32),
        sums: &mut Sums<S::f32s>,
    ) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let Urges { by_kind, furthest, .. } = self.urges;
        let (all, beyond) = (furthest * furthest, furthest * BEYOND);
        let dx = S::f32s::splat(simd, other.position.x) - x;
        let dy = S::f32s::splat(simd, other.position.y) - y;
        let mut squared = dx * dx + dy * dy;
        if STOREYS {
            let rise = floors - self.floor(other);
            squared += only::<S>((rise * rise).simd_gt(STOREY * STOREY), one * beyond * beyond);
        }
        let [separate, align, cohere, flee] = match SHARED {
            // The build for pages would fill `[all; 4]` in a loop, for each neighbour.
            true => [all, all, all, all],
            false => by_kind[other.tag.kind().index() % KindSet::ROOM],
        };
        if SHARED || separate > 0.0 || flee > 0.0 {
            sums.touching += only::<S>(squared.simd_eq(zero), one);
        }
        if SHARED || separate > 0.0 {
            let inverse = only::<S>(squared.simd_lt(separate), one / (squared + TINY));
            sums.crowding[0] += dx * inverse;
            sums.crowding[1] += dy * inverse;
        }
        if SHARED || align > 0.0 {
            let near = squared.simd_lt(align);
            sums.aligned += only::<S>(near, one);
            sums.velocity[0] += only::<S>(near, S::f32s::splat(simd, other.velocity.x));
            sums.velocity[1] += only::<S>(near, S::f32s::splat(simd, other.velocity.y));
        }
        if SHARED || cohere > 0.0 {
            let near = squared.simd_lt(cohere);
            if !SHARED {
                sums.cohering += only::<S>(near, one);
            }
            sums.offset[0] += only::<S>(near, dx);
            sums.offset[1] += only::<S>(near, dy);
        }
        if !SHARED && flee > 0.0 {
            let near = squared.simd_lt(flee) & squared.simd_gt(zero);
            if near.any_true() {
                let share = near.select(one / (squared + TINY).sqrt() - fade, zero);
                sums.pressure[0] += dx * share;
                sums.pressure[1] += dy * share;
            }
        }
    }

    /// Each lane's force, as a share of its top force.
    #[inline(always)]
    fn force<S: Simd>(&self, simd: S, batch: Batch, sums: &Sums<S::f32s>) -> Option<[S::f32s; 2]> {
        let zero = S::f32s::splat(simd, 0.0);
        let [separate, align, cohere, flee] = self.pass;
        let range = |flocking_rule: FlockingRule| self.urges.ranges[flocking_rule as usize];
        let mut force = [zero, zero];

        let mut parting = [zero, zero];
        let touched = sums.touching.simd_gt(self.itself(
            simd,
            batch,
            FlockingRule::Separate,
            FlockingRule::Flee,
        ));
        if touched.any_true() {
            let world = self.world?;
            for (axis, parting) in parting.iter_mut().enumerate() {
                let way = batch.lanes(simd, |own| steering::tie_break(world, own.tag.row())[axis]);
                *parting = touched.select(way, zero);
            }
        }
        if separate.is_some() {
            let (weight, push) = (
                self.weight(simd, batch, FlockingRule::Separate)?,
                range(FlockingRule::Separate) * FULL_PUSH,
            );
            for axis in 0..2 {
                force[axis] += weight * (parting[axis] - sums.crowding[axis] * push);
            }
        }
        if flee.is_some() {
            let weight = self.weight(simd, batch, FlockingRule::Flee)?;
            for axis in 0..2 {
                force[axis] += weight * (parting[axis] - sums.pressure[axis]);
            }
        }
        if align.is_some() {
            let top_speed = match self.flock.top_speed {
                Some(top_speed) => S::f32s::splat(simd, top_speed),
                None => {
                    let limits = &self.world?.state.motion.limits;
                    batch.lanes(simd, |own| limits[own.tag.row()].top_speed)
                }
            };
            let others =
                sums.aligned - self.itself(simd, batch, FlockingRule::Align, FlockingRule::Align);
            let share =
                self.weight(simd, batch, FlockingRule::Align)? / (others * (top_speed + SLOWEST));
            let share = others.simd_gt(zero).select(share, zero);
            let own =
                [batch.lanes(simd, |it| it.velocity.x), batch.lanes(simd, |it| it.velocity.y)];
            for axis in 0..2 {
                force[axis] += (sums.velocity[axis] - own[axis] * sums.aligned) * share;
            }
        }
        if cohere.is_some() {
            let others = sums.cohering
                - self.itself(simd, batch, FlockingRule::Cohere, FlockingRule::Cohere);
            let share = self.weight(simd, batch, FlockingRule::Cohere)?
                / (others * range(FlockingRule::Cohere));
            let share = others.simd_gt(zero).select(share, zero);
            for (force, offset) in force.iter_mut().zip(sums.offset) {
                *force += offset * share;
            }
        }
        Some(force)
    }

    /// 1 in each lane whose being was counted as its own neighbour, for either of two urges.
    #[inline(always)]
    fn itself<S: Simd>(
        &self,
        simd: S,
        batch: Batch,
        one: FlockingRule,
        other: FlockingRule,
    ) -> S::f32s {
        match self.urges.alike {
            true => S::f32s::splat(simd, self.counts(batch.entry(0).tag.kind(), one, other)),
            false => batch.lanes(simd, |own| self.counts(own.tag.kind(), one, other)),
        }
    }

    #[inline(always)]
    fn counts(&self, kind: KindId, one: FlockingRule, other: FlockingRule) -> f32 {
        let ranges = &self.urges.by_kind[kind.index() % KindSet::ROOM];
        f32::from(u8::from(ranges[one as usize] + ranges[other as usize] > 0.0))
    }

    #[inline(always)]
    fn weight<S: Simd>(&self, simd: S, batch: Batch, rule: FlockingRule) -> Option<S::f32s> {
        if let Some(weight) = self.urges.weights[rule as usize] {
            return Some(S::f32s::splat(simd, weight));
        }
        let (world, term) = self.world.zip(self.pass[rule as usize].as_ref())?;
        Some(batch.lanes(simd, |own| steering::weight(world, &term.weight, own.tag.row())))
    }
}

/// As many members of a flock as there are lanes, or the last few.
#[derive(Clone, Copy)]
struct Batch<'a> {
    entries: &'a [GridEntry],
    places: &'a [u32],
}

impl Batch<'_> {
    /// Spare lanes repeat the last member.
    #[inline(always)]
    fn entry(&self, lane: usize) -> &GridEntry {
        &self.entries[self.places[lane.min(self.places.len() - 1)] as usize]
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, number: impl Fn(&GridEntry) -> f32) -> S::f32s {
        let mut lanes = S::f32s::splat(simd, number(self.entry(usize::MAX)));
        for (lane, &place) in lanes.as_mut_slice().iter_mut().zip(self.places) {
            *lane = number(&self.entries[place as usize]);
        }
        lanes
    }
}
