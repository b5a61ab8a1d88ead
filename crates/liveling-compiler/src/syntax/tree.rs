//! TOML as a tree that remembers where each part was written, and how two trees merge.

use super::diagnostics::{Log, Place};
use crate::language;
use liveling_formula::{Dice, parse_date};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use unicode_normalization::UnicodeNormalization;

const LARGEST_FILE: usize = 1 << 20;
const MOST_ENTRIES: usize = 2000;

#[derive(Clone, Debug)]
pub struct Node {
    pub item: Item,
    pub place: Place,
    /// A hash of the keys that lead here. It names the rolls in a formula.
    pub path: u64,
}

#[derive(Clone, Debug)]
pub enum Item {
    Text(String),
    Number(f64),
    Switch(bool),
    /// In seconds since 1970.
    Date(i64),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    /// Of the key.
    pub place: Place,
    pub node: Node,
    /// Whether it was written for another generator than the one that its table now names in `make`.
    pub is_leftover: bool,
}

impl Node {
    pub fn empty(place: Place) -> Self {
        Self { item: Item::Table(Vec::new()), place, path: 0 }
    }

    /// Adds the file to the log, and reads as much of it as it can.
    pub fn parse(path: &str, text: &str, log: &mut Log) -> Self {
        let (text, file) = (text.trim_start_matches('\u{feff}'), log.files.len());
        let start = Place { file, start: 0, end: 0 };
        if text.len() > LARGEST_FILE {
            log.files.push((path.into(), String::new()));
            log.add(start, "a world's file may be at most 1 MB");
            return Self::empty(start);
        }
        let text = &normalised(text);
        log.files.push((path.into(), text.into()));
        let (table, errors) = DeTable::parse_recoverable(text);
        let mut lines = Vec::new();
        // One with no place would be laid at the first line, and says nothing that the others do not.
        let placed = errors.iter().any(|error| error.span().is_some());
        for error in errors.iter().filter(|error| error.span().is_some() == placed) {
            let span = error.span().unwrap_or_default();
            // One slip sets off several errors on its line, and the first says most.
            let line = text.as_bytes()[..span.start.min(text.len())]
                .iter()
                .rposition(|&byte| byte == b'\n');
            if !log.is_full() && !lines.contains(&line) {
                lines.push(line);
                let written = text[line.map_or(0, |end| end + 1)..].lines().next().unwrap_or("");
                let place = Place { file, start: span.start, end: span.end };
                log.add(place, plainly(error.message(), written));
            }
        }
        let mut root =
            Self { item: table_item(table.get_ref(), file, 0, log), place: start, path: 0 };
        root.spell_out();
        root
    }

    /// Mixes in all that it says, in order, and nothing of how that was laid out or commented.
    pub fn digest(&self, sum: Dice) -> Dice {
        let entry = |sum: Dice, entry: &Entry| entry.node.digest(sum.with(Dice::name(&entry.key)));
        match &self.item {
            Item::Text(text) => sum.with(0).with(Dice::name(text)),
            Item::Number(number) => sum.with(1).with(number.to_bits()),
            Item::Switch(on) => sum.with(2).with((*on).into()),
            Item::Date(date) => sum.with(3).with(date.cast_unsigned()),
            Item::List(items) => {
                items.iter().fold(sum.with(4), |sum, item| item.digest(sum)).with(5)
            }
            Item::Table(entries) => entries.iter().fold(sum.with(6), entry).with(7),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Item::Table(entries) = &self.item { entries } else { &[] }
    }

    pub fn entries_mut(&mut self) -> &mut [Entry] {
        if let Item::Table(entries) = &mut self.item { entries } else { &mut [] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.entries_mut().iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node)
    }

    /// A copy of a table with only these keys.
    pub fn only(&self, keys: &[&str]) -> Self {
        let kept = self.entries().iter().filter(|entry| keys.contains(&entry.key.as_str()));
        Self { item: Item::Table(kept.cloned().collect()), ..*self }
    }

    pub fn text(&self) -> Option<&str> {
        if let Item::Text(text) = &self.item { Some(text) } else { None }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.item, Item::Table(_))
    }

    /// `false` in place of a table switches off what was inherited.
    pub fn is_off(&self) -> bool {
        matches!(self.item, Item::Switch(false))
    }

