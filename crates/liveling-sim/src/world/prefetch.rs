//! Brings rows into the cache before they are worked on.
//!
//! In a large world, a being that wakes has not been looked at for some steps, and its task and its
//! fields are each in a different place in main memory. They are asked for while the beings before
//! it are at work: first the columns, and then what those point to.

use super::World;
use crate::motion::{Aim, Goal};
use liveling_formula::{Occupant, Row};
use liveling_nav::NavMesh;
use std::ops::Range;

/// A world of up to so many rows stays in the cache by itself.
const CACHED: usize = 4096;
/// In bytes.
const LINE: usize = 64;

/// Whether a world is large enough to gain. A page has no instruction for it.
#[inline]
pub(crate) fn is_needed(world: &World) -> bool {
    !cfg!(target_family = "wasm") && world.state.len() > CACHED
}

/// Asks for as many items as these, so many places after them. That may be past the end of their list.
#[inline(always)]
pub(crate) fn beyond<T>(items: &[T], places: usize) {
    let (start, mut offset) = (items.as_ptr().wrapping_add(places).cast::<u8>(), 0);
    while offset < size_of_val(items) && !cfg!(target_family = "wasm") {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
        offset += LINE;
    }
}

/// Asks for so many lines of the cache, from a place in a list or past its end.
#[inline(always)]
pub(crate) fn lines<T, const COUNT: usize>(items: &[T], place: usize) {
    let start = items.as_ptr().wrapping_add(place).cast::<u8>();
    for line in 0..if cfg!(target_family = "wasm") { 0 } else { COUNT } {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(line * LINE));
    }
}

/// Asks for all of a list.
#[inline(always)]
pub(crate) fn all<T>(items: &[T]) {
    beyond(items, 0);
    if let Some(last) = items.last().filter(|_| size_of_val(items) > align_of::<T>()) {
        let end = std::ptr::from_ref(last).wrapping_add(1).cast::<u8>();
        branches::prefetch_read_data::<u8, 0>(end.wrapping_sub(1));
    }
}

#[inline(always)]
pub(crate) fn fetch<T>(item: &T) {
    all(std::slice::from_ref(item));
}

/// Before the turn of the item `at` a place of a list, does each round for one whose turn is to come.
/// Each round is `lead` turns ahead of the next.
#[inline(always)]
pub(crate) fn ahead<T, const ROUNDS: usize>(
    world: &World,
    (list, at): (&[(Row, T)], usize),
    lead: usize,
    rounds: [fn(&World, Row); ROUNDS],
) {
    if is_needed(world) {
        for (index, round) in rounds.into_iter().enumerate() {
            list.get(at + lead * (ROUNDS - index)).inspect(|it| round(world, it.0));
        }
    }
}

/// Asks for the polygons that walkers are on, given that of whoever is so many turns ahead.
#[inline(always)]
pub(crate) fn polygons<'a>(ahead: impl Fn(usize) -> Option<(&'a NavMesh, u32)>) {
    let fetch = |start: Option<*const u8>, lines: usize| {
        let Some(start) = start else { return };
        (0..lines)
            .for_each(|it| branches::prefetch_read_data::<u8, 0>(start.wrapping_add(it * LINE)));
    };
    fetch(ahead(12).and_then(|(mesh, polygon)| mesh.address::<0>(polygon)), 1);
    fetch(ahead(9).and_then(|(mesh, polygon)| mesh.address::<1>(polygon)), 1);
    fetch(ahead(6).and_then(|(mesh, polygon)| mesh.address::<2>(polygon)), 1);
    fetch(ahead(3).and_then(|(mesh, polygon)| mesh.address::<3>(polygon)), 2);
}

/// What tells whether a row is deciding.
#[inline]
pub(crate) fn task(world: &World, row: Row) {
    fetch(&world.state.minds.task[row]);
    fetch(&world.state.company.place[row]);
}

/// What any formula of a row reads.
#[inline]
pub(crate) fn identity(world: &World, row: Row) {
    let rows = &world.state.rows;
    fetch(&rows.generation[row]);
    fetch(&rows.patch[row]);
    fetch(&rows.kind[row]);
    fetch(&world.state.company.place[row]);
}

