//! A running world: its rules, its state, and the step that leads from one state to the next.

mod absence;
mod argument;
mod being;
mod clock;
mod column;
mod corrections;
mod dial;
mod field;
mod host;
mod ids;
mod input;
mod kind;
mod leap;
mod lookup;
mod overrun;
mod parallel;
mod population;
mod privacy;
mod rules;
mod snapshot;
mod state;
mod texts;
mod vetting;
mod visitors;

pub(crate) use absence::{AwayRule, Keeping, Stage};
pub use argument::Argument;
pub use being::Being;
pub use clock::Moment;
pub(crate) use dial::Dial;
pub(crate) use field::{Field, FieldRule, Nature};
pub use ids::Id;
pub(crate) use ids::{FieldId, KindId, KindSet, Row, Tick};
pub use input::{Input, Receipt, Refusal};
pub(crate) use kind::{BodyPlan, Kind};
pub(crate) use overrun::Overrun;
pub(crate) use parallel::{CHUNK, Harvest, in_parallel};
pub(crate) use population::MOST_ROWS;
pub use population::Options;
pub use privacy::OWNERS_ONLY;
pub(crate) use privacy::WITHHELD;
pub use rules::Rules;
pub(crate) use state::State;
pub(crate) use texts::LONGEST_TEXT;
pub use vetting::input_checker;
pub use visitors::ANONYMOUS;

use crate::formula::Dice;
use crate::space::{Land, Layer, Rosters};
use crate::{mind, motion, social, story};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// How many steps make a second.
pub const STEPS_PER_SECOND: u32 = 30;
/// The length of a step, in seconds.
pub(crate) const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;

/// A world and everyone in it. Only [`World::step`] and [`World::send`] change it.
pub struct World {
    pub(crate) rules: Arc<Rules>,
    /// A snapshot holds these two. The rest follows from it, or is room to work in.
    pub(crate) state: State,
    pub(crate) locomotion: motion::Locomotion,
    pub(crate) land: Land,
    pub(crate) rosters: Rosters,
    pub(crate) layers: Vec<Layer>,
    /// At least the radius of every solid.
    pub(crate) widest_solid: f32,
    /// How many there are of each kind.
    pub(crate) headcount: Vec<u32>,
    /// How many beings are at each activity, by its symbol.
    pub(crate) census: Vec<u32>,
    /// Rows whose occupants left in this step. The grid may still hold them.
    pub(crate) vacated: Vec<Row>,
    /// How many beings and things it can hold.
    most_rows: usize,
    /// What met a limit, when it first did, and how often.
    overruns: BTreeMap<Overrun, (Tick, u64)>,
    /// What was lost, if it was migrated from a snapshot.
    losses: Option<Vec<String>>,
    /// What the edits that it has been revised by have taken.
    taken: Option<Arc<snapshot::Taken>>,
    /// Whether a gap in the date is being crossed.
    pub(crate) is_away: bool,
    welcome: Option<String>,
    veil: privacy::Veil,
    /// The texts that were last freed, by place. The events of that step may still tell them.
    freed_texts: BTreeMap<usize, String>,
    pub(crate) chronicle: story::Chronicle,
    pub(crate) thinking: mind::Thinking,
    pub(crate) casting: social::Casting,
    pub(crate) moving: motion::Moving,
}

impl fmt::Debug for World {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("World").field("name", &self.rules.name))
            .field("seed", &self.seed())
            .field("steps", &self.steps())
            .field("beings", &self.being_count())
            .finish_non_exhaustive()
    }
}

impl World {
    /// Lets a thirtieth of a second pass.
    pub fn step(&mut self) {
        self.chronicle.open();
        // A host's reports leave the grid to be rebuilt once for all of them.
        self.sense();
        self.watch();
        self.choose();
        self.cast();
        self.act();
        self.steer();
        self.advance();
        self.react();
        self.animate();
        self.sift();
        self.state.now = self.now().next();
        self.revise_rates();
        self.recycle();
        self.sweep_texts();
        self.sense();
        self.chronicle.close();
    }

    /// The rules that it runs by.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The seed that it was spawned from.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// The scale that it was spawned at.
    pub fn scale(&self) -> u32 {
        self.state.scale
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> u64 {
        self.now().0
    }

    /// Seconds since it was spawned.
    pub fn time(&self) -> f64 {
        self.now().since(Tick(0))
    }

    pub(crate) fn now(&self) -> Tick {
        self.state.now
    }

    pub(crate) fn dice(&self) -> Dice {
        Dice::new(self.state.seed)
    }

    pub(crate) fn id(&self, row: Row) -> Id {
        Id::new(row, self.state.rows.generation[row])
    }

    /// The row of a being or thing that is still there.
    pub(crate) fn row(&self, id: Id) -> Option<Row> {
        let (rows, row) = (&self.state.rows, id.row());
        let same = rows.generation.get(row.index()).is_some_and(|&now| Id::new(row, now) == id);
        (same && rows.kind[row] != KindId::VACANT).then_some(row)
    }

    pub(crate) fn kind(&self, row: Row) -> &Kind {
        &self.rules.kinds[self.state.rows.kind[row].index()]
    }

    pub(crate) fn is(&self, row: Row, kinds: KindSet) -> bool {
        kinds.contains(self.state.rows.kind[row])
    }

    /// Everyone of these kinds, in every patch.
    pub(crate) fn rows_of(&self, kinds: KindSet) -> impl Iterator<Item = Row> {
        (0..self.land.patches).flat_map(move |patch| self.rosters.among(patch, kinds))
    }
}
