//! A world's `[look]`: its colours and light, and what is drawn on its ground, walls and areas.

use crate::Design;
use glam::Vec3;
use liveling_formula::Colour;
use serde::Serialize;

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
    /// With none, the light follows the camera and haze hides the edge of the ground.
    pub daylight: Option<Daylight>,
    /// The walls that are drawn, by their place among the world's, with the body that lines each.
    pub walls: Vec<(usize, Design)>,
    /// Likewise the areas, in order.
    pub areas: Vec<(usize, Paving)>,
    /// Whether feet leave prints and make a sound.
    pub footfalls: bool,
    /// Whether the sky and the ground are left out, so that the page shows through.
    pub transparent: bool,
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
            daylight: None,
            walls: Vec::new(),
            areas: Vec::new(),
            footfalls: false,
            transparent: false,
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

/// A sun that does not follow the camera, and the country that it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    /// The unit vector toward the sun.
    pub toward: Vec3,
    /// Whether it follows the time of day instead.
    pub moves: bool,
    /// Of its light.
    pub colour: Colour,
    /// From 0 to 1: how much of the sky they cover.
    pub clouds: f32,
    /// How high the furthest hills are.
    pub hills: f32,
    /// The colour of distant trees, if there are any.
    pub woods: Option<Colour>,
    /// How tall the blades of grass are. At 0 there are none.
    pub lawn: f32,
}

/// What an area is laid with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// Flat stones of uneven shape.
    Flags,
    /// Small stones.
    Gravel,
    /// Trodden soil.
    Earth,
    /// Planks that run east and west.
    Boards,
}

/// How an area is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Paving {
    /// What it is laid with.
    pub surface: Surface,
    /// Red, green and blue from 0 to 1.
    pub colour: [f32; 3],
}
