//! Reads `[on]`.

use super::context::{Context, POSITIVE};
use super::reader::{Reader, Table};
use super::steps::{Owner, Script};
use super::tree::Node;
use crate::formula::{Dims, Expr, Type};
use crate::mind::{ACTOR, BEGAN, FINISHED, OTHER, Reaction, Trigger, WHAT, Watcher};
use crate::world::Tick;

impl<'t> Reader<'t> {
    pub(super) fn read_reactions(&mut self, rules: Option<&'t Node>) {
        for entry in [self.named(rules), self.parts_of_minds("on")].concat() {
            let of_event = entry.node.get("event").is_some();
            let keys: &[&str] = if of_event { &["aimed"] } else { &["near", "for", "every"] };
            let table = self
                .table(&entry.node, &[&["who", "event", "when", "within", "steps"], keys].concat());
            let context = match (self.context_of_part(entry), table.get("who")) {
                (Some(of_mind), None) => of_mind,
                (of_mind, _) => {
                    let who = self.required(table, "who");
                    Context {
                        bindings: of_mind.unwrap_or_default().bindings,
                        ..self.context_for(who)
                    }
                }
            };
            let (trigger, context) =
                if of_event { self.event(table, context) } else { self.watcher(table, context) };

            let steps = self.required(table, "steps");
            let locals = 2 + usize::from(context.binding("what").is_some());
            let mut script = Script::new(self, &context, Owner::Errand, locals)
                .of_table(format!("on.{}", entry.key));
            let when = table
                .get("when")
                .filter(|_| of_event)
                .map(|when| script.formula(when, &Type::Truth));
            let mut steps = script.block(steps);
            if let Some(when) = when {
                steps = script.guarded(when, steps, None);
            }
            let program = script.finish(steps, None);
            let name = entry.key.clone();
            self.rules.reactions.push(Reaction { name, who: context.me, trigger, program });
        }
    }

    fn event(&mut self, table: Table, mut context: Context) -> (Trigger, Context) {
        for node in table.get("event").map_or(&[][..], Node::items) {
            if let Some(name) = self.text(node) {
                let event = self.symbol(name);
                if [BEGAN, FINISHED].contains(&event) {
                    context = context.with("what", Expr::Local(WHAT), self.any_doing());
                }
                self.usage.awaited.push((event, node.place, self.rules.reactions.len() as u16));
            }
        }
        let anyone = Type::Being(self.every_kind());
        // The range is worked out for whoever makes the event, who may be of any kind.
        let maker = Context { lenient: true, ..Context::of(self.every_kind()) };
        let within =
            table.get("within").map(|within| self.measure(within, &maker, Dims::LENGTH, POSITIVE));
        self.usage.searched.extend(within.as_ref().map(|_| context.me));
        let context = context.with("other", Expr::Local(OTHER), anyone.clone()).with(
            "actor",
            Expr::Local(ACTOR),
            anyone,
        );
        if !self.switch(table.get("aimed")) {
            return (Trigger::Event { within }, context);
        }
        if let Some(within) = table.get("within") {
            self.fail(within.place, "an `aimed` event reaches its second party at any distance");
        }
        (Trigger::Aimed, context)
    }

    fn watcher(&mut self, table: Table, mut context: Context) -> (Trigger, Context) {
        let mut near = None;
        if let Some(node) = table.get("near") {
            let kinds = self.kinds(node);
            let within = self
                .required(table, "within")
                .map(|within| self.measure(within, &context, Dims::LENGTH, POSITIVE));
            self.usage.searched.extend(kinds);
            context =
                context.with("other", Expr::Local(OTHER), kinds.map_or(Type::Any, Type::Being));
            near = kinds.zip(within);
        } else if let Some(within) = table.get("within") {
            self.fail(within.place, "`within` goes with `near` or with `event`");
        }
        let repeats = table.get("when").is_none() && table.get("near").is_none();
        if repeats && table.get("every").is_none() && table.0.is_table() {
            self.fail(
                table.0.place,
                "this needs something to set it off: `event`, `when`, `near` or `every`",
            );
        }
        let when = table.get("when").map(|when| self.condition(when, &context));
        let (pair, own) =
            when.map_or_else(Default::default, |when| when.split(&|term| term.reads_local(OTHER)));
        let every = table
            .get("every")
            .and_then(|every| self.number(every, Dims::TIME, [0.03, f64::INFINITY]));
        let held = table
            .get("for")
            .map_or(Expr::constant(0.0), |held| self.measure(held, &context, Dims::TIME, POSITIVE));
        let every = every.map_or(1, |seconds| Tick(0).after(seconds).0);
        (Trigger::Watch(Watcher { every, own, near, pair, held, repeats }), context)
    }
}
