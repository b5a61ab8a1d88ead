//! Splits work into chunks of rows, which follow from the size of the world and not from the number
//! of threads. No result depends on either.

use rayon::prelude::*;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Up to so many rows, handing work to other threads costs more than it saves.
const UNSHARED: usize = 4096;
/// Larger worlds have about so many chunks, so that threads finish together.
const CHUNKS: usize = 64;
/// The grid sorts a chunk at a time, which must fit in the cache.
pub(crate) const LARGEST_CHUNK: usize = 16_384;

/// Rows in one piece of work, among so many.
pub(crate) fn chunk_size(rows: usize) -> usize {
    if rows <= UNSHARED { UNSHARED } else { (rows / CHUNKS).next_power_of_two().min(LARGEST_CHUNK) }
}

/// How many other threads so many rows can keep busy. A page has none, and should not download the
/// code for more.
#[inline(always)]
pub(super) fn helpers(rows: usize) -> usize {
    let is_alone = cfg!(target_family = "wasm") || rows <= UNSHARED;
    if is_alone { 0 } else { (rayon::current_num_threads() - 1).min(rows / UNSHARED) }
}

#[inline(always)]
pub(crate) fn is_shared(rows: usize) -> bool {
    helpers(rows) > 0
}

/// Runs `job` on each item with its index: on many threads, if there are `rows` enough to gain.
pub(crate) fn in_parallel<T: Send>(
    items: impl IntoIterator<Item = T>,
    rows: usize,
    job: impl Fn(usize, T) + Sync,
) {
    let (items, job) = (items.into_iter().enumerate(), |(index, item)| job(index, item));
    if is_shared(rows) {
        // Halving the list gives each thread much the same part of the world in every stage and
        // step, so that part stays in its own cache.
        items.collect::<Vec<_>>().into_par_iter().with_max_len(1).for_each(job);
    } else {
        items.for_each(job);
    }
}

/// Runs `main`, and `aside` on another thread meanwhile or on this one afterwards.
pub(crate) fn alongside(rows: usize, main: impl FnOnce(), aside: impl FnOnce() + Send) {
    if is_shared(rows) {
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| aside());
            main();
        });
    } else {
        main();
        aside();
    }
}

/// Room to work in, of which there comes to be one for each thread. What a job leaves in it must
/// have no bearing on the next.
#[derive(Default)]
pub struct ScratchPool<T>(Mutex<Vec<T>>);

impl<T: Default> ScratchPool<T> {
    pub fn with(&self, job: impl FnOnce(&mut T)) {
        let spares = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = spares().pop().unwrap_or_default();
        job(&mut scratch);
        spares().push(scratch);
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
        self.gather_among(rows, rows, job);
    }

    /// The same, where the job has work for only about so `many` of them.
    pub fn gather_among(
        &mut self,
        rows: usize,
        many: usize,
        job: impl Fn(Range<usize>, &mut Vec<T>) + Sync,
    ) {
        let size = chunk_size(rows);
        self.0.resize_with(rows.div_ceil(size), Vec::new);
        in_parallel(&mut self.0, many, |chunk, found| {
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
