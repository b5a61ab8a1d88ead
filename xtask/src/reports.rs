//! The checks that simulate hours, and so need a release build.

use crate::shell::{Run, command};
use anyhow::{Result, ensure};
use std::path::Path;

/// The heath is not tuned on this one.
const SEED: u32 = 2027;
const MEASURES: [&str; 7] =
    ["temperament", "identity", "dithering", "monoculture", "calm", "bonds", "growth"];

/// Runs both, even if one fails.
pub fn check() -> Result<()> {
    let liveling = crate::builds::release()?;
    heath(&liveling).and(crate::aquarium::check(&liveling))
}

/// Runs the heath's report, and fails on any figure that misses its target or was not measured.
fn heath(liveling: &Path) -> Result<()> {
    let args = format!("report heath --for 2h --seed {SEED} --json");
    let report: serde_json::Value = command(liveling, &args).read()?.parse()?;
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
