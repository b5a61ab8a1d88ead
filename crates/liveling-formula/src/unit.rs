//! Units of measure, and the dimensions that the checker tracks.

use std::f64::consts::{PI, TAU};

/// Powers of length, time and mass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dims(pub [i8; 3]);

impl Dims {
    pub const PLAIN: Self = Self([0, 0, 0]);
    pub const LENGTH: Self = Self([1, 0, 0]);
    pub const TIME: Self = Self([0, 1, 0]);
    pub const MASS: Self = Self([0, 0, 1]);
    pub const RATE: Self = Self([0, -1, 0]);
    pub const SPEED: Self = Self([1, -1, 0]);
    pub const ACCELERATION: Self = Self([1, -2, 0]);

    /// The dimensions that have a name in messages and in a field's `type`.
    pub const NAMED: [(&str, Self); 7] = [
        ("number", Self::PLAIN),
        ("length", Self::LENGTH),
        ("time", Self::TIME),
        ("mass", Self::MASS),
        ("rate", Self::RATE),
        ("speed", Self::SPEED),
        ("acceleration", Self::ACCELERATION),
    ];

    /// These dimensions multiplied by `other` to the given power.
    pub fn times(self, other: Self, power: i8) -> Self {
        Self([0, 1, 2].map(|i| self.0[i].saturating_add(other.0[i].saturating_mul(power))))
    }

    /// The square root, if every power is even.
    pub fn root(self) -> Option<Self> {
        self.0.iter().all(|power| power % 2 == 0).then(|| Self(self.0.map(|power| power / 2)))
    }

    /// The base unit as an author writes it, such as `m/s^2`. Empty for a plain number.
    pub fn unit(self, flat: bool) -> String {
        let bases = [if flat { "px" } else { "m" }, "s", "kg"];
        let mut text = String::new();
        for sign in [1, -1] {
            for (base, power) in bases.iter().zip(self.0).filter(|(_, p)| p.signum() == sign) {
                let joint = if sign < 0 { "/" } else { &"*"[..text.len().min(1)] };
                text += &match power.unsigned_abs() {
                    1 => format!("{joint}{base}"),
                    power => format!("{joint}{base}^{power}"),
                };
            }
        }
        text
    }
}

/// A number in base units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub amount: f64,
    pub dims: Dims,
    /// Whether its length was written in pixels, if it has a length.
    pub pixels: Option<bool>,
}

const UNITS: [(&str, f64, Dims); 18] = [
    ("m", 1.0, Dims::LENGTH),
    ("cm", 0.01, Dims::LENGTH),
    ("mm", 0.001, Dims::LENGTH),
    ("km", 1000.0, Dims::LENGTH),
    ("px", 1.0, Dims::LENGTH),
    ("s", 1.0, Dims::TIME),
    ("ms", 0.001, Dims::TIME),
    ("min", 60.0, Dims::TIME),
    ("h", 3600.0, Dims::TIME),
    ("day", 86_400.0, Dims::TIME),
    ("days", 86_400.0, Dims::TIME),
    ("Hz", 1.0, Dims::RATE),
    ("kg", 1.0, Dims::MASS),
    ("rad", 1.0, Dims::PLAIN),
    ("deg", PI / 180.0, Dims::PLAIN),
    ("turn", TAU, Dims::PLAIN),
    ("turns", TAU, Dims::PLAIN),
    ("%", 0.01, Dims::PLAIN),
];

impl Quantity {
    pub fn plain(amount: f64) -> Self {
        Self { amount, dims: Dims::PLAIN, pixels: None }
    }

    pub fn unit_names() -> impl Iterator<Item = &'static str> {
        UNITS.iter().map(|unit| unit.0)
    }

    /// This quantity times a unit to a power, or nothing if there is no such unit.
    pub fn in_unit(self, name: &str, power: i8) -> Option<Self> {
        let &(_, size, dims) = UNITS.iter().find(|unit| unit.0 == name)?;
        Some(Self {
            amount: self.amount * libm::pow(size, power.into()),
            dims: self.dims.times(dims, power),
            pixels: if dims == Dims::LENGTH { Some(name == "px") } else { self.pixels },
        })
    }
}
