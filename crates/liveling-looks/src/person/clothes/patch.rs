//! A piece of cloth on the dummy, which is cut along any curve and then given its thickness.

use super::dummy::DummyPoint;
use crate::person::figure::Shares;
use glam::{FloatExt, Vec3};
use liveling_anim::{Finish, Mesh, Skin, Vertex};
use liveling_formula::Colour;
use std::collections::BTreeMap;

/// A cut this near the end of an edge, as a share of it, is moved off it, to leave no sliver.
const SLIVER: f32 = 0.03;

/// One point of a patch.
#[derive(Clone, Copy, Debug)]
pub struct Stitch {
    pub place: DummyPoint,
    /// On the outer face of the cloth.
    pub at: Vec3,
    /// The step that takes it 1 m further from the body.
    pub outward: Vec3,
    pub normal: Vec3,
    /// How far the inner face is from the skin, or from the layer beneath.
    pub gap: f32,
    /// From 0 to 1: how deep in a fold it lies.
    pub fold: f32,
    pub skin: Skin,
}

impl Stitch {
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let mut shares = Shares::default();
        shares.blend(self.skin, 1.0 - share);
        shares.blend(other.skin, share);
        Self {
            place: self.place.lerp(other.place, share),
            at: self.at.lerp(other.at, share),
            outward: self.outward.lerp(other.outward, share),
            normal: self.normal.lerp(other.normal, share).normalize_or(self.normal),
            gap: self.gap.lerp(other.gap, share),
            fold: self.fold.lerp(other.fold, share),
            skin: shares.skin(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Patch {
    pub stitches: Vec<Stitch>,
    /// The corners of every face, one face after another. A face is a fan from its first corner.
    pub corners: Vec<u32>,
    /// How many corners each face has.
    pub sizes: Vec<u8>,
}

/// Each corner of a face with the next.
fn sides(face: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    face.iter().copied().zip(face[1..].iter().chain(&face[..1]).copied())
}

fn fan(face: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]])
}

impl Patch {
    fn faces(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.corners[..];
        self.sizes.iter().filter_map(move |&size| rest.split_off(..usize::from(size)))
    }

    /// The part of it where `inside` is positive.
    pub fn cut(&self, inside: impl Fn(&DummyPoint) -> f32) -> Self {
        let depths: Vec<f32> = self.stitches.iter().map(|it| inside(&it.place)).collect();
        let mut patch = Self::default();
        let (mut kept, mut crossings) = (vec![None; depths.len()], BTreeMap::new());
        for face in self.faces().filter(|face| face.iter().any(|&it| depths[it as usize] > 0.0)) {
            let start = patch.corners.len();
            for (from, to) in sides(face).map(|(from, to)| (from as usize, to as usize)) {
                if depths[from] > 0.0 {
                    let corner = *kept[from].get_or_insert_with(|| patch.add(self.stitches[from]));
                    patch.corners.push(corner);
                }
                if (depths[from] > 0.0) != (depths[to] > 0.0) {
                    let share =
                        (depths[from] / (depths[from] - depths[to])).clamp(SLIVER, 1.0 - SLIVER);
                    let stitch = || patch.add(self.stitches[from].lerp(&self.stitches[to], share));
                    let corner =
                        *crossings.entry((from.min(to), from.max(to))).or_insert_with(stitch);
                    patch.corners.push(corner);
                }
            }
            patch.sizes.push((patch.corners.len() - start) as u8);
        }
        patch
    }

    fn add(&mut self, stitch: Stitch) -> u32 {
        self.stitches.push(stitch);
        self.stitches.len() as u32 - 1
    }

    /// The same, further from the body.
    pub fn lifted(mut self, by: impl Fn(&DummyPoint) -> f32) -> Self {
        self.stitches.iter_mut().for_each(|it| it.at += it.outward * by(&it.place));
        self
    }

