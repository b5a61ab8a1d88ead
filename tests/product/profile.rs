//! The time of each stage and the spread of step times, in the library and in `bench`.

use crate::harness::Folder;
use liveling::{Options, Profile, World};

#[test]
fn a_profile_changes_nothing_and_accounts_for_each_step() {
    let mut timed = World::spawn(liveling::shipped("meadow").unwrap(), Options::default()).unwrap();
    let mut plain = timed.clone();
    let mut profile = Profile::default();
    assert!(profile.quantile(0.5).is_zero());
    let mut spent: Vec<_> = (0..99).map(|_| profile.step(&mut timed)).collect();
    profile.time("mine", || (0..100).for_each(|_| plain.step()));
    spent.push(profile.step(&mut timed));
    assert_eq!((timed.hash(), profile.steps()), (plain.hash(), 100));
    assert_eq!(profile.stages().map(|it| it.1).sum::<std::time::Duration>(), spent.iter().sum());
    assert!(["choose", "move", "mine"].iter().all(|name| profile.stages().any(|it| it.0 == *name)));
    spent.sort();
    for (share, place) in [(0.0, 0), (0.5, 49), (1.0, 99)] {
        assert!((profile.quantile(share).div_duration_f64(spent[place]) - 1.0).abs() < 0.01);
    }
}

#[test]
fn the_towns_benchmark_moves_crates_and_gives_each_stage_and_the_spread_of_steps() {
    let timing = Folder::new().json("bench town --beings 80 --json");
    let (stages, steps) = (timing["stages"].as_object().unwrap(), &timing["step_microseconds"]);
    let sum: f64 = stages.values().map(|it| it.as_f64().unwrap()).sum();
    assert!((sum - timing["ns_per_being_step"].as_f64().unwrap()).abs() < 0.1);
    assert!(stages.contains_key("inputs") && stages.contains_key("navigate"));
    assert!(["median", "p99", "p999", "slowest"].map(|it| steps[it].as_f64().unwrap()).is_sorted());
    assert_eq!(timing["beings"], 80);
    let bytes = ["added_bytes_per_being", "peak_bytes_per_being"].map(|it| timing[it].as_u64());
    assert!(!cfg!(target_os = "linux") || Some(0) < bytes[0] && bytes[0] < bytes[1], "{bytes:?}");
    assert!(["sleep", "work"].iter().all(|it| timing["activities"][it].as_f64().unwrap() > 0.05));
}
