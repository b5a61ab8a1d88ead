//! One connection as its room sees it: a view, room for frames, and perhaps a visitor.

use super::{Outbox, Role, limits};
use crate::Session;
use liveling_engine::{Argument, Input, World, observed, simulation};
use liveling_sim::world::feedback;
use liveling_view::{Answer, MeshCache, Status, View};
use std::collections::BTreeMap;
use std::mem;

/// After this many ticks with no room for a frame, nothing is animated for a viewer.
const STALLED: u32 = 15;

pub struct Viewer {
    pub view: View,
    pub role: Role,
    /// Its name as a visitor.
    pub name: String,
    /// Whether it has a body from the start. If not it joins when it first acts, so that watching
    /// changes nothing.
    pub walks: bool,
    /// Whether its page is out of sight, as in another tab.
    pub is_hidden: bool,
    outbox: Box<dyn Outbox>,
    /// How many more frames it has room for.
    credit: u32,
    /// How many ticks in a row it had none.
    missed: u32,
    answers: Vec<Answer>,
    told: Option<Status>,
}

impl Viewer {
    pub fn new(world: &World, name: String, role: Role, outbox: Box<dyn Outbox>) -> Self {
        Self {
            view: View::new(observed(world)),
            role,
            name,
            walks: false,
            is_hidden: false,
            outbox,
            credit: limits::FRAMES_IN_FLIGHT,
            missed: 0,
            answers: Vec::new(),
            told: None,
        }
    }

    /// Turns to a world that has replaced the last.
    pub fn restart(&mut self, world: &World) {
        (self.view, self.told) = (View::new(observed(world)), None);
    }

    /// Turns to the same world under edited rules.
    pub fn carry_on(&mut self, world: &World) {
        self.view.carry_on(observed(world));
        self.told = None;
    }

    /// Puts the camera behind the body of one who walks. Says whether they had to join for that.
    pub fn embody(&mut self, world: &mut Session) -> bool {
        if !self.walks {
            return false;
        }
        let joins = world.visitor(&self.name).is_none()
            && world.send(&Input::new(&self.name, "join")).is_ok();
        self.view.embody(observed(world), world.visitor(&self.name));
        joins
    }

    /// One who walks only stops, since the page may come back. One who does not walk stays if
    /// their visitor `is_shared` with another page.
    pub fn leave(self, world: &mut Session, is_shared: bool) {
        if world.visitor(&self.name).is_some() && (self.walks || !is_shared) {
            world.send(&Input::new(&self.name, if self.walks { "move" } else { "leave" })).ok();
        }
    }

    pub fn grant(&mut self, frames: u32) {
        self.credit = self.credit.saturating_add(frames).min(limits::FRAMES_IN_FLIGHT);
    }

    pub fn is_watching(&self) -> bool {
        self.missed < STALLED
    }

    /// How much is waiting to be told.
    pub fn backlog(&self) -> usize {
        self.view.untold() + self.answers.len()
    }

    pub fn refuse(&mut self, why: String) {
        self.answers.push(Answer { serial: None, refusal: Some(why) });
    }

    pub fn act(
        &mut self,
        world: &mut Session,
        serial: u32,
        name: String,
        arguments: BTreeMap<String, Argument>,
        once: Option<u64>,
    ) {
        // These are inputs like any other, but here they are the room's to give. The world itself
        // refuses a visitor whatever is the host's.
        let refusal = if ["join", "leave"].contains(&name.as_str()) {
            Some(format!("`{name}` is not an action."))
        } else {
            let mut input = Input::new(&self.name, &name);
            input.arguments = arguments;
            let objection = world.objection(self.role, &input);
            let is_repeat = world.applied.iter().any(|applied| Some(applied.key) == once);
            let refusal = objection
                .or_else(|| feedback::unmet(simulation(world), &input).filter(|_| !is_repeat))
                .or_else(|| world.send_once(&input, once).err());
            refusal.map(|refusal| feedback::for_a_player(simulation(world), &input, &refusal))
        };
        self.view.visitor = world.visitor(&self.name);
        self.answers.push(Answer { serial: Some(serial), refusal });
    }

    /// Sends a frame if there is news, and room for it.
    pub fn send_frame(&mut self, world: &World, mesh_cache: &mut MeshCache, status: &Status) {
        if self.credit == 0 || !self.outbox.has_room() {
            self.missed = self.missed.saturating_add(1);
            return;
        }
        self.missed = 0;
        let status = Some(match self.role {
            Role::Owner => Status { owner: true, ..status.clone() },
            Role::Guest => {
                Status { mistakes: None, losses: vec![], warnings: vec![], ..status.clone() }
            }
        });
        if self.view.has_news() || status != self.told || !self.answers.is_empty() {
            if status != self.told {
                self.view.catch_up(observed(world));
            }
            let mut frame = self.view.frame(observed(world), mesh_cache);
            frame.answers = mem::take(&mut self.answers);
            if status != self.told {
                (frame.status, self.told) = (status.clone(), status);
            }
            self.credit -= 1;
            self.outbox.send(frame);
        }
    }
}
