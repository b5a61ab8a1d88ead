//! The plug-ins for Godot and Bevy: their checks, the add-on's zip, and what each binding adds to a step.

use crate::shell::{Run, cargo, command, find, root, target};
use crate::{builds, npm, tools};
use anyhow::{Context, Result, ensure};
use std::env::{self, consts};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io::Write};

pub const NO_GODOT: &str =
    "linted, and skipped in Godot: it is not on the PATH, and GODOT is not set";

/// Cargo, in the plug-ins' workspace.
fn bindings(args: &str) -> Command {
    let mut cargo = cargo(args);
    cargo.current_dir(root().join("bindings")).env("CARGO_TARGET_DIR", target().join("bindings"));
    cargo
}

pub fn godot_program() -> Option<PathBuf> {
    env::var_os("GODOT").map(PathBuf::from).or_else(|| find("godot"))
}

pub fn test_bevy() -> Result<()> {
    tools::rust_linters()?;
    bindings("fmt --check --package bevy_liveling --package bevy-courtyard").run()?;
    // Clippy lints as it builds, so that Bevy is not gone through twice.
    let mut tests = bindings(
        "test --locked --package bevy_liveling --package bevy-courtyard --tests --bins --examples",
    );
    tests.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings");
    tests.env("LIVELING", builds::debug()?).run()?;
    let [page, example] = ["docs/bevy.md", "bindings/bevy/example/examples/first_scene.rs"]
        .map(|it| fs::read_to_string(root().join(it)));
    ensure!(
        page?.contains(example?.split_once("\n\n").context("it has no code")?.1),
        "docs/bevy.md and first_scene.rs differ"
    );
    bindings("package --package bevy_liveling --no-verify --exclude-lockfile --allow-dirty").run()
}

pub fn test_godot() -> Result<()> {
    tools::rust_linters()?;
    bindings("fmt --check --package liveling-godot").run()?;
    bindings("clippy --locked --package liveling-godot -- -D warnings").run()?;
    if godot_program().is_none() {
        println!("{NO_GODOT}");
        return Ok(());
    }
    let (project, scratch) = (example()?, tempfile::tempdir()?);
    let run = |folder: &Path, args: &str| -> Result<()> {
        let mut godot = godot(folder, args)?;
        godot.env("LIVELING_PAGE", root().join("docs/godot.md"));
        godot.env("LIVELING", builds::debug()?).env("LIVELING_SCRATCH", scratch.path()).run()
    };
    run(&project, "--headless --fixed-fps 60 --script tests/headless.gd")?;
    // A pack needs no export templates. Its library lies beside it.
    let away = tempfile::tempdir()?;
    godot(&project, "--headless --export-pack Linux")?.arg(away.path().join("game.pck")).run()?;
    copy_folder(&project.join("addons/liveling/bin"), &away.path().join("addons/liveling/bin"))?;
    run(away.path(), "--headless --fixed-fps 60 --main-pack game.pck --script tests/exported.gd")?;
    if env::var_os("DISPLAY").is_none() && cfg!(target_os = "linux") {
        println!("skipped drawing in Godot: there is no display");
        return Ok(());
    }
    for renderer in ["gl_compatibility", "forward_plus"] {
        run(
            &project,
            &format!(
                "--rendering-method {renderer} --audio-driver Dummy --fixed-fps 60 --script tests/drawn.gd"
            ),
        )?;
        fs::copy(
            scratch.path().join(format!("{renderer}.png")),
            target().join(format!("godot/{renderer}.png")),
        )?;
    }
    Ok(())
}

fn godot(folder: &Path, args: &str) -> Result<Command> {
    let mut godot = command(
        godot_program().context("install Godot 4.4 or later, or set GODOT to its path")?,
        args,
    );
    godot.current_dir(folder);
    Ok(godot)
}

/// The example game, with the add-on for this system and its world.
fn lay_out() -> Result<PathBuf> {
    bindings("build --locked --release --package liveling-godot").run()?;
    let (source, project) = (root().join("bindings/godot"), target().join("godot/courtyard"));
    if project.exists() {
        fs::remove_dir_all(&project)?;
    }
    copy_folder(&source.join("example"), &project)?;
    copy_folder(&source.join("addons"), &project.join("addons"))?;
    copy_folder(&root().join("examples/worlds/courtyard"), &project.join("courtyard"))?;
    let (addon, library) = (
        project.join("addons/liveling"),
        format!("{}liveling_godot{}", consts::DLL_PREFIX, consts::DLL_SUFFIX),
    );
    let bin = addon.join(format!("bin/{}-{}", consts::OS, consts::ARCH));
    fs::create_dir_all(&bin)?;
    fs::copy(target().join("bindings/release").join(&library), bin.join(library))?;
    tools::node_packages()?;
    command("node", "viewer/package/licences.js godot").arg(addon.join("licences.txt")).run()?;
    Ok(project)
}

/// That, once Godot has imported it.
fn example() -> Result<PathBuf> {
    let project = lay_out()?;
    // Godot 4.6 crashes as it ends an import in which it first met an extension.
    fs::create_dir_all(project.join(".godot"))?;
    fs::write(
        project.join(".godot/extension_list.cfg"),
        "res://addons/liveling/liveling.gdextension\n",
    )?;
    godot(&project, "--headless --import")?.read()?;
    Ok(project)
}

/// Writes the add-on's zip, and prints its path and that of the example game.
pub fn pack(args: &[String]) -> Result<()> {
    ensure!(args.is_empty(), "this chore takes no arguments");
    let (project, path) =
        (lay_out()?, target().join(format!("godot/liveling-{}-{}.zip", consts::OS, consts::ARCH)));
    let mut zip = zip::ZipWriter::new(fs::File::create(&path)?);
    for file in files_under(&project.join("addons"))? {
        let name = file.strip_prefix(&project)?.to_string_lossy().replace('\\', "/");
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&fs::read(file)?)?;
    }
    zip.finish()?;
    println!("{}\n{}", path.display(), project.display());
    Ok(())
}

/// Times a step of 1,000 beings alone and through each binding, or those named.
pub fn time_overhead(names: &[String]) -> Result<()> {
    ensure!(
        names.iter().all(|it| ["three", "godot", "bevy"].contains(&&**it)),
        "the bindings are three, godot and bevy"
    );
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|it| it == name);
    if is_wanted("three") {
        command("node", "viewer/package/overhead.js").arg(npm::package("npm")?).run()?;
    }
    if is_wanted("bevy") {
        bindings("bench --locked --package bevy_liveling --no-default-features --bench overhead")
            .run()?;
    }
    if is_wanted("godot") {
        godot(&example()?, "--headless --script tests/bench.gd")?.run()?;
    }
    Ok(())
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_under(&path)? } else { vec![path] });
    }
    files.sort();
    Ok(files)
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in files_under(from)? {
        let copy = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::copy(file, copy)?;
    }
    Ok(())
}
