//! Checks the names, types and units of formulas, and compiles them.

pub(crate) mod calls;
pub(crate) mod checker;
pub(crate) mod context;
pub(crate) mod derived;
pub(crate) mod facts;
pub(crate) mod inventory;
pub(crate) mod joining;
pub(crate) mod names;
pub(crate) mod queries;
pub(crate) mod templates;
