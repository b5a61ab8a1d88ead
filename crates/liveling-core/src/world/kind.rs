//! The design of a being or a thing.

use super::{FieldId, FieldRule, KindSet};
use crate::body::{Blank, Design, Filler, Recipe};
use crate::formula::{Expr, Scope, Symbol};
use crate::mind::Chooser;
use crate::motion::Mover;
use crate::social::Faculties;
use crate::view::Emote;

pub(crate) struct Kind {
    /// Its key in the world's files.
    pub key: String,
    /// The name that it goes by. A placed being's is that of the kind it was made from.
    pub symbol: Symbol,
    /// Whether it is scenery or a prop, and so not counted or traced as a being.
    pub thing: bool,
    /// Whether it is one named being of the world's `cast`.
    pub placed: bool,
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
    pub faculties: Faculties,
    /// Itself and all that are like it.
    pub family: KindSet,
    pub mover: Mover,
    pub body: Option<BodyPlan>,
    /// The first whose condition holds shows over its head.
    pub emotes: Vec<(Emote, Expr)>,
    /// Its layer of the neighbour grid, if anything searches for it by range.
    pub layer: Option<usize>,
}

/// A `body` table.
pub(crate) struct BodyPlan {
    pub recipe: Recipe,
    pub settings: Vec<(&'static str, Blank)>,
    /// The field that each of the recipe's channels follows.
    pub channels: Vec<Option<FieldId>>,
    /// In a flat world.
    pub shine: Option<crate::view::Shine>,
}

impl BodyPlan {
    pub fn design(&self, scope: &Scope) -> Design {
        let value = |formula: &Expr| Some(scope.eval(formula));
        let (text, seed) = (|symbol| scope.world.text(symbol), scope.dice(0).bits() as u32);
        Filler { value: &value, text: &text, seed }.design(self.recipe.name, &self.settings)
    }
}
