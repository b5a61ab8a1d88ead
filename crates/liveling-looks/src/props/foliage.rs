//! Masses of leaves, for trees, shrubs and whatever climbs.

use super::joinery::Joinery;
use crate::sculpt::{Coat, ball, ramp, spread};
use glam::Vec3;
use liveling_anim::{Mesh, Vertex};
use liveling_formula::Colour;

/// Round lobes that together make one mass.
pub struct Foliage {
    /// The centre and radius of each.
    pub lobes: Vec<(Vec3, f32)>,
    pub colour: Colour,
    /// Half a leaf's length.
    pub leaf: f32,
    /// How far the wind moves the leaves.
    pub sway: f32,
}

impl Foliage {
    /// `count` points on each lobe with the way out from it, but for those that are buried.
    pub fn surface(&self, count: impl Fn(f32) -> u32) -> Vec<(Vec3, Vec3)> {
        let points = self.lobes.iter().flat_map(|&(centre, radius)| {
            let count = count(radius);
            (0..count).map(move |it| spread(it, count)).map(move |out| (centre + out * radius, out))
        });
        let buried = |at: Vec3| self.lobes.iter().any(|it| at.distance(it.0) < 0.93 * it.1);
        points.filter(|&(at, _)| !buried(at)).collect()
    }

    pub fn grow(&self, work: &mut Joinery) {
        let heights = self.lobes.iter().flat_map(|(at, radius)| [at.y - radius, at.y + radius]);
        let (low, high) =
            heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        let middle = self.lobes.iter().map(|lobe| lobe.0).sum::<Vec3>() / self.lobes.len() as f32;
        // A leaf is lit as the mass is where it grows, so the whole reads as a few soft forms.
        let vertex = |at: Vec3, out: Vec3, lighter: f32| {
            let sunny = 0.6 * ramp(low, high, at.y) + 0.4 * ramp(-0.8, 0.9, out.y) - 0.5;
            let colour = self.colour.shift([-0.07 * sunny, 0.0, 0.2 * sunny + lighter]);
            let normal = (out + 0.7 * (at - middle).normalize_or_zero()).normalize_or(Vec3::Y);
            Vertex { sway: self.sway, ..Coat::plain(colour).vertex(at, normal) }
        };
        let mut mesh = Mesh::default();
        for &(centre, radius) in &self.lobes {
            let mut core = ball(Vec3::splat(0.88 * radius), 8, Coat::plain(self.colour));
            core.vertices
                .iter_mut()
                .for_each(|it| *it = vertex(centre + it.position, it.normal, -0.05));
            mesh.append(&core);
        }
        for (at, out) in
            self.surface(|radius| (6.5 * radius * radius / (self.leaf * self.leaf)) as u32)
        {
            let mut stray = || Vec3::from([(); 3].map(|()| work.slip(1.0)));
            let facing = (out + 0.8 * stray()).normalize();
            let along =
                (stray() - 0.6 * Vec3::Y).reject_from(facing).normalize_or(Vec3::X) * self.leaf;
            let (across, at) = (facing.cross(along) * 0.62, at + stray() * 0.7 * self.leaf);
            let (first, lighter) = (mesh.vertices.len() as u32, 0.012 + work.slip(0.035));
            let corners =
                [at - along, at - across, at + along + out * 0.3 * self.leaf, at + across];
            mesh.vertices.extend(corners.map(|corner| vertex(corner, out, lighter)));
            let both_sides = [[0, 1, 2], [0, 2, 3], [2, 1, 0], [3, 2, 0]];
            mesh.triangles.extend(both_sides.map(|corners| corners.map(|it| first + it)));
        }
        work.add(mesh);
    }

    /// Dots it with about `count` fruits or blooms on each lobe.
    pub fn bear(&self, work: &mut Joinery, count: u32, radius: f32, coat: Coat) {
        for (at, out) in self.surface(|_| count) {
            let stray = Vec3::from([(); 3].map(|()| work.slip(1.5 * radius))).reject_from(out);
            let coat = Coat(work.vary(coat.0, 0.05), coat.1);
            let mut fruit = ball(Vec3::splat(radius), 6, coat);
            fruit.vertices.iter_mut().for_each(|vertex| vertex.sway = self.sway);
            work.set(fruit, at + stray + out * 0.45 * self.leaf, 1.0);
        }
    }
}
