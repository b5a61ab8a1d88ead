//! Evaluates the formulas that search a group: `nearest`, `count`, `mean`, `around` and their kin.

use super::Scope;
use crate::motion::inventory;
use crate::motion::walkers::footing;
use crate::space::nearby;
use glam::Vec2;
use liveling_formula::{Dice, Fold, Group, KindSet, Occupant, Point, Query, Row, Value};
use smallvec::SmallVec;
use std::ops::ControlFlow::{self, Break, Continue};

/// How many random spots are tried before a search for one gives none.
const SPOTS_TRIED: u64 = 64;

/// The answer of a query that picks one candidate, among those that also pass `test`.
pub(crate) fn pick_where(query: &Query, scope: &Scope, test: impl Fn(Value) -> bool) -> Value {
    let mut passed = SmallVec::<[(f64, Value); 16]>::new();
    each(query, scope, |scope, apart| {
        let rank = match query.fold {
            Fold::Nearest | Fold::Each => apart.into(),
            Fold::OneOf => scope.dice(query.name).unit(),
            Fold::Best => query.term.as_ref().map_or(f64::NAN, |term| -scope.eval(term).raw()),
            _ => passed.len() as f64,
        };
        passed.extend((!rank.is_nan()).then(|| (rank, candidate(query, scope))));
        Continue(())
    });
    // The test may be slow, so it is tried on the best first.
    passed.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.0.cmp(&other.1.0)));
    passed.into_iter().map(|it| it.1).find(|&it| test(it)).into()
}

pub(crate) fn answer(query: &Query, scope: &Scope) -> Value {
    let term = |scope: &Scope| query.term.as_ref().map_or(Value::NONE, |term| scope.eval(term));
    match query.fold {
        Fold::First => nth(query, scope, 0),
        Fold::Any => (!nth(query, scope, 0).is_none()).into(),
        Fold::Count => (count(query, scope) as f64).into(),
        Fold::Nth => match count(query, scope) {
            0 => Value::NONE,
            count => nth(query, scope, term(scope).number().rem_euclid(count as f64) as usize),
        },
        Fold::Nearest | Fold::Each => nearest_of_many(query, scope)
            .unwrap_or_else(|| least(query, scope, |_, apart| apart.into())),
        Fold::OneOf => one_of_many(query, scope)
            .unwrap_or_else(|| least(query, scope, |scope, _| scope.dice(query.name).unit())),
        Fold::Best => least(query, scope, |scope, _| -term(scope).raw()),
        Fold::Sum | Fold::Mean => {
            let (mut sum, mut count) = (0.0, 0.0);
            each(query, scope, |scope, _| {
                (sum, count) = (sum + term(scope).number(), count + 1.0);
                Continue(())
            });
            (if query.fold == Fold::Sum { sum } else { sum / count }).into()
        }
        Fold::Middle => {
            let (mut sum, mut count, mut heights) = (Vec2::ZERO, 0.0, Some(0.0));
            each(query, scope, |scope, _| {
                if let Some(Point { at, height }) = term(scope).point() {
                    (sum, count) = (sum + at, count + 1.0);
                    heights = heights.zip(height).map(|(sum, height)| sum + height);
                }
                Continue(())
            });
            Point { at: sum / count, height: heights.map(|sum| sum / count) }.into()
        }
    }
}

/// The candidate that `scope` is looking at, inside [`each`].
pub(crate) fn candidate(query: &Query, scope: &Scope) -> Value {
    scope.its[usize::from(query.depth)]
}

/// All that pass a query's conditions, whatever it makes of them.
pub fn candidates(query: &Query, scope: &Scope) -> Vec<Value> {
    let mut found = Vec::new();
    each(query, scope, |scope, _| {
        found.push(candidate(query, scope));
        Continue(())
    });
    found
}

