//! Reads a kind's `door`.

use super::navigation::{self, BUILT};
use crate::formulas::context::Context;
use crate::reader::{Reader, Table};
use liveling_formula::{Dims, Expr, KindId, KindSet, Type};
use liveling_recipes::{ParamFormula, Setting};
use liveling_sim::motion::Mover;
use liveling_sim::motion::doors::{DoorRule, WALKER};
use liveling_view::BodyPlan;

/// Its width and height, in metres.
const USUAL_DOOR: [f32; 2] = [1.2, 2.1];

pub(crate) fn read(
    reader: &mut Reader,
    kind: Table,
    id: KindId,
    mover: &Mover,
) -> Option<DoorRule> {
    let node = kind.get("door").filter(|node| node.is_table() || reader.switch(Some(node)))?;
    navigation::needs_navigation(reader, node, "a door");
    if mover.moves || reader.rules.solids.contains(id) {
        reader.fail(
            node.place,
            "a door stays put and is walked through, so it has no `top_speed` and is not `solid`",
        );
    }
    let table = node.is_table().then(|| reader.table(node, "door"));
    let given = |key| table?.get(key);
    let [width, height] = ["width", "height"]
        .map(|key| navigation::read_single(reader, given(key), Dims::LENGTH, BUILT));
    let context = Context::of(KindSet::of(id));
    let asked =
        context.clone().with("walker", Expr::Local(WALKER), Type::Being(reader.every_kind()));
    let [open, locked] = [("open", context), ("locked", asked)].map(|(key, context)| {
        given(key).map_or(Expr::constant(false), |it| reader.condition(it, &context))
    });
    let drawn = reader.markers.as_ref().and_then(|markers| markers.piece(id));
    let usual = drawn.map_or(USUAL_DOOR, |(_, piece)| {
        [piece.size.x, piece.size.y].map(|it| it.clamp(BUILT[0] as f32, BUILT[1] as f32))
    });
    Some(DoorRule {
        width: width.unwrap_or(usual[0]),
        height: height.unwrap_or(usual[1]),
        open,
        locked,
        opaque: given("opaque").is_none_or(|it| reader.switch(Some(it))),
    })
}

/// A leaf of its size, for a door that has no `body`.
pub(crate) fn usual_body(reader: &Reader, door: &DoorRule) -> Option<BodyPlan> {
    let recipe = *reader.recipes.iter().find(|recipe| recipe.name == "door")?;
    let sizes = [("length", door.width), ("height", door.height)];
    let settings =
        sizes.map(|(name, metres)| (name, ParamFormula::Fixed(Setting::Number(metres)))).into();
    Some(BodyPlan { recipe, settings, channels: Vec::new(), style: None })
}
