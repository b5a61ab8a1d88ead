//! Reads what only a flat world draws: its grid and trails, and how each sprite shines.

use super::context::Context;
use super::reader::{Reader, Table};
use super::tree::Node;
use crate::body::Colour;
use crate::formula::{Dims, Expr, Type};
use crate::view::Shine;
use crate::world::BodyPlan;

const OF_LOOK: [&str; 2] = ["grid", "trails"];
const OF_BODY: [&str; 4] = ["tint", "scale", "brightness", "trail"];

impl Reader<'_> {
    /// The keys of `[look]` that this file reads.
    pub(super) fn flat_look_keys(&self) -> &'static [&'static str] {
        if self.rules.flat { &OF_LOOK } else { &[] }
    }

    pub(super) fn read_flat_look(&mut self, look: Table) {
        let trails = look.get("trails").and_then(|it| self.number(it, Dims::TIME, [0.0, 60.0]));
        self.rules.look.trails = trails.unwrap_or(0.0) as f32;
        let grid = look.get("grid").filter(|grid| !grid.is_off());
        self.rules.look.grid = grid.and_then(|grid| {
            let table = self.table(grid, &["every", "colour"]);
            let (every, colour) = (self.required(table, "every"), self.required(table, "colour"));
            let every = every.and_then(|every| self.number(every, Dims::LENGTH, [0.01, 1e5]));
            let colour = colour.and_then(|colour| self.fixed(colour, &Type::Colour));
            Some((every? as f32, colour?.colour()))
        });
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
        let tint = node.get("tint").map(|tint| self.formula(tint, &context, &Type::Colour));
        let tint = tint.unwrap_or(Expr::constant(Colour([255; 3])));
        Some(BodyPlan { shine: Some(Shine { tint, amounts }), ..plan })
    }
}
