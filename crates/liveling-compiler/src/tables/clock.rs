//! Reads `[clock]`, and hours of the day.

use crate::reader::{Reader, Table};
use crate::syntax::diagnostics::Place;
use liveling_formula::Dims;
use liveling_sim::world::{Clock, DAY};

/// In seconds.
const DAY_LENGTHS: [f64; 2] = [10.0, 1000.0 * DAY as f64];

pub(crate) fn read(reader: &mut Reader, world: Table) {
    let Some(node) = world.get("clock").filter(|node| !node.is_off()) else { return };
    let table = reader.table(node, "clock");
    if world.get("real_time").is_some_and(|it| !it.is_off()) {
        reader.fail(
            node.place,
            "a world with `real_time` follows the computer's clock, and has no `[clock]`",
        );
    }
    let day = table.get("day").and_then(|day| reader.number(day, Dims::TIME, DAY_LENGTHS));
    let starts = table.get("starts").and_then(|node| {
        let text = reader.text(node)?;
        read_hour(reader, text, node.place)
    });
    reader.rules.clock = Clock { pace: day.map_or(1.0, |day| DAY as f64 / day), starts };
}

/// Seconds after midnight, from a text such as `07:30`.
pub(crate) fn read_hour(reader: &mut Reader, text: &str, place: Place) -> Option<i64> {
    let part = |text: &str, most| text.parse::<u8>().ok().filter(|&it| it < most).map(i64::from);
    let parts = text.trim().split_once(':').filter(|(_, minutes)| minutes.len() == 2);
    let seconds =
        parts.and_then(|(hour, minute)| Some(3600 * part(hour, 24)? + 60 * part(minute, 60)?));
    if seconds.is_none() {
        reader.fail(place, "expected an hour from \"00:00\" to \"23:59\"");
    }
    seconds
}
