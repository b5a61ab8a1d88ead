//! The engine's behaviour, each test a small world in text and its outcome.

mod harness;
mod observer;

mod activities;
mod bonds;
mod clips;
mod clocks;
mod crowds;
mod damage;
mod determinism;
mod dialled;
mod drama;
mod extensions;
mod fields;
mod flocking;
mod formulas;
mod host_inputs;
mod hosted;
mod inputs;
mod keeping;
mod lookup;
mod migration;
mod miniatures;
mod mistakes;
mod reactions;
mod report;
mod revision;
mod routes;
mod scenes;
mod scoring;
mod spawning;
mod steering;
mod steps;
mod stories;
mod visitors;
mod walking;
