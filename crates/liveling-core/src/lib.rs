//! Worlds from text to frames, with no I/O, no clock and no globals.

pub mod body;
pub mod view;
