//! A world's files, checked and compiled.

use super::{Dial, Field, FieldId, Keeping, Kind, KindId, KindSet};
use crate::author::Source;
use crate::body::Look;
use crate::extension::Extensions;
use crate::formula::{Expr, Symbol};
use crate::mind::{ActionPlan, Activity, Animator, Program, Reaction};
use crate::motion::Herd;
use crate::navigation::{Area, Level, Wall};
use crate::social::{BondRules, MemoryKind, ScenePlan};
use crate::space::{Ground, Hills, LayerPlan, Navigation};
use crate::story::{HostEvent, Plot, Telling};
use crate::view::{Direction, Layout};
use rustc_hash::FxHashMap;
use std::fmt;

/// What a world's files say, ready to run. Any number of worlds can share them.
pub struct Rules {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) about: String,
    /// Its files, and those of the library that it builds on.
    pub(crate) source: Source,
    /// A hash of what they say.
    pub(crate) fingerprint: u64,
    /// Whether it is a canvas in pixels, and not ground in metres.
    pub(crate) flat: bool,
    pub(crate) ground: Ground,
    pub(crate) hills: Option<Hills>,
    pub(crate) level: Option<Level>,
    pub(crate) walls: Vec<Wall>,
    pub(crate) areas: Vec<Area>,
    pub(crate) navigation: Option<Navigation>,
    pub(crate) gravity: f32,
    pub(crate) look: Look,
    pub(crate) flat_look: crate::view::FlatLook,
    pub(crate) camera: Direction,
    /// How much a being needs the camera now.
    pub(crate) urgency: Option<Expr>,
    pub(crate) page: Layout,
    pub(crate) keeping: Keeping,
    pub(crate) dials: Vec<Dial>,
    pub(crate) kinds: Vec<Kind>,
    /// The kinds in the order that they are first placed.
    pub(crate) entrances: Vec<KindId>,
    pub(crate) visitor: KindId,
    pub(crate) solids: KindSet,
    /// The solids that cannot be seen through.
    pub(crate) opaque: KindSet,
    pub(crate) layers: Vec<LayerPlan>,
    pub(crate) name_lists: Vec<Vec<String>>,
    pub(crate) fields: Vec<Field>,
    /// The world's own fields that some kind moves with a standing animator.
    pub(crate) followers: Vec<FieldId>,
    /// Every name and text in the files, by symbol.
    pub(crate) texts: Vec<String>,
    pub(crate) symbols: FxHashMap<String, Symbol>,
    pub(crate) bonds: BondRules,
    pub(crate) memories: Vec<MemoryKind>,
    pub(crate) activities: Vec<Activity>,
    pub(crate) scenes: Vec<ScenePlan>,
    /// Steps from one scan of the matchmaker to the next.
    pub(crate) scan_every: u64,
    pub(crate) reactions: Vec<Reaction>,
    /// The reactions to each event, by its symbol.
    pub(crate) listeners: Vec<Vec<u16>>,
    pub(crate) actions: Vec<ActionPlan>,
    /// Those that a host may give.
    pub(crate) events: Vec<HostEvent>,
    /// The host's functions and steps that it uses, in the order that it first does.
    pub(crate) extensions: Extensions,
    pub(crate) programs: Vec<Program>,
    pub(crate) animators: Vec<Animator>,
    pub(crate) choreography: crate::mind::Choreography,
    pub(crate) tellings: Vec<Telling>,
    pub(crate) plots: Vec<Plot>,
    /// The plots that each event has a place in, by its symbol.
    pub(crate) plots_of_event: Vec<Vec<u8>>,
    pub(crate) report: crate::report::Plan,
    pub(crate) herds: Vec<Herd>,
    /// Steering formulas that are the same for everyone, worked out once a step.
    pub(crate) uniforms: Vec<Expr>,
}

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Rules").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Rules {
    /// With nothing read yet. They could not run, so there is no `Default` for users to call.
    pub(crate) fn blank() -> Self {
        Self {
            name: Default::default(),
            title: Default::default(),
            about: Default::default(),
            source: Default::default(),
            fingerprint: Default::default(),
            flat: Default::default(),
            ground: Default::default(),
            hills: Default::default(),
            level: Default::default(),
            walls: Default::default(),
            areas: Default::default(),
            navigation: Default::default(),
            gravity: Default::default(),
            look: Default::default(),
            flat_look: Default::default(),
            camera: Default::default(),
            urgency: Default::default(),
            page: Default::default(),
            keeping: Default::default(),
            dials: Default::default(),
            kinds: Default::default(),
            entrances: Default::default(),
            visitor: Default::default(),
            solids: Default::default(),
            opaque: Default::default(),
            layers: Default::default(),
            name_lists: Default::default(),
            fields: Default::default(),
            followers: Default::default(),
            texts: Default::default(),
            symbols: Default::default(),
            bonds: Default::default(),
            memories: Default::default(),
            activities: Default::default(),
            scenes: Default::default(),
            scan_every: Default::default(),
            reactions: Default::default(),
            listeners: Default::default(),
            actions: Default::default(),
            events: Default::default(),
            extensions: Default::default(),
            programs: Default::default(),
            animators: Default::default(),
            choreography: Default::default(),
            tellings: Default::default(),
            plots: Default::default(),
            plots_of_event: Default::default(),
            report: Default::default(),
            herds: Default::default(),
            uniforms: Default::default(),
        }
    }

    /// The name of the world's folder or file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The world's `title`.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The world's `about` line.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// Whether a host that runs the world live should keep telling it the real date.
    pub fn is_real_time(&self) -> bool {
        self.keeping.real_time
    }

    pub(crate) fn field_named(&self, name: &str) -> Option<FieldId> {
        self.fields.iter().position(|field| field.name == name).map(|index| FieldId(index as u16))
    }

    pub(crate) fn kind_named(&self, key: &str) -> Option<KindId> {
        self.kinds.iter().position(|kind| kind.key == key).map(|index| KindId(index as u8))
    }

    pub(crate) fn kinds_where(&self, test: impl Fn(&Kind) -> bool) -> KindSet {
        self.kinds
            .iter()
            .zip(0..)
            .filter(|(kind, _)| test(kind))
            .map(|(_, at)| KindId(at))
            .collect()
    }

    /// The names of the activities and scenes.
    pub(crate) fn doings(&self) -> impl Iterator<Item = Symbol> {
        let activities = self.activities.iter().map(|activity| activity.symbol);
        activities.chain(self.scenes.iter().map(|scene| scene.symbol))
    }
}
