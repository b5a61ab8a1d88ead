//! Runs other programs from the project's root.

use anyhow::{Context, Result, ensure};
use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// The project's root folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the project")
}

/// The folder that cargo builds into.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The command line as last built with `profile`: `debug` or `release`.
pub fn liveling(profile: &str) -> PathBuf {
    target().join(profile).join("liveling").with_extension(env::consts::EXE_EXTENSION)
}

/// `program` with `args`, which are split at spaces.
pub fn command(program: impl AsRef<OsStr>, args: &str) -> Command {
    let mut command = Command::new(program);
    command.args(args.split_whitespace()).current_dir(root());
    // `cargo run` describes xtask in these, and a nested cargo would rebuild what watches them.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// Cargo with `args`.
pub fn cargo(args: &str) -> Command {
    command("cargo", args)
}

/// npm with `args`, in the viewer's folder.
pub fn npm(args: &str) -> Command {
    let mut command = command(if cfg!(windows) { "npm.cmd" } else { "npm" }, args);
    command.current_dir(root().join("viewer"));
    command
}

/// Where `program` is on the `PATH`.
pub fn find(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(program).with_extension(env::consts::EXE_EXTENSION))
        .find(|path| path.is_file())
}

/// Running a command to its end, where failing is an error that names it.
pub trait Run {
    /// Runs it with its output shown.
    fn run(&mut self) -> Result<()>;
    /// Runs it and gives its standard output, trimmed.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        eprintln!("$ {}", line(self));
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("could not start `{}`", line(self)))?;
        ensure!(output.status.success(), "`{}` ended with {}", line(self), output.status);
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn line(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