    /// The items of a list. Anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        if let Item::List(items) = &self.item { items } else { std::slice::from_ref(self) }
    }

    /// A table with any key of a field describes one field. Any other is a record of fields.
    pub fn is_record(&self) -> bool {
        self.is_table()
            && self.entries().iter().all(|it| language::shape("field", &it.key).is_none())
    }

    pub fn remove(&mut self, keys: &[&str]) {
        if let Item::Table(entries) = &mut self.item {
            entries.retain(|entry| !keys.contains(&entry.key.as_str()));
        }
    }

    /// Gives every roll in here another name, which also depends on `owner`.
    pub fn rename_rolls(&mut self, owner: u64) {
        self.path = Dice::new(self.path).with(owner).bits();
        match &mut self.item {
            Item::List(items) => items.iter_mut().for_each(|item| item.rename_rolls(owner)),
            Item::Table(entries) => entries.iter_mut().for_each(|it| it.node.rename_rolls(owner)),
            _ => {}
        }
    }

    /// Lays `over` on top. Tables merge key by key, and anything else is replaced, which
    /// `replaced` is told of with the old entry and the new.
    pub fn merge(&mut self, over: &Self, replaced: &mut impl FnMut(&Entry, &Entry)) {
        // A field starts from a value or from a table of rolls, whichever was given last.
        for (given, other) in [("value", "roll"), ("roll", "value")] {
            if over.get(given).is_some() {
                self.remove(&[other]);
            }
        }
        let makes =
            self.get("make").and_then(Self::text).zip(over.get("make").and_then(Self::text));
        if makes.is_some_and(|(old, new)| old != new) {
            self.place = over.place;
            self.entries_mut().iter_mut().for_each(|entry| entry.is_leftover = true);
        }
        let Item::Table(entries) = &mut self.item else { return };
        for new in over.entries() {
            match entries.iter_mut().find(|old| old.key == new.key) {
                Some(old) if old.node.is_table() && new.node.is_table() => {
                    (old.is_leftover, old.place) = if old.is_leftover {
                        (new.is_leftover, new.place)
                    } else {
                        (false, old.place)
                    };
                    old.node.merge(&new.node, replaced)
                }
                Some(old) => {
                    replaced(old, new);
                    *old = new.clone();
                }
                None => entries.push(new.clone()),
            }
        }
    }

    /// Turns each `name = x` among fields and dials into `name = { value = x }`, so that a merge
    /// can change the value and keep the rest.
    fn spell_out(&mut self) {
        for section in self.entries_mut() {
            if section.key == "dials" {
                section.node.entries_mut().iter_mut().for_each(Entry::spell_out_value);
            } else if section.key == "fields" {
                section.node.spell_out_values();
            } else if ["kinds", "cast", "minds"].contains(&section.key.as_str()) {
                let parts =
                    section.node.entries_mut().iter_mut().flat_map(|kind| kind.node.entries_mut());
                parts
                    .filter(|part| part.key == "fields")
                    .for_each(|fields| fields.node.spell_out_values());
            }
        }
    }

    fn spell_out_values(&mut self) {
        for entry in self.entries_mut() {
            if entry.node.is_record() {
                entry.node.spell_out_values();
            } else {
                entry.spell_out_value();
            }
        }
    }
}

impl Entry {
    fn spell_out_value(&mut self) {
        if !self.node.is_table() {
            self.node.item = Item::Table(vec![Self { key: "value".into(), ..self.clone() }]);
        }
    }
}

/// With one kind of line ending. An accent may be stored with its letter or after it, and must mean
/// the same either way.
pub(crate) fn normalised(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect()
}

/// The TOML parser's message, unless it is one that would puzzle an author.
fn plainly<'a>(message: &'a str, line: &str) -> &'a str {
    if line.contains(['\u{a0}', '“', '”']) {
        "this line has a no-break space or curly quotes, as pasted text often does: type it again"
    } else if message.contains("recurs") {
        "tables and lists are nested too deep here"
    } else if message.starts_with("string values must be quoted") {
        "a word, a formula or a number with a unit goes in quotes, as in \"2 m\""
    } else if message.starts_with("duplicate key") {
        "this is already given in this file: a key is set once, and a table is opened once"
    } else if message.starts_with("invalid unquoted key") && !line.is_ascii() {
        "a key with an accent goes in quotes, as in `[kinds.\"café\"]`"
    } else {
        message
    }
}

fn table_item(table: &DeTable, file: usize, path: u64, log: &mut Log) -> Item {
    let mut entries = Vec::new();
    for (key, value) in table {
        let place = Place { file, start: key.span().start, end: key.span().end };
        if entries.len() == MOST_ENTRIES {
            log.add(place, format!("a table may have at most {MOST_ENTRIES} keys"));
            break;
        }
        let path = Dice::new(path).with(Dice::name(key.get_ref())).bits();
        entries.push(Entry {
            key: key.get_ref().to_string(),
            place,
            node: node(value, file, path, log),
            is_leftover: false,
        });
    }
    Item::Table(entries)
}

fn node(value: &Spanned<DeValue>, file: usize, path: u64, log: &mut Log) -> Node {
    let place = Place { file, start: value.span().start, end: value.span().end };
    let item = match value.get_ref() {
        DeValue::String(text) => Item::Text(text.to_string()),
        DeValue::Integer(whole) => Item::Number(
            i128::from_str_radix(whole.as_str(), whole.radix()).map_or(f64::NAN, |n| n as f64),
        ),
        DeValue::Float(number) => Item::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(on) => Item::Switch(*on),
        DeValue::Datetime(moment) => {
            Item::Date(parse_date(&moment.to_string()).map(|date| date.0).unwrap_or_else(|| {
                log.add(place, "a time needs its date, as in 2026-06-01T12:00:00Z");
                0
            }))
        }
        DeValue::Array(items) => {
            let item = |(item, index)| node(item, file, Dice::new(path).with(index).bits(), log);
            Item::List(items.iter().zip(0..).map(item).collect())
        }
        DeValue::Table(table) => table_item(table, file, path, log),
    };
    Node { item, place, path }
}
