//! What surrounds the bodies: a world's `[look]`, and the ground and cover made from it.

use super::{Colour, Design, Mesh};
use glam::{Vec2, Vec3};

/// The height of the ground at an x and z.
pub type Terrain<'a> = &'a dyn Fn(Vec2) -> f32;

/// A world's `[look]` table.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// Overhead.
    pub sky: Colour,
    /// At the horizon. Everything fades into it with distance.
    pub haze: Colour,
    /// The bare ground.
    pub ground: Colour,
    /// Broad, soft patches on the ground, where the cover grows thickest.
    pub patches: Colour,
    /// What a surface out of the sun is multiplied by.
    pub shade: Colour,
    /// The selection ring.
    pub accent: Colour,
    /// How far plants sway: 0 is still air and 1 a breeze.
    pub wind: f32,
    /// What is scattered over the ground.
    pub cover: Vec<Cover>,
    /// In a flat world, the spacing and colour of the lines on the ground.
    pub grid: Option<(f32, Colour)>,
    /// In a flat world, the seconds in which a trail fades to nothing.
    pub trails: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            sky: Colour([0xf6, 0xf1, 0xe4]),
            haze: Colour([0xfc, 0xf5, 0xe4]),
            ground: Colour([0xf9, 0xee, 0xd2]),
            patches: Colour([0xdf, 0xe2, 0xae]),
            shade: Colour([0xc6, 0xb8, 0xca]),
            accent: Colour([0xf0, 0x8a, 0x5d]),
            wind: 1.0,
            cover: Vec::new(),
            grid: None,
            trails: 0.0,
        }
    }
}

/// One body, repeated over the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    /// What grows.
    pub design: Design,
    /// Roughly how many stand on a square metre.
    pub density: f32,
    /// How many stand together.
    pub cluster: u32,
    /// Whether it grows only beyond the edge of the ground, where nobody walks into it.
    pub outside: bool,
}

/// The stretch of a world that needs scenery.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// The x and z of its middle.
    pub centre: Vec2,
    /// Half its extent along x and z.
    pub reach: Vec2,
    /// Whether it is the ellipse within that extent, or the whole rectangle.
    pub round: bool,
    /// The height of the ground.
    pub terrain: Terrain<'a>,
    /// The centre and radius of each circle in which nothing grows.
    pub solids: &'a [(Vec2, f32)],
    /// The world's seed.
    pub seed: u64,
}

/// Where one copy of a mesh stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Its origin.
    pub position: Vec3,
    /// Its turn about the upright.
    pub heading: f32,
    /// The same along every axis.
    pub scale: f32,
}

/// Everything in a picture that is not a being or a thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenery {
    /// The ground: a grid whose rows run along x, and whose first triangle's second corner starts
    /// the second row. The look's patches show where its vertices' sway is over a half.
    pub ground: Mesh,
    /// Each scattered mesh, with its copies.
    pub cover: Vec<(Mesh, Vec<Placement>)>,
}

impl Scenery {
    /// The form that `viewer/src/stage/scenery.ts` reads, little-endian: the look's six colours as
    /// `u8` × 4 each and its wind as `f32`; the ground; then, to the end, each cover's mesh and its
    /// placements as `f32` × 5 each. Each mesh or list follows its length in bytes, a `u32`.
    pub fn to_bytes(&self, look: &Look) -> Vec<u8> {
        let colours = [look.sky, look.haze, look.ground, look.patches, look.shade, look.accent];
        let mut bytes = colours.map(|Colour([red, green, blue])| [red, green, blue, 0]).concat();
        bytes.extend(look.wind.to_le_bytes());
        let mut section = |content: Vec<u8>| {
            bytes.extend((content.len() as u32).to_le_bytes());
            bytes.extend(content);
        };
        section(self.ground.to_bytes());
        for (mesh, placements) in &self.cover {
            section(mesh.to_bytes());
            let numbers = placements.iter().flat_map(|copy| {
                [copy.position.x, copy.position.y, copy.position.z, copy.heading, copy.scale]
            });
            section(numbers.flat_map(f32::to_le_bytes).collect());
        }
        bytes
    }
}
