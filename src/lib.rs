//! An engine for characters that seem alive.
//!
//! Load a world's files, spawn it from a seed, and step it thirty times for each second:
//!
//! ```
//! use liveling::{Options, World};
//!
//! let mut world = World::spawn(liveling::load("meadow")?, Options::default())?;
//! while world.time() < 10.0 {
//!     world.step();
//!     for event in world.events() {
//!         println!("{}", event.text());
//!     }
//! }
//! assert_eq!(world.beings().count(), 24);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod disk;
mod loader;
mod view;

pub use liveling_core::{
    Action, Argument, Arguments, Being, Candidate, Cause, Event, Explanation, Id, Input, Intent,
    Mention, Mistake, Mistakes, Moment, Options, Progress, Recalled, Receipt, Refusal, Rules,
    STEPS_PER_SECOND, Shortlist, Story, Tie, Turn, Type, World,
};
pub use loader::{LoadError, Loader, load, load_text, shipped};
pub use view::{Figure, Matrix, Mesh, Morph, View};
