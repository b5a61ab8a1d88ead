//! Evaluates the formulas that search a group: `nearest`, `count`, `mean`, `around` and their kin.

use super::Scope;
use crate::space::nearby;
use glam::Vec2;
use liveling_formula::{Dice, Fold, Group, Occupant, Query, Value};
use std::ops::ControlFlow::{self, Break, Continue};

/// How many random spots are tried before a search for one gives none.
const SPOTS_TRIED: u64 = 64;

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
        Fold::Nearest | Fold::Each => least(query, scope, |_, apart| apart.into()),
        Fold::OneOf => least(query, scope, |scope, _| scope.dice(query.name).unit()),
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
            let (mut sum, mut count) = (Vec2::ZERO, 0.0);
            each(query, scope, |scope, _| {
                if let Some(vector) = term(scope).vector() {
                    (sum, count) = (sum + vector, count + 1.0);
                }
                Continue(())
            });
            (sum / count).into()
        }
    }
}

/// The candidate that `scope` is looking at, inside [`each`].
pub(crate) fn candidate(query: &Query, scope: &Scope) -> Value {
    scope.its[usize::from(query.depth)]
}

fn count(query: &Query, scope: &Scope) -> usize {
    let mut count = 0;
    each(query, scope, |_, _| {
        count += 1;
        Continue(())
    });
    count
}

fn nth(query: &Query, scope: &Scope, mut place: usize) -> Value {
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

/// The nearest candidate that also passes `test`.
pub(crate) fn nearest_where(query: &Query, scope: &Scope, test: impl Fn(Value) -> bool) -> Value {
    // A rank that is no number is never the least.
    let rank = |scope: &Scope, apart| if test(candidate(query, scope)) { apart } else { f32::NAN };
    least(query, scope, |scope, apart| rank(scope, apart).into())
}

/// Visits each candidate that passes, with its squared distance from the origin.
pub(crate) fn each(
    query: &Query,
    scope: &Scope,
    mut visit: impl FnMut(&Scope, f32) -> ControlFlow<()>,
) {
    let origin = query.origin.as_ref().map_or(Some(scope.origin()), |at| scope.eval(at).vector());
    let Some(origin) = origin else { return };
    let within = query.within.as_ref().map(|within| scope.eval(within).single().max(0.0));
    let reach = within.map_or(f32::INFINITY, |within| within * within);
    let mut inner = *scope;
    let _ = candidates(query, scope, origin, within, &mut |candidate, at| {
        let apart = at.distance_squared(origin);
        inner.its[usize::from(query.depth)] = candidate;
        if apart <= reach && query.filter.as_ref().is_none_or(|filter| inner.holds(filter)) {
            visit(&inner, apart)?;
        }
        Continue(())
    });
}

fn candidates(
    query: &Query,
    scope: &Scope,
    origin: Vec2,
    within: Option<f32>,
    offer: &mut dyn FnMut(Value, Vec2) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let world = scope.world;
    let mut offer_value = |value: Value| match value.id().and_then(|id| world.row(id)) {
        // A list's item has a place only if it is a being or a point; `nearest` allows no other.
        _ if !query.of_beings => {
            offer(value, value.vector().filter(|at| at.is_finite()).unwrap_or(origin))
        }
        Some(row) => offer(value, world.state.motion.position[row]),
        None => Continue(()),
    };
    match &query.group {
        Group::Kinds(kinds) => {
            nearby::near(world, scope.patch, *kinds, origin, within, |row, at| {
                let id = world.id(row);
                if Some(id) == scope.me { Continue(()) } else { offer(id.into(), at) }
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
        Group::Ring(ring) => {
            let Some(centre) = scope.eval(&ring[0]).vector() else { return Continue(()) };
            let [inner, outer] = [&ring[1], &ring[2]].map(|radius| scope.number(radius));
            spots(query, scope, offer, |dice| {
                let area = inner * inner + (outer * outer - inner * inner) * dice.unit();
                centre + dice.with(1).direction() * area.sqrt() as f32
            })
        }
        Group::Area(area) => {
            let (area, shift) = (&world.rules.areas[*area], world.land.shift(scope.patch));
            let mut inside = |value, at: Vec2| {
                if area.distance(at - shift) <= 0.0 { offer(value, at) } else { Continue(()) }
            };
            spots(query, scope, &mut inside, |dice| {
                shift + area.spot(Vec2::new(dice.unit() as f32, dice.with(0).unit() as f32))
            })
        }
        Group::Anywhere => spots(query, scope, offer, |dice| world.land.spot(scope.patch, dice)),
    }
}

fn spots(
    query: &Query,
    scope: &Scope,
    offer: &mut dyn FnMut(Value, Vec2) -> ControlFlow<()>,
    draw: impl Fn(Dice) -> Vec2,
) -> ControlFlow<()> {
    let dice = scope.dice(query.name);
    let spots = (0..SPOTS_TRIED).map(|attempt| draw(dice.with(attempt)));
    spots.filter(|&at| scope.is_open(at)).try_for_each(|at| offer(at.into(), at))
}
