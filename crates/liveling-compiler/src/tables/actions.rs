//! Reads `[actions]`.

use super::{dials, field_types};
use crate::formulas::context::Context;
use crate::formulas::templates;
use crate::reader::Reader;
use crate::steps::{Owner, Script};
use crate::syntax::braces;
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{Expr, Type};
use liveling_sim::mind::{ActionParam, ActionPlan, InstantStep, ProgramId, Step};
use liveling_sim::world::LONGEST_TEXT;
use liveling_sim::world::input::BUILT_IN_ACTIONS;

const MOST_ARGUMENTS: usize = 16;

/// Reads who may do each action and what it takes, which the steps that use it need to know.
pub(crate) fn read_action_heads<'t>(reader: &mut Reader<'t>, actions: Option<&'t Node>) {
    reader.actions = reader.named(actions);
    for entry in reader.actions.clone() {
        if BUILT_IN_ACTIONS.contains(&entry.key.as_str()) {
            reader.fail(entry.place, format!("every world already has the action `{}`", entry.key));
        }
        let table = reader.table(&entry.node, "action");
        let visitors = reader.kind_defs[reader.rules.visitor.index()].family;
        let who = table.get("who").map_or(visitors, |who| reader.context_for(Some(who)).me);
        let params: Vec<_> = reader
            .named(table.get("takes"))
            .into_iter()
            .map(|param| read_param(reader, param))
            .collect();
        if params.len() > MOST_ARGUMENTS {
            reader.fail(entry.place, format!("an action takes at most {MOST_ARGUMENTS} arguments"));
        }
        let label = dials::read_label(reader, &entry.key, table.get("label"));
        let confirm = braces::plain_text(reader, table.get("confirm"));
        let guests = table.get("guests").map(|node| reader.switch(Some(node)));
        // Left for the step, an action that was accepted might find that its `when` no longer holds.
        let at_once = reader.switch(table.get("at_once")) || table.get("refusal").is_some();
        reader.rules.actions.push(ActionPlan {
            name: entry.key.clone(),
            label,
            who,
            params,
            confirm,
            guests,
            when: None,
            refusal: None,
            at_once,
            program: ProgramId(0),
        });
    }
}

/// A type, or a table with a `type`.
fn read_param(reader: &mut Reader, entry: &Entry) -> ActionParam {
    if ["time", "visitor", "action"].contains(&entry.key.as_str()) {
        reader.fail(
            entry.place,
            format!("every input already has `{}`, so it cannot name an argument", entry.key),
        );
    }
    let table = entry.node.is_table().then(|| reader.table(&entry.node, "argument"));
    let node = table.map_or(Some(&entry.node), |table| reader.required(table, "type"));
    let (of, range, whole) = node
        .map(|node| field_types::type_named(reader, node))
        .map_or((Type::Any, None, false), |s| (s.of, s.range, s.whole));
    if of == Type::Handle {
        reader.fail(entry.place, "an action cannot take a handle");
    }
    let range = entry.node.get("range").and_then(|range| reader.range(range, &of)).or(range);
    let (name, node) = (entry.key.clone(), &entry.node);
    let label =
        braces::plain_text(reader, node.get("label")).unwrap_or_else(|| name.replace('_', " "));
    if let Some(key) = node.get("longest").or(node.get("lines")).filter(|_| of != Type::Text) {
        reader.fail(key.place, "only a text has `longest` or `lines`");
    }
    let longest = node.get("longest").and_then(|n| reader.whole(n, [1.0, LONGEST_TEXT as f64]));
    let longest = longest.unwrap_or(LONGEST_TEXT);
    let (optional, lines) = (reader.switch(node.get("optional")), reader.switch(node.get("lines")));
    ActionParam { name, label, of, range, whole, optional, longest, lines }
}

pub(crate) fn read_action_steps(reader: &mut Reader) {
    for (index, entry) in reader.actions.clone().into_iter().enumerate() {
        let action = &reader.rules.actions[index];
        let params = action.params.iter().zip(0..);
        let context = params.fold(Context::of(action.who), |context, (param, slot)| {
            context.with(&param.name, Expr::Local(slot), param.of.clone())
        });
        let beings =
            action.params.iter().zip(0..).filter(|(param, _)| matches!(param.of, Type::Being(_)));
        let (about, locals) =
            (beings.map(|(_, slot)| Expr::Local(slot)).collect(), action.params.len());
        let (event, node) = (reader.symbol(&entry.key), &entry.node);
        reader.usage.emitted.push(event);
        let template =
            templates::read_telling(reader, node.get("tell"), node.get("quiet"), &context);
        let when = node.get("when").map(|when| reader.condition(when, &context));
        let refusal = templates::read_telling(reader, node.get("refusal"), None, &context);
        let action = &mut reader.rules.actions[index];
        (action.when, action.refusal) = (when.clone(), refusal);

        let mut script = Script::new(reader, &context, Owner::BackgroundTask, locals)
            .of_table(format!("actions.{}", entry.key));
        let steps = vec![
            Step::InstantStep(InstantStep::Emit { event, about, template }),
            script.block(node.get("steps")),
        ];
        let mut steps = script.sequence(steps);
        if let Some(when) = when {
            steps = script.guarded(when, steps, None);
        }
        reader.rules.actions[index].program = script.finish(steps, None);
    }
}
