//! The JSON Schema of world files. The viewer's tests validate every shipped world against it.

use serde_json::Value;

fn undescribed(schema: &Value, found: &mut Vec<String>) {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let is_bare = |it: &Value| it["description"].as_str().is_none_or(str::is_empty);
    found.extend(properties.filter(|it| is_bare(it.1)).map(|it| it.0.clone()));
    let definitions = schema["definitions"].as_object().into_iter().flatten();
    definitions.for_each(|(_, definition)| undescribed(definition, found));
}

#[test]
fn every_key_has_a_description() {
    let (schema, mut found) = (liveling_host::schema::text().parse().unwrap(), Vec::new());
    undescribed(&schema, &mut found);
    assert_eq!(found, [""; 0]);
    assert!(schema["definitions"].as_object().unwrap().len() > 80);
}
