//! Reads `[camera]`.

use crate::formulas::context::{Context, POSITIVE};
use crate::reader::Reader;
use crate::syntax::tree::Node;
use liveling_formula::{Dims, Type};
use liveling_view::CameraRules;

const DISTANCE: [f64; 2] = [0.1, 100_000.0];
/// Anything shorter is a flicker.
const SHORTEST_HOLD: f64 = 1.0;

pub(crate) fn read(reader: &mut Reader, node: Option<&Node>) {
    let mut direction = CameraRules::default();
    if reader.rules.flat {
        (direction.directed, direction.distance) = (false, reader.rules.ground.size.y / 2.0);
    }
    if let Some(node) = node {
        read_direction(reader, node, &mut direction);
    }
    reader.presentation.camera = direction;
}

fn read_direction(reader: &mut Reader, node: &Node, direction: &mut CameraRules) {
    let table = reader.table(node, "camera");
    let degrees = |range: [f64; 2]| range.map(f64::to_radians);
    for (key, setting, dims, range) in [
        ("distance", &mut direction.distance, Dims::LENGTH, DISTANCE),
        ("after_story", &mut direction.after_story, Dims::TIME, POSITIVE),
        ("circling", &mut direction.circling, Dims::RATE, [-1.0, 1.0]),
        ("returns_after", &mut direction.returns_after, Dims::TIME, POSITIVE),
        ("pitch", &mut direction.pitch, Dims::PLAIN, degrees([3.0, 88.0])),
        ("field_of_view", &mut direction.field_of_view, Dims::PLAIN, degrees([8.0, 100.0])),
    ] {
        let given = table.get(key).and_then(|node| reader.number(node, dims, range));
        *setting = given.map_or(*setting, |number| number as f32);
    }
    let anyone = Context { lenient: true, ..Context::of(reader.every_kind()) };
    reader.presentation.urgency =
        table.get("urgency").map(|it| reader.formula(it, &anyone, &Type::PLAIN));
    if let Some(node) = table.get("angle") {
        let angle = reader.number(node, Dims::PLAIN, degrees([0.0, 180.0]));
        direction.angle = angle.map(|angle| angle as f32);
        if reader.rules.flat {
            reader.fail(node.place, "a `canvas` is seen from one side, so it takes no `angle`");
        }
    }
    if table.get("directed").is_some() {
        direction.directed = reader.switch(table.get("directed"));
    }
    if let Some(node) = table.get("hold")
        && let Some(hold) = reader.range(node, &Type::TIME)
    {
        if hold[0] < SHORTEST_HOLD {
            reader.fail(node.place, format!("a shot lasts at least {SHORTEST_HOLD} s"));
        }
        direction.hold = hold.map(|seconds| seconds as f32);
    }
    let behaviours = reader.activities.iter().chain(&reader.scenes);
    let known: Vec<_> = behaviours.map(|entry| entry.key.as_str()).collect();
    for entry in reader.named(table.get("activities")) {
        if !known.contains(&entry.key.as_str()) {
            let hint = liveling_formula::suggestion(&entry.key, known.iter().copied());
            reader
                .fail(entry.place, format!("no activity or scene is called `{}`{hint}", entry.key));
        }
        let distance = reader.number(&entry.node, Dims::LENGTH, DISTANCE);
        direction.activities.extend(distance.map(|far| (entry.key.clone(), far as f32)));
    }
}
