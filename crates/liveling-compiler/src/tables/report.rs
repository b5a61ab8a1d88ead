//! Reads `[report]`.

use super::field_types;
use crate::formulas::checker::Typed;
use crate::formulas::context::{Context, POSITIVE};
use crate::reader::{Reader, Table};
use crate::syntax::braces;
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::{Entry, Item, Node};
use liveling_formula::{Dims, Expr, KindSet, Symbol, Type, suggestion};
use liveling_sim::mind::{CREATED, LANDED};
use liveling_view::report::{Metric, Show, TARGETS, Target};

pub(crate) fn read(reader: &mut Reader, report: Option<&Node>) {
    let report = report.filter(|report| !report.is_off());
    let table = report.map(|report| reader.table(report, "report"));
    let get = |key| table.and_then(|table| table.get(key));
    let visitors = reader.kind_defs[reader.rules.visitor.index()].family;
    let beings = reader.rules.kinds_where(|kind| !kind.thing).without(visitors);
    reader.presentation.report.who = get("who").and_then(|who| reader.kinds(who)).unwrap_or(beings);
    reader.presentation.report.calm = read_calm(reader, get("calm"));
    reader.presentation.report.targets = TARGETS.map(|(_, usual)| Some(usual));
    get("targets").into_iter().for_each(|targets| read_targets(reader, targets));
    for node in get("traits").map_or(&[][..], Node::items) {
        reader.text(node).and_then(|name| add_trait(reader, name, node.place));
    }
    for entry in reader.named(get("shows")) {
        let show = read_show(reader, entry);
        reader.presentation.report.shows.extend(show);
    }
}

/// Unless they are listed, the calm activities are those marked as routine.
fn read_calm(reader: &mut Reader, listed: Option<&Node>) -> Vec<Symbol> {
    if let Some(listed) = listed {
        return behaviours(reader, listed);
    }
    let all = reader.activities.iter().chain(&reader.scenes).copied();
    let quiet: Vec<_> =
        all.filter(|it| it.node.get("quiet").is_some_and(|on| !on.is_off())).collect();
    quiet.into_iter().map(|entry| reader.symbol(&entry.key)).collect()
}

/// The activities and scenes that a node names.
pub(super) fn behaviours(reader: &mut Reader, listed: &Node) -> Vec<Symbol> {
    let all: Vec<_> = reader.activities.iter().chain(&reader.scenes).copied().collect();
    let named = |node| {
        let index = reader.entry_named(node, "activity or scene", &all)?;
        Some(reader.symbol(&all[index].key))
    };
    listed.items().iter().filter_map(named).collect()
}

/// A number takes the place of the usual target's one limit, and a list of two of its range.
fn read_targets(reader: &mut Reader, node: &Node) {
    let table = reader.table(node, "targets");
    for (index, (name, usual)) in TARGETS.into_iter().enumerate() {
        let Some(node) = table.get(name) else { continue };
        let mut limit = || reader.number(node, Dims::PLAIN, POSITIVE).unwrap_or(0.0);
        reader.presentation.report.targets[index] = match (&node.item, usual) {
            (Item::Switch(fits), _) => fits.then_some(usual),
            (_, Target::AtLeast(_)) => Some(Target::AtLeast(limit())),
            (_, Target::Under(_)) => Some(Target::Under(limit())),
            (_, Target::Between(..)) => {
                reader.range(node, &Type::PLAIN).map(|[low, high]| Target::Between(low, high))
            }
        };
    }
}

