//! The shipped worlds and the command line, as a user meets them.

mod harness;
#[path = "../../crates/liveling-core/tests/engine/observer.rs"]
mod observer;

mod commands;
mod docs;
mod drift;
mod heath;
mod inspector;
mod looks;
mod meadow;
mod mutations;
mod report;
#[cfg(feature = "server")]
mod server;
mod stories;
mod view;
