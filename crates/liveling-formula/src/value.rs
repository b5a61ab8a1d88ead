//! A value of any type, in 64 bits. Types are checked when a world loads, so none is stored.

use crate::{Colour, Id};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A number past this is no value at all, which keeps infinities out of a world.
const LARGEST_NUMBER: f64 = 1e15;
/// Likewise for each part of a vector.
const LARGEST_PART: f32 = 1e9;

/// A piece of text, by its place in the world's list of texts.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Symbol(pub u32);

impl Symbol {
    /// The empty text.
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Equal values have equal bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value(pub u64);

impl Value {
    /// The missing value of every type. As a number it is a NaN, so arithmetic passes it on and
    /// every ordering with it is false.
    pub const NONE: Self = Self(u64::MAX);
    /// Zero, false, the origin, black and the empty text.
    pub const ZERO: Self = Self(0);

    #[inline]
    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        if self.is_none() { other } else { self }
    }

    /// The number, or NaN for none.
    #[inline]
    pub fn raw(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// The number, or 0 for none.
    #[inline]
    pub fn number(self) -> f64 {
        self.or(Self::ZERO).raw()
    }

    /// The number in single precision, or 0 for none.
    #[inline]
    pub fn single(self) -> f32 {
        self.number() as f32
    }

    #[inline]
    pub fn truth(self) -> bool {
        self.0 == 1
    }

    /// The reference, which may have outlived its being.
    #[inline]
    pub fn id(self) -> Option<Id> {
        (!self.is_none()).then(|| Id::from_number(self.0))
    }

    #[inline]
    pub fn colour(self) -> Colour {
        let [red, green, blue, ..] = self.or(Self::ZERO).0.to_le_bytes();
        Colour([red, green, blue])
    }

    #[inline]
    pub fn symbol(self) -> Symbol {
        Symbol(self.or(Self::ZERO).0 as u32)
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(number: f64) -> Self {
        // Adding zero turns -0 into 0.
        if number.abs() <= LARGEST_NUMBER { Self((number + 0.0).to_bits()) } else { Self::NONE }
    }
}

impl From<f32> for Value {
    #[inline]
    fn from(number: f32) -> Self {
        f64::from(number).into()
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Self {
        Self(truth.into())
    }
}

impl From<Vec2> for Value {
    #[inline]
    fn from(vector: Vec2) -> Self {
        if !(vector.x.abs() <= LARGEST_PART && vector.y.abs() <= LARGEST_PART) {
            return Self::NONE;
        }
        let bits = |part: f32| u64::from((part + 0.0).to_bits());
        Self(bits(vector.x) | bits(vector.y) << 32)
    }
}

impl From<Id> for Value {
    #[inline]
    fn from(id: Id) -> Self {
        Self(id.number())
    }
}

impl From<Colour> for Value {
    #[inline]
    fn from(Colour([red, green, blue]): Colour) -> Self {
        Self(u32::from_le_bytes([red, green, blue, 0]).into())
    }
}

impl From<Symbol> for Value {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        Self(symbol.0.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::NONE, Into::into)
    }
}