/// Gives its place among the traits, and the kinds that have it.
fn add_trait(reader: &mut Reader, name: &str, place: Place) -> Option<(usize, KindSet)> {
    let Some(field) = field_types::field_named(reader, name) else {
        let hint = suggestion(name, reader.fields.iter().map(|field| field.name.as_str()));
        reader.fail(place, format!("no field is called `{name}`{hint}"));
        return None;
    };
    let (of, in_view) = field_types::field_type(reader, field);
    let declared = &reader.fields[field.index()];
    if in_view || declared.most.is_some() || !matches!(of, Type::Number(_) | Type::Any) {
        reader.fail(place, format!("`{name}` is not one number in the world, as a trait must be"));
        return None;
    }
    let traits = &mut reader.presentation.report.traits;
    if !traits.contains(&field) {
        traits.push(field);
    }
    Some((traits.iter().position(|&known| known == field)?, declared.owners))
}

fn read_show(reader: &mut Reader, entry: &Entry) -> Option<Show> {
    let of_events = entry.node.get("event").or(entry.node.get("among")).is_some();
    let other: &[&str] = if of_events { &["mean"] } else { &["event", "among"] };
    let table = reader.table_without(&entry.node, "show", other);
    let (of, owners) = add_trait(reader, &entry.key, entry.place)?;
    let named = table.get("who").and_then(|who| reader.kinds(who));
    let who = named.unwrap_or(owners) & owners & reader.presentation.report.who;
    if who.is_empty() {
        let place = table.get("who").map_or(entry.place, |who| who.place);
        reader.fail(place, format!("none of the kinds that are measured has `{}`", entry.key));
        return None;
    }
    let (metric, usual) =
        if of_events { read_share(reader, table) } else { read_mean(reader, table, who) }?;
    let label = braces::plain_text(reader, table.get("label"));
    Some(Show { of, who, label: label.unwrap_or(usual), metric })
}

/// With the label that it has if it is given none.
fn read_mean(reader: &mut Reader, table: Table, who: KindSet) -> Option<(Metric, String)> {
    let node = reader.required(table, "mean")?;
    let number = averaged(reader, node, &Context::of(who)).expr;
    Some((Metric::Mean(number), node.text().unwrap_or_default().into()))
}

/// A number, or a condition that counts as 1 or 0.
pub(super) fn averaged(reader: &mut Reader, node: &Node, context: &Context) -> Typed {
    let typed = reader.typed(node, context, &Type::Any);
    match typed.of {
        Type::Number(_) | Type::Any => typed,
        Type::Truth => {
            let parts = [typed.expr, Expr::constant(1.0), Expr::constant(0.0)];
            Typed::new(Expr::If(Box::new(parts)), Type::PLAIN)
        }
        other => {
            let found = other.name(reader.rules.flat);
            reader.fail(node.place, format!("expected a number or a condition, not {found}"));
            Typed::NONE
        }
    }
}

fn read_share(reader: &mut Reader, table: Table) -> Option<(Metric, String)> {
    let [event, among] = ["event", "among"].map(|key| reader.required(table, key));
    let (event, among) = (recorded_event(reader, event?), recorded_events(reader, among?));
    let names: Vec<_> = among.iter().map(|name| &*reader.rules.texts[name.index()]).collect();
    let label = format!("{} among {}", reader.rules.texts[event?.index()], names.join(", "));
    Some((Metric::Share { event: event?, among }, label))
}

/// One or more events.
pub(crate) fn recorded_events(reader: &mut Reader, node: &Node) -> Vec<Symbol> {
    if node.items().is_empty() {
        reader.fail(node.place, "expected at least one event");
    }
    node.items().iter().filter_map(|item| recorded_event(reader, item)).collect()
}

/// An event that can be in the chronicle.
fn recorded_event(reader: &mut Reader, node: &Node) -> Option<Symbol> {
    let only_heard = |name: &Symbol| {
        [CREATED, LANDED].contains(name) || reader.rules.fields.iter().any(|f| f.ended == *name)
    };
    let events: Vec<_> = reader.usage.emitted.iter().copied().filter(|e| !only_heard(e)).collect();
    let names: Vec<_> =
        events.iter().map(|name| reader.rules.texts[name.index()].clone()).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    reader.choice(node, "recorded event", &names).map(|index| events[index])
}
