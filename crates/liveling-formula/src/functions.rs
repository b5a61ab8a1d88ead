//! The table of functions that depend only on their arguments and the dice.
//!
//! To add one, add a row. Functions that search the world are queries.

use crate::mulberry::mulberry32;
use crate::{Colour, Dice, Operation, Value, angle_of, direction_at, even_noise};
use glam::Vec2;
use std::f64::consts::TAU;

/// What a function takes or gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParamShape {
    /// A number with no unit.
    Plain,
    /// A number in a unit that every `Measure` and `Arrow` of the call shares.
    Measure,
    /// A vector in that shared unit.
    Arrow,
    /// A number in the square root of that unit.
    Root,
    Length,
    /// A point, or a being, which stands for its position.
    Point,
    /// A vector of length 1.
    Direction,
    Colour,
    Truth,
    /// What a host has registered.
    Stated(crate::HostType),
}

#[derive(Clone, Copy)]
pub enum Work {
    Pure(fn(&[Value]) -> Value),
    /// Of two arguments.
    Operation(Operation),
    /// Gives a new result for each being and step.
    Rolled(fn(Dice, &[Value]) -> Value),
    /// Likewise, between its two arguments. This gives the share of the way, from 0 to 1.
    Between(fn(Dice) -> f64),
    /// Depends on the world's seed alone.
    Seeded(fn(Dice, &[Value]) -> Value),
    /// A host's, by its place among those that the world uses.
    Hosted(u16),
}

/// Several may share a name; the first whose shapes fit is used.
pub struct Function<'a> {
    pub name: &'a str,
    pub params: &'a [(&'a str, ParamShape)],
    /// Those after this many are 0 when left out.
    pub required: usize,
    pub result: ParamShape,
    pub work: Work,
}

type Params = &'static [(&'static str, ParamShape)];

const fn pure(
    name: &'static str,
    params: Params,
    to: ParamShape,
    work: fn(&[Value]) -> Value,
) -> Function<'static> {
    Function { name, params, required: params.len(), result: to, work: Work::Pure(work) }
}

const fn rolled(
    name: &'static str,
    params: Params,
    result: ParamShape,
    work: fn(Dice, &[Value]) -> Value,
) -> Function<'static> {
    Function { name, params, required: params.len(), result, work: Work::Rolled(work) }
}

const fn of_two(
    name: &'static str,
    params: Params,
    result: ParamShape,
    work: Work,
) -> Function<'static> {
    Function { name, params, required: 2, result, work }
}

/// So far along the way from the first value to the second.
#[inline]
pub fn between(values: &[Value], share: f64) -> Value {
    (values[0].raw() + (values[1].raw() - values[0].raw()) * share).into()
}

fn offset(values: &[Value]) -> Option<Vec2> {
    Some(values[1].vector()? - values[0].vector()?)
}

fn mix_points(values: &[Value]) -> Value {
    let mix = |(from, to): (crate::Point, crate::Point)| {
        let share = values[2].single();
        let height = from.height.or(to.height).map(|height| height + to.above(from) * share);
        crate::Point { at: from.at + (to.at - from.at) * share, height }
    };
    values[0].point().zip(values[1].point()).map(mix).into()
}

fn smoothstep(values: &[Value]) -> Value {
    let [number, low, high] = [0, 1, 2].map(|index| values[index].raw());
    let share = ((number - low) / (high - low)).clamp(0.0, 1.0);
    (share * share * (3.0 - 2.0 * share)).into()
}

fn clamp(values: &[Value]) -> Value {
    let bounded = values[0].raw().max(values[1].raw()).min(values[2].raw());
    if values[0].is_none() { Value::NONE } else { bounded.into() }
}

fn seeded(values: &[Value]) -> Value {
    let [seed, nth] = [0, 1].map(|index| values[index].number() as i64 as u32);
    (f64::from(mulberry32(seed, nth)) / (1u64 << 32) as f64).into()
}

