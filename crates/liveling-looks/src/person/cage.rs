//! Catmull–Clark subdivision of a cage of quads, worked out once for a topology.
//!
//! Each point of the finished surface is a fixed blend of the cage's points, so anything that can be
//! blended (positions, shifts, shares) is carried from the cage to the surface by a few sums.

use glam::Vec3;
use std::collections::BTreeMap;
use std::ops::{Add, Mul};

/// Four corners, anticlockwise seen from outside.
pub type Quad = [u32; 4];

/// From a cage to points on its limit surface. The cage's own vertices keep their indices, and an
/// open border becomes a cubic B-spline.
#[derive(Clone, Debug)]
pub struct Subdivision {
    stages: Vec<Stencils>,
    /// The finished faces. Those of one face of the cage lie together, in the cage's order.
    pub quads: Vec<Quad>,
}

impl Subdivision {
    /// Splits each face in four, `levels` times.
    pub fn new(mut vertices: usize, quads: &[Quad], levels: u32) -> Self {
        let (mut stages, mut quads) = (Vec::new(), quads.to_vec());
        for _ in 0..levels {
            let (stage, finer) = Links::new(vertices, &quads).split(&quads);
            (vertices, quads) = (stage.ends.len(), finer);
            stages.push(stage);
        }
        stages.push(Links::new(vertices, &quads).limit());
        Self { stages, quads }
    }

    /// Takes a value for each vertex of the cage, and gives one for each of the surface.
    pub fn apply<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, cage: &[T]) -> Vec<T> {
        self.stages.iter().fold(cage.to_vec(), |values, stage| stage.apply(&values))
    }

    /// The face of the cage that a finished face came from.
    pub fn origin(&self, quad: usize) -> usize {
        quad >> (2 * (self.stages.len() - 1))
    }
}

/// The unit normal at each point, weighted by the areas of the faces around it.
pub fn normals(points: &[Vec3], quads: &[Quad]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; points.len()];
    for quad in quads {
        let [a, b, c, d] = quad.map(|corner| points[corner as usize]);
        let area = (c - a).cross(d - b);
        quad.iter().for_each(|&corner| sums[corner as usize] += area);
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}

/// A sparse matrix, row after row.
#[derive(Clone, Debug, Default)]
struct Stencils {
    terms: Vec<(u32, f32)>,
    ends: Vec<usize>,
}

impl Stencils {
    fn add(&mut self, vertices: &[u32], share: f32) {
        let start = self.ends.last().copied().unwrap_or(0);
        for &vertex in vertices {
            match self.terms[start..].iter_mut().find(|term| term.0 == vertex) {
                Some(term) => term.1 += share,
                None => self.terms.push((vertex, share)),
            }
        }
    }

    fn end_row(&mut self) {
        self.ends.push(self.terms.len());
    }

    fn apply<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, values: &[T]) -> Vec<T> {
        let mut start = 0;
        let row = |&end: &usize| {
            let terms = &self.terms[std::mem::replace(&mut start, end)..end];
            let term = |&(vertex, share): &(u32, f32)| values[vertex as usize] * share;
            terms[1..].iter().fold(term(&terms[0]), |sum, next| sum + term(next))
        };
        self.ends.iter().map(row).collect()
    }
}

/// What surrounds one vertex.
#[derive(Clone, Default)]
struct Fan {
    /// The far ends of its edges.
    spokes: Vec<u32>,
    /// The far corners of its faces.
    corners: Vec<u32>,
    /// The far ends of those edges that have a face on one side only.
    border: Vec<u32>,
}

/// Who is next to whom.
struct Links {
    fans: Vec<Fan>,
    /// By its ends, the lower first: the other corners of each edge's faces.
    edges: BTreeMap<[u32; 2], Vec<u32>>,
}

