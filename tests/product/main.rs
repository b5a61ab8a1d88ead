//! The shipped worlds and the command line, as a user meets them.

mod harness;
#[path = "../../crates/liveling-core/tests/engine/observer.rs"]
mod observer;

mod aquarium;
mod commands;
#[cfg(all(unix, feature = "save", feature = "server"))]
mod docs;
mod drift;
mod examples;
mod export;
mod fish;
mod folders;
mod garden;
mod heath;
mod inspector;
#[cfg(all(unix, feature = "save", feature = "server"))]
mod kills;
mod library;
mod looks;
mod market;
mod meadow;
mod models;
mod mutations;
mod paths;
mod people;
mod report;
mod resuming;
#[cfg(feature = "save")]
mod saves;
mod schema;
#[cfg(feature = "server")]
mod server;
mod starting;
mod stories;
mod view;
mod village;
