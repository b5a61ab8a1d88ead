//! Evaluates formulas in a world.

mod scope;
pub(crate) mod search;

pub(crate) use scope::read_property;
pub use scope::{Scope, ViewValues};
pub use search::candidates;
