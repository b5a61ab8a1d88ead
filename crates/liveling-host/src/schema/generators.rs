//! Adds the body generators and their catalogues to the language, from their recipes.

use liveling_compiler::language::{Key, Language, TableKeys, Variant, entries, parse};
use liveling_recipes::{Catalogue, Param, ParamKind, Recipe};
use std::collections::BTreeMap;

/// The section of `generators.toml` for keys that mean the same in any table.
const COMMON: &str = "any";

pub(super) fn describe(language: &mut Language, recipes: &[Recipe]) {
    let mut describer = Describer { language, meanings: meanings() };
    let variant = |recipe: &Recipe| Variant {
        name: recipe.name.into(),
        keys: describer.keys(recipe.name, recipe.params),
    };
    let variants = recipes.iter().map(variant).collect();
    language.words.insert("generator".into(), recipes.iter().map(|it| it.name.into()).collect());
    let body = language.tables.entry("body".into()).or_default();
    (body.variants, body.tag) = (variants, Some("make"));
}

/// What each key is for, by its table and its name.
fn meanings() -> BTreeMap<(String, String), String> {
    let (file, mut meanings) = (parse(include_str!("generators.toml")), BTreeMap::new());
    for (tables, keys) in entries(&file) {
        for (names, about) in entries(keys) {
            let about = about.as_str().unwrap_or_default();
            for table in tables.split(' ') {
                let each = names.split(' ').map(|name| ((table.into(), name.into()), about.into()));
                meanings.extend(each);
            }
        }
    }
    meanings
}

struct Describer<'l> {
    language: &'l mut Language,
    meanings: BTreeMap<(String, String), String>,
}

impl Describer<'_> {
    fn meaning(&self, table: &str, key: &str) -> Option<&String> {
        let places = [(table, key), (table, "*"), (COMMON, key)];
        places.into_iter().find_map(|(table, key)| self.meanings.get(&(table.into(), key.into())))
    }

    fn keys(&mut self, table: &str, params: &[Param]) -> Vec<Key> {
        let mut keys = Vec::new();
        for &Param { name, kind } in params {
            let shape = self.shape(&format!("{table}.{name}"), kind);
            match kind {
                ParamKind::Channels(_) => continue,
                ParamKind::Model { .. } => keys.extend(self.language.tables["model"].keys.clone()),
                _ => {}
            }
            let about = [self.meaning(table, name).cloned(), values(kind)];
            let about = about.into_iter().flatten().collect::<Vec<_>>().join(" ");
            keys.push(Key { name: name.into(), shape, about });
        }
        keys
    }

    /// Any table or set of words that it takes is added to the language, by the key's `path`.
    fn shape(&mut self, path: &str, kind: ParamKind) -> String {
        match kind {
            ParamKind::Choice(words) => {
                self.language
                    .words
                    .insert(path.into(), words.iter().map(|&it| it.into()).collect());
                format!("{path} | text")
            }
            ParamKind::Table(params) => {
                let keys = self.keys(path, params);
                self.language
                    .tables
                    .insert(path.into(), TableKeys { keys, ..TableKeys::default() });
                path.into()
            }
            ParamKind::Entry(catalogue) | ParamKind::Channels(catalogue) => {
                self.catalogue(catalogue);
                "text".into()
            }
            ParamKind::List(item) => format!("[{}]", self.shape(path, *item)),
            ParamKind::Body { .. } => "body".into(),
            ParamKind::Text | ParamKind::Grid(_) | ParamKind::Image | ParamKind::Model { .. } => {
                "text".into()
            }
            _ => "formula".into(),
        }
    }

    fn catalogue(&mut self, &Catalogue { name, params }: &Catalogue) {
        let table = format!("catalogues.{name}");
        if self.language.tables.contains_key(&table) {
            return;
        }
        let keys = [self.keys(name, params), self.language.tables["entry"].keys.clone()].concat();
        let about = self.meaning("catalogues", name).cloned().unwrap_or_default();
        let key = Key { name: name.into(), shape: format!("{{{table}}}"), about };
        self.language.tables.entry("catalogues".into()).or_default().keys.push(key);
        self.language.tables.insert(table, TableKeys { keys, ..TableKeys::default() });
    }
}

/// The values that a key takes, in words.
fn values(kind: ParamKind) -> Option<String> {
    Some(match kind {
        ParamKind::Number(low, high) => format!("From {low} to {high}."),
        ParamKind::Length(low, high) => format!("A length from {low} to {high}."),
        ParamKind::Whole(low, high) => format!("A whole number from {low} to {high}."),
        ParamKind::Switch => "True or false.".into(),
        ParamKind::Colour => "A colour.".into(),
        ParamKind::Choice(words) => format!("One of `{}`.", words.join("`, `")),
        ParamKind::Seed => "A whole number of 32 bits.".into(),
        ParamKind::Grid(letters) => format!("Rows of cells, each `.` or one of `{letters}`."),
        ParamKind::Formula(names) => format!("A formula over `{}`.", names.join("`, `")),
        ParamKind::Entry(catalogue) => format!("An entry of `catalogues.{}`.", catalogue.name),
        ParamKind::List(item) => format!("{} Or a list of them.", values(*item)?),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_meaning_is_of_a_key_that_a_generator_has() {
        let mut language = liveling_compiler::language::declared().clone();
        describe(&mut language, liveling_looks::RECIPES);
        let mut tables: BTreeMap<_, _> = (language.tables.iter())
            .map(|(name, table)| (name.trim_start_matches("catalogues."), &table.keys))
            .collect();
        tables.extend(language.tables["body"].variants.iter().map(|it| (&*it.name, &it.keys)));
        for (table, name) in meanings().into_keys() {
            let mut keys = tables.iter().filter(|it| table == COMMON || *it.0 == table);
            let found = keys.any(|it| it.1.iter().any(|key| name == "*" || key.name == name));
            assert!(found, "{table}.{name}");
        }
    }
}
