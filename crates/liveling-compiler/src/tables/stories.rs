//! Reads `[stories]`.

use super::report;
use crate::formulas::context::Context;
use crate::formulas::templates;
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{Dice, Dims, Expr, Type, suggestion};
use liveling_sim::story::{
    Beat, MOST_BEATS, MOST_CHOICES, MOST_PLOTS, MOST_VARIABLES, Pattern, Phrase, Plot, TemplateId,
};

/// Stands in `who` for a party that has no part in the story.
const ANYONE: &str = "_";
/// Up to a year, so that the steps between a story's events fit in 32 bits.
const SPAN: [f64; 2] = [0.0, 366.0 * 86_400.0];

/// The names of a story's variables so far, in the order that they first appear.
type Variables = Vec<String>;

pub(crate) fn read(reader: &mut Reader, stories: Option<&Node>) {
    let entries = reader.named(stories);
    if let Some(extra) = entries.get(MOST_PLOTS) {
        reader.fail(extra.place, format!("a world can have at most {MOST_PLOTS} stories"));
    }
    for entry in entries.into_iter().take(MOST_PLOTS) {
        let name = reader.symbol(&entry.key);
        if reader.usage.emitted.contains(&name) {
            let why = format!("`{}` is the name of an event, so a story needs another", entry.key);
            reader.fail(entry.place, why);
        }
        let plot = read_plot(reader, entry);
        reader.rules.plots.push(plot);
    }
    let rules = &mut reader.rules;
    rules.plots_of_event = vec![Vec::new(); rules.texts.len()];
    for (plot, index) in rules.plots.iter().zip(0..=u8::MAX) {
        for (event, _) in plot.patterns().flat_map(|pattern| &pattern.events) {
            let plots = &mut rules.plots_of_event[event.index()];
            plots.extend(Some(index).filter(|index| !plots.contains(index)));
        }
    }
}

fn read_plot(reader: &mut Reader, entry: &Entry) -> Plot {
    let (table, found) = (reader.table(&entry.node, "story"), reader.log.count());
    let within = reader.required(table, "within");
    let mut plot = Plot {
        symbol: reader.symbol(&entry.key),
        shape: 0,
        hero: 0,
        beats: Vec::new(),
        spoilers: Vec::new(),
        within: read_span(reader, within),
        cooldown: read_span(reader, table.get("cooldown")),
        template: None,
    };
    let (events, mut variables) = (reader.required(table, "events"), Variables::new());
    for line in events.map_or(&[][..], Node::items) {
        if line.get("unless").is_some() {
            let table = reader.table_without(line, "story_line", &["event", "after", "tell"]);
            let pattern = read_pattern(reader, table, "unless", &mut variables);
            plot.spoilers.push((plot.beats.len(), pattern));
        } else {
            plot.beats.push(read_beat(reader, line, &mut variables, plot.beats.is_empty()));
        }
    }
    let tell = reader.required(table, "tell");
    plot.template = story_telling(reader, tell, table.get("quiet"), &variables);
    if let Some(events) = events.filter(|_| reader.log.count() == found) {
        check_lines(reader, events, &plot);
        plot.hero = read_hero(reader, table.get("hero"), events, &plot, &variables).unwrap_or(0);
    }
    plot.shape = shape(reader, &entry.key, &plot);
    plot
}

fn read_span(reader: &mut Reader, node: Option<&Node>) -> f64 {
    node.and_then(|node| reader.number(node, Dims::TIME, SPAN)).unwrap_or(0.0)
}

fn check_lines(reader: &mut Reader, events: &Node, plot: &Plot) {
    let between = |spoiler: &(usize, Pattern)| (1..plot.beats.len()).contains(&spoiler.0);
    if !(1..=MOST_BEATS).contains(&plot.beats.len()) {
        reader.fail(events.place, format!("a story has from 1 to {MOST_BEATS} events"));
    } else if !plot.spoilers.iter().all(between) {
        reader.fail(events.place, "an `unless` goes between two events of the story");
    } else if plot.beats.iter().map(|beat| beat.after).sum::<f64>() > plot.within {
        reader.fail(events.place, "these `after`s add up to more than the story's `within`");
    }
}

