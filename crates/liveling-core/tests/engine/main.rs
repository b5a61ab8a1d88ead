//! The engine's behaviour, each test a small world in text and its outcome.

mod harness;
mod observer;

mod bonds;
mod flocking;
mod scoring;
mod spawning;
mod steering;
