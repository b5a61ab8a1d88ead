//! Saves: a world, its history and its files, kept in one SQLite database.

mod backups;
mod database;
mod history;
mod journal;
mod opening;
mod tables;

pub use history::{History, latest};
pub use opening::{Wish, catch_up, open};
pub use tables::Sent;
