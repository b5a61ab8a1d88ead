//! What each operator does, for each pair of types that it takes.

use crate::{Dims, Expr, Operator, Point, Type, Value};

/// What makes one value of two. The usual ones have names, so that they can be worked out in line and
/// their results can be bounded.
#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Least,
    Greatest,
    Less,
    More,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
    /// Between two points.
    Distance,
    Other(fn(Value, Value) -> Value),
}

impl Operation {
    #[inline]
    pub fn apply(self, left: Value, right: Value) -> Value {
        let (one, other) = (left.raw(), right.raw());
        match self {
            Self::Add => (one + other).into(),
            Self::Subtract => (one - other).into(),
            Self::Multiply => (one * other).into(),
            Self::Divide => (one / other).into(),
            Self::Least => one.min(other).into(),
            Self::Greatest => one.max(other).into(),
            Self::Less => (one < other).into(),
            Self::More => (one > other).into(),
            Self::AtMost => (one <= other).into(),
            Self::AtLeast => (one >= other).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Distance => distance(left, right),
            Self::Other(work) => work(left, right),
        }
    }
}

fn distance(from: Value, to: Value) -> Value {
    from.point().zip(to.point()).map(|(from, to)| to.distance(from)).into()
}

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

fn numeric(operator: Operator) -> Option<Operation> {
    Some(match operator {
        Operator::Add => Operation::Add,
        Operator::Subtract => Operation::Subtract,
        Operator::Multiply => Operation::Multiply,
        Operator::Divide => Operation::Divide,
        Operator::Power => {
            Operation::Other(|left, right| libm::pow(left.raw(), right.raw()).into())
        }
        Operator::Less => Operation::Less,
        Operator::More => Operation::More,
        Operator::AtMost => Operation::AtMost,
        Operator::AtLeast => Operation::AtLeast,
        _ => return None,
    })
}

/// The work and the result's type, if the operator takes these types.
pub fn operation(operator: Operator, left: &Type, right: &Type) -> Option<(Operation, Type)> {
    use Operator::*;
    use Type::{Date, Number, Truth, Vector};
    let numbers = |result| Some((numeric(operator)?, result));
    let vectors = |work, result| Some((Operation::Other(work), result));
    match (operator, left, right) {
        (Equal, Vector(_), _) if left == right => vectors(|a, b| coincide(a, b).into(), Truth),
        (Unequal, Vector(_), _) if left == right => vectors(|a, b| (!coincide(a, b)).into(), Truth),
        (Equal, ..) => left.join(right).map(|_| (Operation::Equal, Truth)),
        (Unequal, ..) => left.join(right).map(|_| (Operation::Unequal, Truth)),
        (Less | More | AtMost | AtLeast, Number(_) | Date, _) if left == right => numbers(Truth),
        (Add | Subtract, Number(_), _) if left == right => numbers(left.clone()),
        (Add | Subtract, Date, Number(Dims::TIME)) => numbers(Date),
        (Subtract, Date, Date) => numbers(Type::TIME),
        (Multiply, Number(ours), Number(theirs)) => numbers(Number(ours.times(*theirs, 1))),
        (Divide, Number(ours), Number(theirs)) => numbers(Number(ours.times(*theirs, -1))),
        (Power, Number(Dims::PLAIN), Number(Dims::PLAIN)) => numbers(Type::PLAIN),
        (Add, Vector(_), _) if left == right => vectors(add, left.clone()),
        (Subtract, Vector(_), _) if left == right => vectors(subtract, left.clone()),
        (Multiply, Vector(_), Number(Dims::PLAIN)) => {
            vectors(|a, by| scaled(a, by.raw()), left.clone())
        }
        (Multiply, Number(Dims::PLAIN), Vector(_)) => {
            vectors(|by, a| scaled(a, by.raw()), right.clone())
        }
        (Divide, Vector(_), Number(Dims::PLAIN)) => {
            vectors(|a, by| scaled(a, 1.0 / by.raw()), left.clone())
        }
        (Multiply, Vector(ours), Number(theirs)) => {
            vectors(|vector, by| converted(vector, by.raw()), Vector(ours.times(*theirs, 1)))
        }
        (Multiply, Number(ours), Vector(theirs)) => {
            vectors(|by, vector| converted(vector, by.raw()), Vector(ours.times(*theirs, 1)))
        }
        (Divide, Vector(ours), Number(theirs)) => {
            vectors(|vector, by| converted(vector, 1.0 / by.raw()), Vector(ours.times(*theirs, -1)))
        }
        _ => None,
    }
}

/// What a leading minus makes of a formula of this type.
pub fn negation(formula: Expr, of: &Type) -> Option<Expr> {
    match of {
        Type::Number(_) | Type::Any => {
            Some(Expr::operate(Operation::Subtract, Expr::Const(Value::ZERO), formula))
        }
        Type::Vector(_) => Some(Expr::call(|values| scaled(values[0], -1.0), vec![formula])),
        _ => None,
    }
}
