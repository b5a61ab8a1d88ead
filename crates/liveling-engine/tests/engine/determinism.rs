//! The same world, seed and inputs give the same state.

use crate::harness::{load, spawn, spawn_with};
use crate::observer::{Observer, times};
use liveling_engine::{Argument, Input, Options, World};

const YARD: &str = include_str!("worlds/yard.toml");

/// If only the hash changes, the state has a new shape or the arithmetic differs. If the counts change
/// too, worlds have other histories. Where that is meant, say so in the commit and pin the new values.
#[test]
fn the_yard_s_history_is_pinned() {
    let mut world = spawn(YARD);
    let events = world.run(120.0);
    let eaten: f64 = world.beings().filter_map(|hen| hen.number("eaten")).sum();
    let races = times(&events, "race").len();
    assert_eq!(
        (eaten, races, format!("{:016x}", world.hash()).as_str()),
        (42.0, 26, "37759c7680ea7b9c")
    );
}

#[test]
fn another_seed_gives_another_world() {
    let place = |seed| spawn_with(YARD, Options::default().with_seed(seed)).named("Ada").position();
    assert_eq!(place(7), place(7));
    assert_ne!(place(7), place(8));
}

#[test]
fn one_two_and_eight_threads_give_one_history() {
    let history = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            // It is large enough for its work to be shared out.
            let mut world = spawn_with(YARD, Options::default().with_scale(1000));
            assert!(world.all().count() > 2 * 8192);
            (world.run(3.0), world.hash())
        })
    };
    let alone = history(1);
    assert!(!times(&alone.0, "race").is_empty() && !times(&alone.0, "preen").is_empty());
    assert!(alone == history(2) && alone == history(8));
}

#[test]
fn a_world_restored_at_every_step_keeps_up_with_an_unbroken_one() {
    let options = || Options::default().with_seed(3).with_scale(2);
    let (mut unbroken, mut restored) = (spawn_with(YARD, options()), spawn_with(YARD, options()));
    let (rules, mut caught) = (load(YARD).unwrap(), [false; 4]);
    for step in 0..900 {
        let input = match step % 200 {
            50 => Some(Input::new("ann", "scatter").with("at", Argument::Vector(vec![1.0, 2.0]))),
            90 => Some(Input::dial("appetite", Argument::Number(f64::from(step) / 5000.0))),
            150 => Some(Input::new("ann", "leave")),
            _ => None,
        };
        for world in [&mut unbroken, &mut restored] {
            input.iter().for_each(|input| _ = world.send(input).unwrap());
        }
        restored = World::restore(rules.clone(), &restored.snapshot()).unwrap();
        unbroken.step();
        restored.step();
        assert_eq!(unbroken.hash(), restored.hash(), "in step {step}");
        for hen in restored.beings() {
            caught[0] |= hen.holding().is_some();
            for (at, doing) in [(1, "ask"), (2, "preen"), (3, "race")] {
                caught[at] |= hen.activity() == Some(doing);
            }
        }
    }
    assert_eq!(caught, [true; 4], "a carry, an invitation and both sorts of scene");
}

#[test]
fn a_snapshot_with_any_byte_changed_or_cut_short_is_refused() {
    let mut world = spawn(YARD);
    world.run(5.0);
    let (rules, whole) = (world.rules().clone(), world.snapshot());
    for at in (0..64).chain((64..whole.len()).step_by(13)).chain([whole.len() - 1]) {
        let mut changed = whole.clone();
        changed[at] ^= 1 << (at % 8);
        assert!(World::restore(rules.clone(), &changed).is_err(), "byte {at}");
        assert!(World::restore(rules.clone(), &whole[..at]).is_err(), "{at} bytes");
    }
    let refusal = World::restore(rules, &whole[..whole.len() / 2]).err().unwrap();
    assert!(refusal.to_string().contains("damaged"), "{refusal}");
}

#[test]
fn large_worlds_that_are_stepped_at_once_in_one_pool_have_their_own_histories() {
    use rayon::prelude::*;
    let hash = |seed: u64| {
        let mut world = spawn_with(YARD, Options::default().with_seed(seed).with_scale(500));
        world.run(1.0);
        world.hash()
    };
    let [alone, together] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..3).into_par_iter().map(hash).collect::<Vec<_>>())
    });
    assert_eq!(alone, together);
}
