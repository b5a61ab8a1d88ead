//! What a tape says of a person, and what the ANSUR II survey lets us predict from a part of it.
//!
//! For each sex, the logarithms of the 19 measures, mass and age are taken to be jointly normal.
//! `cargo xtask survey` fits that model.

#[rustfmt::skip]
mod fitted;
mod known;
mod measures;
mod normal;
#[cfg(feature = "measures")]
mod sheet;
#[cfg(feature = "measures")]
mod spelling;
#[cfg(all(test, feature = "measures"))]
mod tests;

pub use known::{Impossible, Known};
pub use measures::{Measure, Measures, Sex};
#[cfg(feature = "measures")]
pub use sheet::Sheet;
