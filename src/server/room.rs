//! Runs one world in real time, on a thread of its own that never waits for a viewer.

use super::{Show, guard::Role, guests::Guests, limits, viewer::Viewer};
use crate::{cli::Outcome, session::Session};
use liveling_core::{
    Input, Options, STEPS_PER_SECOND, World,
    view::{Command, Request, Status, View, Wardrobe, Workshop},
};
use liveling_looks::Looks;
use std::{
    collections::BTreeMap,
    io,
    sync::{
        atomic::{AtomicU64, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};
use tokio::sync::{mpsc as frames, oneshot};

/// Seconds in a step.
const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// The longest stretch of stepping between two frames.
const SLICE: Duration = Duration::from_millis(50);
/// Of a long run of steps that was asked for, only this many at the end are animated.
const ANIMATED: u32 = 60;

enum Arrival {
    /// With the key of its visitor, unless it only watches.
    Viewer(Role, Option<String>, frames::Sender<Vec<u8>>),
    Request(Request),
    Departure,
    /// Work for someone who is no viewer.
    Call(Box<dyn FnOnce(&mut Room) + Send>),
}

/// The way into a room.
#[derive(Clone)]
pub struct Entrance(mpsc::Sender<(u64, Arrival)>);

/// One viewer's place in a room. Dropping it leaves.
pub struct Ticket {
    number: u64,
    entrance: Entrance,
    /// It ends if the room dismisses the viewer.
    pub frames: frames::Receiver<Vec<u8>>,
}

impl Entrance {
    pub fn enter(self, role: Role, key: Option<String>) -> Ticket {
        static NUMBERS: AtomicU64 = AtomicU64::new(1);
        let (outbox, frames) = frames::channel(limits::FRAMES_IN_FLIGHT as usize);
        let number = NUMBERS.fetch_add(1, Ordering::Relaxed);
        let ticket = Ticket { number, entrance: self, frames };
        ticket.send(Arrival::Viewer(role, key, outbox));
        ticket
    }

    /// Nothing if the room is gone.
    async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Room) -> T + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        self.0.send((0, Arrival::Call(Box::new(|room| drop(answer.send(work(room))))))).ok()?;
        answered.await.ok()
    }

    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&World) -> T + Send + 'static,
    ) -> Option<T> {
        self.call(|room| read(&room.world)).await
    }

    pub async fn import(&self, snapshot: axum::body::Bytes) -> Option<Outcome<String>> {
        self.call(move |room| room.world.import(&snapshot).inspect(|_| room.turn_to_new_world()))
            .await
    }
}

impl Ticket {
    pub fn ask(&self, request: Request) {
        self.send(Arrival::Request(request));
    }

    fn send(&self, arrival: Arrival) {
        // If the room is gone, so is the other end of `frames`, and that ends the connection.
        self.entrance.0.send((self.number, arrival)).ok();
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.send(Arrival::Departure);
    }
}

/// Starts running `world`. If it `rests`, it does so only while it has a viewer. If it stops,
/// it says why to `ended`.
pub fn open(
    show: Show,
    world: Session,
    rests: bool,
    ended: frames::UnboundedSender<Outcome>,
) -> io::Result<Entrance> {
    let (entrance, arrivals) = mpsc::channel();
    let (workshop, jobs): (Workshop, _) = mpsc::channel();
    thread::Builder::new()
        .name("bodies".into())
        .spawn(|| jobs.into_iter().for_each(|job| job()))?;
    thread::Builder::new().name("world".into()).spawn(move || {
        let room = Room {
            paused: show.paused,
            show,
            world,
            wardrobe: Wardrobe::new(&Looks),
            workshop,
            viewers: BTreeMap::new(),
            guests: Guests::default(),
            speed: 1.0,
            owed: 0,
            carried: 0.0,
            hash: None,
        };
        ended.send(room.run(&arrivals, rests)).ok();
    })?;
    Ok(Entrance(entrance))
}

