//! Writes `--events` and `--trace`.

use super::{Outcome, printable, printable_json};
use liveling::{Cause, Event, FieldHandle, Id, World};
use liveling_engine::compiled;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

/// The columns that every trace starts with.
const COLUMNS: [&str; 8] = ["time", "id", "name", "kind", "x", "y", "z", "activity"];

fn failure<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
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
        struct EventLine<'a> {
            time: f64,
            event: &'a str,
            who: &'a [Id],
            text: String,
            /// Only a story has any.
            #[serde(skip_serializing_if = "Vec::is_empty")]
            causes: Vec<Cause>,
            /// Only a line that is said has these.
            #[serde(skip_serializing_if = "Option::is_none")]
            line: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            arguments: Option<BTreeMap<&'a str, String>>,
        }
        let mut causes = event.story().map(|story| story.causes).unwrap_or_default();
        causes.iter_mut().for_each(|cause| cause.time = rounded(cause.time));
        let line = EventLine {
            time: rounded(event.time()),
            event: event.name(),
            who: event.who(),
            text: event.text(),
            causes,
            line: event.speech().map(|speech| speech.id()),
            arguments: event.speech().map(|speech| speech.arguments().collect()),
        };
        let line = printable_json(&serde_json::to_string(&line)?);
        Ok(writeln!(self.file, "{line}").map_err(failure(&self.path))?)
    }

    pub fn finish(mut self) -> Outcome {
        Ok(self.file.flush().map_err(failure(&self.path))?)
    }
}

pub struct Trace {
    path: PathBuf,
    file: csv::Writer<File>,
    fields: Vec<FieldHandle>,
}

impl Trace {
    pub fn create(path: &Path, world: &World) -> Outcome<Self> {
        let fields: Vec<_> =
            compiled(world.rules()).rules.numeric_fields().map(String::from).collect();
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
        let fields =
            fields.iter().map(|name| world.rules().field(name)).collect::<Result<_, _>>()?;
        Ok(Self { path: path.into(), file, fields })
    }

    pub fn sample(&mut self, world: &World) -> Outcome {
        let time = rounded(world.time()).to_string();
        for being in world.beings() {
            let [x, y, z] = being.position().map(|part| part.to_string());
            let (id, name) = (being.id().to_string(), as_text(&being.name()));
            let fixed = [
                time.clone(),
                id,
                name,
                as_text(being.kind()),
                x,
                y,
                z,
                as_text(being.activity().unwrap_or_default()),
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

/// A name on one line, with an apostrophe wherever a spreadsheet would start to run a formula.
///
/// Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon.
fn as_text(name: &str) -> String {
    const LIVE: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_break =
        |it: char| it.is_whitespace() && it.is_control() || "\u{2028}\u{2029}".contains(it);
    let line = printable(&name.replace(is_break, " "));
    let cells = line.split(';').map(|cell| {
        let start = cell.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        if start.starts_with(LIVE) { format!("'{cell}") } else { cell.into() }
    });
    cells.collect::<Vec<_>>().join(";")
}
