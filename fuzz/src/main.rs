//! Feeds libFuzzer's bytes to one parser, and runs whatever it accepts.
//!
//! `LIVELING_FUZZ` names the target. Its first inputs are written to the folder in `LIVELING_SEEDS`.

#![no_main]

mod targets;

use std::{env, fs, path::Path, sync::LazyLock};
use targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("LIVELING_FUZZ").expect("LIVELING_FUZZ names a target");
    TARGETS.iter().find(|target| target.name == name).expect("it is one of TARGETS")
});

fn sow() {
    let Some(folder) = env::var_os("LIVELING_SEEDS") else { return };
    let seeds = (TARGET.seeds)();
    let accepted = seeds.iter().filter(|seed| (TARGET.feed)(seed).is_some()).count();
    eprintln!("{accepted} of {} seeds run to the end", seeds.len());
    assert!(accepted > 0, "this target would only ever test refusals");
    for (number, seed) in seeds.into_iter().enumerate() {
        let path = Path::new(&folder).join(format!("seed-{number}"));
        fs::write(path, seed).expect("the folder can be written to");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    (TARGET.feed)(bytes);
});
