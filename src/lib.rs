//! An engine for characters that seem alive.
