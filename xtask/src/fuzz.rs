//! Runs libFuzzer on the parsers. The targets are in `fuzz/src/targets.rs`.

use crate::shell::{Run, cargo, command, root, target};
use anyhow::{Context, Result};
use std::{collections::BTreeSet, fs, path::Path};

const TARGETS: [&str; 6] = ["formula", "world", "input", "request", "snapshot", "file"];
/// What cargo-fuzz passes, without a sanitizer: the code has no `unsafe`, and those need nightly.
const FLAGS: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";

/// The arguments are the seconds for each target, and then the targets, if not all.
pub fn run(args: &[String]) -> Result<()> {
    let seconds: u32 = args.first().map_or(Ok(60), |it| it.parse()).context("how many seconds?")?;
    let folder = target().join("fuzz");
    // With a target named, build scripts go without the flags.
    let host = command("rustc", "--print host-tuple").read()?;
    let mut build = cargo("build --locked --manifest-path fuzz/Cargo.toml --target");
    build.arg(&host).arg("--target-dir").arg(&folder).env("RUSTFLAGS", FLAGS).run()?;

    let mut words = BTreeSet::new();
    for place in ["docs", "fuzz/seeds"] {
        gather_words(&root().join(place), &mut words)?;
    }
    fs::write(folder.join("words"), words.into_iter().collect::<String>())?;
    let named = args.get(1..).unwrap_or_default();
    for name in
        TARGETS.into_iter().filter(|name| named.is_empty() || named.contains(&name.to_string()))
    {
        fs::create_dir_all(folder.join(name))?;
        let options = format!("-max_total_time={seconds} -timeout=20 -dict=words -verbosity=0");
        let mut fuzzer = command(folder.join(&host).join("debug/liveling-fuzz"), &options);
        fuzzer.args(["-print_final_stats=1", name]).current_dir(&folder);
        let outcome = fuzzer.env("LIVELING_FUZZ", name).env("LIVELING_SEEDS", name).run();
        outcome.with_context(|| {
            format!("`{name}` has a fault. Its input is in {}", folder.display())
        })?;
    }
    Ok(())
}

/// Adds a dictionary's line for each word that a file here puts in backticks or quotes.
fn gather_words(folder: &Path, words: &mut BTreeSet<String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let text = fs::read_to_string(entry?.path()).unwrap_or_default();
        let quoted = ['`', '"'].into_iter().flat_map(|mark| text.split(mark).skip(1).step_by(2));
        let all = quoted.flat_map(|it| it.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
        words.extend(
            all.filter(|word| (2..24).contains(&word.len())).map(|it| format!("\"{it}\"\n")),
        );
    }
    Ok(())
}
