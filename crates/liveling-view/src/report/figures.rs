//! A report as plain data. A figure that could not be measured is `None`.

use serde::Serialize;

/// All that was measured in one run.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The name of the world.
    pub world: String,
    /// Its title.
    pub title: String,
    /// The seed of the run.
    pub seed: u64,
    /// How long it was watched.
    pub seconds: f64,
    /// How many beings were watched.
    pub beings: usize,
    /// Does temperament show?
    pub temperament: Verdict<Temperament>,
    /// Can you tell them apart?
    pub identity: Verdict<Identity>,
    /// Do they dither?
    pub dithering: Verdict<Dithering>,
    /// Is there a monoculture?
    pub monoculture: Verdict<Monoculture>,
    /// Is it calm?
    pub calm: Verdict<Calm>,
    /// Do bonds matter?
    pub bonds: Verdict<Bonds>,
    /// Do they grow, and stay themselves?
    pub growth: Verdict<Growth>,
    /// How many scenes a being joins in an hour.
    pub scenes_per_being_hour: f64,
    /// Every activity and scene, from the largest share of time to the least.
    pub activities: Vec<Pastime>,
    /// Every event that is not the start of an activity or scene, with its count.
    pub events: Vec<(String, u64)>,
    /// Each field of the bonds and each trait, as the run goes on.
    pub trends: Vec<Trend>,
    /// What its author should look into.
    pub warnings: Vec<Warning>,
}

/// One question's figure, and what lies behind it.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict<T> {
    /// The measure.
    pub figure: Option<f64>,
    /// What it should be.
    pub target: Target,
    /// Whether the measure fits this world. If not, it is neither met nor missed.
    pub fits: bool,
    /// Whether the target is met.
    pub met: Option<bool>,
    /// The parts of the figure.
    #[serde(flatten)]
    pub detail: T,
}

/// The values that a figure should have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// This or more.
    AtLeast(f64),
    /// Less than this.
    Under(f64),
    /// From the first to the second.
    Between(f64, f64),
}

impl Target {
    /// Whether a figure meets it.
    pub fn admits(self, figure: f64) -> bool {
        match self {
            Self::AtLeast(least) => figure >= least,
            Self::Under(limit) => figure < limit,
            Self::Between(least, most) => (least..=most).contains(&figure),
        }
    }
}

/// The figure is the weakest of the correlations.
#[derive(Clone, Debug, Serialize)]
pub struct Temperament {
    /// Each trait at birth, against the behaviour that should show it.
    pub traits: Vec<Correlation>,
}

/// The figure is the mean of the correlations.
#[derive(Clone, Debug, Serialize)]
pub struct Growth {
    /// Each trait at birth, against its value at the end.
    pub traits: Vec<Correlation>,
}

/// How a trait goes with something else.
#[derive(Clone, Debug, Serialize)]
pub struct Correlation {
    /// The trait's field.
    pub name: String,
    /// What it is set against.
    pub against: String,
    /// From -1 to 1.
    pub correlation: Option<f64>,
    /// The beings that were measured, by kind.
    pub kinds: Vec<Scatter>,
}

/// The beings of one kind.
#[derive(Clone, Debug, Serialize)]
pub struct Scatter {
    /// Its name.
    pub kind: String,
    /// How many were measured.
    pub beings: usize,
    /// Within this kind alone.
    pub correlation: Option<f64>,
    /// The trait and the other value, for an even sample of them.
    pub points: Vec<[f64; 2]>,
}

/// The figure is the share of beings who were recognised.
#[derive(Clone, Debug, Serialize)]
pub struct Identity {
    /// How many were in each line-up.
    pub group: usize,
    /// The share that knowing a being's kind, and nothing else, gets right.
    pub by_kind_alone: Option<f64>,
    /// The share of each kind who were recognised.
    pub kinds: Vec<(String, f64)>,
}

/// The figure is `returns / changes`.
#[derive(Clone, Debug, Serialize)]
pub struct Dithering {
    /// How often a being went from one activity to another.
    pub changes: u64,
    /// How many of those went back to the one before, within two seconds of leaving it.
    pub returns: u64,
    /// The commonest of them.
    pub worst: Vec<Detour>,
}

/// A quick return to an activity.
#[derive(Clone, Debug, Serialize)]
pub struct Detour {
    /// What was left and taken up again.
    pub from: String,
    /// What came between.
    pub by: String,
    /// How often.
    pub count: u64,
}

/// The figure is the share of time of the largest activity that is not calm.
#[derive(Clone, Debug, Serialize)]
pub struct Monoculture {
    /// That activity.
    pub activity: Option<String>,
}

/// The figure is the share of time of the calm activities.
#[derive(Clone, Debug, Serialize)]
pub struct Calm {
    /// Those activities.
    pub activities: Vec<String>,
}

/// The figure is the share of repeated partners, over that share with memory off.
#[derive(Clone, Debug, Serialize)]
pub struct Bonds {
    /// In the world as it is.
    pub with_memory: Repeats,
    /// In a second run, if the world has any memory to switch off.
    pub without_memory: Option<Repeats>,
}

/// How often a member of a scene had met a partner in an earlier one.
#[derive(Clone, Debug, Serialize)]
pub struct Repeats {
    /// Each member of each scene, with each of its partners.
    pub pairs: u64,
    /// The share of them who had shared an earlier scene.
    pub share: Option<f64>,
    /// That share from the start to the end of each period of the run.
    pub so_far: Vec<Option<f64>>,
}

/// An activity or a scene.
#[derive(Clone, Debug, Serialize)]
pub struct Pastime {
    /// Its name.
    pub name: String,
    /// Whether it counts as calm.
    pub calm: bool,
    /// How often it began.
    pub starts: u64,
    /// Its share of everyone's time.
    pub share: f64,
    /// That share in each period of the run.
    pub over_time: Vec<f64>,
}

/// How the values of a trait, or of a field of the bonds, are spread over time.
#[derive(Clone, Debug, Serialize)]
pub struct Trend {
    /// The field.
    pub name: String,
    /// Whether it is one of the bonds between those who are measured.
    pub of_bonds: bool,
    /// At the end of each period: the least, the three quartiles and the greatest.
    pub over_time: Vec<Option<[f64; 5]>>,
}

/// Something that is probably not what the author meant.
#[derive(Clone, Debug, Serialize)]
pub struct Warning {
    /// What sort of thing.
    pub warning: Trouble,
    /// The activity that it is about, or nothing for a being with none.
    pub name: String,
    /// As a sentence.
    pub text: String,
}

/// The sorts of warning.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// Rules were stopped as a runaway, or a `spawn` found the world full.
    Limit,
    /// An activity or scene never began.
    NeverFires,
    /// An activity failed again and again, and never ran to its end.
    NeverFinishes,
    /// A line of `[lines]` was never said.
    NeverSaid,
    /// Nobody took what a kind offers.
    OfferNotTaken,
    /// Most values of a trait, or of a field of the bonds, ran to one end of its range.
    RunsToOneEnd,
    /// Beings got nowhere, found nothing to do, or never finished.
    Stuck,
}
