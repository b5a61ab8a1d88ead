//! Holds that what is handed to users runs a world, away from the checkout.

use crate::builds::{self, CRATES};
use crate::shell::{Run, cargo, command, root, target};
use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader, Read, Write};
use std::{env, fs, net::TcpStream, path::Path, process::Stdio};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The most that a registry takes, in bytes.
const LARGEST_CRATE: u64 = 10 << 20;

const PROGRAM: &str = r#"
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = liveling::World::spawn(liveling::shipped("meadow")?, Default::default())?;
    (0..300).for_each(|_| world.step());
    println!("{:016x}", world.hash());
    Ok(())
}"#;

/// `cargo install --git` gives one binary that needs no other file.
pub fn installed() -> Result<()> {
    let (built, away) = (builds::installed()?, tempfile::tempdir()?);
    let liveling = away.path().join(built.file_name().context("it has no name")?);
    fs::copy(built, &liveling)?;
    let run = |args| {
        let mut command = command(&liveling, args);
        command.current_dir(away.path());
        command
    };
    run("new mine").run()?;
    run("run mine --for 10s").run()?;
    let mut server = run("play meadow --port 0 --no-open").stdout(Stdio::piped()).spawn()?;
    let line = BufReader::new(server.stdout.take().context("no output")?).lines().next();
    let page = line.context("`play` printed no address").and_then(|line| fetch(&line?));
    server.kill()?;
    server.wait()?;
    ensure!(page?.contains("<script"), "the installed `play` serves no viewer");
    Ok(())
}

fn fetch(address: &str) -> Result<String> {
    let host = address.trim_start_matches("http://").trim_end_matches('/');
    let (mut stream, mut response) = (TcpStream::connect(host)?, String::new());
    write!(stream, "GET / HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")?;
    stream.read_to_string(&mut response)?;
    Ok(response)
}

/// A new project on the crates of `cargo package`, with no features and no optimisation, takes the
/// same steps as the release build.
pub fn crates() -> Result<()> {
    let (folder, away) = (target().join("packaged"), tempfile::tempdir()?);
    let mut package = cargo("package --locked --no-verify --allow-dirty --quiet --target-dir");
    package.arg(&folder).args(CRATES.into_iter().flat_map(|name| ["--package", name])).run()?;
    for name in CRATES {
        let file = folder.join(format!("package/{name}-{VERSION}.crate"));
        ensure!(fs::metadata(&file)?.len() <= LARGEST_CRATE, "{name} is too large to publish");
        command("tar", "-xzf").arg(file).current_dir(away.path()).run()?;
    }
    has_all(
        &root().join("viewer/src"),
        &away.path().join(format!("liveling-{VERSION}/viewer/src")),
    )?;

    let [parts @ .., whole] = CRATES;
    let place = |name| format!("{name} = {{ path = \"../{name}-{VERSION}\"");
    let manifest = format!(
        "[package]\nname = \"game\"\nedition = \"2024\"\n[profile.dev]\ndebug = false\n\
         [dependencies]\n{}, default-features = false }}\n[patch.crates-io]\n{} }}\n",
        place(whole),
        parts.map(place).join(" }\n"),
    );
    let game = away.path().join("game");
    fs::create_dir_all(game.join("src"))?;
    fs::write(game.join("Cargo.toml"), manifest)?;
    fs::write(game.join("src/main.rs"), PROGRAM)?;
    fs::copy(root().join("Cargo.lock"), game.join("Cargo.lock"))?;
    let hash = cargo("run --quiet --target-dir").arg(&folder).current_dir(&game).read()?;
    let built = cargo("tree --prefix none").current_dir(&game).read()?;
    for heavy in ["clap", "axum", "tokio", "rusqlite"] {
        ensure!(!built.contains(&format!("\n{heavy} v")), "the library needs {heavy}");
    }
    // Cargo would turn these on for a game's own glam too.
    let features =
        cargo("tree --prefix none --edges features --invert glam").current_dir(&game).read()?;
    for feature in ["scalar-math", "libm", "nostd-libm", "fast-math", "glam-assert"] {
        ensure!(
            !features.contains(&format!("glam feature \"{feature}\"")),
            "the library imposes glam's {feature}"
        );
    }
    let run = command(builds::release()?, "run meadow --for 10s --json").read()?;
    ensure!(run.parse::<serde_json::Value>()?["hash"] == hash, "the crates gave the hash {hash}");
    Ok(())
}

fn has_all(original: &Path, copy: &Path) -> Result<()> {
    ensure!(copy.exists(), "the package lacks {}", original.display());
    for entry in fs::read_dir(original).into_iter().flatten() {
        let name = entry?.file_name();
        has_all(&original.join(&name), &copy.join(name))?;
    }
    Ok(())
}
