//! Joins a baked tile to its neighbours, by the edges that steps and searches cross.

use crate::mesh::{NOWHERE, TileGrid};
use crate::tile::{BakedTile, Beyond, PLACE_BITS, Polygon};
use glam::Vec2;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// It ends where the next edge of its polygon starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edge {
    pub start: Vec2,
    /// Outward, and of length 1.
    pub normal: Vec2,
    pub beyond: u32,
    /// Whether it leads on to the threshold of a door.
    pub is_gate: bool,
    /// Whether it is one of several pieces of a side, which lie in a line.
    pub split: bool,
}

impl Edge {
    /// How far a point is outside it.
    #[inline]
    pub fn outside(&self, point: Vec2) -> f32 {
        (point - self.start).dot(self.normal)
    }
}

/// Each edge of a polygon, with its two ends.
#[inline]
pub(crate) fn with_ends(edges: &[Edge]) -> impl Iterator<Item = (&Edge, [Vec2; 2])> {
    let end = |at: usize| edges.get(at + 1).unwrap_or(&edges[0]).start;
    edges.iter().enumerate().map(move |(at, edge)| (edge, [edge.start, end(at)]))
}

/// What a step or a search reads of a polygon, which is kept together.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    edges: Range<u16>,
    pub cost: f32,
    /// Unless it slopes.
    pub height: Option<f32>,
}

/// One of a tile's parts, with the part and the tile of another that it touches.
pub(crate) type Join = (u16, u16, u32);

/// A baked tile that is joined to its neighbours.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tile {
    pub baked: Arc<BakedTile>,
    edges: Box<[Edge]>,
    pub faces: Box<[Face]>,
    pub joins: Box<[Join]>,
}

/// A tile's number and its polygons.
pub(crate) type Numbered<'a> = (u32, &'a Arc<BakedTile>);

impl Tile {
    /// Floors on either side of a border are one if they differ in height by less than `rise`.
    pub fn join(
        grid: TileGrid,
        (number, baked): Numbered,
        neighbours: [Option<Numbered>; 4],
        rise: f32,
    ) -> Self {
        let (mut edges, mut faces, mut joins) = (Vec::new(), Vec::new(), Vec::new());
        for polygon in &baked.polygons {
            let first = edges.len() as u16;
            for (ends, beyond) in baked.sides(polygon, (grid, number)) {
                let pieces = match beyond {
                    Beyond::Wall => SmallVec::new(),
                    Beyond::Polygon(place) => {
                        [(ends, (number, baked), place)].into_iter().collect()
                    }
                    Beyond::Tile(side) => neighbours[usize::from(side)]
                        .map(|other| overlaps((baked, polygon), (ends, side), (grid, other), rise))
                        .unwrap_or_default(),
                };
                add_side(polygon, ends, &pieces, &mut edges);
                for (_, (tile, other), place) in pieces {
                    let part = other.polygons[usize::from(place)].part;
                    joins.extend(((tile, part) != (number, polygon.part)).then_some((
                        polygon.part,
                        part,
                        tile,
                    )));
                }
            }
            let height = baked.floors.as_ref().map_or(Some(0.0), |it| it.level(polygon.region));
            faces.push(Face { edges: first..edges.len() as u16, cost: polygon.cost, height });
        }
        joins.sort_unstable();
        joins.dedup();
        // Copies have no room to spare, where an allocator may leave a shrunk list as it is.
        Self {
            baked: Arc::clone(baked),
            edges: edges[..].into(),
            faces: faces[..].into(),
            joins: joins[..].into(),
        }
    }

    #[inline]
    pub fn edges_of(&self, place: usize) -> &[Edge] {
        let Range { start, end } = self.faces[place].edges;
        &self.edges[start.into()..end.into()]
    }
}

/// Whatever the pieces leave of the side is wall.
fn add_side(polygon: &Polygon, ends: [Vec2; 2], pieces: &[Piece], edges: &mut Vec<Edge>) {
    let (normal, first) = ((ends[1] - ends[0]).normalize_or_zero().perp(), edges.len());
    let wall = |start| Edge { start, normal, beyond: NOWHERE, is_gate: false, split: false };
    let mut done = ends[0];
    for &(shared, (tile, baked), place) in pieces {
        edges.extend((done != shared[0]).then(|| wall(done)));
        let door = baked.polygons[usize::from(place)].door;
        let (beyond, is_gate) =
            (tile << PLACE_BITS | u32::from(place), door != polygon.door && door != NOWHERE);
        edges.push(Edge { beyond, is_gate, ..wall(shared[0]) });
        done = shared[1];
    }
    edges.extend((done != ends[1]).then(|| wall(done)));
    let split = edges.len() > first + 1;
    edges[first..].iter_mut().for_each(|edge| edge.split = split);
}

/// A stretch of a side, with the tile and the place of the polygon beyond it.
type Piece<'a> = ([Vec2; 2], Numbered<'a>, u16);

/// The stretches that a side on a tile's border shares with the tile beyond, in order.
fn overlaps<'a>(
    (own, polygon): (&BakedTile, &Polygon),
    ([from, to], side): ([Vec2; 2], u8),
    (grid, (number, other)): (TileGrid, Numbered<'a>),
    rise: f32,
) -> SmallVec<[Piece<'a>; 2]> {
    let along = |point: Vec2| (point - from).dot(to - from);
    let mut pieces = SmallVec::<[Piece; 2]>::new();
    for (candidate, place) in other.polygons.iter().zip(0..) {
        for ([last, first], _) in
            other.sides(candidate, (grid, number)).filter(|it| it.1 == Beyond::Tile((side + 2) % 4))
        {
            let start = if along(first) > 0.0 { first } else { from };
            let end = if along(last) < along(to) { last } else { to };
            let middle = start.midpoint(end);
            if along(start) < along(end)
                && (own.height(polygon, middle) - other.height(candidate, middle)).abs() < rise
            {
                pieces.push(([start, end], (number, other), place));
            }
        }
    }
    pieces.sort_by(|one, other| along(one.0[0]).total_cmp(&along(other.0[0])));
    pieces
}
