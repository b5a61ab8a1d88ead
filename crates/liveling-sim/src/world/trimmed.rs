//! A column that takes room only from the first row that has been written to the last.
//!
//! A world with a navmesh places all its things before its beings, so what only beings have costs
//! nothing for the furniture. A read is as quick as a list's, whose check of bounds it replaces.

use liveling_formula::{Row, Tick};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::{Index, IndexMut, Range};

/// Every other row has the default. It is stored as the plain list of all its rows.
#[derive(Clone, Default)]
pub struct Trimmed<T> {
    len: usize,
    first: usize,
    kept: Vec<T>,
    blank: T,
}

impl<T: Default> Trimmed<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Makes it so long, with the default in any new rows.
    pub fn resize(&mut self, len: usize) {
        self.len = len;
        self.kept.truncate(len.saturating_sub(self.first));
    }

    /// Gives a row the default. It may be one past the end.
    pub fn clear(&mut self, row: Row) {
        self.len = self.len.max(row.index() + 1);
        self.kept_mut(row).map(std::mem::take);
    }

    /// Nothing only if the row has the default, so this never takes more room.
    #[inline]
    pub fn kept_mut(&mut self, row: Row) -> Option<&mut T> {
        self.kept.get_mut(row.index().wrapping_sub(self.first))
    }

    /// All that may differ from the default.
    pub fn all_kept_mut(&mut self) -> &mut [T] {
        &mut self.kept
    }

    /// Those of these rows that take room, for bringing them into the cache.
    #[inline]
    pub fn kept(&self, rows: Range<usize>) -> &[T] {
        let place = |row: usize| row.saturating_sub(self.first).min(self.kept.len());
        &self.kept[place(rows.start)..place(rows.end)]
    }

    /// These rows, for writing. It grows if they go past its end.
    pub fn run_mut(&mut self, rows: Range<usize>) -> &mut [T] {
        if self.kept.is_empty() {
            self.first = rows.start;
        }
        // It takes more at the front than it must, since all the rest have to move.
        let front = match self.first.saturating_sub(rows.start) {
            0 => 0,
            least => least.max(self.kept.len() / 8).min(self.first),
        };
        self.first -= front;
        self.kept.resize_with(self.kept.len() + front, T::default);
        self.kept.rotate_right(front);
        self.kept.resize_with(self.kept.len().max(rows.end - self.first), T::default);
        self.len = self.len.max(rows.end);
        &mut self.kept[rows.start - self.first..rows.end - self.first]
    }

    #[cold]
    fn take_in(&mut self, row: Row) {
        self.run_mut(row.index()..row.index() + 1);
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len).map(|row| &self[Row::at(row)])
    }
}

impl<T> Index<Row> for Trimmed<T> {
    type Output = T;

    #[inline]
    fn index(&self, row: Row) -> &T {
        self.kept.get(row.index().wrapping_sub(self.first)).unwrap_or(&self.blank)
    }
}

impl<T: Default> IndexMut<Row> for Trimmed<T> {
    #[inline]
    fn index_mut(&mut self, row: Row) -> &mut T {
        if row.index().wrapping_sub(self.first) >= self.kept.len() {
            self.take_in(row);
        }
        &mut self.kept[row.index() - self.first]
    }
}

/// Tells the rows that need no room.
pub trait Blank: Default {
    /// Whether it is the default.
    fn is_blank(&self) -> bool;
}

impl<T> Blank for Option<T> {
    fn is_blank(&self) -> bool {
        self.is_none()
    }
}

impl Blank for u32 {
    fn is_blank(&self) -> bool {
        *self == 0
    }
}

impl Blank for Tick {
    fn is_blank(&self) -> bool {
        self.0 == 0
    }
}

impl<T: Blank> From<Vec<T>> for Trimmed<T> {
    fn from(mut all: Vec<T>) -> Self {
        let len = all.len();
        all.truncate(all.iter().rposition(|it| !it.is_blank()).map_or(0, |last| last + 1));
        let first = all.iter().take_while(|it| it.is_blank()).count();
        Self { len, first, kept: all.split_off(first), blank: T::default() }
    }
}

impl<T: Blank> FromIterator<T> for Trimmed<T> {
    fn from_iter<I: IntoIterator<Item = T>>(all: I) -> Self {
        Vec::from_iter(all).into()
    }
}

impl<T: Default + Serialize> Serialize for Trimmed<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}

impl<'de, T: Blank + Deserialize<'de>> Deserialize<'de> for Trimmed<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Vec::deserialize(from).map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use liveling_formula::Dice;

    #[test]
    fn it_reads_as_a_plain_list_and_keeps_little_beyond_what_was_written() {
        for seed in 0..50 {
            let (mut plain, mut column) = (vec![None; 1000], Trimmed::default());
            column.resize(plain.len());
            for turn in 0..200 {
                let dice = Dice::new(seed).with(turn);
                let (written, cleared) = (400 + dice.below(200), dice.with(0).below(1000));
                (plain[written], column[Row::at(written)]) = (Some(turn), Some(turn));
                plain[cleared] = None;
                column.clear(Row::at(cleared));
                assert!(column.iter().eq(&plain), "seed {seed}, turn {turn}");
            }
            let read_back = Trimmed::from(plain.clone());
            assert!(read_back.iter().eq(&plain));
            assert!(column.kept.len() <= 225 && read_back.kept.len() <= 200, "seed {seed}");
        }
    }
}
