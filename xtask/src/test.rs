//! Every check that the project has, in stages.

use crate::{
    builds, hashes, packages, reports,
    shell::{Run, cargo, command, npm, target},
    tools,
};
use anyhow::{Context, Result, ensure};
use std::{env, fs, io::Write, sync::Mutex, thread, time::Instant};

type Stage = fn() -> Result<()>;

/// In the order that they start, which puts each build before those that wait for it.
const STAGES: &[(&str, Stage)] = &[
    ("rust", rust),
    ("install", packages::installed),
    ("browser", browser),
    ("rust-lint", rust_lint),
    ("crates", packages::crates),
    ("hashes", hashes::compare),
    ("web", crate::npm::test),
    ("reports", reports::check),
    ("viewer-lint", viewer_lint),
];
/// How many stages run at once. Each has long stretches that keep only one core busy.
const LANES: usize = 2;

/// Runs the stages that are `wanted`, or all of them.
pub fn run(wanted: &[String]) -> Result<()> {
    let names = STAGES.iter().map(|stage| stage.0).collect::<Vec<_>>().join(", ");
    if wanted == ["list"] {
        println!("{names}");
        return Ok(());
    }
    let find = |name: &String| {
        let stage = STAGES.iter().find(|stage| stage.0 == name);
        stage.with_context(|| format!("there is no stage `{name}`. The stages are {names}"))
    };
    let stages = wanted.iter().map(find).collect::<Result<Vec<_>>>()?;
    if stages.is_empty() { run_all() } else { stages.iter().try_for_each(|stage| stage.1()) }
}

/// One that fails does not stop the rest.
fn run_all() -> Result<()> {
    let (start, waiting) = (Instant::now(), Mutex::new(STAGES.iter()));
    let lane = || {
        let next = || waiting.lock().ok()?.next();
        let timed = |&(name, _): &(&'static str, _)| {
            let start = Instant::now();
            let outcome = run_aside(name);
            (name, start.elapsed().as_secs(), outcome)
        };
        std::iter::from_fn(next).map(timed).collect::<Vec<_>>()
    };
    let ends: Vec<_> = thread::scope(|scope| {
        let lanes = [(); LANES].map(|()| scope.spawn(lane));
        lanes.into_iter().flat_map(|lane| lane.join().unwrap_or_default()).collect()
    });
    println!();
    for (name, seconds, outcome) in &ends {
        let outcome =
            outcome.as_ref().map_or_else(|why| format!("FAILED: {why}"), |()| "ok".into());
        println!("{name:12}{seconds:5} s  {outcome}");
    }
    println!("{:12}{:5} s", "in all", start.elapsed().as_secs());
    let failures = STAGES.len() - ends.iter().filter(|end| end.2.is_ok()).count();
    ensure!(failures == 0, "{failures} of the stages failed");
    Ok(())
}

/// Runs a stage in a process of its own, and prints all that it said once it has ended.
fn run_aside(name: &str) -> Result<()> {
    fs::create_dir_all(target().join("logs"))?;
    let path = target().join(format!("logs/{name}.txt"));
    eprintln!("=== {name} has started, and writes to {}", path.display());
    let (log, mut stage) = (fs::File::create(&path)?, command(env::current_exe()?, "test"));
    stage.arg(name).env(builds::AS_INSTALLED, "1").stdout(log.try_clone()?).stderr(log);
    let status = stage.status()?;
    let (said, mut out) = (fs::read(&path)?, std::io::stdout().lock());
    writeln!(out, "\n=== {name}\n{}", String::from_utf8_lossy(&said))?;
    ensure!(status.success(), "see above");
    Ok(())
}

/// Has the test that holds `protocol.ts` current write it instead.
pub fn write_types(_: &[String]) -> Result<()> {
    cargo("test --workspace --exclude xtask --lib typescript")
        .env("LIVELING_WRITE_TYPES", "1")
        .run()
}

fn rust_lint() -> Result<()> {
    tools::rust_linters()?;
    cargo("fmt --all --check").run()?;
    for apart in ["benches/peers", "fuzz"] {
        cargo(&format!("fmt --check --manifest-path {apart}/Cargo.toml")).run()?;
    }
    cargo("clippy --locked --workspace --all-targets --all-features -- -D warnings").run()?;
    for features in ["", "--features liveling/cli"] {
        let some = format!("--workspace --all-targets --no-default-features {features}");
        cargo(&format!("clippy --locked {some} -- -D warnings")).run()?;
    }
    Ok(())
}

fn viewer_lint() -> Result<()> {
    tools::node_packages()?;
    npm("run --silent lint").run()?;
    npm("run --silent types").run()
}

fn rust() -> Result<()> {
    cargo("test --locked --workspace --exclude xtask --no-fail-fast").run()
}

fn browser() -> Result<()> {
    tools::node_packages()?;
    let chromium = tools::chromium()?;

    npm("test --silent").env("CHROMIUM", chromium).env("LIVELING", builds::release()?).run()
}
