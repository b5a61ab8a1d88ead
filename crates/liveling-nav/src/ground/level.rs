//! An author's own ground: triangles, with floors above floors.

use crate::buckets::{Bounds, Buckets, bounds_of, touch};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::direction_at;
use std::sync::Arc;

const MOST_TRIANGLES: usize = 1_000_000;
/// In metres from the origin. Further out, a position is too coarse to walk by.
const FURTHEST: f32 = 10_000.0;
/// The least upward share of a floor's normal: anything steeper than about 75° is a wall.
const FLOOR: f32 = 0.25;

/// Triangles that have been checked, in metres with y up. Each faces the side from which its
/// corners run anticlockwise.
#[derive(Debug)]
pub struct Level {
    triangles: Arc<[[Vec3; 3]]>,
    /// Of the first copy.
    bounds: [Vec3; 2],
    buckets: Arc<Buckets>,
    copies: Copies,
}

/// Copies side by side, numbered row by row.
#[derive(Clone, Copy, Debug)]
struct Copies {
    spacing: Vec2,
    across: u32,
    count: u32,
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
        let copies = Copies { spacing: Vec2::ZERO, across: 1, count: 1 };
        Ok(Self {
            buckets: Arc::new(Buckets::new(&boxes)),
            triangles: triangles.into(),
            bounds,
            copies,
        })
    }

    /// So many copies of it in rows of so many, `spacing` apart. They take no more memory than one.
    #[must_use]
    pub fn repeated(&self, spacing: Vec2, across: u32, count: u32) -> Self {
        let (triangles, buckets) = (Arc::clone(&self.triangles), Arc::clone(&self.buckets));
        Self { triangles, bounds: self.bounds, buckets, copies: Copies { spacing, across, count } }
    }

    /// Visits the offset of each copy that may touch these bounds.
    #[inline]
    fn each_copy(&self, [low, high]: Bounds, mut visit: impl FnMut(Vec3)) {
        let Copies { spacing, across, count } = self.copies;
        if count == 1 {
            return visit(Vec3::ZERO);
        }
        // A point on a border is in both.
        let first = ((low - self.bounds[1].xz()) / spacing + 0.9999).as_uvec2();
        let last = ((high - self.bounds[0].xz()) / spacing + 0.0001).as_uvec2();
        for row in first.y..=last.y.min(count / across) {
            for column in (first.x..=last.x.min(across - 1)).filter(|it| row * across + it < count)
            {
                visit((spacing * Vec2::new(column as f32, row as f32)).extend(0.0).xzy());
            }
        }
    }

    /// Refuses more triangles than a level may have.
    pub fn check_count(triangles: usize) -> Result<(), String> {
        let refusal = || format!("a level has at most {MOST_TRIANGLES} triangles: simplify it");
        (triangles <= MOST_TRIANGLES).then_some(()).ok_or_else(refusal)
    }

    /// All of one copy that have an area.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    /// Its lowest and highest corner.
    pub fn bounds(&self) -> [Vec3; 2] {
        let Copies { spacing, across, count } = self.copies;
        let last = Vec2::new(across as f32, count.div_ceil(across) as f32) - 1.0;
        [self.bounds[0], self.bounds[1] + (spacing * last).extend(0.0).xzy()]
    }

    /// The height at an x and z of the floor that is nearest to the height `near`.
    pub fn floor(&self, at: Vec2, near: f32) -> Option<f32> {
        let mut floor = None;
        self.each_copy([at, at], |by| floor = floor.or_else(|| self.own_floor(at - by.xz(), near)));
        floor
    }

    fn own_floor(&self, at: Vec2, near: f32) -> Option<f32> {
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
        let mut first = None;
        self.each_copy(bounds_of([from.xz(), to.xz()]), |by| {
            let meetings = first.into_iter().chain(self.own_ray(from - by, to - by));
            first = meetings.min_by(|one, other| one.0.total_cmp(&other.0));
        });
        first
    }

    fn own_ray(&self, from: Vec3, to: Vec3) -> Option<(f32, bool)> {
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
    pub(crate) fn within(&self, bounds: Bounds) -> Vec<[Vec3; 3]> {
        let mut all = Vec::new();
        self.each_copy(bounds, |by| {
            let own = self.own_within(bounds.map(|corner| corner - by.xz()));
            all.extend(own.map(|triangle| triangle.map(|corner| corner + by)));
        });
        all
    }

    fn own_within(&self, bounds: Bounds) -> impl Iterator<Item = [Vec3; 3]> {
        let mut near: Vec<_> = self.buckets.within(bounds).collect();
        near.sort_unstable();
        near.dedup();
        let touches = move |triangle: &[Vec3; 3]| touch(bounds_of(triangle.map(Vec3::xz)), bounds);
        near.into_iter().map(|index| self.triangles[index]).filter(touches)
    }
}
