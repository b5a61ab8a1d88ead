//! Reads what only a flat world draws: its grid, trails, light and scenery, and how each sprite
//! shines.

use super::context::Context;
use super::reader::{Reader, Table};
use super::tree::{Item, Node};
use crate::body::Colour;
use crate::formula::{Dims, Expr, Type};
use crate::view::{FlatLook, Piece, Shine};
use crate::world::BodyPlan;

const OF_LOOK: [&str; 5] = ["grid", "trails", "pixelated", "light", "scenery"];
const OF_BODY: [&str; 6] = ["tint", "scale", "brightness", "trail", "pace", "layer"];
/// Each copy of scenery is placed again for every frame, and may have a sprite of its own.
const MOST_COPIES: usize = 400;
/// The widest texture that every browser must accept.
const MOST_PIXELS: f32 = 2048.0;

impl Reader<'_> {
    /// The keys of `[look]` that this file reads.
    pub(super) fn flat_look_keys(&self) -> &'static [&'static str] {
        if self.rules.flat { &OF_LOOK } else { &[] }
    }

    pub(super) fn read_flat_look(&mut self, look: Table) {
        if !self.rules.flat {
            return;
        }
        let trails = look.get("trails").and_then(|it| self.number(it, Dims::TIME, [0.0, 60.0]));
        let grid = look.get("grid").filter(|grid| !grid.is_off()).and_then(|grid| {
            let table = self.table(grid, &["every", "colour"]);
            let (every, colour) = (self.required(table, "every"), self.required(table, "colour"));
            let every = every.and_then(|every| self.number(every, Dims::LENGTH, [0.01, 1e5]));
            let colour = colour.and_then(|colour| self.fixed(colour, &Type::Colour));
            Some((every? as f32, colour?.colour()))
        });
        let pixelated = self.switch(look.get("pixelated"));
        if pixelated && self.rules.ground.size.max_element() > MOST_PIXELS {
            let place = look.get("pixelated").unwrap_or(look.0).place;
            self.fail(place, format!("a pixelated canvas is at most {MOST_PIXELS} px each way"));
        }
        self.observing(|reader| {
            let light = look.get("light").filter(|light| !light.is_off());
            let light = light.map(|it| reader.formula(it, &Context::default(), &Type::Colour));
            let (scenery, trails) = (reader.pieces(look.get("scenery")), trails.unwrap_or(0.0));
            reader.rules.flat_look =
                FlatLook { grid, trails: trails as f32, pixelated, light, scenery };
        });
    }

    fn pieces(&mut self, node: Option<&Node>) -> Vec<Piece> {
        let (mut pieces, mut copies) = (Vec::new(), 0);
        for entry in self.named(node) {
            let Some(piece) = self.piece(&entry.node) else { continue };
            copies += piece.places.len();
            if copies > MOST_COPIES {
                self.fail(entry.place, format!("scenery has at most {MOST_COPIES} copies in all"));
                break;
            }
            pieces.push(piece);
        }
        pieces
    }

    fn piece(&mut self, node: &Node) -> Option<Piece> {
        let table = self.table(node, &["body", "at", "count"]);
        let context = Context::default().with("index", Expr::Local(0), Type::PLAIN);
        let (body, at) = (self.required(table, "body"), self.required(table, "at"));
        let count = table.get("count").and_then(|it| self.whole(it, [0.0, MOST_COPIES as f64]));
        let (body, at) = (self.body_of_kind(body?, &context)?, at?);
        let is_list = at.items().iter().any(|item| matches!(item.item, Item::List(_)));
        let points = if is_list { at.items() } else { std::slice::from_ref(at) };
        let points: Vec<_> =
            points.iter().map(|point| self.formula(point, &context, &Type::POINT)).collect();
        let places = points.iter().cycle().take(count.unwrap_or(points.len())).cloned().collect();
        Some(Piece { body, places })
    }

    /// A kind's `body`, which in a flat world has keys besides its recipe's.
    pub(super) fn body_of_kind(&mut self, node: &Node, context: &Context) -> Option<BodyPlan> {
        if !self.rules.flat {
            return self.body(node, context, &[]);
        }
        let (plan, context) = (self.body(node, context, &OF_BODY)?, context.clone().in_view());
        let mut amount = |key, usual: f64| {
            let range = [0.0, Shine::MOST.into()];
            let given = node.get(key).map(|node| self.measure(node, &context, Dims::PLAIN, range));
            given.unwrap_or(Expr::constant(usual))
        };
        let amounts = [amount("scale", 1.0), amount("brightness", 1.0), amount("trail", 0.0)];
        let pace = amount("pace", 1.0);
        let tint = node.get("tint").map(|tint| self.formula(tint, &context, &Type::Colour));
        let tint = tint.unwrap_or(Expr::constant(Colour([255; 3])));
        let layer = node.get("layer").and_then(|it| self.number(it, Dims::PLAIN, [-100.0, 100.0]));
        let layer = layer.unwrap_or(0.0).round() as i32;
        Some(BodyPlan { shine: Some(Shine { tint, amounts, pace, layer }), ..plan })
    }
}
