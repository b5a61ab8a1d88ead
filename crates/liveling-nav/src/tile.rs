//! One square of the mesh: its convex polygons, and the edges by which they join their neighbours.

use crate::bake::Floors;
use crate::buckets::Bounds;
use crate::mesh::NOWHERE;
use glam::{Vec2, Vec3};
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// The cells along a tile's side. Smaller tiles are baked again sooner, and make more polygons.
pub(crate) const CELLS: u16 = 32;
/// A polygon's number is that of its tile, and then its place in the tile in so many bits.
pub(crate) const PLACE_BITS: u32 = 12;
/// The directions of a tile's four neighbours. Opposite ones are two apart.
pub(crate) const SIDES: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

/// What lies beyond a side of a polygon, as far as its own tile knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Beyond {
    Wall,
    /// The polygon at this place in the tile.
    Polygon(u16),
    /// The tile on this one of its [`SIDES`].
    Tile(u8),
}

#[derive(Debug)]
pub(crate) struct Polygon {
    /// Each corner, with what lies beyond the side that starts there.
    pub corners: SmallVec<[(Vec2, Beyond); 6]>,
    pub bounds: Bounds,
    /// The mean of its corners.
    pub middle: Vec3,
    /// Of a metre.
    pub cost: f32,
    /// The key of the door whose threshold it is, or else [`NOWHERE`].
    pub door: u32,
    pub region: u16,
    pub part: u16,
}

impl Polygon {
    pub fn sides(&self) -> impl Iterator<Item = ([Vec2; 2], Beyond)> {
        let pairs = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        pairs.map(|(from, to)| ([from.0, to.0], from.1))
    }

    pub fn area(&self) -> f32 {
        let first = self.corners[0].0;
        self.sides().map(|([from, to], _)| (to - first).perp_dot(from - first)).sum::<f32>() / 2.0
    }
}

/// Polygons of one tile that can be walked between, with no door on the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TilePart {
    pub area: f32,
    pub door: u32,
    /// Whether it is inside a closed solid of the level.
    pub buried: bool,
}

/// A tile as it is baked, with no regard to its neighbours.
#[derive(Debug, Default)]
pub(crate) struct BakedTile {
    pub polygons: Vec<Polygon>,
    pub parts: Vec<TilePart>,
    /// Only a mesh with storeys keeps heights.
    pub floors: Option<Floors>,
}

impl BakedTile {
    /// `is_buried` is asked about a point in the midst of each part.
    pub fn new(
        polygons: Vec<Polygon>,
        floors: Option<Floors>,
        is_buried: impl Fn(Vec3) -> bool,
    ) -> Self {
        let mut tile = Self { polygons, parts: Vec::new(), floors };
        tile.polygons.shrink_to_fit();
        let mut is_done = vec![false; tile.polygons.len()];
        for seed in 0..is_done.len() {
            let (door, mut ahead) = (tile.polygons[seed].door, vec![seed]);
            let (mut area, mut largest) = (0.0, None::<(f32, usize)>);
            while let Some(place) = ahead.pop() {
                let polygon = &mut tile.polygons[place];
                if polygon.door == door && !std::mem::replace(&mut is_done[place], true) {
                    polygon.part = tile.parts.len() as u16;
                    area += polygon.area();
                    let own = (polygon.area(), place);
                    largest = largest.filter(|it| it.0 >= own.0).or(Some(own));
                    ahead.extend(polygon.sides().filter_map(|(_, beyond)| match beyond {
                        Beyond::Polygon(other) => Some(usize::from(other)),
                        _ => None,
                    }));
                }
            }
            if let Some((_, place)) = largest {
                let (polygon, middle) = (&tile.polygons[place], tile.polygons[place].middle);
                let floor = tile.height(polygon, Vec2::new(middle.x, middle.z));
                tile.parts.push(TilePart { area, door, buried: is_buried(middle.with_y(floor)) });
            }
        }
        tile
    }

