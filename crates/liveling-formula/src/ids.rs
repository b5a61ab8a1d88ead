//! The numbers that name beings, kinds, fields and moments.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{BitAnd, BitOr, Index, IndexMut};

/// How many steps make a second.
pub const STEPS_PER_SECOND: u32 = 30;
/// The length of a step, in seconds.
pub const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;

/// Names a being or a thing. No other ever gets the same id in the same world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(u64);

impl Id {
    /// The id that [`Self::number`] gave.
    #[inline]
    pub fn from_number(number: u64) -> Self {
        Self(number)
    }

    /// As it appears in traces and events.
    #[inline]
    pub fn number(self) -> u64 {
        self.0
    }
}

/// What stands for the occupant of a row.
pub trait Occupant: Copy {
    fn row(self) -> Row;

    /// How many had that row before it.
    fn generation(self) -> u32;
}

impl Occupant for Id {
    #[inline]
    fn row(self) -> Row {
        Row(self.0 as u32)
    }

    #[inline]
    fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A place in every column of the state. It is used again after its occupant has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Row(pub u32);

impl Row {
    #[inline]
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// The id of its occupant of this generation.
    #[inline]
    pub fn id(self, generation: u32) -> Id {
        Id(u64::from(generation) << 32 | u64::from(self.0))
    }

    /// Sets this row of a column, which may be one past its end.
    #[inline]
    pub fn clear<T>(self, column: &mut Vec<T>, value: T) {
        match column.get_mut(self.index()) {
            Some(cell) => *cell = value,
            None => column.push(value),
        }
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<T> Index<Row> for Vec<T> {
    type Output = T;

    #[inline]
    fn index(&self, row: Row) -> &T {
        &self[row.index()]
    }
}

impl<T> IndexMut<Row> for Vec<T> {
    #[inline]
    fn index_mut(&mut self, row: Row) -> &mut T {
        &mut self[row.index()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FieldId(pub u16);

impl FieldId {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KindId(pub u8);

impl KindId {
    /// The kind of a row with no occupant.
    pub const VACANT: Self = Self(u8::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KindSet(u128);

impl KindSet {
    /// The most kinds that a world can have.
    pub const ROOM: usize = 128;
    pub const EMPTY: Self = Self(0);
    /// For testing membership only, since it has kinds that the world lacks.
    pub const ALL: Self = Self(u128::MAX);

    #[inline]
    pub fn of(kind: KindId) -> Self {
        Self(1u128.checked_shl(kind.0.into()).unwrap_or(0))
    }

    #[inline]
    pub fn contains(self, kind: KindId) -> bool {
        (kind.index() < Self::ROOM) & (self.0.wrapping_shr(kind.0.into()) as u8 & 1 == 1)
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = KindId> {
        std::iter::from_fn(move || {
            let kind = (!self.is_empty()).then(|| KindId(self.0.trailing_zeros() as u8));
            self.0 &= self.0.wrapping_sub(1);
            kind
        })
    }

    /// Membership by index, for loops over every row.
    #[inline]
    pub fn table(self) -> [bool; 256] {
        let mut table = [false; 256];
        self.iter().for_each(|kind| table[kind.index()] = true);
        table
    }
}

impl BitOr for KindSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for KindSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<KindId> for KindSet {
    #[inline]
    fn from_iter<T: IntoIterator<Item = KindId>>(kinds: T) -> Self {
        kinds.into_iter().fold(Self::EMPTY, |set, kind| set | Self::of(kind))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ActivityId(pub u16);

impl ActivityId {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A moment, as the number of steps taken before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u64);

impl Tick {
    pub const NEVER: Self = Self(u64::MAX);

    #[inline]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The first moment by which so many seconds have passed.
    #[inline]
    pub fn after(self, seconds: f64) -> Self {
        // Without the allowance, rounding error would turn some exact counts into one more.
        let steps = seconds * f64::from(STEPS_PER_SECOND) + (1.0 - 1e-4);
        Self(self.0.saturating_add(steps as u64))
    }

    /// In seconds, and 0 if `earlier` is later.
    #[inline]
    pub fn since(self, earlier: Self) -> f64 {
        self.0.saturating_sub(earlier.0) as f64 / f64::from(STEPS_PER_SECOND)
    }
}
