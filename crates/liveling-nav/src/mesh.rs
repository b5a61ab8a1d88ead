//! The baked mesh: convex polygons, how they join, and the gates between them that a search visits.

use crate::Settings;
use crate::bake::Floors;
use crate::buckets::{Buckets, bounds_of};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rerecast::PolygonNavmesh;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What lies beyond an edge that is a wall, and the polygon of what is on none.
pub(super) const NOWHERE: u32 = u32::MAX;
/// Gates stand this many metres apart, or further along an edge that would have too many.
const GATE_SPACING: f32 = 2.0;
const MOST_GATE_SPANS: f32 = 24.0;

/// A point and the polygon that it is on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// The polygon that it is in.
    pub polygon: u32,
    /// Its x and z.
    pub at: Vec2,
}

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub ends: [Vec2; 2],
    /// Outward, and of length 1.
    pub normal: Vec2,
    pub beyond: u32,
    pub gates: Range<u32>,
}

impl Edge {
    /// How far a point is outside it.
    #[inline]
    pub fn outside(&self, point: Vec2) -> f32 {
        (point - self.ends[0]).dot(self.normal)
    }
}

#[derive(Debug)]
pub(super) struct Polygon {
    edges: Range<u32>,
    /// Of a metre.
    pub cost: f32,
    /// Polygons that can be walked between share one. Nowhere, inside a closed solid.
    pub island: u32,
    region: u16,
    /// The mean of its corners.
    pub middle: Vec3,
}

/// A point on the edge between two polygons.
#[derive(Debug)]
pub(super) struct Gate {
    pub at: Vec2,
    pub polygons: [u32; 2],
    /// Its edge in the first of them.
    pub edge: u32,
}

/// Everywhere that the middle of a walker can be.
#[derive(Debug, Default)]
pub struct NavMesh {
    pub(super) settings: Settings,
    pub(super) polygons: Vec<Polygon>,
    pub(super) edges: Vec<Edge>,
    pub(super) gates: Vec<Gate>,
    pub(super) buckets: Buckets,
    /// The least cost of a metre.
    pub(super) cheapest: f32,
    floors: Option<Floors>,
    /// The area of each island, and its largest polygon.
    islands: Vec<(f32, u32)>,
    mainland: u32,
}

impl NavMesh {
    /// The last stage of baking. `cost` is that of a metre in the area of some number.
    pub(super) fn link(
        baked: &PolygonNavmesh,
        cost: impl Fn(u8) -> f32,
        floors: Option<Floors>,
        settings: Settings,
    ) -> Self {
        let mut mesh = Self { settings, floors, ..Self::default() };
        let cell = Vec3::new(baked.cell_size, baked.cell_height, baked.cell_size);
        let place =
            |corner: u16| baked.aabb.min + baked.vertices[usize::from(corner)].as_vec3() * cell;
        let neighbours = baked.polygon_neighbors.chunks(baked.max_vertices_per_polygon.into());
        let mut boxes = Vec::new();
        for (index, (corners, neighbours)) in baked.polygons().zip(neighbours).enumerate() {
            let (corners, first) =
                (corners.map(place).collect::<Vec<_>>(), mesh.edges.len() as u32);
            for (side, &beyond) in neighbours[..corners.len()].iter().enumerate() {
                let ends = [corners[side].xz(), corners[(side + 1) % corners.len()].xz()];
                let beyond =
                    if beyond == PolygonNavmesh::NO_CONNECTION { NOWHERE } else { beyond.into() };
                mesh.add_edge(index as u32, ends, beyond);
            }
            boxes.push(bounds_of(corners.iter().map(|corner| corner.xz())));
            mesh.polygons.push(Polygon {
                edges: first..mesh.edges.len() as u32,
                cost: cost(baked.areas[index].0),
                island: NOWHERE,
                region: baked.regions[index].bits(),
                middle: corners.iter().sum::<Vec3>() / corners.len() as f32,
            });
        }
        mesh.buckets = Buckets::new(&boxes);
        mesh.cheapest = mesh.polygons.iter().map(|it| it.cost).fold(f32::INFINITY, f32::min);
        mesh.find_islands();
        mesh
    }

    /// Two polygons share the gates of an edge, and the earlier one makes them.
    fn add_edge(&mut self, polygon: u32, ends: [Vec2; 2], beyond: u32) {
        let (along, length) = (ends[1] - ends[0]).normalize_and_length();
        let mut gates = 0..0;
        if beyond < polygon {
            let twin = self.edges_of(beyond).iter().find(|it| it.ends == [ends[1], ends[0]]);
            gates = twin.map_or(gates, |twin| twin.gates.clone());
        } else if beyond != NOWHERE {
            let spans = (length / GATE_SPACING).ceil().min(MOST_GATE_SPANS);
            let (first, edge) = (self.gates.len() as u32, self.edges.len() as u32);
            // No two gates are on one corner, or a search could go round it for nothing.
            let inset = along * length.min(1.0) * 0.02;
            let at = |gate: u32| (ends[0] + inset).lerp(ends[1] - inset, gate as f32 / spans);
            let polygons = [polygon, beyond];
            self.gates.extend((0..=spans as u32).map(|gate| Gate { at: at(gate), polygons, edge }));
            gates = first..self.gates.len() as u32;
        }
        self.edges.push(Edge { ends, normal: along.perp(), beyond, gates });
    }

