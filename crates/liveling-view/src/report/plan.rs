//! What a world's `[report]` declares.

use liveling_formula::{Expr, FieldId, KindSet, Symbol};

#[derive(Default)]
pub struct ReportPlan {
    /// The kinds that the report is about.
    pub who: KindSet,
    pub calm: Vec<Symbol>,
    pub traits: Vec<FieldId>,
    pub shows: Vec<Show>,
}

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
