//! Writes the language as JSON Schema.
//!
//! Where a value may take several forms, their keywords stand side by side in one schema, since
//! each applies to one type only. With `anyOf`, an editor could only say that nothing fits.

use super::{Key, Language, TableKeys};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// The table that a whole file is.
const ROOT: &str = "world";

type Keywords = Map<String, Value>;

/// In draft 7, which is the latest that every editor knows.
pub fn json_schema(language: &Language) -> Value {
    let mut writer = Writer { language, definitions: Map::new() };
    let mut schema = Value::Object(writer.table(&language.tables[ROOT]));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = format!("A world for liveling {}", env!("CARGO_PKG_VERSION")).into();
    schema["type"] = "object".into();
    schema["definitions"] = writer.definitions.into();
    schema
}

struct Writer<'l> {
    language: &'l Language,
    definitions: Keywords,
}

/// The forms that a shape allows.
#[derive(Default)]
struct Forms {
    types: BTreeSet<&'static str>,
    keywords: Keywords,
    words: Vec<String>,
}

impl Writer<'_> {
    /// A shape that has a table in it is defined once, so that it may hold itself.
    fn shape(&mut self, shape: &str) -> Value {
        let mut names = shape.split(|letter| "[]{}()| ".contains(letter));
        if !names.any(|name| self.language.tables.contains_key(name)) {
            return self.spelt_out(shape);
        }
        let name = [(" | ", "-or-"), ("[", "some-"), ("(", "listed-"), ("{", "named-")]
            .into_iter()
            .fold(shape.replace([']', ')', '}'], ""), |name, (sign, word)| {
                name.replace(sign, word)
            });
        if !self.definitions.contains_key(&name) {
            self.definitions.insert(name.clone(), Value::Null);
            self.definitions[&name] = self.spelt_out(shape);
        }
        json!({"$ref": format!("#/definitions/{name}")})
    }

    fn spelt_out(&mut self, shape: &str) -> Value {
        let mut forms = Forms::default();
        self.allow(shape, &mut forms);
        let Forms { mut types, mut keywords, words } = forms;
        if types.is_empty() && !words.is_empty() {
            return json!({"enum": words});
        }
        if !words.is_empty() && types.contains("string") {
            // The words are only suggestions, beside a formula or a name.
            keywords.insert("anyOf".into(), json!([{"enum": words}, {}]));
        } else if !words.is_empty() {
            types.insert("string");
            keywords.insert("anyOf".into(), json!([{"enum": words}, {"not": {"type": "string"}}]));
        }
        if !types.is_empty() {
            // `false` switches off whatever was inherited.
            types.insert("boolean");
            keywords.insert("type".into(), json!(types));
        }
        keywords.into()
    }

    fn allow(&mut self, shape: &str, forms: &mut Forms) {
        for form in alternatives(shape) {
            let inner = form.get(1..form.len() - 1).unwrap_or_default();
            match (form, &form[..1]) {
                ("any", _) => {}
                ("formula", _) => forms.types.extend(["string", "number", "array"]),
                ("text", _) => forms.types.extend(["string"]),
                ("switch", _) => forms.types.extend(["boolean"]),
                (_, "{") => {
                    forms.types.insert("object");
                    forms.keywords.insert("additionalProperties".into(), self.shape(inner));
                }
                (_, "(") => {
                    forms.types.insert("array");
                    forms.keywords.insert("items".into(), self.shape(inner));
                }
                (_, "[") => {
                    self.allow(inner, forms);
                    forms.types.insert("array");
                    let nests = self.language.tables.contains_key(inner);
                    forms
                        .keywords
                        .insert("items".into(), self.shape(if nests { form } else { inner }));
                }
                _ => match self.language.words.get(form) {
                    Some(words) => forms.words.extend(words.iter().cloned()),
                    None => {
                        forms.types.insert("object");
                        forms.keywords.extend(self.table(&self.language.tables[form]));
                    }
                },
            }
        }
    }

    /// Editors complete only from `properties`, so that has the keys of every variant, and each
    /// variant then narrows their names.
    fn table(&mut self, table: &TableKeys) -> Keywords {
        let mut meanings: BTreeMap<&str, Vec<(Option<&str>, &Key)>> = BTreeMap::new();
        let own = table.keys.iter().map(|key| (None, key));
        let varying = table.variants.iter().flat_map(|variant| {
            let name = variant.name.as_str();
            variant.keys.iter().map(move |key| (Some(name).filter(|&it| it != key.name), key))
        });
        for (variant, key) in own.chain(varying) {
            meanings.entry(&key.name).or_default().push((variant, key));
        }
        let properties = meanings.iter().map(|(&name, all)| (name.into(), self.property(all)));
        let mut keywords =
            Map::from_iter([("properties".into(), properties.collect::<Keywords>().into())]);
        let others = table.others.as_ref().map_or(false.into(), |shape| self.shape(shape));
        keywords.insert("additionalProperties".into(), others);

        let only = |keys: &[Key]| {
            let names: BTreeSet<_> = table.keys.iter().chain(keys).map(|key| &key.name).collect();
            json!({"propertyNames": {"enum": names}})
        };
        if table.unmixed {
            let names = only(&[])["propertyNames"].take();
            keywords.insert("if".into(), json!({"propertyNames": {"not": names}}));
            keywords.insert("else".into(), only(&[]));
        }
        let variants = table.variants.iter();
        if let Some(tag) = table.tag {
            let named = |name| json!({"properties": {tag: {"const": name}}, "required": [tag]});
            let rules = variants.map(|it| json!({"if": named(&it.name), "then": only(&it.keys)}));
            keywords.insert("allOf".into(), rules.collect());
        } else if !table.variants.is_empty() {
            let rules = variants.map(|variant| (variant.name.clone(), only(&variant.keys)));
            keywords.insert("dependencies".into(), rules.collect::<Keywords>().into());
        }
        keywords
    }

    /// A key, with a line for each thing that it can mean.
    fn property(&mut self, meanings: &[(Option<&str>, &Key)]) -> Value {
        let (mut shapes, mut lines) = (Vec::new(), Vec::<(Vec<&str>, &str)>::new());
        for &(variant, key) in meanings {
            for form in alternatives(&key.shape) {
                shapes.extend(Some(form).filter(|form| !shapes.contains(form)));
            }
            match lines.iter_mut().find(|line| line.1 == key.about) {
                Some(line) => line.0.extend(variant),
                None => lines.push((variant.into_iter().collect(), &key.about)),
            }
        }
        let line = |(variants, about): &(Vec<&str>, &str)| match variants.is_empty() {
            true => about.to_string(),
            false => format!("For `{}`: {about}", variants.join("`, `")),
        };
        let mut property = self.shape(&shapes.join(" | "));
        property["description"] = lines.iter().map(line).collect::<Vec<_>>().join("\n\n").into();
        property
    }
}

/// Splits a shape at each `|` that is in no brackets.
fn alternatives(shape: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = shape.split(|letter| {
        depth += i32::from("[{(".contains(letter)) - i32::from("]})".contains(letter));
        letter == '|' && depth == 0
    });
    parts.map(str::trim).collect()
}
