//! A world as a host runs it: with its save, if it has one, told of every input and step.

use crate::room::Role;
use crate::{Applied, Clock, MOST_APPLIED, Outcome, Timekeeper};
use liveling_engine::{
    Input, Moment, Options, Receipt, Refusal, Rules, World, simulation, simulation_mut,
};
use liveling_sim::world::{privacy, visitors};
use std::borrow::Borrow;
use std::collections::VecDeque;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

/// The most bytes in a snapshot that is imported.
pub const LARGEST_SNAPSHOT: usize = 64 << 20;

/// What keeps a world between runs.
pub trait Keeper: Send {
    /// Notes an input that the world has accepted.
    fn sent(&mut self, world: &World, input: &Input);
    /// Notes the key of the input that was just [`sent`](Self::sent).
    fn applied(&mut self, _: Applied) {}
    /// Notes the step that the world has just taken.
    fn stepped(&mut self, world: &World);
    /// Puts the inputs noted so far on disk.
    fn confirm(&mut self) -> Outcome;
    /// Whether it is time for a snapshot.
    fn is_due(&self) -> bool;
    /// Puts the world on disk as it stands.
    fn store(&mut self, world: &World) -> Outcome;
    /// Stores `new` in the place of `old`. If `old` is to be `kept`, gives the backup made of it.
    fn replace(&mut self, old: &World, new: &World, kept: bool) -> Outcome<Option<PathBuf>>;
    /// Whether the user has asked the process to stop.
    fn is_stopped(&self) -> bool;
}

/// It reads as its world, which can only be changed through here.
pub struct Session {
    world: World,
    keeper: Option<Box<dyn Keeper>>,
    /// Tells the user what the world has to say after time away.
    tell: fn(&str),
    /// If the world follows the real clock.
    timekeeper: Option<Timekeeper>,
    /// The latest inputs that came with a key, oldest first. A host puts back those of its save.
    pub applied: VecDeque<Applied>,
}

impl Deref for Session {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Borrow<World> for Session {
    fn borrow(&self) -> &World {
        &self.world
    }
}

impl Session {
    /// `tell` gives the user a piece of news.
    pub fn new(world: World, keeper: Option<Box<dyn Keeper>>, tell: fn(&str)) -> Self {
        Self { world, keeper, tell, timekeeper: None, applied: VecDeque::new() }
    }

    /// Whether it has a keeper.
    pub fn is_saved(&self) -> bool {
        self.keeper.is_some()
    }

    /// The world itself, if no keeper needs to be told what is done to it.
    pub fn unsaved(&mut self) -> Option<&mut World> {
        self.keeper.is_none().then_some(&mut self.world)
    }

    /// Nobody may be told that the input was accepted before [`Self::confirm`].
    pub fn send(&mut self, input: &Input) -> Result<Receipt, Refusal> {
        let before = self.world.welcome().map(String::from);
        let receipt = self.world.send(input)?;
        self.keeper.iter_mut().for_each(|keeper| keeper.sent(&self.world, input));
        if let Some(news) = self.world.welcome().filter(|&news| Some(news) != before.as_deref()) {
            (self.tell)(news);
        }
        Ok(receipt)
    }

    /// Sends an input, unless one has been accepted under this `key`. Either way it gives the id of
    /// whoever that added.
    pub fn send_once(&mut self, input: &Input, key: Option<u64>) -> Result<Option<u64>, Refusal> {
        let known = key.and_then(|key| self.applied.iter().find(|applied| applied.key == key));
        if let Some(applied) = known {
            return Ok(applied.newcomer);
        }
        let newcomer = self.send(input)?.id.map(|id| id.number());
        if let Some(applied) = key.map(|key| Applied { key, newcomer }) {
            self.applied.push_back(applied);
            self.applied.drain(..self.applied.len().saturating_sub(MOST_APPLIED));
            self.keeper.iter_mut().for_each(|keeper| keeper.applied(applied));
        }
        Ok(newcomer)
    }

    /// Readies it for viewers. With the date `now`, it follows the real clock from there.
    pub fn go_live(&mut self, now: Option<Moment>) -> Result<(), Refusal> {
        self.timekeeper = now.map(Timekeeper::new);
        // A save may hold visitors whose pages closed with its last host.
        visitors::departures(simulation(&self.world))
            .iter()
            .try_for_each(|input| self.send(input).map(drop))
    }

