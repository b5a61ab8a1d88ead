//! What happened, and how it is told.

mod chronicle;
mod describe;
mod telling;

pub(crate) use chronicle::Chronicle;
pub use chronicle::Event;
pub(crate) use describe::number_text;
pub(crate) use telling::{Phrase, Telling, TellingId};
