//! Reads `[expect]`: what `liveling test` holds a world to.

mod claims;
mod setup;

use super::report;
use crate::formulas::context::FRACTION;
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Entry, Item, Node};
use liveling_formula::{Dims, Expr, STEPS_PER_SECOND, Type};
use liveling_view::expect::{ACTOR, Expectation, OTHER, Spans};

/// A year, in seconds.
const LONGEST: f64 = 366.0 * 86_400.0;
const MOST_SEEDS: f64 = 10_000.0;
/// The greatest whole number that a world's files hold exactly.
const LARGEST_SEED: f64 = (1u64 << 53) as f64;
/// The keys that have no meaning beside `report`.
const OF_CLAIMS: [&str; 14] = [
    "always",
    "sometime",
    "at_end",
    "who",
    "from",
    "each",
    "after",
    "within",
    "every",
    "count",
    "different",
    "repeats",
    "share",
    "mean",
];

pub(crate) fn read(reader: &mut Reader, expect: Option<&Node>) {
    for entry in reader.named(expect) {
        let expectation = read_one(reader, entry);
        reader.presentation.expectations.push(expectation);
    }
}

fn read_one(reader: &mut Reader, entry: &Entry) -> Expectation {
    let report = reader.switch(entry.node.get("report"));
    let table =
        reader.table_without(&entry.node, "expectation", if report { &OF_CLAIMS } else { &[] });
    let length = reader.required(table, "for");
    let steps = length.and_then(|node| steps(reader, node, 1)).unwrap_or(u64::MAX / 2);
    let from = within_run(reader, table.get("from"), 0, steps - 1).unwrap_or(0);
    let spans = read_spans(reader, table, steps - from);

    let who = table.get("who").map(|who| reader.context_for(Some(who)));
    let mut context = who.clone().unwrap_or_default();
    if matches!(spans, Spans::After(..)) {
        let anyone = Type::Being(reader.every_kind());
        context = context.with("actor", Expr::Local(ACTOR), anyone.clone());
        context = context.with("other", Expr::Local(OTHER), anyone);
    }
    let measures = claims::read_measures(reader, table, &mut context);
    let claims = claims::read_claims(reader, table, &context);
    if claims.is_empty() && !report && entry.node.is_table() {
        reader.fail(entry.place, "this needs `always`, `sometime`, `at_end` or `report = true`");
    }
    let passing = table.get("passing").and_then(|it| reader.number(it, Dims::PLAIN, FRACTION));
    if let Some(node) = table.get("passing").filter(|_| passing == Some(0.0)) {
        reader.fail(node.place, "with `passing` at 0 this could never fail");
    }
    Expectation {
        name: entry.key.clone(),
        place: reader.log.cite(entry.place),
        setup: setup::read(reader, table, steps),
        seeds: read_seeds(reader, table.get("seeds")),
        passing: passing.unwrap_or(1.0),
        steps,
        from,
        spans,
        every: within_run(reader, table.get("every"), 1, steps - from).unwrap_or(1),
        who: who.map(|who| who.me),
        measures,
        claims,
        report,
    }
}

/// A time, as at least so many steps.
fn steps(reader: &mut Reader, node: &Node, least: u64) -> Option<u64> {
    let rate = f64::from(STEPS_PER_SECOND);
    let seconds = reader.number(node, Dims::TIME, [least as f64 / rate * 0.99, LONGEST])?;
    Some(((seconds * rate).round() as u64).max(least))
}

/// The same, for a time that must fit in the run.
fn within_run(reader: &mut Reader, node: Option<&Node>, least: u64, most: u64) -> Option<u64> {
    let steps = steps(reader, node?, least)?;
    if steps > most {
        reader.fail(node?.place, "the run is over before this time has passed: make `for` longer");
    }
    Some(steps.min(most))
}

fn read_spans(reader: &mut Reader, table: Table, longest: u64) -> Spans {
    let each = within_run(reader, table.get("each"), 1, longest);
    match (table.get("after"), table.get("within")) {
        (Some(after), _) => {
            if let Some(each) = table.get("each") {
                reader.fail(each.place, "`each` and `after` both cut the run up: give only one");
            }
            let within = reader.required(table, "within");
            let within = within_run(reader, within, 1, longest).unwrap_or(1);
            return Spans::After(report::recorded_events(reader, after), within);
        }
        (None, Some(within)) => {
            reader.fail(within.place, "`within` is the time from an event, so it needs `after`");
        }
        (None, None) => {}
    }
    each.map_or(Spans::Whole, Spans::Each)
}

/// How many, from 1 on, or a list of them.
fn read_seeds(reader: &mut Reader, node: Option<&Node>) -> Vec<u64> {
    match node.map(|node| (node, &node.item)) {
        Some((_, Item::List(seeds))) if !seeds.is_empty() => {
            let seed = |node| reader.number(node, Dims::PLAIN, [0.0, LARGEST_SEED]);
            seeds.iter().filter_map(seed).map(|seed| seed as u64).collect()
        }
        Some((node, _)) => {
            (1..=reader.whole(node, [1.0, MOST_SEEDS]).unwrap_or(1) as u64).collect()
        }
        None => vec![1],
    }
}
