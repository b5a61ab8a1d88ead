//! Reads a kind's `fields` and `derive`.

use super::field_types::{self, Spec};
use crate::formulas::context::{Context, POSITIVE};
use crate::formulas::derived;
use crate::reader::{Reader, Table};
use crate::steps::animators;
use crate::syntax::tree::Node;
use liveling_formula::{Dims, Expr, FieldId, KindId, KindSet, Symbol, Type, Value};
use liveling_sim::world::{Field, FieldRule, Nature};

/// Settles every field's type, in the order written.
pub(crate) fn type_fields(reader: &mut Reader) {
    for id in (0..reader.fields.len()).map(|index| FieldId(index as u16)) {
        let (of, in_view) = field_types::field_type(reader, id);
        let (name, most) = (reader.fields[id.index()].name.clone(), reader.fields[id.index()].most);
        if name == "name" && (of != Type::Text || most.is_some()) {
            reader.fail(
                reader.fields[id.index()].place,
                "the field `name` is what a being is called, so it is one text",
            );
        }
        let ended = if of == Type::Handle {
            reader.symbol(&format!("{name} ended"))
        } else {
            Symbol::EMPTY
        };
        reader.usage.emitted.extend(Some(ended).filter(|&ended| ended != Symbol::EMPTY));
        reader.rules.fields.push(Field {
            name,
            of,
            most,
            in_view,
            plain: false,
            changes: false,
            animated: false,
            width: 0,
            ended,
        });
    }
}

pub(crate) fn field_rules(reader: &mut Reader, kind: KindId) -> Vec<Option<FieldRule>> {
    let count = reader.fields.len();
    let rule = |index: usize| {
        let spec = *reader.fields[index].specs.iter().find(|spec| spec.kind == kind)?;
        Some(field_rule(reader, FieldId(index as u16), spec))
    };
    (0..count).map(rule).collect()
}

fn field_rule(reader: &mut Reader, id: FieldId, spec: Spec) -> FieldRule {
    let (of, in_view) = field_types::field_type(reader, id);
    let context = Context { view: in_view, ..Context::of(KindSet::of(spec.kind)) };
    if spec.derived {
        let formula = derived::read_derived(reader, spec.node, &context, &of);
        return FieldRule {
            start: Vec::new(),
            nature: Nature::Derived(formula),
            range: None,
            whole: false,
            optional: true,
            drift: None,
        };
    }
    let table = reader.table(spec.node, "field");
    let (name, list) = (reader.fields[id.index()].name.clone(), reader.fields[id.index()].most);
    let stated = table.get("type").map(|node| (field_types::type_named(reader, node), node));
    if let Some((_, node)) = stated.as_ref().filter(|(stated, _)| stated.of.join(&of).is_none()) {
        let (first, of) =
            (reader.log.cite(reader.fields[id.index()].place), of.name(reader.rules.flat));
        reader.fail(
            node.place,
            format!("a field has one type in every kind, and `{name}` is {of} at {first}"),
        );
    }
    let lives = table.get("lives").and_then(|node| reader.word(node, "home for a field", "home"));
    if (lives == Some("view")) != in_view {
        reader.fail(
            spec.node.place,
            format!("`{name}` lives in the view for another kind, so it must here too"),
        );
    }

    let range = table.get("range").and_then(|node| reader.range(node, &of));
    let range = range
        .or(stated.as_ref().and_then(|stated| stated.0.range))
        .filter(|_| matches!(of, Type::Number(_)));
    let whole = stated.is_some_and(|stated| stated.0.whole) && of == Type::PLAIN;
    let optional =
        reader.switch(table.get("optional")) || matches!(of, Type::Being(_) | Type::Handle);
    let birth = field_types::birth_context(reader, spec.kind, id);
    let start = match (table.get("value"), table.get("roll"), &of) {
        (Some(value), ..) => {
            let values = if list.is_some() { value.items() } else { std::slice::from_ref(value) };
            if list.is_some_and(|most| values.len() > most) {
                reader.fail(
                    value.place,
                    format!("this is more than the list's {} items", list.unwrap_or(0)),
                );
            }
            let start = |(value, index): (&Node, u64)| {
                let birth = Context {
                    roll: birth.roll.map(|roll| roll.wrapping_add(index)),
                    ..birth.clone()
                };
                match (&of, range) {
                    (Type::Number(dims), Some(range)) => {
                        reader.measure(value, &birth, *dims, range)
                    }
                    // Most often it has no type because it was meant as text.
                    (Type::Any, _) => reader.typed(value, &birth, &Type::Text).expr,
                    _ => reader.formula(value, &birth, &of),
                }
            };
            values.iter().zip(0..).map(start).collect()
        }
        (_, Some(roll), _) => vec![read_weighted(reader, roll, &birth, &of)],
        _ if list.is_some() => Vec::new(),
        (.., Type::Choice(words)) if !optional => vec![Expr::constant(reader.symbol(&words[0]))],
        _ => vec![Expr::Const(Value::NONE)],
    };
    let nature = read_nature(reader, table, &context, &of);
    let drift = table.get("drift").filter(|drift| !drift.is_off()).and_then(|drift| {
        match (&of, &nature, list) {
            (Type::Number(dims), Nature::Stored, None) => reader.number(drift, *dims, POSITIVE),
            _ => {
                reader.fail(drift.place, "only a single number that steps set can `drift`");
                None
            }
        }
    });
    FieldRule { start, nature, range, whole, optional, drift }
}

/// A table of choices and their weights.
fn read_weighted(reader: &mut Reader, node: &Node, birth: &Context, of: &Type) -> Expr {
    let mut options = Vec::new();
    for entry in reader.named(Some(node)) {
        if !matches!(of, Type::Choice(words) if words.contains(&entry.key)) && *of != Type::Text {
            reader.fail(entry.place, format!("expected {}", of.name(reader.rules.flat)));
        }
        let weight = reader.number(&entry.node, Dims::PLAIN, POSITIVE).unwrap_or(1.0);
        options.push((weight, Expr::constant(reader.symbol(&entry.key))));
    }
    if !options.iter().any(|option| option.0 > 0.0) {
        reader.fail(node.place, "a table of rolls needs a choice with a weight above 0");
    }
    Expr::Pick(birth.roll.unwrap_or(0), options.into())
}

fn read_nature(reader: &mut Reader, table: Table, context: &Context, of: &Type) -> Nature {
    let mut movers = table
        .0
        .entries()
        .iter()
        .filter(|entry| ["rate", "spring", "chase"].contains(&entry.key.as_str()));
    let Some(mover) = movers.find(|mover| !mover.node.is_off()) else { return Nature::Stored };
    if let Some(other) = movers.find(|other| !other.node.is_off()) {
        reader.fail(
            other.place,
            format!("a field has either a `{}` or a `{}`", mover.key, other.key),
        );
    }
    let (Type::Number(dims), None) = (of, table.get("list")) else {
        if *of != Type::Any {
            reader.fail(mover.place, format!("only a single number can have a `{}`", mover.key));
        }
        return Nature::Stored;
    };
    match mover.key.as_str() {
        "rate" if context.view => {
            reader.fail(mover.place, "a field that lives in the view cannot have a `rate`");
            Nature::Stored
        }
        "rate" => Nature::Rising(reader.formula(
            &mover.node,
            context,
            &Type::Number(dims.times(Dims::TIME, -1)),
        )),
        key => Nature::Following(animators::read_follower(reader, key, &mover.node, context, of)),
    }
}