    /// Reads the world as one of this role may.
    pub fn read_as<T>(&mut self, role: Role, read: impl FnOnce(&World) -> T) -> T {
        self.veiled(role, |world| read(world))
    }

    /// Why one of this role may not send this input, if they may not.
    pub fn objection(&mut self, role: Role, input: &Input) -> Option<Refusal> {
        self.veiled(role, |world| privacy::guest_refusal(&mut simulation_mut(world).write(), input))
    }

    fn veiled<T>(&mut self, role: Role, work: impl FnOnce(&mut World) -> T) -> T {
        privacy::set_guest_reading(
            &mut simulation_mut(&mut self.world).write(),
            role != Role::Owner,
        );
        let outcome = work(&mut self.world);
        privacy::set_guest_reading(&mut simulation_mut(&mut self.world).write(), false);
        outcome
    }

    /// Tells a world that follows the real clock the date, if it has strayed from that.
    pub fn keep_time(&mut self, clock: &dyn Clock) {
        let keeper = self.timekeeper.as_mut();
        if let Some(input) = keeper.and_then(|k| k.correction(self.world.moment(), clock.date())) {
            // A date that no calendar has is refused, and the world then goes by its own.
            self.send(&input).ok();
        }
    }

    /// Starts a world that is not saved afresh.
    pub fn respawn(&mut self, options: Options) -> Result<(), Refusal> {
        self.world = liveling_engine::respawn(&self.world, options)?;
        Ok(())
    }

    /// Puts the world of a snapshot in the place of this one, and says what came of it.
    pub fn import(&mut self, snapshot: &[u8]) -> Outcome<String> {
        let new = liveling_engine::import(&self.world, snapshot)?;
        let words = format!("Imported.{}", self.replace(new, true)?);
        // It has been away since it was exported.
        self.timekeeper
            .iter_mut()
            .for_each(|keeper| *keeper = Timekeeper::new(self.world.moment()));
        Ok(words)
    }

    /// Carries the world over to an edited version of its rules, and says what came of it.
    pub fn revise(&mut self, rules: Arc<Rules>) -> Outcome<String> {
        let new = self.world.revise(rules)?;
        let loses = new.migration().is_some_and(|losses| !losses.is_empty());
        Ok(format!("Reloaded.{}", self.replace(new, loses)?))
    }

    /// Gives a sentence for the backup and one for what was lost, each after a space.
    fn replace(&mut self, new: World, kept: bool) -> Outcome<String> {
        let backup = self.keeper.as_mut().map(|keeper| keeper.replace(&self.world, &new, kept));
        let mut words = String::new();
        if let Some(backup) = backup.transpose()?.flatten() {
            words += &format!(" The world as it was is kept in {}.", backup.display());
        }
        if let Some(losses) = new.migration().filter(|losses| !losses.is_empty()) {
            words += &format!(" These files have no place for {}.", losses.join(", "));
        }
        self.world = new;
        Ok(words)
    }

    /// `step` must take one step, and may measure it.
    pub fn step(&mut self, step: impl FnOnce(&mut World)) {
        step(&mut self.world);
        self.keeper.iter_mut().for_each(|keeper| keeper.stepped(&self.world));
    }

    /// Returns once every input so far is on disk.
    pub fn confirm(&mut self) -> Outcome {
        self.keeper.as_mut().map_or(Ok(()), |keeper| keeper.confirm())
    }

    /// Takes a snapshot if one is due.
    pub fn keep_up(&mut self) -> Outcome {
        if self.keeper.as_ref().is_some_and(|keeper| keeper.is_due()) {
            self.store()?;
        }
        Ok(())
    }

    /// Puts the world on disk as it stands.
    pub fn store(&mut self) -> Outcome {
        self.keeper.as_mut().map_or(Ok(()), |keeper| keeper.store(&self.world))
    }

    /// Whether Ctrl+C has been pressed. Without a save, that simply ends the process.
    pub fn is_stopped(&self) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| keeper.is_stopped())
    }
}
