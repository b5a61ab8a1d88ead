//! Holds the JSON Schema to the reader of worlds.
//!
//! A word that the reader does not know is answered with all those that it does. So each table and
//! each set of words in the schema is given such a word, and the answer must be the schema's list.

use serde_json::Value;
use std::collections::BTreeSet;

const STRANGER: &str = "qqqqqqqqqqqq";
const CANVAS: &str = "ground.canvas = ['9 px', '9 px']";
/// Lines without which the reader does not reach the paths that start so, or takes fewer keys.
const SETTINGS: &[(&str, &str)] = &[
    ("actions.x.steps.", "kinds.visitor.fields.x = 1\nactions.x.steps.animate = 'x'"),
    (
        "actions.x.steps.ease",
        "kinds.visitor.fields.x = 1\nactions.x.steps.animate = 'x'\nactions.x.steps.keys = []",
    ),
    ("cast.x.body", CANVAS),
    ("cast.x.body.faces", "cast.x.body.make = 'model'"),
    ("cast.x.fields.x", "cast.x.fields.x.value = 1"),
    ("cast.x.mind.filters", "cast.x.mind.drama = []"),
    ("clips.x", "clips.x.own = 'x'"),
    ("look", CANVAS),
    ("look.areas.x", "areas.x.cost = 1"),
    ("look.country", "look.sun = {}"),
    ("minds.x.on.x", "minds.x.on.x.event = 'x'\nminds.x.ladder = []\nkinds.x.mind = 'x'"),
    ("minds.x.on.x", "minds.x.ladder = []\nkinds.x.mind = 'x'"),
    ("on.x", "on.x.event = 'x'"),
    ("report.shows.x", "report.shows.x.event = 'x'"),
    ("scenes.x.cast", "scenes.x.roles.x = 'visitor'"),
    ("walls.x.gaps", "walls.x.along = [[0, 0], [1, 1]]"),
];
/// The names of the kinds in these trials, which the reader lists among the types.
const KINDS: [&str; 4] = ["x", "xes", "visitor", "visitors"];

type Names = BTreeSet<String>;

/// What the reader would take in place of the stranger, in this line with those others.
fn expected(path: &str, line: &str, others: &str) -> Names {
    let settings = SETTINGS.iter().filter(|setting| path.starts_with(setting.0));
    let is_about_it = |it: &&liveling::Mistake| it.line == 1 && it.message.contains(STRANGER);
    let mut names = Names::new();
    for setting in settings.map(|setting| setting.1).chain([""]) {
        let loaded = liveling::load_text("trial", &format!("{line}\n{others}\n{setting}"));
        for mistake in loaded.err().iter().flat_map(|all| all.iter()).filter(is_about_it) {
            let list = mistake.message.split_once(": expected `").map_or("", |parts| parts.1);
            names.extend(list.split('`').step_by(2).filter(|it| !it.is_empty()).map(String::from));
        }
    }
    names.retain(|name| !KINDS.contains(&name.as_str()));
    names
}

fn within(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

fn texts(list: &Value) -> Names {
    list.as_array().into_iter().flatten().map(|word| word.as_str().unwrap().into()).collect()
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

struct Walk<'s> {
    root: &'s Value,
    seen: BTreeSet<&'s str>,
    trials: usize,
    faults: Vec<String>,
}

impl<'s> Walk<'s> {
    fn compare(&mut self, what: &str, schema: &Names, reader: &Names) {
        self.trials += 1;
        if schema != reader {
            let (missing, extra) = (reader - schema, schema - reader);
            self.faults
                .push(format!("`{what}`: the schema lacks {missing:?}, the reader {extra:?}"));
        }
    }

    fn visit(&mut self, schema: &'s Value, path: &str) {
        if let Some(name) = schema["$ref"].as_str() {
            if self.seen.insert(name) {
                self.visit(self.root.pointer(&name[1..]).unwrap(), path);
            }
            return;
        }
        let words = [&schema["enum"], &schema["anyOf"][0]["enum"]].map(texts).into_iter().flatten();
        let words: Names = words.collect();
        if !words.is_empty() {
            self.compare(path, &words, &expected(path, &format!("{path} = '{STRANGER}'"), ""));
        }
        if schema["additionalProperties"] == false || schema.get("else").is_some() {
            self.table(schema, path);
        }
        for (key, property) in entries(&schema["properties"]) {
            if property["description"].as_str().is_none_or(str::is_empty) {
                self.faults.push(format!("`{}` has no description", within(path, key)));
            }
            // The keys of generators come from the very recipes that the reader uses.
            let is_recipes = path == "catalogues" || schema.get("allOf").is_some();
            if !is_recipes || ["make", "faces"].contains(&key.as_str()) {
                self.visit(property, &within(path, key));
            }
        }
        if schema["additionalProperties"].is_object() {
            self.visit(&schema["additionalProperties"], &within(path, "x"));
        }
    }

    fn table(&mut self, schema: &Value, path: &str) {
        let line = format!("{} = 1", within(path, STRANGER));
        let keys: Names = entries(&schema["properties"]).map(|it| it.0.clone()).collect();
        let by_key =
            entries(&schema["dependencies"]).map(|(key, rule)| (format!("{key} = 1"), rule));
        let by_make = schema["allOf"].as_array().into_iter().flatten().map(|rule| {
            (format!("make = {}", rule["if"]["properties"]["make"]["const"]), &rule["then"])
        });
        let variants: Vec<_> = by_key.chain(by_make).collect();
        let listed = expected(path, &line, "");
        if variants.is_empty() {
            return self.compare(path, &keys, &listed);
        }
        // With no variant named, the reader lists the variants.
        self.compare(path, &(&keys & &listed), &listed);
        for (tag, rule) in variants {
            let tag = within(path, &tag);
            self.compare(
                &tag,
                &texts(&rule["propertyNames"]["enum"]),
                &expected(path, &line, &tag),
            );
        }
    }
}

#[test]
fn the_schema_has_just_the_keys_and_words_that_the_reader_takes() {
    let root: Value = liveling_host::schema::text().parse().unwrap();
    let mut walk = Walk { root: &root, seen: BTreeSet::new(), trials: 0, faults: Vec::new() };
    walk.visit(&root, "");
    let faults = walk.faults.join("\n");
    assert!(faults.is_empty(), "{faults}\nSee crates/liveling-host/src/schema/language.toml");
    assert!(walk.trials > 150, "{}", walk.trials);
}
