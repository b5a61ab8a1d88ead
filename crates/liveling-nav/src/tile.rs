//! One square of the mesh: its convex polygons, as they are baked.
//!
//! It is measured in cells from its own corner, so tiles that are alike can be stored once.

use crate::bake::{Cover, Floors};
use glam::{U8Vec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::ops::Range;

/// A polygon's number is that of its tile, and then its place in the tile in so many bits.
pub(crate) const PLACE_BITS: u32 = 12;
/// The directions of a tile's four neighbours. Opposite ones are two apart.
pub(crate) const SIDES: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

/// What lies beyond a side of a polygon, as far as its own tile knows.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) enum Beyond {
    Wall,
    /// The polygon at this place in the tile.
    Polygon(u16),
    /// The tile on this one of its [`SIDES`].
    Tile(u8),
}

/// The corner of a cell at which a side of a polygon starts, and what lies beyond that side.
pub(crate) type Side = (U8Vec2, Beyond);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Polygon {
    /// Among those of its tile.
    sides: Range<u16>,
    pub bounds: [U8Vec2; 2],
    /// The mean of its corners. Its height is in metres.
    pub middle: Vec3,
    /// Of a metre.
    pub cost: f32,
    /// The key of the door whose threshold it is, or else `NOWHERE`.
    pub door: u32,
    pub region: u16,
    pub part: u16,
}

/// Polygons of one tile that can be walked between, with no door on the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TilePart {
    /// In cells.
    pub area: f32,
    pub door: u32,
    /// Whether it is inside a closed solid of the level.
    pub buried: bool,
}

/// A tile as it is baked, with no regard to its neighbours.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct BakedTile {
    pub polygons: Box<[Polygon]>,
    sides: Box<[Side]>,
    pub parts: Box<[TilePart]>,
    /// Only a mesh with storeys keeps heights.
    pub floors: Option<Floors>,
}

/// Takes in a tile's polygons one by one.
#[derive(Default)]
pub(crate) struct TileBuilder {
    polygons: Vec<Polygon>,
    sides: Vec<Side>,
}

impl TileBuilder {
    /// `height` is the mean of its corners'.
    pub fn add(&mut self, own: &[Side], height: f32, Cover { cost, door }: Cover, region: u16) {
        let corners = || own.iter().map(|side| side.0);
        let bounds =
            [corners().fold(U8Vec2::MAX, U8Vec2::min), corners().fold(U8Vec2::MIN, U8Vec2::max)];
        let middle = corners().map(|it| it.as_vec2()).sum::<Vec2>() / own.len() as f32;
        let middle = middle.extend(height).xzy();
        let sides = self.sides.len() as u16..(self.sides.len() + own.len()) as u16;
        self.sides.extend(own);
        self.polygons.push(Polygon { sides, bounds, middle, cost, door, region, part: 0 });
    }

    /// `is_buried` is asked about a point in the midst of each part, and its height.
    pub fn finish(
        self,
        floors: Option<Floors>,
        is_buried: impl Fn(Vec2, f32) -> bool,
    ) -> BakedTile {
        // Copies have no room to spare, where an allocator may leave a shrunk list as it is.
        let (polygons, sides) = (self.polygons[..].into(), self.sides[..].into());
        let mut tile = BakedTile { polygons, sides, parts: Box::default(), floors };
        let (mut is_done, mut parts) = (vec![false; tile.polygons.len()], Vec::new());
        for seed in 0..is_done.len() {
            let (door, mut ahead) = (tile.polygons[seed].door, vec![seed]);
            let (mut area, mut largest) = (0.0, None::<(f32, usize)>);
            while let Some(at) = ahead.pop() {
                if tile.polygons[at].door != door || std::mem::replace(&mut is_done[at], true) {
                    continue;
                }
                tile.polygons[at].part = parts.len() as u16;
                let mut twice = 0.0;
                for ([from, to], beyond) in tile.sides(&tile.polygons[at]) {
                    twice += to.perp_dot(from);
                    if let Beyond::Polygon(other) = beyond {
                        ahead.push(usize::from(other));
                    }
                }
                area += twice / 2.0;
                largest = largest.filter(|it| it.0 >= twice).or(Some((twice, at)));
            }
            if let Some(polygon) = largest.map(|(_, at)| &tile.polygons[at]) {
                let middle = polygon.middle.xz();
                let buried = is_buried(middle, tile.height(polygon, middle));
                parts.push(TilePart { area, door, buried });
            }
        }
        BakedTile { parts: parts[..].into(), ..tile }
    }
}

impl BakedTile {
    /// The ends of each side of one of its polygons, with what lies beyond.
    pub fn sides(&self, polygon: &Polygon) -> impl Iterator<Item = ([Vec2; 2], Beyond)> {
        let own = &self.sides[polygon.sides.start.into()..polygon.sides.end.into()];
        let pairs = own.iter().zip(own.iter().cycle().skip(1));
        pairs.map(|(from, to)| ([from.0.as_vec2(), to.0.as_vec2()], from.1))
    }

    #[inline]
    pub fn height(&self, polygon: &Polygon, at: Vec2) -> f32 {
        let Some(floors) = &self.floors else { return 0.0 };
        floors.height(polygon.region, at).unwrap_or(polygon.middle.y)
    }

    /// Two that are equal and have the same digest are the same bit for bit.
    pub fn digest(&self) -> u64 {
        let mut digest = FxHasher::default();
        (&self.sides, &self.floors).hash(&mut digest);
        for Polygon { middle, cost, door, .. } in &self.polygons {
            [middle.y.to_bits(), cost.to_bits(), *door].hash(&mut digest);
        }
        digest.finish()
    }
}
