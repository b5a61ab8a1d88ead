//! Idempotency keys. A page that hears no answer cannot tell whether its input was lost or only the
//! answer, so it sends the input again under the same random key, and the host applies it once.

use serde::{Deserialize, Serialize};

/// How many of the latest keys a host remembers.
pub const MOST_APPLIED: usize = 4096;

/// An input that a world has accepted under a key. It is stored in one commit with that input.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Applied {
    /// The sender's choice.
    pub key: u64,
    /// The id of whoever the input added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub newcomer: Option<u64>,
}
