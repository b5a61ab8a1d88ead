//! Finds an activity's best target among many, without weighing them all.
//!
//! It serves `each` over kinds with no range, which is what an offer is. Targets whose seats are all
//! taken are left out, and if all targets score alike the search goes outward and stops at the first.

use super::{Activity, TARGET, activity};
use crate::eval::{Scope, search};
use crate::space::nearby;
use crate::world::{Rules, World};
use liveling_formula::{ActivityId, Expr, Fold, Group, KindSet, Query, Row, Value};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Default)]
struct Targets {
    kinds: KindSet,
    /// Whether they have only so many seats, and no queue.
    fill_up: bool,
    score_alike: bool,
}

/// An activity, and a target's patch, kind and row.
type Vacancy = (u16, u32, u8, Row);

pub(crate) struct Offers {
    /// By activity.
    targets: Vec<Targets>,
    /// Of the targets that fill up, at least all that have a seat free.
    vacancies: BTreeSet<Vacancy>,
    /// The kinds of those targets.
    listed: KindSet,
}

impl Targets {
    fn of(activity: &Activity) -> Option<Self> {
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

impl Offers {
    pub fn new(rules: &Rules) -> Self {
        let targets: Vec<_> =
            rules.activities.iter().map(|it| Targets::of(it).unwrap_or_default()).collect();
        let scarce = targets.iter().filter(|it| it.fill_up);
        let listed = scarce.fold(KindSet::EMPTY, |all, it| all | it.kinds);
        Self { targets, vacancies: BTreeSet::new(), listed }
    }
}

fn list(world: &mut World, id: ActivityId, row: Row, has_room: bool) {
    let (Targets { kinds, fill_up, .. }, rows) =
        (world.offers.targets[id.index()], &world.state.rows);
    let vacancy = (id.0, rows.patch[row], rows.kind[row].0, row);
    if fill_up && has_room && kinds.contains(rows.kind[row]) {
        world.offers.vacancies.insert(vacancy);
    } else {
        world.offers.vacancies.remove(&vacancy);
    }
}

/// Notes that the occupant of a row has come, or is going.
pub(crate) fn note_presence(world: &mut World, row: Row, is_here: bool) {
    if world.is(row, world.offers.listed) {
        (0..world.offers.targets.len() as u16)
            .for_each(|id| list(world, ActivityId(id), row, is_here));
    }
}

/// Notes that a seat at a target has been taken or freed.
pub(super) fn note_seat(world: &mut World, id: ActivityId, target: Value) {
    let row = target.id().and_then(|id| world.row(id));
    if let Some(row) = row.filter(|_| world.offers.targets[id.index()].fill_up) {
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
    let Targets { kinds, fill_up, score_alike } = world.offers.targets[id.index()];
    let count = world.kind_index.count(patch, kinds);
    if count <= nearby::FEW {
        return false;
    }
    let mut accepts = |row: Row| search::admits(query, scope, row) && judge(world.id(row).into());
    let vacant =
        world.offers.vacancies.range((id.0, patch, 0, Row(0))..(id.0, patch + 1, 0, Row(0)));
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
