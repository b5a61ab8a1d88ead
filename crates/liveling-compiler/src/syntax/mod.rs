//! From a world's text to one tree, and the mistakes found on the way.

pub(crate) mod braces;
pub(crate) mod diagnostics;
pub(crate) mod kinds;
pub(crate) mod like;
pub(crate) mod source;
pub(crate) mod tree;
