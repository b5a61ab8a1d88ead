//! Every shipped world goes on from a snapshot exactly as it would have, and survives an edit.

use crate::harness::shipped;
use liveling::{Input, World};
use liveling_compiler::Source;
use liveling_engine::{compile, compiled};
use std::collections::BTreeMap;

const STEPS: u64 = 900;

/// What is going on that a save could get wrong.
fn under_way(world: &World) -> [(&'static str, bool); 3] {
    [
        ("scene", world.beings().any(|being| being.scene().count() > 1)),
        ("carry", world.beings().any(|being| being.holding().is_some())),
        ("invitation", world.events().any(|event| event.name() == "invite")),
    ]
}

fn resumed(world: &World) -> World {
    let resumed = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
    assert_eq!(resumed.migration(), None, "{} at step {}", world.rules().name(), world.steps());
    resumed
}

#[test]
fn a_run_that_is_saved_and_resumed_ends_on_the_hash_of_an_unbroken_one() {
    for name in liveling_worlds::names() {
        let (mut unbroken, mut broken) = (shipped(name, 11, 1), shipped(name, 11, 1));
        let (mut dice, mut breaks) = (fastrand::Rng::with_seed(11), BTreeMap::new());
        for step in 0..STEPS {
            let by_chance = ("chance", step == 0 || dice.u32(..100) == 0);
            for (what, _) in under_way(&broken).into_iter().chain([by_chance]).filter(|what| what.1)
            {
                let count = breaks.entry(what).or_insert(0);
                if *count < 2 || what == "chance" {
                    (*count, broken) = (*count + 1, resumed(&broken));
                }
            }
            if step % 300 == 100 {
                let input = Input::new("guest", if step == 400 { "leave" } else { "join" });
                unbroken.send(&input).unwrap();
                broken.send(&input).unwrap();
                broken = resumed(&broken);
            }
            unbroken.step();
            broken.step();
        }
        assert_eq!(broken.hash(), unbroken.hash(), "{name}");
        let wanted = match name {
            "meadow" => &["scene", "carry"][..],
            "heath" => &["scene", "carry", "invitation"],
            _ => &[],
        };
        assert!(wanted.iter().all(|what| breaks.contains_key(what)), "{name}: {breaks:?}");
    }
}

#[test]
fn a_harmless_edit_costs_a_shipped_world_nothing() {
    for name in liveling_worlds::names() {
        let mut before = shipped(name, 12, 2);
        (0..150).for_each(|_| before.step());
        let mut files = compiled(before.rules()).source.files().to_vec();
        files[0].1 += "\n[dials.newly_added]\nvalue = true";
        let rules =
            compile(&Source::new(name, files, liveling_worlds::FILES), liveling_looks::RECIPES);
        let mut after = World::restore(rules.unwrap(), &before.snapshot()).unwrap();
        assert_eq!(after.migration(), Some(&[][..]), "{name}");
        let everyone = |world: &World| {
            let known = |being: liveling::Being| (being.id(), being.name(), being.holding());
            world.all().map(known).collect::<Vec<_>>()
        };
        assert_eq!(everyone(&after), everyone(&before), "{name}");
        (0..30).for_each(|_| after.step());
        assert_eq!(resumed(&after).hash(), after.hash());
    }
}
