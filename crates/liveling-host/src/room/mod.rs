//! Runs one world in real time for its viewers, and never waits for one.
//!
//! A host lets viewers in, passes on what they ask, and calls [`Room::tick`] at each
//! [`Room::interval`].

mod guests;
mod identity;
pub mod limits;
mod presence;
mod viewer;

use crate::{Clock, Outcome, Session};
use guests::Guests;
use identity::Attendee;
use liveling_engine::{Input, Options, Rules, STEPS_PER_SECOND, observed, simulation};
use liveling_looks::Looks;
use liveling_sim::world::{OWNERS_ONLY, dial};
use liveling_view::{Command, Deflate, Frame, MeshBuilder, MeshCache, Request, Status, View};
use presence::Presence;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use viewer::Viewer;

/// Seconds in a step.
const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// The longest stretch of stepping between two frames.
pub const SLICE: Duration = Duration::from_millis(50);
/// Of a long run of steps that was asked for, only this many at the end are animated.
const ANIMATED: u32 = 60;

/// What a viewer may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Watches, acts and runs the world.
    Owner,
    /// Watches and acts, apart from what is private or the owner's.
    Guest,
}

/// The way to one viewer. It is dropped when the viewer leaves or is dismissed.
pub trait Outbox: Send {
    /// Whether a frame can go now.
    fn has_room(&self) -> bool {
        true
    }
    /// Delivers a frame.
    fn send(&mut self, frame: Frame);
}

/// A world and those who watch it.
pub struct Room {
    /// If there is one, bodies are built there while the world runs on.
    pub mesh_builder: Option<MeshBuilder>,
    /// If there is one, large meshes are kept and sent in that form.
    pub deflate: Option<Deflate>,
    /// Whether the world runs only while it has a viewer.
    pub rests: bool,
    /// If there is one, it sees the world after each step.
    pub onlooker: Option<fn(&liveling_engine::World)>,
    world: Session,
    /// What a new seed is spawned with.
    options: Options,
    clock: Box<dyn Clock>,
    mesh_cache: MeshCache,
    viewers: BTreeMap<u64, Viewer>,
    guests: Guests,
    presence: Presence,
    paused: bool,
    speed: f32,
    /// Steps that the owner has asked for in a pause.
    owed: u32,
    /// The fraction of a step that the last tick left over.
    carried: f32,
    /// The world's hash, if it has not changed since that was taken.
    hash: Option<u64>,
    /// Why the last edit of the world's files was not taken.
    mistakes: Option<String>,
    /// What the last edit that was taken lost.
    losses: Vec<String>,
    /// How many times another world has taken the place of its own.
    run: u32,
}

impl Room {
    /// `options` are those that the world was spawned with.
    pub fn new(world: Session, options: Options, paused: bool, clock: Box<dyn Clock>) -> Self {
        Self {
            mesh_builder: None,
            deflate: None,
            rests: false,
            onlooker: None,
            world,
            options,
            clock,
            mesh_cache: MeshCache::new(&Looks),
            viewers: BTreeMap::new(),
            guests: Guests::default(),
            presence: Presence::default(),
            paused,
            speed: 1.0,
            owed: 0,
            carried: 0.0,
            hash: None,
            mistakes: None,
            losses: Vec::new(),
            run: 0,
        }
    }

    /// The world.
    pub fn session(&self) -> &Session {
        &self.world
    }

    /// The world, for the host's own inputs and for storing it.
    pub fn session_mut(&mut self) -> &mut Session {
        self.hash = None;
        &mut self.world
    }

    /// Reads the world as one of this role may.
    pub fn read_as<T>(&mut self, role: Role, read: impl FnOnce(&liveling_engine::World) -> T) -> T {
        self.world.read_as(role, read)
    }

