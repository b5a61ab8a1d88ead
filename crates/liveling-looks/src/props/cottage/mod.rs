//! A timbered cottage of one room. Its doorway is in the middle of the wall that faces +z.

mod roof;
mod room;
mod walls;

use super::joinery::Joinery;
use super::{COLOUR, TRIM, rigid};
use crate::sculpt::rgb;
use crate::{Generator, param};
use liveling_anim::Body;
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};

pub const GENERATOR: Generator = (
    Recipe {
        name: "cottage",
        params: &[
            param("width", ParamKind::Length(4.0, 12.0)),
            param("depth", ParamKind::Length(3.5, 8.0)),
            param("height", ParamKind::Length(2.5, 3.5)),
            param("doorway", ParamKind::Length(0.8, 1.8)),
            COLOUR,
            TRIM,
            param("tiles", ParamKind::Colour),
            param("paint", ParamKind::Colour),
        ],
        channels: &[],
    },
    make,
);

/// Half a wall's thickness.
const WALL: f32 = 0.15;
/// The height of the doorway.
const LINTEL: f32 = 2.15;
/// The roof's rise in a metre.
const PITCH: f32 = 0.92;

struct Plan {
    /// From the middle to the centre lines of the walls.
    x: f32,
    z: f32,
    /// The height of the walls.
    eaves: f32,
    /// Half the doorway's width.
    door: f32,
    plaster: Colour,
    timber: Colour,
    tiles: Colour,
    /// Of the door and the shutters.
    paint: Colour,
}

fn make(design: &Design) -> Body {
    let number = |name, usual| design.number(name).unwrap_or(usual);
    let colour = |name, usual| design.colour(name).unwrap_or(rgb(usual));
    let plan = Plan {
        x: number("width", 8.0) / 2.0,
        z: number("depth", 6.0) / 2.0,
        eaves: number("height", 2.9),
        door: number("doorway", 1.4) / 2.0,
        plaster: colour("colour", 0xeddfc6),
        timber: colour("trim", 0x7d5a42),
        tiles: colour("tiles", 0xad7059),
        paint: colour("paint", 0x4f8c8c),
    };
    let mut work = Joinery::new(design);
    room::build(&mut work, &plan);
    walls::build(&mut work, &plan);
    roof::build(&mut work, &plan);
    rigid(work.mesh, 1.0)
}
