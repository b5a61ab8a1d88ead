//! Bodies as plain data, and the small jobs that move them.

mod colour;
mod design;
mod spring;

pub use colour::Colour;
pub use design::{Design, Param, ParamKind, Recipe, Setting};
pub use spring::{Spring, Tuning};
