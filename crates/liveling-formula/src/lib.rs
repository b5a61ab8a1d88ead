//! Values, units, ids and dice, and the syntax and types of formulas. It knows no world.

#![expect(missing_docs, reason = "it is internal, so an item whose name says it all has none")]

mod angles;
pub(crate) mod colour;
mod date;
mod dice;
mod expr;
mod functions;
mod host;
mod ids;
mod mulberry;
mod names;
mod noise;
mod operators;
mod point;
mod property;
mod query;
mod standalone;
mod syntax;
mod types;
mod unit;
mod value;

pub use angles::{angle_of, direction_at, turn_toward};
pub use colour::Colour;
pub use date::{Calendar, date_text, day_in_words, parse_date};
pub use dice::Dice;
pub use expr::{Detail, Expr, Global, Property, Relation};
pub use functions::{FUNCTIONS, Function, ParamShape, Work, between};
pub use host::{HOST, HOST_TYPES, HostType};
pub use ids::{
    ActivityId, FieldId, Id, KindId, KindSet, Occupant, Row, STEP, STEPS_PER_SECOND, Tick,
};
pub use names::{name_fault, suggestion};
pub use noise::even_noise;
pub use operators::{Operation, negation, operation};
pub use point::Point;
pub use property::{PROPERTIES, property_type};
pub use query::{Fold, Group, MOST_NESTED_QUERIES, Query};
pub use syntax::{Argument, Ast, Form, Operator, parse};
pub use types::Type;
pub use unit::{Dims, Quantity};
pub use value::{Symbol, Value};

/// The most arguments that a built-in function takes.
pub const MOST_ARGUMENTS: usize = 4;
