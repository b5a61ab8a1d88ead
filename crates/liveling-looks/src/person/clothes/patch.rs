//! A piece of cloth on the dummy, which is cut along any curve and then given its thickness.

use super::dummy::Place;
use crate::person::figure::Shares;
use glam::{FloatExt, Vec3};
use liveling_core::body::{Colour, Finish, Mesh, Skin, Vertex};
use std::collections::BTreeMap;

/// A cut this near the end of an edge, as a share of it, is moved off it, to leave no sliver.
const SLIVER: f32 = 0.03;

/// One point of a patch.
#[derive(Clone, Copy, Debug)]
pub struct Stitch {
    pub place: Place,
    /// On the outer face of the cloth.
    pub at: Vec3,
    /// The step that takes it 1 m further from the body.
    pub outward: Vec3,
    pub normal: Vec3,
    /// How far the inner face is from the dummy.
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
    pub triangles: Vec<[u32; 3]>,
}

impl Patch {
    /// The part of it where `inside` is positive.
    pub fn cut(&self, inside: impl Fn(&Place) -> f32) -> Self {
        let depths: Vec<f32> = self.stitches.iter().map(|it| inside(&it.place)).collect();
        let mut patch = Self::default();
        let (mut kept, mut crossings) = (vec![None; depths.len()], BTreeMap::new());
        for corners in &self.triangles {
            let (mut outline, mut count) = ([0; 4], 0);
            for turn in 0..3 {
                let [from, to] = [turn, (turn + 1) % 3].map(|corner| corners[corner] as usize);
                if depths[from] > 0.0 {
                    outline[count] =
                        *kept[from].get_or_insert_with(|| patch.add(self.stitches[from]));
                    count += 1;
                }
                if (depths[from] > 0.0) != (depths[to] > 0.0) {
                    let share =
                        (depths[from] / (depths[from] - depths[to])).clamp(SLIVER, 1.0 - SLIVER);
                    let stitch = || patch.add(self.stitches[from].lerp(&self.stitches[to], share));
                    outline[count] =
                        *crossings.entry((from.min(to), from.max(to))).or_insert_with(stitch);
                    count += 1;
                }
            }
            patch
                .triangles
                .extend((2..count).map(|last| [0, last - 1, last].map(|it| outline[it])));
        }
        patch
    }

    fn add(&mut self, stitch: Stitch) -> u32 {
        self.stitches.push(stitch);
        self.stitches.len() as u32 - 1
    }

    /// The same, further from the body.
    pub fn lifted(mut self, by: impl Fn(&Place) -> f32) -> Self {
        self.stitches.iter_mut().for_each(|it| it.at += it.outward * by(&it.place));
        self
    }

    /// Sets each normal from the triangles round it.
    pub fn smooth(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.stitches.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| self.stitches[corner as usize].at);
            corners.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        for (stitch, sum) in self.stitches.iter_mut().zip(sums) {
            stitch.normal = sum.normalize_or(stitch.outward.normalize());
        }
    }

    /// The edges that have a triangle on one side only.
    fn border(&self) -> Vec<(u32, u32)> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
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
    pub places: Vec<Place>,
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
    pub fn face(&mut self, patch: &Patch, colour: Colour, depth: f32) {
        let first = self.places.len() as u32;
        for stitch in &patch.stitches {
            self.vertex(stitch, stitch.at, stitch.normal, shade(colour, 0.16 * stitch.fold));
        }
        self.mesh
            .triangles
            .extend(patch.triangles.iter().map(|it| it.map(|corner| first + corner)));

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
            let ends = [stitch.at, stitch.at - stitch.outward * depth];
            walls.insert(end, ends.map(|at| self.vertex(stitch, at, normal, edge)));
        }
        for (from, to) in border {
            let ([a, b], [d, c]) = (walls[&from], walls[&to]);
            self.mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }

    /// Adds the inner face of those triangles that have a corner where it may be `seen`.
    pub fn line(
        &mut self,
        patch: &Patch,
        colour: Colour,
        depth: f32,
        seen: impl Fn(&Stitch) -> bool,
    ) {
        let seen: Vec<bool> = patch.stitches.iter().map(seen).collect();
        let mut made = vec![None; seen.len()];
        for &[a, b, c] in
            patch.triangles.iter().filter(|it| it.iter().any(|&corner| seen[corner as usize]))
        {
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
