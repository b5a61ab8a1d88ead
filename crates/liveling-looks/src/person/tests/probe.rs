//! Poses meshes, and finds what lies near a point or across a line.

use glam::{Affine3A, IVec3, Vec3};
use liveling_anim::{Mesh, Rig, Transform};

/// For each bone, the matrix from rest to the pose that `change` makes of the rest transforms.
pub fn pose(rig: &Rig, change: impl FnOnce(&mut [Transform])) -> Vec<Affine3A> {
    let mut locals: Vec<_> = rig.bones.iter().map(|bone| bone.rest).collect();
    change(&mut locals);
    let mut posed = rig.clone();
    posed.bones.iter_mut().zip(locals).for_each(|(bone, local)| bone.rest = local);
    posed
        .bind_pose()
        .into_iter()
        .zip(rig.bind_pose())
        .map(|(to, from)| to * from.inverse())
        .collect()
}

/// By linear blend skinning.
pub fn skinned(mesh: &Mesh, bones: &[Affine3A]) -> Vec<Vec3> {
    let points = mesh.vertices.iter().map(|vertex| {
        let shares = vertex.skin.bones.into_iter().zip(vertex.skin.weights).filter(|it| it.1 > 0);
        shares
            .map(|(bone, weight)| {
                bones[usize::from(bone)].transform_point3(vertex.position) * f32::from(weight)
            })
            .sum::<Vec3>()
            / 255.0
    });
    points.collect()
}

pub fn at_rest(mesh: &Mesh) -> Vec<Vec3> {
    mesh.vertices.iter().map(|vertex| vertex.position).collect()
}

pub fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// The side of a cell.
const CELL: f32 = 0.03;
const BUCKETS: usize = 1 << 15;

/// Triangles in a hashed grid.
pub struct Probe {
    pub triangles: Vec<[Vec3; 3]>,
    /// Each bucket's last link, and each link's triangle and the link before it.
    last: Vec<Option<u32>>,
    links: Vec<(u32, Option<u32>)>,
}

fn buckets(least: Vec3, most: Vec3, mut visit: impl FnMut(usize)) {
    let [least, most] = [least, most].map(|at| (at / CELL).floor().as_ivec3());
    for x in least.x..=most.x {
        for y in least.y..=most.y {
            for z in least.z..=most.z {
                visit(IVec3::new(x, y, z).dot(IVec3::new(1, 37, 2999)) as usize % BUCKETS);
            }
        }
    }
}

impl Probe {
    pub fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        let (mut last, mut links) = (vec![None; BUCKETS], Vec::new());
        for (index, &[a, b, c]) in (0..).zip(&triangles) {
            buckets(a.min(b).min(c), a.max(b).max(c), |bucket| {
                links.push((index, last[bucket].replace(links.len() as u32)));
            });
        }
        Self { triangles, last, links }
    }

    pub fn of(mesh: &Mesh) -> Self {
        Self::new(
            mesh.triangles
                .iter()
                .map(|it| it.map(|i| mesh.vertices[i as usize].position))
                .collect(),
        )
    }

    fn within(&self, least: Vec3, most: Vec3, mut visit: impl FnMut(usize)) {
        buckets(least, most, |bucket| {
            let mut link = self.last[bucket];
            while let Some((triangle, before)) = link.map(|it| self.links[it as usize]) {
                visit(triangle as usize);
                link = before;
            }
        });
    }

    /// Visits each triangle that a short line passes through, with the point at which it does.
    pub fn crossings(&self, from: Vec3, to: Vec3, mut visit: impl FnMut(usize, Vec3)) {
        let (least, most) = (from.min(to), from.max(to));
        self.within(least, most, |index| {
            let [a, b, c] = self.triangles[index];
            if a.max(b).max(c).cmplt(least).any() || a.min(b).min(c).cmpgt(most).any() {
                return;
            }
            let (a, b, c, way) = (a - from, b - from, c - from, to - from);
            let normal = (b - a).cross(c - a);
            let share = normal.dot(a) / normal.dot(way);
            let side = |p: Vec3, q: Vec3| p.cross(q - p).dot(way) * normal.dot(way) >= 0.0;
            if (0.0..=1.0).contains(&share) && side(a, b) && side(b, c) && side(c, a) {
                visit(index, from + way * share);
            }
        });
    }

    /// Whether a ray meets a triangle that `counts` within `reach`.
    pub fn meets(
        &self,
        from: Vec3,
        way: Vec3,
        reach: f32,
        counts: impl Fn([Vec3; 3]) -> bool,
    ) -> bool {
        (0..(reach / CELL).ceil() as u32).any(|step| {
            let [start, end] = [step, step + 1].map(|step| from + way * CELL * step as f32);
            let mut met = false;
            self.crossings(start, end, |index, _| met |= counts(self.triangles[index]));
            met
        })
    }

    pub fn blocks(&self, from: Vec3, way: Vec3, reach: f32) -> bool {
        self.meets(from, way, reach, |_| true)
    }

    /// From a point to the nearest triangle, or `reach` if that is less.
    pub fn distance(&self, point: Vec3, reach: f32) -> f32 {
        let mut nearest = reach;
        self.within(point - reach, point + reach, |index| {
            let [a, b, c] = self.triangles[index].map(|at| at - point);
            let (normal, sides) = (facing([a, b, c]), [(a, b), (b, c), (c, a)]);
            if normal.dot(a).abs() >= nearest {
                return;
            }
            if sides.iter().all(|(p, q)| p.cross(*q - *p).dot(normal) > 0.0) {
                nearest = normal.dot(a).abs();
            }
            for (p, q) in sides {
                let share = (p.dot(p - q) / p.distance_squared(q)).clamp(0.0, 1.0);
                nearest = nearest.min(p.lerp(q, share).length());
            }
        });
        nearest
    }
}
