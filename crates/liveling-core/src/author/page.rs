//! Reads `[page]`.

use super::context::Context;
use super::reader::Reader;
use super::tree::{Entry, Node};
use crate::formula::{Expr, Type};
use crate::view::{Emote, Layout, ListPlan, Pointer, Readout};
use crate::world::KindSet;

const KEYS: &[&str] = &[
    "counters",
    "card",
    "lists",
    "on_card",
    "keys",
    "pointer",
    "symbols",
    "wordless",
    "dials_open",
    "download",
];
const READOUT_KEYS: &[&str] = &["value", "tell", "label", "bar", "when", "under"];
const GESTURES: [(&str, Pointer); 3] =
    [("click", Pointer::Click), ("move", Pointer::Move), ("leave", Pointer::Leave)];

impl Reader<'_> {
    pub(super) fn read_page(&mut self, node: Option<&Node>) {
        let Some(node) = node else { return };
        let table = self.table(node, KEYS);
        // Anyone can be selected, and a row is left out for a kind that lacks its field.
        let anyone = Context { lenient: true, ..Context::of(self.every_kind()).in_view() };
        self.rules.page = Layout {
            counters: self.readouts(table.get("counters"), &Context::default()),
            card: self.readouts(table.get("card"), &anyone),
            lists: self.named(table.get("lists")).into_iter().map(|list| self.list(list)).collect(),
            on_card: table.get("on_card").map(|node| self.on_card(node)).unwrap_or_default(),
            keys: table.get("keys").map(|keys| self.key_bindings(keys)).unwrap_or_default(),
            pointer: table.get("pointer").map(|node| self.gestures(node)).unwrap_or_default(),
            symbols: self.symbols_of_actions(table.get("symbols")),
            wordless: self.switch(table.get("wordless")),
            dials_open: self.switch(table.get("dials_open")),
            download: self.switch(table.get("download")),
        };
    }

    fn readouts(&mut self, node: Option<&Node>, context: &Context) -> Vec<Readout> {
        self.named(node).into_iter().map(|entry| self.readout(entry, context)).collect()
    }

    /// A formula, a list of them, or a table with either as its `value` or with a sentence.
    fn readout(&mut self, Entry { key, node, .. }: &Entry, context: &Context) -> Readout {
        let table = node.is_table().then(|| self.table(node, READOUT_KEYS));
        let telling = self.telling(node.get("tell"), None, context);
        let value = match table {
            Some(table) if telling.is_some() => table.get("value"),
            Some(table) => self.required(table, "value"),
            None => Some(node),
        };
        let formulas = value.into_iter().flat_map(Node::items);
        let typed = formulas.map(|formula| self.typed(formula, context, &Type::Any));
        let values: Vec<_> = typed.map(|typed| (typed.expr, typed.of)).collect();
        let bar = node.get("bar").and_then(|bar| {
            let range = self.range(bar, &values.first()?.1)?;
            if range[0] == range[1] {
                self.fail(bar.place, "the two ends of a bar must differ");
            }
            Some(range)
        });
        let label = self.plain_text(node.get("label")).unwrap_or(key.replace('_', " "));
        let under = node.get("under").and_then(|under| self.text(under)).map(String::from);
        let when = node.get("when").map(|when| self.condition(when, context));
        Readout { label, under, when, values, telling, bar }
    }

    fn list(&mut self, Entry { key, node, .. }: &Entry) -> ListPlan {
        let table = self.table(node, &["who", "columns", "by", "label"]);
        let who = self.required(table, "who");
        let context = self.context_for(who);
        let by = table.get("by").map_or(Expr::NONE, |by| {
            let typed = self.typed(by, &context, &Type::Any);
            if !matches!(typed.of, Type::Number(_) | Type::Date | Type::Any) {
                self.fail(by.place, "a list is sorted by a number or a date");
            }
            typed.expr
        });
        let columns = self.required(table, "columns");
        let (label, columns) =
            (self.label(key, table.get("label")), self.readouts(columns, &context));
        ListPlan { name: key.clone(), label, who: context.me, by, columns }
    }

    fn on_card(&mut self, node: &Node) -> Vec<(KindSet, String)> {
        let mut actions = Vec::new();
        for item in node.items() {
            let Some(index) = self.bound_action(item) else { continue };
            let action = &self.rules.actions[index];
            let kinds = action.params.iter().find_map(|param| match param.of {
                Type::Being(kinds) => Some(kinds),
                _ => None,
            });
            match kinds {
                Some(kinds) => actions.push((kinds, action.name.clone())),
                None => self.fail(item.place, "an action on a card must take a being"),
            }
        }
        actions
    }

    fn symbols_of_actions(&mut self, node: Option<&Node>) -> Vec<(Emote, String)> {
        let Some(node) = node else { return Vec::new() };
        let table = self.table(node, &Emote::ALL.map(|(name, _)| name));
        let bound = Emote::ALL.into_iter().filter_map(|(name, symbol)| {
            let index = self.bound_action(table.get(name).filter(|node| !node.is_off())?)?;
            Some((symbol, self.rules.actions[index].name.clone()))
        });
        bound.collect()
    }

    fn key_bindings(&mut self, node: &Node) -> Vec<(char, String)> {
        if !node.is_table() {
            self.fail(node.place, "expected a table of keys, such as `k = \"name_of_action\"`");
        }
        let mut keys = Vec::new();
        for entry in node.entries().iter().filter(|entry| !entry.node.is_off()) {
            let action = self.bound_action(&entry.node);
            match entry.key.to_lowercase().chars().collect::<Vec<_>>()[..] {
                [key] if key.is_alphanumeric() => {
                    keys.extend(action.map(|index| (key, self.rules.actions[index].name.clone())));
                }
                _ => self.fail(entry.place, "a key is one letter or digit"),
            }
        }
        keys
    }

    fn gestures(&mut self, node: &Node) -> Vec<(Pointer, String)> {
        let table = self.table(node, &GESTURES.map(|(name, _)| name));
        let mut gestures = Vec::new();
        for (name, gesture) in GESTURES {
            let Some(node) = table.get(name).filter(|node| !node.is_off()) else { continue };
            let Some(index) = self.bound_action(node) else { continue };
            let action = &self.rules.actions[index];
            gestures.push((gesture, action.name.clone()));
            let pointable = |of: &Type| matches!(of, Type::Vector(_) | Type::Being(_) | Type::Any);
            if let Some(param) = action.params.iter().find(|param| !pointable(&param.of)) {
                let why = format!("a pointer gives only a point or a being, not `{}`", param.name);
                self.fail(node.place, why);
            }
        }
        gestures
    }

    /// The index of the visitors' action that the node names.
    fn bound_action(&mut self, node: &Node) -> Option<usize> {
        let index = self.entry_named(node, "action", &self.actions.clone())?;
        if !self.rules.actions[index].who.contains(self.rules.visitor) {
            self.fail(
                node.place,
                "this action's `who` leaves out visitors, so the page cannot do it",
            );
        }
        Some(index)
    }
}
