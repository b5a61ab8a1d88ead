//! Builds the viewer with npm, inside `OUT_DIR`, and lists its files for the program to embed.
//!
//! Without Node the list is empty: the headless commands still build, and `play` says what to do.

#[path = "src/cli/export/site/sources.rs"]
mod sources;

use sources::{files, fingerprint};
use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

/// All that the viewer's build reads.
const SOURCES: &[&str] = &[
    "index.html",
    "package-lock.json",
    "package.json",
    "public",
    "src",
    "tsconfig.json",
    "vite.config.js",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_SERVER").is_none() {
        return Ok(());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    // A crate as `cargo package` makes it has no sources of the engine beside it.
    let engine = fingerprint(Path::new("."), sources::ENGINE).unwrap_or_default();
    println!("cargo::rustc-env=LIVELING_ENGINE_SOURCES={engine}");
    for source in sources::ENGINE.iter().filter(|_| !engine.is_empty()) {
        println!("cargo::rerun-if-changed={source}");
    }
    let mut list = String::new();
    if has_node() {
        let built = build(&out.join("viewer"))?;
        for file in files(&built)? {
            let name = file.strip_prefix(&built).map_err(io::Error::other)?;
            let name = name.to_string_lossy().replace('\\', "/");
            list += &format!("({name:?}, include_bytes!({file:?})),\n");
        }
    } else {
        println!("cargo::warning=`play` needs Node.js 20.19 or later and npm, so it is left out");
        // A path that never exists has the next build look for Node again.
        println!("cargo::rerun-if-changed={}", out.join("never").display());
    }
    fs::write(out.join("viewer.rs"), format!("&[\n{list}]"))
}

fn npm() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

fn has_node() -> bool {
    let Ok(node) = Command::new("node").arg("--version").output() else { return false };
    let version = String::from_utf8_lossy(&node.stdout);
    let numbers =
        version.trim_start_matches('v').split('.').map_while(|part| part.parse::<u32>().ok());
    numbers.ge([20, 19]) && npm().arg("--version").output().is_ok_and(|npm| npm.status.success())
}

/// Copies the viewer to `folder`, builds it there, and gives the folder of the result.
fn build(folder: &Path) -> io::Result<PathBuf> {
    SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed=viewer/{source}"));
    let (built, now) = (folder.join("built-from.txt"), fingerprint(Path::new("viewer"), SOURCES)?);
    if fs::read_to_string(&built).is_ok_and(|then| then == now) {
        return Ok(folder.join("dist"));
    }
    fs::remove_file(&built).ok();
    for source in SOURCES {
        if folder.join(source).is_dir() {
            fs::remove_dir_all(folder.join(source))?;
        }
        for file in files(&Path::new("viewer").join(source))? {
            let copy = folder.join(file.strip_prefix("viewer").map_err(io::Error::other)?);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::copy(file, copy)?;
        }
    }
    let lock = fs::read(folder.join("package-lock.json"))?;
    let installed = folder.join("node_modules/.installed-lock.json");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        run_npm(folder, "ci --omit=dev --prefer-offline --no-audit --no-fund")?;
        fs::write(installed, lock)?;
    }
    run_npm(folder, "run build")?;
    fs::write(built, now)?;
    Ok(folder.join("dist"))
}

fn run_npm(folder: &Path, args: &str) -> io::Result<()> {
    if npm().args(args.split(' ')).current_dir(folder).status()?.success() {
        return Ok(());
    }
    let advice = "`--no-default-features --features cli,save` builds without the viewer";
    Err(io::Error::other(format!("`npm {args}` failed for the reason above; {advice}")))
}
