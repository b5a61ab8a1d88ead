//! Joins a baked tile to its neighbours, by the edges that steps and searches cross.
//!
//! It names other tiles by how far their numbers are from its own, so the result holds in any place.

use crate::edges::TileEdge;
use crate::mesh::NOWHERE;
use crate::tile::{BakedTile, Beyond, PLACE_BITS, Polygon, SIDES};
use glam::{IVec2, U8Vec2, Vec2};
use rustc_hash::FxHasher;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

/// What a step or a search reads of a polygon, which is kept together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    edges: Range<u16>,
    pub cost: f32,
    /// Unless it slopes.
    pub height: Option<f32>,
}

/// One of a tile's parts, with the part of another that it touches, and the offset to that one's tile.
pub(crate) type Join = (u16, u16, i32);

/// A baked tile that is joined to its neighbours.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct JoinedTile {
    pub baked: Arc<BakedTile>,
    edges: Box<[TileEdge]>,
    pub faces: Box<[Face]>,
    pub joins: Box<[Join]>,
}

/// The offset to a tile's number, and its polygons.
pub(crate) type Neighbour<'a> = (i32, &'a BakedTile);

impl JoinedTile {
    /// Each has so many `cells`. Floors on either side of a border are one if they differ in height
    /// by less than `rise`.
    pub fn new(
        baked: &Arc<BakedTile>,
        neighbours: [Option<Neighbour>; 4],
        cells: U8Vec2,
        rise: f32,
    ) -> Self {
        let (mut edges, mut faces, mut joins) = (Vec::new(), Vec::new(), Vec::new());
        for polygon in &baked.polygons {
            let first = edges.len() as u16;
            for (ends, beyond) in baked.sides(polygon) {
                let pieces = match beyond {
                    Beyond::Wall => SmallVec::new(),
                    Beyond::Polygon(place) => [(ends, (0, &**baked), place)].into_iter().collect(),
                    Beyond::Tile(side) => neighbours[usize::from(side)]
                        .map(|other| overlaps((baked, polygon), (ends, side), (other, cells), rise))
                        .unwrap_or_default(),
                };
                add_side(polygon, ends, &pieces, &mut edges);
                for (_, (offset, other), place) in pieces {
                    let part = other.polygons[usize::from(place)].part;
                    let is_another = (offset, part) != (0, polygon.part);
                    joins.extend(is_another.then_some((polygon.part, part, offset)));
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

    /// Of those that have the very same baked tile, and so differ only in what they lead to.
    pub fn digest(&self) -> u64 {
        let mut digest = FxHasher::default();
        (Arc::as_ptr(&self.baked), &self.joins).hash(&mut digest);
        self.edges.iter().for_each(|it| (it.start, it.beyond, it.is_gate).hash(&mut digest));
        digest.finish()
    }

    #[inline]
    pub fn edges_of(&self, place: usize) -> &[TileEdge] {
        let Range { start, end } = self.faces[place].edges;
        &self.edges[start.into()..end.into()]
    }
}

/// Whatever the pieces leave of the side is wall.
fn add_side(polygon: &Polygon, ends: [Vec2; 2], pieces: &[Piece], edges: &mut Vec<TileEdge>) {
    let (normal, first) = ((ends[1] - ends[0]).normalize_or_zero().perp(), edges.len());
    let wall = |start: Vec2| TileEdge::wall(start.as_u8vec2(), normal);
    let mut done = ends[0];
    for &(shared, (offset, baked), place) in pieces {
        edges.extend((done != shared[0]).then(|| wall(done)));
        let door = baked.polygons[usize::from(place)].door;
        let (beyond, is_gate) =
            (offset << PLACE_BITS | i32::from(place), door != polygon.door && door != NOWHERE);
        edges.push(TileEdge { beyond, is_gate, ..wall(shared[0]) });
        done = shared[1];
    }
    edges.extend((done != ends[1]).then(|| wall(done)));
    let split = edges.len() > first + 1;
    edges[first..].iter_mut().for_each(|edge| edge.split = split);
}

/// A stretch of a side, with the tile and the place of the polygon beyond it.
type Piece<'a> = ([Vec2; 2], Neighbour<'a>, u16);

/// The stretches that a side on a tile's border shares with the tile beyond, in order.
fn overlaps<'a>(
    (own, polygon): (&BakedTile, &Polygon),
    ([from, to], side): ([Vec2; 2], u8),
    (neighbour @ (_, other), cells): (Neighbour<'a>, U8Vec2),
    rise: f32,
) -> SmallVec<[Piece<'a>; 2]> {
    let along = |point: Vec2| (point - from).dot(to - from);
    let shift = IVec2::from(SIDES[usize::from(side)]).as_vec2() * cells.as_vec2();
    let mut pieces = SmallVec::<[Piece; 2]>::new();
    for (candidate, place) in other.polygons.iter().zip(0..) {
        for (ends, _) in other.sides(candidate).filter(|it| it.1 == Beyond::Tile((side + 2) % 4)) {
            let [last, first] = ends.map(|end| end + shift);
            let start = if along(first) > 0.0 { first } else { from };
            let end = if along(last) < along(to) { last } else { to };
            let middle = start.midpoint(end);
            let step = || own.height(polygon, middle) - other.height(candidate, middle - shift);
            if along(start) < along(end) && step().abs() < rise {
                pieces.push(([start, end], neighbour, place));
            }
        }
    }
    pieces.sort_by(|one, other| along(one.0[0]).total_cmp(&along(other.0[0])));
    pieces
}