    fn find_islands(&mut self) {
        for seed in 0..self.polygons.len() as u32 {
            let (island, mut ahead) = (self.islands.len() as u32, vec![seed]);
            let (mut total, mut largest) = (0.0, (0.0, seed));
            while let Some(polygon) = ahead.pop() {
                if self.island(polygon) == NOWHERE {
                    self.polygons[polygon as usize].island = island;
                    let (edges, middle) =
                        (self.edges_of(polygon), self.polygons[polygon as usize].middle);
                    let slice =
                        |it: &Edge| -it.outside(middle.xz()) * it.ends[0].distance(it.ends[1]);
                    let area = edges.iter().map(slice).sum::<f32>() / 2.0;
                    total += area;
                    largest = if area > largest.0 { (area, polygon) } else { largest };
                    ahead.extend(edges.iter().map(|it| it.beyond).filter(|&it| it != NOWHERE));
                }
            }
            self.islands.extend((total > 0.0).then_some((total, largest.1)));
        }
        self.choose_mainland();
    }

    fn choose_mainland(&mut self) {
        let open = self.islands.iter().zip(0..).filter(|(island, _)| island.0 > 0.0);
        let largest = open.max_by(|one, other| one.0.0.total_cmp(&other.0.0));
        self.mainland = largest.map_or(NOWHERE, |(_, island)| island);
    }

    /// Shuts each island, but for the largest, for which a point in its midst passes a test.
    pub(super) fn close_islands(&mut self, is_shut: impl Fn(Vec3) -> bool) {
        for island in (0..self.islands.len()).filter(|&island| island as u32 != self.mainland) {
            let polygon = self.islands[island].1;
            let at = self.polygons[polygon as usize].middle.xz();
            if is_shut(self.place(Spot { polygon, at })) {
                self.islands[island].0 = 0.0;
            }
        }
        for polygon in &mut self.polygons {
            if self.islands.get(polygon.island as usize).is_none_or(|island| island.0 == 0.0) {
                polygon.island = NOWHERE;
            }
        }
    }

    pub(super) fn has_ground(&self) -> bool {
        self.islands.iter().any(|island| island.0 > 0.0)
    }

    #[inline]
    pub(super) fn edges_of(&self, polygon: u32) -> &[Edge] {
        let edges = &self.polygons[polygon as usize].edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    /// Whether a spot's polygon is there, and has its point.
    pub fn holds(&self, Spot { polygon, at }: Spot) -> bool {
        (polygon as usize) < self.polygons.len()
            && self.edges_of(polygon).iter().all(|edge| edge.outside(at) < 0.1)
    }

    /// A number that is the same for all polygons that are connected.
    pub fn island(&self, polygon: u32) -> u32 {
        self.polygons[polygon as usize].island
    }

    /// The largest island.
    pub fn mainland(&self) -> u32 {
        self.mainland
    }

    /// The height of a spot, to within a cell or so. It is 0 on a mesh without storeys.
    #[inline]
    pub fn height(&self, spot: Spot) -> f32 {
        let Some(floors) = &self.floors else { return 0.0 };
        let polygon = &self.polygons[spot.polygon as usize];
        floors.height(polygon.region, spot.at).unwrap_or(polygon.middle.y)
    }

    /// A spot with its height.
    pub fn place(&self, spot: Spot) -> Vec3 {
        Vec3::new(spot.at.x, self.height(spot), spot.at.y)
    }

    /// Each edge once, in pieces of at most a metre that follow the floor, and whether it is a wall.
    pub fn lines(&self) -> Vec<([Vec3; 2], bool)> {
        let mut lines = Vec::new();
        for polygon in (0..self.polygons.len() as u32).filter(|&it| self.island(it) != NOWHERE) {
            for edge in self.edges_of(polygon).iter().filter(|edge| edge.beyond > polygon) {
                let pieces = edge.ends[0].distance(edge.ends[1]).ceil();
                let at = |piece: u32| edge.ends[0].lerp(edge.ends[1], piece as f32 / pieces);
                let piece =
                    |piece| [piece, piece + 1].map(|it| self.place(Spot { polygon, at: at(it) }));
                lines.extend((0..pieces as u32).map(|it| (piece(it), edge.beyond == NOWHERE)));
            }
        }
        lines
    }
}
