//! Reads what only a flat world draws: its grid, trails, light and scenery, and how each sprite
//! shines.

use super::body;
use crate::formulas::context::Context;
use crate::language;
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Item, Node};
use liveling_formula::{Colour, Dims, Expr, Type};
use liveling_view::{BodyPlan, FlatLook, Piece, SpriteStyle};

/// The keys of `[look]` that this file reads.
pub(crate) const OF_LOOK: [&str; 5] = ["grid", "trails", "pixelated", "light", "scenery"];

/// Each copy of scenery is placed again for every frame, and may have a sprite of its own.
const MOST_COPIES: usize = 400;
/// The widest texture that every browser must accept.
const MOST_PIXELS: f32 = 2048.0;

pub(crate) fn read_flat_look(reader: &mut Reader, look: Table) {
    if !reader.rules.flat {
        return;
    }
    let trails = look.get("trails").and_then(|it| reader.number(it, Dims::TIME, [0.0, 60.0]));
    let grid = look.get("grid").filter(|grid| !grid.is_off()).and_then(|grid| {
        let table = reader.table(grid, "grid");
        let (every, colour) = (reader.required(table, "every"), reader.required(table, "colour"));
        let every = every.and_then(|every| reader.number(every, Dims::LENGTH, [0.01, 1e5]));
        let colour = colour.and_then(|colour| reader.fixed(colour, &Type::Colour));
        Some((every? as f32, colour?.colour()))
    });
    let pixelated = reader.switch(look.get("pixelated"));
    if pixelated && reader.rules.ground.size.max_element() > MOST_PIXELS {
        let place = look.get("pixelated").unwrap_or(look.0).place;
        reader.fail(place, format!("a pixelated canvas is at most {MOST_PIXELS} px each way"));
    }
    reader.observing(|reader| {
        let light = look.get("light").filter(|light| !light.is_off());
        let light = light.map(|it| reader.formula(it, &Context::default(), &Type::Colour));
        let (scenery, trails) = (read_pieces(reader, look.get("scenery")), trails.unwrap_or(0.0));
        reader.presentation.flat_look =
            FlatLook { grid, trails: trails as f32, pixelated, light, scenery };
    });
}

fn read_pieces(reader: &mut Reader, node: Option<&Node>) -> Vec<Piece> {
    let (mut pieces, mut copies) = (Vec::new(), 0);
    for entry in reader.named(node) {
        let Some(piece) = read_piece(reader, &entry.node) else { continue };
        copies += piece.places.len();
        if copies > MOST_COPIES {
            reader.fail(entry.place, format!("scenery has at most {MOST_COPIES} copies in all"));
            break;
        }
        pieces.push(piece);
    }
    pieces
}

fn read_piece(reader: &mut Reader, node: &Node) -> Option<Piece> {
    let table = reader.table(node, "scenery");
    let context = Context::default().with("index", Expr::Local(0), Type::PLAIN);
    let (body, at) = (reader.required(table, "body"), reader.required(table, "at"));
    let count = table.get("count").and_then(|it| reader.whole(it, [0.0, MOST_COPIES as f64]));
    let (body, at) = (body_of_kind(reader, body?, &context)?, at?);
    let is_list = at.items().iter().any(|item| matches!(item.item, Item::List(_)));
    let points = if is_list { at.items() } else { std::slice::from_ref(at) };
    let points: Vec<_> =
        points.iter().map(|point| reader.formula(point, &context, &Type::POINT)).collect();
    let places = points.iter().cycle().take(count.unwrap_or(points.len())).cloned().collect();
    Some(Piece { body, places })
}

/// A kind's `body`, which in a flat world has keys besides its recipe's.
pub(crate) fn body_of_kind(
    reader: &mut Reader,
    node: &Node,
    context: &Context,
) -> Option<BodyPlan> {
    if !reader.rules.flat {
        return body::read_body(reader, node, context, &["make"]);
    }
    let (plan, context) = (
        body::read_body(reader, node, context, &language::keys("body"))?,
        context.clone().in_view(),
    );
    let mut amount = |key, usual: f64| {
        let range = [0.0, SpriteStyle::MOST.into()];
        let given = node.get(key).map(|node| reader.measure(node, &context, Dims::PLAIN, range));
        given.unwrap_or(Expr::constant(usual))
    };
    let amounts = [amount("scale", 1.0), amount("brightness", 1.0), amount("trail", 0.0)];
    let pace = amount("pace", 1.0);
    let tint = node.get("tint").map(|tint| reader.formula(tint, &context, &Type::Colour));
    let tint = tint.unwrap_or(Expr::constant(Colour([255; 3])));
    let layer = node.get("layer").and_then(|it| reader.number(it, Dims::PLAIN, [-100.0, 100.0]));
    let layer = layer.unwrap_or(0.0).round() as i32;
    Some(BodyPlan { style: Some(SpriteStyle { tint, amounts, pace, layer }), ..plan })
}
