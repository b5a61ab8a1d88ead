//! What each operator does, for each pair of types that it takes.

use crate::{Dims, Operator, Type, Value};
use glam::Vec2;

type Binary = fn(Value, Value) -> Value;

fn vectors(left: Value, right: Value, work: fn(Vec2, Vec2) -> Vec2) -> Value {
    left.vector().zip(right.vector()).map(|(left, right)| work(left, right)).into()
}

fn scaled(vector: Value, by: f64) -> Value {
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
        (Equal, ..) => left.join(right).map(|_| ((|a, b| (a == b).into()) as Binary, Truth)),
        (Unequal, ..) => left.join(right).map(|_| ((|a, b| (a != b).into()) as Binary, Truth)),
        (Less | More | AtMost | AtLeast, Number(_) | Date, _) if left == right => numbers(Truth),
        (Add | Subtract, Number(_), _) if left == right => numbers(left.clone()),
        (Add | Subtract, Date, Number(Dims::TIME)) => numbers(Date),
        (Subtract, Date, Date) => numbers(Type::TIME),
        (Multiply, Number(ours), Number(theirs)) => numbers(Number(ours.times(*theirs, 1))),
        (Divide, Number(ours), Number(theirs)) => numbers(Number(ours.times(*theirs, -1))),
        (Power, Number(Dims::PLAIN), Number(Dims::PLAIN)) => numbers(Type::PLAIN),
        (Add, Vector(_), _) if left == right => {
            Some((|a, b| vectors(a, b, |a, b| a + b), left.clone()))
        }
        (Subtract, Vector(_), _) if left == right => {
            Some((|a, b| vectors(a, b, |a, b| a - b), left.clone()))
        }
        (Multiply, Vector(ours), Number(theirs)) => {
            Some((|vector, by| scaled(vector, by.raw()), Vector(ours.times(*theirs, 1))))
        }
        (Multiply, Number(ours), Vector(theirs)) => {
            Some((|by, vector| scaled(vector, by.raw()), Vector(ours.times(*theirs, 1))))
        }
        (Divide, Vector(ours), Number(theirs)) => {
            Some((|vector, by| scaled(vector, 1.0 / by.raw()), Vector(ours.times(*theirs, -1))))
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
