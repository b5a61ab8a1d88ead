//! What a program is in its author's terms, by which a task finds its place again after an edit.

use super::{Assignable, InstantStep, Step};
use crate::world::Rules;
use liveling_formula::Type;

#[derive(Default)]
pub struct Outline {
    /// The table that the steps are written in, as in `on.hatching`. Snapshots hold it.
    pub table: String,
    /// Which `start` of that table they belong to, from 1, or 0 if they are the table's own.
    pub start: usize,
    /// Hashes of what is written: of a `start`'s steps, and of the clean-up.
    pub started: u64,
    pub cleanup: u64,
    /// The name and type of each local. One that no formula can read has an empty name.
    pub locals: Vec<(String, Type)>,
    /// Likewise for what the members of its scene share.
    pub shared: Vec<(String, Type)>,
    /// Each `repeat` and each step that takes time, in the order of the program's steps.
    pub waits: Vec<WaitingPoint>,
}

pub struct WaitingPoint {
    pub verb: &'static str,
    /// A hash of what is written.
    pub digest: u64,
    /// How many locals come before it.
    pub locals: usize,
}

impl Step {
    /// Whether these steps can loop for life, or start some that do.
    pub fn never_ends(&self, rules: &Rules) -> bool {
        let endless = |step: &Self| step.never_ends(rules);
        match self {
            Self::Repeat { times, body, .. } => times.is_none() || endless(body),
            Self::Together { race: true, steps, .. } => steps.iter().all(endless),
            Self::Sequence { steps, .. } | Self::Together { steps, .. } => {
                steps.iter().any(endless)
            }
            Self::If { branches, .. } => branches.iter().any(endless),
            Self::InstantStep(InstantStep::Start(program, _)) => {
                endless(&rules.programs[program.index()].steps)
            }
            _ => false,
        }
    }

    /// Whether starting these steps over would do nothing twice before they first wait.
    pub fn opens_with_a_wait(&self) -> bool {
        self.opening() != Some(false)
    }

    /// Whether a wait comes before any change to the world, or nothing if neither comes.
    fn opening(&self) -> Option<bool> {
        match self {
            Self::Sequence { steps, .. } => steps.iter().find_map(Self::opening),
            Self::If { branches, .. } => branches.iter().filter_map(Self::opening).min(),
            Self::Together { steps, .. } => steps.iter().filter_map(Self::opening).min(),
            Self::Repeat { body, .. } => body.opening(),
            Self::InstantStep(
                InstantStep::Set(Assignable::Local(_), _)
                | InstantStep::Need(_)
                | InstantStep::Look(_),
            ) => None,
            Self::InstantStep(_) => Some(false),
            _ => Some(true),
        }
    }
}
