//! What JavaScript can ask of the engine, and who answers each.

use crate::commands;
use crate::headless::{self, Headless};
use crate::loading::{self, Additions, Marker};
use crate::running::{self, Opening, Spawn};
use liveling_engine::{Input, Mistakes, Refusal, RefusalKind, Rules};
use liveling_host::{Room, check, downloads, files};
use liveling_view::Request;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    Load {
        path: PathBuf,
        #[serde(default)]
        additions: Additions,
    },
    Level {
        markers: Vec<Marker>,
    },
    Headless(headless::Call),
    Open(Opening),
    Send {
        input: Input,
        once: Option<u64>,
    },
    Applied {},
    Snapshot {},
    Enter {
        viewer: u64,
        key: Option<String>,
    },
    Leave {
        viewer: u64,
    },
    Request {
        viewer: u64,
        request: Request,
    },
    Tick {},
    List {
        name: String,
        form: String,
    },
    Body {
        id: u64,
    },
    Import {},
    Check {
        path: PathBuf,
        json: bool,
    },
    New {
        folder: PathBuf,
        from: Option<PathBuf>,
    },
    Schema {
        folder: Option<PathBuf>,
    },
    Site {
        world: PathBuf,
        output: PathBuf,
        spawn: Spawn,
        viewer: PathBuf,
        engine: PathBuf,
    },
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

    pub fn with(mut self, bytes: Vec<u8>) -> Self {
        self.parts.push(bytes);
        self
    }
}

/// Why a call was refused.
#[derive(Serialize)]
pub struct Failure {
    message: String,
    kind: Option<RefusalKind>,
    mistakes: Vec<Value>,
}

impl<Why: Into<Box<dyn std::error::Error + Send + Sync>>> From<Why> for Failure {
    fn from(why: Why) -> Self {
        let why = why.into();
        let mistakes = why.downcast_ref::<Mistakes>().map(check::as_json).unwrap_or_default();
        Self { message: why.to_string(), kind: why.downcast_ref().map(Refusal::kind), mistakes }
    }
}

/// A world's rules once it is loaded, and its room once it is opened.
#[derive(Default)]
pub struct Engine {
    rules: Option<Arc<Rules>>,
    room: Option<Room>,
    headless: Headless,
}

impl Engine {
    pub fn answer(&mut self, call: Call, bytes: Option<Vec<u8>>) -> Result<Answer, Failure> {
        Ok(match call {
            Call::Level { markers } => {
                Answer::of(&()).with(loading::level(markers, &bytes.unwrap_or_default())?.to_glb())
            }
            Call::Headless(call) => {
                let world = self.room.as_mut().and_then(|room| room.session_mut().unsaved());
                self.headless.answer(
                    world.ok_or("no world is open")?,
                    call,
                    &bytes.unwrap_or_default(),
                )?
            }
            Call::Load { path, additions } => {
                let rules = loading::load(&path, additions, &bytes.unwrap_or_default())?;
                let edition = format!("{} {:x}", env!("CARGO_PKG_VERSION"), files::digest(&rules));
                Answer::of(&json!({"name": self.rules.insert(rules).name(), "edition": edition}))
            }
            Call::Open(opening) => {
                let rules = self.rules.clone().ok_or("no world is loaded")?;
                let world = self.room.insert(running::open(rules, opening, bytes)?).session();
                let losses = world.migration().unwrap_or_default();
                Answer::of(&json!({"time": world.time(), "losses": losses}))
            }
            Call::Send { input, once } => {
                Answer::of(&self.room()?.session_mut().send_once(&input, once)?)
            }
            Call::Applied {} => Answer::of(&self.room()?.session().applied),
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