struct Room {
    show: Show,
    world: Session,
    wardrobe: Wardrobe,
    workshop: Workshop,
    viewers: BTreeMap<u64, Viewer>,
    guests: Guests,
    paused: bool,
    speed: f32,
    /// Steps that the owner has asked for in a pause.
    owed: u32,
    /// The fraction of a step that the last tick left over.
    carried: f32,
    /// The world's hash, if it has not changed since that was taken.
    hash: Option<u64>,
}

impl Room {
    fn run(mut self, arrivals: &mpsc::Receiver<(u64, Arrival)>, rests: bool) -> Outcome {
        let mut due = Instant::now();
        while !self.world.is_stopped() {
            let idle = self.viewers.is_empty() && self.owed == 0 && (rests || self.paused);
            // A saved world stays awake for Ctrl+C.
            let asleep = idle && !self.world.is_saved();
            let wait = due.saturating_duration_since(Instant::now());
            match arrivals.recv_timeout(if asleep { Duration::MAX } else { wait }) {
                Ok(first) => {
                    // All that waits is dealt with now, up to a bound that keeps the world going.
                    let waiting = arrivals.try_iter().take(limits::MESSAGE_BURST as usize);
                    [first].into_iter().chain(waiting).for_each(|arrival| self.admit(arrival));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if Instant::now() >= due {
                self.keep_visitors(Instant::now());
                if !idle {
                    self.tick();
                }
                // Answers leave with the frames, so their inputs go to disk first.
                self.world.confirm()?;
                self.publish();
                self.world.keep_up()?;
                let speed = if self.paused { 1.0 } else { self.speed.min(1.0) };
                // A world that cannot keep up runs slowly, and never races to make up for it.
                let earliest = Instant::now().checked_sub(SLICE).unwrap_or(due);
                due = (due + Duration::from_secs_f32(STEP / speed)).max(earliest);
            }
        }
        self.world.store()
    }

    fn admit(&mut self, (number, arrival): (u64, Arrival)) {
        match arrival {
            Arrival::Viewer(role, key, outbox) => {
                let mut viewer = Viewer::new(&self.world, number, role, outbox);
                if let Some(key) = key.filter(|_| View::can_embody(&self.world)) {
                    let (name, stale) = self.guests.greet(key, number, viewer.name.clone());
                    stale.into_iter().for_each(|stale| self.admit((stale, Arrival::Departure)));
                    (viewer.name, viewer.walks) = (name, true);
                }
                self.viewers.insert(number, viewer);
            }
            Arrival::Request(request) => self.answer(number, request),
            Arrival::Call(work) => work(self),
            Arrival::Departure => {
                if let Some(viewer) = self.viewers.remove(&number) {
                    viewer.leave(&mut self.world);
                    self.guests.miss(number, Instant::now());
                    self.hash = None;
                }
            }
        }
    }

    fn answer(&mut self, number: u64, request: Request) {
        let Some(viewer) = self.viewers.get_mut(&number) else { return };
        match request {
            Request::Ready(frames) => viewer.grant(frames),
            Request::View(control) => viewer.view.control(&self.world, control),
            Request::Act { serial, name, arguments } => {
                viewer.act(&mut self.world, serial, name, arguments);
                self.hash = None;
            }
            Request::Host(_) if viewer.role != Role::Owner => {
                viewer.refuse("Only the world's owner can do that.".into());
            }
            Request::Host(command) => {
                if let (Err(why), Some(viewer)) =
                    (self.obey(command), self.viewers.get_mut(&number))
                {
                    viewer.refuse(why);
                }
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Pause(paused) => (self.paused, self.owed) = (paused, 0),
            Command::Speed(speed) if limits::SPEED.contains(&speed) => self.speed = speed,
            Command::Speed(_) => {
                let (least, most) = limits::SPEED.into_inner();
                return Err(format!("The speed must be from {least} to {most}."));
            }
            Command::Step(steps) if steps <= limits::STEPS - self.owed => {
                (self.paused, self.owed) = (true, self.owed + steps);
            }
            Command::Step(_) => return Err(format!("At most {} steps can wait.", limits::STEPS)),
            Command::Seed(_) if self.world.is_saved() => {
                return Err(
                    "This world is saved, so it keeps its seed. Start another with a new file."
                        .into(),
                );
            }
            Command::Seed(seed) => {
                let refusal = |_| format!("A seed is a whole number from 0 to {}.", u64::MAX);
                self.restart(seed.trim().parse().map_err(refusal)?)?;
            }
            Command::Dial { name, value } => {
                let input = Input::dial(&name, value.clone());
                self.world.send(&input).map_err(|refusal| refusal.to_string())?;
                self.show.options.dials.retain(|dial| dial.0 != name);
                self.show.options.dials.push((name, value));
                self.hash = None;
            }
        }
        Ok(())
    }

    /// Spawns the world afresh, with its dials as they stand.
    fn restart(&mut self, seed: u64) -> Result<(), String> {
        let options = Options { seed, ..self.show.options.clone() };
        self.world.respawn(options).map_err(|refusal| refusal.to_string())?;
        self.turn_to_new_world();
        Ok(())
    }

    fn turn_to_new_world(&mut self) {
        (self.show.options.seed, self.owed, self.hash) = (self.world.seed(), 0, None);
        self.wardrobe = Wardrobe::new(&Looks);
        self.viewers.values_mut().for_each(|viewer| viewer.restart(&self.world));
    }

    /// Gives a body to each page that walks and has none, and takes away those of pages long gone.
    fn keep_visitors(&mut self, now: Instant) {
        while let Some(name) = self.guests.give_up(now) {
            self.world.send(&Input::new(&name, "leave")).ok();
            self.hash = None;
        }
        for viewer in self.viewers.values_mut() {
            if viewer.embody(&mut self.world) {
                self.hash = None;
            }
        }
    }

    fn tick(&mut self) {
        let start = Instant::now();
        // A paused world has no step to hold up, and its frames should not depend on timing.
        self.wardrobe.workshop = (!self.paused).then(|| self.workshop.clone());
        if !self.paused {
            self.world.keep_time();
            self.carried += self.speed.max(1.0);
            while self.carried >= 1.0 && start.elapsed() < SLICE {
                self.carried -= 1.0;
                self.step(STEP / self.speed, true);
            }
            self.carried = self.carried.fract();
        } else if self.owed == 0 {
            self.viewers.values_mut().for_each(|viewer| viewer.view.rest(&self.world, STEP));
        }
        while self.owed > 0 && start.elapsed() < SLICE {
            self.owed -= 1;
            self.step(STEP, self.owed < ANIMATED);
        }
    }

    /// Takes a step that lasts `seconds` for those who watch.
    fn step(&mut self, seconds: f32, animated: bool) {
        self.world.step(World::step);
        self.hash = None;
        for viewer in self.viewers.values_mut() {
            viewer.view.follow(&self.world, seconds);
            if animated && viewer.is_watching() {
                viewer.view.animate(&self.world, &mut self.wardrobe);
            }
        }
    }

    fn publish(&mut self) {
        let still = self.paused && self.owed == 0;
        let hash = still.then(|| *self.hash.get_or_insert_with(|| self.world.hash()));
        let status = Status {
            owner: false,
            paused: self.paused,
            speed: self.speed,
            seed: self.show.options.seed.to_string(),
            hash: hash.map(|hash| format!("{hash:016x}")),
        };
        let mut behind = Vec::new();
        for (&number, viewer) in &mut self.viewers {
            viewer.send_frame(&self.world, &mut self.wardrobe, &status);
            behind.extend((viewer.backlog() > limits::BACKLOG).then_some(number));
        }
        behind.into_iter().for_each(|number| self.admit((number, Arrival::Departure)));
    }
}
