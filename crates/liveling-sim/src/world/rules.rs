//! The rules of the step, as the compiler leaves them.

use super::{Clock, Dial, Field, Individual, Kind, Persistence};
use crate::extension::UsedExtensions;
use crate::mind::{ActionPlan, Activity, Animator, Program, Reaction, Schedule};
use crate::motion::{Flock, Uniform};
use crate::social::speech::Speech;
use crate::social::{BondRules, MemoryKind, ScenePlan};
use crate::space::{Ground, Hills, LayerPlan, Navigation};
use crate::story::{HostEvent, Plot, Template};
use liveling_anim::Gesture;
use liveling_formula::{ActivityId, FieldId, KindId, KindSet, Symbol, Type, Value};
use liveling_nav::{Area, Level, Wall};
use rustc_hash::FxHashMap;

/// It is given the text, the type, and whether the world is flat.
type ReadConstant = fn(&str, &Type, bool) -> Option<Value>;

/// All that a world's files say about how it runs. Any number of worlds can share them.
#[derive(Default)]
pub struct Rules {
    pub name: String,
    /// A hash of what they say, and of the files that the step depends on.
    pub fingerprint: u64,
    /// The same with the files that are only drawn, by which snapshots of version 1 know their rules.
    pub fingerprint_with_art: u64,
    /// Whether it is a canvas in pixels, and not ground in metres.
    pub flat: bool,
    pub ground: Ground,
    pub hills: Option<Hills>,
    pub level: Option<Level>,
    /// Whether that is flat ground with buildings, of which each patch has a copy.
    pub level_repeats: bool,
    pub walls: Vec<Wall>,
    pub areas: Vec<Area>,
    pub navigation: Option<Navigation>,
    pub gravity: f32,
    pub clock: Clock,
    pub persistence: Persistence,
    pub dials: Vec<Dial>,
    pub kinds: Vec<Kind>,
    /// The kinds in the order that they are first placed.
    pub spawn_order: Vec<KindId>,
    pub individuals: Vec<Individual>,
    pub visitor: KindId,
    pub solids: KindSet,
    /// The solids that cannot be seen through.
    pub opaque: KindSet,
    pub layers: Vec<LayerPlan>,
    pub name_lists: Vec<Vec<String>>,
    pub fields: Vec<Field>,
    /// The world's own fields that some kind moves with a standing animator.
    pub followers: Vec<FieldId>,
    /// Every name and text in the files, by symbol.
    pub texts: Vec<String>,
    pub symbols: FxHashMap<String, Symbol>,
    pub bonds: BondRules,
    pub memories: Vec<MemoryKind>,
    pub activities: Vec<Activity>,
    /// By symbol: whether an activity of that name may be one that scenes do not break into.
    pub is_firm: Vec<bool>,
    /// The activities whose targets fill up.
    pub scarce: Vec<ActivityId>,
    pub schedules: Vec<Schedule>,
    pub speech: Speech,
    pub scenes: Vec<ScenePlan>,
    /// Steps from one scan of the matchmaker to the next.
    pub scan_every: u64,
    pub reactions: Vec<Reaction>,
    /// The reactions to each event, by its symbol.
    pub listeners: Vec<Vec<u16>>,
    /// The engine's event `failed`, if a rule listens for it.
    pub failed: Option<Symbol>,
    pub actions: Vec<ActionPlan>,
    /// Every event that can happen, besides stories.
    pub emitted: Vec<Symbol>,
    /// Those that a host may give.
    pub events: Vec<HostEvent>,
    pub extensions: UsedExtensions,
    pub programs: Vec<Program>,
    pub animators: Vec<Animator>,
    pub clips: Vec<Gesture>,
    pub templates: Vec<Template>,
    pub plots: Vec<Plot>,
    /// The plots that each event has a place in, by its symbol.
    pub plots_of_event: Vec<Vec<u8>>,
    pub flocks: Vec<Flock>,
    /// Steering formulas that are the same for everyone, worked out once a step.
    pub uniforms: Vec<Uniform>,
    /// Reads a text from outside, such as `2 m`, as a value of a type. Only the compiler can.
    pub read_constant: Option<ReadConstant>,
}

impl Rules {
    /// The fields of beings that hold one number in the state, which is what a trace shows.
    pub fn numeric_fields(&self) -> impl Iterator<Item = &str> {
        let of_beings = |&(index, _): &(usize, &Field)| {
            self.kinds.iter().any(|kind| !kind.thing && kind.fields[index].is_some())
        };
        let fields = self.fields.iter().enumerate().filter(of_beings).map(|(_, field)| field);
        fields.filter(|field| field.is_numeric()).map(|field| field.name.as_str())
    }

    pub fn field_named(&self, name: &str) -> Option<FieldId> {
        self.fields.iter().position(|field| field.name == name).map(|index| FieldId(index as u16))
    }

    pub fn kind_named(&self, key: &str) -> Option<KindId> {
        self.kinds.iter().position(|kind| kind.key == key).map(|index| KindId(index as u8))
    }

    pub fn kinds_where(&self, test: impl Fn(&Kind) -> bool) -> KindSet {
        self.kinds
            .iter()
            .zip(0..)
            .filter(|(kind, _)| test(kind))
            .map(|(_, at)| KindId(at))
            .collect()
    }

    /// The names of the activities and scenes.
    pub fn behaviours(&self) -> impl Iterator<Item = Symbol> {
        let activities = self.activities.iter().map(|activity| activity.symbol);
        activities.chain(self.scenes.iter().map(|scene| scene.symbol))
    }
}
