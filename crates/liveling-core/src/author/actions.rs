//! Reads `[actions]`.

use super::context::Context;
use super::reader::Reader;
use super::steps::{Owner, Script};
use super::tree::{Entry, Node};
use crate::formula::{Expr, Type};
use crate::mind::{ActionParam, ActionPlan, Deed, ProgramId, Step};
use crate::world::{Input, LONGEST_TEXT};

const KEYS: &[&str] = &[
    "steps", "who", "label", "takes", "when", "tell", "quiet", "refusal", "confirm", "guests",
    "at_once",
];
const PARAM_KEYS: &[&str] = &["type", "range", "optional", "label", "longest", "lines"];
const MOST_ARGUMENTS: usize = 16;

impl<'t> Reader<'t> {
    /// Reads who may do each action and what it takes, which the steps that use it need to know.
    pub(super) fn read_action_heads(&mut self, actions: Option<&'t Node>) {
        self.actions = self.named(actions);
        for entry in self.actions.clone() {
            if Input::BUILT_IN.contains(&entry.key.as_str()) {
                self.fail(
                    entry.place,
                    format!("every world already has the action `{}`", entry.key),
                );
            }
            let table = self.table(&entry.node, KEYS);
            let visitors = self.designs[self.rules.visitor.index()].family;
            let who = table.get("who").map_or(visitors, |who| self.context_for(Some(who)).me);
            let params: Vec<_> =
                self.named(table.get("takes")).into_iter().map(|param| self.param(param)).collect();
            if params.len() > MOST_ARGUMENTS {
                self.fail(
                    entry.place,
                    format!("an action takes at most {MOST_ARGUMENTS} arguments"),
                );
            }
            let label = self.label(&entry.key, table.get("label"));
            let confirm = self.plain_text(table.get("confirm"));
            let guests = table.get("guests").map(|node| self.switch(Some(node)));
            // Left for the step, an action that was accepted might find that its `when` no longer holds.
            let at_once = self.switch(table.get("at_once")) || table.get("refusal").is_some();
            self.rules.actions.push(ActionPlan {
                name: entry.key.clone(),
                label,
                who,
                params,
                confirm,
                guests,
                gate: None,
                at_once,
                program: ProgramId(0),
            });
        }
    }

    /// A type, or a table with a `type`.
    fn param(&mut self, entry: &Entry) -> ActionParam {
        if ["time", "visitor", "action"].contains(&entry.key.as_str()) {
            self.fail(
                entry.place,
                format!("every input already has `{}`, so it cannot name an argument", entry.key),
            );
        }
        let table = entry.node.is_table().then(|| self.table(&entry.node, PARAM_KEYS));
        let node = table.map_or(Some(&entry.node), |table| self.required(table, "type"));
        let (of, range, whole) = node
            .map(|node| self.type_named(node))
            .map_or((Type::Any, None, false), |s| (s.of, s.range, s.whole));
        if of == Type::Handle {
            self.fail(entry.place, "an action cannot take a handle");
        }
        let range = entry.node.get("range").and_then(|range| self.range(range, &of)).or(range);
        let (name, node) = (entry.key.clone(), &entry.node);
        let label = self.plain_text(node.get("label")).unwrap_or_else(|| name.replace('_', " "));
        if let Some(key) = node.get("longest").or(node.get("lines")).filter(|_| of != Type::Text) {
            self.fail(key.place, "only a text has `longest` or `lines`");
        }
        let longest = node.get("longest").and_then(|n| self.whole(n, [1.0, LONGEST_TEXT as f64]));
        let longest = longest.unwrap_or(LONGEST_TEXT);
        let (optional, lines) = (self.switch(node.get("optional")), self.switch(node.get("lines")));
        ActionParam { name, label, of, range, whole, optional, longest, lines }
    }

    pub(super) fn read_action_steps(&mut self) {
        for (index, entry) in self.actions.clone().into_iter().enumerate() {
            let action = &self.rules.actions[index];
            let params = action.params.iter().zip(0..);
            let context = params.fold(Context::of(action.who), |context, (param, slot)| {
                context.with(&param.name, Expr::Local(slot), param.of.clone())
            });
            let beings = action
                .params
                .iter()
                .zip(0..)
                .filter(|(param, _)| matches!(param.of, Type::Being(_)));
            let (about, locals) =
                (beings.map(|(_, slot)| Expr::Local(slot)).collect(), action.params.len());
            let (event, node) = (self.symbol(&entry.key), &entry.node);
            self.usage.emitted.push(event);
            let telling = self.telling(node.get("tell"), node.get("quiet"), &context);
            let when = node.get("when").map(|when| self.condition(when, &context));
            let refusal = self.telling(node.get("refusal"), None, &context);
            let gate =
                refusal.map(|refusal| (when.clone().unwrap_or(Expr::constant(true)), refusal));
            self.rules.actions[index].gate = gate;

            let mut script = Script::new(self, &context, Owner::Errand, locals)
                .of_table(format!("actions.{}", entry.key));
            let steps = vec![
                Step::Deed(Deed::Emit { event, about, telling }),
                script.block(node.get("steps")),
            ];
            let mut steps = script.sequence(steps);
            if let Some(when) = when {
                steps = script.guarded(when, steps, None);
            }
            self.rules.actions[index].program = script.finish(steps, None);
        }
    }
}
