//! Splits work into pieces of a fixed size, so that the number of threads changes nothing.

use rayon::prelude::*;
use std::ops::Range;

/// Rows in one piece of work.
pub(crate) const CHUNK: usize = 8192;

/// Runs `job` on each item with its index: on many threads, if there are `rows` enough to gain.
pub(crate) fn in_parallel<T: Send>(
    items: &mut [T],
    rows: usize,
    job: impl Fn(usize, &mut T) + Sync,
) {
    if rows <= CHUNK {
        items.iter_mut().enumerate().for_each(|(index, item)| job(index, item));
    } else {
        items.par_iter_mut().enumerate().for_each(|(index, item)| job(index, item));
    }
}

/// Results gathered in parallel and read in order. It keeps its memory from step to step.
pub struct ChunkBuffers<T>(Vec<Vec<T>>);

impl<T> Default for ChunkBuffers<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Send> ChunkBuffers<T> {
    /// Runs `job` on each chunk of `0..rows`.
    pub fn gather(&mut self, rows: usize, job: impl Fn(Range<usize>, &mut Vec<T>) + Sync) {
        self.0.resize_with(rows.div_ceil(CHUNK), Vec::new);
        in_parallel(&mut self.0, rows, |chunk, found| {
            found.clear();
            job(chunk * CHUNK..rows.min((chunk + 1) * CHUNK), found);
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }
}
