//! Reads `real_time`, `saved`, `kept`, `public` and `[away]`.

use super::reader::{Reader, Table};
use super::steps::{Owner, Script};
use super::tree::Node;
use crate::formula::{Expr, Type};
use crate::world::{AwayRule, Keeping, Stage};

impl Reader<'_> {
    pub(super) fn read_keeping(&mut self, world: Table) {
        let [kept, public] = ["kept", "public"].map(|key| {
            let node = world.get(key).filter(|node| !node.is_off());
            node.and_then(|node| self.kinds(node)).unwrap_or_default()
        });
        let rules = self.named(world.get("away"));
        self.rules.keeping = Keeping {
            real_time: self.switch(world.get("real_time")),
            saved: self.switch(world.get("saved")),
            kept,
            private: kept.without(public),
            away: rules.into_iter().map(|rule| self.away_rule(&rule.key, &rule.node)).collect(),
        };
    }

    fn away_rule(&mut self, name: &str, node: &Node) -> AwayRule {
        let table = self.table(node, &["who", "at", "when", "steps"]);
        let at = table.get("at").and_then(|at| self.choice(at, "end of a gap", &["start", "end"]));
        let stage = at.map_or(Stage::EachSpan, |at| [Stage::Start, Stage::End][at]);
        let who = self.required(table, "who");
        let mut context = self.context_for(who).with("gap", Expr::Local(2), Type::TIME);
        if stage == Stage::EachSpan {
            context = context.with("span", Expr::Local(1), Type::TIME);
        }
        let steps = self.required(table, "steps");
        let mut script =
            Script::new(self, &context, Owner::Cleanup, 3).of_table(format!("away.{name}"));
        let when = table.get("when").map(|when| script.formula(when, &Type::Truth));
        let mut steps = script.block(steps);
        if let Some(when) = when {
            steps = script.guarded(when, steps, None);
        }
        AwayRule { who: context.me, stage, program: script.finish(steps, None) }
    }
}
