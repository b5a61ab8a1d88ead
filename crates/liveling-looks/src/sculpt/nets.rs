//! Meshes a signed distance with Gibson's surface nets, and slides each vertex onto the surface.

use super::Coat;
use glam::{UVec3, Vec3};
use liveling_anim::Mesh;

/// The field is first sampled once for each cube of this many grid points a side.
const BLOCK: u32 = 3;

/// The field's value and unit gradient, from the corners of a tetrahedron of about `size`.
pub fn slope(field: &impl Fn(Vec3) -> f32, point: Vec3, size: f32) -> (f32, Vec3) {
    let corners = [[1.0, -1.0, -1.0], [-1.0, -1.0, 1.0], [-1.0, 1.0, -1.0], [1.0, 1.0, 1.0]];
    let (mut value, mut gradient) = (0.0, Vec3::ZERO);
    for corner in corners.map(Vec3::from) {
        let sample = field(point + corner * size / 2.0);
        value += sample / 4.0;
        gradient += corner * sample;
    }
    (value, gradient.normalize_or(Vec3::Y))
}

fn points(count: UVec3) -> impl Iterator<Item = UVec3> {
    let plane =
        move |z| (0..count.y).flat_map(move |y| (0..count.x).map(move |x| (x, y, z).into()));
    (0..count.z).flat_map(plane)
}

struct Grid {
    origin: Vec3,
    cell: f32,
    count: UVec3,
    values: Vec<f32>,
}

impl Grid {
    fn sample(field: &impl Fn(Vec3) -> f32, [low, high]: [Vec3; 2], cell: f32) -> Self {
        let blocks = (((high - low) / cell + 5.0) / BLOCK as f32).ceil().as_uvec3();
        let count = blocks * BLOCK;
        let values = vec![0.0; count.element_product() as usize];
        let mut grid = Self { origin: low - 2.0 * cell, cell, count, values };
        for block in points(blocks) {
            let middle = field(grid.position((block * BLOCK + BLOCK / 2).as_vec3()));
            let far = middle.abs() > cell * (BLOCK as f32 + 0.5);
            for point in points(UVec3::splat(BLOCK)).map(|offset| block * BLOCK + offset) {
                let index = grid.index(point);
                grid.values[index] =
                    if far { middle } else { field(grid.position(point.as_vec3())) };
            }
        }
        grid
    }

    fn index(&self, point: UVec3) -> usize {
        (point.x + self.count.x * (point.y + self.count.y * point.z)) as usize
    }

    fn position(&self, point: Vec3) -> Vec3 {
        self.origin + point * self.cell
    }

    /// The mean of the points at which the surface crosses a cell's edges.
    fn crossing(&self, cell: UVec3) -> Vec3 {
        let (mut sum, mut count) = (Vec3::ZERO, 0.0);
        for corner in points(UVec3::splat(2)) {
            for axis in UVec3::AXES.into_iter().filter(|axis| axis.dot(corner) == 0) {
                let [from, to] =
                    [corner, corner + axis].map(|at| self.values[self.index(cell + at)]);
                if (from < 0.0) != (to < 0.0) {
                    sum += corner.as_vec3() + axis.as_vec3() * from / (from - to);
                    count += 1.0;
                }
            }
        }
        self.position(cell.as_vec3() + sum / count)
    }
}

/// The closed surface on which `field` is 0. It must lie between the two `corners`.
pub fn mesh(field: &impl Fn(Vec3) -> f32, corners: [Vec3; 2], cell: f32, coat: Coat) -> Mesh {
    let grid = Grid::sample(field, corners, cell);
    let mut mesh = Mesh::default();
    let mut vertex_of = vec![None; grid.values.len()];
    let strides = UVec3::AXES.map(|axis| grid.index(axis));
    for point in points(grid.count - 2).map(|point| point + 1) {
        let index = grid.index(point);
        let inside = grid.values[index] < 0.0;
        for axis in (0..3).filter(|&axis| (grid.values[index + strides[axis]] < 0.0) != inside) {
            let (across, up) = (UVec3::AXES[(axis + 1) % 3], UVec3::AXES[(axis + 2) % 3]);
            let mut quad = [point, point - across, point - across - up, point - up].map(|around| {
                *vertex_of[grid.index(around)].get_or_insert_with(|| {
                    let (mut position, mut normal) = (grid.crossing(around), Vec3::Y);
                    for _ in 0..2 {
                        let gap;
                        (gap, normal) = slope(field, position, cell * 0.4);
                        position -= normal * gap.clamp(-cell / 2.0, cell / 2.0);
                    }
                    mesh.vertices.push(coat.vertex(position, normal));
                    mesh.vertices.len() as u32 - 1
                })
            });
            if !inside {
                quad.reverse();
            }
            let corner = quad.map(|vertex| mesh.vertices[vertex as usize].position);
            if corner[0].distance_squared(corner[2]) > corner[1].distance_squared(corner[3]) {
                quad.rotate_left(1);
            }
            mesh.triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
        }
    }
    mesh
}
