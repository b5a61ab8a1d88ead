//! A stable sort for code that is not hot.
//!
//! The standard library's compiles to some 5 KB for each place that calls it, and the engine for
//! pages is downloaded. This one sorts indices, so that all callers share the code.

use std::cmp::Ordering;

/// As `sort_by` and `sort_by_cached_key`, with the same results.
pub trait Order<T> {
    /// By a comparison of two.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// By a key, which is worked out once for each.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sources(self.len(), &|one, other| compare(&self[one], &self[other]));
        arrange(sources, &mut |one, other| self.swap(one, other));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        let sources = sources(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
        arrange(sources, &mut |one, other| self.swap(one, other));
    }
}

/// For each place, where the item that belongs there is now.
fn sources(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<_> = (0..count).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    sources
}

/// Follows each cycle of the permutation once.
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_agrees_with_a_stable_sort(items in prop::collection::vec((0..9_u8, any::<u8>()), 0..80)) {
            let [mut wanted, mut compared, mut keyed] = [(); 3].map(|()| items.clone());
            wanted.sort_by_key(|item| item.0);
            compared.order_by(|one, other| one.0.cmp(&other.0));
            keyed.order_by_key(|item| item.0);
            prop_assert_eq!([&compared, &keyed], [&wanted; 2]);
        }
    }
}
