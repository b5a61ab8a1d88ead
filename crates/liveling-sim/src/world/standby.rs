//! Keeps idle threads awake through a step.
//!
//! Rayon's threads go to sleep in the short serial stretches between stages, and waking one takes
//! about as long as a small stage does.

use super::parallel::{helpers, is_shared};
use std::cell::Cell;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// A thread that has had no work for so long sleeps after all.
const PATIENCE: Duration = Duration::from_millis(1);

thread_local! {
    /// Whether this thread is stepping a world or standing by. Waiting here again would hold that up.
    static IS_ENGAGED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `step`, for a world of so many rows, with other threads looking for work until it ends.
pub(crate) fn with_standby(rows: usize, step: impl FnOnce()) {
    if !is_shared(rows) {
        return step();
    }
    let running = Arc::new(());
    for _ in 0..helpers(rows) {
        let running = Arc::downgrade(&running);
        rayon::spawn(move || {
            if !IS_ENGAGED.get() {
                engaged(|| stand_by(&running));
            }
        });
    }
    engaged(step);
}

fn engaged(work: impl FnOnce()) {
    let was = IS_ENGAGED.replace(true);
    work();
    IS_ENGAGED.set(was);
}

#[expect(clippy::disallowed_methods, reason = "no result depends on how long a thread waits")]
fn stand_by(running: &Weak<()>) {
    let mut last_work = Instant::now();
    while running.strong_count() > 0 && last_work.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(rayon::Yield::Executed) => last_work = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
}