impl Links {
    fn new(vertices: usize, quads: &[Quad]) -> Self {
        let mut fans = vec![Fan::default(); vertices];
        let mut edges = BTreeMap::<_, Vec<u32>>::new();
        for quad in quads {
            for turn in 0..4 {
                let [a, b, c, d] = [0, 1, 2, 3].map(|corner| quad[(corner + turn) % 4]);
                edges.entry([a.min(b), a.max(b)]).or_default().extend([c, d]);
                fans[a as usize].corners.push(c);
            }
        }
        for (&[a, b], wings) in &edges {
            for (near, far) in [(a, b), (b, a)] {
                fans[near as usize].spokes.push(far);
                fans[near as usize].border.extend((wings.len() == 2).then_some(far));
            }
        }
        Self { fans, edges }
    }

    /// A row for each vertex. `inner` takes the valence and gives the shares of a spoke and a
    /// corner; `border` is the share of a neighbour along a border.
    fn move_vertices(&self, inner: impl Fn(f32) -> [f32; 2], border: f32) -> Stencils {
        let mut rows = Stencils::default();
        for (vertex, fan) in (0..).zip(&self.fans) {
            if fan.border.is_empty() && !fan.spokes.is_empty() {
                let valence = fan.spokes.len() as f32;
                let [spoke, corner] = inner(valence);
                rows.add(&[vertex], 1.0 - valence * (spoke + corner));
                rows.add(&fan.spokes, spoke);
                rows.add(&fan.corners, corner);
            } else {
                rows.add(&[vertex], 1.0 - fan.border.len() as f32 * border);
                rows.add(&fan.border, border);
            }
            rows.end_row();
        }
        rows
    }

    /// Catmull and Clark's rules (1978): vertices, then edges, then faces.
    fn split(&self, quads: &[Quad]) -> (Stencils, Vec<Quad>) {
        let mut rows = self.move_vertices(|n| [1.5 / (n * n), 0.25 / (n * n)], 1.0 / 8.0);
        let mut middles = BTreeMap::new();
        for (ends, wings) in &self.edges {
            middles.insert(*ends, rows.ends.len() as u32);
            if wings.len() == 2 {
                rows.add(ends, 0.5);
            } else {
                rows.add(ends, 3.0 / 8.0);
                rows.add(wings, 0.25 / wings.len() as f32);
            }
            rows.end_row();
        }
        let middle = |a: u32, b: u32| middles[&[a.min(b), a.max(b)]];
        let mut finer = Vec::with_capacity(4 * quads.len());
        for quad in quads {
            let centre = rows.ends.len() as u32;
            rows.add(quad, 0.25);
            rows.end_row();
            finer.extend((0..4).map(|turn| {
                let [corner, next, last] = [0, 1, 3].map(|step| quad[(turn + step) % 4]);
                [corner, middle(corner, next), centre, middle(last, corner)]
            }));
        }
        (rows, finer)
    }

    /// Where endless splitting would take each vertex (Halstead, Kass and DeRose 1993).
    fn limit(&self) -> Stencils {
        self.move_vertices(|n| [4.0 / (n * (n + 5.0)), 1.0 / (n * (n + 5.0))], 1.0 / 6.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cubes_corner_goes_halfway_to_its_centre_at_any_level() {
        let corner = |bits: u32| Vec3::from([1, 2, 4].map(|bit| (bits & bit).min(1) as f32 - 0.5));
        let points: Vec<Vec3> = (0..8).map(corner).collect();
        let quads =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        for levels in 0..3 {
            let subdivision = Subdivision::new(8, &quads, levels);
            let surface = subdivision.apply(&points);
            assert_eq!(surface.len(), subdivision.quads.len() + 2);
            assert!(surface[7].abs_diff_eq(points[7] / 2.0, 1e-6));
            let normals = normals(&surface, &subdivision.quads);
            assert!(surface.iter().zip(normals).all(|(at, out)| out.dot(at.normalize()) > 0.95));
        }
    }
}
