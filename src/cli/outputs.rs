//! Writes `--events` and `--trace`.

use super::Outcome;
use liveling::{Cause, Event, Id, World};
use liveling_core::internal::*;
use serde::Serialize;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// The columns that every trace starts with.
const COLUMNS: [&str; 8] = ["time", "id", "name", "kind", "x", "y", "z", "activity"];

fn failure<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
}

/// Refuses to write over a world's file, a save, or a file that is read or written for something else.
pub fn check_paths(read: &[&PathBuf], written: &[&PathBuf]) -> Outcome {
    let real = |path: &PathBuf| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.clone())
    };
    let mut used: Vec<_> = read.iter().copied().map(real).collect();
    for &path in written {
        let of_a_world = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        let in_use = used.contains(&real(path)) && !real(path).starts_with("/dev");
        if in_use || of_a_world || is_database(path) {
            let path = path.display();
            return Err(
                format!("{path} is needed for something else: write to another file").into()
            );
        }
        used.push(real(path));
    }
    Ok(())
}

fn is_database(path: &Path) -> bool {
    let mut start = [0; 13];
    let mut read = || File::open(path).and_then(|mut file| file.read_exact(&mut start));
    path.is_file() && read().is_ok() && start == *b"SQLite format"
}

/// Seconds to the millisecond, which tells every step from the next.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}

pub struct Events {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Events {
    pub fn create(path: &Path) -> Outcome<Self> {
        Ok(Self {
            path: path.into(),
            file: BufWriter::new(File::create(path).map_err(failure(path))?),
        })
    }

    pub fn write(&mut self, event: Event) -> Outcome {
        #[derive(Serialize)]
        struct Line<'a> {
            time: f64,
            event: &'a str,
            who: &'a [Id],
            text: String,
            /// Only a story has any.
            #[serde(skip_serializing_if = "Vec::is_empty")]
            causes: Vec<Cause>,
        }
        let mut causes = event.story().map(|story| story.causes).unwrap_or_default();
        causes.iter_mut().for_each(|cause| cause.time = rounded(cause.time));
        let line = Line {
            time: rounded(event.time()),
            event: event.name(),
            who: event.who(),
            text: event.text(),
            causes,
        };
        Ok(writeln!(self.file, "{}", serde_json::to_string(&line)?).map_err(failure(&self.path))?)
    }

    pub fn finish(mut self) -> Outcome {
        Ok(self.file.flush().map_err(failure(&self.path))?)
    }
}

pub struct Trace {
    path: PathBuf,
    file: csv::Writer<File>,
    fields: Vec<String>,
}

impl Trace {
    pub fn create(path: &Path, world: &World) -> Outcome<Self> {
        let fields: Vec<_> = world.rules().numeric_fields().map(String::from).collect();
        let mut file = csv::Writer::from_path(path).map_err(failure(path))?;
        let heading = |field: &String| {
            if COLUMNS.contains(&field.as_str()) {
                format!("fields.{field}")
            } else {
                field.clone()
            }
        };
        let headings = COLUMNS.map(String::from).into_iter().chain(fields.iter().map(heading));
        file.write_record(headings).map_err(failure(path))?;
        Ok(Self { path: path.into(), file, fields })
    }

    pub fn sample(&mut self, world: &World) -> Outcome {
        let time = rounded(world.time()).to_string();
        for being in world.beings() {
            let [x, y, z] = being.position().map(|part| part.to_string());
            let (id, name) = (being.id().to_string(), as_text(being.name()));
            let fixed = [
                time.clone(),
                id,
                name,
                being.kind().into(),
                x,
                y,
                z,
                being.activity().unwrap_or_default().into(),
            ];
            let fields = self
                .fields
                .iter()
                .map(|field| being.number(field).map_or(String::new(), |n| n.to_string()));
            self.file.write_record(fixed.into_iter().chain(fields)).map_err(failure(&self.path))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Outcome {
        Ok(self.file.flush().map_err(failure(&self.path))?)
    }
}

/// A leading apostrophe stops a spreadsheet from running a name as a formula.
fn as_text(name: String) -> String {
    if name.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{name}")
    } else {
        name
    }
}
