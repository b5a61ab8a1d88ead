//! Reads `[stories]`.

use super::context::Context;
use super::mistake::suggestion;
use super::reader::{Reader, Table};
use super::tree::{Entry, Node};
use crate::formula::{Dice, Dims, Expr, Type};
use crate::story::{
    Beat, MOST_BEATS, MOST_CHOICES, MOST_PLOTS, MOST_VARIABLES, Pattern, Phrase, Plot, TellingId,
};

const KEYS: &[&str] = &["events", "within", "tell", "hero", "cooldown", "quiet"];
/// Stands in `who` for a party that has no part in the story.
const ANYONE: &str = "_";
/// Up to a year, so that the steps between a story's events fit in 32 bits.
const SPAN: [f64; 2] = [0.0, 366.0 * 86_400.0];

/// The names of a story's variables so far, in the order that they first appear.
type Variables = Vec<String>;

impl Reader<'_> {
    pub(super) fn read_stories(&mut self, stories: Option<&Node>) {
        let entries = self.named(stories);
        if let Some(extra) = entries.get(MOST_PLOTS) {
            self.fail(extra.place, format!("a world can have at most {MOST_PLOTS} stories"));
        }
        for entry in entries.into_iter().take(MOST_PLOTS) {
            let name = self.symbol(&entry.key);
            if self.usage.emitted.contains(&name) {
                let why =
                    format!("`{}` is the name of an event, so a story needs another", entry.key);
                self.fail(entry.place, why);
            }
            let plot = self.plot(entry);
            self.rules.plots.push(plot);
        }
        let rules = &mut self.rules;
        rules.plots_of_event = vec![Vec::new(); rules.texts.len()];
        for (plot, index) in rules.plots.iter().zip(0..=u8::MAX) {
            for (event, _) in plot.patterns().flat_map(|pattern| &pattern.events) {
                let plots = &mut rules.plots_of_event[event.index()];
                plots.extend(Some(index).filter(|index| !plots.contains(index)));
            }
        }
    }

    fn plot(&mut self, entry: &Entry) -> Plot {
        let (table, found) = (self.table(&entry.node, KEYS), self.log.count());
        let within = self.required(table, "within");
        let mut plot = Plot {
            symbol: self.symbol(&entry.key),
            shape: 0,
            hero: 0,
            beats: Vec::new(),
            spoilers: Vec::new(),
            within: self.span(within),
            cooldown: self.span(table.get("cooldown")),
            telling: None,
        };
        let (events, mut variables) = (self.required(table, "events"), Variables::new());
        for line in events.map_or(&[][..], Node::items) {
            if line.get("unless").is_some() {
                let table = self.table(line, &["unless", "who", "when", "any_order"]);
                let pattern = self.pattern(table, "unless", &mut variables);
                plot.spoilers.push((plot.beats.len(), pattern));
            } else {
                plot.beats.push(self.beat(line, &mut variables, plot.beats.is_empty()));
            }
        }
        let tell = self.required(table, "tell");
        plot.telling = self.story_telling(tell, table.get("quiet"), &variables);
        if let Some(events) = events.filter(|_| self.log.count() == found) {
            self.check_lines(events, &plot);
            plot.hero = self.hero(table.get("hero"), events, &plot, &variables).unwrap_or(0);
        }
        plot.shape = self.shape(&entry.key, &plot);
        plot
    }

    fn span(&mut self, node: Option<&Node>) -> f64 {
        node.and_then(|node| self.number(node, Dims::TIME, SPAN)).unwrap_or(0.0)
    }

    fn check_lines(&mut self, events: &Node, plot: &Plot) {
        let between = |spoiler: &(usize, Pattern)| (1..plot.beats.len()).contains(&spoiler.0);
        if !(1..=MOST_BEATS).contains(&plot.beats.len()) {
            self.fail(events.place, format!("a story has from 1 to {MOST_BEATS} events"));
        } else if !plot.spoilers.iter().all(between) {
            self.fail(events.place, "an `unless` goes between two events of the story");
        } else if plot.beats.iter().map(|beat| beat.after).sum::<f64>() > plot.within {
            self.fail(events.place, "these `after`s add up to more than the story's `within`");
        }
    }

    fn hero(
        &mut self,
        named: Option<&Node>,
        events: &Node,
        plot: &Plot,
        variables: &Variables,
    ) -> Option<usize> {
        let everywhere = |variable: &usize| {
            plot.patterns().all(|pattern| pattern.who.contains(&Some(*variable)))
        };
        let names: Vec<_> = variables.iter().map(String::as_str).collect();
        let hero = match named {
            Some(node) => Some(self.choice(node, "variable", &names)?).filter(everywhere),
            None => (0..names.len()).find(everywhere),
        };
        if hero.is_none() && !plot.beats.is_empty() {
            let why = "a story needs a hero: one variable that is in the `who` of every line";
            self.fail(named.unwrap_or(events).place, why);
        }
        hero
    }

    fn beat(&mut self, line: &Node, variables: &mut Variables, first: bool) -> Beat {
        let table =
            self.table(line, &["event", "who", "when", "after", "any_order", "tell", "unless"]);
        if let Some(after) = table.get("after").filter(|_| first) {
            self.fail(after.place, "the first event of a story has nothing to come after");
        }
        Beat {
            pattern: self.pattern(table, "event", variables),
            after: self.span(table.get("after")),
            telling: self.story_telling(table.get("tell"), None, variables),
        }
    }

    fn pattern(&mut self, table: Table, key: &str, variables: &mut Variables) -> Pattern {
        let names = self.required(table, key);
        let events = names.map(|names| self.recorded_events(names)).unwrap_or_default();
        if let Some(names) = names.filter(|_| events.len() > MOST_CHOICES) {
            self.fail(names.place, format!("one line can name at most {MOST_CHOICES} events"));
        }
        let stated = table.get("any_order").map(|switch| self.switch(Some(switch)));
        let is_scene = |event| self.rules.scenes.iter().any(|scene| scene.symbol == event);
        let events = events.into_iter().map(|e| (e, stated.unwrap_or(is_scene(e)))).collect();

        let mut who = Vec::new();
        for node in self.required(table, "who").map_or(&[][..], Node::items) {
            let variable = self.variable(node, variables, key == "event");
            if variable.is_some() && who.contains(&variable) {
                self.fail(node.place, "a variable stands for only one party of an event");
            }
            who.push(variable);
        }
        let context = self.story_context(variables);
        Pattern { events, who, when: table.get("when").map(|when| self.condition(when, &context)) }
    }

    fn variable(&mut self, node: &Node, known: &mut Variables, may_be_new: bool) -> Option<usize> {
        let name = self.text(node).filter(|&name| name != ANYONE)?;
        if !known.iter().any(|known| known == name) {
            if !may_be_new {
                let hint = suggestion(name, known.iter().map(String::as_str));
                self.fail(node.place, format!("no event before this has `{name}` in it{hint}"));
            } else if known.len() == MOST_VARIABLES {
                let why =
                    format!("a story has at most {MOST_VARIABLES} variables: use `_` for the rest");
                self.fail(node.place, why);
            } else {
                self.check_name(name, node.place);
                known.push(name.into());
            }
        }
        known.iter().position(|known| known == name)
    }

    /// `self` is the hero, who may be of any kind.
    fn story_context(&self, variables: &Variables) -> Context {
        let anyone = self.every_kind();
        let context = Context { lenient: true, ..Context::of(anyone) };
        variables.iter().zip(0..).fold(context, |context, (name, slot)| {
            context.with(name, Expr::Local(slot), Type::Being(anyone))
        })
    }

    fn story_telling(
        &mut self,
        tell: Option<&Node>,
        quiet: Option<&Node>,
        variables: &Variables,
    ) -> Option<TellingId> {
        let found = self.log.count();
        let id = self.telling(tell, quiet, &self.story_context(variables))?;
        let mut phrases = self.rules.tellings[id.0 as usize].variants.iter().flatten();
        let plain =
            phrases.all(|p| matches!(p, Phrase::Words(_) | Phrase::Value(Expr::Local(_), _)));
        if let Some(tell) = tell.filter(|_| !plain && self.log.count() == found) {
            let why = "a story is retold long afterwards, so only its variables can go in braces";
            self.fail(tell.place, why);
        }
        Some(id)
    }

    fn shape(&self, name: &str, plot: &Plot) -> u64 {
        let mut shape = Dice::new(Dice::name(name)).with(plot.hero as u64);
        for Beat { pattern, .. } in &plot.beats {
            let events = pattern.events.iter().map(|e| Dice::name(&self.rules.texts[e.0.index()]));
            let who = pattern.who.iter().map(|variable| variable.map_or(0, |at| at as u64 + 1));
            shape = events.chain(who).fold(shape, Dice::with);
        }
        shape.bits()
    }
}
