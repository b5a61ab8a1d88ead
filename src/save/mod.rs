//! Saves: a world, its history and its files, kept in one SQLite database.

mod applied;
mod backups;
mod database;
mod history;
mod journal;
mod opening;
mod strays;
mod tables;

pub use backups::check_not_lost;
pub use database::is_database;
#[cfg(feature = "server")]
pub use history::uploaded;
pub use history::{History, latest, snapshot_in};
pub use opening::{OpenOptions, catch_up, open};
pub use strays::name_strays;
pub use tables::Sent;
