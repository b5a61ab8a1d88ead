//! Who belongs to each patch, by kind, in row order.

use liveling_formula::{KindId, KindSet, Row};
use smallvec::SmallVec;

/// A longer run is cut in two.
const LONGEST_RUN: usize = 1024;

/// Rows in order. They are kept in runs, so that one comes or goes without moving all the rest.
#[derive(Clone, Default)]
pub struct SortedRows {
    /// None is empty, unless it is the only one.
    runs: SmallVec<[Vec<Row>; 1]>,
    count: usize,
}

impl SortedRows {
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Row> {
        self.runs.iter().flatten().copied()
    }

    /// The run that has a row or would take it, and its place there.
    fn locate(&self, row: Row) -> Option<(usize, Result<usize, usize>)> {
        let later = self.runs.get(1..)?;
        let run = later.partition_point(|run| run[0] <= row);
        Some((run, self.runs[run].binary_search(&row)))
    }

    fn insert(&mut self, row: Row) {
        self.count += 1;
        let Some((run, Ok(at) | Err(at))) = self.locate(row) else {
            return self.runs.push(vec![row]);
        };
        self.runs[run].insert(at, row);
        if self.runs[run].len() > LONGEST_RUN {
            let half = self.runs[run].split_off(LONGEST_RUN / 2);
            self.runs.insert(run + 1, half);
        }
    }

    fn remove(&mut self, row: Row) {
        let Some((run, Ok(at))) = self.locate(row) else { return };
        self.runs[run].remove(at);
        self.count -= 1;
        if self.runs[run].is_empty() && self.runs.len() > 1 {
            self.runs.remove(run);
        }
    }
}

#[derive(Default)]
pub struct KindIndex {
    kinds: usize,
    lists: Vec<SortedRows>,
}

impl KindIndex {
    pub fn new(patches: u32, kinds: usize) -> Self {
        Self { kinds, lists: vec![SortedRows::default(); patches as usize * kinds] }
    }

    fn place(&self, patch: u32, kind: KindId) -> usize {
        patch as usize * self.kinds + kind.index()
    }

    pub fn of(&self, patch: u32, kind: KindId) -> &SortedRows {
        &self.lists[self.place(patch, kind)]
    }

    fn runs(&self, patch: u32, kinds: KindSet) -> impl Iterator<Item = &Vec<Row>> {
        kinds.iter().flat_map(move |kind| &self.of(patch, kind).runs)
    }

    pub fn among(&self, patch: u32, kinds: KindSet) -> impl Iterator<Item = Row> {
        self.runs(patch, kinds).flatten().copied()
    }

    pub fn count(&self, patch: u32, kinds: KindSet) -> usize {
        kinds.iter().map(|kind| self.of(patch, kind).len()).sum()
    }

    /// Whether a row is [`among`](Self::among) these.
    pub fn has(&self, patch: u32, kinds: KindSet, row: Row) -> bool {
        kinds.iter().any(|kind| matches!(self.of(patch, kind).locate(row), Some((_, Ok(_)))))
    }

    /// The one at a place among them, if one row is left out.
    pub fn nth(
        &self,
        patch: u32,
        kinds: KindSet,
        but: Option<Row>,
        mut place: usize,
    ) -> Option<Row> {
        for run in self.runs(patch, kinds) {
            let gap = but.and_then(|row| run.binary_search(&row).ok());
            match place.checked_sub(run.len() - usize::from(gap.is_some())) {
                Some(rest) => place = rest,
                None => return Some(run[place + usize::from(gap.is_some_and(|it| it <= place))]),
            }
        }
        None
    }

    pub fn insert(&mut self, patch: u32, kind: KindId, row: Row) {
        let place = self.place(patch, kind);
        self.lists[place].insert(row);
    }

    pub fn remove(&mut self, patch: u32, kind: KindId, row: Row) {
        let place = self.place(patch, kind);
        self.lists[place].remove(row);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use liveling_formula::Dice;
    use std::collections::BTreeSet;

    #[test]
    fn it_has_in_order_those_who_have_come_and_not_gone() {
        let (mut index, mut known) = (KindIndex::new(1, 1), BTreeSet::new());
        let (kind, kinds) = (KindId(0), KindSet::of(KindId(0)));
        for turn in 0..90_000 {
            let (dice, is_filling) = (Dice::new(turn), turn % 45_000 < 8000);
            let row = Row::at(dice.below(4000));
            if is_filling && known.insert(row) {
                index.insert(0, kind, row);
            } else if !is_filling && known.remove(&row) {
                index.remove(0, kind, row);
            }
            if turn % 500 == 0 {
                let (but, place) = (Row::at(dice.with(1).below(4000)), dice.with(2).below(3000));
                assert!(index.among(0, kinds).eq(known.iter().copied()));
                assert_eq!(index.count(0, kinds), known.len());
                assert_eq!(index.has(0, kinds, but), known.contains(&but));
                let rest = known.iter().copied().filter(|&it| it != but).nth(place);
                assert_eq!(index.nth(0, kinds, Some(but), place), rest);
            }
        }
    }
}
