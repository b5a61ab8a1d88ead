//! What each operator does, for each pair of types that it takes.

use crate::{Dims, Operator, Point, Type, Value};

type Binary = fn(Value, Value) -> Value;

/// A vector with no height is level, so it moves a point along that point's floor.
fn add(left: Value, right: Value) -> Value {
    let sum = |(left, right): (Point, Point)| {
        let height = [left.height, right.height].into_iter().flatten().reduce(|a, b| a + b);
        Point { at: left.at + right.at, height }
    };
    left.point().zip(right.point()).map(sum).into()
}

fn subtract(left: Value, right: Value) -> Value {
    let difference = |(left, right): (Point, Point)| Point {
        at: left.at - right.at,
        height: left.height.map(|height| height - right.height.unwrap_or(0.0)),
    };
    left.point().zip(right.point()).map(difference).into()
}

/// A point with no height is the same as one on any floor.
fn coincide(left: Value, right: Value) -> bool {
    let on_floor = |value: Value, other: Value| {
        value.point().map(|it| Value::from(it.or_height(other.point().and_then(|it| it.height))))
    };
    on_floor(left, right) == on_floor(right, left)
}

fn scaled(vector: Value, by: f64) -> Value {
    let scale =
        |it: Point| Point { at: it.at * by as f32, height: it.height.map(|y| y * by as f32) };
    vector.point().map(scale).into()
}

/// Only a point has a height, so a vector that changes its unit is taken along the ground.
fn converted(vector: Value, by: f64) -> Value {
    vector.vector().map(|vector| vector * by as f32).into()
}

fn numeric(operator: Operator) -> Option<Binary> {
    Some(match operator {
        Operator::Add => |left, right| (left.raw() + right.raw()).into(),
        Operator::Subtract => |left, right| (left.raw() - right.raw()).into(),
        Operator::Multiply => |left, right| (left.raw() * right.raw()).into(),
        Operator::Divide => |left, right| (left.raw() / right.raw()).into(),
        Operator::Power => |left, right| libm::pow(left.raw(), right.raw()).into(),
        Operator::Less => |left, right| (left.raw() < right.raw()).into(),
        Operator::More => |left, right| (left.raw() > right.raw()).into(),
        Operator::AtMost => |left, right| (left.raw() <= right.raw()).into(),
        Operator::AtLeast => |left, right| (left.raw() >= right.raw()).into(),
        _ => return None,
    })
}

/// The work and the result's type, if the operator takes these types.
pub fn operation(operator: Operator, left: &Type, right: &Type) -> Option<(Binary, Type)> {
    use Operator::*;
    use Type::{Date, Number, Truth, Vector};
    let numbers = |result| Some((numeric(operator)?, result));
    match (operator, left, right) {
        (Equal, Vector(_), _) if left == right => Some((|a, b| coincide(a, b).into(), Truth)),
        (Unequal, Vector(_), _) if left == right => Some((|a, b| (!coincide(a, b)).into(), Truth)),
        (Equal, ..) => left.join(right).map(|_| ((|a, b| (a == b).into()) as Binary, Truth)),
        (Unequal, ..) => left.join(right).map(|_| ((|a, b| (a != b).into()) as Binary, Truth)),
        (Less | More | AtMost | AtLeast, Number(_) | Date, _) if left == right => numbers(Truth),
        (Add | Subtract, Number(_), _) if left == right => numbers(left.clone()),
        (Add | Subtract, Date, Number(Dims::TIME)) => numbers(Date),
        (Subtract, Date, Date) => numbers(Type::TIME),
        (Multiply, Number(ours), Number(theirs)) => numbers(Number(ours.times(*theirs, 1))),
        (Divide, Number(ours), Number(theirs)) => numbers(Number(ours.times(*theirs, -1))),
        (Power, Number(Dims::PLAIN), Number(Dims::PLAIN)) => numbers(Type::PLAIN),
        (Add, Vector(_), _) if left == right => Some((add, left.clone())),
        (Subtract, Vector(_), _) if left == right => Some((subtract, left.clone())),
        (Multiply, Vector(_), Number(Dims::PLAIN)) => {
            Some((|a, by| scaled(a, by.raw()), left.clone()))
        }
        (Multiply, Number(Dims::PLAIN), Vector(_)) => {
            Some((|by, a| scaled(a, by.raw()), right.clone()))
        }
        (Divide, Vector(_), Number(Dims::PLAIN)) => {
            Some((|a, by| scaled(a, 1.0 / by.raw()), left.clone()))
        }
        (Multiply, Vector(ours), Number(theirs)) => {
            Some((|vector, by| converted(vector, by.raw()), Vector(ours.times(*theirs, 1))))
        }
        (Multiply, Number(ours), Vector(theirs)) => {
            Some((|by, vector| converted(vector, by.raw()), Vector(ours.times(*theirs, 1))))
        }
        (Divide, Vector(ours), Number(theirs)) => {
            Some((|vector, by| converted(vector, 1.0 / by.raw()), Vector(ours.times(*theirs, -1))))
        }
        _ => None,
    }
}

/// What a leading minus does to this type.
pub fn negation(of: &Type) -> Option<fn(&[Value]) -> Value> {
    match of {
        Type::Number(_) | Type::Any => Some(|values| (-values[0].raw()).into()),
        Type::Vector(_) => Some(|values| scaled(values[0], -1.0)),
        _ => None,
    }
}
