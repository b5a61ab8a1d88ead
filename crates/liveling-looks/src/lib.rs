//! Meshes from numbers. This crate knows anatomy, but no species.