/// If a query takes all of some kinds in the patch: those kinds, and the asker's row if it is among them.
fn whole_kinds(query: &Query, scope: &Scope) -> Option<(KindSet, Option<Row>)> {
    let Query { group: Group::Kinds(kinds), origin: None, within: None, filter: None, .. } = *query
    else {
        return None;
    };
    let (world, me) = (scope.world, scope.me.and_then(|me| scope.world.row(me)));
    Some((kinds, me.filter(|&row| world.kind_index.has(scope.patch, kinds, row))))
}

fn count(query: &Query, scope: &Scope) -> usize {
    if let Some((kinds, me)) = whole_kinds(query, scope) {
        return scope.world.kind_index.count(scope.patch, kinds) - usize::from(me.is_some());
    }
    let mut count = 0;
    each(query, scope, |_, _| {
        count += 1;
        Continue(())
    });
    count
}

fn nth(query: &Query, scope: &Scope, mut place: usize) -> Value {
    if let Some((kinds, me)) = whole_kinds(query, scope) {
        let row = scope.world.kind_index.nth(scope.patch, kinds, me, place);
        return row.map(|row| scope.world.id(row)).into();
    }
    let mut found = Value::NONE;
    each(query, scope, |scope, _| {
        if place == 0 {
            found = candidate(query, scope);
            return Break(());
        }
        place -= 1;
        Continue(())
    });
    found
}

/// Whether a member of a query's kinds is one of its candidates.
pub(crate) fn admits(query: &Query, scope: &Scope, row: Row) -> bool {
    let (id, mut inner) = (scope.world.id(row), *scope);
    inner.its[usize::from(query.depth)] = id.into();
    Some(id) != scope.me && query.filter.as_ref().is_none_or(|filter| inner.holds(filter))
}

fn origin(query: &Query, scope: &Scope) -> Option<Point> {
    query.origin.as_ref().map_or(Some(scope.origin_point()), |at| scope.eval(at).point())
}

/// What a search with no range finds by looking outward, if that is the quicker way and finds any.
fn nearest_of_many(query: &Query, scope: &Scope) -> Option<Value> {
    let (Group::Kinds(kinds), None) = (&query.group, &query.within) else { return None };
    let (world, mut least) = (scope.world, (f32::INFINITY, Value::NONE.0));
    (world.kind_index.count(scope.patch, *kinds) > nearby::FEW).then_some(())?;
    let origin = origin(query, scope)?;
    let is_found = nearby::outward(world, (scope.patch, *kinds), origin.at, &mut |ring, reach| {
        for &row in ring {
            let at = footing::rough_point(world, row, world.state.motion.position[row]);
            let entry = (at.distance_squared(origin), world.id(row).number());
            if entry < least && admits(query, scope, row) {
                least = entry;
            }
        }
        least.0 <= reach
    });
    is_found.then_some(Value(least.1))
}

/// The first of some random members that passes, if there are many and the search has no range. Each
/// candidate is as likely as in a search of them all.
fn one_of_many(query: &Query, scope: &Scope) -> Option<Value> {
    let Query { group: Group::Kinds(kinds), origin: None, within: None, .. } = *query else {
        return None;
    };
    let (index, dice) = (&scope.world.kind_index, scope.dice(query.name));
    let count = Some(index.count(scope.patch, kinds)).filter(|&count| count > nearby::FEW)?;
    let member = |draw| index.nth(scope.patch, kinds, None, dice.with(draw as u64).below(count));
    // If few pass, the draws add a quarter to the search that follows.
    let found = (0..count / 4).filter_map(member).find(|&row| admits(query, scope, row))?;
    Some(scope.world.id(found).into())
}

/// Ties go to the lower id, so the order of the search does not matter.
fn least(query: &Query, scope: &Scope, rank: impl Fn(&Scope, f32) -> f64) -> Value {
    let mut least = (f64::INFINITY, Value::NONE.0);
    each(query, scope, |scope, apart| {
        let entry = (rank(scope, apart), candidate(query, scope).0);
        if entry < least {
            least = entry;
        }
        Continue(())
    });
    Value(least.1)
}

