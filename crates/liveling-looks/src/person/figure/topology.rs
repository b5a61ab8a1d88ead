//! The faces, edges and rings that every body has, worked out once.

use super::frame::{Frame, Trim};
use super::{BodyPiece, Build, loft};
use crate::person::cage::{Quad, Subdivision};
use crate::person::survey::{Known, Sex};
use glam::Vec3;
use std::sync::LazyLock;

/// What all bodies share.
pub struct Topology {
    /// To where the cage's own points end up.
    pub(super) limit: Subdivision,
    pub surface: Subdivision,
    /// For each face of the surface.
    pub pieces: Vec<BodyPiece>,
    /// The surface's faces, each starting at an end of its shorter diagonal.
    pub faces: Vec<Quad>,
    /// Each face's two triangles.
    pub triangles: Vec<[u32; 3]>,
    /// The edges of the left half, for each [`BodyPiece`].
    pub(super) edges: [Vec<[u32; 2]>; 5],
    /// For each point, the pairs of neighbours between which a line of the surface runs through it.
    pub threads: Vec<Vec<[u32; 2]>>,
    /// The open ring at the top, from the throat round the left.
    pub collar: Vec<u32>,
    /// The ring round the hips from which a skirt hangs, from the front round the left.
    pub girdle: Vec<u32>,
}

pub static TOPOLOGY: LazyLock<Topology> = LazyLock::new(|| {
    let usual = Build::of(true, Known::new(Sex::Male).nearest(), 30.0);
    let (loft, openings) = loft(&Frame::new(&usual, &Trim::default()));
    let surface = Subdivision::new(loft.points.len(), &loft.quads, 1);
    let points = surface.apply(&loft.points);
    let pieces: Vec<BodyPiece> =
        (0..surface.quads.len()).map(|quad| loft.pieces[surface.origin(quad)]).collect();
    let faces: Vec<Quad> = surface.quads.iter().map(|&quad| turned(quad, &points)).collect();
    let triangles: Vec<[u32; 3]> =
        faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let mut edges: [Vec<[u32; 2]>; 5] = Default::default();
    for (index, &[a, b, c]) in triangles[..triangles.len() / 2].iter().enumerate() {
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| [from.min(to), from.max(to)]);
        edges[pieces[index / 2] as usize].extend(sides);
    }
    for edges in &mut edges {
        edges.sort_unstable();
        edges.dedup();
    }

    let ring = |first: u32, below: &dyn Fn(BodyPiece) -> bool| {
        border(&surface.quads, &pieces, first, below)
    };
    Topology {
        limit: Subdivision::new(loft.points.len(), &loft.quads, 0),
        collar: ring(openings.collar[0], &|_| true),
        girdle: ring(openings.girdle[0], &|piece| {
            matches!(piece, BodyPiece::Pelvis | BodyPiece::Leg)
        }),
        threads: threads(points.len(), &faces),
        surface,
        pieces,
        faces,
        triangles,
        edges,
    }
});

/// The same face, starting at an end of its shorter diagonal.
fn turned([a, b, c, d]: Quad, points: &[Vec3]) -> Quad {
    let span = |from: u32, to: u32| points[from as usize].distance(points[to as usize]);
    if span(a, c) <= 1.001 * span(b, d) { [a, b, c, d] } else { [b, c, d, a] }
}

/// The upper border of the faces that are `below`, anticlockwise from above, starting at `first`.
fn border(
    quads: &[Quad],
    pieces: &[BodyPiece],
    first: u32,
    below: &dyn Fn(BodyPiece) -> bool,
) -> Vec<u32> {
    let faces = quads.iter().zip(pieces).filter(|(_, piece)| below(**piece));
    let mut sides: Vec<(u32, u32)> =
        faces.flat_map(|(&[a, b, c, d], _)| [(a, b), (b, c), (c, d), (d, a)]).collect();
    sides.sort_unstable();
    let open: Vec<_> =
        sides.iter().filter(|&&(from, to)| sides.binary_search(&(to, from)).is_err()).collect();
    let next = |&at: &u32| {
        open.iter().find(|side| side.1 == at).map(|side| side.0).filter(|&to| to != first)
    };
    std::iter::successors(Some(first), next).collect()
}

fn threads(points: usize, quads: &[Quad]) -> Vec<Vec<[u32; 2]>> {
    let mut corners = vec![Vec::new(); points];
    for quad in quads {
        for turn in 0..4 {
            let [at, next, last] = [0, 1, 3].map(|step| quad[(turn + step) % 4]);
            corners[at as usize].push([next, last]);
        }
    }
    let threads = |corners: Vec<[u32; 2]>| {
        let after = |spoke: u32| corners.iter().find(|it| it[0] == spoke).map(|it| it[1]);
        let pairs = corners.iter().filter_map(|&[spoke, next]| Some([spoke, after(next)?]));
        pairs
            .filter(|pair| corners.len() > 4 || (corners.len() == 4 && pair[0] < pair[1]))
            .collect()
    };
    corners.into_iter().map(threads).collect()
}
