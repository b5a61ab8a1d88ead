//! Reads `[ground]`, and what is laid out on it.

pub(crate) mod buildings;
pub(crate) mod doors;
pub(crate) mod features;
mod links;
pub(crate) mod markers;
pub(crate) mod navigation;

use crate::reader::{Reader, Table};
use crate::syntax::tree::Node;
use glam::Vec2;
use liveling_formula::{Dims, Type};
use liveling_sim::space::{Ground, Hills};

const SIDE: [f64; 2] = [0.1, 100_000.0];
/// The radius of a world that says nothing of its ground, in metres.
const USUAL_RADIUS: f32 = 20.0;
/// In metres. The mesh of the ground could not follow a narrower one.
const NARROWEST_HILL: f64 = 4.0;
/// In metres a second squared.
const USUAL_GRAVITY: f64 = 9.81;

pub(crate) fn read(reader: &mut Reader, world: Table) {
    read_land(reader, world);
    let navigation = world.get("navigation").filter(|node| !node.is_off());
    navigation.inspect(|node| navigation::read(reader, node));
    let ground = world.get("ground").map(Table);
    let level = ground.and_then(|it| it.get("level")).filter(|node| !node.is_off());
    level.zip(ground).inspect(|&(level, ground)| navigation::read_level(reader, level, ground));
    buildings::lay_ground(reader);
    features::read_walls(reader, world.get("walls"));
    features::read_areas(reader, world.get("areas"));
    links::read(reader, world);
    // With buildings, the ground is whole only once those are raised.
    level
        .or(navigation)
        .filter(|_| !buildings::are_any(reader))
        .inspect(|node| navigation::check_site(reader, node, world));
}

fn read_land(reader: &mut Reader, world: Table) {
    reader.rules.ground = Ground {
        centre: Vec2::ZERO,
        size: Vec2::splat(2.0 * USUAL_RADIUS),
        disc: true,
        grows: false,
    };
    reader.rules.gravity = USUAL_GRAVITY as f32;
    let Some(node) = world.get("ground") else { return };
    let table = reader.table(node, "ground");
    // The last one given wins, so that a world can change the shape of one that it extends.
    let mut shapes = node
        .entries()
        .iter()
        .filter(|entry| ["radius", "size", "canvas"].contains(&entry.key.as_str()));
    if let Some(shape) = shapes.next_back() {
        if table.get("level").is_some_and(|it| !it.is_off() && it.place.file == shape.place.file) {
            reader
                .fail(shape.place, format!("the ground has either a `level` or a `{}`", shape.key));
        }
        if let Some(other) = shapes.find(|other| other.place.file == shape.place.file) {
            reader.fail(
                shape.place,
                format!("the ground has either a `{}` or a `{}`", other.key, shape.key),
            );
        }
        (reader.rules.flat, reader.rules.ground.disc) =
            (shape.key == "canvas", shape.key == "radius");
        let sides = if reader.rules.ground.disc {
            Some([&shape.node; 2])
        } else {
            reader.pair(&shape.node)
        };
        let sides = sides
            .map_or([None; 2], |sides| sides.map(|side| reader.number(side, Dims::LENGTH, SIDE)));
        let size = Vec2::from(sides.map(|side| side.map_or(USUAL_RADIUS, |side| side as f32)));
        reader.rules.ground.size = if reader.rules.ground.disc { size * 2.0 } else { size };
    }

    let centre = table.get("centre").and_then(|centre| {
        let point = reader.fixed(centre, &Type::POINT)?.vector()?;
        if f64::from(point.abs().max_element()) > SIDE[1] {
            reader
                .fail(centre.place, format!("the centre must be within {} of the origin", SIDE[1]));
        }
        Some(point)
    });
    let usual = if reader.rules.flat { reader.rules.ground.size / 2.0 } else { Vec2::ZERO };
    reader.rules.ground.centre = centre.unwrap_or(usual);
    reader.rules.ground.grows = reader.switch(table.get("grows"));
    let gravity =
        table.get("gravity").and_then(|node| reader.number(node, Dims::ACCELERATION, [0.01, 1e5]));
    reader.rules.gravity = gravity.unwrap_or(USUAL_GRAVITY) as f32;
    let hills = table.get("hills").filter(|hills| !hills.is_off());
    reader.rules.hills = hills.and_then(|hills| read_hills(reader, hills));
}

fn read_hills(reader: &mut Reader, node: &Node) -> Option<Hills> {
    let table = reader.table(node, "hills");
    if reader.rules.flat {
        reader.fail(node.place, "a `canvas` cannot have `hills`");
        return None;
    }
    let [height, width] = [("height", 0.0), ("width", NARROWEST_HILL)].map(|(key, least)| {
        let length = reader.required(table, key)?;
        Some(reader.number(length, Dims::LENGTH, [least, SIDE[1]])? as f32)
    });
    let (height, width) = (height?, width?);
    if height > width / 2.0 {
        reader.fail(node.place, "too steep to walk: `height` may be at most half of `width`");
    }
    Some(Hills { height, width })
}
