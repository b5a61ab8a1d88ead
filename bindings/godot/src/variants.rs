//! Between Godot's values and liveling's.

use godot::prelude::*;
use liveling::{Argument, Id, Matrix};
use serde_json::Value;

pub fn id(number: i64) -> Id {
    Id::from_number(number as u64)
}

pub fn argument(value: &Variant) -> Result<Argument, String> {
    Ok(match value.get_type() {
        VariantType::NIL => Argument::None,
        VariantType::BOOL => value.to::<bool>().into(),
        VariantType::INT => (value.to::<i64>() as f64).into(),
        VariantType::FLOAT => value.to::<f64>().into(),
        VariantType::STRING | VariantType::STRING_NAME => value.to_string().into(),
        VariantType::VECTOR2 => value.to::<Vector2>().to_array().into(),
        VariantType::VECTOR3 => value.to::<Vector3>().to_array().into(),
        VariantType::COLOR => format!("#{}", value.to::<Color>().to_html_without_alpha()).into(),
        VariantType::PACKED_INT64_ARRAY => Argument::Vector(
            value.to::<PackedInt64Array>().as_slice().iter().map(|&it| it as f64).collect(),
        ),
        VariantType::ARRAY => Argument::List(
            value.to::<AnyArray>().iter_shared().map(|it| item(&it)).collect::<Result<_, _>>()?,
        ),
        VariantType::DICTIONARY => Argument::Table(named(&value.to(), item)?.into_iter().collect()),
        other => return Err(format!("a world takes no {other:?}")),
    })
}

/// Nothing that a world takes is nested deeper, and a collection may hold itself.
fn item(value: &Variant) -> Result<Argument, String> {
    let is_nested =
        |it: Variant| [VariantType::ARRAY, VariantType::DICTIONARY].contains(&it.get_type());
    match value.try_to::<AnyArray>() {
        Ok(items) if items.iter_shared().any(is_nested) => {
            Err("these lists are nested too deep".into())
        }
        Err(_) if value.get_type() == VariantType::DICTIONARY => {
            Err("a dictionary cannot be an item".into())
        }
        _ => argument(value),
    }
}

pub fn named(
    table: &AnyDictionary,
    read: fn(&Variant) -> Result<Argument, String>,
) -> Result<Vec<(String, Argument)>, String> {
    table
        .iter_shared()
        .map(|(name, value)| {
            Ok((name.to_string(), read(&value).map_err(|why| format!("`{name}`: {why}"))?))
        })
        .collect()
}

/// Whole numbers are ids and counts, so three that are not are a vector.
fn of_json(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(on) => on.to_variant(),
        Value::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap_or_default().to_variant(), |it| it.to_variant()),
        Value::String(text) => text.to_variant(),
        Value::Array(parts) if parts.len() == 3 && parts.iter().all(Value::is_f64) => {
            Vector3::from_array([0, 1, 2].map(|at| parts[at].as_f64().unwrap_or_default() as f32))
                .to_variant()
        }
        Value::Array(items) => items.iter().map(of_json).collect::<VarArray>().to_variant(),
        Value::Object(entries) => {
            let mut table = VarDictionary::new();
            entries.iter().for_each(|(name, value)| table.set(name.as_str(), &of_json(value)));
            table.to_variant()
        }
    }
}

/// As dictionaries, arrays and vectors.
pub fn plain(value: impl serde::Serialize) -> Variant {
    serde_json::to_value(value).map_or(Variant::nil(), |json| of_json(&json))
}

pub fn of_argument(value: Argument) -> Variant {
    match value {
        Argument::List(items) => {
            items.into_iter().map(of_argument).collect::<VarArray>().to_variant()
        }
        other => plain(other),
    }
}

pub fn transform(columns: Matrix) -> Transform3D {
    let [a, b, c, origin] = columns.map(|[x, y, z, _]| Vector3::new(x, y, z));
    Transform3D::from_cols(a, b, c, origin)
}

pub fn matrix(Transform3D { basis, origin }: Transform3D) -> Matrix {
    [(basis.col_a(), 0.0), (basis.col_b(), 0.0), (basis.col_c(), 0.0), (origin, 1.0)]
        .map(|(it, w)| [it.x, it.y, it.z, w])
}