    /// Lets the world move on, and sends each viewer that has room a frame. It fails only if a
    /// save cannot be written.
    pub fn tick(&mut self) -> Outcome {
        self.mesh_cache.deflate = self.deflate;
        self.keep_visitors();
        if !self.is_still() {
            self.pass_time();
        }
        // Answers leave with the frames, so their inputs go to disk first.
        self.world.confirm()?;
        self.publish();
        self.world.keep_up()
    }

    /// The time from one tick to the next.
    pub fn interval(&self) -> Duration {
        Duration::from_secs_f32(STEP / if self.paused { 1.0 } else { self.speed.min(1.0) })
    }

    /// Whether ticks have nothing to do until someone comes.
    pub fn is_idle(&self) -> bool {
        self.is_still() && self.guests.is_empty()
    }

    fn is_still(&self) -> bool {
        self.viewers.is_empty() && self.owed == 0 && (self.rests || self.paused)
    }

    /// Lets in a viewer, under a number that no other has had. `key` is its page's secret, by
    /// which it is the same visitor as before.
    pub fn enter(&mut self, number: u64, role: Role, key: Option<String>, outbox: Box<dyn Outbox>) {
        let person =
            Attendee::new(role, key.as_deref(), &format!("{number} {}", self.clock.date()));
        let mut viewer = Viewer::new(&self.world, person.visitor(0), role, outbox);
        if let Some(key) = key.filter(|_| person.walks && View::can_embody(observed(&self.world))) {
            let (name, stale) = self.guests.greet(key, number, &person);
            stale.into_iter().for_each(|stale| self.leave(stale));
            (viewer.name, viewer.walks) = (name, true);
        }
        self.viewers.insert(number, viewer);
    }

    /// Lets a viewer go.
    pub fn leave(&mut self, number: u64) {
        if let Some(viewer) = self.viewers.remove(&number) {
            let is_shared = self.guests.holds(&viewer.name)
                || self.viewers.values().any(|other| other.name == viewer.name);
            viewer.leave(&mut self.world, is_shared);
            self.guests.miss(number, self.clock.elapsed());
            self.hash = None;
        }
    }

    /// Puts the world of a snapshot in the place of this one, and says what came of it.
    pub fn import(&mut self, snapshot: &[u8]) -> Result<String, String> {
        let imported = self.world.import(snapshot).inspect(|_| self.turn_to_new_world());
        imported.map_err(|why| format!("Nothing was imported: {why}."))
    }

    /// Goes on under edited rules, and says what came of it. If they cannot take the world over,
    /// it runs on as it was and the owner's page says why.
    pub fn reload(&mut self, rules: Arc<Rules>) -> String {
        let outcome = self.world.revise(rules).map_err(|why| why.to_string());
        self.mistakes = outcome.clone().err();
        if outcome.is_ok() {
            self.losses = self.world.migration().unwrap_or_default().into();
            (self.mesh_cache, self.hash) = (MeshCache::new(&Looks), None);
            self.viewers.values_mut().for_each(|viewer| viewer.carry_on(&self.world));
        }
        outcome.unwrap_or_else(|why| format!("Not reloaded: {why}."))
    }

    /// Shows the owner what is wrong with an edit, until the next [`Self::reload`].
    pub fn show_mistakes(&mut self, mistakes: String) {
        self.mistakes = Some(mistakes);
    }

    /// Deals with a viewer's request. A refusal comes in its next frame.
    pub fn answer(&mut self, number: u64, request: Request) {
        let Some(viewer) = self.viewers.get_mut(&number) else { return };
        match request {
            Request::Ready(frames) => viewer.grant(frames),
            Request::Hidden(is_hidden) => viewer.is_hidden = is_hidden,
            Request::View(control) => {
                self.world
                    .read_as(viewer.role, |world| viewer.view.control(observed(world), control));
            }
            Request::Act { serial, name, arguments, once } => {
                viewer.act(&mut self.world, serial, name, arguments, once);
                self.hash = None;
            }
            Request::Host(_) if viewer.role != Role::Owner => {
                viewer.refuse(OWNERS_ONLY.into());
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
                self.options.dials.retain(|dial| dial.0 != name);
                self.options.dials.push((name, value));
                self.hash = None;
            }
        }
        Ok(())
    }

