//! What one `[expect.NAME]` declares. Times are in steps.

use liveling_formula::{Expr, KindSet, Symbol, Type};
use liveling_sim::world::{Input, Options};

/// The local that holds the second party of the event that opened a span.
pub const OTHER: u16 = 0;
/// The local that holds its first party.
pub const ACTOR: u16 = 1;
/// The measures follow from this local on.
pub const FIRST_MEASURE: u16 = 2;

pub struct Expectation {
    pub name: String,
    /// Its file and line.
    pub place: String,
    pub setup: Setup,
    pub seeds: Vec<u64>,
    /// The least share of the seeds on which it must hold.
    pub passing: f64,
    pub steps: u64,
    /// Nothing is judged before this step.
    pub from: u64,
    pub spans: Spans,
    /// The steps from one look at its formulas to the next.
    pub every: u64,
    /// Those of whom it must hold, one by one. With none, it is about the whole world.
    pub who: Option<KindSet>,
    pub measures: Vec<(String, Measure)>,
    pub claims: Vec<Claim>,
    /// Whether it asks for the targets of the report, in place of claims.
    pub report: bool,
}

/// All that decides a run, apart from its seed.
pub struct Setup {
    /// The same for two that give the same run.
    pub key: u64,
    pub options: Options,
    pub inputs: Inputs,
}

pub enum Inputs {
    /// The name of one of the world's files, in JSON Lines.
    File(String),
    Listed(Vec<ScriptedInput>),
}

pub struct ScriptedInput {
    /// Its file and line.
    pub place: String,
    pub first: u64,
    pub every: u64,
    pub times: u64,
    pub input: Input,
    /// The arguments that are worked out when it is sent.
    pub formulas: Vec<Quoted>,
}

/// The stretches of a run, in each of which the claims must hold and the measures start afresh.
pub enum Spans {
    Whole,
    /// One after another, of this length.
    Each(u64),
    /// One of this length from each of these events.
    After(Vec<Symbol>, u64),
}

pub enum Measure {
    /// How many of these events there have been.
    Count(Vec<Symbol>),
    /// How many different sentences they have had.
    Different(Vec<Symbol>),
    /// How often one of them had a sentence that its owner had had before.
    Repeats(Vec<Symbol>),
    /// The share of time spent at these activities and scenes.
    Share(Vec<Symbol>),
    /// The mean of a number over time.
    Mean(Expr, Type),
}

pub struct Claim {
    pub moments: Moments,
    /// The condition, split at its `and`s.
    pub clauses: Vec<Clause>,
}

/// When in a span a claim must hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Moments {
    Always,
    Sometime,
    AtEnd,
}

pub struct Clause {
    pub condition: Quoted,
    /// What it compares and negates, whose values explain a breach.
    pub operands: Vec<Quoted>,
    /// Whether it asks for more of something, so that those whom a `count` finds are not at fault.
    pub wants_more: bool,
}

/// A formula with the words that it is known by.
#[derive(Clone)]
pub struct Quoted {
    pub text: String,
    pub formula: Expr,
    pub of: Type,
}
