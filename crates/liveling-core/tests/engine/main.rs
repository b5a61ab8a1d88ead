//! The engine's behaviour, each test a small world in text and its outcome.

mod harness;
mod observer;

mod bonds;
mod flocking;
mod report;
mod scoring;
mod spawning;
mod steering;
mod stories;
