//! Reads what a kind or a clip says of its shape: its `length` and its `grip`.

use crate::formulas::context::Context;
use crate::reader::Reader;
use crate::syntax::tree::Node;
use glam::Vec3;
use liveling_formula::{Dims, Expr};
use liveling_view::GripPlan;

pub(crate) const AXES: [(&str, Vec3); 6] = [
    ("up", Vec3::Y),
    ("down", Vec3::NEG_Y),
    ("ahead", Vec3::Z),
    ("back", Vec3::NEG_Z),
    ("left", Vec3::X),
    ("right", Vec3::NEG_X),
];
/// In metres.
const LONGEST: f64 = 100.0;

/// How far it reaches ahead and behind, each by `read`, and what share of that counts.
fn read_ends<T>(
    reader: &mut Reader,
    node: &Node,
    read: impl Fn(&mut Reader, &Node) -> T,
) -> ([Option<T>; 2], f64) {
    if !node.is_table() {
        return ([Some(read(reader, node)), Some(read(reader, node))], 0.5);
    }
    let table = reader.table(node, "length");
    (["ahead", "behind"].map(|key| Some(read(reader, table.get(key)?))), 1.0)
}

pub(crate) fn kind_length(reader: &mut Reader, node: &Node, context: &Context) -> [Expr; 2] {
    super::ground::navigation::needs_navigation(reader, node, "a `length`");
    let (ends, share) = read_ends(reader, node, |reader, it| {
        reader.measure(it, context, Dims::LENGTH, [0.0, LONGEST])
    });
    let times = |length: Expr| {
        Expr::binary(|length, by| (length.raw() * by.raw()).into(), length, Expr::constant(share))
    };
    ends.map(|end| end.map_or(Expr::constant(0.0), times))
}

pub(crate) fn clip_length(reader: &mut Reader, node: &Node) -> [f32; 2] {
    let (ends, share) =
        read_ends(reader, node, |reader, it| reader.number(it, Dims::LENGTH, [0.0, LONGEST]));
    ends.map(|end| (end.flatten().unwrap_or(0.0) * share) as f32)
}

pub(crate) fn grip(reader: &mut Reader, node: &Node) -> GripPlan {
    let table = reader.table(node, "grip");
    let at = ["left", "up", "ahead"]
        .map(|key| reader.number(table.get(key)?, Dims::LENGTH, [-LONGEST, LONGEST]));
    let along =
        table.get("along").and_then(|it| reader.choice(it, "direction", &AXES.map(|it| it.0)));
    GripPlan {
        at: at.iter().any(Option::is_some).then(|| at.map(|it| it.unwrap_or(0.0) as f32).into()),
        handle: along.map(|index| AXES[index].1),
    }
}