/// Visits each candidate that passes, with its squared distance from the origin.
pub(crate) fn each(
    query: &Query,
    scope: &Scope,
    mut visit: impl FnMut(&Scope, f32) -> ControlFlow<()>,
) {
    let Some(origin) = origin(query, scope) else { return };
    let within = query.within.as_ref().map(|within| scope.eval(within).single().max(0.0));
    let reach = within.map_or(f32::INFINITY, |within| within * within);
    let mut inner = *scope;
    let _ = offer_all(query, scope, origin, within, &mut |candidate, at| {
        let apart = at.distance_squared(origin);
        inner.its[usize::from(query.depth)] = candidate;
        if apart <= reach && query.filter.as_ref().is_none_or(|filter| inner.holds(filter)) {
            visit(&inner, apart)?;
        }
        Continue(())
    });
}

fn offer_all(
    query: &Query,
    scope: &Scope,
    origin: Point,
    within: Option<f32>,
    offer: &mut dyn FnMut(Value, Point) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let world = scope.world;
    let mut offer_value = |value: Value| match value.id().and_then(|id| world.row(id)) {
        // A list's item has a place only if it is a being or a point; `nearest` allows no other.
        _ if !query.of_beings => {
            offer(value, value.point().filter(|it| it.at.is_finite()).unwrap_or(origin))
        }
        Some(row) => {
            offer(value, footing::rough_point(world, row, world.state.motion.position[row]))
        }
        None => Continue(()),
    };
    match &query.group {
        Group::Kinds(kinds) => {
            nearby::near(world, scope.patch, *kinds, origin.at, within, |row, at| {
                let id = world.id(row);
                if Some(id) == scope.me {
                    Continue(())
                } else {
                    offer(id.into(), footing::rough_point(world, row, at))
                }
            })
        }
        Group::Cast(role) => (scope.scene.iter().flat_map(|scene| &scene.members))
            .filter(|member| role.is_none_or(|role| role == member.role))
            .try_for_each(|member| offer_value(member.id.into())),
        Group::Known => (scope.me.iter().flat_map(|me| world.bonds(me.row())))
            .try_for_each(|bond| offer_value(bond.toward.0)),
        Group::List(owner, field) => (scope.row(owner).into_iter())
            .flat_map(|row| world.list(row, *field))
            .try_for_each(|&item| offer_value(item)),
        Group::Inventory(owner) => (scope.row(owner).into_iter())
            .flat_map(|row| inventory::items(world, row))
            .try_for_each(|&item| offer_value(world.id(item).into())),
        Group::Ring(ring) => {
            let Some(centre) = scope.eval(&ring[0]).point() else { return Continue(()) };
            let [inner, outer] = [&ring[1], &ring[2]].map(|radius| scope.number(radius));
            spots(query, scope, offer, |dice| {
                let area = inner * inner + (outer * outer - inner * inner) * dice.unit();
                Point { at: centre.at + dice.with(1).direction() * area.sqrt() as f32, ..centre }
            })
        }
        Group::Area(area) => {
            let (area, shift) = (&world.rules.areas[*area], world.land.shift(scope.patch));
            let mut inside = |value, point: Point| {
                let is_inside = area.distance(point.at - shift) <= 0.0
                    && point.height.is_none_or(|it| area.is_on(it));
                if is_inside { offer(value, point) } else { Continue(()) }
            };
            spots(query, scope, &mut inside, |dice| {
                let draws = Vec2::new(dice.unit() as f32, dice.with(0).unit() as f32);
                Point { at: shift + area.spot(draws), height: area.floor }
            })
        }
        Group::Anywhere => {
            spots(query, scope, offer, |dice| world.land.spot(scope.patch, dice).into())
        }
    }
}

fn spots(
    query: &Query,
    scope: &Scope,
    offer: &mut dyn FnMut(Value, Point) -> ControlFlow<()>,
    draw: impl Fn(Dice) -> Point,
) -> ControlFlow<()> {
    let dice = scope.dice(query.name);
    let tries = (0..SPOTS_TRIED).map(|attempt| dice.with(attempt));
    tries
        .filter_map(|dice| scope.open_spot(draw(dice), dice))
        .try_for_each(|at| offer(at.into(), at))
}
