//! The meadow's chances and ranges.

mod ladder;
mod matchmaker;
mod rolls;
mod rules;
mod study;

use crate::harness::shipped;
use crate::observer::{Observer, assert_near, times};
use liveling::{Options, World};

#[test]
fn life_is_as_dense_in_a_large_meadow_as_in_a_small_one() {
    const PATCHES: u32 = 36;
    let large = shipped("meadow", 1, PATCHES).run(180.0);
    let small: Vec<_> =
        (0..PATCHES).flat_map(|seed| shipped("meadow", seed.into(), 1).run(180.0)).collect();
    for name in ["wander", "drink", "fetch", "steal", "greet", "dance", "tag"] {
        let [large, small] = [&large, &small].map(|events| times(events, name).len() as f64);
        let allowed = 4.0 * (large + small).sqrt();
        assert!(small > 50.0 && (large - small).abs() < allowed, "{name}: {large} and {small}");
    }
}

#[test]
fn an_author_adds_a_species_a_need_and_a_thing_that_offers_an_activity() {
    let rules = liveling::load_text("hedgehogs", include_str!("../worlds/hedgehogs.toml"));
    let mut world = World::spawn(rules.unwrap(), Options::default()).unwrap();
    assert_eq!(world.being_count(), 27);
    let hedgehog = world.beings().find(|one| one.kind() == "hedgehog").unwrap().name();
    let mut events = world.run(30.0);
    assert_near(world.number(&hedgehog, "sleepiness"), 0.5, 1e-9);
    events.extend(world.run(570.0));
    let did = |kind, name| {
        let of_name = events.iter().filter(|event| event.name == name);
        of_name
            .filter(|event| event.who.iter().any(|&id| world.get(id).unwrap().kind() == kind))
            .count()
    };
    for (kind, name) in
        [("hedgehog", "greet"), ("hedgehog", "drink"), ("hedgehog", "nap"), ("pip", "nap")]
    {
        assert!(did(kind, name) >= 3, "{kind}: {name}");
    }
    assert!(times(&events, "nap")[0] >= 60.0);
    assert!(events.iter().any(|event| event.text.ends_with(" heads for the leaf pile.")));
}
