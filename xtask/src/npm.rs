//! Builds the engine as WebAssembly, and the npm package around it.

use crate::builds;
use crate::shell::{Run, command, npm, target};
use crate::tools::{self, WASM};
use anyhow::{Result, ensure};
use std::path::PathBuf;

/// Binaryen's quick passes, with the features that the compiler uses and no newer ones. Functions
/// with like names have like code, which compresses better side by side.
const SHRINK: &str = "exec -- wasm-opt -O1 --duplicate-function-elimination \
    --reorder-functions-by-name --strip-debug --strip-producers --enable-simd \
    --enable-bulk-memory --enable-bulk-memory-opt --enable-sign-ext --enable-nontrapping-float-to-int \
    --enable-mutable-globals --enable-multivalue --enable-reference-types";

/// The engine's file.
fn engine() -> Result<PathBuf> {
    // A folder of its own lets it build while cargo builds something else.
    let folder = target().join("engine");
    tools::cross_cargo(WASM, "build --locked --package liveling-wasm --profile wasm --target-dir")?
        .arg(&folder)
        // Binaryen needs the functions' names, and then strips them.
        .env("CARGO_PROFILE_WASM_STRIP", "debuginfo")
        .run()?;
    let [built, shrunk] =
        ["liveling_wasm", "shrunk"].map(|it| folder.join(WASM).join(format!("wasm/{it}.wasm")));
    let (_turn, date) = (tools::turn("wasm-opt")?, |file: &PathBuf| {
        file.metadata().and_then(|it| it.modified()).ok()
    });
    if date(&shrunk) < date(&built) {
        npm(SHRINK).arg(built).arg("--output").arg(&shrunk).run()?;
    }
    Ok(shrunk)
}

/// The package, laid out in the folder of this name under the target folder. Stages that may run
/// at once each name their own.
pub fn package(name: &str) -> Result<PathBuf> {
    tools::node_packages()?;
    let folder = target().join(name);
    command("node", "viewer/package/build.js").arg(engine()?).arg(&folder).run()?;
    Ok(folder)
}

/// Writes the package's tarball, and prints its path.
pub fn run(args: &[String]) -> Result<()> {
    ensure!(args.is_empty(), "this chore takes no arguments");
    let mut pack = npm("pack --silent --pack-destination");
    let tarball = pack.arg(target()).current_dir(package("npm")?).read()?;
    println!("{}", target().join(tarball).display());
    Ok(())
}

/// Writes the file that [`package`] holds to be current.
pub fn write_licences(_: &[String]) -> Result<()> {
    command("node", "viewer/package/licences.js").run()
}

/// Times `flock` in wasm beside the native build, and weighs the engine.
pub fn compare_speed(_: &[String]) -> Result<()> {
    let mut node = command("node", "viewer/package/speed.js");
    node.arg(package("npm")?).arg(builds::release()?).run()
}

/// Tests exported sites, the element and the package's tarball.
pub fn test() -> Result<()> {
    let (package, chromium) = (package("npm")?, tools::chromium()?);
    let mut tests = npm("run --silent test-web");
    tests.env("CHROMIUM", chromium).env("LIVELING", builds::release()?);
    tests
        .env("LIVELING_ENGINE", package.join("dist/engine.wasm"))
        .env("LIVELING_PACKAGE", &package)
        .run()
}
