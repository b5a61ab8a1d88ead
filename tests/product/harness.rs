//! Spawns shipped worlds, and runs the binary in a folder of its own.

use liveling::{Options, World};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

#[track_caller]
pub fn shipped(name: &str, seed: u64, scale: u32) -> World {
    let options = Options::default().with_seed(seed).with_scale(scale);
    World::spawn(liveling::shipped(name).unwrap(), options).unwrap()
}

/// A temporary folder, removed when this is dropped.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `liveling` in this folder, with the arguments split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_liveling"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command.env("LIVELING_DATA", self.path("data"));
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The same, read as JSON.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(arguments)).unwrap()
    }

    /// The message of a command that must exit with 2.
    #[track_caller]
    pub fn refuses(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "`{arguments}` said: {message}");
        message
    }
}
