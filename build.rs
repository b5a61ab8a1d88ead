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

/// The versions that Vite runs on.
const NODES: &str = "20 from 20.19, or 22.12 or later";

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
    if let Some(node) = node() {
        let built = build(&out.join("viewer"), &node)?;
        for file in files(&built)? {
            let name = file.strip_prefix(&built).map_err(io::Error::other)?;
            let name = name.to_string_lossy().replace('\\', "/");
            list += &format!("({name:?}, include_bytes!({file:?})),\n");
        }
    } else {
        println!("cargo::warning=`play` needs npm and Node.js {NODES}, so it is left out");
        // A path that never exists has the next build look for Node again.
        println!("cargo::rerun-if-changed={}", out.join("never").display());
    }
    fs::write(out.join("viewer.rs"), format!("&[\n{list}]"))
}

fn npm() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

/// The version of Node, if it can build the viewer.
fn node() -> Option<String> {
    let version =
        String::from_utf8(Command::new("node").arg("--version").output().ok()?.stdout).ok()?;
    let mut numbers = version.trim_start_matches('v').split('.').map(str::parse::<u32>);
    let fits = matches!(
        (numbers.next()?.ok()?, numbers.next()?.ok()?),
        (20, 19..) | (22, 12..) | (23.., _)
    );
    (fits && npm().arg("--version").output().ok()?.status.success()).then_some(version)
}

/// Copies the viewer to `folder`, builds it there, and gives the folder of the result.
fn build(folder: &Path, node: &str) -> io::Result<PathBuf> {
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
    // npm leaves out, with no error, the native packages that do not suit this Node. So an install
    // is trusted only with the same Node, and only for as long as it builds.
    let wanted = [node.as_bytes(), &fs::read(folder.join("package-lock.json"))?].concat();
    let installed = folder.join("node_modules/.installed-for");
    let is_installed = fs::read(&installed).is_ok_and(|then| then == wanted);
    fs::remove_file(&installed).ok();
    if !is_installed {
        run_npm(folder, "ci --omit=dev --prefer-offline --no-audit --no-fund")?;
    }
    run_npm(folder, "run build")?;
    fs::write(installed, wanted)?;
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