    #[inline]
    pub fn height(&self, polygon: &Polygon, at: Vec2) -> f32 {
        let Some(floors) = &self.floors else { return 0.0 };
        floors.height(polygon.region, at).unwrap_or(polygon.middle.y)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edge {
    pub ends: [Vec2; 2],
    /// Outward, and of length 1.
    pub normal: Vec2,
    pub beyond: u32,
    /// The door that it leads into, or else [`NOWHERE`].
    pub door: u32,
    /// Whether it is one of several pieces of a side, which lie in a line.
    pub split: bool,
}

impl Edge {
    /// How far a point is outside it.
    #[inline]
    pub fn outside(&self, point: Vec2) -> f32 {
        (point - self.ends[0]).dot(self.normal)
    }
}

/// What a step or a search reads of a polygon, which is kept together.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    edges: Range<u32>,
    pub cost: f32,
    /// Unless it slopes.
    pub height: Option<f32>,
}

/// A baked tile that is joined to its neighbours.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tile {
    pub baked: Arc<BakedTile>,
    edges: Vec<Edge>,
    pub faces: Vec<Face>,
    /// Each of its parts, with the tile and the part of each other that it touches.
    pub joins: Vec<(u16, u32, u16)>,
}

/// A tile's number and its polygons.
pub(crate) type Numbered<'a> = (u32, &'a Arc<BakedTile>);

impl Tile {
    /// Floors on either side of a border are one if they differ in height by less than `rise`.
    pub fn join((number, baked): Numbered, neighbours: [Option<Numbered>; 4], rise: f32) -> Self {
        let mut tile = Self {
            baked: Arc::clone(baked),
            edges: Vec::new(),
            faces: Vec::with_capacity(baked.polygons.len()),
            joins: Vec::new(),
        };
        for polygon in &baked.polygons {
            let first = tile.edges.len() as u32;
            for (ends, beyond) in polygon.sides() {
                let pieces = match beyond {
                    Beyond::Wall => SmallVec::new(),
                    Beyond::Polygon(place) => {
                        [(ends, (number, baked), place)].into_iter().collect()
                    }
                    Beyond::Tile(side) => neighbours[usize::from(side)]
                        .map(|other| overlaps((baked, polygon), (ends, side), other, rise))
                        .unwrap_or_default(),
                };
                tile.add_side(number, polygon, ends, &pieces);
            }
            let height = baked.floors.as_ref().map_or(Some(0.0), |it| it.level(polygon.region));
            tile.faces.push(Face {
                edges: first..tile.edges.len() as u32,
                cost: polygon.cost,
                height,
            });
        }
        tile.joins.sort_unstable();
        tile.joins.dedup();
        tile.joins.shrink_to_fit();
        tile.edges.shrink_to_fit();
        tile
    }

    /// Whatever the pieces leave of the side is wall.
    fn add_side(&mut self, number: u32, polygon: &Polygon, ends: [Vec2; 2], pieces: &[Piece]) {
        let (normal, first) = ((ends[1] - ends[0]).normalize_or_zero().perp(), self.edges.len());
        let wall = |ends| Edge { ends, normal, beyond: NOWHERE, door: NOWHERE, split: false };
        let mut done = ends[0];
        for &(shared, (tile, baked), place) in pieces {
            self.edges.extend((done != shared[0]).then(|| wall([done, shared[0]])));
            let other = &baked.polygons[usize::from(place)];
            let door = if other.door == polygon.door { NOWHERE } else { other.door };
            self.edges.push(Edge {
                beyond: tile << PLACE_BITS | u32::from(place),
                door,
                ..wall(shared)
            });
            if (tile, other.part) != (number, polygon.part) {
                self.joins.push((polygon.part, tile, other.part));
            }
            done = shared[1];
        }
        self.edges.extend((done != ends[1]).then(|| wall([done, ends[1]])));
        let split = self.edges.len() > first + 1;
        self.edges[first..].iter_mut().for_each(|edge| edge.split = split);
    }

    #[inline]
    pub fn edges_of(&self, place: usize) -> &[Edge] {
        let Range { start, end } = self.faces[place].edges;
        &self.edges[start as usize..end as usize]
    }
}

/// A stretch of a side, with the tile and the place of the polygon beyond it.
type Piece<'a> = ([Vec2; 2], Numbered<'a>, u16);

/// The stretches that a side on a tile's border shares with the tile beyond, in order.
fn overlaps<'a>(
    (own, polygon): (&BakedTile, &Polygon),
    ([from, to], side): ([Vec2; 2], u8),
    (number, other): Numbered<'a>,
    rise: f32,
) -> SmallVec<[Piece<'a>; 2]> {
    let along = |point: Vec2| (point - from).dot(to - from);
    let mut pieces = SmallVec::<[Piece; 2]>::new();
    for (candidate, place) in other.polygons.iter().zip(0..) {
        for ([last, first], _) in
            candidate.sides().filter(|it| it.1 == Beyond::Tile((side + 2) % 4))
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
