//! Reads `[on]`.

use super::{behaviours, named_minds};
use crate::formulas::context::{Context, POSITIVE};
use crate::reader::{Reader, Table};
use crate::steps::{Owner, Script};
use crate::syntax::tree::Node;
use liveling_formula::{Dims, Expr, Tick, Type};
use liveling_sim::mind::{ACTOR, BEGAN, FINISHED, OTHER, Reaction, Trigger, WHAT, Watcher};

/// The engine gives an event of this name, in a world that gives none of its own.
pub(crate) const FAILED: &str = "failed";

pub(crate) fn read<'t>(reader: &mut Reader<'t>, rules: Option<&'t Node>) {
    for entry in [reader.named(rules), named_minds::parts_of_minds(reader, "on")].concat() {
        let of_event = entry.node.get("event").is_some();
        let other: &[&str] = if of_event { &["near", "for", "every"] } else { &["aimed"] };
        let table = reader.table_without(&entry.node, "rule", other);
        let context = match (named_minds::context_of_part(reader, entry), table.get("who")) {
            (Some(of_mind), None) => of_mind,
            (of_mind, _) => {
                let who = reader.required(table, "who");
                Context {
                    bindings: of_mind.unwrap_or_default().bindings,
                    ..reader.context_for(who)
                }
            }
        };
        let (trigger, context) = if of_event {
            read_event(reader, table, context)
        } else {
            read_watcher(reader, table, context)
        };

        let steps = reader.required(table, "steps");
        let locals = 2 + usize::from(context.binding("what").is_some());
        let mut script = Script::new(reader, &context, Owner::BackgroundTask, locals)
            .of_table(format!("on.{}", entry.key));
        let when =
            table.get("when").filter(|_| of_event).map(|when| script.formula(when, &Type::Truth));
        let mut steps = script.block(steps);
        if let Some(when) = when {
            steps = script.guarded(when, steps, None);
        }
        let program = script.finish(steps, None);
        let name = entry.key.clone();
        reader.rules.reactions.push(Reaction { name, who: context.me, trigger, program });
    }
}

fn read_event(reader: &mut Reader, table: Table, mut context: Context) -> (Trigger, Context) {
    for node in table.get("event").map_or(&[][..], Node::items) {
        if let Some(name) = reader.text(node) {
            let event = reader.symbol(name);
            if [BEGAN, FINISHED].contains(&event) || name == FAILED {
                context =
                    context.with("what", Expr::Local(WHAT), behaviours::any_behaviour(reader));
            }
            reader.usage.awaited.push((event, node.place, reader.rules.reactions.len() as u16));
        }
    }
    let anyone = Type::Being(reader.every_kind());
    // The range is worked out for whoever makes the event, who may be of any kind.
    let maker = Context { lenient: true, ..Context::of(reader.every_kind()) };
    let within =
        table.get("within").map(|within| reader.measure(within, &maker, Dims::LENGTH, POSITIVE));
    reader.usage.searched.extend(within.as_ref().map(|_| context.me));
    let context = context.with("other", Expr::Local(OTHER), anyone.clone()).with(
        "actor",
        Expr::Local(ACTOR),
        anyone,
    );
    if !reader.switch(table.get("aimed")) {
        return (Trigger::Event { within }, context);
    }
    if let Some(within) = table.get("within") {
        reader.fail(within.place, "an `aimed` event reaches its second party at any distance");
    }
    (Trigger::Aimed, context)
}

fn read_watcher(reader: &mut Reader, table: Table, mut context: Context) -> (Trigger, Context) {
    let mut near = None;
    if let Some(node) = table.get("near") {
        let kinds = reader.kinds(node);
        let within = reader
            .required(table, "within")
            .map(|within| reader.measure(within, &context, Dims::LENGTH, POSITIVE));
        reader.usage.searched.extend(kinds);
        context = context.with("other", Expr::Local(OTHER), kinds.map_or(Type::Any, Type::Being));
        near = kinds.zip(within);
    } else if let Some(within) = table.get("within") {
        reader.fail(within.place, "`within` goes with `near` or with `event`");
    }
    let repeats = table.get("when").is_none() && table.get("near").is_none();
    if repeats && table.get("every").is_none() && table.0.is_table() {
        reader.fail(
            table.0.place,
            "this needs something to set it off: `event`, `when`, `near` or `every`",
        );
    }
    let when = table.get("when").map(|when| reader.condition(when, &context));
    let (pair, own) =
        when.map_or_else(Default::default, |when| when.split(&|term| term.reads_local(OTHER)));
    let every = table
        .get("every")
        .and_then(|every| reader.number(every, Dims::TIME, [0.03, f64::INFINITY]));
    let held = table
        .get("for")
        .map_or(Expr::constant(0.0), |held| reader.measure(held, &context, Dims::TIME, POSITIVE));
    let every = every.map_or(1, |seconds| Tick(0).after(seconds).0);
    (Trigger::Watch(Watcher { every, own, near, pair, held, repeats }), context)
}
