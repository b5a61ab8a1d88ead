//! Follows a page from top to bottom in an empty folder, as a reader would.
//!
//! | Fence | What is done with the block |
//! |---|---|
//! | `toml` | It is loaded and stepped, after any `extends=WORLD` or `use=PACKAGE` |
//! | `toml file=F` | It is added to that file, whose world is loaded and stepped |
//! | `diff file=F` | Its `-` lines in that file are replaced by its `+` lines |
//! | `json file=F`, `csv file=F`, `po file=F` | It is that file, which a command or a world on the page must read |
//! | `sh`, `sh fails`, `sh refused` | Each line is run, and must exit with 0, 1 or 2 |
//! | `text output` | The block above printed these lines, though its numbers may differ |
//! | `json output=F` | The block above wrote such an event to that file, with these keys |
//! | `text diagram` | Nothing |

use super::page::{Block, Page};
use crate::harness::Folder;
use crate::observer::Observer;
use liveling::{Options, World};
use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Languages whose examples have tests of their own, each with the pages that those read.
const TESTED_ELSEWHERE: [(&[&str], &[&str]); 3] = [
    (&["rust"], &["docs/rust.md", "docs/bevy.md"]),
    (&["html", "js", "ts", "css"], &["docs/web.md", "docs/threejs.md"]),
    (&["gdscript"], &["docs/godot.md"]),
];
/// Commands that build or install. `cargo xtask test` has stages for those.
const TOOLS: [&str; 4] = ["cargo", "npm", "npx", "node"];
/// Flags that make a command slow, with what they are set to unless the page shows its output.
const SHORTENED: [(&str, &str); 3] = [("--for", "2s"), ("--at", "2s"), ("--beings", "24")];
/// Other people's files that examples name, each after its folder among the samples.
const SAMPLES: [(&str, &str); 4] = [
    ("models", "Fox.glb"),
    ("models", "Knight.glb"),
    ("models", "Mannequin.glb"),
    ("levels", "dungeon.obj"),
];

pub fn needs_samples(block: &Block) -> bool {
    SAMPLES.iter().any(|(_, name)| block.text.contains(name))
}

type Outcome<T = ()> = Result<T, String>;

pub struct DocRunner {
    pub folder: Folder,
    /// Where commands run.
    here: PathBuf,
    /// By the latest block of commands.
    printed: String,
}

impl DocRunner {
    pub fn follow(page: &Page) -> Outcome<Self> {
        let folder = Folder::new();
        let mut runner = Self { here: folder.path(""), folder, printed: String::new() };
        runner.lay_out(page);
        for (index, block) in page.blocks.iter().enumerate() {
            let is_shown = page.blocks.get(index + 1).is_some_and(|it| it.mark("output").is_some());
            let outcome = runner.take(block, page, is_shown);
            outcome.map_err(|why| format!("{}:{}: {why}", page.name, block.line))?;
        }
        Ok(runner)
    }

    fn lay_out(&self, page: &Page) {
        for (folder, name) in SAMPLES {
            if page.blocks.iter().any(|block| block.text.contains(name)) {
                self.folder.write(name, crate::samples::sample(&format!("{folder}/{name}")));
            }
        }
        for block in &page.blocks {
            if let ("json" | "csv" | "po", Some(file)) = (block.language(), block.mark("file")) {
                self.folder.write(file, &block.text);
            }
        }
    }

    fn take(&mut self, block: &Block, page: &Page, is_shown: bool) -> Outcome {
        match (block.language(), block.mark("file"), block.mark("output")) {
            ("toml", file, _) => self.world(block, file),
            ("diff", Some(file), _) => self.patch(block, file),
            ("json" | "csv" | "po", Some(file), _) => {
                let reads =
                    |it: &Block| ["sh", "toml"].contains(&it.language()) && it.text.contains(file);
                require(page.blocks.iter().any(reads), || format!("no command reads {file}"))
            }
            ("sh", ..) => {
                self.printed.clear();
                let lines = block.text.replace("\\\n", " ");
                let marked = ["fails", "refused"].iter().position(|it| block.mark(it).is_some());
                let run = |line| self.command(line, is_shown, marked.map_or(0, |at| at as i32 + 1));
                lines.lines().try_for_each(run)
            }
            ("text", _, Some(_)) => self.was_printed(&block.text),
            ("json", _, Some(file)) => self.was_written(&block.text, file),
            ("text", ..) if block.mark("diagram").is_some() => Ok(()),
            (language, ..) => {
                let home = TESTED_ELSEWHERE.iter().find(|it| it.0.contains(&language));
                let pages = home.into_iter().flat_map(|it| it.1);
                let is_there = pages
                    .flat_map(|it| Page::read(it).blocks)
                    .any(|it| it.text.contains(&block.text));
                require(is_there, || "there is no way to run this block".into())
            }
        }
    }

