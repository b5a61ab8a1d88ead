//! Measures how alive a world is. An [`Observer`] watches it run and then gives a [`Report`].
//!
//! `docs/report.md` defines each measure.

mod encounters;
mod figures;
mod identity;
mod life;
mod observer;
mod plan;
mod statistics;
mod temperament;
mod timeline;
mod trends;
mod warnings;

pub use figures::*;
pub use observer::Observer;
pub(crate) use plan::ReportPlan;
pub use plan::{Metric, Show, TARGETS};
