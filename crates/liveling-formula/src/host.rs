//! The types that a host gives its own functions and steps.

use crate::{Dims, KindSet, Type};

/// The word before a host's functions, steps and inputs.
pub const HOST: &str = "host";

/// What a registered function or step takes, or a function gives. A world's formulas are checked
/// against it as it loads. Amounts are in metres or pixels, seconds and kilograms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HostType {
    /// A number with no unit, or an angle in radians.
    Number,
    /// As `2 m`.
    Length,
    /// As `2 s`.
    Time,
    /// As `2 kg`.
    Mass,
    /// As `2 /s`.
    Rate,
    /// As `2 m/s`.
    Speed,
    /// As `2 m/s^2`.
    Acceleration,
    /// A point on the ground. A being may stand for its position.
    Point,
    /// A vector along the ground, with no unit.
    Direction,
    /// True or false.
    Switch,
    /// As `#ffaa00`.
    Colour,
    /// A text or a choice. No function gives one.
    Text,
    /// A being or a thing.
    Being,
}

/// Each with its word in a world's `[host]`.
pub const HOST_TYPES: [(&str, HostType); 13] = [
    ("number", HostType::Number),
    ("length", HostType::Length),
    ("time", HostType::Time),
    ("mass", HostType::Mass),
    ("rate", HostType::Rate),
    ("speed", HostType::Speed),
    ("acceleration", HostType::Acceleration),
    ("point", HostType::Point),
    ("direction", HostType::Direction),
    ("switch", HostType::Switch),
    ("colour", HostType::Colour),
    ("text", HostType::Text),
    ("being", HostType::Being),
];

impl Type {
    /// A host's type as the checker has it, in a world of these kinds.
    pub fn of_host(of: HostType, kinds: KindSet) -> Self {
        match of {
            HostType::Number => Self::PLAIN,
            HostType::Length => Self::LENGTH,
            HostType::Time => Self::TIME,
            HostType::Mass => Self::Number(Dims::MASS),
            HostType::Rate => Self::Number(Dims::RATE),
            HostType::Speed => Self::Number(Dims::SPEED),
            HostType::Acceleration => Self::Number(Dims::ACCELERATION),
            HostType::Point => Self::POINT,
            HostType::Direction => Self::Vector(Dims::PLAIN),
            HostType::Switch => Self::Truth,
            HostType::Colour => Self::Colour,
            HostType::Text => Self::Text,
            HostType::Being => Self::Being(kinds),
        }
    }
}
