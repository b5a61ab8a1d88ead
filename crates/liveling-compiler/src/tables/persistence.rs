//! Reads `real_time`, `saved`, `kept`, `public` and `[away]`.

use crate::reader::{Reader, Table};
use crate::steps::{Owner, Script};
use crate::syntax::tree::Node;
use liveling_formula::{Expr, Type};
use liveling_sim::world::{AwayRule, Persistence, Stage};

pub(crate) fn read(reader: &mut Reader, world: Table) {
    let [kept, public] = ["kept", "public"].map(|key| {
        let node = world.get(key).filter(|node| !node.is_off());
        node.and_then(|node| reader.kinds(node)).unwrap_or_default()
    });
    let rules = reader.named(world.get("away"));
    reader.rules.persistence = Persistence {
        real_time: reader.switch(world.get("real_time")),
        saved: reader.switch(world.get("saved")),
        kept,
        private: kept.without(public),
        away: rules.into_iter().map(|rule| away_rule(reader, &rule.key, &rule.node)).collect(),
    };
}

fn away_rule(reader: &mut Reader, name: &str, node: &Node) -> AwayRule {
    let table = reader.table(node, "away");
    let at = table.get("at").and_then(|at| reader.word(at, "end of a gap", "end"));
    let stage =
        at.map_or(Stage::EachSpan, |at| if at == "start" { Stage::Start } else { Stage::End });
    let running = reader.switch(table.get("running"));
    if let Some(node) = table.get("running").filter(|_| running && stage == Stage::EachSpan) {
        reader.fail(node.place, "a running world has no spans, so `running` needs `at`");
    }
    let who = reader.required(table, "who");
    let mut context = reader.context_for(who).with("gap", Expr::Local(2), Type::TIME);
    if stage == Stage::EachSpan {
        context = context.with("span", Expr::Local(1), Type::TIME);
    }
    let steps = reader.required(table, "steps");
    let mut script =
        Script::new(reader, &context, Owner::Cleanup, 3).of_table(format!("away.{name}"));
    let when = table.get("when").map(|when| script.formula(when, &Type::Truth));
    let mut steps = script.block(steps);
    if let Some(when) = when {
        steps = script.guarded(when, steps, None);
    }
    AwayRule { who: context.me, stage, running, program: script.finish(steps, None) }
}
