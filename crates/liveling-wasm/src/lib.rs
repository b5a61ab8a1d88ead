//! The engine as WebAssembly: one world in an instance, driven by messages.
//!
//! `viewer/src/engine/engine.ts` is the other side. The messages are no public interface: the two
//! sides are built and shipped together.

mod abi;
mod calls;
mod commands;
mod disk;
mod figures;
mod headless;
mod loading;
mod running;
