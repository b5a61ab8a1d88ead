//! The checks that simulate hours, and so need a release build.

use crate::shell::{Run, cargo, command, liveling};
use anyhow::{Result, ensure};

/// The heath is not tuned on this one.
const SEED: u32 = 2027;
const MEASURES: [&str; 7] =
    ["temperament", "identity", "dithering", "monoculture", "calm", "bonds", "growth"];

/// Runs them all, even if one fails.
pub fn check() -> Result<()> {
    cargo("build --locked --release --no-default-features").run()?;
    [heath(), crate::aquarium::check(), crate::garden::check()].into_iter().collect()
}

/// Runs the heath's report, and fails on any figure that misses its target or was not measured.
fn heath() -> Result<()> {
    let args = format!("report heath --for 2h --seed {SEED} --json");
    let report: serde_json::Value = command(liveling("release"), &args).read()?.parse()?;
    for name in MEASURES {
        println!(
            "heath {name}: {}, for a target of {}",
            report[name]["figure"], report[name]["target"]
        );
    }
    let missed: Vec<_> = MEASURES.into_iter().filter(|&name| report[name]["met"] != true).collect();
    ensure!(missed.is_empty(), "the heath misses {}", missed.join(", "));
    Ok(())
}
