//! Every check that the project has, in stages.

use crate::{
    hashes, reports,
    shell::{Run, cargo, liveling, npm},
    tools,
};
use anyhow::{Result, bail, ensure};
use std::time::Instant;

type Stage = fn() -> Result<()>;

const STAGES: &[(&str, Stage)] = &[
    ("rust-lint", rust_lint),
    ("viewer-lint", viewer_lint),
    ("rust", rust),
    ("hashes", hashes::compare),
    ("reports", reports::check),
    ("browser", browser),
];

/// Runs the stages that are `wanted`, or all of them. One that fails does not stop the rest.
pub fn run(wanted: &[String]) -> Result<()> {
    let names: Vec<_> = STAGES.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no stage `{unknown}`. The stages are {}", names.join(", "));
    }
    let (mut summary, mut failures) = (String::new(), 0);
    for (name, stage) in STAGES {
        if !wanted.is_empty() && !wanted.iter().any(|wanted| wanted == name) {
            continue;
        }
        eprintln!("\n=== {name}");
        let start = Instant::now();
        let outcome = stage().map_or_else(|error| format!("FAILED: {error:#}"), |()| "ok".into());
        failures += usize::from(outcome != "ok");
        summary += &format!("{name:12}{:4} s  {outcome}\n", start.elapsed().as_secs());
    }
    println!("\n{summary}");
    ensure!(failures == 0, "{failures} of the stages failed");
    Ok(())
}

/// Has the test that holds `protocol.ts` current write it instead.
pub fn write_types(_: &[String]) -> Result<()> {
    cargo("test --package liveling-core --lib typescript").env("LIVELING_WRITE_TYPES", "1").run()
}

fn rust_lint() -> Result<()> {
    tools::rust_linters()?;
    cargo("fmt --all --check").run()?;
    cargo("fmt --check --manifest-path benches/peers/Cargo.toml").run()?;
    cargo("clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cargo("clippy --locked --no-default-features --all-targets -- -D warnings").run()
}

fn viewer_lint() -> Result<()> {
    tools::node_packages()?;
    npm("run --silent lint").run()?;
    npm("run --silent types").run()
}

fn rust() -> Result<()> {
    cargo("test --locked --workspace --no-fail-fast").run()
}

fn browser() -> Result<()> {
    tools::node_packages()?;
    let chromium = tools::chromium()?;
    cargo("build --locked").run()?;
    npm("test --silent").env("CHROMIUM", chromium).env("LIVELING", liveling("debug")).run()
}
