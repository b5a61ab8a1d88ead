//! What JavaScript can ask of the engine, and who answers each.

use crate::disk::HostDisk;
use crate::running::{self, Opening, Spawn};
use crate::{commands, reading};
use liveling_engine::{Id, Input, Mistakes, Rules};
use liveling_host::{Room, check, downloads, files};
use liveling_view::Request;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    Load { path: PathBuf },
    Open(Opening),
    Step { count: u32 },
    Send { input: Input, once: Option<u64> },
    Applied {},
    Events {},
    Beings { things: bool },
    Positions {},
    Field { id: u64, name: String },
    Warnings {},
    Hash {},
    Snapshot {},
    Enter { viewer: u64, key: Option<String> },
    Leave { viewer: u64 },
    Request { viewer: u64, request: Request },
    Tick {},
    List { name: String, form: String },
    Body { id: u64 },
    Import {},
    Check { path: PathBuf, json: bool },
    New { folder: PathBuf, from: Option<PathBuf> },
    Schema { folder: Option<PathBuf> },
    Site { world: PathBuf, output: PathBuf, spawn: Spawn, viewer: PathBuf, engine: PathBuf },
}

pub struct Answer {
    pub json: Box<serde_json::value::RawValue>,
    pub parts: Vec<Vec<u8>>,
}

impl Answer {
    pub fn of(json: &(impl Serialize + ?Sized)) -> Self {
        let json = serde_json::value::to_raw_value(json).expect("an answer is plain data");
        Self { json, parts: Vec::new() }
    }

    fn with(mut self, bytes: Vec<u8>) -> Self {
        self.parts.push(bytes);
        self
    }
}

/// Why a call was refused.
#[derive(Serialize)]
pub struct Failure {
    message: String,
    mistakes: Vec<Value>,
}

impl<Why: ToString> From<Why> for Failure {
    fn from(why: Why) -> Self {
        Self { message: why.to_string(), mistakes: Vec::new() }
    }
}

/// A world's rules once it is loaded, and its room once it is opened.
#[derive(Default)]
pub struct Engine {
    rules: Option<Arc<Rules>>,
    room: Option<Room>,
}

impl Engine {
    pub fn answer(&mut self, call: Call, bytes: Option<Vec<u8>>) -> Result<Answer, Failure> {
        Ok(match call {
            Call::Load { path } => {
                let rules = files::load(&HostDisk, &path).map_err(with_mistakes)?;
                let edition = format!("{} {:x}", env!("CARGO_PKG_VERSION"), files::digest(&rules));
                Answer::of(&json!({"name": self.rules.insert(rules).name(), "edition": edition}))
            }
            Call::Open(opening) => {
                let rules = self.rules.clone().ok_or("no world is loaded")?;
                let world = self.room.insert(running::open(rules, opening, bytes)?).session();
                let losses = world.migration().unwrap_or_default();
                Answer::of(&json!({"time": world.time(), "losses": losses}))
            }
            Call::Step { count } => Answer::of(&running::step(self.room()?, count)),
            Call::Send { input, once } => {
                Answer::of(&self.room()?.session_mut().send_once(&input, once)?)
            }
            Call::Applied {} => Answer::of(&self.room()?.session().applied),
            Call::Events {} => running::events(),
            Call::Beings { things } => reading::beings(self.room()?.session(), things),
            Call::Positions {} => Answer::of(&()).with(reading::positions(self.room()?.session())),
            Call::Field { id, name } => {
                Answer::of(&self.room()?.session().field(Id::from_number(id), &name)?)
            }
            Call::Warnings {} => Answer::of(&self.room()?.session().warnings().collect::<Vec<_>>()),
            Call::Hash {} => Answer::of(&format!("{:016x}", self.room()?.session().hash())),
            Call::Snapshot {} => Answer::of(&()).with(self.room()?.session().snapshot()),
            Call::Enter { viewer, key } => {
                running::enter(self.room()?, viewer, key);
                Answer::of(&())
            }
            Call::Leave { viewer } => {
                self.room()?.leave(viewer);
                Answer::of(&())
            }
            Call::Request { viewer, request } => {
                self.room()?.answer(viewer, request);
                Answer::of(&())
            }
            Call::Tick {} => running::tick(self.room()?)?,
            Call::List { name, form } => {
                download(downloads::list(self.room()?.session(), &name, &form)?)
            }
            Call::Body { id } => download(downloads::body(self.room()?.session(), id)?()?),
            Call::Import {} => Answer::of(&self.room()?.import(&bytes.unwrap_or_default())?),
            Call::Check { path, json } => commands::check(&path, json),
            Call::New { folder, from } => commands::new(&folder, from.as_deref())?,
            Call::Schema { folder } => commands::schema(folder.as_deref())?,
            Call::Site { world, output, spawn, viewer, engine } => {
                commands::site(&world, &output, spawn, &viewer, &engine)?
            }
        })
    }

    fn room(&mut self) -> Result<&mut Room, &'static str> {
        self.room.as_mut().ok_or("no world is open")
    }
}

fn download((media, bytes): downloads::Download) -> Answer {
    Answer::of(media).with(bytes)
}

fn with_mistakes(why: Box<dyn std::error::Error + Send + Sync>) -> Failure {
    let mistakes = why.downcast_ref::<Mistakes>().map(check::as_json).unwrap_or_default();
    Failure { message: why.to_string(), mistakes }
}
