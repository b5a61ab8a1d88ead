//! Gets the engine as WebAssembly. It takes minutes to build and needs a target that Rust does not
//! install by default, so it is built when a site first needs it, and then kept.

use super::sources;
use crate::cli::{Outcome, note};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

const TARGET: &str = "wasm32-unknown-unknown";
/// Where this program was built from, and the fingerprint of the engine's sources there.
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const FINGERPRINT: &str = env!("LIVELING_ENGINE_SOURCES");
/// The name of one of the engine's exports.
const MARK: &str = concat!("liveling ", env!("CARGO_PKG_VERSION"), ";");
const OTHER_WAYS: &str = "liveling's npm package carries the engine, and exports a site with no \
    Rust. LIVELING_ENGINE may also name the `dist/engine.wasm` of that package, at this version.";

fn setting(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The one that `LIVELING_ENGINE` names, or else one that was built from this program's sources.
pub fn find() -> Outcome<Vec<u8>> {
    if let Some(path) = setting("LIVELING_ENGINE") {
        return read(&path).map_err(|why| format!("LIVELING_ENGINE: {why}").into());
    }
    let usual = || Some(directories::BaseDirs::new()?.cache_dir().join("liveling"));
    let cache = setting("LIVELING_CACHE").or_else(usual);
    let cache =
        cache.ok_or("there is no home folder to build in: set LIVELING_CACHE to a folder")?;
    let kept = std::path::absolute(cache)?.join(format!("engine-{FINGERPRINT}.wasm"));
    if read(&kept).is_err() {
        let advice =
            |why| format!("a site needs the engine as WebAssembly, but {why}.\n{OTHER_WAYS}");
        check_tools().and_then(|()| build(&kept)).map_err(advice)?;
    }
    read(&kept)
}

fn read(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = fs::read(path).map_err(|why| format!("cannot read {}: {why}", path.display()))?;
    if !bytes.starts_with(b"\0asm") {
        return Err(format!("{} is not WebAssembly", path.display()).into());
    }
    if !bytes.windows(MARK.len()).any(|part| part == MARK.as_bytes()) {
        let wanted = MARK.trim_end_matches(';');
        return Err(format!("{} is not the engine of {wanted}", path.display()).into());
    }
    Ok(bytes)
}

/// A program of Rust's, run among the sources, whose settings it follows.
fn tool(name: &str) -> Command {
    let mut command = Command::new(setting(&name.to_uppercase()).unwrap_or(name.into()));
    // These would take the place of the flags that the sources give for this target.
    command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS").current_dir(ROOT);
    command
}

fn check_tools() -> Outcome {
    let again = "Install liveling again with `cargo install --locked`, from a clone or with --git";
    match sources::fingerprint(Path::new(ROOT), sources::ENGINE) {
        Ok(now) if now == FINGERPRINT => {}
        Ok(_) => return Err(format!("its sources in {ROOT} have changed since. {again}").into()),
        Err(_) => return Err(format!("its sources are not in {ROOT}. {again}").into()),
    }
    let no_rust = |_| "there is no Rust to build it with. Install that from https://rustup.rs";
    tool("cargo").arg("--version").output().map_err(no_rust)?;
    let library = tool("rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
    if !Path::new(String::from_utf8_lossy(&library.map_err(no_rust)?.stdout).trim()).is_dir() {
        return Err(format!("Rust lacks the target. Run `rustup target add {TARGET}`").into());
    }
    Ok(())
}

fn build(kept: &Path) -> Outcome {
    let (cache, work) = (kept.with_file_name(""), kept.with_file_name("build"));
    let unwritable = |why: io::Error| {
        format!(
            "{} cannot be written: {why}. Set LIVELING_CACHE to another folder",
            cache.display()
        )
    };
    fs::create_dir_all(&cache).map_err(unwritable)?;
    // Of two exports at once, one builds and the other waits for that.
    let turn = fs::File::create(cache.join("build.lock")).map_err(unwritable)?;
    turn.lock().map_err(unwritable)?;
    if read(kept).is_ok() {
        return Ok(());
    }
    note("Building the engine as WebAssembly. That takes a few minutes, and is done only once.");
    let mut cargo = tool("cargo");
    cargo.args(["build", "--locked", "--package", "liveling-wasm", "--profile", "wasm"]);
    cargo.args(["--target", TARGET, "--target-dir"]).arg(&work).stdout(Stdio::null());
    if !cargo.status()?.success() {
        return Err("cargo could not build it, for the reason above".into());
    }
    fs::rename(work.join(TARGET).join("wasm/liveling_wasm.wasm"), kept).map_err(unwritable)?;
    // It is large, and of no use to another version. If it stays, no harm is done.
    fs::remove_dir_all(work).ok();
    Ok(())
}