    /// Spawns the world afresh, with its dials as they stand.
    fn restart(&mut self, seed: u64) -> Result<(), String> {
        let mut options = self.options.clone().with_seed(seed);
        options.dials = dial::fitting(simulation(&self.world), &options.dials);
        self.world.respawn(options).map_err(|refusal| refusal.to_string())?;
        self.turn_to_new_world();
        Ok(())
    }

    fn turn_to_new_world(&mut self) {
        (self.losses, self.run) = (Vec::new(), self.run.wrapping_add(1));
        (self.options.seed, self.owed, self.hash) = (self.world.seed(), 0, None);
        self.mesh_cache = MeshCache::new(&Looks);
        self.viewers.values_mut().for_each(|viewer| viewer.restart(&self.world));
    }

    /// Gives a body to each page that walks and has none, and takes away those of pages long gone.
    fn keep_visitors(&mut self) {
        while let Some(name) = self.guests.give_up(self.clock.elapsed()) {
            self.world.send(&Input::new(&name, "leave")).ok();
            self.mesh_cache.forget_the_departed(observed(&self.world));
            self.hash = None;
        }
        for viewer in self.viewers.values_mut() {
            if viewer.embody(&mut self.world) {
                self.hash = None;
            }
        }
    }

    /// Tells a world that asks for it when its owner stops watching, and comes back.
    fn note_owner(&mut self) {
        if simulation(&self.world).rules.persistence.heeds_owner() {
            let is_there = self.viewers.values().any(|it| it.role == Role::Owner && !it.is_hidden);
            if let Some(input) = self.presence.change(&self.world, is_there) {
                self.world.send(&input).ok();
            }
        }
    }

    fn pass_time(&mut self) {
        let end = self.clock.elapsed() + SLICE;
        // A paused world has no step to hold up, and its frames should not depend on timing.
        self.mesh_cache.mesh_builder = self.mesh_builder.clone().filter(|_| !self.paused);
        if !self.paused {
            self.world.keep_time(&*self.clock);
            self.note_owner();
            self.carried += self.speed.max(1.0);
            while self.carried >= 1.0 && self.clock.elapsed() < end {
                self.carried -= 1.0;
                self.step(STEP / self.speed, true);
            }
            self.carried = self.carried.fract();
        } else if self.owed == 0 {
            self.viewers
                .values_mut()
                .for_each(|viewer| viewer.view.rest(observed(&self.world), STEP));
        }
        while self.owed > 0 && self.clock.elapsed() < end {
            self.owed -= 1;
            self.step(STEP, self.owed < ANIMATED);
        }
    }

    /// Takes a step that lasts `seconds` for those who watch.
    fn step(&mut self, seconds: f32, animated: bool) {
        self.world.step(|world| world.step());
        self.onlooker.iter().for_each(|look| look(&self.world));
        self.hash = None;
        for viewer in self.viewers.values_mut() {
            self.world.read_as(viewer.role, |world| viewer.view.follow(observed(world), seconds));
            if animated && viewer.is_watching() {
                viewer.view.animate(observed(&self.world), &mut self.mesh_cache);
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
            seed: self.options.seed.to_string(),
            hash: hash.map(|hash| format!("{hash:016x}")),
            mistakes: self.mistakes.clone(),
            losses: self.losses.clone(),
            warnings: self.world.warnings().collect(),
            run: self.run,
        };
        let mut behind = Vec::new();
        for (&number, viewer) in &mut self.viewers {
            self.world.read_as(viewer.role, |world| {
                viewer.send_frame(world, &mut self.mesh_cache, &status)
            });
            behind.extend((viewer.backlog() > limits::BACKLOG).then_some(number));
        }
        behind.into_iter().for_each(|number| self.leave(number));
    }
}
