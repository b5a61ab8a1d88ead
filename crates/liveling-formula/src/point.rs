//! A point that may know its height, and how all three of its parts fit in one [`Value`].
//!
//! A vector along the ground is two `f32`s, neither large enough to set the top two bits of its
//! exponent. Those two bits mark a point with a height. Its x and z then take 23 bits each, in
//! steps of 2.5 mm, and its y takes a sign, 3 bits that choose a step, and 12 that count them.

use crate::Value;
use glam::Vec2;

const MARK: u64 = 0b11 << 61;
const PART_BITS: u32 = 23;
const STEPS_PER_METRE: f32 = 400.0;
/// In metres from the origin, which takes in any level. Further out a point has no height.
const FURTHEST: f32 = 10_200.0;
/// The steps of a height, in centimetres. It takes the finest of which it needs under 4,096.
const HEIGHT_STEPS: [f32; 8] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 250.0];

/// A place on the ground, or on one floor of a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Its x and z.
    pub at: Vec2,
    /// Its y. Only a world with a level has any point with one.
    pub height: Option<f32>,
}

impl Point {
    /// With this height, unless it has one.
    #[must_use]
    pub fn or_height(self, height: Option<f32>) -> Self {
        Self { height: self.height.or(height), ..self }
    }

    /// How far it is above another, or 0 unless both have a height.
    #[inline]
    pub fn above(self, other: Self) -> f32 {
        self.height.zip(other.height).map_or(0.0, |(own, other)| own - other)
    }

    #[inline]
    pub fn distance_squared(self, other: Self) -> f32 {
        self.at.distance_squared(other.at) + self.above(other) * self.above(other)
    }

    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        self.distance_squared(other).sqrt()
    }
}

impl From<Vec2> for Point {
    #[inline]
    fn from(at: Vec2) -> Self {
        Self { at, height: None }
    }
}

impl From<Point> for Value {
    #[inline]
    fn from(Point { at, height }: Point) -> Self {
        match height {
            Some(y) if [at.x, at.y, y].iter().all(|part| part.abs() <= FURTHEST) => pack(at, y),
            _ => at.into(),
        }
    }
}

fn pack(at: Vec2, y: f32) -> Value {
    let part =
        |metres: f32| (metres * STEPS_PER_METRE).round() as i64 as u64 & ((1 << PART_BITS) - 1);
    let counts = HEIGHT_STEPS.iter().map(|step| (y.abs() * 100.0 / step).round() as u64);
    let (count, step) = counts.zip(0_u64..).find(|&(count, _)| count < 1 << 12).unwrap_or_default();
    let sign = u64::from(y < 0.0 && count > 0) << 63;
    Value(
        sign | MARK
            | (step << 12 | count) << (2 * PART_BITS)
            | part(at.y) << PART_BITS
            | part(at.x),
    )
}

impl Value {
    /// The parts along the ground of any vector.
    #[inline]
    pub fn vector(self) -> Option<Vec2> {
        self.point().map(|point| point.at)
    }

    #[inline]
    pub fn point(self) -> Option<Point> {
        if self.0 & MARK != MARK {
            let part = |shift: u32| f32::from_bits((self.0 >> shift) as u32);
            return Some(Vec2::new(part(0), part(32)).into());
        }
        (!self.is_none()).then(|| self.unpack())
    }

    fn unpack(self) -> Point {
        let part = |index: u32| {
            ((self.0 << (64 - PART_BITS * (index + 1))) as i64 >> (64 - PART_BITS)) as f32
                / STEPS_PER_METRE
        };
        let height = self.0 >> (2 * PART_BITS);
        let metres = (height & 0xfff) as f32 * HEIGHT_STEPS[(height >> 12 & 7) as usize] / 100.0;
        Point {
            at: Vec2::new(part(0), part(1)),
            height: Some(if self.0 >> 63 == 1 { -metres } else { metres }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;

    #[test]
    fn a_point_comes_back_to_within_its_steps_and_then_stays_the_same() {
        for seed in 0..20_000 {
            let draw = |key: u64| {
                let dice = Dice::new(seed).with(key);
                (dice.unit() as f32 * 2.0 - 1.0) * [1.0, 40.0, 10_000.0][dice.with(0).below(3)]
            };
            let point = Point { at: Vec2::new(draw(1), draw(2)), height: Some(draw(3)) };
            let back = Value::from(point).point().unwrap();
            assert!(back.at.distance(point.at) < 0.004, "{point:?} {back:?}");
            assert!(
                back.above(point).abs() <= 0.0051_f32.max(draw(3).abs() / 3000.0),
                "{point:?} {back:?}"
            );
            assert!(Value::from(back).point().unwrap().distance(back) < 0.003);
            assert_eq!(Value::from(point.at * 9e4).point(), Some((point.at * 9e4).into()));
        }
        let exact = Point { at: Vec2::new(-3.1, 0.07), height: Some(2.95) };
        assert_eq!((Value::from(exact).point(), Value::NONE.point()), (Some(exact), None));
    }
}
