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
mod game;
mod level;
mod mesh_parts;
pub mod room;
pub mod schema;
mod session;
pub mod site;
mod skeleton;
pub mod starter;
pub mod view;

pub use applied::{Applied, MOST_APPLIED};
pub use clock::{Clock, Timekeeper};
pub use disk::{Disk, PathEntry};
pub use game::Game;
pub use level::Level;
pub use mesh_parts::MeshPart;
pub use room::Room;
pub use session::{Keeper, LARGEST_SNAPSHOT, Session};

pub use skeleton::Skeleton;

/// What a host's work gives. An error is a message for the user.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
