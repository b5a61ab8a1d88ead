//! An engine for characters that seem alive.
//!
//! Load a world's files, spawn it from a seed, and step it thirty times for each second:
//!
//! ```
//! use liveling::{Options, World};
//!
//! let mut world = World::spawn(liveling::load("meadow")?, Options::default().with_seed(7))?;
//! while world.time() < 10.0 {
//!     world.step();
//!     for event in world.events() {
//!         println!("{}", event.text());
//!     }
//! }
//! assert_eq!(world.beings().count(), 24);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load a world | [`load`], [`shipped`], [`load_text`], [`Loader::load_files`] |
//! | Run it | [`World::spawn`], [`World::step`], [`FixedStep`] |
//! | Read it | [`World::beings`], [`Being`], [`World::read`], [`World::events`], [`World::explain`] |
//! | Change it | [`World::send`], [`Input`] |
//! | Move its bodies yourself | [`Being::intent`], [`World::report`] |
//! | Give it your level | [`Loader::level`] |
//! | Draw it | [`View`], [`Skeleton`] |
//! | Add to its language | [`Loader::function`], [`Loader::step`] |
//! | Time it | [`Profile`] |
//! | Keep it | [`World::snapshot`], [`World::restore`], [`Clone`] |
//!
//! `docs/rust.md` is the guide, and `examples/` has whole programs.
//!
//! The default features build the `liveling` command. A game turns them off, and then needs nothing
//! but Rust.
//!
//! What this crate exports keeps working in every later release. The crates that it is made of
//! (`liveling-sim` and the others) are internal, and promise nothing. Only [`Input`], [`Argument`] and
//! [`Id`] have a form in serde that will stay as it is.

mod disk;
mod loader;
mod memory_files;
mod profile;

pub use liveling_engine::{
    Action, Argument, Arguments, Being, Candidate, Cause, Event, EventHandle, Explanation,
    FieldHandle, FieldKey, FixedStep, Id, Input, Intent, Mention, Mistake, Mistakes, Moment,
    Movement, Options, Placement, Progress, Recalled, Receipt, Refusal, RefusalKind, Report, Rules,
    STEPS_PER_SECOND, Shortlist, Speech, Story, Tie, Turn, Type, World,
};
pub use liveling_host::view::{Figure, Matrix, Mesh, Model, ModelNode, Morph, View};
pub use liveling_host::{Level, MeshPart, Skeleton};
pub use loader::{LoadError, Loader, load, load_text, shipped};
pub use profile::Profile;

/// Runs the guide's examples.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Guide;
