//! Reads `[report]`.

use super::context::Context;
use super::mistake::{Place, suggestion};
use super::reader::{Reader, Table};
use super::tree::{Entry, Node};
use crate::formula::{Expr, Symbol, Type};
use crate::mind::{CREATED, LANDED};
use crate::report::{Conduct, Show};
use crate::world::KindSet;

impl Reader<'_> {
    pub(super) fn read_report(&mut self, report: Option<&Node>) {
        let report = report.filter(|report| !report.is_off());
        let table = report.map(|report| self.table(report, &["shows", "calm", "traits", "who"]));
        let get = |key| table.and_then(|table| table.get(key));
        let visitors = self.designs[self.rules.visitor.index()].family;
        let beings = self.rules.kinds_where(|kind| !kind.thing).without(visitors);
        self.rules.report.who = get("who").and_then(|who| self.kinds(who)).unwrap_or(beings);
        self.rules.report.calm = self.calm(get("calm"));
        for node in get("traits").map_or(&[][..], Node::items) {
            self.text(node).and_then(|name| self.add_trait(name, node.place));
        }
        for entry in self.named(get("shows")) {
            let show = self.show(entry);
            self.rules.report.shows.extend(show);
        }
    }

    /// Unless they are listed, the calm activities are those marked as routine.
    fn calm(&mut self, listed: Option<&Node>) -> Vec<Symbol> {
        let doings: Vec<_> = self.activities.iter().chain(&self.scenes).copied().collect();
        let calm: Vec<_> = match listed {
            Some(listed) => (listed.items().iter())
                .filter_map(|node| self.entry_named(node, "activity or scene", &doings))
                .map(|index| doings[index])
                .collect(),
            None => {
                let quiet = |entry: &&Entry| entry.node.get("quiet").is_some_and(|on| !on.is_off());
                doings.into_iter().filter(quiet).collect()
            }
        };
        calm.into_iter().map(|entry| self.symbol(&entry.key)).collect()
    }

    /// Gives its place among the traits, and the kinds that have it.
    fn add_trait(&mut self, name: &str, place: Place) -> Option<(usize, KindSet)> {
        let Some(field) = self.field_named(name) else {
            let hint = suggestion(name, self.fields.iter().map(|field| field.name.as_str()));
            self.fail(place, format!("no field is called `{name}`{hint}"));
            return None;
        };
        let (of, in_view) = self.field_type(field);
        let declared = &self.fields[field.index()];
        if in_view || declared.most.is_some() || !matches!(of, Type::Number(_) | Type::Any) {
            self.fail(
                place,
                format!("`{name}` is not one number in the world, as a trait must be"),
            );
            return None;
        }
        let traits = &mut self.rules.report.traits;
        if !traits.contains(&field) {
            traits.push(field);
        }
        Some((traits.iter().position(|&known| known == field)?, declared.owners))
    }

    fn show(&mut self, entry: &Entry) -> Option<Show> {
        let of_events = entry.node.get("event").or(entry.node.get("among")).is_some();
        let keys: &[&str] = if of_events { &["event", "among"] } else { &["mean"] };
        let table = self.table(&entry.node, &[keys, &["who", "label"]].concat());
        let (of, owners) = self.add_trait(&entry.key, entry.place)?;
        let named = table.get("who").and_then(|who| self.kinds(who));
        let who = named.unwrap_or(owners) & owners & self.rules.report.who;
        if who.is_empty() {
            let place = table.get("who").map_or(entry.place, |who| who.place);
            self.fail(place, format!("none of the kinds that are measured has `{}`", entry.key));
            return None;
        }
        let (conduct, usual) = if of_events { self.share(table) } else { self.mean(table, who) }?;
        let label = self.plain_text(table.get("label"));
        Some(Show { of, who, label: label.unwrap_or(usual), conduct })
    }

    /// With the label that it has if it is given none.
    fn mean(&mut self, table: Table, who: KindSet) -> Option<(Conduct, String)> {
        let node = self.required(table, "mean")?;
        let typed = self.typed(node, &Context::of(who), &Type::Any);
        let number = match typed.of {
            Type::Number(_) | Type::Any => typed.expr,
            Type::Truth => {
                Expr::If(Box::new([typed.expr, Expr::constant(1.0), Expr::constant(0.0)]))
            }
            other => {
                let found = other.name(self.rules.flat);
                self.fail(node.place, format!("expected a number or a condition, not {found}"));
                return None;
            }
        };
        Some((Conduct::Mean(number), node.text().unwrap_or_default().into()))
    }

    fn share(&mut self, table: Table) -> Option<(Conduct, String)> {
        let [event, among] = ["event", "among"].map(|key| self.required(table, key));
        let (event, among) = (self.recorded_event(event?), self.recorded_events(among?));
        let names: Vec<_> = among.iter().map(|name| &*self.rules.texts[name.index()]).collect();
        let label = format!("{} among {}", self.rules.texts[event?.index()], names.join(", "));
        Some((Conduct::Share { event: event?, among }, label))
    }

    /// One or more events.
    pub(super) fn recorded_events(&mut self, node: &Node) -> Vec<Symbol> {
        if node.items().is_empty() {
            self.fail(node.place, "expected at least one event");
        }
        node.items().iter().filter_map(|item| self.recorded_event(item)).collect()
    }

    /// An event that can be in the chronicle.
    fn recorded_event(&mut self, node: &Node) -> Option<Symbol> {
        let only_heard = |name: &Symbol| {
            [CREATED, LANDED].contains(name) || self.rules.fields.iter().any(|f| f.ended == *name)
        };
        let events: Vec<_> =
            self.usage.emitted.iter().copied().filter(|e| !only_heard(e)).collect();
        let names: Vec<_> =
            events.iter().map(|name| self.rules.texts[name.index()].clone()).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        self.choice(node, "recorded event", &names).map(|index| events[index])
    }
}
