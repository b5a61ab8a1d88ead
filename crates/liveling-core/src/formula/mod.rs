//! Formulas: pure expressions with types and units, parsed once and evaluated many times.

mod apart;
mod date;
mod dice;
mod expr;
mod functions;
mod mulberry;
mod noise;
mod operators;
mod query;
mod scope;
mod syntax;
mod types;
mod unit;
mod value;

pub(crate) use date::{Calendar, date_text, day_in_words, seconds_of};
pub(crate) use dice::Dice;
pub(crate) use expr::{Expr, Global, Property, Relation};
pub(crate) use functions::{FUNCTIONS, Function, Shape, Work};
pub(crate) use noise::even_noise;
pub(crate) use operators::{negation, operation};
pub(crate) use query::{Fold, Group, MOST_NESTED_QUERIES, Query};
pub(crate) use scope::{Scope, ViewValues};
pub(crate) use syntax::{Argument, Ast, Form, Operator, parse};
pub(crate) use types::Type;
pub(crate) use unit::{Dims, Quantity};
pub(crate) use value::{Symbol, Value};
