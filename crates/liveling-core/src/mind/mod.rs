//! What beings do: how they choose an activity, run its steps, and react to what happens.

mod activity;
mod animator;
mod chooser;
mod deed;
mod drama;
mod errand;
mod explain;
mod host_step;
mod inquiry;
mod intent;
mod outline;
mod overload;
mod play;
mod program;
mod reaction;
mod runner;

pub(crate) use activity::{Activity, ActivityId, Condition, Offer, Request, SEAT, TARGET};
pub(crate) use animator::{Animator, Cue, Cues};
pub(crate) use chooser::{Chooser, Rule};
pub(crate) use deed::{Deed, Place};
pub(crate) use drama::{Filter, OPTION};
pub(crate) use errand::{ActionParam, ActionPlan, Errand};
pub use explain::{Candidate, Explanation, Mention, Recalled, Shortlist, Tie};
pub(crate) use host_step::Pending;
pub use inquiry::{Beginning, Inquiry};
pub use intent::{Action, Intent};
pub(crate) use outline::{Outline, WaitingPoint};
pub(crate) use play::{Choreography, LayerPlan, Play, Playing};
pub(crate) use program::{Pointer, Program, ProgramId, Step, Task};
pub(crate) use reaction::{ACTOR, OTHER, Reaction, Trigger, WHAT, Watch, Watcher};

use crate::formula::{Symbol, Value};
use crate::world::{Harvest, Row, Rules, Tick};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The first texts of every world: the empty one, then the events that the engine itself gives.
pub(crate) const FIRST_TEXTS: [&str; 9] =
    ["", "created", "landed", "join", "leave", "refuse", "gossip", "began", "finished"];
pub(crate) const CREATED: Symbol = Symbol(1);
pub(crate) const LANDED: Symbol = Symbol(2);
pub(crate) const JOIN: Symbol = Symbol(3);
pub(crate) const LEAVE: Symbol = Symbol(4);
pub(crate) const REFUSE: Symbol = Symbol(5);
pub(crate) const GOSSIP: Symbol = Symbol(6);
pub(crate) const BEGAN: Symbol = Symbol(7);
pub(crate) const FINISHED: Symbol = Symbol(8);

#[derive(Serialize, Deserialize)]
pub(crate) struct Minds {
    /// The activity or role that each row is running.
    pub task: Vec<Option<Task>>,
    /// Nothing about a row's task is looked at before this.
    pub wake: Vec<Tick>,
    /// The name of its activity or scene. It stays until the next begins.
    pub doing: Vec<Symbol>,
    pub errands: errand::Errands,
    /// For each reaction, the conditions that held when it last looked.
    pub watches: Vec<Vec<reaction::Watch>>,
}

impl Minds {
    pub fn new(rules: &Rules) -> Self {
        Self {
            task: Vec::new(),
            wake: Vec::new(),
            doing: Vec::new(),
            errands: Default::default(),
            watches: rules.reactions.iter().map(|_| Vec::new()).collect(),
        }
    }

    pub fn clear(&mut self, row: Row) {
        row.clear(&mut self.task, None);
        row.clear(&mut self.wake, Tick::NEVER);
        row.clear(&mut self.doing, Symbol::EMPTY);
    }
}

/// Room for the stages that choose, act and react.
#[derive(Default)]
pub(crate) struct Thinking {
    /// Everyone who wakes in this step, with what they chose if they had nothing to do.
    awake: Harvest<(Row, Option<chooser::Choice>)>,
    /// The seats that are taken, by activity and target. It is never iterated.
    claims: FxHashMap<(ActivityId, u64), u64>,
    requests: Vec<Request>,
    noticed: Harvest<(Row, Value)>,
    watches: Vec<reaction::Watch>,
    onlookers: Vec<Row>,
}
