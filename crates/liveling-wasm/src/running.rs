//! Opens a world's room, and gathers what it gives for JavaScript to deliver and to store.

use crate::abi;
use crate::calls::Answer;
use liveling_engine::{Argument, Input, Moment, Options, Rules, World};
use liveling_host::room::{Outbox, Role};
use liveling_host::{Applied, Clock, Keeper, Outcome, Room, Session};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// How a world is spawned.
#[derive(Deserialize)]
pub struct Spawn {
    /// As text, since JSON's numbers do not reach the largest.
    seed: Option<String>,
    scale: Option<u32>,
    #[serde(default)]
    pub dials: Vec<(String, Argument)>,
    clock: Option<String>,
    /// Whether beings keep bonds and memories.
    memory: Option<bool>,
}

impl Spawn {
    pub fn seed(&self) -> Result<Option<u64>, String> {
        let read = |text: &str| {
            let refusal =
                |_| format!("a seed is a whole number from 0 to {}, not `{text}`", u64::MAX);
            text.trim().parse().map_err(refusal)
        };
        self.seed.as_deref().map(read).transpose()
    }
}

#[derive(Deserialize)]
pub struct Opening {
    spawn: Spawn,
    /// Whether it runs in real time, for viewers.
    #[serde(default)]
    live: bool,
    /// Whether JavaScript keeps it.
    #[serde(default)]
    saved: bool,
    #[serde(default)]
    paused: bool,
    /// The keys that were stored with its snapshot.
    #[serde(default)]
    applied: Vec<Applied>,
}

/// All that has come of the room since JavaScript last collected it.
#[derive(Default, Serialize)]
struct Outgoing {
    /// Milliseconds until the next tick.
    interval: f64,
    /// Whom each frame is for.
    viewers: Vec<u64>,
    #[serde(skip)]
    frames: Vec<Vec<u8>>,
    /// Those who have left or been dismissed.
    gone: Vec<u64>,
    events: Vec<Box<serde_json::value::RawValue>>,
    /// Whether the frames must wait for a snapshot to be stored.
    unstored: bool,
}

thread_local! {
    static TRAY: RefCell<Outgoing> = RefCell::default();
}

/// Spawns the world, or restores it from `snapshot`.
pub fn open(rules: Arc<Rules>, opening: Opening, snapshot: Option<Vec<u8>>) -> Outcome<Room> {
    let Opening { spawn, live, saved, paused, applied } = opening;
    let now = (live && rules.is_real_time()).then(|| BrowserClock.date());
    let date = spawn.clock.as_deref().map(str::parse::<Moment>).transpose()?.or(now);
    let mut options = Options::default()
        .with_clock(date.unwrap_or_default())
        .with_memory(spawn.memory.unwrap_or(true));
    let seed = spawn.seed();
    (options.scale, options.dials) = (spawn.scale.unwrap_or(options.scale), spawn.dials);
    let world = match &snapshot {
        Some(snapshot) => World::restore(rules, snapshot)?,
        None => {
            // Each keeper gets a world of their own.
            let own = saved.then(|| abi::date() as u64);
            World::spawn(rules, options.clone().with_seed(seed?.or(own).unwrap_or(options.seed)))?
        }
    };
    (options.seed, options.scale) = (world.seed(), world.scale());

    let keeper = saved.then(|| Box::new(Reminder) as Box<dyn Keeper>);
    let mut session = Session::new(world, keeper, |_| {});
    session.applied = applied.into();
    if let Some(date) = date.filter(|_| snapshot.is_some()) {
        session.send(&Input::clock(date, true))?;
    }
    if live {
        session.go_live(now)?;
    }
    TRAY.take();
    let mut room = Room::new(session, options, paused, Box::new(BrowserClock));
    room.onlooker = Some(note_events);
    Ok(room)
}

fn note_events(world: &World) {
    TRAY.with_borrow_mut(|outgoing| {
        outgoing.events.extend(world.events().map(|it| Answer::of(&it).json))
    });
}

pub fn enter(room: &mut Room, viewer: u64, key: Option<String>) {
    room.enter(viewer, Role::Owner, key, Box::new(Slot(viewer)));
}

pub fn tick(room: &mut Room) -> Outcome<Answer> {
    room.tick()?;
    let outgoing = Outgoing { interval: 1000.0 * room.interval().as_secs_f64(), ..TRAY.take() };
    Ok(Answer { json: Answer::of(&outgoing).json, parts: outgoing.frames })
}

/// One viewer's place on the tray.
struct Slot(u64);

impl Outbox for Slot {
    fn send(&mut self, frame: liveling_view::Frame) {
        TRAY.with_borrow_mut(|outgoing| {
            outgoing.viewers.push(self.0);
            outgoing.frames.push(frame.to_bytes());
        });
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        TRAY.with_borrow_mut(|outgoing| outgoing.gone.push(self.0));
    }
}

struct BrowserClock;

impl Clock for BrowserClock {
    fn elapsed(&self) -> Duration {
        Duration::from_secs_f64(abi::elapsed() / 1000.0)
    }

    fn date(&self) -> Moment {
        Moment::new((abi::date() / 1000.0) as i64, abi::zone() as i16)
    }
}

/// A browser's storage cannot be waited for from here. So this only notes that there is an input
/// to store, and JavaScript holds the tick's frames back until it has stored a snapshot.
struct Reminder;

impl Keeper for Reminder {
    fn sent(&mut self, _: &World, input: &Input) {
        // A walk is not worth a snapshot, since whoever walks is gone when the save is next opened.
        TRAY.with_borrow_mut(|outgoing| outgoing.unstored |= input.action != "move");
    }

    fn stepped(&mut self, _: &World) {}

    fn confirm(&mut self) -> Outcome {
        Ok(())
    }

    fn is_due(&self) -> bool {
        false
    }

    fn store(&mut self, _: &World) -> Outcome {
        Ok(())
    }

    fn replace(&mut self, _: &World, _: &World, _: bool) -> Outcome<Option<PathBuf>> {
        Ok(None)
    }

    fn is_stopped(&self) -> bool {
        false
    }
}
