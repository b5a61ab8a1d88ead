//! What a world says must stay true of it, in `[expect]`, and the [`Judge`] that holds a run to that.

mod blame;
mod judge;
mod plan;

pub use judge::{Breach, Judge};
pub use plan::{
    ACTOR, Claim, Clause, Expectation, FIRST_MEASURE, Inputs, Measure, Moments, OTHER, Quoted,
    ScriptedInput, Setup, Spans,
};
