//! Holds that a seed gives one hash in debug, in release and in wasm, for every shipped world
//! and for one with doors and moving solids.

use crate::{
    builds, npm,
    shell::{Run, command, root},
};
use anyhow::{Context, Result, ensure};
use std::{fs, path::Path};

const SEED: u32 = 7;
/// Just over 10,000 steps.
const SECONDS: u32 = 334;
const DEPOT: &str = "crates/liveling-engine/tests/engine/worlds/depot.toml";

/// Builds all three and compares them.
pub fn compare() -> Result<()> {
    let (debug_build, release_build) = (builds::debug()?, builds::release()?);
    let package = npm::package("npm-hashes")?;
    for world in worlds()?.iter().map(String::as_str).chain([DEPOT]) {
        let (debug, steps) = native(&debug_build, world)?;
        let (release, _) = native(&release_build, world)?;
        let wasm = command("node", "viewer/package/hashes.js")
            .arg(&package)
            .args([&SEED.to_string(), &steps.to_string(), &world.to_owned()])
            .read()?;
        println!("{world} after {steps} steps: debug {debug}, release {release}, wasm {wasm}");
        ensure!(debug == release && debug == wasm, "the hashes of {world} differ");
    }
    Ok(())
}

/// The names of the shipped worlds.
fn worlds() -> Result<Vec<String>> {
    let folders = fs::read_dir(root().join("worlds"))?.collect::<Result<Vec<_>, _>>()?;
    let worlds = folders.iter().filter(|folder| folder.path().join("world.toml").is_file());
    let mut names: Vec<_> =
        worlds.map(|it| it.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    ensure!(!names.is_empty(), "there are no worlds");
    Ok(names)
}

/// The hash, and the number of steps that led to it.
fn native(liveling: &Path, world: &str) -> Result<(String, u64)> {
    let args = format!("run {world} --seed {SEED} --for {SECONDS}s --json");
    let result: serde_json::Value = command(liveling, &args).read()?.parse()?;
    let hash = result["hash"].as_str().context("`run --json` gave no hash")?;
    Ok((hash.to_owned(), result["steps"].as_u64().context("`run --json` gave no steps")?))
}
