//! The library of the add-on: one class, `LivelingEngine`, which its nodes in `addons/liveling` are made on.

mod bodies;
mod editor;
mod engine;
mod loading;
mod nodes;
mod variants;

use godot::prelude::*;

struct Liveling;

// SAFETY: Godot calls the entry point as GDExtension specifies, and this adds no code of its own to that.
#[gdextension]
unsafe impl ExtensionLibrary for Liveling {}
