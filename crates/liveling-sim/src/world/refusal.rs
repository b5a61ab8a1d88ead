//! Why something was not accepted.

use serde::Serialize;
use std::fmt;

/// Why something was not accepted. Nothing has changed. The wording may differ in a later release, so
/// match on its [`kind`](Self::kind).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    kind: RefusalKind,
    pub(crate) text: String,
}

/// What sort of thing a [`Refusal`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RefusalKind {
    /// The world has no action, kind, field, event, step or dial of that name.
    UnknownName,
    /// An argument is missing, of the wrong type or unit, or out of range.
    Invalid,
    /// Nobody has that id any longer, or that step is no longer under way.
    Gone,
    /// The action cannot be done just now. The text is the world's own, and is fit for a player.
    Declined,
    /// That sender may not send this.
    Forbidden,
    /// The world has met one of its limits.
    Full,
    /// The bytes are not a whole snapshot.
    Damaged,
    /// The snapshot is from a later release or of another world, or would lose what is `kept`.
    Incompatible,
}

impl Refusal {
    pub(crate) fn new(kind: RefusalKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }

    /// What sort of refusal it is.
    pub fn kind(&self) -> RefusalKind {
        self.kind
    }
}

/// For our other crates, since users make none.
pub fn invalid(text: String) -> Refusal {
    Refusal::new(RefusalKind::Invalid, text)
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl std::error::Error for Refusal {}
