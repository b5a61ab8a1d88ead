//! Every check that the project has, in stages.

use crate::{
    bindings, builds, hashes, packages,
    shell::{Run, cargo, command, npm, root, target},
    tools,
};
use anyhow::{Context, Result, ensure};
use std::{env, fs, io::Write, sync::Mutex, thread, time::Instant};

type Stage = (&'static str, fn() -> Result<()>);

/// They share one build of the engine. Each list is in the order that its stages start in.
const QUICK: &[Stage] =
    &[("rust", rust), ("viewer-lint", viewer_lint), ("rust-lint", rust_lint), ("browser", browser)];
/// Each needs a build of its own, runs for long, or reads files from elsewhere.
const SLOW: &[Stage] = &[
    ("install", packages::installed),
    ("bevy", bindings::test_bevy),
    ("worlds", worlds),
    ("web", crate::npm::test),
    ("crates", packages::crates),
    ("hashes", hashes::compare),
    ("soak", soak),
    ("pages", pages),
    ("firefox", firefox),
    ("godot", bindings::test_godot),
    ("platforms", platforms),
    ("features", features),
    ("outside", outside),
    ("samples", samples),
];
const NO_SAMPLES: &str = "skipped: LIVELING_SAMPLES names no folder of samples";
/// How many stages run at once. Each has long stretches that keep only one core busy.
const LANES: usize = 2;

/// Runs the quick stages, or those that are `wanted`.
pub fn run(wanted: &[String]) -> Result<()> {
    let names = |stages: &[Stage]| stages.iter().map(|it| it.0).collect::<Vec<_>>().join(", ");
    let list = format!("quick: {}\nslow: {}", names(QUICK), names(SLOW));
    match wanted.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => run_together(QUICK),
        ["--slow"] => run_together(SLOW),
        ["--all"] => run_together(&[QUICK, SLOW].concat()),
        ["list"] => Ok(writeln!(std::io::stdout(), "{list}")?),
        _ => {
            let find = |name: &String| {
                let stage = QUICK.iter().chain(SLOW).find(|stage| stage.0 == name);
                stage.with_context(|| format!("there is no stage `{name}`. They are\n{list}"))
            };
            wanted.iter().map(find).collect::<Result<Vec<_>>>()?.iter().try_for_each(|it| it.1())
        }
    }
}

/// One that fails does not stop the rest.
fn run_together(stages: &[Stage]) -> Result<()> {
    let (start, waiting) = (Instant::now(), Mutex::new(stages.iter()));
    let lane = || {
        let next = || waiting.lock().ok()?.next();
        let timed = |&(name, _): &Stage| {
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
        let outcome = match outcome {
            Err(why) => format!("FAILED: {why}"),
            Ok(()) if *name == "samples" && !has_samples() => NO_SAMPLES.into(),
            Ok(()) if *name == "godot" && bindings::godot_program().is_none() => {
                bindings::NO_GODOT.into()
            }
            Ok(()) => "ok".into(),
        };
        println!("{name:12}{seconds:5} s  {outcome}");
    }
    println!("{:12}{:5} s", "in all", start.elapsed().as_secs());
    let failures = stages.len() - ends.iter().filter(|end| end.2.is_ok()).count();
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
    clippy("--workspace --all-features")
}

/// The library alone, and the command line without saves or a server.
fn features() -> Result<()> {
    tools::rust_linters()?;
    clippy("--workspace --no-default-features")?;
    clippy("--workspace --no-default-features --features liveling/cli")
}

/// What holds no C compiles for Windows and macOS.
fn platforms() -> Result<()> {
    for platform in ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"] {
        let mut check = tools::cross_cargo(
            platform,
            "check --locked --no-default-features --features cli --target-dir",
        )?;
        check.arg(target().join("platforms")).run()?;
    }
    Ok(())
}

/// The programs that are outside the workspace.
fn outside() -> Result<()> {
    tools::rust_linters()?;
    for folder in ["benches/peers", "fuzz"] {
        cargo(&format!("fmt --check --manifest-path {folder}/Cargo.toml")).run()?;
        clippy(&format!("--manifest-path {folder}/Cargo.toml"))?;
    }
    Ok(())
}

fn clippy(what: &str) -> Result<()> {
    // A folder of its own lets it run while cargo builds something else.
    let mut clippy = cargo(&format!("clippy --locked --all-targets {what} --target-dir"));
    // Optimising would only slow down the C that build scripts compile.
    clippy.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
    clippy.arg(target().join("lint")).args(["--", "-D", "warnings"]).run()
}

fn viewer_lint() -> Result<()> {
    tools::node_packages()?;
    npm("run --silent lint").run()?;
    npm("run --silent types").run()
}

fn rust() -> Result<()> {
    // The browser's tests can then start while the rest are built.
    builds::debug()?;
    cargo("test --locked --workspace --exclude xtask --no-fail-fast").run()
}

/// The tests that pose a world for half an hour.
fn soak() -> Result<()> {
    cargo("test --locked --workspace --exclude xtask --test product -- --ignored half_an_hour")
        .run()
}

fn browser() -> Result<()> {
    in_chromium("test --silent")
}

/// Plays the shipped worlds in their pages.
fn pages() -> Result<()> {
    in_chromium("run test-worlds --silent")
}

fn in_chromium(script: &str) -> Result<()> {
    tools::node_packages()?;
    let chromium = tools::chromium()?;
    let mut tests = npm(script);
    tests
        .env("CHROMIUM", chromium)
        .env("LIVELING", builds::debug()?)
        .env_remove("LIVELING_SAMPLES")
        .run()
}

/// Holds each shipped world to its expectations, some of which run for a week.
fn worlds() -> Result<()> {
    let (liveling, mut failed) = (builds::release()?, Vec::new());
    for folder in fs::read_dir(root().join("worlds"))? {
        let folder = folder?.path();
        if folder.join("world.toml").exists()
            && command(&liveling, "test").arg(&folder).run().is_err()
        {
            failed.push(folder.display().to_string());
        }
    }
    ensure!(failed.is_empty(), "these break their expectations: {}", failed.join(", "));
    Ok(())
}

/// The page's main jobs, in a second browser.
fn firefox() -> Result<()> {
    tools::node_packages()?;
    let (firefox, mut tests) = (tools::firefox()?, npm("run test-firefox --silent"));
    tests.env("FIREFOX", firefox).env("LIVELING", builds::debug()?).run()
}

/// The tests on other people's files, which `tests/product/samples/README.md` lists.
fn samples() -> Result<()> {
    if !has_samples() {
        println!("{NO_SAMPLES}");
        return Ok(());
    }
    cargo("test --locked --workspace --exclude xtask --tests --no-fail-fast -- --ignored --skip half_an_hour").run()?;
    tools::node_packages()?;
    npm("run test-samples --silent")
        .env("CHROMIUM", tools::chromium()?)
        .env("LIVELING", builds::debug()?)
        .run()
}

fn has_samples() -> bool {
    env::var_os("LIVELING_SAMPLES").is_some()
}
