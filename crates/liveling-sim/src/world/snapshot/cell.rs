//! A value as a record has it: in plain MessagePack, beside the name of its type.

use crate::motion::Aim;
use crate::world::World;
use glam::Vec2;
use liveling_formula::Point;
use liveling_formula::{Colour, FieldId, Id, Occupant, Row, Type, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Cell {
    Being(u64),
    /// In base units, or for a date in seconds since 1970.
    Number(f64),
    Switch(bool),
    /// A text, a choice or a colour.
    Text(String),
    /// A list, or the two parts of a vector.
    List(Vec<Cell>),
    None,
}

/// Values carry over only between types of the same name, so these words are part of the format.
pub(super) fn type_name(of: &Type, list: bool, flat: bool) -> String {
    let measure = |word: &str, unit: String| match unit.as_str() {
        "" => word.into(),
        unit => format!("{word} in {unit}"),
    };
    let name = match of {
        Type::Number(dims) => measure("number", dims.unit(flat)),
        Type::Vector(dims) => measure("vector", dims.unit(flat)),
        Type::Truth => "switch".into(),
        Type::Colour => "colour".into(),
        Type::Text | Type::Choice(_) => "text".into(),
        Type::Date => "date".into(),
        Type::Being(_) => "being".into(),
        Type::Handle | Type::Any => "handle".into(),
    };
    if list { format!("list of {name}") } else { name }
}

impl Cell {
    pub fn of(world: &World, value: Value, of: &Type) -> Self {
        match of {
            _ if value.is_none() => Self::None,
            Type::Number(_) | Type::Date => Self::Number(value.raw()),
            Type::Vector(_) => Self::of_vector(value),
            Type::Truth => Self::Switch(value.truth()),
            Type::Colour => Self::Text(value.colour().to_string()),
            Type::Text | Type::Choice(_) => Self::Text(world.text(value.symbol()).into()),
            Type::Being(_) => Self::Being(value.0),
            Type::Handle | Type::Any => Self::None,
        }
    }

    pub fn of_field(world: &World, row: Row, id: FieldId) -> Self {
        let field = &world.rules.fields[id.index()];
        let cell = |value: Value| Self::of(world, value, &field.of);
        match field.most {
            Some(_) => Self::List(world.list(row, id).iter().copied().map(cell).collect()),
            None => cell(world.scope(row).field(row, id)),
        }
    }

    /// Its two parts along the ground, and then its height if it has one.
    fn of_vector(value: Value) -> Self {
        let parts =
            value.point().into_iter().flat_map(|it| it.at.to_array().into_iter().chain(it.height));
        Self::List(parts.map(|part| Self::Number(part.into())).collect())
    }

    fn vector(&self) -> Option<Value> {
        let Self::List(parts) = self else { return None };
        let (x, z, height) = match parts[..] {
            [Self::Number(x), Self::Number(z)] => (x, z, None),
            [Self::Number(x), Self::Number(z), Self::Number(y)] => (x, z, Some(y as f32)),
            _ => return None,
        };
        Some(Value::from(Point { at: Vec2::new(x as f32, z as f32), height }))
            .filter(|it| !it.is_none())
    }

    pub fn of_aim(aim: Option<Aim>) -> Self {
        match aim {
            Some(Aim::Point(at)) => Self::of_vector(at),
            Some(Aim::Being(id)) => Self::Being(id.number()),
            None => Self::None,
        }
    }

    pub fn aim(&self) -> Option<Aim> {
        match self {
            Self::Being(number) => Some(Aim::Being(Id::from_number(*number))),
            _ => self.vector().map(Aim::Point),
        }
    }

    /// Nothing if the type has no such value in this world.
    pub fn value(&self, world: &mut World, of: &Type) -> Option<Value> {
        let value = match (self, of) {
            (Self::None, _) => return Some(Value::NONE),
            (Self::Number(number), Type::Number(_) | Type::Date) => (*number).into(),
            (_, Type::Vector(_)) => self.vector()?,
            (Self::Switch(on), Type::Truth) => (*on).into(),
            (Self::Text(text), Type::Colour) => Colour::parse(text).into(),
            (Self::Text(word), Type::Choice(words)) if !words.contains(word) => return None,
            (Self::Text(text), Type::Text | Type::Choice(_)) => world.intern(text).into(),
            (Self::Being(number), Type::Being(kinds)) => {
                let id = Id::from_number(*number);
                let fits = world.row(id).map_or(has_gone(world, id), |row| world.is(row, *kinds));
                fits.then_some(id).into()
            }
            _ => return None,
        };
        Some(value).filter(|value: &Value| !value.is_none())
    }
}

/// Whether this id is of someone who has left, and so will never be given again.
fn has_gone(world: &World, id: Id) -> bool {
    id.row().index() < world.state.len() && id < world.id(id.row())
}
