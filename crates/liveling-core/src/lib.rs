//! Worlds from text to frames, with no I/O, no clock and no globals.
//!
//! A [`Source`] loads into [`Rules`], which spawn a [`World`]. Only [`World::step`] and an
//! [`Input`] change it.
//!
//! This crate is an internal part of `liveling`, and any release may change it. Only what the crate
//! `liveling` exports is supported.

mod author;
pub mod body;
mod extension;
mod formula;
#[doc(hidden)]
pub mod internal;
mod mind;
pub mod model;
mod motion;
pub mod navigation;
mod order;
pub mod report;
mod social;
mod space;
mod story;
pub mod view;
mod world;

pub use author::{Mistake, Mistakes, Source, composed, decode, seconds, suggestion};
pub use extension::{Arguments, Extensions, Progress, Turn, Type};
pub use mind::{
    Action, Beginning, Candidate, Explanation, Inquiry, Intent, Mention, Recalled, Shortlist, Tie,
};
pub use order::Order;
pub use story::{Cause, Event, Story};
pub use world::{
    Argument, Being, Id, Input, Moment, Options, Receipt, Refusal, Rules, STEPS_PER_SECOND, World,
};
