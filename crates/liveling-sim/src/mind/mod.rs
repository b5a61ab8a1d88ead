//! What beings do: how they choose an activity, run its steps, and react to what happens.

pub(crate) mod activity;
pub(crate) mod animator;
pub(crate) mod background;
mod ceiling;
pub mod chooser;
mod decision_trace;
pub(crate) mod drama;
pub mod explain;
pub mod explanation_text;
pub mod failure;
mod go;
mod host_step;
mod instant;
mod intent;
pub(crate) mod offers;
mod outline;
pub(crate) mod overload;
pub(crate) mod planner;
pub(crate) mod play;
mod program;
pub(crate) mod queue;
pub(crate) mod reaction;
pub(crate) mod resuming;
mod runner;
pub(crate) mod schedule;
pub(crate) mod speculation;
mod trade;

pub use activity::{Activity, Condition, Offer, Room, TARGET};
pub(crate) use activity::{Request, SEAT};
pub(crate) use animator::Cues;
pub use animator::{Animator, Cue};
pub(crate) use background::BackgroundTask;
pub use background::{ActionParam, ActionPlan};
pub use ceiling::Ceiling;
pub use chooser::{Chooser, Rule};
pub use decision_trace::{Beginning, DecisionTrace};
pub use drama::{Filter, OPTION};
pub use explain::{Candidate, Explanation, Mention, Recalled, Shortlist, Tie};
pub(crate) use host_step::Pending;
pub use instant::{Assignable, InstantStep};
pub use intent::{Action, Intent};
pub use offers::Targets;
pub use outline::{Outline, WaitingPoint};
pub use planner::Need;
pub use play::Play;
pub(crate) use play::Playing;
pub(crate) use program::Task;
pub use program::{AimFormula, Program, ProgramId, Step};
pub(crate) use reaction::Watch;
pub use reaction::{ACTOR, OTHER, Reaction, Trigger, WHAT, Watcher};
pub use schedule::{Hours, Schedule, Slot};
pub use trade::{Item, Transfer};

use crate::world::{Rules, Trimmed};
use liveling_formula::{Row, Symbol, Tick};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The first texts of every world: the empty one, then the events that the engine itself gives.
pub const FIRST_TEXTS: [&str; 9] =
    ["", "created", "landed", "join", "leave", "refuse", "gossip", "began", "finished"];
pub const CREATED: Symbol = Symbol(1);
pub const LANDED: Symbol = Symbol(2);
pub(crate) const JOIN: Symbol = Symbol(3);
pub(crate) const LEAVE: Symbol = Symbol(4);
pub(crate) const REFUSE: Symbol = Symbol(5);
pub(crate) const GOSSIP: Symbol = Symbol(6);
pub const BEGAN: Symbol = Symbol(7);
pub const FINISHED: Symbol = Symbol(8);

#[derive(Clone, Serialize, Deserialize)]
pub struct Minds {
    /// The activity or role that each row is running.
    pub task: Trimmed<Option<Task>>,
    /// Nothing about a row's task is looked at before this.
    pub wake: Vec<Tick>,
    /// The name of its activity or scene. It stays until the next begins.
    pub doing: Vec<Symbol>,
    pub background: background::BackgroundTasks,
    /// For each reaction, the conditions that held when it last looked.
    pub watches: Vec<Vec<reaction::Watch>>,
    /// What has failed lately, for those for whom anything has.
    pub failures: BTreeMap<Row, Vec<failure::Failure>>,
    /// The activities that were broken into, and will go on.
    pub parked: BTreeMap<Row, Task>,
}

impl Minds {
    pub fn new(rules: &Rules) -> Self {
        Self {
            task: Trimmed::default(),
            wake: Vec::new(),
            doing: Vec::new(),
            background: Default::default(),
            failures: BTreeMap::new(),
            parked: BTreeMap::new(),
            watches: rules.reactions.iter().map(|_| Vec::new()).collect(),
        }
    }

    pub fn clear(&mut self, row: Row) {
        self.task.clear(row);
        row.clear(&mut self.wake, Tick::NEVER);
        row.clear(&mut self.doing, Symbol::EMPTY);
        self.failures.remove(&row);
    }
}
