//! Lumps that melt into one smooth solid, each carried by its own bone.

use super::{Coat, Shape, curve, nets, paint};
use glam::Vec3;
use liveling_anim::{BoneId, Mesh, Skin};
use liveling_formula::Colour;

/// A bone's hold on the surface falls by a factor of e over this distance, in metres.
const GRIP: f32 = 0.014;

/// One shape in a [`Clay`].
#[derive(Clone, Copy, Debug)]
pub struct Lump {
    shape: Shape,
    bounds: (Vec3, f32),
    blend: f32,
    hollow: bool,
    bone: BoneId,
    tint: Option<Colour>,
}

impl Lump {
    /// Gives its share of the surface a colour of its own.
    pub fn tint(&mut self, colour: Colour) {
        self.tint = Some(colour);
    }

    /// Makes it take clay away from the lumps before it.
    pub fn hollow(&mut self) {
        self.hollow = true;
    }
}

/// A smooth union of lumps, taken in order.
#[derive(Clone, Debug, Default)]
pub struct Clay {
    lumps: Vec<Lump>,
}

/// The lesser of two distances, rounded off where they are within `blend` of each other.
fn melt(first: f32, second: f32, blend: f32) -> f32 {
    let overlap = (blend - (first - second).abs()).max(0.0) / blend;
    first.min(second) - overlap * overlap * blend / 4.0
}

/// The distance to some lumps, melted together.
fn distance<'a>(lumps: impl Iterator<Item = &'a Lump>, point: Vec3) -> f32 {
    lumps.fold(1e6, |so_far, lump| {
        let (centre, radius) = lump.bounds;
        let matters_within = radius + lump.blend + so_far.abs();
        if point.distance_squared(centre) > matters_within * matters_within {
            so_far
        } else if lump.hollow {
            -melt(-so_far, lump.shape.distance(point), lump.blend)
        } else {
            melt(so_far, lump.shape.distance(point), lump.blend)
        }
    })
}

impl Clay {
    /// Adds a shape, with a fillet about `blend` wide where it meets what is there.
    pub fn add(&mut self, shape: Shape, blend: f32, bone: BoneId) -> &mut Lump {
        let bounds = shape.bounds();
        self.lumps.push_mut(Lump { shape, bounds, blend, hollow: false, bone, tint: None })
    }

    /// Adds a smooth, bent limb, whose `radii` are spread evenly along a curve. It melts into what
    /// is there at its start, and `bones` carry equal lengths of it.
    pub fn add_strand(&mut self, path: [Vec3; 3], radii: &[f32], blend: f32, bones: &[BoneId]) {
        const PIECES: usize = 12;
        let radius = |share: f32| {
            // De Casteljau's algorithm: the radii are a Bézier curve's control points.
            let mut radii = radii.to_vec();
            while radii.len() > 1 {
                radii =
                    radii.windows(2).map(|pair| pair[0] + (pair[1] - pair[0]) * share).collect();
            }
            radii[0]
        };
        for piece in 0..PIECES {
            let shares = [piece, piece + 1].map(|end| end as f32 / PIECES as f32);
            let shape = Shape::limb(shares.map(|share| curve(path, share)), shares.map(radius));
            let bone = bones[piece * bones.len() / PIECES];
            self.add(shape, if piece == 0 { blend } else { 1e-4 }, bone);
        }
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        distance(self.lumps.iter(), point)
    }

    pub fn normal(&self, point: Vec3) -> Vec3 {
        nets::slope(&|at| self.distance(at), point, 0.01).1
    }

    /// Where a ray from a point inside first leaves the solid.
    pub fn surface(&self, inside: Vec3, along: Vec3) -> Vec3 {
        let along = along.normalize();
        (0..24).fold(inside, |point, _| point - along * self.distance(point) * 0.7)
    }

    /// The four bones whose lumps are nearest a point.
    pub fn skin(&self, point: Vec3) -> Skin {
        let mut nearest = [(f32::INFINITY, 0); 4];
        for lump in self.lumps.iter().filter(|lump| !lump.hollow) {
            let entry = (lump.shape.distance(point), lump.bone.0);
            let slot = nearest.iter().position(|&(_, bone)| bone == entry.1).unwrap_or(3);
            if entry.0 < nearest[slot].0 {
                nearest[slot] = entry;
                nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let holds = nearest.map(|(gap, _)| libm::expf((nearest[0].0 - gap) / GRIP));
        let total: f32 = holds.iter().sum();
        let mut weights = holds.map(|hold| (hold / total * 255.0) as u8);
        weights[0] += 255 - weights.iter().sum::<u8>();
        Skin { bones: nearest.map(|(_, bone)| bone), weights }
    }

    /// Its surface in `colour` and its lumps' tints, with edges about `cell` long.
    pub fn mesh(&self, cell: f32, colour: Colour) -> Mesh {
        let solid = || self.lumps.iter().filter(|lump| !lump.hollow);
        let corners = solid().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], lump| {
            let (centre, reach) = (lump.bounds.0, lump.bounds.1 + lump.blend);
            [low.min(centre - reach), high.max(centre + reach)]
        });
        let mut mesh = nets::mesh(&|at| self.distance(at), corners, cell, Coat::matte(colour));
        let mut tints = Vec::new();
        for tint in solid().filter_map(|lump| lump.tint) {
            if !tints.contains(&tint) {
                tints.push(tint);
                let (own, rest): (Vec<_>, Vec<_>) = solid().partition(|it| it.tint == Some(tint));
                let nearer =
                    |at| distance(own.iter().copied(), at) - distance(rest.iter().copied(), at);
                paint(&mut mesh, tint, nearer);
            }
        }
        mesh
    }

    /// The last step for a mesh of this solid: binds it to the bones, and darkens the creases that
    /// are narrower than `crease`.
    pub fn finish(&self, mut mesh: Mesh, crease: f32) -> Mesh {
        for vertex in &mut mesh.vertices {
            vertex.skin = self.skin(vertex.position);
            let room = self.distance(vertex.position + vertex.normal * crease) / crease;
            let shut = (0.85 - room).clamp(0.0, 0.7);
            vertex.colour = vertex.colour.shift([0.0, -0.12 * shut, -0.1 * shut]);
        }
        mesh
    }
}
