//! Blocks, beams and boards, from which buildings and furniture are put together.

use super::{dice, stand};
use crate::sculpt::{Coat, ball, place, roll};
use fastrand::Rng;
use glam::{Affine3A, Mat3, Vec2, Vec3};
use liveling_anim::Mesh;
use liveling_formula::Colour;
use liveling_recipes::Design;

/// A mesh under construction, whose pieces are each a little unlike the others.
pub struct Joinery {
    pub mesh: Mesh,
    pub dice: Rng,
    /// The space in which pieces are given.
    pub frame: Affine3A,
}

impl Joinery {
    pub fn new(design: &Design) -> Self {
        Self { mesh: Mesh::default(), dice: dice(design), frame: Affine3A::IDENTITY }
    }

    /// A number within `most` of 0.
    pub fn slip(&mut self, most: f32) -> f32 {
        roll(&mut self.dice, -most, most)
    }

    /// A colour up to `by` lighter or darker, and a little warmer or cooler.
    pub fn vary(&mut self, colour: Colour, by: f32) -> Colour {
        colour.shift([self.slip(by * 0.2), self.slip(by * 0.5), self.slip(by)])
    }

    pub fn add(&mut self, piece: Mesh) {
        self.mesh.append(&place(piece, self.frame, None));
    }

    /// Adds a piece that was made about the origin, `size` times as large and turned at random.
    pub fn set(&mut self, piece: Mesh, at: Vec3, size: f32) {
        let heading = self.slip(3.0);
        self.add(stand(piece, at, heading, size));
    }

    /// A box between two opposite corners.
    pub fn block(&mut self, corner: [f32; 3], opposite: [f32; 3], colour: Colour) {
        let (corner, opposite) = (Vec3::from(corner), Vec3::from(opposite));
        let frame = Affine3A::from_translation(corner.midpoint(opposite));
        self.piece(frame, (corner - opposite).abs(), colour);
    }

    /// A box of a size about the origin of a frame.
    pub fn piece(&mut self, frame: Affine3A, size: Vec3, colour: Colour) {
        let Vec3 { x, y, z } = size.max(Vec3::splat(1e-3)) / 2.0;
        let outline = [[-x, -y], [x, -y], [x, y], [-x, y]];
        self.add(place(board(&outline, [-z, z], colour), frame, None));
    }

    /// A timber between two points. Its section is across, then upward; or x, then z, if it is upright.
    pub fn beam(&mut self, from: [f32; 3], to: [f32; 3], section: [f32; 2], colour: Colour) {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        let along = (to - from).normalize_or(Vec3::Y);
        let across = Vec3::Y.cross(along).normalize_or(Vec3::X);
        let axes = Mat3::from_cols(across, along.cross(across), along);
        let (frame, colour) =
            (Affine3A::from_mat3_translation(axes, from.midpoint(to)), self.vary(colour, 0.02));
        self.piece(frame, Vec2::from(section).extend(from.distance(to)), colour);
    }

    pub fn lump(&mut self, at: Vec3, radii: Vec3, sides: u32, coat: Coat) {
        self.add(stand(ball(radii, sides, coat), at, 0.0, 1.0));
    }

    /// Courses of stones over a rectangle in x and y, which reach between two values of z.
    pub fn masonry(&mut self, [low, high]: [[f32; 3]; 2], stone: [f32; 2], colour: Colour) {
        const JOINT: f32 = 0.012;
        let courses = ((high[1] - low[1]) / stone[1]).round().max(1.0);
        let rise = (high[1] - low[1]) / courses;
        for bottom in (0..courses as u32).map(|course| low[1] + rise * course as f32) {
            let mut left = low[0];
            while left < high[0] {
                let right = left + stone[0] * (1.0 + self.slip(0.45));
                let right = if right > high[0] - 0.4 * stone[0] { high[0] } else { right };
                let (proud, colour) = (0.012 + self.slip(0.01), self.vary(colour, 0.055));
                let opposite = [right - JOINT, bottom + rise - JOINT, high[2] + proud];
                self.block([left + JOINT, bottom + JOINT, low[2] - proud], opposite, colour);
                left = right;
            }
        }
        let mortar = colour.shift([0.0, -0.03, -0.1]);
        let inset = 2.0 * JOINT;
        self.block([low[0] + inset, low[1], low[2]], [high[0] - inset, high[1], high[2]], mortar);
    }
}

/// A convex outline, anticlockwise in x and y, made solid between two values of z.
pub fn board(outline: &[[f32; 2]], [back, front]: [f32; 2], colour: Colour) -> Mesh {
    let mut mesh = Mesh::default();
    let mut face = |corners: Vec<Vec3>, normal: Vec3| {
        let (first, count) = (mesh.vertices.len() as u32, corners.len() as u32);
        mesh.vertices.extend(corners.into_iter().map(|at| Coat::plain(colour).vertex(at, normal)));
        mesh.triangles.extend((2..count).map(|next| [first, first + next - 1, first + next]));
    };
    let points = || outline.iter().map(|&point| Vec2::from(point));
    face(points().map(|at| at.extend(front)).collect(), Vec3::Z);
    face(points().rev().map(|at| at.extend(back)).collect(), Vec3::NEG_Z);
    for (from, to) in points().zip(points().cycle().skip(1)) {
        let corners =
            vec![from.extend(back), to.extend(back), to.extend(front), from.extend(front)];
        face(corners, (from - to).perp().normalize_or(Vec2::Y).extend(0.0));
    }
    mesh
}

/// `count` numbers, each in the middle of an equal share of the span from −`half` to `half`.
pub fn spaced(count: f32, half: f32) -> impl Iterator<Item = f32> + Clone {
    let count = count.round().max(1.0);
    (0..count as u32).map(move |index| half * ((2 * index + 1) as f32 / count - 1.0))
}
