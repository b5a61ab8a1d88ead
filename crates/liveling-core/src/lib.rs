//! Worlds from text to frames, with no I/O, no clock and no globals.
//!
//! A [`Source`] loads into [`Rules`], which spawn a [`World`]. Only [`World::step`] and an
//! [`Input`] change it.

mod author;
pub mod body;
mod formula;
mod mind;
pub mod model;
mod motion;
pub mod navigation;
pub mod report;
mod social;
mod space;
mod story;
pub mod view;
mod world;

pub use author::{Mistake, Mistakes, Source, decode, seconds, suggestion};
pub use mind::{Beginning, Candidate, Explanation, Inquiry, Mention, Recalled, Shortlist, Tie};
pub use story::{Cause, Event, Story};
pub use world::{
    Argument, Being, Id, Input, Moment, Options, Refusal, Rules, STEPS_PER_SECOND, World,
};
