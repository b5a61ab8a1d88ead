//! Surfaces made of rings, for what is too thin or too exact to mesh from clay.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use liveling_anim::{BoneId, Finish, Mesh, Skin, Vertex};
use liveling_formula::Colour;
use std::f32::consts::{PI, TAU};

/// A colour with its finish.
#[derive(Clone, Copy, Debug)]
pub struct Coat(pub Colour, pub Finish);

impl Coat {
    pub fn matte(colour: Colour) -> Self {
        Self(colour, Finish::Matte)
    }

    pub fn plain(colour: Colour) -> Self {
        Self(colour, Finish::Plain)
    }

    pub fn vertex(self, position: Vec3, normal: Vec3) -> Vertex {
        let Self(colour, finish) = self;
        Vertex { position, normal, colour, finish, sway: 0.0, skin: Skin::rigid(BoneId(0)) }
    }
}

/// Joins `rings` + 1 rings of `sides` points, given the share of the way along and the angle round.
/// If the rings advance along +y, the angle must run from +z to +x. A ring that has shrunk to a
/// point closes that end.
pub fn sheet(rings: u32, sides: u32, coat: Coat, point: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    let mut previous: Vec<u32> = Vec::new();
    for ring in 0..=rings {
        let at = |side| point(ring as f32 / rings as f32, TAU * side as f32 / sides as f32);
        let count = if at(0).distance_squared(at(sides / 2)) < 1e-12 { 1 } else { sides };
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend((0..count).map(|side| coat.vertex(at(side), Vec3::ZERO)));
        let current: Vec<u32> = (0..=sides).map(|side| first + side % count).collect();
        for (low, high) in previous.windows(2).zip(current.windows(2)) {
            let halves = [[low[0], low[1], high[1]], [low[0], high[1], high[0]]];
            mesh.triangles.extend(halves.iter().filter(|[a, b, c]| a != b && b != c));
        }
        previous = current;
    }
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|corner| mesh.vertices[corner as usize].position);
        for &corner in corners {
            mesh.vertices[corner as usize].normal += (b - a).cross(c - a);
        }
    }
    for vertex in &mut mesh.vertices {
        vertex.normal = vertex.normal.normalize_or(Vec3::Y);
    }
    mesh
}

/// Spins a profile of radius and height, listed from the bottom, about y.
pub fn lathe(profile: &[Vec2], sides: u32, coat: Coat) -> Mesh {
    let rings = profile.len() as u32 - 1;
    sheet(rings, sides, coat, |share, angle| {
        let Vec2 { x: radius, y } = profile[(share * rings as f32).round() as usize];
        Vec3::new(radius * libm::sinf(angle), y, radius * libm::cosf(angle))
    })
}

/// An ellipsoid about the origin, with its poles on y.
pub fn ball(radii: Vec3, sides: u32, coat: Coat) -> Mesh {
    sheet(sides.div_ceil(2), sides, coat, |share, angle| {
        super::direction(angle, PI * (share - 0.5)) * radii
    })
}

/// A closed tube with `rings` rings along a path. The path gives a point and a radius for each
/// share from 0 to 1.
pub fn tube(rings: u32, sides: u32, coat: Coat, path: impl Fn(f32) -> (Vec3, f32)) -> Mesh {
    let tangent = |share: f32| {
        (path((share + 0.02).min(1.0)).0 - path((share - 0.02).max(0.0)).0).normalize_or(Vec3::Y)
    };
    let middle = Quat::from_rotation_arc(Vec3::Y, tangent(0.5));
    sheet(rings + 1, sides, coat, |share, angle| {
        let ring = (share * (rings + 1) as f32).round() - 1.0;
        let exact = ring / (rings - 1) as f32;
        let share = exact.clamp(0.0, 1.0);
        let ((centre, radius), along) = (path(share), tangent(share));
        let turn = Quat::from_rotation_arc(tangent(0.5), along) * middle;
        let outward = if exact == share {
            turn * super::direction(angle, 0.0)
        } else {
            along * 0.8 * (exact - share).signum()
        };
        centre + outward * radius
    })
}

/// Moves a mesh by `frame`, which may scale or mirror it, and gives it wholly to `bone` if any.
pub fn place(mut mesh: Mesh, frame: Affine3A, bone: Option<BoneId>) -> Mesh {
    let for_normals = Mat3::from(frame.matrix3).inverse().transpose();
    for vertex in &mut mesh.vertices {
        vertex.position = frame.transform_point3(vertex.position);
        vertex.normal = (for_normals * vertex.normal).normalize();
        vertex.skin = bone.map_or(vertex.skin, Skin::rigid);
    }
    for model in &mut mesh.models {
        model.placing = frame * model.placing;
        bone.inspect(|&bone| model.fix_to(bone));
    }
    if frame.matrix3.determinant() < 0.0 {
        mesh.triangles.iter_mut().for_each(|corners| corners.reverse());
    }
    mesh
}
