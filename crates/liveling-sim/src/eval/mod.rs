//! Evaluates formulas in a world.

mod scope;
pub(crate) mod search;

pub use scope::{Scope, ViewValues};
pub use search::candidates;
