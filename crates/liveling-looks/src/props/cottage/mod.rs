//! A timbered cottage, with one room on each storey. Its doorway is in the middle of the wall that faces +z.

mod roof;
mod room;
mod stairs;
mod walls;

use super::joinery::Joinery;
use super::{COLOUR, TRIM, rigid};
use crate::sculpt::rgb;
use crate::{Generator, param};
use glam::{Quat, Vec2};
use liveling_anim::{Body, Solid};
use liveling_formula::Colour;
use liveling_recipes::{Building, Design, ParamKind, Recipe};

pub const GENERATOR: Generator = (
    Recipe {
        name: "cottage",
        params: &[
            param("width", ParamKind::Length(4.0, 16.0)),
            param("depth", ParamKind::Length(3.5, 10.0)),
            param("height", ParamKind::Length(2.5, 3.5)),
            param("doorway", ParamKind::Length(0.8, 1.8)),
            param("storeys", ParamKind::Whole(1, 2)),
            param("leaves", ParamKind::Switch),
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
const WALL: f32 = Building::WALL;
/// The height of the doorway.
const LINTEL: f32 = Building::LINTEL;
/// The roof's rise in a metre.
const PITCH: f32 = Building::PITCH;

#[derive(Clone, Copy)]
struct CottagePlan {
    /// From the middle to the centre lines of the walls.
    x: f32,
    z: f32,
    /// The height of one storey's walls.
    eaves: f32,
    /// The height of the floor of the storey that is being built, and whether another is over it.
    floor: f32,
    is_under_another: bool,
    /// Whether the doorway has its own two leaves.
    leaves: bool,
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
    let usual = Building::default();
    let size = Vec2::new(number("width", usual.size.x), number("depth", usual.size.y));
    let storeys =
        if size.cmpge(Building::FOR_STAIRS).all() { number("storeys", 1.0) as u32 } else { 1 };
    let building = Building { size, storeys, doorway: number("doorway", usual.doorway) };
    let mut plan = CottagePlan {
        x: size.x / 2.0,
        z: size.y / 2.0,
        eaves: if storeys > 1 { Building::STOREY } else { number("height", Building::STOREY) },
        floor: 0.0,
        is_under_another: storeys > 1,
        leaves: design.switch("leaves").unwrap_or(true),
        door: building.doorway / 2.0,
        plaster: colour("colour", 0xeddfc6),
        timber: colour("trim", 0x7d5a42),
        tiles: colour("tiles", 0xad7059),
        paint: colour("paint", 0x4f8c8c),
    };
    let mut work = Joinery::new(design);
    room::build(&mut work, &plan);
    walls::build(&mut work, &plan);
    if storeys > 1 {
        stairs::build(&mut work, building, plan.timber);
        plan = CottagePlan { floor: Building::STOREY, is_under_another: false, ..plan };
        walls::build(&mut work, &plan);
    }
    room::ceiling(&mut work, &plan);
    roof::build(&mut work, &plan);
    Body {
        solids: if storeys > 1 { solids(building) } else { Vec::new() },
        ..rigid(work.mesh, 1.0)
    }
}

/// Solids that were fitted to the mesh would miss the floor between two storeys.
fn solids(building: Building) -> Vec<Solid> {
    let [low, mut high] = building.ceiling();
    high.y += building.size.y / 4.0 * PITCH;
    let boxes = building.walls().into_iter().chain(building.slabs()).chain([[low, high]]);
    boxes
        .map(|[low, high]| Solid::new(low.midpoint(high), Quat::IDENTITY, (high - low) / 2.0, 0.0))
        .collect()
}
