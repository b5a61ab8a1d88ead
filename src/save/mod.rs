//! Saves: a world, its history and its files, kept in one SQLite database.

mod backups;
mod database;
mod journal;
mod opening;
mod tables;

pub use opening::{Wish, catch_up, compile, open, restore};
pub use tables::{Sent, Tables};
