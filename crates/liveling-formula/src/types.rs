//! The types that the checker gives to formulas.

use crate::{Dims, KindSet};
use std::sync::Arc;

/// Any type may also hold `none`.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Number(Dims),
    /// Two numbers along the ground. With a length it is a point.
    Vector(Dims),
    Truth,
    Colour,
    Text,
    /// One of these words.
    Choice(Arc<[String]>),
    Date,
    /// A being or a thing of one of these kinds.
    Being(KindSet),
    /// Steps that were started and have not yet ended.
    Handle,
    /// The type of `none`, and of a formula whose mistake is already reported. It fits anywhere.
    Any,
}

impl Type {
    pub const PLAIN: Self = Self::Number(Dims::PLAIN);
    pub const LENGTH: Self = Self::Number(Dims::LENGTH);
    pub const TIME: Self = Self::Number(Dims::TIME);
    pub const POINT: Self = Self::Vector(Dims::LENGTH);

    /// The type that holds values of both, if there is one.
    pub fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Any, known) | (known, Self::Any) => Some(known.clone()),
            (Self::Being(ours), Self::Being(theirs)) => Some(Self::Being(*ours | *theirs)),
            (Self::Choice(ours), Self::Choice(theirs)) => {
                let extra = theirs.iter().filter(|word| !ours.contains(word));
                Some(Self::Choice(ours.iter().chain(extra).cloned().collect()))
            }
            (Self::Text, Self::Choice(_)) | (Self::Choice(_), Self::Text) => Some(Self::Text),
            _ => (self == other).then(|| self.clone()),
        }
    }

    /// As a message names it: "a length".
    pub fn name(&self, flat: bool) -> String {
        match self {
            Self::Number(Dims::PLAIN) => "a plain number".into(),
            Self::Number(Dims::ACCELERATION) => "an acceleration".into(),
            Self::Number(dims) => match Dims::NAMED.iter().find(|named| named.1 == *dims) {
                Some((name, _)) => format!("a {name}"),
                None => format!("a number in {}", dims.unit(flat)),
            },
            Self::Vector(Dims::LENGTH) => "a point".into(),
            Self::Vector(Dims::PLAIN) => "a direction".into(),
            Self::Vector(dims) => format!("a vector in {}", dims.unit(flat)),
            Self::Truth => "true or false".into(),
            Self::Colour => "a colour".into(),
            Self::Text => "text".into(),
            Self::Choice(words) => format!("one of `{}`", words.join("`, `")),
            Self::Date => "a date".into(),
            Self::Being(_) => "a being or thing".into(),
            Self::Handle => "a handle".into(),
            Self::Any => "none".into(),
        }
    }
}
