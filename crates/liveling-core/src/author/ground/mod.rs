//! Reads `[ground]`, and what is laid out on it.

mod features;
mod navigation;

use super::reader::{Reader, Table};
use super::tree::Node;
use crate::formula::{Dims, Type};
use crate::space::{Ground, Hills};
use glam::Vec2;

const SIDE: [f64; 2] = [0.1, 100_000.0];
/// The radius of a world that says nothing of its ground, in metres.
const USUAL_RADIUS: f32 = 20.0;
/// In metres. The mesh of the ground could not follow a narrower one.
const NARROWEST_HILL: f64 = 4.0;
/// In metres a second squared.
const USUAL_GRAVITY: f64 = 9.81;

impl Reader<'_> {
    pub(super) fn read_ground(&mut self, world: Table) {
        self.read_land(world);
        let navigation = world.get("navigation").filter(|node| !node.is_off());
        navigation.inspect(|node| self.read_navigation(node));
        let ground = world.get("ground").map(Table);
        let level = ground.and_then(|it| it.get("level")).filter(|node| !node.is_off());
        level.zip(ground).inspect(|&(level, ground)| self.read_level(level, ground));
        self.read_walls(world.get("walls"));
        self.read_areas(world.get("areas"));
        level.or(navigation).inspect(|node| self.check_site(node));
    }

    fn read_land(&mut self, world: Table) {
        self.rules.ground = Ground {
            centre: Vec2::ZERO,
            size: Vec2::splat(2.0 * USUAL_RADIUS),
            disc: true,
            grows: false,
        };
        self.rules.gravity = USUAL_GRAVITY as f32;
        let Some(node) = world.get("ground") else { return };
        let table = self.table(
            node,
            &["radius", "size", "canvas", "centre", "grows", "gravity", "hills", "level"],
        );
        // The last one given wins, so that a world can change the shape of one that it extends.
        let mut shapes = node
            .entries()
            .iter()
            .filter(|entry| ["radius", "size", "canvas"].contains(&entry.key.as_str()));
        if let Some(shape) = shapes.next_back() {
            if table
                .get("level")
                .is_some_and(|it| !it.is_off() && it.place.file == shape.place.file)
            {
                self.fail(
                    shape.place,
                    format!("the ground has either a `level` or a `{}`", shape.key),
                );
            }
            if let Some(other) = shapes.find(|other| other.place.file == shape.place.file) {
                self.fail(
                    shape.place,
                    format!("the ground has either a `{}` or a `{}`", other.key, shape.key),
                );
            }
            (self.rules.flat, self.rules.ground.disc) =
                (shape.key == "canvas", shape.key == "radius");
            let sides = if self.rules.ground.disc {
                Some([&shape.node; 2])
            } else {
                self.pair(&shape.node)
            };
            let sides = sides
                .map_or([None; 2], |sides| sides.map(|side| self.number(side, Dims::LENGTH, SIDE)));
            let size = Vec2::from(sides.map(|side| side.map_or(USUAL_RADIUS, |side| side as f32)));
            self.rules.ground.size = if self.rules.ground.disc { size * 2.0 } else { size };
        }

        let centre = table.get("centre").and_then(|centre| {
            let point = self.fixed(centre, &Type::POINT)?.vector()?;
            if f64::from(point.abs().max_element()) > SIDE[1] {
                self.fail(
                    centre.place,
                    format!("the centre must be within {} of the origin", SIDE[1]),
                );
            }
            Some(point)
        });
        let usual = if self.rules.flat { self.rules.ground.size / 2.0 } else { Vec2::ZERO };
        self.rules.ground.centre = centre.unwrap_or(usual);
        self.rules.ground.grows = self.switch(table.get("grows"));
        let gravity = table
            .get("gravity")
            .and_then(|node| self.number(node, Dims::ACCELERATION, [0.01, 1e5]));
        self.rules.gravity = gravity.unwrap_or(USUAL_GRAVITY) as f32;
        let hills = table.get("hills").filter(|hills| !hills.is_off());
        self.rules.hills = hills.and_then(|hills| self.hills(hills));
    }

    fn hills(&mut self, node: &Node) -> Option<Hills> {
        let table = self.table(node, &["height", "width"]);
        if self.rules.flat {
            self.fail(node.place, "a `canvas` cannot have `hills`");
            return None;
        }
        let [height, width] = [("height", 0.0), ("width", NARROWEST_HILL)].map(|(key, least)| {
            let length = self.required(table, key)?;
            Some(self.number(length, Dims::LENGTH, [least, SIDE[1]])? as f32)
        });
        let (height, width) = (height?, width?);
        if height > width / 2.0 {
            self.fail(node.place, "too steep to walk: `height` may be at most half of `width`");
        }
        Some(Hills { height, width })
    }
}