    /// Sets each normal from the triangles round it.
    pub fn smooth(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.stitches.len()];
        for corners in self.faces().flat_map(fan) {
            let [a, b, c] = corners.map(|corner| self.stitches[corner as usize].at);
            corners.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        for (stitch, sum) in self.stitches.iter_mut().zip(sums) {
            stitch.normal = sum.normalize_or(stitch.outward.normalize());
        }
    }

    /// The edges that have a face on one side only.
    fn border(&self) -> Vec<(u32, u32)> {
        let sides = self.faces().flat_map(sides);
        let mut sides: Vec<_> =
            sides.map(|(from, to)| (from.min(to), from.max(to), from < to)).collect();
        sides.sort_unstable();
        let alone = sides.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter(|same| same.len() == 1);
        alone.map(|it| if it[0].2 { (it[0].0, it[0].1) } else { (it[0].1, it[0].0) }).collect()
    }
}

/// A garment's mesh as it is sewn, with the place on the dummy of each vertex.
#[derive(Clone, Debug, Default)]
pub struct Sewing {
    pub mesh: Mesh,
    pub places: Vec<DummyPoint>,
}

impl Sewing {
    pub fn vertex(&mut self, stitch: &Stitch, at: Vec3, normal: Vec3, colour: Colour) -> u32 {
        // A sole is pressed flat on the ground, and stays just under the foot.
        let position = at.with_y(at.y.max(-0.0005));
        let (finish, skin) = (Finish::Cloth, stitch.skin);
        self.mesh.vertices.push(Vertex { position, normal, colour, finish, sway: 0.0, skin });
        self.places.push(stitch.place);
        self.places.len() as u32 - 1
    }

    /// Adds a patch's outer face, and an edge of this depth all round.
    pub fn face(&mut self, patch: &Patch, colour: Colour, depth: impl Fn(&Stitch) -> f32) {
        let first = self.places.len() as u32;
        for stitch in &patch.stitches {
            self.vertex(stitch, stitch.at, stitch.normal, shade(colour, 0.16 * stitch.fold));
        }
        self.mesh
            .triangles
            .extend(patch.faces().flat_map(fan).map(|it| it.map(|corner| first + corner)));

        let (border, edge) = (patch.border(), shade(colour, 0.22));
        let mut ways = BTreeMap::<u32, Vec3>::new();
        for &(from, to) in &border {
            let [a, b] = [from, to].map(|end| &patch.stitches[end as usize]);
            let way = (b.at - a.at).cross(a.normal + b.normal);
            [from, to].into_iter().for_each(|end| *ways.entry(end).or_default() += way);
        }
        let mut walls = BTreeMap::new();
        for (&end, way) in &ways {
            let stitch = &patch.stitches[end as usize];
            let normal = way.normalize_or(stitch.normal);
            let ends = [stitch.at, stitch.at - stitch.outward * depth(stitch)];
            walls.insert(end, ends.map(|at| self.vertex(stitch, at, normal, edge)));
        }
        for (from, to) in border {
            let ([a, b], [d, c]) = (walls[&from], walls[&to]);
            self.mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }

    /// Adds the inner face of those faces that have a corner where it may be `seen`.
    pub fn line(
        &mut self,
        patch: &Patch,
        colour: Colour,
        depth: f32,
        seen: impl Fn(&Stitch) -> bool,
    ) {
        let seen: Vec<bool> = patch.stitches.iter().map(seen).collect();
        let mut made = vec![None; seen.len()];
        let faces = patch.faces().filter(|face| face.iter().any(|&corner| seen[corner as usize]));
        for [a, b, c] in faces.flat_map(fan) {
            let corners = [a, c, b].map(|corner| {
                let stitch = &patch.stitches[corner as usize];
                let at = stitch.at - stitch.outward * depth;
                *made[corner as usize].get_or_insert_with(|| {
                    self.vertex(stitch, at, -stitch.normal, shade(colour, 0.4))
                })
            });
            self.mesh.triangles.push(corners);
        }
    }
}

/// A colour, this share darker.
pub fn shade(colour: Colour, share: f32) -> Colour {
    colour.mix(Colour([12, 8, 14]), share)
}
