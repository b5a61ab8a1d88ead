//! Brings rows into the cache before they are worked on.
//!
//! In a large world, a being that wakes has not been looked at for some steps, and its task and its
//! fields are each in a different place in main memory. Reads that depend on nothing wait side by
//! side, where the branches of a mind would wait for one after another.

use super::World;
use liveling_formula::Row;
use std::hint::black_box;
use std::ops::Range;

/// So many rows are fetched together.
pub(crate) const BATCH: usize = 32;
/// A world of up to so many rows stays in the cache by itself.
const CACHED: usize = 8192;

/// Whether a world is large enough to gain.
#[inline]
pub(crate) fn is_needed(world: &World) -> bool {
    world.state.len() > CACHED
}

/// Calls `work` with the rows of a range that pass a test, a few at a time. It does not branch on
/// the test, which a processor cannot predict.
#[inline]
pub(crate) fn select(
    rows: Range<usize>,
    test: impl Fn(usize) -> bool,
    mut work: impl FnMut(&[Row]),
) {
    let (mut batch, mut count) = ([Row(0); BATCH], 0);
    for row in rows {
        batch[count % BATCH] = Row::at(row);
        count += usize::from(test(row));
        if count == BATCH {
            work(&batch);
            count = 0;
        }
    }
    work(&batch[..count]);
}

/// What running these rows' steps will read.
#[inline]
pub(crate) fn tasks(world: &World, rows: impl Iterator<Item = Row>) {
    let (state, mut sum) = (&world.state, 0);
    for row in rows.take_while(|_| is_needed(world)) {
        if let Some(task) = &state.minds.task[row] {
            sum ^= task.rethink.0 ^ (task.locals.len() ^ task.marks.len()) as u64;
        }
        sum ^= u64::from(state.company.place[row].unwrap_or(0));
        sum ^= u64::from(state.rows.generation[row] ^ state.rows.patch[row]);
        sum ^= u64::from(state.motion.intent[row].pace.to_bits());
    }
    black_box(sum);
}

/// What weighing this row's options will read.
pub(crate) fn fields(world: &World, row: Row) {
    if is_needed(world) {
        let cells = |field: &liveling_formula::FieldId| world.state.fields[field.index()].of(row);
        let own = world.kind(row).rolls.iter().filter_map(|field| cells(field).first());
        let bonds = world.bonds(row).iter().map(|bond| bond.touched.0);
        black_box(own.map(|cell| cell.0).chain(bonds).fold(0, |sum, it| sum ^ it));
    }
}
