//! Holds that a seed gives one hash in debug, in release and in wasm, for every shipped world.

use crate::{
    shell::{Run, cargo, command, liveling, target},
    tools::{self, WASM},
};
use anyhow::{Context, Result, ensure};

const SEED: u32 = 7;
/// Just over 10,000 steps.
const SECONDS: u32 = 334;

/// Builds all three and compares them.
pub fn compare() -> Result<()> {
    cargo("build --locked").run()?;
    cargo("build --locked --release --no-default-features").run()?;
    let folder = target().join("wasm");
    tools::wasm_cargo("build --locked --release --package liveling-wasm --target")?
        .args([WASM, "--target-dir"])
        .arg(&folder)
        .run()?;

    for (index, world) in liveling_worlds::names().enumerate() {
        let (debug, steps) = native("debug", world)?;
        let (release, _) = native("release", world)?;
        let wasm = command("node", "crates/liveling-wasm/hash.mjs")
            .arg(folder.join(WASM).join("release/liveling_wasm.wasm"))
            .args([index.to_string(), SEED.to_string(), steps.to_string()])
            .read()?;
        println!("{world} after {steps} steps: debug {debug}, release {release}, wasm {wasm}");
        ensure!(debug == release && debug == wasm, "the hashes of {world} differ");
    }
    Ok(())
}

/// The hash, and the number of steps that led to it.
fn native(profile: &str, world: &str) -> Result<(String, u64)> {
    let args = format!("run {world} --seed {SEED} --for {SECONDS}s --json");
    let result: serde_json::Value = command(liveling(profile), &args).read()?.parse()?;
    let hash = result["hash"].as_str().context("`run --json` gave no hash")?;
    Ok((hash.to_owned(), result["steps"].as_u64().context("`run --json` gave no steps")?))
}
