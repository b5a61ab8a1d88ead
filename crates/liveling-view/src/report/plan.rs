//! What a world's `[report]` declares.

use super::{Target, Verdict};
use liveling_formula::{Expr, FieldId, KindSet, Symbol};

/// Each measure with its usual target, in the order of the report.
pub const TARGETS: [(&str, Target); 7] = [
    ("temperament", Target::AtLeast(0.6)),
    ("identity", Target::AtLeast(0.7)),
    ("dithering", Target::Under(0.01)),
    ("monoculture", Target::Under(0.25)),
    ("calm", Target::Between(0.4, 0.8)),
    ("bonds", Target::AtLeast(2.0)),
    ("growth", Target::Between(0.7, 0.98)),
];

#[derive(Default)]
pub struct ReportPlan {
    /// The kinds that the report is about.
    pub who: KindSet,
    pub calm: Vec<Symbol>,
    pub traits: Vec<FieldId>,
    pub shows: Vec<Show>,
    /// In the order of [`TARGETS`]. A measure that does not fit the world has none.
    pub targets: [Option<Target>; 7],
}

impl ReportPlan {
    /// Sets a figure against the target of the measure of this name.
    pub(super) fn answer<T>(&self, name: &str, (figure, detail): Measured<T>) -> Verdict<T> {
        let at =
            TARGETS.iter().position(|known| known.0 == name).expect("it is one of the measures");
        let own = self.targets[at];
        let met = own.zip(figure).map(|(target, figure)| target.admits(figure));
        Verdict { figure, target: own.unwrap_or(TARGETS[at].1), fits: own.is_some(), met, detail }
    }

    pub(super) fn fits(&self, name: &str) -> bool {
        self.answer(name, (None, ())).fits
    }
}

/// A figure, if it could be measured, and its parts.
pub(super) type Measured<T> = (Option<f64>, T);

/// A trait, and the behaviour that should show it.
pub struct Show {
    /// Its place among the plan's traits.
    pub of: usize,
    pub who: KindSet,
    pub label: String,
    pub metric: Metric,
}

pub enum Metric {
    /// The mean of a number over time.
    Mean(Expr),
    /// How many of a being's events have the first name, for each that has one of the others.
    Share { event: Symbol, among: Vec<Symbol> },
}
