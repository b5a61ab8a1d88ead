//! Follows a running world, and decides when to write what.

use super::tables::{Change, ChronicleRow, MOST_EVENTS, Sent, Snapshot, Tables};
use crate::cli::{Outcome, note};
use liveling::{Input, World};
use liveling_engine::compiled;
use liveling_host::{Applied, Keeper};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The time from one snapshot to the next.
const INTERVAL: Duration = Duration::from_secs(10);
/// A large world is stored less often, so that it runs this many times as long as it is stored for.
const DUTY: u32 = 20;
/// A snapshot is also due after this many inputs.
const MOST_INPUTS: u64 = 10_000;
/// The most characters of an event's text, and the most ids, in the chronicle.
const LONGEST_TEXT: usize = 400;
const MOST_WHO: usize = 32;

pub(super) struct Journal {
    pub tables: Tables,
    /// Whether it keeps daily backups.
    pub backups: bool,
    pub stop: Arc<AtomicBool>,
    /// The serial number of the last input.
    serial: u64,
    /// The step and the last input of the latest snapshot.
    stored: (u64, u64),
    /// What is not yet on disk.
    inputs: Vec<Sent>,
    applied: Vec<Applied>,
    events: VecDeque<ChronicleRow>,
    due: Instant,
}

impl Journal {
    /// For a world that stands at this step and input of its save.
    pub fn new(tables: Tables, stored: (u64, u64)) -> Self {
        Self {
            tables,
            backups: false,
            stop: Arc::default(),
            serial: stored.1,
            stored,
            inputs: Vec::new(),
            applied: Vec::new(),
            events: VecDeque::new(),
            due: Instant::now() + INTERVAL,
        }
    }

    /// Notes that the inputs up to this one are already on disk.
    pub fn skip_to(&mut self, serial: u64) {
        self.serial = serial;
    }

    /// Commits a snapshot, the inputs and events before it, and the rest of `change`.
    pub fn store_with(&mut self, world: &World, change: Change) -> Outcome {
        let started = Instant::now();
        let snapshot = Snapshot::of(world, self.serial);
        let (inputs, events) = (&self.inputs, &*self.events.make_contiguous());
        let change = Change { inputs, applied: &self.applied, events, ..change };
        self.tables.commit(&Change { snapshot: Some(&snapshot), ..change })?;
        self.inputs.clear();
        self.applied.clear();
        self.events.clear();
        self.stored = (world.steps(), self.serial);
        self.due = Instant::now() + INTERVAL.max(started.elapsed() * DUTY);
        Ok(())
    }

    /// A backup that fails is no reason to stop the world, or to try again and again.
    pub fn back_up(&mut self) {
        if let Some(Err(why)) = self.backups.then(|| self.tables.0.back_up_daily()) {
            note(&format!("No backup was made: {why}."));
            self.backups = false;
        }
    }
}

impl Keeper for Journal {
    fn sent(&mut self, world: &World, input: &Input) {
        self.serial += 1;
        self.inputs.push(Sent { serial: self.serial, step: world.steps(), input: input.clone() });
    }

    fn applied(&mut self, applied: Applied) {
        self.applied.push(applied);
    }

    fn stepped(&mut self, world: &World) {
        for event in world.events().filter(|event| !event.is_quiet()) {
            if self.events.len() == MOST_EVENTS {
                self.events.pop_front();
            }
            let who: Vec<_> = event.who().iter().take(MOST_WHO).collect();
            self.events.push_back(ChronicleRow {
                time: event.time(),
                event: event.name().into(),
                who: serde_json::json!(who).to_string(),
                text: event.text().chars().take(LONGEST_TEXT).collect(),
            });
        }
    }

    fn confirm(&mut self) -> Outcome {
        if !self.inputs.is_empty() {
            let (inputs, applied) = (&self.inputs, &self.applied);
            self.tables.commit(&Change { inputs, applied, ..Change::default() })?;
            self.inputs.clear();
            self.applied.clear();
        }
        Ok(())
    }

    fn is_due(&self) -> bool {
        self.serial - self.stored.1 >= MOST_INPUTS || Instant::now() >= self.due
    }

    fn store(&mut self, world: &World) -> Outcome {
        if self.stored == (world.steps(), self.serial) {
            self.due = Instant::now() + INTERVAL;
        } else {
            self.store_with(world, Change::default())?;
            self.back_up();
        }
        Ok(())
    }

    fn replace(&mut self, old: &World, new: &World, kept: bool) -> Outcome<Option<PathBuf>> {
        self.store(old)?;
        let has_lived = self.stored != (0, 0);
        let backup = (kept && has_lived).then(|| self.tables.0.back_up_for_good()).transpose()?;
        let flags = format!("--seed {} --scale {}", new.seed(), new.scale());
        let world = Some((&compiled(new.rules()).source, flags.as_str()));
        self.store_with(new, Change { world, restart: true, ..Change::default() })?;
        Ok(backup)
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
