//! Reads `[camera]`.

use super::context::{Context, POSITIVE};
use super::reader::Reader;
use super::tree::Node;
use crate::formula::{Dims, Type};
use crate::view::Direction;

const KEYS: &[&str] = &[
    "activities",
    "distance",
    "hold",
    "after_story",
    "urgency",
    "angle",
    "circling",
    "returns_after",
    "pitch",
    "field_of_view",
    "directed",
];
const DISTANCE: [f64; 2] = [0.1, 100_000.0];
/// Anything shorter is a flicker.
const SHORTEST_HOLD: f64 = 1.0;

impl Reader<'_> {
    pub(super) fn read_camera(&mut self, node: Option<&Node>) {
        let mut direction = Direction::default();
        if self.rules.flat {
            (direction.directed, direction.distance) = (false, self.rules.ground.size.y / 2.0);
        }
        if let Some(node) = node {
            self.read_direction(node, &mut direction);
        }
        self.rules.camera = direction;
    }

    fn read_direction(&mut self, node: &Node, direction: &mut Direction) {
        let table = self.table(node, KEYS);
        let degrees = |range: [f64; 2]| range.map(f64::to_radians);
        for (key, setting, dims, range) in [
            ("distance", &mut direction.distance, Dims::LENGTH, DISTANCE),
            ("after_story", &mut direction.after_story, Dims::TIME, POSITIVE),
            ("circling", &mut direction.circling, Dims::RATE, [-1.0, 1.0]),
            ("returns_after", &mut direction.returns_after, Dims::TIME, POSITIVE),
            ("pitch", &mut direction.pitch, Dims::PLAIN, degrees([3.0, 88.0])),
            ("field_of_view", &mut direction.field_of_view, Dims::PLAIN, degrees([8.0, 100.0])),
        ] {
            let given = table.get(key).and_then(|node| self.number(node, dims, range));
            *setting = given.map_or(*setting, |number| number as f32);
        }
        let anyone = Context { lenient: true, ..Context::of(self.every_kind()) };
        self.rules.urgency = table.get("urgency").map(|it| self.formula(it, &anyone, &Type::PLAIN));
        if let Some(node) = table.get("angle") {
            let angle = self.number(node, Dims::PLAIN, degrees([0.0, 180.0]));
            direction.angle = angle.map(|angle| angle as f32);
            if self.rules.flat {
                self.fail(node.place, "a `canvas` is seen from one side, so it takes no `angle`");
            }
        }
        if table.get("directed").is_some() {
            direction.directed = self.switch(table.get("directed"));
        }
        if let Some(node) = table.get("hold")
            && let Some(hold) = self.range(node, &Type::TIME)
        {
            if hold[0] < SHORTEST_HOLD {
                self.fail(node.place, format!("a shot lasts at least {SHORTEST_HOLD} s"));
            }
            direction.hold = hold.map(|seconds| seconds as f32);
        }
        let doings = self.activities.iter().chain(&self.scenes);
        let known: Vec<_> = doings.map(|entry| entry.key.as_str()).collect();
        for entry in self.named(table.get("activities")) {
            if !known.contains(&entry.key.as_str()) {
                let hint = super::suggestion(&entry.key, known.iter().copied());
                self.fail(
                    entry.place,
                    format!("no activity or scene is called `{}`{hint}", entry.key),
                );
            }
            let distance = self.number(&entry.node, Dims::LENGTH, DISTANCE);
            direction.activities.extend(distance.map(|far| (entry.key.clone(), far as f32)));
        }
    }
}
