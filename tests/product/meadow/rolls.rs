//! Who lives in the meadow, and what each is rolled from.

use super::study::assert_span;
use crate::harness::shipped;
use crate::observer::assert_near;
use liveling::Being;
use liveling_formula::Colour;
use std::collections::BTreeSet;

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn two_dozen_named_creatures_of_four_species_have_a_crab_for_each_den() {
    for seed in 0..20 {
        let world = shipped("meadow", seed, 1);
        let names: BTreeSet<_> = world.beings().map(Being::name).collect();
        let species: BTreeSet<_> = world.beings().map(Being::kind).collect();
        assert_eq!((world.being_count(), names.len(), species.len()), (24, 24, 4));
        let of_kind = |kind| world.all().filter(move |one| one.kind() == kind);
        let mut homes: Vec<_> =
            of_kind("crab").map(|crab| crab.reference("den").unwrap().id()).collect();
        homes.sort();
        assert_eq!((homes.len(), homes), (3, of_kind("den").map(Being::id).collect()));
        assert!(world.beings().all(|one| one.number("species_speed") >= Some(2.5)));
    }
}

#[test]
fn each_roll_is_even_over_its_range() {
    let world = shipped("meadow", 1, 400);
    for (field, low, high) in [
        ("size", 0.8, 1.25),
        ("quickness", 0.85, 1.3),
        ("damping", 0.85, 1.15),
        ("looseness", 0.8, 1.25),
        ("hurry", 0.85, 1.15),
        ("boldness", 0.0, 1.0),
        ("energy", 0.0, 1.0),
        ("sociability", 0.25, 1.0),
        ("playfulness", 0.2, 1.0),
        ("thirst_rise", 0.008, 0.018),
        ("next_raid", 25.0, 85.0),
    ] {
        let rolls: Vec<_> = world.beings().filter_map(|one| one.number(field)).collect();
        assert_span(field, &rolls, [low, high], 0.0);
        assert_near((mean(&rolls) - low) / (high - low), 0.5, 0.02);
    }
}

#[test]
fn coats_are_jittered_and_darker_than_the_species_and_one_in_eighteen_is_cream() {
    let world = shipped("meadow", 1, 400);
    let hsl = |one: Being, field: &str| Colour::parse(&one.describe(field).unwrap()).unwrap().hsl();
    let (rare, usual): (Vec<_>, Vec<_>) =
        world.beings().partition(|one| one.describe("rare").unwrap() == "yes");
    assert_near(rare.len() as f64, 9600.0 / 18.0, 90.0);
    assert!(rare.iter().all(|&one| hsl(one, "fur")[2] > 0.9 && hsl(one, "trim")[1] > 0.7));

    for part in ["fur", "belly", "trim", "accent"] {
        let own = format!("species_{part}");
        let shifts = [0, 1, 2].map(|axis| {
            let shift = |&one: &Being| f64::from(hsl(one, part)[axis] - hsl(one, &own)[axis]);
            usual.iter().map(shift).collect::<Vec<_>>()
        });
        assert!(mean(&shifts[2]) < -0.01, "{part}");
        for shifts in shifts {
            assert!(shifts.iter().any(|&by| by > 0.005) && shifts.iter().any(|&by| by < -0.005));
        }
    }
}
