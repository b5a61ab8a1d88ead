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
mod files;

pub use files::{LoadError, load, load_text, shipped};
pub use liveling_core::{
    Argument, Being, Candidate, Cause, Event, Explanation, Id, Input, Mention, Mistake, Mistakes,
    Moment, Options, Recalled, Refusal, Rules, STEPS_PER_SECOND, Shortlist, Story, Tie, World,
};
