//! The design of a being or a thing.

use super::FieldRule;
use crate::mind::{Chooser, Hours};
use crate::motion::Mover;
use crate::motion::doors::DoorRule;
use crate::social::Capacities;
use liveling_formula::{Expr, FieldId, KindSet, Symbol};

pub struct Kind {
    /// Its key in the world's files.
    pub key: String,
    /// The name that it goes by. A placed being's is that of the kind it was made from.
    pub symbol: Symbol,
    /// Whether it is scenery or a prop, and so not counted or traced as a being.
    pub thing: bool,
    /// Whether it is one named being of the world's `cast`.
    pub placed: bool,
    /// What sentences and the page call a placed being, in place of its key.
    pub label: Option<String>,
    pub count: Expr,
    pub at: Expr,
    pub facing: Option<Expr>,
    /// Keys its rolls, in place of the world's seed and its id.
    pub seed: Option<u64>,
    /// Which list its names are dealt from.
    pub names: usize,
    /// Its rule for each of the world's fields, if it has that field.
    pub fields: Vec<Option<FieldRule>>,
    /// Stored fields, each after those it reads.
    pub rolls: Vec<FieldId>,
    /// How many of those are rolled before it is placed.
    pub early_rolls: usize,
    /// Fields whose rate is not fixed at birth.
    pub changing_rates: Vec<FieldId>,
    pub chooser: Option<Chooser>,
    pub hours: Option<Hours>,
    /// Its named members, by their places among the rules' individuals.
    pub members: Vec<u32>,
    /// How many items its inventory holds.
    pub inventory: usize,
    pub capacities: Capacities,
    /// Itself and all that are like it.
    pub family: KindSet,
    pub mover: Mover,
    pub door: Option<DoorRule>,
    /// Its layer of the neighbour grid, if anything searches for it by range.
    pub layer: Option<usize>,
}
