//! Picks items out of a run with no branch on the test, which a processor could not predict.

use super::prefetch;

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn ones(set: u64) -> Ones {
    Ones(set)
}

pub(crate) struct Ones(u64);

impl Ones {
    /// Those that are also in a set.
    #[inline(always)]
    pub fn among(self, set: u64) -> Self {
        Self(self.0 & set)
    }
}

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let place = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(place)
    }
}

/// The places of those that pass a test, among at most 64 items.
#[inline(always)]
pub(crate) fn passing<T>(items: &[T], test: impl Fn(&T) -> bool) -> Ones {
    let (mut set, mut at) = (0, 0);
    // The build for pages inlines little, so this uses no adapters.
    while at < items.len() {
        set |= u64::from(test(&items[at])) << at;
        at += 1;
    }
    Ones(set)
}

/// Calls `work` with the place of each item that passes a test, in order.
#[inline(always)]
pub(crate) fn select<T>(items: &[T], test: impl Fn(&T) -> bool, mut work: impl FnMut(usize)) {
    for (run, items) in items.chunks(64).enumerate() {
        prefetch::beyond(items, 256);
        passing(items, &test).for_each(|at| work(64 * run + at));
    }
}
