//! Values as they cross into a world from outside, and out of it.

use super::{LONGEST_TEXT, Moment, World};
use crate::world::WorldMut;
use glam::Vec2;
use liveling_formula::Point;
use liveling_formula::{Colour, Id, Type, Value};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// A value from outside the world. Its meaning follows from the type that is expected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(untagged))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Argument {
    /// True or false.
    Switch(bool),
    /// A number in base units, a date in seconds since 1970, or the id of a being.
    Number(f64),
    /// Text, a choice, a colour, a date, or a number with its unit.
    Text(String),
    /// A point or a direction: `[x, y, z]`, or two numbers along the ground. Or a list of numbers.
    Vector(Vec<f64>),
    /// The items of a list.
    #[cfg_attr(feature = "typescript", ts(skip))]
    List(Vec<Argument>),
    /// Values by name.
    #[cfg_attr(feature = "typescript", ts(skip))]
    Table(BTreeMap<String, Argument>),
    /// No value. In JSON it is `null`.
    #[cfg_attr(feature = "typescript", ts(skip))]
    None,
}

impl Argument {
    /// JSON cannot tell a list of numbers from a vector, so neither does a world.
    fn numbers(&self) -> Option<SmallVec<[f64; 3]>> {
        let number =
            |item: &Self| if let Self::Number(number) = *item { Some(number) } else { None };
        match self {
            Self::Vector(parts) => Some(parts[..].into()),
            Self::List(items) => items.iter().map(number).collect(),
            _ => None,
        }
    }

    /// The items of a list. Anything else is a list of one.
    pub(super) fn items(&self) -> Vec<Self> {
        match self {
            Self::Vector(numbers) => numbers.iter().copied().map(Self::Number).collect(),
            Self::List(items) => items.clone(),
            Self::None => Vec::new(),
            one => vec![one.clone()],
        }
    }
}

impl From<bool> for Argument {
    fn from(on: bool) -> Self {
        Self::Switch(on)
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Argument {
            fn from(number: $number) -> Self {
                Self::Number(number.into())
            }
        }

        impl<const N: usize> From<[$number; N]> for Argument {
            fn from(parts: [$number; N]) -> Self {
                Self::Vector(parts.map(f64::from).into())
            }
        }
    )*};
}
from_numbers!(f64, f32, i32, u32);

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Id> for Argument {
    fn from(id: Id) -> Self {
        Self::Number(id.number() as f64)
    }
}

impl<T: Into<Self>> From<Option<T>> for Argument {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::None, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Argument {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl World {
    /// A vector along the ground and a height, as `[x, y, z]`.
    pub(crate) fn spatial(&self, along: Vec2, up: f32) -> [f32; 3] {
        if self.rules.flat { [along.x, along.y, up] } else { [along.x, up, along.y] }
    }

    /// The inverse, in which the height may be left out. Nothing if any part is out of bounds.
    pub(super) fn read_spatial(&self, argument: &Argument) -> Option<(Vec2, Option<f32>)> {
        self.read_parts(&argument.numbers()?)
    }

    pub(super) fn read_parts(&self, parts: &[f64]) -> Option<(Vec2, Option<f32>)> {
        let (along, up) = match *parts {
            [x, y] => ([x, y], None),
            [x, y, z] if self.rules.flat => ([x, y], Some(z as f32)),
            [x, y, z] => ([x, z], Some(y as f32)),
            _ => return None,
        };
        let bounded = |vector: Vec2| Value::from(vector).vector();
        bounded(Vec2::splat(up.unwrap_or(0.0)))?;
        Some((bounded(along.map(|part| part as f32).into())?, up))
    }

    /// A height counts only on a level.
    pub(super) fn point_at(&self, (at, height): (Vec2, Option<f32>)) -> Point {
        Point { at, height: height.filter(|_| self.level.is_some()) }
    }

    /// The value that an argument gives any type but text. None if it does not fit.
    pub(crate) fn value_of(&self, argument: &Argument, of: &Type) -> Value {
        match (argument, of) {
            (Argument::Switch(truth), Type::Truth) => (*truth).into(),
            (Argument::Number(number), Type::Number(_) | Type::Date) => (*number).into(),
            (Argument::Number(number), Type::Being(kinds)) => {
                let id = Id::from_number(*number as u64);
                let there = self.row(id).is_some_and(|row| self.is(row, *kinds));
                (there && id.number() as f64 == *number).then_some(id).into()
            }
            (_, &Type::POINT) => {
                self.read_spatial(argument).map(|place| self.point_at(place)).into()
            }
            (_, Type::Vector(_)) => self.read_spatial(argument).map(|(along, _)| along).into(),
            (Argument::Text(text), Type::Choice(words)) => {
                let word = words.iter().find(|word| word.eq_ignore_ascii_case(text.trim()));
                word.and_then(|word| self.rules.symbols.get(word)).copied().into()
            }
            (Argument::Text(text), Type::Colour) => Colour::parse(text.trim()).into(),
            (Argument::Text(text), Type::Date) => {
                text.parse().ok().map(|moment: Moment| moment.seconds as f64).into()
            }
            (Argument::Text(text), Type::Number(_) | Type::Truth) => {
                self.rules.read_constant.and_then(|read| read(text, of, self.rules.flat)).into()
            }
            _ => Value::NONE,
        }
    }

    /// The argument that gives this value.
    pub fn argument_of(&self, value: Value, of: &Type) -> Argument {
        match of {
            Type::Handle => (!value.is_none()).into(),
            _ if value.is_none() => Argument::None,
            Type::Number(_) | Type::Date => value.raw().into(),
            Type::Vector(_) => {
                value.point().map(|it| self.spatial(it.at, it.height.unwrap_or(0.0))).into()
            }
            Type::Truth => value.truth().into(),
            Type::Being(_) => value.id().filter(|&id| self.row(id).is_some()).into(),
            Type::Colour | Type::Text | Type::Choice(_) => self.describe(value, of).into(),
            Type::Any => Argument::None,
        }
    }
}

/// The value that an argument gives this type, or why it gives none. A new text is added.
pub(crate) fn read_argument(
    world: &mut WorldMut,
    argument: &Argument,
    of: &Type,
    range: Option<[f64; 2]>,
) -> Result<Value, String> {
    if let (Argument::Text(text), Type::Text) = (argument, of) {
        return match text.chars().count() {
            ..=LONGEST_TEXT => Ok(world.intern(text).into()),
            length => Err(format!("it takes at most {LONGEST_TEXT} characters, not {length}")),
        };
    }
    match (world.value_of(argument, of), argument, of, range) {
        (Value::NONE, Argument::Number(id), Type::Being(_), _) => {
            Err(format!("nothing of the right kind has the id {id}"))
        }
        (Value::NONE, ..) => Err(format!("expected {}", of.name(world.rules.flat))),
        (value, .., Some([low, high])) if !(low..=high).contains(&value.raw()) => {
            let [low, high, given] =
                [low.into(), high.into(), value].map(|v| world.describe(v, of));
            Err(format!("it goes from {low} to {high}, not to {given}"))
        }
        (value, ..) => Ok(value),
    }
}
