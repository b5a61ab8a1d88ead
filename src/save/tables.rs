//! The tables of a save, and their bounds. `docs/saves.md` describes them for users.

use super::database::{APPLICATION, Database, Fault, VERSION};
use crate::cli::Outcome;
use liveling::{Input, STEPS_PER_SECOND, World};
use liveling_compiler::Source;
use rusqlite::{Connection, Params, Row, params};
use serde_json::{Value, json};
use std::path::Path;

/// The most events in the chronicle.
pub(super) const MOST_EVENTS: usize = 10_000;
/// A snapshot stays, for a replay to start from, if this many steps or inputs have passed since
/// the last that stayed. Two such are kept, besides the latest.
const LANDMARK_STEPS: u64 = 6 * 3600 * STEPS_PER_SECOND as u64;
const LANDMARK_INPUTS: u64 = 50_000;

/// The `own` of a model or a picture. It is 1 for the world's text, and 0 for what that builds on.
const ASSET: u8 = 2;

const SCHEMA: &str = "
CREATE TABLE world (name TEXT NOT NULL, flags TEXT NOT NULL, seal INTEGER NOT NULL);
CREATE TABLE files (serial INTEGER PRIMARY KEY, own INTEGER NOT NULL, path TEXT NOT NULL,
    content NOT NULL);
CREATE TABLE snapshots (serial INTEGER PRIMARY KEY, step INTEGER NOT NULL, inputs INTEGER NOT NULL,
    hash TEXT NOT NULL, release TEXT NOT NULL, seal INTEGER NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE inputs (serial INTEGER PRIMARY KEY, step INTEGER NOT NULL, visitor TEXT NOT NULL,
    action TEXT NOT NULL, arguments TEXT NOT NULL, seal INTEGER NOT NULL);
CREATE TABLE chronicle (serial INTEGER PRIMARY KEY, time REAL NOT NULL, event TEXT NOT NULL,
    who TEXT NOT NULL, text TEXT NOT NULL);";

pub struct Snapshot {
    pub step: u64,
    /// The serial number of the last input that it includes.
    pub inputs: u64,
    pub hash: String,
    /// The version of liveling that took it.
    pub release: String,
    pub bytes: Vec<u8>,
}

/// An input that a world accepted, after so many steps.
pub struct Sent {
    /// Counting from 1.
    pub serial: u64,
    pub step: u64,
    pub input: Input,
}

/// A row of the chronicle.
pub(super) struct ChronicleRow {
    pub time: f64,
    pub event: String,
    /// A JSON list of ids.
    pub who: String,
    pub text: String,
}

/// One commit. Every part is optional.
#[derive(Default)]
pub(super) struct Change<'a> {
    /// The world's files, and the flags that it was spawned with.
    pub world: Option<(&'a Source, &'a str)>,
    /// Whether to forget the earlier snapshots and inputs, which no longer replay.
    pub restart: bool,
    pub inputs: &'a [Sent],
    /// The keys of those inputs.
    pub applied: &'a [liveling_host::Applied],
    pub events: &'a [ChronicleRow],
    pub snapshot: Option<&'a Snapshot>,
}

impl Snapshot {
    pub(super) fn of(world: &World, inputs: u64) -> Self {
        let (hash, release) = (format!("{:016x}", world.hash()), env!("CARGO_PKG_VERSION").into());
        Self { step: world.steps(), inputs, hash, release, bytes: world.snapshot() }
    }

    /// The bytes have a checksum of their own.
    fn seal(&self) -> i64 {
        seal(&json!([self.step, self.inputs, self.hash]))
    }
}

/// A checksum of a row, since SQLite has none for what its pages hold.
fn seal(columns: &Value) -> i64 {
    xxhash_rust::xxh3::xxh3_64(columns.to_string().as_bytes()).cast_signed()
}

/// The same, over a world's models and pictures too.
fn seal_with<'a>(columns: &Value, assets: impl Iterator<Item = (&'a str, &'a [u8])>) -> i64 {
    let hash = xxhash_rust::xxh3::xxh3_64;
    assets.fold(seal(columns), |sum, (path, bytes)| seal(&json!([sum, path, hash(bytes)])))
}

