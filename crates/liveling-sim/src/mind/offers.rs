//! Finds an activity's best target among many, without weighing them all.
//!
//! It serves `each` over kinds with no range, which is what an offer is. Targets whose seats are all
//! taken are left out, and if all targets score alike the search goes outward and stops at the first.

use super::{Activity, TARGET, activity};
use crate::eval::{Scope, search};
use crate::space::nearby;
use crate::world::World;
use liveling_formula::{ActivityId, Expr, Fold, Group, KindSet, Query, Row, Value};
use std::collections::BTreeSet;

/// What is known of an activity's targets from its rules alone.
#[derive(Clone, Copy, Default)]
pub struct Targets {
    kinds: KindSet,
    /// Whether they have only so many seats, and no queue.
    pub fill_up: bool,
    score_alike: bool,
}

/// Of the targets that fill up, at least all that have a seat free: each with its activity, patch and kind.
pub(crate) type Vacancies = BTreeSet<(u16, u32, u8, Row)>;

impl Targets {
    /// Nothing if they are not all of some kinds, at any range.
    pub fn of(activity: &Activity) -> Option<Self> {
        let Some(Expr::Query(query)) = &activity.target else { return None };
        let Query {
            group: Group::Kinds(kinds), fold: Fold::Each, within: None, origin: None, ..
        } = **query
        else {
            return None;
        };
        let rooms = || activity.offers.iter().map(|offer| offer.room).chain([activity.room]);
        // Each target has its own dice.
        let differs = |term: &Expr| term.reads_local(TARGET) || term.any(&mut |part| part.rolls());
        Some(Self {
            kinds,
            fill_up: rooms().any(|it| it.capacity.is_some())
                && rooms().all(|it| it.queue.is_none()),
            score_alike: !activity.score.iter().any(|(_, term)| differs(term)),
        })
    }
}

fn list(world: &mut World, id: ActivityId, row: Row, has_room: bool) {
    let (Targets { kinds, fill_up, .. }, rows) =
        (world.rules.activities[id.index()].targets, &world.state.rows);
    let vacancy = (id.0, rows.patch[row], rows.kind[row].0, row);
    if fill_up && has_room && kinds.contains(rows.kind[row]) {
        world.vacancies.insert(vacancy);
    } else {
        world.vacancies.remove(&vacancy);
    }
}

/// Notes that the occupant of a row has come, or is going.
pub(crate) fn note_presence(world: &mut World, row: Row, is_here: bool) {
    for index in 0..world.rules.scarce.len() {
        let id = world.rules.scarce[index];
        if world.is(row, world.rules.activities[id.index()].targets.kinds) {
            list(world, id, row, is_here);
        }
    }
}

/// Notes that a seat at a target has been taken or freed.
pub(super) fn note_seat(world: &mut World, id: ActivityId, target: Value) {
    let row = target.id().and_then(|id| world.row(id));
    if let Some(row) = row.filter(|_| world.rules.activities[id.index()].targets.fill_up) {
        list(world, id, row, activity::has_room(world, id, target));
    }
}

/// Shows `judge` each candidate of an activity's own `query` that could be chosen, and perhaps no
/// others. It says whether one is acceptable. False if the caller must go through them all.
pub(super) fn shortlist(
    scope: &Scope,
    (id, query): (ActivityId, &Query),
    judge: &mut dyn FnMut(Value) -> bool,
) -> bool {
    let (world, patch) = (scope.world, scope.patch);
    let Targets { kinds, fill_up, score_alike } = world.rules.activities[id.index()].targets;
    let count = world.kind_index.count(patch, kinds);
    if count <= nearby::FEW {
        return false;
    }
    let mut accepts = |row: Row| search::admits(query, scope, row) && judge(world.id(row).into());
    let vacant = world.vacancies.range((id.0, patch, 0, Row(0))..(id.0, patch + 1, 0, Row(0)));
    // With fewer vacancies than this, the nearest lies behind more targets than there are vacancies.
    let are_plenty = !fill_up || vacant.clone().nth(count.isqrt()).is_some();
    let mut has_any = |ring: &[Row], _| ring.iter().filter(|&&row| accepts(row)).count() > 0;
    if score_alike
        && are_plenty
        && nearby::outward(world, (patch, kinds), scope.origin(), &mut has_any)
    {
        return true;
    }
    vacant.filter(|it| world.is(it.3, kinds)).for_each(|it| _ = accepts(it.3));
    fill_up
}