fn read_hero(
    reader: &mut Reader,
    named: Option<&Node>,
    events: &Node,
    plot: &Plot,
    variables: &Variables,
) -> Option<usize> {
    let everywhere =
        |variable: &usize| plot.patterns().all(|pattern| pattern.who.contains(&Some(*variable)));
    let names: Vec<_> = variables.iter().map(String::as_str).collect();
    let hero = match named {
        Some(node) => Some(reader.choice(node, "variable", &names)?).filter(everywhere),
        None => (0..names.len()).find(everywhere),
    };
    if hero.is_none() && !plot.beats.is_empty() {
        let why = "a story needs a hero: one variable that is in the `who` of every line";
        reader.fail(named.unwrap_or(events).place, why);
    }
    hero
}

fn read_beat(reader: &mut Reader, line: &Node, variables: &mut Variables, first: bool) -> Beat {
    let table = reader.table(line, "story_line");
    if let Some(after) = table.get("after").filter(|_| first) {
        reader.fail(after.place, "the first event of a story has nothing to come after");
    }
    Beat {
        pattern: read_pattern(reader, table, "event", variables),
        after: read_span(reader, table.get("after")),
        template: story_telling(reader, table.get("tell"), None, variables),
    }
}

fn read_pattern(
    reader: &mut Reader,
    table: Table,
    key: &str,
    variables: &mut Variables,
) -> Pattern {
    let names = reader.required(table, key);
    let events = names.map(|names| report::recorded_events(reader, names)).unwrap_or_default();
    if let Some(names) = names.filter(|_| events.len() > MOST_CHOICES) {
        reader.fail(names.place, format!("one line can name at most {MOST_CHOICES} events"));
    }
    let stated = table.get("any_order").map(|switch| reader.switch(Some(switch)));
    let is_scene = |event| reader.rules.scenes.iter().any(|scene| scene.symbol == event);
    let events = events.into_iter().map(|e| (e, stated.unwrap_or(is_scene(e)))).collect();

    let mut who = Vec::new();
    for node in reader.required(table, "who").map_or(&[][..], Node::items) {
        let variable = read_variable(reader, node, variables, key == "event");
        if variable.is_some() && who.contains(&variable) {
            reader.fail(node.place, "a variable stands for only one party of an event");
        }
        who.push(variable);
    }
    let context = story_context(reader, variables);
    Pattern { events, who, when: table.get("when").map(|when| reader.condition(when, &context)) }
}

fn read_variable(
    reader: &mut Reader,
    node: &Node,
    known: &mut Variables,
    may_be_new: bool,
) -> Option<usize> {
    let name = reader.text(node).filter(|&name| name != ANYONE)?;
    if !known.iter().any(|known| known == name) {
        if !may_be_new {
            let hint = suggestion(name, known.iter().map(String::as_str));
            reader.fail(node.place, format!("no event before this has `{name}` in it{hint}"));
        } else if known.len() == MOST_VARIABLES {
            let why =
                format!("a story has at most {MOST_VARIABLES} variables: use `_` for the rest");
            reader.fail(node.place, why);
        } else {
            reader.check_name(name, node.place);
            known.push(name.into());
        }
    }
    known.iter().position(|known| known == name)
}

/// `self` is the hero, who may be of any kind.
fn story_context(reader: &Reader, variables: &Variables) -> Context {
    let anyone = reader.every_kind();
    let context = Context { lenient: true, ..Context::of(anyone) };
    variables.iter().zip(0..).fold(context, |context, (name, slot)| {
        context.with(name, Expr::Local(slot), Type::Being(anyone))
    })
}

fn story_telling(
    reader: &mut Reader,
    tell: Option<&Node>,
    quiet: Option<&Node>,
    variables: &Variables,
) -> Option<TemplateId> {
    let found = reader.log.count();
    let id = templates::read_telling(reader, tell, quiet, &story_context(reader, variables))?;
    let mut phrases = reader.rules.templates[id.0 as usize].variants.iter().flatten();
    let plain = phrases.all(|p| matches!(p, Phrase::Words(_) | Phrase::Value(Expr::Local(_), _)));
    if let Some(tell) = tell.filter(|_| !plain && reader.log.count() == found) {
        let why = "a story is retold long afterwards, so only its variables can go in braces";
        reader.fail(tell.place, why);
    }
    Some(id)
}

fn shape(reader: &Reader, name: &str, plot: &Plot) -> u64 {
    let mut shape = Dice::new(Dice::name(name)).with(plot.hero as u64);
    for Beat { pattern, .. } in &plot.beats {
        let events = pattern.events.iter().map(|e| Dice::name(&reader.rules.texts[e.0.index()]));
        let who = pattern.who.iter().map(|variable| variable.map_or(0, |at| at as u64 + 1));
        shape = events.chain(who).fold(shape, Dice::with);
    }
    shape.bits()
}
