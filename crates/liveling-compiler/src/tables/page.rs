//! Reads `[page]`.

use super::{dials, report};
use crate::formulas::context::Context;
use crate::formulas::templates;
use crate::reader::Reader;
use crate::syntax::braces;
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{Expr, KindSet, Type};
use liveling_view::{Emote, Layout, ListPlan, Pointer, Readout};

const GESTURES: [(&str, Pointer); 3] =
    [("click", Pointer::Click), ("move", Pointer::Move), ("leave", Pointer::Leave)];

pub(crate) fn read(reader: &mut Reader, node: Option<&Node>) {
    let Some(node) = node else { return };
    let table = reader.table(node, "page");
    // Anyone can be selected, and a row is left out for a kind that lacks its field.
    let anyone = Context { lenient: true, ..Context::of(reader.every_kind()).in_view() };
    reader.presentation.page = Layout {
        counters: read_readouts(reader, table.get("counters"), &Context::default()),
        card: read_readouts(reader, table.get("card"), &anyone),
        lists: reader
            .named(table.get("lists"))
            .into_iter()
            .map(|list| read_list(reader, list))
            .collect(),
        on_card: table.get("on_card").map(|node| on_card(reader, node)).unwrap_or_default(),
        keys: table.get("keys").map(|keys| key_bindings(reader, keys)).unwrap_or_default(),
        pointer: table.get("pointer").map(|node| read_gestures(reader, node)).unwrap_or_default(),
        symbols: symbols_of_actions(reader, table.get("symbols")),
        help: (table.get("help").into_iter().flat_map(Node::items))
            .filter_map(|paragraph| braces::plain_text(reader, Some(paragraph)))
            .collect(),
        selects: (table.get("selects").map(|events| report::recorded_events(reader, events)))
            .unwrap_or_default(),
        wordless: reader.switch(table.get("wordless")),
        dials_open: reader.switch(table.get("dials_open")),
        download: reader.switch(table.get("download")),
    };
}

fn read_readouts(reader: &mut Reader, node: Option<&Node>, context: &Context) -> Vec<Readout> {
    reader.named(node).into_iter().map(|entry| read_readout(reader, entry, context)).collect()
}

/// A formula, a list of them, or a table with either as its `value` or with a sentence.
fn read_readout(
    reader: &mut Reader,
    Entry { key, node, .. }: &Entry,
    context: &Context,
) -> Readout {
    let table = node.is_table().then(|| reader.table(node, "readout"));
    let template = templates::read_telling(reader, node.get("tell"), None, context);
    let value = match table {
        Some(table) if template.is_some() => table.get("value"),
        Some(table) => reader.required(table, "value"),
        None => Some(node),
    };
    let formulas = value.into_iter().flat_map(Node::items);
    let typed = formulas.map(|formula| reader.typed(formula, context, &Type::Any));
    let values: Vec<_> = typed.map(|typed| (typed.expr, typed.of)).collect();
    let bar = node.get("bar").and_then(|bar| {
        let range = reader.range(bar, &values.first()?.1)?;
        if range[0] == range[1] {
            reader.fail(bar.place, "the two ends of a bar must differ");
        }
        Some(range)
    });
    let label = braces::plain_text(reader, node.get("label")).unwrap_or(key.replace('_', " "));
    let under = node.get("under").and_then(|under| reader.text(under)).map(String::from);
    let when = node.get("when").map(|when| reader.condition(when, context));
    Readout { label, under, when, values, template, bar }
}

fn read_list(reader: &mut Reader, Entry { key, node, .. }: &Entry) -> ListPlan {
    let table = reader.table(node, "list");
    let who = reader.required(table, "who");
    let context = reader.context_for(who);
    let by = table.get("by").map_or(Expr::NONE, |by| {
        let typed = reader.typed(by, &context, &Type::Any);
        if !matches!(typed.of, Type::Number(_) | Type::Date | Type::Any) {
            reader.fail(by.place, "a list is sorted by a number or a date");
        }
        typed.expr
    });
    let columns = reader.required(table, "columns");
    let (label, columns) = (
        dials::read_label(reader, key, table.get("label")),
        read_readouts(reader, columns, &context),
    );
    ListPlan { name: key.clone(), label, who: context.me, by, columns }
}

fn on_card(reader: &mut Reader, node: &Node) -> Vec<(KindSet, String)> {
    let mut actions = Vec::new();
    for item in node.items() {
        let Some(index) = bound_action(reader, item) else { continue };
        let action = &reader.rules.actions[index];
        let kinds = action.params.iter().find_map(|param| match param.of {
            Type::Being(kinds) => Some(kinds),
            _ => None,
        });
        match kinds {
            Some(kinds) => actions.push((kinds, action.name.clone())),
            None => reader.fail(item.place, "an action on a card must take a being"),
        }
    }
    actions
}

fn symbols_of_actions(reader: &mut Reader, node: Option<&Node>) -> Vec<(Emote, String)> {
    let Some(node) = node else { return Vec::new() };
    let table = reader.table(node, "symbols");
    let bound = Emote::ALL.into_iter().filter_map(|(name, symbol)| {
        let index = bound_action(reader, table.get(name).filter(|node| !node.is_off())?)?;
        Some((symbol, reader.rules.actions[index].name.clone()))
    });
    bound.collect()
}

fn key_bindings(reader: &mut Reader, node: &Node) -> Vec<(char, String)> {
    if !node.is_table() {
        reader.fail(node.place, "expected a table of keys, such as `k = \"name_of_action\"`");
    }
    let mut keys = Vec::new();
    for entry in node.entries().iter().filter(|entry| !entry.node.is_off()) {
        let action = bound_action(reader, &entry.node);
        match entry.key.to_lowercase().chars().collect::<Vec<_>>()[..] {
            [key] if key.is_alphanumeric() => {
                keys.extend(action.map(|index| (key, reader.rules.actions[index].name.clone())));
            }
            _ => reader.fail(entry.place, "a key is one letter or digit"),
        }
    }
    keys
}

fn read_gestures(reader: &mut Reader, node: &Node) -> Vec<(Pointer, String)> {
    let table = reader.table(node, "pointer");
    let mut gestures = Vec::new();
    for (name, gesture) in GESTURES {
        let Some(node) = table.get(name).filter(|node| !node.is_off()) else { continue };
        let Some(index) = bound_action(reader, node) else { continue };
        let action = &reader.rules.actions[index];
        gestures.push((gesture, action.name.clone()));
        let pointable = |of: &Type| matches!(of, Type::Vector(_) | Type::Being(_) | Type::Any);
        if let Some(param) = action.params.iter().find(|param| !pointable(&param.of)) {
            let why = format!("a pointer gives only a point or a being, not `{}`", param.name);
            reader.fail(node.place, why);
        }
    }
    gestures
}

/// The index of the visitors' action that the node names.
fn bound_action(reader: &mut Reader, node: &Node) -> Option<usize> {
    let index = reader.entry_named(node, "action", &reader.actions.clone())?;
    if !reader.rules.actions[index].who.contains(reader.rules.visitor) {
        reader
            .fail(node.place, "this action's `who` leaves out visitors, so the page cannot do it");
    }
    Some(index)
}
