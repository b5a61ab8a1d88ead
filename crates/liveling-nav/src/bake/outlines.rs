//! Turns regions of cells into convex polygons.
//!
//! Straightening a region's stepped outline can fold it over itself, and then it has no polygons.
//! So each region is tried, and one that fails is straightened less, along with its neighbours'
//! side of each border that they share. An outline that is not straightened at all cannot fold.

use super::holes::{doubled_area, splice};
use crate::nearest_on;
use glam::{U16Vec3, Vec2, Vec3Swizzles};
use rerecast::{
    BuildContoursFlags, CompactHeightfield, Contour, ContourSet, PolygonNavmesh, RegionVertexId,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// How many cells an edge may stray from a wall, or from the border of an area.
const ERROR: f32 = 1.0;
/// The same toward a wall, which takes from the room that a body has.
const WALL_ERROR: f32 = 0.45;
/// The same for a seam between two regions of one area.
pub(super) const SEAM_ERROR: f32 = 4.0;
/// The share of those errors that a region is allowed, after it has failed so many times.
const LENIENCE: [f32; 4] = [1.0, 0.6, 0.15, 0.0];
/// Some slits to a hole defeat the cutting into triangles, so others are tried, by rank of length.
const SLITS: [usize; 4] = [0, 3, 15, 60];
const MOST_CORNERS: u16 = 6;

/// A corner of a cell, with what lies beyond the edge that ends at it.
type Step = (U16Vec3, RegionVertexId);

fn beyond(step: &Step) -> u16 {
    (step.1 & RegionVertexId::REGION_MASK).bits() as u16
}

pub(super) fn polygons(cells: &CompactHeightfield) -> Option<PolygonNavmesh> {
    let mut set = cells.build_contours(0.0, 0, BuildContoursFlags::empty());
    let traced = std::mem::take(&mut set.contours);
    let junctions = traced.iter().flat_map(|contour| junctions(&contour.raw_vertices)).collect();
    let mut regions = BTreeMap::<u16, Vec<&Contour>>::new();
    traced.iter().for_each(|it| regions.entry(it.region.bits()).or_default().push(it));
    let mut straightener = Straightener { junctions, failures: BTreeMap::new() };

    let (mut outlines, mut waiting) =
        (BTreeMap::new(), regions.keys().copied().collect::<Vec<_>>());
    while let Some(region) = waiting.pop() {
        let Some(loops) = regions.get(&region) else { continue };
        let slits = SLITS.iter().take(if loops.len() > 1 { SLITS.len() } else { 1 });
        let mut tries = slits.filter_map(|&passed| straightener.outline(loops, passed));
        if let Some(outline) = tries.find(|it| is_sound(it, &set)) {
            outlines.insert(region, outline);
            continue;
        }
        let failures = straightener.failures.entry(region).or_default();
        *failures = Some(*failures + 1).filter(|&count| count < LENIENCE.len())?;
        let mut again: Vec<_> = loops.iter().flat_map(|it| &it.raw_vertices).map(beyond).collect();
        again.sort();
        again.dedup();
        waiting.extend(again.into_iter().chain([region]));
    }
    set.contours = outlines.into_values().collect();
    set.into_polygon_mesh(MOST_CORNERS).ok()
}

/// The corners at which one neighbour gives way to another.
fn junctions(steps: &[Step]) -> impl Iterator<Item = [u16; 2]> {
    let pairs = steps.iter().zip(steps.iter().cycle().skip(1));
    pairs.filter(|(step, next)| beyond(step) != beyond(next)).map(|(step, _)| step.0.xz().into())
}

/// Whether it can be cut into triangles that all face up.
fn is_sound(outline: &Contour, set: &ContourSet) -> bool {
    let alone = ContourSet { contours: vec![outline.clone()], ..set.clone() };
    alone.into_polygon_mesh(3).is_ok_and(|mesh| {
        let corner = |index: u16| mesh.vertices[usize::from(index)];
        mesh.polygon_count() == outline.vertices.len() - 2
            && mesh.polygons().all(|it| doubled_area(&it.map(corner).collect::<Vec<_>>()) > 0)
    })
}

struct Straightener {
    junctions: FxHashSet<[u16; 2]>,
    failures: BTreeMap<u16, usize>,
}

impl Straightener {
    /// A region's loops as one. Nothing if straightening has flattened one or turned it over.
    fn outline(&self, loops: &[&Contour], passed: usize) -> Option<Contour> {
        let straight = |contour: &&Contour| {
            let stepped: Vec<_> = contour.raw_vertices.iter().map(|step| step.0).collect();
            let straight = self.straighten(contour.region.bits(), &contour.raw_vertices);
            (doubled_area(&straight).signum() == doubled_area(&stepped).signum())
                .then_some(straight)
        };
        let corners = splice(loops.iter().map(straight).collect::<Option<_>>()?, passed)?;
        let vertices = corners.into_iter().map(|corner| (corner, 0)).collect();
        Some(Contour {
            vertices,
            raw_vertices: Vec::new(),
            region: loops[0].region,
            area: loops[0].area,
        })
    }

    fn straighten(&self, region: u16, steps: &[Step]) -> Vec<U16Vec3> {
        let place = |at: &usize| steps[*at].0.xz().to_array();
        let mut fixed: Vec<_> =
            (0..steps.len()).filter(|at| self.junctions.contains(&place(at))).collect();
        if fixed.is_empty() {
            fixed.extend((0..steps.len()).min_by_key(place));
        }
        let mut corners = Vec::new();
        for (&first, &last) in fixed.iter().zip(fixed.iter().cycle().skip(1)) {
            let last = if last > first { last } else { last + steps.len() };
            let border: Vec<_> = (first..=last).map(|at| steps[at % steps.len()].0).collect();
            corners.push(border[0]);
            keep_bends(
                &border,
                self.error(region, &steps[(first + 1) % steps.len()]),
                &mut corners,
            );
        }
        corners
    }

    /// How far an edge may stray into the region and out of it. A border gets the same from both sides.
    fn error(&self, region: u16, step: &Step) -> [f32; 2] {
        let failures =
            [region, beyond(step)].map(|it| self.failures.get(&it).copied().unwrap_or(0));
        let error = match beyond(step) {
            0 => [ERROR, WALL_ERROR],
            _ if step.1.contains(RegionVertexId::AREA_BORDER) => [ERROR; 2],
            _ => [SEAM_ERROR; 2],
        };
        error.map(|error| error * LENIENCE[failures[0].max(failures[1])])
    }
}

/// Adds the inner points that a line needs to stay within `error`, after Douglas and Peucker
/// (1973). If both errors are the same, it picks the same points whichever way the line runs.
fn keep_bends(line: &[U16Vec3], error: [f32; 2], kept: &mut Vec<U16Vec3>) {
    let [first, inner @ .., last] = line else { return };
    let [first, last] = [first, last].map(|end| end.xz().as_vec2());
    let [low, high] =
        if first.to_array() < last.to_array() { [first, last] } else { [last, first] };
    let strays = inner.iter().zip(1..).map(|(point, at)| {
        let (offset, place) = (point.xz().as_vec2() - low, point.xz().to_array());
        let apart = nearest_on([Vec2::ZERO, high - low], offset).distance(offset);
        let outward = (point.xz().as_vec2() - first).perp_dot(last - first) > 0.0;
        (apart - error[usize::from(outward)], place, at)
    });
    let worst = strays.max_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
    if let Some((_, _, at)) = worst.filter(|worst| worst.0 > 0.01) {
        keep_bends(&line[..=at], error, kept);
        kept.push(line[at]);
        keep_bends(&line[at..], error, kept);
    }
}
