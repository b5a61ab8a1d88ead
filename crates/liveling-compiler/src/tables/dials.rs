//! Reads `[dials]`, and the values that users type for them.

use super::field_types;
use crate::formulas::context::Context;
use crate::reader::{Reader, Table};
use crate::syntax::braces;
use crate::syntax::diagnostics::{Log, Place};
use crate::syntax::tree::{Entry, Item, Node};
use liveling_formula::{Expr, Type, Value};
use liveling_sim::world::Dial;

pub(crate) fn read(reader: &mut Reader, dials: Option<&Node>) {
    reader.rules.dials = reader.named(dials).into_iter().map(|entry| dial(reader, entry)).collect();
}

fn dial(reader: &mut Reader, Entry { key, node, place, .. }: &Entry) -> Dial {
    let table = reader.table(node, "dial");
    let optional = reader.switch(table.get("optional"));
    let of = dial_type(reader, table);
    let value = match optional || table.get("choices").is_some() {
        true => table.get("value"),
        false => reader.required(table, "value"),
    };
    let range = table.get("range").and_then(|range| reader.range(range, &of));
    let start = value.and_then(|value| reader.fixed(value, &of));
    let start = start.unwrap_or_else(|| match &of {
        _ if optional => Value::NONE,
        Type::Choice(words) if !words.is_empty() => reader.symbol(&words[0]).into(),
        _ => Value::ZERO,
    });
    match (&of, value, range) {
        (_, Some(value), _) if optional => {
            reader.fail(value.place, "an optional dial starts as none, so it has no `value`");
        }
        (Type::Number(dims), Some(value), Some(range)) => {
            reader.check_range(value, &Expr::Const(start), *dims, range)
        }
        (Type::Number(_), ..) if table.get("range").is_none() => {
            reader.fail(*place, "a dial that is a number needs a `range = [least, greatest]`");
        }
        (Type::Truth | Type::Any, ..) if optional => {
            reader.fail(*place, "an optional dial needs a `range`, `choices` or `swatches`");
        }
        (Type::Number(_) | Type::Truth | Type::Colour | Type::Choice(_) | Type::Any, ..) => {}
        _ => reader.fail(*place, "a dial is a number, true or false, a colour or one of `choices`"),
    }
    let swatches = table.get("swatches").into_iter().flat_map(Node::items);
    let swatches = swatches.filter_map(|it| Some(reader.fixed(it, &Type::Colour)?.colour()));
    Dial {
        name: key.clone(),
        swatches: swatches.collect(),
        label: read_label(reader, key, table.get("label")),
        under: table.get("under").and_then(|under| reader.text(under)).map(String::from),
        whole: reader.switch(table.get("whole")),
        of,
        start,
        range,
    }
}

/// That of its choices, or else of the first value that it shows.
fn dial_type(reader: &mut Reader, table: Table) -> Type {
    if let Some(choices) = table.get("choices") {
        if !matches!(choices.item, Item::List(_)) {
            reader.fail(choices.place, "expected a list of words");
            return Type::Any;
        }
        return field_types::type_named(reader, choices).of;
    }
    let listed = ["range", "swatches"].into_iter().find_map(|key| table.get(key)?.items().last());
    let shown = table.get("value").or(listed);
    shown.map_or(Type::Any, |value| reader.typed(value, &Context::default(), &Type::Any).of)
}

/// What the page calls something: its `label`, or else its name with spaces and a capital.
pub(crate) fn read_label(reader: &mut Reader, name: &str, label: Option<&Node>) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    let usual = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    braces::plain_text(reader, label).unwrap_or(usual)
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
pub fn seconds(text: &str) -> Option<f64> {
    constant(&text.to_lowercase(), &Type::TIME, false).map(Value::raw)
}
