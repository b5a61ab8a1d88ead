//! Reads how an expectation's runs start, and the inputs of its scripted player.

use crate::formulas::context::Context;
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Entry, Item, Node};
use liveling_formula::{Dice, Dims, HOST, Type, suggestion};
use liveling_sim::world::input::BUILT_IN_ACTIONS;
use liveling_sim::world::{Argument, Input, Options};
use liveling_view::expect::{Inputs, Quoted, ScriptedInput, Setup};

/// Who does an action, unless its input says.
const PLAYER: &str = "player";
/// How often one input may be sent.
const MOST_TIMES: u64 = 1_000_000;

pub(super) fn read(reader: &mut Reader, table: Table, steps: u64) -> Setup {
    let mut options = Options::default();
    if let Some(node) = table.get("set").filter(|node| !node.is_table()) {
        reader.fail(node.place, "expected a table of dials, as in `set.raining = true`");
    }
    for entry in table.get("set").map_or(&[][..], Node::entries) {
        let dials = || reader.rules.dials.iter().map(|dial| dial.name.as_str());
        if dials().all(|name| name != entry.key) {
            let hint = suggestion(&entry.key, dials());
            reader.fail(entry.place, format!("no dial is called `{}`{hint}", entry.key));
        }
        options.dials.push((entry.key.clone(), argument(&entry.node)));
    }
    if let Some(node) = table.get("clock") {
        match node
            .text()
            .ok_or("a date goes in quotes here, to keep its offset".into())
            .and_then(|text| text.parse().map_err(|why| format!("{why}")))
        {
            Ok(clock) => options.clock = clock,
            Err(why) => reader.fail(node.place, why),
        }
    }
    let inputs = match table.get("inputs") {
        Some(node) if let Some(file) = node.text() => {
            let found = reader.source.script(file).map_err(|why| reader.fail(node.place, why));
            Inputs::File(found.unwrap_or_default())
        }
        listed => {
            let lines = listed.map_or(&[][..], Node::items).iter();
            Inputs::Listed(lines.filter_map(|line| scripted(reader, line, steps)).collect())
        }
    };
    // An input that repeats goes on to the end of the run.
    let length = table.get("inputs").map(|_| "for");
    let keys: Vec<_> = ["set", "clock", "inputs"].into_iter().chain(length).collect();
    Setup { key: table.0.only(&keys).digest(Dice::new(0)).bits(), options, inputs }
}

/// What the same value would be in JSON.
fn argument(node: &Node) -> Argument {
    match &node.item {
        Item::Text(text) => text.as_str().into(),
        Item::Number(number) => (*number).into(),
        Item::Switch(on) => (*on).into(),
        Item::Date(seconds) => (*seconds as f64).into(),
        Item::List(items) => Argument::List(items.iter().map(argument).collect()),
        Item::Table(entries) => {
            Argument::Table(entries.iter().map(|it| (it.key.clone(), argument(&it.node))).collect())
        }
    }
}

fn scripted(reader: &mut Reader, node: &Node, steps: u64) -> Option<ScriptedInput> {
    if !node.is_table() {
        reader.fail(node.place, "expected an input, as in { time = \"5 s\", action = \"feed\" }");
    }
    let named = reader.required(Table(node), "action")?;
    let action = reader.text(named)?;
    let is_hosts = action.starts_with(&format!("{HOST}.")) || ["dial", "clock"].contains(&action);
    let own = reader.rules.actions.iter().find(|known| known.name == action);
    let params: Vec<_> = own.iter().flat_map(|action| action.params.clone()).collect();
    if own.is_none() && !is_hosts && !BUILT_IN_ACTIONS.contains(&action) {
        reader.entry_named(named, "action", &reader.actions.clone())?;
    }
    let param = |key: &str| params.iter().find(|param| param.name == key);
    let timing = |key| node.get(key).filter(|_| param(key).is_none());
    let time = timing("time").map(|time| match time.item {
        Item::Number(seconds) => Node { item: Item::Text(format!("{seconds} s")), ..*time },
        _ => time.clone(),
    });
    let first = super::within_run(reader, time.as_ref(), 0, steps - 1).unwrap_or(0);
    let every = timing("every").and_then(|every| super::steps(reader, every, 1));
    let times = timing("times").and_then(|it| reader.whole(it, [1.0, MOST_TIMES as f64]));
    let to_the_end = every.map_or(1, |every| (steps - first).div_ceil(every));
    let times = times.map_or(to_the_end, |times| times as u64);
    if times > MOST_TIMES && reader.log.is_empty() {
        reader.fail(node.place, format!("an input is sent at most {MOST_TIMES} times"));
    }
    let visitor = node.get("visitor").and_then(|visitor| reader.text(visitor));
    let mut input = Input::new(visitor.unwrap_or(if is_hosts { "" } else { PLAYER }), action);
    let mut formulas = Vec::new();
    for Entry { key, node, .. } in node.entries() {
        let of = match (key.as_str(), param(key)) {
            (_, Some(param)) => Some(param.of.clone()),
            ("time" | "every" | "times" | "action" | "visitor", _) => continue,
            ("being", _) => Some(Type::Being(reader.every_kind())),
            ("at", _) => Some(Type::POINT),
            ("direction", _) => Some(Type::Vector(Dims::PLAIN)),
            _ => None,
        };
        match of
            .filter(|of| matches!(of, Type::Being(_) | Type::Vector(_)) && node.text().is_some())
        {
            Some(of) => {
                let formula = reader.formula(node, &Context::default(), &of);
                formulas.push(Quoted { text: key.clone(), formula, of });
            }
            None => input = input.with(key, argument(node)),
        }
    }
    let (place, every) = (reader.log.cite(node.place), every.unwrap_or(0));
    Some(ScriptedInput { place, first, every, times, input, formulas })
}
