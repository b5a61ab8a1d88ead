//! Decides how much of a change of date was time away, when clocks can be wrong.
//!
//! No date counts twice: a world that is set back remembers how far it had come. And a clock that
//! jumps ahead looks like a real absence until it is put right, so a long gap is caught up as a
//! [`ReversibleGap`], which a later date can disprove.

use super::reversible_gap::{self, ReversibleGap};
use super::{DAY, Moment, World};
use crate::world::{WorldMut, absence};
use serde::{Deserialize, Serialize};

const YEAR: i64 = 365 * DAY;
/// A shorter gap, in seconds, is no absence.
const SHORTEST_ABSENCE: i64 = 60;
/// A clock that goes back by less than this was only being corrected.
const SLIGHT: i64 = 3600;
/// A gap this long is a reversible gap, and a clock this far behind is in doubt.
const LONG: i64 = 30 * DAY;
/// Past this many reversible gaps forward, the oldest two become one.
const MOST_LEAPS: usize = 2;
/// A clock that was never set shows a date before 2020. One that is right shows 2026 or later.
const UNSET_BEFORE: i64 = 1_577_836_800;
const SET_FROM: i64 = 1_767_225_600;

/// What a world remembers of the dates that it was told.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Corrections {
    /// Seconds by which the date is behind where it would be, had it never been set back.
    pub behind: i64,
    pub doubts: Doubts,
}

/// A part of the record, so its keys are never renamed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Doubts {
    /// The sum of the gaps that were no reversible gaps, since there has been a reversible gap to doubt.
    short_gaps: i64,
    /// Oldest first. Only the last can have been made by a clock that was behind.
    leaps: Vec<Doubted>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Doubted {
    /// What [`World::reached`] and [`World::lived`] gave before it.
    reached: i64,
    lived: i64,
    /// The date that it led to.
    end: i64,
    leap: ReversibleGap,
}

impl Corrections {
    /// Whether all its numbers are far from overflowing, which those of a forged snapshot are not.
    fn is_in_range(&self) -> bool {
        let dates = self.doubts.leaps.iter().flat_map(|it| [it.reached, it.lived, it.end]);
        dates.chain([self.behind, self.doubts.short_gaps]).all(|it| it.unsigned_abs() < 1 << 44)
    }
}

impl Doubted {
    fn was_behind(&self) -> bool {
        self.end < self.reached
    }

    /// Whether the clock was wrong about this gap, if it is right to say `date` now.
    fn is_disproved_by(&self, date: i64) -> bool {
        let is_recent = date >= self.reached - LONG;
        let (is_set, is_earlier) = (date >= SET_FROM, date < self.end - LONG);
        match self.was_behind() {
            _ if is_set && self.reached < UNSET_BEFORE => true,
            true => is_recent || (is_set && (is_earlier || self.end < SET_FROM)),
            // A flat battery says nothing against a real absence.
            false => is_earlier && (is_recent || is_set),
        }
    }
}

/// The date up to which all time has been lived or caught up.
fn reached(world: &World) -> i64 {
    world.moment().seconds + world.state.corrections.behind
}

/// Seconds of steps and of short gaps. Only its differences mean anything.
fn lived(world: &World) -> i64 {
    world.elapsed() as i64 + world.state.corrections.doubts.short_gaps
}

pub(crate) fn set_clock(world: &mut WorldMut, Moment { seconds: to, offset }: Moment, away: bool) {
    if !world.state.corrections.is_in_range() {
        world.state.corrections = Corrections::default();
    }
    world.state.offset = offset;
    // What was taken back may have covered a real absence too.
    let away = take_back_disproved(world, to) || away;
    let (date, reached, lived) = (world.moment().seconds, reached(world), lived(world));
    let is_far_behind = to < reached - LONG;
    let gap = match is_far_behind {
        _ if !away || (reached < UNSET_BEFORE && to >= SET_FROM) => 0,
        // It may be the old date that was wrong, so absences still count. But not years.
        true if to - date < YEAR => to - date,
        _ => to - reached,
    };
    world.state.epoch += to - date;

    // Taken out, so that one reversible gap does not hold a copy of the others.
    let Corrections { mut behind, mut doubts } = std::mem::take(&mut world.state.corrections);
    if !(date - SLIGHT..date).contains(&to) {
        behind = (reached - to).max(0);
    }
    if gap >= SHORTEST_ABSENCE {
        world.state.epoch -= gap;
        if gap >= LONG || is_far_behind {
            doubts.leaps.push(Doubted {
                reached,
                lived,
                end: to,
                leap: reversible_gap::cross_reversibly(world, gap),
            });
            shorten(world, &mut doubts.leaps);
        } else {
            absence::cross(world, gap);
            doubts.short_gaps += gap;
        }
    }
    if doubts.leaps.is_empty() {
        doubts = Doubts::default();
    }
    world.state.corrections = Corrections { behind, doubts };
}

/// Joins two reversible gaps, if the one just added was one too many.
fn shorten(world: &World, leaps: &mut Vec<Doubted>) {
    let first = match &leaps[..] {
        [.., earlier, _] if earlier.was_behind() => leaps.len() - 2,
        [.., last] if !last.was_behind() && leaps.len() > MOST_LEAPS => 0,
        _ => return,
    };
    let second = leaps.remove(first + 1);
    leaps[first].leap = reversible_gap::join(world, &leaps[first].leap, second.leap);
    leaps[first].end = second.end;
}

/// Undoes the reversible gaps that this date disproves, and says whether there were any.
fn take_back_disproved(world: &mut WorldMut, date: i64) -> bool {
    let lived = lived(world);
    let leaps = &mut world.state.corrections.doubts.leaps;
    // A calendar that has been lived by for a year is the keeper's own.
    leaps.retain(|it| lived - it.lived <= YEAR);
    let Some(first) = leaps.iter().position(|it| it.is_disproved_by(date)) else {
        return false;
    };
    for doubted in leaps.split_off(first).into_iter().rev() {
        world.state.epoch += doubted.reached + (lived - doubted.lived) - world.moment().seconds;
        reversible_gap::take_back(world, &doubted.leap);
    }
    world.state.corrections.behind = 0;
    true
}