use ParamShape::{Arrow, Direction, Length, Measure, Plain, Point, Root, Truth};
const ONE: Params = &[("number", Plain)];
const MEASURE: Params = &[("number", Measure)];
const TWO: Params = &[("first", Measure), ("second", Measure)];
const RANGE: Params = &[("low", Measure), ("high", Measure)];
const BOUNDED: Params = &[("number", Measure), ("low", Measure), ("high", Measure)];
const ENDS: Params = &[("from", Point), ("to", Point)];

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    pure("abs", MEASURE, Measure, |v| v[0].raw().abs().into()),
    of_two("min", TWO, Measure, Work::Operation(Operation::Least)),
    of_two("max", TWO, Measure, Work::Operation(Operation::Greatest)),
    pure("clamp", BOUNDED, Measure, clamp),
    pure("mod", TWO, Measure, |v| v[0].raw().rem_euclid(v[1].raw()).into()),
    pure("floor", MEASURE, Measure, |v| v[0].raw().floor().into()),
    pure("round", MEASURE, Measure, |v| v[0].raw().round().into()),
    pure("sqrt", MEASURE, Root, |v| v[0].raw().sqrt().into()),
    pure("sin", ONE, Plain, |v| libm::sin(v[0].raw()).into()),
    pure("cos", ONE, Plain, |v| libm::cos(v[0].raw()).into()),
    pure("exp", ONE, Plain, |v| libm::exp(v[0].raw()).into()),
    pure("ln", ONE, Plain, |v| libm::log(v[0].raw()).into()),
    pure("smoothstep", BOUNDED, Plain, smoothstep),
    pure("mix", &[("from", Measure), ("to", Measure), ("share", Plain)], Measure, |v| between(v, v[2].raw())),
    pure("mix", &[("from", ParamShape::Colour), ("to", ParamShape::Colour), ("share", Plain)], ParamShape::Colour,
        |v| v[0].colour().mix(v[1].colour(), v[2].single()).into()),
    pure("mix", &[("from", Point), ("to", Point), ("share", Plain)], Point,
        mix_points),

    of_two("distance", ENDS, Length, Work::Operation(Operation::Distance)),
    pure("direction", ENDS, Direction, |v| offset(v).map(|by| by.normalize_or(Vec2::X)).into()),
    pure("direction", &[("angle", Plain)], Direction, |v| direction_at(v[0].single()).into()),
    pure("length", &[("vector", Arrow)], Measure, |v| v[0].point().map(|it| it.distance(crate::Point { at: Vec2::ZERO, height: Some(0.0) })).into()),
    pure("angle", &[("vector", Arrow)], Plain, |v| v[0].vector().map(angle_of).into()),
    pure("rotate", &[("vector", Arrow), ("by", Plain)], Arrow,
        |v| v[0].point().map(|it| crate::Point { at: direction_at(v[1].single()).rotate(it.at), ..it }).into()),
    pure("vector", &[("x", Measure), ("y", Measure)], Arrow, |v| Vec2::new(v[0].raw() as f32, v[1].raw() as f32).into()),

    pure("rgb", &[("red", Plain), ("green", Plain), ("blue", Plain)], ParamShape::Colour,
        |v| Colour::from_unit([0, 1, 2].map(|index| v[index].single() / 255.0)).into()),
    Function {
        required: 1,
        ..pure("shift", &[("colour", ParamShape::Colour), ("hue", Plain), ("saturation", Plain), ("lightness", Plain)], ParamShape::Colour,
            |v| v[0].colour().shift([(v[1].number() / TAU) as f32, v[2].single(), v[3].single()]).into())
    },

    pure("seeded", &[("seed", Plain), ("nth", Plain)], Plain, seeded),
    of_two("roll", RANGE, Measure, Work::Between(Dice::unit)),
    of_two("bell", RANGE, Measure, Work::Between(|dice| (0..3).map(|draw| dice.with(draw).unit()).sum::<f64>() / 3.0)),
    rolled("whole", &[("low", Plain), ("high", Plain)], Plain,
        |dice, v| (v[0].raw().ceil() + (dice.unit() * (v[1].raw().floor() - v[0].raw().ceil() + 1.0)).floor()).into()),
    rolled("chance", &[("probability", Plain)], Truth, |dice, v| (dice.unit() < v[0].raw()).into()),
    Function {
        name: "noise", params: &[("x", Plain), ("y", Plain), ("z", Plain)], required: 1, result: Plain,
        work: Work::Seeded(|dice, v| even_noise(dice, [0, 1, 2].map(|index| v[index].number())).into()),
    },
];
