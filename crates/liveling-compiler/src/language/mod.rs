//! The tables of the world language and their keys, which `language.toml` declares once. The reader
//! checks a world's keys against them, and the JSON Schema is written from them.

mod json_schema;

pub use json_schema::json_schema;

use crate::tables::{bulk, clips, field_types, look, params};
use liveling_anim::humanoid::HAND_SHAPES;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use toml::de::{DeTable, DeValue};

/// The key by which a table takes on the keys of others.
const INCLUDES: &str = "_";

#[derive(Clone)]
pub struct Key {
    pub name: String,
    /// What it holds, in the notation that `language.toml` explains.
    pub shape: String,
    pub about: String,
}

#[derive(Clone, Default)]
pub struct TableKeys {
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
pub struct Variant {
    pub name: String,
    pub keys: Vec<Key>,
}

#[derive(Clone, Default)]
pub struct Language {
    pub tables: BTreeMap<String, TableKeys>,
    /// The sets of words that a value may be one of.
    pub words: BTreeMap<String, Vec<String>>,
}

static DECLARED: LazyLock<Language> = LazyLock::new(Language::read);

/// The language without the body generators and the shipped library, which are the host's.
pub fn declared() -> &'static Language {
    &DECLARED
}

fn names(keys: &[Key]) -> impl Iterator<Item = &str> {
    keys.iter().map(|key| key.name.as_str())
}

/// The keys of a table, but for those of its variants.
pub(crate) fn keys(table: &str) -> Vec<&'static str> {
    names(&DECLARED.tables[table].keys).collect()
}

/// The keys of one variant of a table, and then those that all its variants share.
pub(crate) fn variant_keys(table: &str, variant: &str) -> Vec<&'static str> {
    let own = DECLARED.tables[table].variants.iter().filter(|it| it.name == variant);
    own.flat_map(|it| names(&it.keys)).chain(keys(table)).collect()
}

/// The names of a table's variants.
pub(crate) fn variants(table: &str) -> impl Iterator<Item = &'static str> + use<> {
    DECLARED.tables[table].variants.iter().map(|variant| variant.name.as_str())
}

/// What a key of a table holds. Nothing if the table has no such key.
pub(crate) fn shape(table: &str, key: &str) -> Option<&'static str> {
    DECLARED.tables[table].keys.iter().find(|it| it.name == key).map(|it| it.shape.as_str())
}

/// One of the sets of words.
pub(crate) fn words(set: &str) -> Vec<&'static str> {
    DECLARED.words[set].iter().map(String::as_str).collect()
}

impl Language {
    fn read() -> Self {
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
        // Each of these words stands for a value, so it is declared beside that.
        let mut add = |set: &str, words: &[&str]| {
            language.words.insert(set.into(), words.iter().map(|&word| word.into()).collect());
        };
        add("direction", &params::models::DIRECTIONS.map(|it| it.0));
        add("pose_easing", &clips::EASES.map(|it| it.0));
        add("hand_shape", &HAND_SHAPES.map(|it| it.0));
        add("grip_axis", &bulk::AXES.map(|it| it.0));
        add("host_type", &liveling_formula::HOST_TYPES.map(|it| it.0));
        add("surface", &look::SURFACES.map(|it| it.0));
        add(
            "type",
            &field_types::named_types(Default::default()).map(|it| it.0).collect::<Vec<_>>(),
        );
        language
    }

    fn table(&self, section: &DeValue) -> TableKeys {
        let mut table = TableKeys::default();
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

/// Reads a file of declarations.
pub fn parse(text: &str) -> DeValue<'_> {
    DeValue::Table(DeTable::parse(text).expect("the tests read this file").into_inner())
}

pub fn entries<'v, 't>(table: &'v DeValue<'t>) -> impl Iterator<Item = (&'v str, &'v DeValue<'t>)> {
    let entries = table.as_table().into_iter().flatten();
    entries.map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}

fn texts(list: &DeValue) -> Vec<String> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(|item| item.get_ref().as_str()).map(String::from).collect()
}
