//! What surrounds the bodies: the ground, walls and cover that are made from a world's `[look]`.

use crate::{Design, Look, Paving};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::{Mesh, Terrain};
use liveling_formula::direction_at;
use serde::Serialize;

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
    /// The triangles of an author's level, which stands on that ground.
    pub level: &'a [[Vec3; 3]],
    /// Nothing grows in or under these.
    pub barriers: &'a [Barrier],
    /// The walls to build.
    pub panels: &'a [Panel],
    /// The areas to pave. A later one lies over an earlier one.
    pub areas: &'a [Paved<'a>],
    /// The world's seed.
    pub seed: u64,
}

/// An upright box or cylinder that stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Barrier {
    /// Its middle.
    pub centre: [f32; 3],
    /// Half its size along each of its own axes.
    pub half: [f32; 3],
    /// Its turn about +y.
    pub heading: f32,
    /// Whether it is the cylinder inside that box.
    pub round: bool,
}

impl Barrier {
    /// How far an x and z is from the ground that it covers: negative inside.
    pub fn distance(&self, at: Vec2) -> f32 {
        let (offset, half) = (at - Vec3::from(self.centre).xz(), Vec3::from(self.half).xz());
        if self.round {
            return offset.length() - half.x;
        }
        let beyond = direction_at(self.heading).rotate(offset).abs() - half;
        beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
    }
}

/// A straight piece of a wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// A body that runs along x, and is as long as the piece.
    pub design: Design,
    /// The x and z of its ends.
    pub ends: [Vec2; 2],
    /// How far above the ground it starts.
    pub bottom: f32,
    /// Whether to make only a slab of the design's size and colour.
    pub plain: bool,
}

/// An area that has a look.
pub struct Paved<'a> {
    /// That look.
    pub paving: Paving,
    /// Its lowest and highest x and z.
    pub bounds: [Vec2; 2],
    /// How far a point is from its edge: negative inside.
    pub distance: Box<dyn Fn(Vec2) -> f32 + 'a>,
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

/// What is known of each square of the ground, in rows along x.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundMap {
    /// Its columns and rows.
    pub size: UVec2,
    /// The distance out of the nearest area, from −1 m to 1 m; that area's index; the distance from
    /// the nearest barrier, from −0.25 m to 2 m; and a spare. Each range is spread over a byte.
    pub texels: Vec<[u8; 4]>,
}

/// Everything in a picture that is not a being or a thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenery {
    /// The ground: a grid whose rows run along x, and whose first triangle's second corner starts
    /// the second row. The look's patches show where its vertices' sway is over a half.
    pub ground: Mesh,
    /// More ground round that, out to the horizon. It is empty where haze hides the edge.
    pub beyond: Mesh,
    /// It spans the grid.
    pub map: GroundMap,
    /// Meshes that stand where they were made. A level is the first.
    pub fixtures: Vec<Mesh>,
    /// Each scattered mesh, with its copies.
    pub cover: Vec<(Mesh, Vec<Placement>)>,
}

/// What a viewer is told of a look. Colours are red, green and blue from 0 to 1.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Staging {
    sky: [f32; 3],
    haze: [f32; 3],
    patches: [f32; 3],
    shade: [f32; 3],
    accent: [f32; 3],
    wind: f32,
    /// With none, the light follows the camera.
    sun: Option<Sun>,
    /// How much of the sky they cover.
    clouds: f32,
    /// How tall the blades of grass are.
    lawn: f32,
    /// The columns and rows of the ground's map.
    map: [u32; 2],
    /// By the index that the map gives.
    pavings: Vec<Paving>,
    /// What the camera stays out of.
    barriers: Vec<Barrier>,
    /// Whether the first fixture is a level, which it also stays out of.
    level: bool,
}

/// A fixed sun.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Sun {
    toward: [f32; 3],
    colour: [f32; 3],
}

impl Scenery {
    /// The form that `viewer/src/render/3d/scenery.ts` reads. Each part follows its length in bytes, a
    /// little-endian `u32`: the look, as JSON; the ground; what is beyond it; the map; and then, to
    /// the end, a mesh and its placements as `f32` × 5 each. A fixture has no placements.
    pub fn to_bytes(&self, look: &Look, site: &Site) -> Vec<u8> {
        let staging = Staging {
            sky: look.sky.unit(),
            haze: look.haze.unit(),
            patches: look.patches.unit(),
            shade: look.shade.unit(),
            accent: look.accent.unit(),
            wind: look.wind,
            sun: look.daylight.map(|it| Sun { toward: it.toward.into(), colour: it.colour.unit() }),
            clouds: look.daylight.map_or(0.0, |it| it.clouds),
            lawn: look.daylight.map_or(0.0, |it| it.lawn),
            level: !site.level.is_empty(),
            map: self.map.size.into(),
            pavings: site.areas.iter().map(|area| area.paving).collect(),
            // Being drawn in for each trunk and post would make a camera jump about.
            barriers: site.barriers.iter().filter(|barrier| !barrier.round).copied().collect(),
        };
        let mut bytes = Vec::new();
        let mut section = |content: &[u8]| {
            bytes.extend((content.len() as u32).to_le_bytes());
            bytes.extend(content);
        };
        section(&serde_json::to_vec(&staging).expect("it has no map, so it is always JSON"));
        section(&self.ground.to_bytes());
        section(&self.beyond.to_bytes());
        section(self.map.texels.as_flattened());
        for mesh in &self.fixtures {
            section(&mesh.to_bytes());
            section(&[]);
        }
        for (mesh, placements) in self.cover.iter().filter(|cover| !cover.1.is_empty()) {
            section(&mesh.to_bytes());
            let numbers = placements.iter().flat_map(|copy| {
                [copy.position.x, copy.position.y, copy.position.z, copy.heading, copy.scale]
            });
            section(&numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        }
        bytes
    }
}
