//! A world as a command runs it: with its save, if it has one, told of every input and step.

use crate::cli::Outcome;
use liveling::{Input, Refusal, World};
use std::ops::Deref;

/// What keeps a world between runs.
pub trait Keeper: Send {
    /// Notes an input that the world has accepted.
    fn sent(&mut self, world: &World, input: &Input);
    /// Notes the step that the world has just taken.
    fn stepped(&mut self, world: &World);
    /// Puts the inputs noted so far on disk.
    #[cfg(feature = "server")]
    fn confirm(&mut self) -> Outcome;
    /// Whether it is time for a snapshot.
    fn is_due(&self) -> bool;
    /// Puts the world on disk as it stands.
    fn store(&mut self, world: &World) -> Outcome;
    /// Whether the user has asked the process to stop.
    fn is_stopped(&self) -> bool;
}

/// It reads as its world, which can only be changed through here.
pub struct Session {
    world: World,
    keeper: Option<Box<dyn Keeper>>,
}

impl Deref for Session {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Session {
    pub fn new(world: World, keeper: Option<Box<dyn Keeper>>) -> Self {
        Self { world, keeper }
    }

    #[cfg(feature = "server")]
    pub fn is_saved(&self) -> bool {
        self.keeper.is_some()
    }

    /// Nobody may be told that the input was accepted before [`Self::confirm`].
    pub fn send(&mut self, input: &Input) -> Result<(), Refusal> {
        self.world.send(input)?;
        self.keeper.iter_mut().for_each(|keeper| keeper.sent(&self.world, input));
        Ok(())
    }

    /// `step` must take one step, and may measure it.
    pub fn step(&mut self, step: impl FnOnce(&mut World)) {
        step(&mut self.world);
        self.keeper.iter_mut().for_each(|keeper| keeper.stepped(&self.world));
    }

    /// Returns once every input so far is on disk.
    #[cfg(feature = "server")]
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
