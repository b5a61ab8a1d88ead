//! People, built from measures.

pub mod survey;
