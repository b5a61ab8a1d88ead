//! A running world: its rules, its state and indexes, and the inputs that change it.

pub mod absence;
pub(crate) mod argument;
mod being;
mod clock;
mod column;
pub(crate) mod corrections;
pub mod dial;
pub mod feedback;
pub(crate) mod field;
pub mod host;
pub mod individuals;
pub mod input;
mod kind;
pub mod lookup;
mod names;
pub mod overrun;
mod parallel;
pub(crate) mod population;
pub(crate) mod prefetch;
pub mod privacy;
pub mod refusal;
pub mod reports;
pub(crate) mod reversible_gap;
mod rules;
mod selection;
mod serialisation;
mod slack;
pub mod snapshot;
mod standby;
mod state;
pub(crate) mod texts;
mod trimmed;
pub(crate) mod validation;
pub mod visitors;

pub use absence::{AwayRule, Persistence, Stage};
pub use argument::Argument;
pub use being::{Being, position_key};
pub(crate) use clock::hour_text;
pub use clock::{Clock, DAY, Moment};
pub use dial::Dial;
pub use field::{Field, FieldRule, Nature};
pub use individuals::Individual;
pub use input::{Input, Receipt};
pub use kind::Kind;
use liveling_formula::{Id, KindId, KindSet, Occupant, Row, Tick};
pub use lookup::{EventHandle, FieldHandle, FieldKey};
pub(crate) use overrun::Overrun;
pub(crate) use parallel::{
    ChunkBuffers, LARGEST_CHUNK, ScratchPool, alongside, chunk_size, in_parallel, is_shared,
};
pub use population::{MOST_ROWS, Options};
pub use privacy::OWNERS_ONLY;
pub(crate) use privacy::WITHHELD;
pub use refusal::{Refusal, RefusalKind};
pub use reports::Report;
pub use rules::Rules;
pub(crate) use selection::{Ones, ones, passing, select};
pub(crate) use slack::release_slack;
pub(crate) use standby::with_standby;
pub(crate) use state::State;
pub use texts::LONGEST_TEXT;
pub(crate) use trimmed::{Blank, Trimmed};
pub use validation::input_checker;
pub use visitors::ANONYMOUS;

use crate::mind::{Request, activity, failure, offers, play, queue};
use crate::motion::{Hosted, Locomotion};
use crate::social::{Bond, Memory, Scene, memory, speech};
use crate::space::nearby::GridUse;
use crate::space::{BakedNavmesh, KindIndex, Land, Layer};
use crate::story;
use liveling_formula::{ActivityId, Dice, Value};
use liveling_nav::Level;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

/// All of a running world that a formula can read. Any number of threads may share it.
pub struct World {
    pub rules: Arc<Rules>,
    /// What a snapshot holds of it. The rest follows from that, or lasts only for a step.
    pub state: State,
    pub land: Land,
    pub kind_index: KindIndex,
    /// Steering holds on to them while steps run.
    pub(crate) layers: Arc<Vec<Layer>>,
    /// Whether each matches the world. Anything that adds, removes or moves an occupant clears this.
    pub(crate) fresh_layers: Vec<bool>,
    pub(crate) grid_use: GridUse,
    /// The rows in each chunk of the layers, and so of the stages that they deal their results to.
    pub(crate) chunk: usize,
    /// By kind, rows that none of it is outside. No result depends on how tight they are.
    spans: Vec<Range<usize>>,
    /// That of the rules, in every patch.
    pub level: Option<Level>,
    pub(crate) navmesh: Option<Arc<BakedNavmesh>>,
    /// The fixed solids and the doors that have changed since the navmesh was baked. Without a list, any may have.
    pub(crate) changed_fixtures: Option<Vec<Row>>,
    /// At least the radius of every solid.
    pub(crate) widest_solid: f32,
    /// How many there are of each kind.
    pub headcount: Vec<u32>,
    /// How many beings are at each activity, by its symbol.
    pub(crate) activity_counts: Vec<u32>,
    /// The seats that are taken, by activity and target. It is never iterated.
    pub(crate) claims: FxHashMap<(ActivityId, u64), u64>,
    /// Those who are queueing, by the same. It is never iterated.
    pub(crate) queues: FxHashMap<(ActivityId, u64), queue::Line>,
    pub(crate) voices: Trimmed<speech::Voice>,
    /// The gesture that each plays with its whole body. Walkers ask in every step.
    pub(crate) performing: Trimmed<Option<u16>>,
    pub(crate) vacancies: offers::Vacancies,
    /// For each activity, how it has ended.
    pub tallies: Vec<failure::Tally>,
    /// Which of the rules' individuals each one is. It is never iterated.
    pub(crate) individual_by_id: FxHashMap<Id, u32>,
    /// This step's values of the rules' uniforms, each by patch if it is local.
    pub(crate) uniforms: Vec<Vec<Value>>,
    /// Changes to tasks that steps have asked for.
    pub(crate) requests: VecDeque<Request>,
    /// Rows whose occupants left in this step. The grid may still hold them.
    pub(crate) vacated: Vec<Row>,
    /// How many beings and things it can hold.
    most_rows: usize,
    /// What met a limit, when it first did, and how often.
    overruns: BTreeMap<Overrun, (Tick, u64)>,
    /// Whether a gap in the date is being crossed.
    pub(crate) is_away: bool,
    welcome: Option<String>,
    guest_filter: privacy::GuestFilter,
    text_index: texts::TextIndex,
    name_orders: names::NameOrders,
    pub(crate) holders: memory::Holders,
    pub(crate) event_log: story::EventLog,
}

