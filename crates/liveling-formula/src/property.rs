//! The built-in properties of every being and thing, by name and type.

use crate::{Dims, KindSet, Property, Type};

pub const PROPERTIES: [(&str, Property); 16] = [
    ("position", Property::Position),
    ("velocity", Property::Velocity),
    ("heading", Property::Heading),
    ("speed", Property::Speed),
    ("top_speed", Property::TopSpeed),
    ("radius", Property::Radius),
    ("turning", Property::Turning),
    ("altitude", Property::Altitude),
    ("climb", Property::Climb),
    ("activity", Property::Activity),
    ("kind", Property::Kind),
    ("holding", Property::Holding),
    ("holder", Property::Holder),
    ("busy", Property::Busy),
    ("free", Property::Free),
    ("performing", Property::Performing),
];

/// Its type in any world. A formula knows more: which words and which kinds there are.
pub fn property_type(property: Property) -> Type {
    match property {
        Property::Position => Type::POINT,
        Property::Velocity => Type::Vector(Dims::SPEED),
        Property::Heading => Type::Vector(Dims::PLAIN),
        Property::Speed | Property::TopSpeed | Property::Climb => Type::Number(Dims::SPEED),
        Property::Radius | Property::Altitude => Type::LENGTH,
        Property::Turning => Type::Number(Dims::RATE),
        Property::Activity | Property::Kind | Property::Scheduled => Type::Text,
        Property::Itself | Property::Holding | Property::Holder => Type::Being(KindSet::ALL),
        Property::Busy
        | Property::Free
        | Property::Performing
        | Property::Stuck
        | Property::Ajar
        | Property::Speaking => Type::Truth,
    }
}
