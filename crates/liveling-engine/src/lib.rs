//! Rules and worlds as their users hold them.
//!
//! The crate `liveling` exports [`Rules`] and [`World`], so all that is public on them is supported
//! for ever. Our own crates reach the parts inside through the functions here, which it does not export.

mod fixed_step;
mod rules;
mod world;

pub use fixed_step::{FixedStep, Placement};
pub use liveling_compiler::{Mistake, Mistakes};
pub use liveling_formula::{HostType as Type, Id, STEPS_PER_SECOND};
pub use liveling_sim::extension::{Arguments, Progress, Turn};
pub use liveling_sim::mind::{
    Action, Candidate, Explanation, Intent, Mention, Recalled, Shortlist, Tie,
};
pub use liveling_sim::motion::Movement;
pub use liveling_sim::story::{Cause, Event, Speech, Story};
pub use liveling_sim::world::{
    Argument, Being, EventHandle, FieldHandle, FieldKey, Input, Moment, Options, Receipt, Refusal,
    RefusalKind, Report,
};
pub use rules::{Rules, compile, compile_with, compiled};
pub use world::{World, design, import, observed, respawn, simulation, simulation_mut};
