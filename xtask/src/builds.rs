//! The builds of the command line that the checks share.

use crate::shell::{Run, cargo, command, liveling, root, target};
use crate::tools;
use anyhow::Result;
use std::{env, path::PathBuf};

/// If this variable is set, the release build is the one that `cargo install --git` makes.
pub const AS_INSTALLED: &str = "LIVELING_TEST_INSTALLED";

/// Those that are published, with the command line's last.
pub const CRATES: [&str; 13] = [
    "liveling-formula",
    "liveling-nav",
    "liveling-anim",
    "liveling-assets",
    "liveling-recipes",
    "liveling-looks",
    "liveling-sim",
    "liveling-view",
    "liveling-compiler",
    "liveling-engine",
    "liveling-worlds",
    "liveling-host",
    "liveling",
];

/// The one that the Rust tests run. It comes with the smallest of them, since building it alone
/// would compile the engine a second time.
pub fn debug() -> Result<PathBuf> {
    cargo("test --locked --workspace --exclude xtask --test allocations --no-run --quiet").run()?;
    Ok(liveling("debug"))
}

/// The optimised one.
pub fn release() -> Result<PathBuf> {
    if env::var_os(AS_INSTALLED).is_some() {
        return installed();
    }
    cargo("build --locked --release").run()?;
    Ok(liveling("release"))
}

/// Commits the files as they stand to a repository of their own, and installs from its URL.
pub fn installed() -> Result<PathBuf> {
    let _turn = tools::turn("install")?;
    let home = target().join("installed");
    let origin = home.join("origin.git");
    command("git", "init --quiet --bare --initial-branch main").arg(&origin).run()?;
    let git = |args| {
        let mut git = command("git", args);
        git.env("GIT_DIR", &origin).env("GIT_WORK_TREE", root());
        // The same files then give the same commit, which cargo does not build twice.
        for who in ["AUTHOR", "COMMITTER"] {
            for (what, value) in [("NAME", "xtask"), ("EMAIL", ""), ("DATE", "@0 +0000")] {
                git.env(format!("GIT_{who}_{what}"), value);
            }
        }
        git
    };
    git("add --all").run()?;
    let commit = git("commit-tree --no-gpg-sign -m files").arg(git("write-tree").read()?).read()?;
    if git("for-each-ref --format=%(objectname)").read()? != commit {
        // Cargo would take what it built from the last commit's checkout for fresh.
        let ours = CRATES.into_iter().flat_map(|name| ["--package", name]);
        cargo("clean --release --target-dir").arg(home.join("target")).args(ours).run()?;
    }
    git("update-ref refs/heads/main").arg(commit).run()?;

    let path = origin.to_string_lossy().replace('\\', "/");
    let url = format!("file:///{}", path.trim_start_matches('/'));
    let mut install = cargo("install --locked liveling --git");
    install.arg(url).arg("--root").arg(&home).arg("--target-dir").arg(home.join("target")).run()?;
    Ok(home.join("bin/liveling").with_extension(env::consts::EXE_EXTENSION))
}
