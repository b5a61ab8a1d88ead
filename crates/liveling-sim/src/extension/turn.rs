//! What the code of a host's step can read and do.

use super::{Arguments, Signature};
use crate::mind::Pending;
use crate::world::{Being, Input, Receipt, Refusal, WorldMut, host, texts};
use liveling_formula::Row;
use std::fmt;

/// How a registered step is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// On to the next step, with no time lost.
    Done,
    /// It has another turn in the world's next step, unless [`Input::finish`] has ended it. Until
    /// then it is among the being's [actions](crate::Intent::actions).
    Waiting,
    /// The being's whole list of steps ends, and its clean-up runs.
    Failed,
}

/// One being's turn at a registered step. It has one in each step of the world for as long as it
/// is [waiting](Progress::Waiting).
pub struct Turn<'a> {
    pub(crate) world: WorldMut<'a>,
    pub(crate) row: Row,
    pub(crate) signature: &'a Signature,
    pub(crate) pending: Pending,
}

impl Turn<'_> {
    /// Who takes the step.
    pub fn being(&self) -> Being<'_> {
        Being { world: &self.world, row: self.row }
    }

    /// Any being or thing, if it is still there.
    pub fn get(&self, id: liveling_formula::Id) -> Option<Being<'_>> {
        self.world.get(id)
    }

    /// What the step's `with` gave as it began.
    pub fn arguments(&self) -> Arguments<'_> {
        Arguments { world: &self.world, signature: self.signature, values: &self.pending.arguments }
    }

    /// Seconds since it began: 0 in its first turn.
    pub fn elapsed(&self) -> f64 {
        self.world.now().since(self.pending.began)
    }

    /// Applies one of a host's inputs now, or for a removal once the being's steps have paused.
    /// Don't record it: a replay takes this turn again.
    ///
    /// # Errors
    ///
    /// As for [`World::send`]. It also refuses a visitor's inputs, dials and the clock.
    pub fn send(&mut self, input: &Input) -> Result<Receipt, Refusal> {
        input.check_sender()?;
        texts::with_new_texts(&mut self.world, |world| host::apply(world, input))
    }
}

impl fmt::Debug for Turn<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("Turn").field("step", &self.signature.name))
            .field("being", &self.being())
            .field("arguments", &self.arguments())
            .finish_non_exhaustive()
    }
}
