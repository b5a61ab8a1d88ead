//! Splits work into chunks of rows, which follow from the size of the world and not from the number
//! of threads. No result depends on either.

use rayon::prelude::*;
use std::ops::Range;

/// Up to so many rows, handing work to other threads costs more than it saves.
const UNSHARED: usize = 4096;
/// Larger worlds have about so many chunks, so that threads finish together.
const CHUNKS: usize = 32;
/// The grid sorts a chunk at a time, which must fit in the cache.
pub(crate) const LARGEST_CHUNK: usize = 16_384;

/// Rows in one piece of work, in a world of so many.
pub(crate) fn chunk_size(rows: usize) -> usize {
    if rows <= UNSHARED { UNSHARED } else { (rows / CHUNKS).next_power_of_two().min(LARGEST_CHUNK) }
}

/// Runs `job` on each item with its index: on many threads, if there are `rows` enough to gain.
pub(crate) fn in_parallel<T: Send>(
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    rows: usize,
    job: impl Fn(usize, T) + Sync,
) {
    let (items, job) = (items.into_iter().enumerate(), |(index, item)| job(index, item));
    // A page has one thread, and should not download the code for more.
    if cfg!(target_family = "wasm") || rows <= UNSHARED {
        items.for_each(job);
    } else {
        items.par_bridge().for_each(job);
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
        let size = chunk_size(rows);
        self.0.resize_with(rows.div_ceil(size), Vec::new);
        in_parallel(&mut self.0, rows, |chunk, found| {
            // Neighbouring lists share a cache line, which two threads would pass to and fro.
            let mut own = std::mem::take(found);
            own.clear();
            job(chunk * size..rows.min((chunk + 1) * size), &mut own);
            *found = own;
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }

    pub fn chunks(&self) -> impl Iterator<Item = &[T]> {
        self.0.iter().map(Vec::as_slice)
    }
}