/// What most conditions read, for as many rows as these, after them.
#[inline]
pub(crate) fn next_run(world: &World, rows: Range<usize>) {
    let (state, places) = (&world.state, rows.len());
    if is_needed(world) {
        beyond(&state.rows.generation[rows.clone()], places);
        beyond(&state.rows.patch[rows.clone()], places);
        beyond(&state.minds.doing[rows.clone()], places);
        beyond(&state.motion.position[rows.clone()], places);
        beyond(&state.motion.velocity[rows.clone()], places);
        beyond(&state.motion.limits[rows], places);
    }
}

/// What most steps read and write.
#[inline]
pub(crate) fn columns(world: &World, row: Row) {
    let (state, motion) = (&world.state, &world.state.motion);
    identity(world, row);
    fetch(&state.minds.task[row]);
    fetch(&state.minds.wake[row]);
    fetch(&motion.intent[row]);
    fetch(&motion.position[row]);
    fetch(&motion.velocity[row]);
    fetch(&motion.limits[row]);
    fetch(&motion.status[row]);
}

/// What is worked out afresh as an activity begins.
#[inline]
pub(crate) fn rates(world: &World, row: Row) {
    fetch(&world.state.minds.doing[row]);
    let kind = world.rules.kinds.get(world.state.rows.kind[row].index());
    for field in kind.into_iter().flat_map(|kind| &kind.changing_rates) {
        all(world.state.fields[field.index()].of(row));
    }
}

/// What the steps of `on` rules most often read and write.
#[inline]
pub(crate) fn reaction(world: &World, row: Row) {
    identity(world, row);
    fetch(&world.state.relations.rows[row]);
    fetch(&world.state.minds.doing[row]);
    fetch(&world.state.motion.intent[row]);
    fetch(&world.state.motion.position[row]);
}

/// What a turn that others cannot see changes.
#[inline]
pub(crate) fn outcome(world: &World, row: Row) {
    let (minds, motion) = (&world.state.minds, &world.state.motion);
    fetch(&minds.task[row]);
    fetch(&minds.wake[row]);
    fetch(&motion.intent[row]);
    fetch(&motion.status[row]);
}

/// What those columns point to.
#[inline]
pub(crate) fn progress(world: &World, row: Row) {
    let state = &world.state;
    if let Some(task) = &state.minds.task[row] {
        all(&task.marks);
    }
    if let Some(place) = state.company.place[row] {
        fetch(&state.company.scenes[place as usize]);
    }
    if let Goal::Reach(Aim::Being(id)) = state.motion.intent[row].goal {
        whereabouts(world, id.row());
    }
}

/// What tells whether someone is still there, and where.
#[inline(always)]
pub(crate) fn whereabouts(world: &World, row: Row) {
    let (state, row) = (&world.state, row.index());
    lines::<_, 1>(&state.rows.generation, row);
    lines::<_, 1>(&state.rows.kind, row);
    lines::<_, 1>(&state.motion.position, row);
    lines::<_, 1>(&state.motion.velocity, row);
}

/// What formulas most often read of others, for a run of rows.
#[inline]
pub(crate) fn neighbours(world: &World, rows: Range<usize>) {
    let state = &world.state;
    all(&state.rows.generation[rows.clone()]);
    all(&state.rows.kind[rows.clone()]);
    all(state.company.place.kept(rows.clone()));
    all(state.company.rested.kept(rows.clone()));
    all(&state.minds.doing[rows.clone()]);
    all(&state.motion.position[rows]);
}

/// What weighing a row's options reads.
#[inline]
pub(crate) fn mind(world: &World, row: Row) {
    let state = &world.state;
    for field in world.kind(row).chooser.iter().flat_map(|it| &it.reads) {
        all(state.fields[field.index()].of(row));
    }
    fetch(&state.relations.rows[row]);
    fetch(&state.hands.holding[row]);
    fetch(&state.company.rested[row]);
    fetch(&state.minds.doing[row]);
    fetch(&state.motion.position[row]);
    fetch(&state.motion.limits[row]);
}

#[inline]
pub(crate) fn relations(world: &World, row: Row) {
    all(world.bonds(row));
    all(world.memories(row));
}
