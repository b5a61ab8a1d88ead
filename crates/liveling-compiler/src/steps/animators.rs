//! Reads animators: `spring`, `chase` and `keys`.

use crate::formulas::context::{Context, POSITIVE};
use crate::reader::Reader;
use crate::syntax::tree::Node;
use liveling_formula::{Dims, Expr, Type};
use liveling_sim::mind::Animator;

/// The table of a `spring` or a `chase`, for a field of this type.
pub(crate) fn read_follower(
    reader: &mut Reader,
    key: &str,
    node: &Node,
    context: &Context,
    of: &Type,
) -> Animator {
    let table = reader.table(node, key);
    let toward = table
        .get("toward")
        .map_or(Expr::constant(0.0), |toward| reader.formula(toward, context, of));
    if key != "spring" {
        let seconds = reader
            .required(table, "in")
            .map(|node| reader.measure(node, context, Dims::TIME, POSITIVE));
        return Animator::Chase { toward, seconds: seconds.unwrap_or(Expr::NONE) };
    }
    let mut setting = |key, dims, range, usual: f64| {
        table
            .get(key)
            .map_or(Expr::constant(usual), |node| reader.measure(node, context, dims, range))
    };
    Animator::Spring {
        toward,
        frequency: setting("frequency", Dims::RATE, [0.001, 1000.0], 2.0),
        damping: setting("damping", Dims::PLAIN, [0.0, 100.0], 1.0),
        response: setting("response", Dims::PLAIN, [-100.0, 100.0], 0.0),
    }
}

/// A list of `[time, value]`.
pub(crate) fn read_keys(
    reader: &mut Reader,
    node: &Node,
    ease: Option<&Node>,
    context: &Context,
    of: &Type,
) -> Animator {
    let mut keys: Vec<(f32, Expr)> = Vec::new();
    for item in node.items() {
        let Some([time, value]) = reader.pair(item) else { continue };
        let time = reader.number(time, Dims::TIME, POSITIVE).unwrap_or(f64::MAX) as f32;
        if keys.last().is_some_and(|last| last.0 > time && last.0.is_finite()) {
            reader.fail(item.place, "keys go in order of time");
        }
        keys.push((time, reader.formula(value, context, of)));
    }
    if node.items().is_empty() {
        reader.fail(node.place, "expected at least one key, as in `[\"0 s\", 0]`");
    }
    let smooth = ease.and_then(|ease| reader.word(ease, "easing", "easing")) == Some("smooth");
    Animator::Keys { keys, smooth }
}
