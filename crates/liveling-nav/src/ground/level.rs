//! An author's own ground: triangles, with floors above floors.

use crate::buckets::{Bounds, Buckets, bounds_of};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::direction_at;

const MOST_TRIANGLES: usize = 1_000_000;
/// In metres from the origin. Further out, a position is too coarse to walk by.
const FURTHEST: f32 = 10_000.0;
/// The least upward share of a floor's normal: anything steeper than about 75° is a wall.
const FLOOR: f32 = 0.25;

/// Triangles that have been checked, in metres with y up. Each faces the side from which its
/// corners run anticlockwise.
#[derive(Debug)]
pub struct Level {
    triangles: Vec<[Vec3; 3]>,
    bounds: [Vec3; 2],
    buckets: Buckets,
}

impl Level {
    /// The first stage of baking. It refuses what the later ones could not survive.
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Result<Self, String> {
        Self::check_count(triangles.len())?;
        for (triangle, number) in triangles.iter().zip(1..) {
            if let Some(corner) = triangle.iter().find(|corner| !corner.is_finite()) {
                return Err(format!(
                    "triangle {number} has a corner that is not a number: {corner}"
                ));
            }
            if let Some(corner) = triangle.iter().find(|it| it.abs().max_element() > FURTHEST) {
                return Err(format!(
                    "triangle {number} has a corner at {corner}, and a level must lie within \
                     {FURTHEST} m of the origin: is it in metres?"
                ));
            }
        }
        triangles.retain(|&[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO);
        let corners = || triangles.iter().flatten().copied();
        let bounds = corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max));
        let bounds = bounds.ok_or("it has no faces, so there is no walkable ground")?.into();
        let boxes: Vec<_> = triangles.iter().map(|it| bounds_of(it.map(Vec3::xz))).collect();
        Ok(Self { buckets: Buckets::new(&boxes), triangles, bounds })
    }

    /// Refuses more triangles than a level may have.
    pub fn check_count(triangles: usize) -> Result<(), String> {
        let refusal = || format!("a level has at most {MOST_TRIANGLES} triangles: simplify it");
        (triangles <= MOST_TRIANGLES).then_some(()).ok_or_else(refusal)
    }

    /// All that have an area.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    /// Its lowest and highest corner.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// The height at an x and z of the floor that is nearest to the height `near`.
    pub fn floor(&self, at: Vec2, near: f32) -> Option<f32> {
        let height = |index: usize| {
            let [a, b, c] = self.triangles[index];
            let (normal, offset) = ((b - a).cross(c - a), at - a.xz());
            let [toward_b, toward_c] =
                [(c - a).xz().perp_dot(offset), offset.perp_dot((b - a).xz())]
                    .map(|it| it / normal.y);
            let inside = toward_b.min(toward_c).min(1.0 - toward_b - toward_c) >= -1e-4;
            (inside && normal.y > FLOOR * normal.length())
                .then_some(a.y + toward_b * (b.y - a.y) + toward_c * (c.y - a.y))
        };
        let heights = self.buckets.within([at, at]).filter_map(height);
        heights.min_by(|one, other| (one - near).abs().total_cmp(&(other - near).abs()))
    }

    /// The share of the way at which a line first meets a triangle, and whether from behind.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<(f32, bool)> {
        let along = to - from;
        // After Möller and Trumbore (1997).
        let meeting = |index: usize| {
            let [a, b, c] = self.triangles[index];
            let (across, up) = (along.cross(c - a), (from - a).cross(b - a));
            let facing = (b - a).dot(across);
            let [toward_b, toward_c, share] =
                [(from - a).dot(across), along.dot(up), (c - a).dot(up)].map(|it| it / facing);
            let inside = toward_b >= -1e-5 && toward_c >= -1e-5 && toward_b + toward_c <= 1.00001;
            (inside && (0.0..=1.0).contains(&share)).then_some((share, facing < 0.0))
        };
        // A long line is taken in pieces, so that only the buckets along it are looked in.
        let pieces =
            (along.xz().abs().min_element() / self.buckets.width()).ceil().clamp(1.0, 4096.0);
        (0..pieces as u32).find_map(|piece| {
            let [start, end] = [piece, piece + 1].map(|it| it as f32 / pieces);
            let near =
                self.buckets.within(bounds_of([start, end].map(|it| from.lerp(to, it).xz())));
            let first = near.filter_map(meeting).min_by(|one, other| one.0.total_cmp(&other.0));
            first.filter(|&(share, _)| share <= end)
        })
    }

    /// Whether a point is inside a closed solid, where all that it sees are backs of faces.
    pub fn encloses(&self, point: Vec3) -> bool {
        let across = self.bounds[0].distance(self.bounds[1]);
        let around = (0..7).map(|turn| direction_at(0.3 + 0.9 * turn as f32).extend(0.0).xzy());
        let mut ways = [Vec3::Y].into_iter().chain(around);
        ways.all(|way| self.ray(point, point + way * across).is_some_and(|(_, behind)| behind))
    }

    /// The triangles whose bounds touch these, in their own order.
    pub(crate) fn within(&self, [low, high]: Bounds) -> Vec<[Vec3; 3]> {
        let mut near: Vec<_> = self.buckets.within([low, high]).collect();
        near.sort_unstable();
        near.dedup();
        let touches = |triangle: &[Vec3; 3]| {
            let [least, most] = bounds_of(triangle.map(Vec3::xz));
            (least.cmple(high) & most.cmpge(low)).all()
        };
        near.into_iter().map(|index| self.triangles[index]).filter(touches).collect()
    }
}
