//! Reads `[dials]`, and the values that users type for them.

use super::context::Context;
use super::mistake::{Log, Place};
use super::reader::Reader;
use super::tree::{Item, Node};
use crate::formula::{Expr, Type, Value};
use crate::world::Dial;

impl Reader<'_> {
    pub(super) fn read_dials(&mut self, dials: Option<&Node>) {
        let mut read = Vec::new();
        for entry in self.named(dials) {
            let table = self.table(&entry.node, &["value", "range", "label", "whole"]);
            let value = self.required(table, "value");
            let of = value
                .map_or(Type::Any, |value| self.typed(value, &Context::default(), &Type::Any).of);
            let range = table.get("range").and_then(|range| self.range(range, &of));
            let start = value.and_then(|value| self.fixed(value, &of)).unwrap_or(Value::ZERO);
            match (&of, value, range) {
                (Type::Number(dims), Some(value), Some(range)) => {
                    self.check_range(value, &Expr::Const(start), *dims, range)
                }
                (Type::Number(_), ..) if table.get("range").is_none() => {
                    self.fail(
                        entry.place,
                        "a dial that is a number needs a `range = [least, greatest]`",
                    );
                }
                (Type::Number(_) | Type::Truth | Type::Any, ..) => {}
                _ => self.fail(entry.place, "a dial is a number, or true or false"),
            }
            let (label, whole) =
                (self.label(&entry.key, table.get("label")), self.switch(table.get("whole")));
            read.push(Dial { name: entry.key.clone(), label, of, start, range, whole });
        }
        self.rules.dials = read;
    }

    /// What the page calls something: its `label`, or else its name with spaces and a capital.
    pub(super) fn label(&mut self, name: &str, label: Option<&Node>) -> String {
        let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
        let usual =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        label.and_then(|label| self.text(label)).map_or(usual, String::from)
    }
}

/// A value typed outside a world's files, such as `220 px`. A bare number is in base units.
pub(crate) fn constant(text: &str, of: &Type, flat: bool) -> Option<Value> {
    let text = match (text.trim().to_lowercase().as_str(), of) {
        ("true" | "on" | "yes" | "1", Type::Truth) => "true",
        ("false" | "off" | "no" | "0", Type::Truth) => "false",
        _ => text,
    };
    let mut reader = Reader::new(Log::default(), &[], &[]);
    reader.rules.flat = flat;
    let node = Node { item: Item::Text(text.into()), place: Place::default(), path: 0 };
    let typed = reader.typed(&node, &Context::default(), of);
    let fits = typed.of == *of || (typed.of == Type::PLAIN && matches!(of, Type::Number(_)));
    typed.expr.known().filter(|value| fits && reader.log.is_empty() && !value.is_none())
}

/// Reads a length of time, such as `10min` or `1.5 h`, as formulas do. A bare number is seconds.
#[doc(hidden)]
pub fn seconds(text: &str) -> Option<f64> {
    constant(&text.to_lowercase(), &Type::TIME, false).map(Value::raw)
}
