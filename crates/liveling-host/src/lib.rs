//! What every host of a world does alike, whether it is the command line or a page.
//!
//! Nothing here does I/O, starts a thread or reads a clock: the host hands those in. This crate is
//! a part of `liveling`, and has no stable API of its own.

mod applied;
pub mod check;
mod clock;
mod disk;
pub mod downloads;
pub mod files;
pub mod room;
pub mod schema;
mod session;
pub mod site;
pub mod starter;

pub use applied::{Applied, MOST_APPLIED};
pub use clock::{Clock, Timekeeper};
pub use disk::{Disk, Entry};
pub use room::Room;
pub use session::{Keeper, LARGEST_SNAPSHOT, Session};

/// What a host's work gives. An error is a message for the user.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