fn broken(what: &str) -> Fault {
    Fault::Damaged(format!("{what} fails its checksum"))
}

fn rows<T>(
    sql: &Connection,
    (query, parameters): (&str, impl Params),
    read: impl FnMut(&Row) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    sql.prepare(query)?.query_and_then(parameters, read)?.collect()
}

/// An open save.
pub struct Tables(pub(super) Database);

impl Tables {
    /// Opens a save to look at, and not to go on with.
    pub fn read_only(path: &Path) -> Outcome<Self> {
        Database::open(path, false).map(Self)
    }

    /// The world's files, and the flags that it was spawned with.
    pub fn world(&self) -> Outcome<(Source, String)> {
        self.0.read(|sql| {
            let (name, flags, sealed): (String, String, i64) =
                sql.query_one("SELECT name, flags, seal FROM world", [], |row| row.try_into())?;
            let files = |own: bool| {
                let query = "SELECT path, content FROM files WHERE own = ? ORDER BY serial";
                rows(sql, (query, [own]), |row| Ok(<(String, String)>::try_from(row)?))
            };
            let (own, library) = (files(true)?, files(false)?);
            let query = "SELECT path, content FROM files WHERE own = ? ORDER BY serial";
            let read = |row: &Row| Ok(<(String, Vec<u8>)>::try_from(row)?);
            let assets = rows(sql, (query, [ASSET]), read)?;
            let named = assets.iter().map(|(path, bytes)| (&**path, &**bytes));
            if seal_with(&json!([name, flags, own, library]), named) != sealed {
                return Err(broken("the world's text"));
            }
            let library: Vec<_> = library.iter().map(|(path, text)| (&**path, &**text)).collect();
            let source = Source::new(&name, own, &library).with_assets(|name| {
                let found = assets.iter().find(|(path, _)| path == name);
                found.map(|(_, bytes)| bytes.clone()).ok_or("the save does not hold it".into())
            });
            Ok((source, flags))
        })
    }

    /// The snapshot that a replay starts from.
    pub fn first(&self) -> Outcome<Snapshot> {
        self.snapshot("ASC")
    }

    pub fn latest(&self) -> Outcome<Snapshot> {
        self.snapshot("DESC")
    }

    fn snapshot(&self, order: &str) -> Outcome<Snapshot> {
        let columns = "step, inputs, hash, release, bytes, seal";
        let query = format!("SELECT {columns} FROM snapshots ORDER BY serial {order} LIMIT 1");
        self.0.read(|sql| {
            let (step, inputs, hash, release, bytes, sealed): (_, _, _, _, _, i64) =
                sql.query_one(&query, [], |row| row.try_into())?;
            let snapshot = Snapshot { step, inputs, hash, release, bytes };
            (snapshot.seal() == sealed).then_some(snapshot).ok_or_else(|| broken("a snapshot"))
        })
    }

    /// In the order that they were sent.
    pub fn inputs_since(&self, snapshot: &Snapshot) -> Outcome<Vec<Sent>> {
        let query = "SELECT step, visitor, action, arguments, seal FROM inputs WHERE serial > ? \
                     ORDER BY serial";
        // Counting, in place of reading, the serial numbers makes a missing row break the next seal.
        let mut serial = snapshot.inputs;
        let read = |row: &Row| {
            serial += 1;
            let (step, visitor, action, arguments, sealed): (u64, String, String, String, i64) =
                row.try_into()?;
            let whole = seal(&json!([serial, step, visitor, action, arguments])) == sealed;
            let arguments = serde_json::from_str(&arguments).ok().filter(|_| whole);
            let arguments = arguments.ok_or_else(|| broken("an input"))?;
            let mut input = Input::new(&visitor, &action);
            input.arguments = arguments;
            Ok(Sent { serial, step, input })
        };
        self.0.read(|sql| rows(sql, (query, [snapshot.inputs]), read))
    }

