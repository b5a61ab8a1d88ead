//! A host reads fields and built-in properties by name.

use crate::harness::spawn;
use crate::observer::Observer;
use liveling_engine::{Argument, Input, World};

fn yard() -> World {
    let mut world = spawn(
        r#"
        kinds.egg = { thing = true, fields.warmth = 1 }
        kinds.hen = { fields.boldness = 0.5, mind.ladder = ["carry"] }
        activities.carry.steps = [{ take = "brown" }, { wait = "1 h" }]
        cast.ada = { kind = "hen", at = [1, 2] }
        cast.brown = { kind = "egg", at = [1, 2] }
        "#,
    );
    world.run(1.0);
    world
}

#[test]
fn built_in_properties_read_like_fields() {
    let world = yard();
    let (ada, brown) = (world.named("ada"), world.named("brown"));
    let expected: [(&str, Argument); 11] = [
        ("boldness", 0.5.into()),
        ("holding", brown.id().into()),
        ("holder", Argument::None),
        ("id", ada.id().into()),
        ("name", ada.name().into()),
        ("kind", "hen".into()),
        ("activity", "carry".into()),
        ("position", ada.position().into()),
        ("heading", ada.heading().into()),
        ("speed", 0.0.into()),
        ("busy", false.into()),
    ];
    for (name, value) in expected {
        assert_eq!(world.field(ada.id(), name).unwrap(), value, "{name}");
    }
    assert_eq!(brown.value("activity"), Some(Argument::None));
    assert_eq!(brown.reference("holder").map(|holder| holder.id()), Some(ada.id()));
    assert_eq!(ada.describe("holding"), Some(brown.name()));
    assert_eq!(ada.number("radius"), Some(ada.radius().into()));
}

#[test]
fn a_misspelt_name_is_refused_and_a_missing_value_is_none() {
    let mut world = yard();
    let (ada, brown) = (world.named("ada").id(), world.named("brown").id());
    assert_eq!(world.field(ada, "warmth").unwrap(), Argument::None);
    world.send(&Input::remove(brown)).unwrap();
    world.step();
    assert_eq!(world.field(brown, "warmth").unwrap(), Argument::None);
    for (id, wrong, right) in [(ada, "boldnes", "boldness"), (brown, "holdng", "holding")] {
        let refusal = world.field(id, wrong).unwrap_err().to_string();
        assert_eq!(refusal, format!("there is no field `{wrong}`: did you mean `{right}`?"));
    }
}
