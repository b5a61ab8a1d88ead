//! The shipped worlds and the command line, as a user meets them.

mod harness;
#[path = "../../crates/liveling-engine/tests/engine/observer.rs"]
mod observer;

mod aquarium;
mod bodies;
#[cfg(unix)]
mod building;
mod commands;
#[cfg(all(unix, feature = "save", feature = "server"))]
mod docs;
mod drift;
mod examples;
mod expectations;
mod export;
mod fish;
mod folders;
mod formats;
mod game;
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
#[cfg(feature = "save")]
mod overwriting;
mod paths;
mod people;
mod profile;
#[cfg(all(feature = "save", feature = "server"))]
mod recovery;
mod report;
mod resuming;
mod samples;
#[cfg(feature = "save")]
mod saves;
mod schema;
#[cfg(feature = "save")]
mod scripts;
#[cfg(feature = "server")]
mod server;
mod starting;
mod stories;
mod town;
mod view;
mod village;
