//! Runs a step that a host has registered.

use super::runner::{Flow, Runner};
use crate::extension::{Progress, Registered, Turn};
use crate::world::WorldMut;
use liveling_formula::{Expr, Tick, Value};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A host's step that is under way.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    pub serial: u64,
    pub began: Tick,
    pub arguments: SmallVec<[Value; 4]>,
    /// What the host has said of it.
    pub succeeded: Option<bool>,
}

impl Runner<'_, WorldMut<'_>> {
    pub(super) fn host(&mut self, mark: usize, step: u16, with: &[Expr], fresh: bool) -> Flow {
        let (now, key) = (self.world.now(), (self.world.id(self.row), step));
        if fresh {
            let arguments = with.iter().map(|argument| self.scope().eval(argument)).collect();
            let cues = &mut self.world.state.cues;
            cues.started += 1;
            self.marks[mark] = cues.started;
            let pending = Pending { serial: cues.started, began: now, arguments, succeeded: None };
            cues.pending.insert(key, pending);
        }
        // A newer one may have taken over.
        let Some(pending) = self.pending(mark, step).cloned() else { return Flow::Done };
        let Registered { signature, work } = &self.rules.extensions.steps[usize::from(step)];
        let progress = match pending.succeeded {
            Some(true) => Progress::Done,
            Some(false) => Progress::Failed,
            None => {
                work(&mut Turn { world: self.world.reborrow(), row: self.row, signature, pending })
            }
        };
        if progress == Progress::Waiting {
            return self.wait_until(now.next());
        }
        self.end_host_step(mark, step);
        if progress == Progress::Done { Flow::Done } else { Flow::Failed }
    }

    fn pending(&self, mark: usize, step: u16) -> Option<&Pending> {
        let pending = self.world.state.cues.pending.get(&(self.world.id(self.row), step));
        pending.filter(|pending| pending.serial == self.marks[mark])
    }

    pub(super) fn end_host_step(&mut self, mark: usize, step: u16) {
        if self.pending(mark, step).is_some() {
            let key = (self.world.id(self.row), step);
            self.world.state.cues.pending.remove(&key);
        }
    }
}
