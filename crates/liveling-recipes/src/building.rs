//! The plan of a building, which its walls and floors are both walked and drawn by.
//!
//! Its origin is the middle of its ground floor. Its front, with the doorway, faces +z.

use glam::{Vec2, Vec3};

/// The least and the greatest corner of a box.
pub type Bounds = [Vec3; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Building {
    /// Between the centre lines of its walls, in metres: along x, and along z.
    pub size: Vec2,
    /// 1 or 2.
    pub storeys: u32,
    pub doorway: f32,
}

impl Default for Building {
    fn default() -> Self {
        Self { size: Vec2::new(8.0, 6.0), storeys: 1, doorway: 1.4 }
    }
}

impl Building {
    /// From one floor to the next.
    pub const STOREY: f32 = 2.9;
    /// Half a wall's thickness.
    pub const WALL: f32 = 0.15;
    /// The height of the doorway.
    pub const LINTEL: f32 = 2.15;
    /// The roof's rise in a metre.
    pub const PITCH: f32 = 0.92;
    /// The least size that has room for stairs.
    pub const FOR_STAIRS: Vec2 = Vec2::new(8.0, 5.0);
    pub const RAILING: f32 = 0.95;
    const SLAB: f32 = 0.2;
    const STEPS: u32 = 16;
    /// Of the stairs: how deep a tread is, how wide, and how much room there is before the first.
    const TREAD: f32 = 0.28;
    const FLIGHT: f32 = 1.5;
    const LANDING: f32 = 1.6;

    pub fn eaves(self) -> f32 {
        Self::STOREY * self.storeys as f32
    }

    /// The least and the greatest x and z of the stairs, which rise toward +x along the back wall.
    pub fn stairwell(self) -> Option<[Vec2; 2]> {
        let foot = -self.size / 2.0 + Vec2::new(Self::WALL + Self::LANDING, 0.0);
        let size = Vec2::new(Self::TREAD * (Self::STEPS - 1) as f32, Self::WALL + Self::FLIGHT);
        (self.storeys > 1).then_some([foot, foot + size])
    }

    pub fn steps(self) -> impl Iterator<Item = Bounds> {
        self.stairwell().into_iter().flat_map(|[foot, top]| {
            (1..Self::STEPS).map(move |step| {
                let (end, height) = (
                    foot.x + Self::TREAD * step as f32,
                    Self::STOREY * step as f32 / Self::STEPS as f32,
                );
                [Vec3::new(end - Self::TREAD, 0.0, foot.y), Vec3::new(end, height, top.y)]
            })
        })
    }

    /// The upper floor, in three parts round the stairwell.
    pub fn slabs(self) -> impl Iterator<Item = Bounds> {
        let half = self.size / 2.0;
        let parts = self.stairwell().into_iter().flat_map(move |[foot, top]| {
            [
                [-half, Vec2::new(foot.x, top.y)],
                [Vec2::new(top.x, foot.y), Vec2::new(half.x, top.y)],
                [Vec2::new(-half.x, top.y), half],
            ]
        });
        parts.map(|[low, high]| {
            [
                Vec3::new(low.x, Self::STOREY - Self::SLAB, low.y),
                Vec3::new(high.x, Self::STOREY, high.y),
            ]
        })
    }

    /// The two ends of the foot of each: beside the stairs, and round the stairwell above.
    pub fn railings(self) -> impl Iterator<Item = [Vec3; 2]> {
        self.stairwell().into_iter().flat_map(|[foot, top]| {
            let above = |x, z| Vec3::new(x, Self::STOREY, z);
            [
                [Vec3::new(foot.x, 0.1, top.y), above(top.x, top.y)],
                [above(foot.x, top.y), above(top.x, top.y)],
                [above(foot.x, foot.y), above(foot.x, top.y)],
            ]
        })
    }

    pub fn walls(self) -> [Bounds; 6] {
        let (Vec2 { x, y: z }, door, top) = (self.size / 2.0, self.doorway / 2.0, self.eaves());
        let (x, w) = (x + Self::WALL, Self::WALL);
        [
            [[-x, 0.0, -z - w], [x, top, -z + w]],
            [[-x, 0.0, -z], [2.0 * w - x, top, z]],
            [[x - 2.0 * w, 0.0, -z], [x, top, z]],
            [[-x, 0.0, z - w], [-door, top, z + w]],
            [[door, 0.0, z - w], [x, top, z + w]],
            [[-door, Self::LINTEL, z - w], [door, top, z + w]],
        ]
        .map(|corners| corners.map(Vec3::from))
    }

    /// The ceiling under the roof.
    pub fn ceiling(self) -> Bounds {
        let half = self.size / 2.0;
        [
            Vec3::new(-half.x, self.eaves() - Self::SLAB, -half.y),
            Vec3::new(half.x, self.eaves(), half.y),
        ]
    }

    /// All that stops a walker or a look.
    pub fn triangles(self) -> Vec<[Vec3; 3]> {
        let mut quads = Vec::new();
        for [low, high] in self.walls().into_iter().chain(self.steps()).chain(self.slabs()) {
            let [below, above] = [low.y, high.y].map(|y| {
                [[low.x, low.z], [low.x, high.z], [high.x, high.z], [high.x, low.z]]
                    .map(|[x, z]| Vec3::new(x, y, z))
            });
            quads.extend(
                (0..4).map(|at| [below[at], below[(at + 1) % 4], above[(at + 1) % 4], above[at]]),
            );
            quads.extend([above, [below[3], below[2], below[1], below[0]]]);
        }
        let up = Vec3::Y * Self::RAILING;
        quads.extend(self.railings().map(|[from, to]| [from, to, to + up, from + up]));
        let half = self.size / 2.0 + Self::WALL;
        for side in [1.0, -1.0] {
            let [ridge, eaves] =
                [(self.eaves() + half.y * Self::PITCH, 0.0), (self.eaves(), half.y * side)];
            let corners = [(-1.0, ridge), (-1.0, eaves), (1.0, eaves), (1.0, ridge)];
            quads.push(corners.map(|(end, (y, z))| Vec3::new(end * side * half.x, y, z)));
        }
        quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
    }
}
