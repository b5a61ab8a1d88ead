//! Finds the tools that chores need, and installs those that are missing.

use crate::shell::{Run, cargo, command, find, npm, root, target};
use anyhow::{Context, Result, bail, ensure};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

/// The Rust target for a page.
pub const WASM: &str = "wasm32-unknown-unknown";

/// The conda-forge release of Rust that stands in where rustup cannot add a target.
const CONDA_RUST: &str = "1.96.0";

/// Waits until no other stage is at this work, and keeps them waiting until the result is dropped.
pub fn turn(work: &str) -> Result<fs::File> {
    fs::create_dir_all(target())?;
    let file = fs::File::create(target().join(format!("{work}.lock")))?;
    file.lock()?;
    Ok(file)
}

/// Installs the viewer's packages, unless they are those of its lock file already.
pub fn node_packages() -> Result<()> {
    let _turn = turn("npm")?;
    ensure!(find("node").is_some(), "install Node.js 22.13 or later, from https://nodejs.org");
    // Which native packages npm installs depends on the version of Node.
    let mut lock = std::process::Command::new("node").arg("--version").output()?.stdout;
    lock.extend(fs::read(root().join("viewer/package-lock.json"))?);
    let installed = root().join("viewer/node_modules/.installed-for");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm("ci --include=dev --no-audit --no-fund --loglevel=error").run()?;
        fs::write(installed, lock)?;
    }
    Ok(())
}

/// Adds rustfmt and clippy to a toolchain that was installed without them.
pub fn rust_linters() -> Result<()> {
    if cargo("fmt --version").read().and(cargo("clippy --version").read()).is_err() {
        command("rustup", "component add rustfmt clippy").run()?;
    }
    Ok(())
}

/// The path of Chromium: `$CHROMIUM`, one on this computer, Debian's package or Playwright's build.
pub fn chromium() -> Result<PathBuf> {
    let _turn = turn("chromium")?;
    if let Some(path) = env::var_os("CHROMIUM").map(PathBuf::from).or_else(installed_chromium) {
        return Ok(path);
    }
    if apt_install("chromium fonts-dejavu-core")? {
        return installed_chromium().context("apt-get left no chromium on the PATH");
    }
    node_packages()?;
    npm("exec -- playwright-core install chromium --no-shell")
        .run()
        .context("install Chromium or Chrome, or set CHROMIUM to its path")?;
    let mut node = command("node", "--print require('playwright-core').chromium.executablePath()");
    Ok(node.current_dir(root().join("viewer")).read()?.into())
}

/// Says whether this is a machine on which Debian's packages can be installed.
fn apt_install(packages: &str) -> Result<bool> {
    let is_root = || command("id", "-u").read().is_ok_and(|user| user == "0");
    if find("apt-get").is_none() || !is_root() {
        return Ok(false);
    }
    let _turn = turn("apt")?;
    command("apt-get", "update -qq").run()?;
    let install = format!("install -qq -y --no-install-recommends {packages}");
    command("apt-get", &install).env("DEBIAN_FRONTEND", "noninteractive").read()?;
    Ok(true)
}

/// Firefox. On Linux it has WebGL only with a display, for which the tests start Xvfb.
pub fn firefox() -> Result<PathBuf> {
    let on_a_mac = Some(PathBuf::from("/Applications/Firefox.app/Contents/MacOS/firefox"));
    let installed = || {
        let found = env::var_os("FIREFOX")
            .map(PathBuf::from)
            .or_else(|| find("firefox"))
            .or_else(|| find("firefox-esr"));
        found.or(on_a_mac.clone().filter(|path| path.is_file()))
    };
    if installed().is_none() || cfg!(target_os = "linux") && find("Xvfb").is_none() {
        apt_install("firefox-esr xvfb libgl1 libegl1 libgl1-mesa-dri libpci3 fonts-dejavu-core")?;
    }
    installed().context("install Firefox, or set FIREFOX to its path")
}

fn installed_chromium() -> Option<PathBuf> {
    let elsewhere = [
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ];
    let on_path = ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(find);
    on_path.or_else(|| elsewhere.into_iter().map(PathBuf::from).find(|path| path.is_file()))
}

/// Cargo with `args`, from a toolchain that can build for `platform`.
pub fn cross_cargo(platform: &str, args: &str) -> Result<Command> {
    let _turn = turn("cross-target")?;
    let cargo = |args| {
        let mut cargo = cargo(args);
        cargo.env("CARGO_BUILD_TARGET", platform);
        cargo
    };
    let library = command("rustc", "--print target-libdir --target").arg(platform).read()?;
    if Path::new(&library).is_dir() {
        return Ok(cargo(args));
    }
    let prefix = target().join("tools/rust-wasm");
    if !prefix.join("lib/rustlib").join(platform).is_dir() {
        if command("rustup", "target add").arg(platform).run().is_ok() {
            return Ok(cargo(args));
        }
        if find("micromamba").is_none() {
            bail!(
                "Rust has no {platform} target. Install rustup or micromamba, and run this again"
            );
        }
        eprintln!("rustup could not add {platform}, so it comes from conda-forge instead.");
        let verb = if prefix.is_dir() { "install" } else { "create" };
        command("micromamba", &format!("{verb} --quiet --yes --channel conda-forge --prefix"))
            .arg(&prefix)
            .args([format!("rust={CONDA_RUST}"), format!("rust-std-{platform}={CONDA_RUST}")])
            .run()?;
    }
    // That compiler links build scripts with a linker of its own, which lies beside it.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain([prefix.join("bin")]))?;
    let mut cargo = cargo(args);
    cargo.env("RUSTC", prefix.join("bin/rustc")).env("PATH", path);
    Ok(cargo)
}
