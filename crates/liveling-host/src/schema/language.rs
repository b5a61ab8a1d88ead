//! The tables of the world language and their keys, as `language.toml` gives them.

use std::collections::BTreeMap;
use toml::de::{DeTable, DeValue};

/// The key by which a table takes on the keys of others.
const INCLUDES: &str = "_";

#[derive(Clone)]
pub(super) struct Key {
    pub name: String,
    /// What it holds, in the notation that `language.toml` explains.
    pub shape: String,
    pub about: String,
}

#[derive(Clone, Default)]
pub(super) struct Table {
    pub keys: Vec<Key>,
    /// Sets of further keys, of which one applies.
    pub variants: Vec<Variant>,
    /// The key whose value names the variant. Without one, a variant's name is one of its keys.
    pub tag: Option<&'static str>,
    /// What any other key holds. Without this, there may be no other.
    pub others: Option<String>,
    /// Whether those others may stand only where none of the named keys does.
    pub unmixed: bool,
}

#[derive(Clone)]
pub(super) struct Variant {
    pub name: String,
    pub keys: Vec<Key>,
}

#[derive(Default)]
pub(super) struct Language {
    pub tables: BTreeMap<String, Table>,
    /// The sets of words that a value may be one of.
    pub words: BTreeMap<String, Vec<String>>,
}

impl Language {
    pub fn written() -> Self {
        let (file, mut language) = (parse(include_str!("language.toml")), Self::default());
        for (name, section) in entries(&file) {
            if name == "words" {
                let sets = entries(section).map(|(name, words)| (name.into(), texts(words)));
                language.words.extend(sets);
            } else {
                let table = language.table(section);
                language.tables.insert(name.into(), table);
            }
        }
        let packages = liveling_worlds::FILES
            .iter()
            .filter_map(|(path, _)| path.strip_prefix("packages/")?.strip_suffix(".toml"));
        language.words.extend([
            ("package".into(), packages.map(String::from).collect()),
            ("shipped_world".into(), liveling_worlds::names().map(String::from).collect()),
        ]);
        language
    }

    fn table(&self, section: &DeValue) -> Table {
        let mut table = Table::default();
        for (name, value) in entries(section) {
            match (name, &texts(value)[..]) {
                (INCLUDES, others) => {
                    table.keys.extend(others.iter().flat_map(|it| self.tables[it].keys.clone()));
                }
                ("*" | "**", [shape]) => {
                    (table.others, table.unmixed) = (Some(shape.clone()), name == "**");
                }
                (names, [shape, about]) => table.keys.extend(names.split(' ').map(|name| Key {
                    name: name.into(),
                    shape: shape.clone(),
                    about: about.clone(),
                })),
                _ => {
                    let keys = self.table(value).keys;
                    table.variants.push(Variant { name: name.into(), keys });
                }
            }
        }
        table
    }
}

/// Reads one of this module's own files.
pub(super) fn parse(text: &str) -> DeValue<'_> {
    DeValue::Table(DeTable::parse(text).expect("the tests read this file").into_inner())
}

pub(super) fn entries<'v, 't>(
    table: &'v DeValue<'t>,
) -> impl Iterator<Item = (&'v str, &'v DeValue<'t>)> {
    let entries = table.as_table().into_iter().flatten();
    entries.map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}

fn texts(list: &DeValue) -> Vec<String> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(|item| item.get_ref().as_str()).map(String::from).collect()
}
