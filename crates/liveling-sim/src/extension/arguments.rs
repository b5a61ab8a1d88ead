//! What a host's function or step was given.

use super::Signature;
use crate::world::{Argument, World};
use liveling_formula::{HostType, Id, KindSet, Type, Value};
use std::fmt;

/// The arguments of a registered function or step, by name. Each is `None` where the world's formula
/// gave `none`.
///
/// # Panics
///
/// Each method panics if no argument of that name and type was registered. No world can cause that.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub(crate) world: &'a World,
    pub(crate) signature: &'a Signature,
    pub(crate) values: &'a [Value],
}

impl<'a> Arguments<'a> {
    #[track_caller]
    fn get(self, name: &str, what: &str, types: &[HostType]) -> Option<Value> {
        let Signature { name: owner, params, .. } = self.signature;
        let at = params.iter().position(|param| param.0 == name && types.contains(&param.1));
        let Some(at) = at else {
            panic!("`{owner}` was registered with no {what} called `{name}`")
        };
        Some(self.values[at]).filter(|value| !value.is_none())
    }

    /// A number of any unit, in base units.
    #[track_caller]
    pub fn number(self, name: &str) -> Option<f64> {
        use HostType::{Acceleration, Length, Mass, Number, Rate, Speed, Time};
        let types = [Number, Length, Time, Mass, Rate, Speed, Acceleration];
        self.get(name, "number", &types).map(Value::raw)
    }

    /// A point or a direction, laid out as a [position](crate::Being::position) with a height of 0.
    #[track_caller]
    pub fn vector(self, name: &str) -> Option<[f32; 3]> {
        let along =
            self.get(name, "point or direction", &[HostType::Point, HostType::Direction])?;
        along.point().map(|it| self.world.spatial(it.at, it.height.unwrap_or(0.0)))
    }

    /// True or false.
    #[track_caller]
    pub fn switch(self, name: &str) -> Option<bool> {
        self.get(name, "switch", &[HostType::Switch]).map(Value::truth)
    }

    /// Red, green and blue, in sRGB.
    #[track_caller]
    pub fn colour(self, name: &str) -> Option<[u8; 3]> {
        self.get(name, "colour", &[HostType::Colour]).map(|value| value.colour().0)
    }

    /// A text or a choice.
    #[track_caller]
    pub fn text(self, name: &str) -> Option<&'a str> {
        self.get(name, "text", &[HostType::Text]).map(|value| self.world.text(value.symbol()))
    }

    /// Each with its name, in the order that they were declared.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, Argument)> {
        self.signature.params.iter().zip(self.values).map(move |((name, of), &value)| {
            (name.as_str(), self.world.argument_of(value, &Type::of_host(*of, KindSet::ALL)))
        })
    }

    /// A being or a thing that is still there.
    #[track_caller]
    pub fn being(self, name: &str) -> Option<Id> {
        self.get(name, "being", &[HostType::Being])?.id().filter(|&id| self.world.row(id).is_some())
    }
}

impl fmt::Debug for Arguments<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let given = self.signature.params.iter().zip(self.values).map(|((name, of), &value)| {
            (name, self.world.describe(value, &Type::of_host(*of, KindSet::ALL)))
        });
        out.debug_map().entries(given).finish()
    }
}