/// The least range that has all of two others.
fn hull(one: Range<usize>, other: Range<usize>) -> Range<usize> {
    match (one.is_empty(), other.is_empty()) {
        (true, _) => other,
        (_, true) => one,
        _ => one.start.min(other.start)..one.end.max(other.end),
    }
}

/// The right to change a world. The rules are borrowed apart from it, so a function can hold on to
/// a rule while it writes.
pub struct WorldMut<'a> {
    pub rules: &'a Rules,
    pub readable: &'a mut World,
    pub(crate) locomotion: &'a mut Locomotion,
}

impl WorldMut<'_> {
    pub(crate) fn reborrow(&mut self) -> WorldMut<'_> {
        WorldMut { rules: self.rules, readable: self.readable, locomotion: self.locomotion }
    }
}

impl Deref for WorldMut<'_> {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        self.readable
    }
}

impl DerefMut for WorldMut<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut World {
        self.readable
    }
}

impl World {
    /// Builds the indexes that follow from a state, all but the grid and the navmesh.
    pub fn new(mut state: State, rules: Arc<Rules>) -> Self {
        state.stories.align(&rules.plots);
        let land = Land::new(rules.ground, state.scale, rules.flat);
        let mut world = Self {
            kind_index: KindIndex::new(land.patches, rules.kinds.len()),
            layers: Arc::new(vec![Layer::default(); rules.layers.len()]),
            fresh_layers: vec![false; rules.layers.len()],
            grid_use: GridUse::Always,
            chunk: chunk_size(state.len()),
            spans: vec![0..0; rules.kinds.len()],
            level: land.level(&rules),
            navmesh: None,
            changed_fixtures: None,
            widest_solid: 0.0,
            headcount: vec![0; rules.kinds.len()],
            activity_counts: vec![0; rules.texts.len()],
            claims: Default::default(),
            queues: Default::default(),
            vacancies: Default::default(),
            performing: play::performances(&state),
            voices: speech::voices(&state),
            tallies: vec![Default::default(); rules.activities.len()],
            individual_by_id: individuals::index(&state, &rules),
            uniforms: vec![Vec::new(); rules.uniforms.len()],
            requests: VecDeque::new(),
            vacated: Vec::new(),
            most_rows: population::capacity(&rules),
            overruns: Default::default(),
            is_away: false,
            welcome: None,
            guest_filter: Default::default(),
            text_index: texts::TextIndex::of(&state.texts),
            name_orders: Default::default(),
            holders: Default::default(),
            event_log: Default::default(),
            land,
            state,
            rules,
        };
        for row in world.occupied().collect::<Vec<_>>() {
            population::register(&mut world, row);
        }
        activity::restore_claims(&mut world);
        world
    }

    /// Each activity and scene, with the number of beings now at it.
    pub fn activities(&self) -> impl Iterator<Item = (&str, u32)> {
        self.rules
            .behaviours()
            .map(|symbol| (self.text(symbol), self.activity_counts[symbol.index()]))
    }

    /// The seed that it was spawned from.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> u64 {
        self.now().0
    }

    /// Seconds since it was spawned.
    pub fn time(&self) -> f64 {
        self.now().since(Tick(0))
    }

    pub fn now(&self) -> Tick {
        self.state.now
    }

    pub fn dice(&self) -> Dice {
        Dice::new(self.state.seed)
    }

    #[inline]
    pub fn id(&self, row: Row) -> Id {
        row.id(self.state.rows.generation[row])
    }

    /// The row of a being or thing that is still there.
    #[inline]
    pub fn row(&self, id: Id) -> Option<Row> {
        let (rows, row) = (&self.state.rows, id.row());
        let same = rows.generation.get(row.index()).is_some_and(|&now| row.id(now) == id);
        (same && rows.kind[row] != KindId::VACANT).then_some(row)
    }

    #[inline]
    pub fn kind(&self, row: Row) -> &Kind {
        &self.rules.kinds[self.state.rows.kind[row].index()]
    }

    #[inline]
    pub fn is(&self, row: Row, kinds: KindSet) -> bool {
        kinds.contains(self.state.rows.kind[row])
    }

    /// Everyone of these kinds, in every patch.
    pub fn rows_of(&self, kinds: KindSet) -> impl Iterator<Item = Row> {
        (0..self.land.patches).flat_map(move |patch| self.kind_index.among(patch, kinds))
    }

    /// Rows that nobody of these kinds is outside.
    pub(crate) fn span_of(&self, kinds: KindSet) -> Range<usize> {
        kinds.iter().filter_map(|kind| self.spans.get(kind.index()).cloned()).fold(0..0, hull)
    }

    #[inline]
    pub(crate) fn hosted(&self, row: Row) -> Option<&Hosted> {
        self.state.hosted.get(&row)
    }

    pub fn bonds(&self, row: Row) -> &[Bond] {
        &self.state.relations.rows[row].bonds
    }

    pub fn memories(&self, row: Row) -> &[Memory] {
        &self.state.relations.rows[row].memories
    }

    pub(crate) fn scene_of(&self, row: Row) -> Option<&Scene> {
        let company = &self.state.company;
        company.scenes[company.place[row]? as usize].as_ref()
    }

    pub(crate) fn most_rows(&self) -> usize {
        self.most_rows
    }

    pub(crate) fn is_occupied(&self, row: Row) -> bool {
        self.state.rows.kind[row] != KindId::VACANT
    }

    pub(crate) fn occupied(&self) -> impl Iterator<Item = Row> {
        (0..self.state.len()).map(Row::at).filter(|&row| self.is_occupied(row))
    }

    /// Dice that stay the same for a being's whole life.
    pub fn own_dice(&self, row: Row) -> Dice {
        self.kind(row).seed.map_or_else(|| self.dice().with(self.id(row).number()), Dice::new)
    }
}
