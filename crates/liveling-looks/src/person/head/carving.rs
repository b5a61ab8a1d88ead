//! A surface in the head's own space, whose points know what moves them.
//!
//! That space is in millimetres of a usual head. Its origin is in the middle of the skull, level
//! with the eyes; the face looks along +z, and +x is its left.

use glam::Vec3;
use liveling_anim::{BoneId, Finish};
use liveling_formula::Colour;

/// What a point belongs to, which decides the morphs and bones that move it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tissue {
    /// Skin, and what grows on the face.
    Flesh,
    /// Skin that a blink turns about the eye by so many radians, downward.
    Lid(f32),
    /// Skin that is so much a part of a lip, from 0 to 1. Then 1 in the middle of the upper lip,
    /// 0 at the corners and −1 in the middle of the lower.
    Lip(f32, f32),
    /// The wall of the mouth, behind that part of a lip.
    Lining(f32),
    Eyeball,
    /// Fixed to the skull.
    Skull,
    /// Fixed to the jaw.
    Jaw,
    /// So far from the root of the tongue to its tip, from 0 to 1.
    Tongue(f32),
    /// Hair that these bones carry, by these shares. The head carries the rest.
    Loose([(BoneId, f32); 2]),
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub at: Vec3,
    pub colour: Colour,
    pub tissue: Tissue,
    /// The share of it that the neck carries.
    pub neck: f32,
    /// Its normal, where that is known better than from the faces round it.
    pub normal: Option<Vec3>,
}

#[derive(Clone, Debug)]
pub struct Carving {
    pub finish: Finish,
    pub points: Vec<Point>,
    /// Anticlockwise from outside. A triangle repeats its last corner.
    pub quads: Vec<[u32; 4]>,
}

impl Carving {
    pub fn new(finish: Finish) -> Self {
        Self { finish, points: Vec::new(), quads: Vec::new() }
    }

    pub fn add(&mut self, at: Vec3, colour: Colour, tissue: Tissue) -> u32 {
        self.points.push(Point { at, colour, tissue, neck: 0.0, normal: None });
        self.points.len() as u32 - 1
    }

    pub fn at(&self, index: u32) -> Vec3 {
        self.points[index as usize].at
    }

    /// A quad that is split from its first corner or, if `crossed`, from its second.
    pub fn quad(&mut self, [a, b, c, d]: [u32; 4], crossed: bool) {
        self.quads.push(if crossed { [b, c, d, a] } else { [a, b, c, d] });
    }

    /// Joins two rows of points. Seen from outside they run rightward, with `upper` on top.
    pub fn strip(&mut self, upper: &[u32], lower: &[u32]) {
        for (above, below) in upper.windows(2).zip(lower.windows(2)) {
            self.quad([above[0], below[0], below[1], above[1]], false);
        }
    }

    /// Joins a loop to one within it. Seen from outside they run clockwise.
    pub fn bridge(&mut self, outer: &[u32], inner: &[u32]) {
        let count = outer.len();
        for index in 0..count {
            let next = (index + 1) % count;
            // Diagonals run out from the corners of an opening, so no face folds as it shuts.
            let crossed = (index * 4 / count).is_multiple_of(2);
            self.quad([outer[index], inner[index], inner[next], outer[next]], crossed);
        }
    }

    /// Closes a clockwise loop on one point.
    pub fn fan(&mut self, outer: &[u32], centre: u32) {
        for (index, &corner) in outer.iter().enumerate() {
            let next = outer[(index + 1) % outer.len()];
            self.quads.push([corner, centre, next, next]);
        }
    }

    /// Runs `carve` for the left side and for the right, giving it the sign of x. The right side
    /// is a mirror image, so its faces are turned over.
    pub fn both_sides(&mut self, mut carve: impl FnMut(&mut Self, f32)) {
        carve(self, 1.0);
        let first = self.quads.len();
        carve(self, -1.0);
        for quad in &mut self.quads[first..] {
            let [a, b, c, d] = *quad;
            *quad = if c == d { [a, c, b, b] } else { [a, d, c, b] };
        }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let halves = self.quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
        halves.filter(|[_, b, c]| b != c)
    }

    /// For each point, the sum of the unit normals of the faces round it.
    pub fn normal_sums(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.points.len()];
        for quad in &self.quads {
            let normal = facing(quad.map(|corner| self.at(corner)));
            corners(quad).iter().for_each(|&corner| sums[corner as usize] += normal);
        }
        for (sum, point) in sums.iter_mut().zip(&self.points) {
            *sum = point.normal.map_or(*sum, |normal| normal * sum.length());
        }
        sums
    }
}

/// A quad's unit normal, whichever way it is split.
pub fn facing([a, b, c, d]: [Vec3; 4]) -> Vec3 {
    (c - a).cross(d - b).normalize_or_zero()
}

/// A face's three or four corners.
pub fn corners(quad: &[u32; 4]) -> &[u32] {
    &quad[..if quad[2] == quad[3] { 3 } else { 4 }]
}

/// 1 at `centre`, falling smoothly to 0 on the ellipsoid of these radii.
pub fn bump(at: Vec3, centre: [f32; 3], radii: [f32; 3]) -> f32 {
    let left = (1.0 - ((at - Vec3::from(centre)) / Vec3::from(radii)).length_squared()).max(0.0);
    left * left * left
}

/// The smooth curve through `knots`, which are in rising order. It is level beyond them.
pub fn spline(knots: &[(f32, f32)], at: f32) -> f32 {
    let last = knots.len() - 1;
    let next = knots.iter().position(|knot| knot.0 > at).unwrap_or(last).max(1);
    let slope = |index: usize| {
        if index == 0 || index == last {
            return 0.0;
        }
        (knots[index + 1].1 - knots[index - 1].1) / (knots[index + 1].0 - knots[index - 1].0)
    };
    let ((start, from), (end, to)) = (knots[next - 1], knots[next]);
    let share = ((at - start) / (end - start)).clamp(0.0, 1.0);
    let bend = (slope(next - 1) * (1.0 - share) - slope(next) * share) * (end - start);
    from + (to - from) * share * share * (3.0 - 2.0 * share) + bend * share * (1.0 - share)
}
