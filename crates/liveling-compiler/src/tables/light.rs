//! Reads a kind's `light`.

use crate::formulas::context::Context;
use crate::reader::{Reader, Table};
use liveling_formula::{Colour, Dims, Expr, Type};
use liveling_view::LightPlan;

const LAMPLIGHT: Colour = Colour([0xff, 0xc8, 0x78]);
/// In metres.
const USUAL_RANGE: f64 = 6.0;

pub(crate) fn read(reader: &mut Reader, kind: Table, context: &Context) -> Option<LightPlan> {
    let node = kind.get("light").filter(|node| !node.is_off())?;
    let table = reader.table(node, "light");
    if reader.rules.flat {
        reader.fail(node.place, "a `canvas` cannot have a `light`");
    }
    let mut length = |key, range, usual| {
        table.get(key).and_then(|it| reader.number(it, Dims::LENGTH, range)).unwrap_or(usual) as f32
    };
    let (range, [up, ahead]) = (
        length("range", [0.1, 100.0], USUAL_RANGE),
        ["up", "ahead"].map(|key| length(key, [-100.0, 100.0], 0.0)),
    );
    Some(LightPlan {
        range,
        up,
        ahead,
        colour: table
            .get("colour")
            .map_or(Expr::constant(LAMPLIGHT), |it| reader.formula(it, context, &Type::Colour)),
        when: table.get("when").map_or(Expr::constant(true), |it| reader.condition(it, context)),
    })
}