    fn world(&self, block: &Block, file: Option<&str>) -> Outcome {
        let name = file.map_or(format!("line-{}.toml", block.line), String::from);
        let path = self.folder.path(&name);
        let mut text = fs::read_to_string(&path).unwrap_or_default();
        for key in ["extends", "use"] {
            text.extend(block.mark(key).map(|base| format!("{key} = \"{base}\"\n")));
        }
        self.folder.write(&name, text + &block.text);
        let is_part = path.with_file_name("world.toml").exists();
        let rules = liveling::load(if is_part { path.parent().unwrap() } else { &path });
        let world = World::spawn(rules.map_err(|why| why.to_string())?, Options::default());
        world.map_err(|why| why.to_string())?.run(1.0);
        Ok(())
    }

    fn patch(&self, block: &Block, file: &str) -> Outcome {
        let [old, new] = ['+', '-'].map(|other| {
            let lines = block.text.lines().filter(|line| !line.starts_with(other));
            lines.flat_map(|line| [line.get(1..).unwrap_or(""), "\n"]).collect::<String>()
        });
        let text = self.folder.read(file);
        require(text.matches(&old).count() == 1, || format!("{file} must have, once:\n{old}"))?;
        self.folder.write(file, text.replace(&old, &new));
        Ok(())
    }

    fn command(&mut self, line: &str, is_shown: bool, code: i32) -> Outcome {
        let line = line.split(" #").next().unwrap_or(line);
        let line = line.replace("cargo run --release -- ", "liveling ");
        let mut words: Vec<_> = line.split_whitespace().collect();
        for (flag, value) in SHORTENED.into_iter().filter(|_| !is_shown) {
            words.iter().position(|&word| word == flag).inspect(|at| words[at + 1] = value);
        }
        match words[..] {
            [] => {}
            [tool, ..] if TOOLS.contains(&tool) => {}
            ["cd", folder] => self.here.push(folder),
            ["sqlite3", file, ..] => self.query(file, line.split('"').nth(1).unwrap_or(""))?,
            // It needs the engine as wasm, so the tests of sites run the one on their page.
            ["liveling", "export", "site", ..] => {
                let is_there =
                    Page::read("docs/web.md").blocks.iter().any(|it| it.text.trim() == line);
                require(is_there, || format!("only docs/web.md can show `{line}`"))?;
            }
            ["liveling", "play", ..] => self.play(&words.join(" "))?,
            ["liveling" | "mkdir" | "source", ..] => {
                let output = self.shell(&words.join(" ")).output().unwrap();
                let printed = [output.stdout, output.stderr].concat();
                let printed = String::from_utf8_lossy(&printed);
                let should = ["succeeded", "failed", "been refused"][code as usize];
                let failure = || format!("`{line}` should have {should}, but said: {printed}");
                require(output.status.code() == Some(code), failure)?;
                self.printed += &printed;
            }
            _ => return Err(format!("there is no way to run `{line}`")),
        }
        Ok(())
    }

    fn shell(&self, line: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_liveling")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        command.args(["-c", line]).current_dir(&self.here).env("PATH", path);
        command.env("HOME", self.folder.path("")).env("LIVELING_DATA", self.folder.path("data"));
        command
    }

    /// Serves a world, to this computer alone, until it has printed its address.
    fn play(&self, line: &str) -> Outcome {
        let line =
            format!("exec {} --no-open --port 0", line.replace("--host", "--host=127.0.0.1"));
        let mut shell = self.shell(&line);
        let mut child = shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        child.kill().unwrap();
        let said = child.wait_with_output().unwrap().stderr;
        require(address.contains("http://"), || String::from_utf8_lossy(&said).into())
    }

    fn query(&self, file: &str, sql: &str) -> Outcome {
        let database = rusqlite::Connection::open(self.here.join(file)).unwrap();
        let found = database.prepare(sql).and_then(|mut query| query.exists([]));
        require(found.map_err(|why| why.to_string())?, || "the query finds nothing".into())
    }

    fn was_printed(&self, shown: &str) -> Outcome {
        let plain = |line: &str| {
            let words =
                line.split(|letter: char| letter.is_ascii_digit() || " .:".contains(letter));
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        let mut printed = self.printed.lines().map(plain);
        let mut shown = shown.lines().filter(|line| !["", "…"].contains(&line.trim()));
        match shown.find(|line| !printed.any(|printed| printed == plain(line))) {
            Some(line) => Err(format!("`{line}` was not printed in:\n{}", self.printed)),
            None => Ok(()),
        }
    }

    fn was_written(&self, shown: &str, file: &str) -> Outcome {
        let shown: Value = shown.parse().map_err(|why| format!("{why}"))?;
        let text = self.folder.read(file);
        let mut events = text.lines().map(|line| line.parse::<Value>().unwrap());
        let found = events.any(|it| it["event"] == shown["event"] && is_alike(&it, &shown));
        require(found, || format!("{file} has no such event"))
    }
}

/// Whether two values have the same keys and types throughout.
fn is_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(one), Value::Object(other)) => {
            one.keys().eq(other.keys())
                && one.values().zip(other.values()).all(|(a, b)| is_alike(a, b))
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_alike(a, b))
        }
        _ => std::mem::discriminant(one) == std::mem::discriminant(other),
    }
}

fn require(holds: bool, why: impl FnOnce() -> String) -> Outcome {
    if holds { Ok(()) } else { Err(why()) }
}