    pub(super) fn commit(&mut self, change: &Change) -> Outcome {
        let is_new = self.0.is_new;
        self.0.write(|sql| {
            if is_new {
                sql.pragma_update(None, "application_id", APPLICATION)?;
                sql.pragma_update(None, "user_version", VERSION)?;
                sql.execute_batch(SCHEMA)?;
            }
            if change.restart {
                sql.execute_batch("DELETE FROM snapshots; DELETE FROM inputs")?;
            }
            change.world.map(|(source, flags)| write_world(sql, source, flags)).transpose()?;
            write_inputs(sql, change.inputs)?;
            super::applied::write(sql, change.applied)?;
            write_events(sql, change.events)?;
            change.snapshot.map_or(Ok(()), |snapshot| write_snapshot(sql, snapshot))
        })
    }
}

/// A world's own files without their folders, which say nothing of it and something of its author.
pub(super) fn own_files(source: &Source) -> Vec<(&str, &str)> {
    let files = source.files().iter();
    files.map(|(path, text)| (path.rsplit(['/', '\\']).next().unwrap_or(path), &**text)).collect()
}

fn write_world(sql: &Connection, source: &Source, flags: &str) -> rusqlite::Result<()> {
    let (name, own, library) = (source.name(), own_files(source), source.library());
    sql.execute_batch("DELETE FROM world; DELETE FROM files")?;
    let sealed = seal_with(&json!([name, flags, own, library]), source.assets());
    sql.execute("INSERT INTO world VALUES (?, ?, ?)", (name, flags, sealed))?;
    let mut insert = sql.prepare("INSERT INTO files (own, path, content) VALUES (?, ?, ?)")?;
    own.iter().try_for_each(|(path, text)| insert.execute((true, path, text)).map(drop))?;
    source.assets().try_for_each(|(path, bytes)| insert.execute((ASSET, path, bytes)).map(drop))?;
    library.iter().try_for_each(|(path, text)| insert.execute((false, path, text)).map(drop))
}

fn write_inputs(sql: &Connection, inputs: &[Sent]) -> rusqlite::Result<()> {
    let mut insert = sql.prepare("INSERT INTO inputs VALUES (?, ?, ?, ?, ?, ?)")?;
    for Sent { serial, step, input: Input { visitor, action, arguments, .. } } in inputs {
        let arguments = json!(arguments).to_string();
        let sealed = seal(&json!([serial, step, visitor, action, arguments]));
        insert.execute(params![serial, step, visitor, action, arguments, sealed])?;
    }
    Ok(())
}

fn write_events(sql: &Connection, events: &[ChronicleRow]) -> rusqlite::Result<()> {
    let mut insert = sql.prepare("INSERT INTO chronicle VALUES (NULL, ?, ?, ?, ?)")?;
    for ChronicleRow { time, event, who, text } in events {
        insert.execute((time, event, who, text))?;
    }
    let oldest = "DELETE FROM chronicle WHERE serial <= (SELECT max(serial) FROM chronicle) - ?";
    sql.execute(oldest, [MOST_EVENTS]).map(drop)
}

fn write_snapshot(sql: &Connection, snapshot: &Snapshot) -> rusqlite::Result<()> {
    // What goes, goes first, so that the new snapshot can take its pages.
    sql.execute(
        "DELETE FROM snapshots AS last WHERE serial = (SELECT max(serial) FROM snapshots)
         AND EXISTS (SELECT 1 FROM snapshots WHERE serial < last.serial
                     AND last.step - step < ? AND last.inputs - inputs < ?)",
        [LANDMARK_STEPS, LANDMARK_INPUTS],
    )?;
    sql.execute_batch(
        "DELETE FROM snapshots
         WHERE serial NOT IN (SELECT serial FROM snapshots ORDER BY serial DESC LIMIT 2)",
    )?;
    let Snapshot { step, inputs, hash, release, bytes } = snapshot;
    let columns = params![step, inputs, hash, release, snapshot.seal(), bytes];
    sql.execute("INSERT INTO snapshots VALUES (NULL, ?, ?, ?, ?, ?, ?)", columns)?;
    sql.execute_batch("DELETE FROM inputs WHERE serial <= (SELECT min(inputs) FROM snapshots)")
}
